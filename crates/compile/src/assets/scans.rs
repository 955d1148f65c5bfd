//! Loads the scans (clouds of Gaussian splats) that the elements of sets and props name.
//!
//! A scan's file may be gigabytes long. So the limits are checked from the files' headers before
//! any is decoded, and a file is decoded as it is read.

use super::list::ElementList;
use crate::named_files::{self, unusable};
use reelwright_formats::splat::{Cloud, CloudSize, Contents};
use reelwright_spec::doc::Element;
use reelwright_spec::files::{FileKind, JobFiles};
use reelwright_spec::value::Piece;
use reelwright_spec::{Code, Diagnostic, Report, limits};
use reelwright_stage::{Assets, Scan};
use reelwright_util::Digest;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// One element that shows a scan.
struct Use<'a> {
    /// The index of its list, and its index in that list.
    list: usize,
    index: usize,
    element: &'a Element,
    element_path: &'a str,
    /// The file's name as the element has it, and the file that this comes to.
    written: &'a str,
    file: PathBuf,
}

impl Use<'_> {
    fn file_path(&self) -> String {
        format!("{}/params/file", self.element_path)
    }
}

/// Adds the cloud of each scan element to `assets`, which has one entry for each list. Adds none if
/// a limit is exceeded.
pub(super) fn load(
    lists: &[ElementList],
    assets: &mut [Assets],
    files: &mut JobFiles,
    report: &mut Report,
) {
    let uses = gather(lists, report);
    if let Some(problem) = first_exceeded_limit(&uses, files) {
        return report.error(problem);
    }

    // A `None` marks a file whose error has already been reported.
    let mut cloud_by_file = BTreeMap::<&Path, Option<(Arc<Cloud>, Digest)>>::new();
    for each in &uses {
        let decoded = cloud_by_file.entry(&each.file);
        let decoded = decoded.or_insert_with(|| decode(each, files, report));
        if let Some((cloud, digest)) = decoded.clone() {
            check_crop(each, &cloud, report);
            assets[each.list].add_cloud(each.index, cloud, digest);
        }
    }
}

fn gather<'a>(lists: &[ElementList<'a>], report: &Report) -> Vec<Use<'a>> {
    let mut uses = Vec::new();
    for (list_index, list) in lists.iter().enumerate() {
        for (index, (element, element_path)) in list.with_paths().enumerate() {
            let (Piece::Scan, Some(written)) = (&element.piece, &element.params.file) else {
                continue;
            };
            uses.push(Use {
                list: list_index,
                index,
                element,
                element_path,
                written,
                file: named_files::locate(written, element_path, report),
            });
        }
    }
    uses
}

/// What the job's different files come to.
#[derive(Default)]
struct Totals {
    file_bytes: u64,
    unpacked_bytes: u64,
    splats: u64,
}

/// A file whose header cannot be read is passed over, and reported when it is decoded.
fn first_exceeded_limit(uses: &[Use], files: &JobFiles) -> Option<Diagnostic> {
    let mut totals = Totals::default();
    let mut splats_by_file = BTreeMap::<&Path, u64>::new();
    let mut splats_by_list = BTreeMap::<usize, u64>::new();
    for each in uses {
        let file_splats = splats_by_file.entry(&each.file);
        let file_splats = file_splats.or_insert_with(|| totals.add(each, files).unwrap_or(0));
        let placed_splats = splats_by_list.entry(each.list).or_default();
        *placed_splats += *file_splats;

        let counts = [
            (
                totals.splats.max(*placed_splats),
                limits::SPLATS as u64,
                "splats",
            ),
            (totals.file_bytes, limits::SCAN_BYTES, "bytes of scans"),
            (
                totals.unpacked_bytes,
                limits::UNPACKED_SCAN_BYTES,
                "bytes of unpacked splats",
            ),
        ];
        for (count, limit, noun) in counts {
            if count > limit {
                let message = format!("this comes to {count} {noun}; the limit is {limit}");
                let problem = Diagnostic::new(Code::TooLarge, each.file_path(), message);
                return Some(problem.with_help("use fewer scans, or thin them"));
            }
        }
    }
    None
}

impl Totals {
    /// Adds a file from its header, and returns how many splats it has.
    fn add(&mut self, each: &Use, files: &JobFiles) -> Option<u64> {
        let mut opened = files.peek(&each.file)?;
        let size = CloudSize::read(each.written, &mut opened.contents, opened.bytes).ok()?;
        self.file_bytes += opened.bytes;
        self.unpacked_bytes += size.unpacked_bytes();
        self.splats += size.splats as u64;
        Some(size.splats as u64)
    }
}

fn decode(each: &Use, files: &mut JobFiles, report: &mut Report) -> Option<(Arc<Cloud>, Digest)> {
    let path = each.file_path();
    let written = each.written;
    let streamed = files.stream(&each.file, FileKind::Scan, &path, |file, bytes| {
        Contents::read_stream(written, file, bytes)
            .map_err(|reason| unusable(written, reason, &path).into())
    });
    let (contents, digest) = report.ok(streamed)?;
    for loss in contents.losses() {
        let message = format!("`{written}` {loss}");
        report.warning(Diagnostic::new(Code::Unsupported, &path, message));
    }
    Some((Arc::new(contents.cloud), digest))
}

fn check_crop(each: &Use, cloud: &Arc<Cloud>, report: &mut Report) {
    let params_path = format!("{}/params", each.element_path);
    if report.overlaps_repair(&params_path) {
        return;
    }
    let scan = Scan::new(each.element, cloud.clone());
    if scan.centres_m().next().is_none() {
        let crop_path = format!("{params_path}/crop");
        let problem = Diagnostic::new(Code::NoEffect, crop_path, "no splat is in this box");
        let help = "`reelwright splat info` gives the file's bounds, before `up` and `scale`";
        report.warning(problem.with_help(help));
    }
}
