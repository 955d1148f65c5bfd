//! The codes by which programs tell one kind of problem from another.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

/// What kind of problem it is. Later versions add codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum Code {
    /// A file could not be read.
    #[serde(rename = "file.unreadable")]
    Unreadable,
    /// A document names a file or a folder outside the one that `--root` gives.
    #[serde(rename = "file.outside_root")]
    OutsideRoot,
    /// A file is not well formed.
    #[serde(rename = "file.syntax")]
    Syntax,
    /// The job was written for another version of the format.
    #[serde(rename = "job.schema_version")]
    SchemaVersion,
    /// A key that the format does not have.
    #[serde(rename = "field.unknown")]
    UnknownField,
    /// A part of the format that this version does not draw.
    #[serde(rename = "field.unsupported")]
    Unsupported,
    /// A value that changes nothing where it stands.
    #[serde(rename = "field.no_effect")]
    NoEffect,
    /// A required key is absent.
    #[serde(rename = "field.missing")]
    MissingField,
    /// A value of the wrong type, or out of range.
    #[serde(rename = "value.invalid")]
    InvalidValue,
    /// The job is past one of the limits on its size.
    #[serde(rename = "job.too_large")]
    TooLarge,
    /// A key, id or frame is given twice.
    #[serde(rename = "value.duplicate")]
    Duplicate,
    /// A name that nothing in the job has.
    #[serde(rename = "reference.unknown")]
    UnknownReference,
    /// Something depends on itself.
    #[serde(rename = "reference.cycle")]
    Cycle,
    /// A wire of a graph joins an output and an input that do not fit.
    #[serde(rename = "graph.wrong_wire")]
    WrongWire,
    /// A set piece that is drawn as a magenta placeholder.
    #[serde(rename = "set.unsupported_piece")]
    UnsupportedPiece,
    /// A kind of emitter that is not drawn.
    #[serde(rename = "fx.unsupported_emitter")]
    UnsupportedEmitter,
    /// An effect that the job does not carry, in the result of an earlier version. It is now the
    /// error `reference.unknown`.
    #[serde(rename = "timeline.unsupported_fx")]
    UnsupportedFx,
    /// A damage mark that falls on nothing.
    #[serde(rename = "damage.off_element")]
    MarkOffElement,
    /// The mix was clipped. Only the results of earlier versions, which had no limiter, have it.
    #[serde(rename = "audio.clipped")]
    Clipped,
    /// A hand cannot reach its target, its prop or its partner.
    #[serde(rename = "gesture.out_of_reach")]
    OutOfReach,
    /// A speaker is outside the frame.
    #[serde(rename = "staging.speaker_off_screen")]
    SpeakerOffScreen,
    /// A speaker's face is behind something.
    #[serde(rename = "staging.speaker_hidden")]
    SpeakerHidden,
    /// An actor walks through a solid element.
    #[serde(rename = "staging.through_element")]
    ThroughElement,
    /// An actor walks through another.
    #[serde(rename = "staging.through_actor")]
    ThroughActor,
    /// An action cannot be done, because something is in the way or out of reach.
    #[serde(rename = "action.impossible")]
    ImpossibleAction,
    /// Keys that are timed by cues have come out in another order than they are written in.
    #[serde(rename = "timing.keys_reordered")]
    KeysReordered,
    /// The camera is inside a solid element.
    #[serde(rename = "staging.camera_inside")]
    CameraInside,
    /// A cut takes the camera to the other side of the line between two speakers.
    #[serde(rename = "staging.crossed_line")]
    CrossedLine,
    /// No font has a glyph for a character, or its glyph is in colour.
    #[serde(rename = "text.missing_glyph")]
    MissingGlyph,
    /// A title breaks a word or leaves the frame, even at the smallest size that it shrinks to.
    #[serde(rename = "text.overflow")]
    TextOverflow,
    /// A script could not be compiled, was given the wrong arguments, or failed as it ran.
    #[serde(rename = "script.failed")]
    Script,
    /// Something that the format of an export cannot say, and that is left out or changed.
    #[serde(rename = "export.left_out")]
    LeftOut,
    /// The views of a capture have too little shading for a fit to tell how far away things are.
    #[serde(rename = "capture.flat")]
    FlatViews,
    /// A capture leaves surfaces unseen, which would be holes in a fit.
    #[serde(rename = "capture.unseen")]
    UnseenSurfaces,
    /// A file is in the way, and is replaced only with `--force`.
    #[serde(rename = "output.exists")]
    OutputExists,
    /// The output folder or a file in it could not be written.
    #[serde(rename = "output.unwritable")]
    Unwritable,
    /// A frame that no run has written, or whose file has changed since.
    #[serde(rename = "output.missing")]
    MissingOutput,
    /// A folder holds frames of another job, back end or build, or another run has replaced this
    /// run's files.
    #[serde(rename = "output.mismatch")]
    Mismatch,
    /// The movie could not be made: ffmpeg is missing, lacks a codec, or failed.
    #[serde(rename = "movie.failed")]
    Encoder,
    /// The back end could not start, or failed while drawing.
    #[serde(rename = "backend.failed")]
    Backend,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
