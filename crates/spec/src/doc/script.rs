//! Scripts, which move elements or add new ones, and the arguments that they are given.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A script of your own, in the Rhai language, which moves an element or adds elements. Give either
/// `source` or `file`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Script {
    /// The script's `name` in the `scripts` of a set or an element. With the name of a built-in
    /// script, it replaces that script.
    pub id: String,
    /// The script's code, as one text or as a list of lines.
    pub source: Option<Lines>,
    /// A file that holds the script's code, in place of `source`.
    pub file: Option<String>,
}

/// Text that is written whole, or as a list of its lines.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Lines {
    Whole(String),
    Each(Vec<String>),
}

impl Lines {
    /// The whole text.
    pub fn joined(&self) -> String {
        match self {
            Lines::Whole(text) => text.clone(),
            Lines::Each(lines) => lines.join("\n"),
        }
    }
}

/// An argument of a script: a number, true or false, text, or a list of those.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Arg {
    /// Any number, whole or not.
    Number(f64),
    /// True or false.
    Switch(bool),
    /// Text, such as the target `actor:otto`.
    Text(String),
    /// A list, such as the point `[x, y, z]`.
    List(Vec<Arg>),
}
