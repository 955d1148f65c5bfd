//! What was made of a character's own file: the parts that were found, and those that were not.

use serde::Serialize;

/// What `reelwright validate` says of a puppet or a model.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Recognition {
    pub found: Vec<String>,
    /// Each names a part, and what its lack costs.
    pub missing: Vec<String>,
    /// The terms that a VRM file gives.
    pub licence: Vec<LicenceTerm>,
}

#[derive(Clone, Debug, Serialize)]
pub struct LicenceTerm {
    pub term: &'static str,
    pub value: String,
}

impl Recognition {
    /// Notes a group of parts, unless it is empty.
    pub(crate) fn list(&mut self, heading: &str, parts: &[impl AsRef<str>]) {
        if !parts.is_empty() {
            let parts = Vec::from_iter(parts.iter().map(AsRef::as_ref));
            self.found.push(format!("{heading}: {}", parts.join(", ")));
        }
    }

    pub(crate) fn lacks(&mut self, part: &str, cost: &str) {
        self.missing.push(format!("no {part}: {cost}"));
    }
}

/// Why a file cannot be a character.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{reason}")]
    NoCharacter { reason: String, help: &'static str },
    /// A key of `layers`, `bones` or `clips`, or what it names, does not exist.
    #[error("there is no {noun} `{name}`")]
    Unknown {
        /// The path of the value, from the character's `rig`.
        keys: [String; 2],
        noun: &'static str,
        name: String,
        known: Vec<String>,
    },
}

impl Refusal {
    pub(crate) fn unknown<'a>(
        [field, key]: [&str; 2],
        noun: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Refusal {
        let mut known = Vec::from_iter(known.into_iter().map(str::to_owned));
        known.retain(|each| !each.is_empty());
        known.sort();
        known.dedup();
        Refusal::Unknown {
            keys: [field.into(), key.into()],
            noun,
            name: name.into(),
            known,
        }
    }
}
