//! The kinds of file that a job reads, and the limit on each.

use crate::limits;

/// What a file is read as, which decides its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    /// The job's own JSON, or a document that it includes.
    Document,
    /// An image, a font, a Rive file, a model, or a file that a model links to.
    Artwork,
    Scan,
    Sound,
    LipSync,
    Subtitles,
    Lut,
    Script,
}

impl FileKind {
    /// The most bytes that one more file may have, when others of its kind have `used_bytes`.
    pub(super) fn room_bytes(self, used_bytes: u64) -> u64 {
        match self {
            FileKind::Artwork => limits::ARTWORK_BYTES - used_bytes,
            FileKind::Scan => limits::SCAN_BYTES - used_bytes,
            FileKind::Document | FileKind::Lut => limits::TEXT_BYTES,
            FileKind::Sound => limits::SOUND_BYTES,
            FileKind::LipSync => limits::LIP_SYNC_FILE_BYTES,
            FileKind::Subtitles => limits::SUBTITLE_BYTES,
            FileKind::Script => limits::SCRIPT_BYTES,
        }
    }

    /// What a message calls one such file.
    pub fn description(self) -> &'static str {
        match self {
            FileKind::Document => "a document",
            FileKind::Artwork => "artwork",
            FileKind::Scan => "a scan",
            FileKind::Sound => "a sound",
            FileKind::LipSync => "a lip-sync file",
            FileKind::Subtitles => "an SRT or WebVTT file",
            FileKind::Lut => "a `.cube` file",
            FileKind::Script => "a script",
        }
    }

    pub(super) fn is_text(self) -> bool {
        !matches!(self, FileKind::Artwork | FileKind::Scan | FileKind::Sound)
    }
}
