//! JSON Schemas, generated from the document types.
//!
//! The loader obeys these keywords of its own, which other validators ignore:
//!
//! | keyword | on | meaning |
//! | --- | --- | --- |
//! | `x-unique` | an array | a key whose value no two items may share |
//! | `x-library` | a document | it may be a path, or `library:NAME` from this shelf |
//! | `x-palette` | an object | its `palette` names colours for itself (`own`) or for the whole `job` |

use crate::doc;
use crate::result::RenderResult;
use schemars::schema_for;

/// A kind of document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SchemaName {
    /// A render job.
    Job,
    /// A style.
    Style,
    /// A set.
    Set,
    /// A character.
    Character,
    /// A rig.
    Rig,
    /// A prop.
    Prop,
    /// A gesture.
    Gesture,
    /// An effect.
    Fx,
    /// A script.
    Script,
    /// A timeline.
    Timeline,
    /// `result.json`.
    Result,
    /// A suite of golden frames.
    Suite,
}

impl SchemaName {
    /// Every kind of document.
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

    /// The name on the command line and in `schemas/`.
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
