//! Loads the scans (clouds of Gaussian splats) that the elements of sets and props name.

use super::list::ElementList;
use crate::named_files::{self, unusable};
use reelwright_formats::splat::{Cloud, Contents};
use reelwright_spec::files::{FileKind, JobFiles};
use reelwright_spec::value::Piece;
use reelwright_spec::{Code, Diagnostic, Report, limits};
use reelwright_stage::{Assets, Scan};
use reelwright_util::{Blob, Digest};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Adds the cloud of each scan element to `assets`, which has one entry for each list. Stops if the
/// limit on splats is exceeded.
pub(super) fn load(
    lists: &[ElementList],
    assets: &mut [Assets],
    files: &mut JobFiles,
    report: &mut Report,
) {
    // A `None` marks a file whose error has already been reported.
    let mut cloud_by_digest = BTreeMap::<Digest, Option<Arc<Cloud>>>::new();
    for (list, assets) in lists.iter().zip(assets) {
        let mut placed_count = 0;
        for (index, (element, element_path)) in list.with_paths().enumerate() {
            let (Piece::Scan, Some(written)) = (&element.piece, &element.params.file) else {
                continue;
            };
            let path = format!("{element_path}/params/file");
            let Some(file) = named_files::bytes(written, FileKind::Scan, &path, files, report)
            else {
                continue;
            };
            let decoded = cloud_by_digest
                .entry(file.digest())
                .or_insert_with(|| decode(&file, written, &path, report));
            let Some(cloud) = decoded.clone() else {
                continue;
            };

            placed_count += cloud.count();
            let decoded_count = cloud_by_digest
                .values()
                .flatten()
                .map(|cloud| cloud.count())
                .sum();
            let count = placed_count.max(decoded_count);
            if count > limits::SPLATS {
                let message = format!(
                    "this comes to {count} splats; the limit is {}",
                    limits::SPLATS
                );
                let problem = Diagnostic::new(Code::TooLarge, path, message);
                return report.error(problem.with_help("use fewer scans, or thin them"));
            }

            let params_path = format!("{element_path}/params");
            if !report.overlaps_repair(&params_path)
                && Scan::new(element, cloud.clone())
                    .centres_m()
                    .next()
                    .is_none()
            {
                let problem = Diagnostic::new(
                    Code::NoEffect,
                    format!("{params_path}/crop"),
                    "no splat is in this box",
                );
                let help =
                    "`reelwright splat info` gives the file's bounds, before `up` and `scale`";
                report.warning(problem.with_help(help));
            }
            assets.add_cloud(index, cloud, file.digest());
        }
    }
}

fn decode(file: &Blob, written: &str, path: &str, report: &mut Report) -> Option<Arc<Cloud>> {
    let decoded = Contents::read(written, file);
    let contents = report.ok(decoded.map_err(|reason| unusable(written, reason, path).into()))?;
    for loss in contents.losses() {
        report.warning(Diagnostic::new(
            Code::Unsupported,
            path,
            format!("`{written}` {loss}"),
        ));
    }
    Some(Arc::new(contents.cloud))
}
