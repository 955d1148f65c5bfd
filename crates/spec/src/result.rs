//! `result.json`: the record that a run leaves in its output folder of what it made.
//!
//! The doc comments on the fields become the descriptions in its JSON Schema and in the manual's
//! reference page, so they are written for users.

use crate::doc::JobKind;
use crate::{Diagnostic, SCHEMA_VERSION};
use reelwright_util::Digest;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The subfolder of an output folder in which runs keep files of their own.
pub const PRIVATE_DIR: &str = ".reelwright";

/// The contents of `result.json`: what the last run in a folder made, what went wrong, and what
/// earlier runs left there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RenderResult {
    /// The version of the result format.
    pub schema_version: String,
    /// Whether the run finished, failed or was interrupted.
    pub status: Status,
    /// The `kind` of the job that was run.
    pub kind: JobKind,
    /// The name of the job's file, with no folder. It is empty if the job came from no file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub job: Option<String>,
    /// A SHA-256 hash of all that decides the pictures: the documents, the files that they name,
    /// the variant, the size, transparency and burn-in. The output folder, the frames asked for and
    /// the number of threads do not change it.
    pub job_sha256: String,
    /// The build of Reelwright and the back end that drew the frames.
    pub engine: Engine,
    /// The files that the run made: the frames in order, and then the movie and its subtitles. If
    /// the run failed or was interrupted, the list also has those of earlier runs that are still
    /// good.
    pub outputs: Vec<OutputFile>,
    /// The other files that runs have made in the folder, from the job as it now is.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_outputs: Vec<OutputFile>,
    /// The files in the folder that were made before the job was last edited, or at another size
    /// than its latest frames.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stale_outputs: Vec<OutputFile>,
    /// The problems that did not stop the run.
    pub warnings: Vec<Diagnostic>,
    /// The problems that stopped the run.
    pub errors: Vec<Diagnostic>,
    /// How long the run took, and where the time went.
    pub timing: Timing,
    /// After a `merge` that found frames missing, those frames, as a list for `--frames`.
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
            job: None,
            job_sha256: job_sha256.to_string(),
            engine,
            outputs: Vec::new(),
            other_outputs: Vec::new(),
            stale_outputs: Vec::new(),
            warnings,
            errors: Vec::new(),
            timing: Timing::default(),
            missing_frames: None,
        }
    }

    /// Marks the run as failed, and lists `problem` among its errors unless it is there already.
    #[doc(hidden)]
    pub fn fail(&mut self, problem: &Diagnostic) {
        self.status = Status::Failed;
        if !self.errors.contains(problem) {
            self.errors.push(problem.clone());
        }
    }
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// Everything that was asked for was written.
    Ok,
    /// Something failed, such as the disk or the graphics adapter. `errors` says what.
    Failed,
    /// The run was stopped from outside, as by SIGINT or SIGTERM.
    Interrupted,
}

/// The build of Reelwright and the back end that drew the frames.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Engine {
    /// Reelwright's version number.
    pub version: String,
    /// A SHA-256 hash of the source code that Reelwright was built from. It is the same for every
    /// machine and target.
    pub build: String,
    /// Whether the frames were drawn on the CPU or on a graphics adapter.
    pub backend: BackendUsed,
    /// The name of the graphics adapter, or of the CPU's instruction set.
    pub adapter: String,
}

impl Engine {
    /// The record of this version of Reelwright, drawing on `backend`.
    #[doc(hidden)]
    pub fn new(build: &str, backend: BackendUsed, adapter: String) -> Engine {
        Engine {
            version: env!("CARGO_PKG_VERSION").into(),
            build: build.into(),
            backend,
            adapter,
        }
    }

    /// Whether both are sure to draw the same pictures. Two graphics adapters may differ, but the
    /// CPU back end gives the same bytes with any instruction set.
    #[doc(hidden)]
    pub fn draws_as(&self, other: &Engine) -> bool {
        self.build == other.build
            && self.backend == other.backend
            && (self.backend == BackendUsed::Cpu || self.adapter == other.adapter)
    }
}

/// The back end that drew a run's frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BackendUsed {
    /// The built-in software rasteriser. Its output has the same bytes on every machine.
    Cpu,
    /// A graphics adapter, which may be a GPU or a software driver.
    Wgpu,
}

/// One file that a run made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct OutputFile {
    /// The file's name, relative to the output folder.
    pub path: String,
    /// The number of the frame that the file shows. It is absent if the file is not one frame.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frame: Option<u32>,
    /// The file's size, in bytes.
    pub bytes: u64,
    /// The SHA-256 hash of the file's contents, in hexadecimal.
    pub sha256: String,
    /// Whether drawing was skipped, because the file was already there or an earlier frame of the
    /// run is the same picture.
    pub reused: bool,
}

impl OutputFile {
    /// The record of a newly drawn file with these contents.
    #[doc(hidden)]
    pub fn drawn(path: String, frame: Option<u32>, contents: &[u8]) -> OutputFile {
        OutputFile::hashed(path, frame, contents.len() as u64, Digest::of(contents))
    }

    /// The record of a newly made file that is too large to hold in memory, and was hashed as it
    /// was read.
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
    /// The time on the clock from the end of loading to the end of the run, in seconds.
    pub total_sec: f64,
    /// The number of threads that the run worked on.
    pub threads: usize,
    /// The number of pictures that were drawn, and not reused.
    pub drawn: usize,
    /// The time that the threads spent on each stage of the work.
    #[serde(default)]
    pub stage_sec: StageSec,
}

/// The time that a run spent on each stage of its work, summed over all of its threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct StageSec {
    /// Seconds spent reading and hashing existing files, to see whether they can be reused.
    pub check: f64,
    /// Seconds spent working out what is in each frame: building sets, posing actors, and listing
    /// what to draw.
    pub evaluate: f64,
    /// Seconds spent turning those lists into triangles on the screen: projecting, outlining and
    /// tessellating.
    pub lower: f64,
    /// Seconds spent making pixels, including post-processing.
    pub draw: f64,
    /// Seconds spent compressing PNGs.
    pub encode: f64,
    /// Seconds spent taking the SHA-256 hashes of the PNGs.
    pub hash: f64,
    /// Seconds spent writing the PNGs, and the journal that lets a later run reuse them.
    pub write: f64,
    /// Seconds spent giving frames to the movie's encoder, and waiting for it.
    pub movie: f64,
}
