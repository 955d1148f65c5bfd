//! Scripts, and their uses by sets and elements.

use super::Element;
use crate::{Code, Diagnostic};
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
    #[serde(default, skip_serializing)]
    pub file: Option<String>,
    /// Where it was written, for messages.
    #[serde(skip)]
    pub path: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Lines {
    Whole(String),
    Each(Vec<String>),
}

impl Script {
    pub fn text(&self) -> String {
        match &self.source {
            Some(Lines::Whole(text)) => text.clone(),
            Some(Lines::Each(lines)) => lines.join("\n"),
            None => String::new(),
        }
    }

    /// A problem on a line of it, counting from 1.
    pub fn problem_on(&self, line: usize, message: &str) -> Diagnostic {
        let (text, message) = (
            self.text(),
            format!("line {line} of the script `{}`: {message}", self.id),
        );
        let problem =
            |key: &str| Diagnostic::new(Code::Script, format!("{}/{key}", self.path), &message);
        match (&self.file, &self.source) {
            (Some(file), _) => {
                let start = text
                    .split_inclusive('\n')
                    .take(line.saturating_sub(1))
                    .map(str::len)
                    .sum();
                problem("file").placed(file, &text, start..text.len())
            }
            (_, Some(Lines::Each(_))) => problem(&format!("source/{}", line.saturating_sub(1))),
            _ => problem("source"),
        }
    }
}

/// A script, attached to a set or an element.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ScriptUse {
    /// A built-in script, or the id of one in `documents.scripts`.
    pub name: String,
    /// What they mean is up to the script.
    #[serde(default)]
    pub args: Vec<Arg>,
    /// `grid`, `scatter` and `ring`: what to make copies of, which may have scripts of its own; by default a small box.
    pub element: Option<Box<Element>>,
    /// `grid`, `scatter` and `ring`: the most that one copy's scripts run ahead of another's, which makes a wave of them.
    #[serde(default)]
    pub stagger_sec: f32,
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
