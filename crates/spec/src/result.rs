//! `result.json`: what a run made.

use crate::doc::JobKind;
use crate::{Diagnostic, SCHEMA_VERSION};
use reelwright_util::Digest;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a run made, and what went wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RenderResult {
    /// The version of this format.
    pub schema_version: String,
    /// How the run ended.
    pub status: Status,
    /// The job's kind.
    pub kind: JobKind,
    /// Covers the documents, the files they name, the variant, the size, transparency and burn-in.
    /// The folder, the frame list and the thread count do not change it.
    pub job_sha256: String,
    /// What drew the frames.
    pub engine: Engine,
    /// The files written, in frame order, and then the movie and its subtitles.
    pub outputs: Vec<OutputFile>,
    /// Problems that did not stop the run.
    pub warnings: Vec<Diagnostic>,
    /// Problems that did.
    pub errors: Vec<Diagnostic>,
    /// How long it took.
    pub timing: Timing,
    /// From `merge`: the frames that are still to be rendered, as a frame list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missing_frames: Option<String>,
}

impl RenderResult {
    /// The result of a run that has made nothing yet.
    #[doc(hidden)]
    pub fn begun(
        kind: JobKind,
        job_sha256: Digest,
        warnings: Vec<Diagnostic>,
        engine: Engine,
    ) -> RenderResult {
        RenderResult {
            schema_version: SCHEMA_VERSION.into(),
            status: Status::Ok,
            kind,
            job_sha256: job_sha256.to_string(),
            engine,
            outputs: Vec::new(),
            warnings,
            errors: Vec::new(),
            timing: Timing::default(),
            missing_frames: None,
        }
    }
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// Everything asked for was written.
    Ok,
    /// The machine failed; `errors` says how.
    Failed,
    /// The run was stopped from outside.
    Interrupted,
}

/// What drew the frames.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Engine {
    /// Reelwright's version.
    pub version: String,
    /// A SHA-256 of the sources that it was built from. It is the same for every machine and target.
    pub build: String,
    /// The back end.
    pub backend: BackendUsed,
    /// The graphics adapter, or the CPU's instruction set.
    pub adapter: String,
}

impl Engine {
    #[doc(hidden)]
    pub fn new(build: &str, backend: BackendUsed, adapter: String) -> Engine {
        Engine {
            version: env!("CARGO_PKG_VERSION").into(),
            build: build.into(),
            backend,
            adapter,
        }
    }

    /// Whether its pictures are sure to be another's. Graphics adapters differ; instruction sets do not.
    #[doc(hidden)]
    pub fn draws_as(&self, other: &Engine) -> bool {
        (&self.build, self.backend) == (&other.build, other.backend)
            && (self.backend == BackendUsed::Cpu || self.adapter == other.adapter)
    }
}

/// A back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BackendUsed {
    /// The built-in rasteriser, whose bytes are the same on every machine.
    Cpu,
    /// A graphics adapter.
    Wgpu,
}

/// One file that a run wrote.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct OutputFile {
    /// Relative to the output folder.
    pub path: String,
    /// The frame that it shows, if it shows one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frame: Option<u32>,
    /// The file's length.
    pub bytes: u64,
    /// The file's SHA-256, in hexadecimal.
    pub sha256: String,
    /// Whether it was not drawn: the file was already there, or an earlier frame of the run is the same picture.
    pub reused: bool,
}

impl OutputFile {
    /// The record of a newly drawn file with these contents.
    #[doc(hidden)]
    pub fn drawn(path: String, frame: Option<u32>, contents: &[u8]) -> OutputFile {
        OutputFile::hashed(path, frame, contents.len() as u64, Digest::of(contents))
    }

    /// The same, for a file that is too large to hold.
    #[doc(hidden)]
    pub fn hashed(path: String, frame: Option<u32>, bytes: u64, sha256: Digest) -> OutputFile {
        OutputFile {
            path,
            frame,
            bytes,
            sha256: sha256.to_string(),
            reused: false,
        }
    }
}

/// How long a run took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Timing {
    /// Seconds on the clock.
    pub total_sec: f64,
    /// The threads that it ran on.
    pub threads: usize,
    /// The pictures that it drew.
    pub drawn: usize,
    /// Where its threads' time went.
    #[serde(default)]
    pub stage_sec: StageSec,
}

/// The seconds spent in each stage, summed over the threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct StageSec {
    /// Reading and hashing files that might be reused.
    pub check: f64,
    /// Building sets, posing the cast and making draw lists.
    pub evaluate: f64,
    /// Projecting, inking and tessellating.
    pub lower: f64,
    /// Making pixels, post effects included.
    pub draw: f64,
    /// Compressing PNGs.
    pub encode: f64,
    /// Their SHA-256s.
    pub hash: f64,
    /// Writing them and the journal.
    pub write: f64,
    /// Giving frames to the movie's encoder, and waiting for it.
    pub movie: f64,
}
