//! Loads the glTF models that elements name.

use super::list::ElementList;
use crate::named_files::{self, unusable};
use reelwright_formats::model::{self, Model, ModelFile};
use reelwright_spec::files::{FileKind, JobFiles};
use reelwright_spec::value::Piece;
use reelwright_spec::{Code, Diagnostic, Report, limits};
use reelwright_stage::Assets;
use reelwright_util::{Cache, Digest, Digester};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// One element that shows a model.
struct Use<'a> {
    /// The index of its list, and its index in that list.
    list: usize,
    index: usize,
    /// The file's name as the element has it, and the JSON Pointer of that.
    written: &'a str,
    path: String,
    /// Of the model's files together.
    digest: Digest,
}

/// Counts triangles against the limits, one use at a time.
#[derive(Default)]
struct Totals {
    counted: BTreeSet<Digest>,
    in_job: usize,
    by_list: BTreeMap<usize, usize>,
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
    let (uses, file_by_digest) = gather(lists, files, report);
    // A job that its files' own counts put past a limit is refused before any is decoded.
    if report.ok(check_declared(&uses, &file_by_digest)).is_none() {
        return;
    }

    // A `None` marks a file whose error has already been reported.
    let mut model_by_digest = BTreeMap::<Digest, Option<Arc<Model>>>::new();
    let mut texture_pixels = 0;
    let mut totals = Totals::default();
    for each in &uses {
        let file = &file_by_digest[&each.digest];
        let decoded = model_by_digest.entry(each.digest);
        let decoded =
            decoded.or_insert_with(|| decode(file, each, &mut texture_pixels, cache, report));
        let Some(model) = decoded.clone() else {
            continue;
        };
        if let Err(problem) = totals.add(each, model.triangle_count()) {
            return report.error(*problem);
        }
        assets[each.list].add_model(each.index, model, each.digest);
    }
}

/// Reads each file once. An element whose file cannot be read is reported, and left out.
fn gather<'a>(
    lists: &[ElementList<'a>],
    files: &mut JobFiles,
    report: &mut Report,
) -> (Vec<Use<'a>>, BTreeMap<Digest, ModelFile>) {
    let mut uses = Vec::new();
    let mut file_by_digest = BTreeMap::new();
    let mut digest_by_file = BTreeMap::<PathBuf, Option<Digest>>::new();
    for (list_index, list) in lists.iter().enumerate() {
        for (index, (element, element_path)) in list.with_paths().enumerate() {
            let (Piece::Model, Some(written)) = (&element.piece, &element.params.file) else {
                continue;
            };
            let path = format!("{element_path}/params/file");
            let file = named_files::locate(written, &path, report);
            let digest = digest_by_file.entry(file).or_insert_with_key(|file| {
                let contents = report.ok(read(file, written, &path, files))?;
                let digest = digest_of(&contents);
                file_by_digest.insert(digest, contents);
                Some(digest)
            });
            uses.extend(digest.map(|digest| Use {
                list: list_index,
                index,
                written,
                path,
                digest,
            }));
        }
    }
    (uses, file_by_digest)
}

fn check_declared(
    uses: &[Use],
    file_by_digest: &BTreeMap<Digest, ModelFile>,
) -> Result<(), Box<Diagnostic>> {
    let mut count_by_digest = BTreeMap::new();
    for (digest, file) in file_by_digest {
        count_by_digest.insert(digest, Model::declared_triangles(file).unwrap_or(0));
    }
    let mut totals = Totals::default();
    uses.iter()
        .try_for_each(|each| totals.add(each, count_by_digest[&each.digest]))
}

impl Totals {
    fn add(&mut self, each: &Use, triangles: usize) -> Result<(), Box<Diagnostic>> {
        if self.counted.insert(each.digest) {
            self.in_job += triangles;
        }
        let in_list = self.by_list.entry(each.list).or_default();
        *in_list += triangles;

        let counts = [
            (*in_list, limits::MODEL_TRIANGLES, "in one set or prop"),
            (self.in_job, limits::JOB_TRIANGLES, "in the job's models"),
        ];
        for (count, limit, place) in counts {
            if count > limit {
                let message =
                    format!("this comes to {count} triangles {place}; the limit is {limit}");
                let problem = Diagnostic::new(Code::TooLarge, &each.path, message);
                return Err(problem
                    .with_help("use fewer models, or decimate them")
                    .into());
            }
        }
        Ok(())
    }
}

/// `texture_pixels` is the running total of the job's decoded pixels.
fn decode(
    file: &ModelFile,
    each: &Use,
    texture_pixels: &mut u64,
    cache: &Cache,
    report: &mut Report,
) -> Option<Arc<Model>> {
    let Use { written, path, .. } = each;
    let decoded = Model::decode(file, texture_pixels, cache);
    let model = report.ok(decoded.map_err(|error| unusable(written, error, path).into()))?;
    let left_out: Vec<_> = model.omissions.iter().map(ToString::to_string).collect();
    if !left_out.is_empty() {
        let message = format!(
            "`{written}` is shown at rest and in its base colours, without its {}",
            left_out.join(", ")
        );
        report.warning(Diagnostic::new(Code::Unsupported, path, message));
    }
    Some(Arc::new(model))
}

/// Reads a model's file, and the files that it links to.
pub(super) fn read(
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

pub(super) fn digest_of(contents: &ModelFile) -> Digest {
    let mut digester = Digester::default();
    digester.value(contents.main.digest().0);
    for linked in contents.linked.values() {
        digester.value(linked.digest().0);
    }
    digester.finish()
}
