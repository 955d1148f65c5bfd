//! The input to this crate: an overlay op with its times resolved and its files read.

use reelwright_formats::subtitles::Subtitle;
use reelwright_spec::{Code, Diagnostic, doc};
use reelwright_util::Blob;

/// One change to the list of layers, such as drawing a title or fading it out.
#[derive(Clone, Debug)]
pub struct TimedOp {
    /// The op as the user wrote it. Its `frame` and `frames` may be cues (moments of a line of
    /// dialogue), so the resolved fields below are used instead.
    pub written: doc::Overlay,
    /// The JSON pointer of the op, for diagnostics.
    pub path: String,
    /// The frame of the episode on which the op is applied.
    pub frame: u32,
    /// How long an `animate` takes, if the op says.
    pub length_frames: Option<u32>,
    /// The image, Rive file or font that the op names.
    pub file: Option<Blob>,
    /// The subtitles that the op names, timed in frames of the episode.
    pub subtitles: Option<Vec<Subtitle>>,
}

impl TimedOp {
    /// The name of the layer that the op changes. It is empty for `clear`, which names none.
    pub(crate) fn layer_name(&self) -> &str {
        self.written.layer.as_deref().unwrap_or_default()
    }

    /// A diagnostic that points at one of the op's JSON fields.
    pub(crate) fn problem(&self, code: Code, field: &str, message: String) -> Diagnostic {
        Diagnostic::new(code, format!("{}/{field}", self.path), message)
    }
}
