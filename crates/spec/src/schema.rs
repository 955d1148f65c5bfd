//! The JSON Schema of each kind of file, generated from the Rust types that hold it.
//!
//! The schemas are published for editors. The loader also checks every document against them, and
//! obeys three keywords of its own, which other validators ignore:
//!
//! - `x-unique`, on a list, names a key whose value no two items may share.
//! - `x-library`, on a document, lets it be written as a path or as `library:NAME`. Its value is
//!   the folder of the library in which to look.
//! - `x-palette`, on an object, says that its `palette` names colours for that object alone (`own`)
//!   or for the whole `job`.

use crate::doc;
use crate::result::RenderResult;
use schemars::schema_for;

/// A kind of JSON file that has a schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SchemaName {
    /// A job, with all of the documents that it can hold.
    Job,
    /// A style: the look of a show.
    Style,
    /// A set: a place where scenes happen.
    Set,
    /// A character's design.
    Character,
    /// A rig: the proportions, motion and artwork that characters share.
    Rig,
    /// A prop: a thing that an actor can carry.
    Prop,
    /// A gesture, such as a wave.
    Gesture,
    /// An effect, such as smoke.
    Fx,
    /// A script that moves or adds elements.
    Script,
    /// A timeline: an episode's scenes.
    Timeline,
    /// The `result.json` that a run writes.
    Result,
    /// A suite of golden frames, for `reelwright golden`.
    Suite,
}

impl SchemaName {
    /// Every kind that has a schema.
    pub const ALL: &[SchemaName] = &[
        Self::Job,
        Self::Style,
        Self::Set,
        Self::Character,
        Self::Rig,
        Self::Prop,
        Self::Gesture,
        Self::Fx,
        Self::Script,
        Self::Timeline,
        Self::Result,
        Self::Suite,
    ];

    /// Its name for `reelwright schema`, which also starts its file's name in `schemas/`.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The schema, as the text of a JSON file.
    pub fn to_json(self) -> String {
        let schema = match self {
            SchemaName::Job => schema_for!(doc::Job),
            SchemaName::Style => schema_for!(doc::Style),
            SchemaName::Set => schema_for!(doc::Set),
            SchemaName::Character => schema_for!(doc::Character),
            SchemaName::Rig => schema_for!(doc::Rig),
            SchemaName::Prop => schema_for!(doc::Prop),
            SchemaName::Gesture => schema_for!(doc::Gesture),
            SchemaName::Fx => schema_for!(doc::Effect),
            SchemaName::Script => schema_for!(doc::Script),
            SchemaName::Timeline => schema_for!(doc::Timeline),
            SchemaName::Result => schema_for!(RenderResult),
            SchemaName::Suite => schema_for!(crate::suite::Suite),
        };
        format!("{:#}\n", schema.as_value())
    }
}
