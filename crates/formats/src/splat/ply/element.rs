//! One table of a PLY file. PLY calls a table an *element*, and a column a *property*.

use super::error::PlyError;
use super::property::{Property, ScalarType, Storage};

/// A table as the header declares it.
#[derive(Debug, Default)]
pub(crate) struct Element<'a> {
    pub(super) name: &'a str,
    /// How many rows it has.
    pub count: usize,
    properties: Vec<(&'a str, Property)>,
    /// The size of a row in memory, from which a [`Property`] reads its value.
    pub(super) row_bytes: usize,
    /// Whether it also has a property that is a list, which makes its rows differ in length.
    pub(super) has_lists: bool,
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

    /// Whether the two are one element of one header. Their names would not tell, since a header
    /// may repeat a name.
    pub fn is(&self, other: &Element) -> bool {
        std::ptr::eq(self, other)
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

    /// The fewest bytes that its rows can take in a file.
    pub(super) fn min_file_bytes(&self, storage: Storage) -> u64 {
        let row_bytes = match storage {
            Storage::Text => self.properties.len(),
            Storage::LittleEndian | Storage::BigEndian => self.row_bytes,
        };
        (self.count as u64).saturating_mul(row_bytes as u64)
    }

    pub(super) fn missing_rows(&self) -> PlyError {
        PlyError::MissingRows {
            element: self.name.to_owned(),
            count: self.count,
        }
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
}
