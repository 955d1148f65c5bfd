//! Scripts, and their uses by sets and elements.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A script of the job's own, in the Rhai language.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Script {
    /// Sets and elements name it by this. It takes the place of a built-in script of that name.
    pub id: String,
    /// Its text, whole or as a list of lines.
    pub source: Option<Lines>,
    /// A file that holds its text, in place of `source`.
    pub file: Option<String>,
}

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

/// A number, true or false, text, or a list of those.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Arg {
    /// Any number, whole or not.
    Number(f64),
    /// True or false.
    Switch(bool),
    /// Text, such as a target.
    Text(String),
    /// A list, such as a point.
    List(Vec<Arg>),
}
