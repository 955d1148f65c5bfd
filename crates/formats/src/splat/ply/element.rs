//! One table of a PLY file. PLY calls a table an *element*, and a column a *property*.

use super::error::PlyError;
use super::property::{Property, ScalarType, Storage};
use std::borrow::Cow;

#[derive(Debug, Default)]
pub(crate) struct Element<'a> {
    name: &'a str,
    /// How many rows it has.
    pub count: usize,
    properties: Vec<(&'a str, Property)>,
    row_bytes: usize,
    /// Whether it also has a property that is a list, which makes its rows differ in length.
    pub(super) has_lists: bool,
    /// Its rows, one after another. It is empty until [`Element::take_rows`] is called.
    data: Cow<'a, [u8]>,
}

impl<'a> Element<'a> {
    /// An element as the header first declares it, with no properties yet.
    pub(super) fn new(name: &'a str, count: usize) -> Element<'a> {
        Element {
            name,
            count,
            ..Element::default()
        }
    }

    pub(super) fn name(&self) -> &str {
        self.name
    }

    /// Adds a property at the end of each row.
    pub(super) fn declare(&mut self, name: &'a str, scalar_type: ScalarType, storage: Storage) {
        let property = Property {
            scalar_type,
            offset_bytes: self.row_bytes,
            storage,
        };
        self.row_bytes += property.size_bytes();
        self.properties.push((name, property));
    }

    /// Takes this element's rows off the front of `body`, the unread part of the file.
    ///
    /// The header's count is not trusted: memory is allocated only for numbers that are there.
    pub(super) fn take_rows(
        &mut self,
        body: &mut &'a [u8],
        storage: Storage,
    ) -> Result<(), PlyError> {
        let data = if storage == Storage::Text {
            let numbers = self.count.checked_mul(self.properties.len());
            numbers.and_then(|count| take_decimals(body, count).map(Cow::Owned))
        } else {
            let size_bytes = self.count.checked_mul(self.row_bytes);
            size_bytes.and_then(|size| body.split_off(..size).map(Cow::Borrowed))
        };
        self.data = data.ok_or_else(|| PlyError::MissingRows {
            element: self.name.to_owned(),
            count: self.count,
        })?;
        Ok(())
    }

    pub fn property_names(&self) -> impl Iterator<Item = &str> {
        self.properties.iter().map(|&(name, _)| name)
    }

    pub fn property(&self, wanted: &str) -> Option<Property> {
        let found = self.properties.iter().find(|&&(name, _)| name == wanted);
        found.map(|&(_, property)| property)
    }

    /// The properties with these names, or an error that names the first one missing.
    pub fn require<const N: usize>(
        &self,
        names: [impl AsRef<str>; N],
    ) -> Result<[Property; N], PlyError> {
        let mut found = Vec::with_capacity(N);
        for name in names.iter().map(AsRef::as_ref) {
            let missing = || PlyError::MissingProperty {
                element: self.name.to_owned(),
                property: name.to_owned(),
            };
            found.push(self.property(name).ok_or_else(missing)?);
        }
        Ok(std::array::from_fn(|index| found[index]))
    }

    /// The bytes of each row, from which a [`Property`] reads its value.
    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.data.chunks_exact(self.row_bytes.max(1))
    }
}

/// Takes `count` numbers, separated by white space, off the front of `text`. Gives them as the
/// bytes of little-endian `f64`s, or `None` if there are too few or one is not a number.
fn take_decimals(text: &mut &[u8], count: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for _ in 0..count {
        *text = text.trim_ascii_start();
        let word_end = text.iter().position(u8::is_ascii_whitespace);
        let word = text.split_off(..word_end.unwrap_or(text.len()))?;
        let number: f64 = str::from_utf8(word).ok()?.parse().ok()?;
        bytes.extend(number.to_le_bytes());
    }
    Some(bytes)
}
