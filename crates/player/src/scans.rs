//! Reads every scan that a set names when the job loads, and puts scans into views.

use crate::Player;
use crate::graph::Layer;
use reelwright_draw::View;
use reelwright_formats::splat::{Cloud, Contents};
use reelwright_spec::doc::Documents;
use reelwright_spec::{Code, Diagnostic, Diagnostics, limits};
use reelwright_splat::scene::Sighting;
use reelwright_stage::Scan;
use reelwright_util::Digest;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, PoisonError};

/// The problems that it adds are not yet placed in their files.
pub fn read(documents: &Documents, problems: &mut Diagnostics) -> BTreeMap<Digest, Arc<Cloud>> {
    let (mut clouds, mut tried) = (BTreeMap::<_, Arc<Cloud>>::new(), BTreeSet::new());
    for (list_path, elements) in documents.element_lists() {
        let mut placed = 0;
        for (index, element) in elements.iter().enumerate() {
            let Some(file) = &element.params.scan else {
                continue;
            };
            let (params, name) = (
                element.path(&list_path, index) + "/params",
                element.params.file.as_deref().unwrap_or_default(),
            );
            let problem =
                |code, message: String| Diagnostic::new(code, format!("{params}/file"), message);
            match tried
                .insert(file.digest)
                .then(|| Contents::read(name, &file.bytes))
            {
                Some(Ok(contents)) => {
                    let losses = contents.losses().into_iter();
                    problems.warnings.extend(
                        losses.map(|loss| problem(Code::Unsupported, format!("`{name}` {loss}"))),
                    );
                    clouds.insert(file.digest, contents.cloud.into());
                }
                Some(Err(reason)) => problems.errors.push(problem(
                    Code::Syntax,
                    format!("cannot use `{name}`: {reason}"),
                )),
                None => {}
            }
            let Some(cloud) = clouds.get(&file.digest) else {
                continue;
            };
            placed += cloud.count();
            let count = placed.max(clouds.values().map(|cloud| cloud.count()).sum());
            if count > limits::SPLATS {
                let message = format!(
                    "this comes to {count} splats; the limit is {}",
                    limits::SPLATS
                );
                problems.errors.push(
                    problem(Code::TooLarge, message).with_help("use fewer scans, or thin them"),
                );
                return BTreeMap::new();
            }
            if Scan::new(element, cloud.clone())
                .centres_m()
                .next()
                .is_none()
            {
                let problem = Diagnostic::new(
                    Code::NoEffect,
                    format!("{params}/crop"),
                    "no splat is in this box",
                );
                problems.warnings.push(problem.with_help(
                    "`reelwright splat info` gives the file's bounds, before `up` and `scale`",
                ));
            }
        }
    }
    clouds
}

impl Player {
    /// Adds the scans of some layers to the view that was flattened from them.
    pub(crate) fn weave_scans<'a>(
        &self,
        view: &mut View,
        layers: impl Iterator<Item = &'a Layer> + Clone,
    ) {
        let scans: Vec<_> = layers
            .clone()
            .flat_map(|layer| &layer.scans)
            .cloned()
            .collect();
        if scans.is_empty() {
            return;
        }
        // It is made with rayon, so no other thread may wait for it. Two may make the same one.
        let last = || {
            self.last_sighting
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let held = last()
            .clone()
            .filter(|sighting| sighting.is_of(&view.camera, &scans));
        let sighting = held.unwrap_or_else(|| {
            *last() = None;
            let sighting = Arc::new(Sighting::new(&view.camera, scans));
            *last() = Some(sighting.clone());
            sighting
        });
        let shadows: Vec<_> = layers
            .clone()
            .flat_map(|layer| &layer.scan_shadows)
            .cloned()
            .collect();
        sighting.weave(
            view,
            layers
                .map(|layer| layer.solids.len() + layer.coats.len())
                .sum(),
            &shadows,
        );
    }
}
