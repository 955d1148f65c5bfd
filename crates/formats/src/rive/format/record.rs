//! One object of a Rive file in memory: its kind, and the fields that the file gives for it.

use crate::rive::names::{Key, Kind};
use reelwright_util::Srgba;
use std::sync::Arc;

/// The value of a field.
#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    /// An unsigned integer: a count, a choice, another object's index, or a boolean as 0 or 1.
    Whole(u32),
    Number(f32),
    Color(Srgba),
    /// UTF-8 text, or binary data.
    Bytes(Arc<[u8]>),
}

impl Field {
    /// Whether it is anything but an infinite number or a NaN.
    pub(crate) fn is_finite(&self) -> bool {
        match self {
            Field::Number(number) => number.is_finite(),
            _ => true,
        }
    }
}

impl From<u32> for Field {
    fn from(value: u32) -> Field {
        Field::Whole(value)
    }
}

impl From<bool> for Field {
    fn from(value: bool) -> Field {
        Field::Whole(value.into())
    }
}

impl From<f32> for Field {
    fn from(value: f32) -> Field {
        Field::Number(value)
    }
}

impl From<Srgba> for Field {
    fn from(color: Srgba) -> Field {
        Field::Color(color)
    }
}

impl From<&[u8]> for Field {
    fn from(bytes: &[u8]) -> Field {
        Field::Bytes(bytes.into())
    }
}

impl From<&str> for Field {
    fn from(text: &str) -> Field {
        text.as_bytes().into()
    }
}

/// One object. A file leaves out the fields that have their default values.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub kind: Kind,
    pub fields: Vec<(Key, Field)>,
}

impl Record {
    pub fn new(kind: Kind) -> Record {
        Record {
            kind,
            fields: Vec::new(),
        }
    }

    /// This record with one more field.
    pub fn with(mut self, key: Key, value: impl Into<Field>) -> Record {
        self.fields.push((key, value.into()));
        self
    }

    /// The value of a field. If it is given more than once, the last one counts.
    pub fn field(&self, wanted: Key) -> Option<&Field> {
        let found = self.fields.iter().rfind(|(key, _)| *key == wanted);
        found.map(|(_, value)| value)
    }

    /// The value of a field, if it is given and is an integer.
    pub fn whole(&self, key: Key) -> Option<u32> {
        match self.field(key) {
            Some(&Field::Whole(value)) => Some(value),
            _ => None,
        }
    }

    /// The value of a field, if it is given and is a float.
    pub fn number(&self, key: Key) -> Option<f32> {
        match self.field(key) {
            Some(&Field::Number(value)) => Some(value),
            _ => None,
        }
    }

    /// The bytes of a field, which are empty if it is not given.
    pub fn bytes(&self, key: Key) -> &[u8] {
        match self.field(key) {
            Some(Field::Bytes(bytes)) => bytes,
            _ => &[],
        }
    }

    /// The text of a field, which is empty if it is not given.
    pub fn text(&self, key: Key) -> String {
        String::from_utf8_lossy(self.bytes(key)).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_value_counts_and_only_as_its_own_type() {
        let record = Record::new(Kind::NODE).with(Key::X, 1.0).with(Key::X, 2.0);
        assert_eq!(record.number(Key::X), Some(2.0));
        assert_eq!(record.whole(Key::X), None);
        assert_eq!(record.text(Key::NAME), "");
    }
}
