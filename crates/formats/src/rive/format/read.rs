//! Splits the bytes of a Rive file into a [`Record`] for each of its objects.

use super::error::{FieldError, FormatError};
use super::record::{Field, Record};
use super::write::{MAGIC, MAJOR_VERSION};
use crate::rive::names::{Key, Kind, Storage};
use reelwright_spec::limits;
use reelwright_util::Srgba;
use std::collections::BTreeMap;

/// No real object has this many fields.
const MAX_FIELDS_PER_OBJECT: usize = 256;

/// The header's table of how keys are encoded, which lets a reader skip fields that it does not
/// know.
type KeyTable = BTreeMap<Key, Storage>;

/// Every object of a file, in order.
///
/// Each object and each field is added to `fields_read`, so that one limit covers all of a job's
/// files.
pub fn read(file: &[u8], fields_read: &mut usize) -> Result<Vec<Record>, FormatError> {
    let mut reader = Reader::new(file.strip_prefix(MAGIC).ok_or(FormatError::NotRive)?);
    let major_version = reader.whole()?;
    let _minor_version = reader.whole()?;
    let _file_id = reader.whole()?;
    if major_version != MAJOR_VERSION {
        return Err(FormatError::Version(major_version));
    }
    let key_table = reader.key_table()?;

    let mut records = Vec::new();
    while !reader.unread.is_empty() {
        let offset = file.len() - reader.unread.len();
        let record = reader
            .record(&key_table)
            .map_err(|reason| FormatError::Object { reason, offset })?;

        *fields_read += 1 + record.fields.len();
        if *fields_read > limits::RIVE_FIELDS {
            return Err(FormatError::TooManyFields);
        }
        records.push(record);
    }
    Ok(records)
}

/// Takes values off the front of some bytes.
pub(crate) struct Reader<'a> {
    unread: &'a [u8],
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Reader<'a> {
        Reader { unread: bytes }
    }

    /// An unsigned LEB128 integer. The few fields that have 64 bits are never used here, so only
    /// the low 32 are kept.
    pub fn whole(&mut self) -> Result<u32, FieldError> {
        let mut value = 0u64;
        for shift in (0..64).step_by(7) {
            let byte = self.bytes(1)?[0];
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value as u32);
            }
        }
        Err(FieldError::EndlessNumber)
    }

    fn bytes(&mut self, count: usize) -> Result<&'a [u8], FieldError> {
        self.unread.split_off(..count).ok_or(FieldError::CutShort)
    }

    fn four_bytes(&mut self) -> Result<[u8; 4], FieldError> {
        let bytes = self.bytes(4)?;
        Ok([bytes[0], bytes[1], bytes[2], bytes[3]])
    }

    /// The number of a kind or of a key.
    fn identifier(&mut self) -> Result<u16, FieldError> {
        u16::try_from(self.whole()?).map_err(|_| FieldError::KeyOutOfRange)
    }

    /// The next key of a list, or `None` at the zero that ends it.
    fn next_key(&mut self) -> Result<Option<Key>, FieldError> {
        let key = self.identifier()?;
        Ok((key != 0).then_some(Key(key)))
    }

    fn key_table(&mut self) -> Result<KeyTable, FieldError> {
        let mut keys = Vec::new();
        while let Some(key) = self.next_key()? {
            keys.push(key);
        }

        // A two-bit code follows for each key. They are packed four to a 32-bit word, so only the
        // word's first byte is used.
        let mut table = KeyTable::new();
        for group in keys.chunks(4) {
            let codes = self.four_bytes()?[0];
            for (index, &key) in group.iter().enumerate() {
                let code = (codes >> (2 * index)) & 0b11;
                table.insert(key, Storage::BY_CODE[usize::from(code)]);
            }
        }
        Ok(table)
    }

    fn record(&mut self, key_table: &KeyTable) -> Result<Record, FieldError> {
        let mut record = Record::new(Kind(self.identifier()?));
        while let Some(key) = self.next_key()? {
            let listed = key_table.get(&key).copied();
            let storage = listed.or_else(|| Storage::of_known_key(key));
            let value = self.value(storage.ok_or(FieldError::UnknownKey(key.0))?)?;
            if record.fields.len() == MAX_FIELDS_PER_OBJECT {
                return Err(FieldError::EndlessObject);
            }
            record.fields.push((key, value));
        }
        record.fields.shrink_to_fit();
        Ok(record)
    }

    fn value(&mut self, storage: Storage) -> Result<Field, FieldError> {
        Ok(match storage {
            Storage::Whole => Field::Whole(self.whole()?),
            Storage::Number => Field::Number(f32::from_le_bytes(self.four_bytes()?)),
            Storage::Color => {
                let [blue, green, red, alpha] = self.four_bytes()?;
                Field::Color(Srgba([red, green, blue, alpha]))
            }
            Storage::Bytes => {
                let length = self.whole()?;
                self.bytes(length as usize)?.into()
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rive::format::header;

    #[test]
    fn each_type_of_field_is_read_back_and_counted() {
        let record = Record::new(Kind::NODE)
            .with(Key::NAME, "wheel")
            .with(Key::PARENT, u32::MAX)
            .with(Key::X, -1.5)
            .with(Key::COLOR, Srgba([1, 2, 3, 4]));
        let mut file = header();
        record.write(&mut file);

        let mut fields_read = 0;
        assert_eq!(read(&file, &mut fields_read), Ok(vec![record]));
        assert_eq!(fields_read, 5);
    }

    #[test]
    fn a_new_key_can_be_read_only_if_the_header_gives_its_type() {
        let record = Record::new(Kind::NODE).with(Key(2000), 0.5);
        let mut object = Vec::new();
        record.write(&mut object);

        // 2000 in LEB128, the end of the list, and the code for a float.
        let table = [0xd0, 0x0f, 0, 2, 0, 0, 0];
        let listed = [MAGIC, &[7, 0, 0], &table, &object].concat();
        assert_eq!(read(&listed, &mut 0), Ok(vec![record]));

        let unlisted = [header(), object].concat();
        assert_eq!(
            read(&unlisted, &mut 0).unwrap_err().to_string(),
            "it does not say what its key 2000 holds, in the object at byte 12"
        );
    }

    #[test]
    fn a_wrong_header_is_refused() {
        assert_eq!(read(b"PNG", &mut 0), Err(FormatError::NotRive));
        assert_eq!(read(b"RIVE\x06\0\0", &mut 0), Err(FormatError::Version(6)));
        assert_eq!(read(b"RIVE\x07", &mut 0), Err(FieldError::CutShort.into()));
    }
}
