//! Reads every model that a set or a prop names, when the job loads.

use reelwright_formats::model::Model;
use reelwright_spec::doc::Documents;
use reelwright_spec::{Code, Diagnostic, Diagnostics, limits};
use reelwright_util::Digest;
use std::collections::{BTreeMap, BTreeSet};

/// The problems that it adds are not yet placed in their files.
pub fn read(documents: &Documents, problems: &mut Diagnostics) -> BTreeMap<Digest, Model> {
    let (mut models, mut tried, mut pixels) = (BTreeMap::new(), BTreeSet::new(), 0);
    for (list_path, elements) in documents.element_lists() {
        let mut placed = 0;
        for (index, element) in elements.iter().enumerate() {
            let Some(file) = &element.params.model else {
                continue;
            };
            let path = element.path(&list_path, index) + "/params/file";
            let name = element.params.file.as_deref().unwrap_or_default();
            match tried
                .insert(file.digest)
                .then(|| Model::read(file, &mut pixels))
            {
                Some(Ok(model)) => {
                    if !model.left_out.is_empty() {
                        let left_out = Vec::from_iter(model.left_out.iter().copied()).join(", ");
                        let message = format!(
                            "`{name}` is shown at rest and in its base colours, without its {left_out}"
                        );
                        problems
                            .warnings
                            .push(Diagnostic::new(Code::Unsupported, &path, message));
                    }
                    models.insert(file.digest, model);
                }
                Some(Err(reason)) => {
                    problems.errors.push(Diagnostic::new(
                        Code::Syntax,
                        &path,
                        format!("cannot use `{name}`: {reason}"),
                    ));
                }
                None => {}
            }
            placed += models.get(&file.digest).map_or(0, Model::triangle_count);
            let counts = [
                (placed, limits::MODEL_TRIANGLES, "in one set or prop"),
                (
                    models.values().map(Model::triangle_count).sum(),
                    limits::JOB_TRIANGLES,
                    "in the job's models",
                ),
            ];
            if let Some((count, limit, place)) =
                counts.into_iter().find(|(count, limit, _)| count > limit)
            {
                let problem = Diagnostic::new(
                    Code::TooLarge,
                    path,
                    format!("this comes to {count} triangles {place}; the limit is {limit}"),
                );
                problems
                    .errors
                    .push(problem.with_help("use fewer models, or decimate them"));
                return BTreeMap::new();
            }
        }
    }
    models
}
