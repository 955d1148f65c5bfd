//! Describes a file of Gaussian splats, for `reelwright splat info`.

use super::input::{read_given, unusable};
use super::record::Record;
use crate::error::Error;
use crate::workers::Workers;
use reelwright_formats::splat::{Contents, Encoding};
use reelwright_spec::{Code, Diagnostic, limits};
use reelwright_splat::statistics::CloudStatistics;
use reelwright_util::cpus;
use serde::Serialize;
use std::num::NonZeroUsize;
use std::path::Path;

/// What a file of splats holds.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Info {
    /// The file's format.
    pub encoding: Encoding,
    /// How many splats there are, where they are, and what they are like.
    #[serde(flatten)]
    pub statistics: CloudStatistics,
    /// How it was made, if Reelwright fitted it.
    pub fit: Option<Record>,
    /// What of the file could not be used.
    pub warnings: Vec<Diagnostic>,
}

/// Reads a `.ply`, compressed `.ply` or `.splat` file, and measures its splats.
pub fn info(file: &Path, threads: Option<NonZeroUsize>) -> Result<Info, Error> {
    let contents = Contents::read(
        &file.to_string_lossy(),
        &read_given(file, limits::SCAN_BYTES)?,
    )
    .map_err(|reason| unusable(file, reason))?;

    let mut warnings = Vec::new();
    for loss in contents.losses() {
        let message = format!("`{}` {loss}", file.display());
        warnings.push(Diagnostic::new(Code::Unsupported, "", message));
    }

    let workers = Workers::new(cpus::thread_count(threads))?;
    Ok(Info {
        encoding: contents.encoding,
        statistics: workers.install(|| CloudStatistics::of(&contents.cloud)),
        fit: Record::from_comments(&contents.comments),
        warnings,
    })
}
