//! Loads the glTF models that elements name.

use super::list::ElementList;
use crate::named_files::{self, unusable};
use reelwright_formats::model::{self, Model, ModelFile};
use reelwright_spec::files::{FileKind, JobFiles};
use reelwright_spec::value::Piece;
use reelwright_spec::{Code, Diagnostic, Report, limits};
use reelwright_stage::Assets;
use reelwright_util::{Cache, Digest, Digester};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The models loaded so far. A `None` marks a file whose error has already been reported.
#[derive(Default)]
struct Loaded {
    digest_by_file: BTreeMap<PathBuf, Option<Digest>>,
    model_by_digest: BTreeMap<Digest, Option<Arc<Model>>>,
    texture_pixels: u64,
    triangle_count: usize,
}

/// Adds the model of each model element to `assets`, which has one entry for each list. Stops at
/// the first triangle limit that is exceeded.
pub(super) fn load(
    lists: &[ElementList],
    assets: &mut [Assets],
    files: &mut JobFiles,
    cache: &Cache,
    report: &mut Report,
) {
    let mut loaded = Loaded::default();
    for (list, assets) in lists.iter().zip(assets) {
        let mut placed_triangles = 0;
        for (index, (element, element_path)) in list.with_paths().enumerate() {
            let (Piece::Model, Some(written)) = (&element.piece, &element.params.file) else {
                continue;
            };
            let path = format!("{element_path}/params/file");
            let Some((digest, model)) = loaded.get(written, &path, files, cache, report) else {
                continue;
            };
            placed_triangles += model.triangle_count();
            assets.add_model(index, model, digest);

            let counts = [
                (
                    placed_triangles,
                    limits::MODEL_TRIANGLES,
                    "in one set or prop",
                ),
                (
                    loaded.triangle_count,
                    limits::JOB_TRIANGLES,
                    "in the job's models",
                ),
            ];
            for (count, limit, place) in counts {
                if count > limit {
                    let message =
                        format!("this comes to {count} triangles {place}; the limit is {limit}");
                    let problem = Diagnostic::new(Code::TooLarge, path, message);
                    return report.error(problem.with_help("use fewer models, or decimate them"));
                }
            }
        }
    }
}

impl Loaded {
    /// The model whose file name is `written` at the JSON Pointer `path`. It is decoded on first
    /// use.
    fn get(
        &mut self,
        written: &str,
        path: &str,
        files: &mut JobFiles,
        cache: &Cache,
        report: &mut Report,
    ) -> Option<(Digest, Arc<Model>)> {
        let file = named_files::locate(written, path, report);
        if !self.digest_by_file.contains_key(&file) {
            let contents = report.ok(read(&file, written, path, files));
            let digest = contents.as_ref().map(digest_of);
            self.digest_by_file.insert(file.clone(), digest);
            if let Some((contents, digest)) = contents.zip(digest)
                && !self.model_by_digest.contains_key(&digest)
            {
                let model = self.decode(&contents, written, path, cache, report);
                self.model_by_digest.insert(digest, model);
            }
        }
        let digest = self.digest_by_file[&file]?;
        Some((digest, self.model_by_digest[&digest].clone()?))
    }

    fn decode(
        &mut self,
        contents: &ModelFile,
        written: &str,
        path: &str,
        cache: &Cache,
        report: &mut Report,
    ) -> Option<Arc<Model>> {
        let decoded = Model::decode(contents, &mut self.texture_pixels, cache);
        let model = report.ok(decoded.map_err(|error| unusable(written, error, path).into()))?;
        let left_out: Vec<_> = model.unsupported.iter().copied().collect();
        if !left_out.is_empty() {
            let message = format!(
                "`{written}` is shown at rest and in its base colours, without its {}",
                left_out.join(", ")
            );
            report.warning(Diagnostic::new(Code::Unsupported, path, message));
        }
        self.triangle_count += model.triangle_count();
        Some(Arc::new(model))
    }
}

/// Reads a model's file, and the files that it links to.
fn read(
    file: &Path,
    written: &str,
    path: &str,
    files: &mut JobFiles,
) -> Result<ModelFile, Box<Diagnostic>> {
    let main = files.bytes(file, FileKind::Artwork, path)?;
    let mut linked = BTreeMap::new();
    for link in model::links(&main).map_err(|error| unusable(written, error, path))? {
        let contents = files.bytes(&file.with_file_name(&link.path), FileKind::Artwork, path)?;
        linked.insert(link.uri, contents);
    }
    Ok(ModelFile { main, linked })
}

fn digest_of(contents: &ModelFile) -> Digest {
    let mut digester = Digester::default();
    digester.value(contents.main.digest().0);
    for linked in contents.linked.values() {
        digester.value(linked.digest().0);
    }
    digester.finish()
}
