//! Rive's runtime format, version 7: a header, and then a flat list of records, each a kind and some keyed fields.
//! The exporter writes through these same types.

use super::names::{Key, Kind, Storage};
use reelwright_spec::limits;
use reelwright_util::Srgba;
use std::collections::BTreeMap;
use std::sync::Arc;

const MAGIC: &[u8] = b"RIVE";
const MAJOR_VERSION: u32 = 7;

/// The value of a field. A switch is a whole number.
#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    Whole(u32),
    Number(f32),
    Color(Srgba),
    Bytes(Arc<[u8]>),
}

macro_rules! fields_from {
    ($($type:ty: $make:expr),*) => {$(
        impl From<$type> for Field {
            fn from(value: $type) -> Field {
                $make(value)
            }
        }
    )*};
}

fields_from!(
    u32: Field::Whole,
    f32: Field::Number,
    Srgba: Field::Color,
    bool: |on: bool| Field::Whole(on.into()),
    &str: |text: &str| Field::Bytes(text.as_bytes().into()),
    &[u8]: |bytes: &[u8]| Field::Bytes(bytes.into())
);

/// One object of a file. A field that is left out has its default.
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

    pub fn with(mut self, key: Key, value: impl Into<Field>) -> Record {
        self.fields.push((key, value.into()));
        self
    }

    pub fn field(&self, key: Key) -> Option<&Field> {
        self.fields
            .iter()
            .rev()
            .find(|field| field.0 == key)
            .map(|field| &field.1)
    }

    pub fn whole(&self, key: Key) -> Option<u32> {
        if let Some(&Field::Whole(value)) = self.field(key) {
            Some(value)
        } else {
            None
        }
    }

    pub fn number(&self, key: Key) -> Option<f32> {
        if let Some(&Field::Number(value)) = self.field(key) {
            Some(value)
        } else {
            None
        }
    }

    pub fn bytes(&self, key: Key) -> &[u8] {
        if let Some(Field::Bytes(bytes)) = self.field(key) {
            bytes
        } else {
            &[]
        }
    }

    pub fn text(&self, key: Key) -> String {
        String::from_utf8_lossy(self.bytes(key)).into_owned()
    }

    pub fn write(&self, file: &mut Vec<u8>) {
        write_whole(self.kind.0.into(), file);
        for (key, field) in &self.fields {
            write_whole(key.0.into(), file);
            match field {
                Field::Whole(value) => write_whole(*value, file),
                Field::Number(value) => file.extend(value.to_le_bytes()),
                &Field::Color(Srgba([red, green, blue, alpha])) => {
                    file.extend([blue, green, red, alpha])
                }
                Field::Bytes(bytes) => {
                    write_whole(bytes.len() as u32, file);
                    file.extend_from_slice(bytes);
                }
            }
        }
        file.push(0);
    }
}

/// The start of a file that uses only keys which every runtime knows, and so needs no table of their types.
pub fn header() -> Vec<u8> {
    [MAGIC, &[MAJOR_VERSION as u8, 0, 0, 0]].concat()
}

/// Unsigned LEB128.
pub fn write_whole(mut value: u32, file: &mut Vec<u8>) {
    while value >= 0x80 {
        file.push(value as u8 | 0x80);
        value >>= 7;
    }
    file.push(value as u8);
}

pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], String> {
        self.0
            .split_off(..count)
            .ok_or_else(|| "it is cut short".into())
    }

    fn word(&mut self) -> Result<[u8; 4], String> {
        self.take(4)
            .map(|bytes| [bytes[0], bytes[1], bytes[2], bytes[3]])
    }

    /// The few fields that have 64 bits are of no use here, and lose the upper ones.
    pub fn whole(&mut self) -> Result<u32, String> {
        let mut value = 0u64;
        for shift in (0..64).step_by(7) {
            let byte = self.take(1)?[0];
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value as u32);
            }
        }
        Err("a number never ends".into())
    }

    fn short(&mut self) -> Result<u16, String> {
        self.whole()?
            .try_into()
            .map_err(|_| "a key is out of range".into())
    }

    /// The types of the keys that the file's writer did not expect every reader to know.
    fn table(&mut self) -> Result<BTreeMap<Key, Storage>, String> {
        let (mut keys, mut table) = (Vec::new(), BTreeMap::new());
        while let key @ 1.. = self.short()? {
            keys.push(Key(key));
        }
        for four in keys.chunks(4) {
            let bits = self.word()?[0];
            let storage = |place: usize| Storage::BY_CODE[usize::from(bits >> (2 * place) & 3)];
            table.extend(
                four.iter()
                    .enumerate()
                    .map(|(place, key)| (*key, storage(place))),
            );
        }
        Ok(table)
    }

    fn record(&mut self, table: &BTreeMap<Key, Storage>) -> Result<Record, String> {
        const MOST_FIELDS: usize = 256;
        let mut record = Record::new(Kind(self.short()?));
        while let key @ 1.. = self.short()? {
            let storage = table.get(&Key(key)).copied().or(Key(key).storage());
            let field =
                match storage.ok_or_else(|| format!("it does not say what its key {key} holds"))? {
                    Storage::Whole => Field::Whole(self.whole()?),
                    Storage::Number => Field::Number(f32::from_le_bytes(self.word()?)),
                    Storage::Color => self
                        .word()
                        .map(|[blue, green, red, alpha]| Srgba([red, green, blue, alpha]))?
                        .into(),
                    Storage::Bytes => self
                        .whole()
                        .and_then(|count| self.take(count as usize))?
                        .into(),
                };
            if record.fields.len() == MOST_FIELDS {
                return Err("an object never ends".into());
            }
            record.fields.push((Key(key), field));
        }
        record.fields.shrink_to_fit();
        Ok(record)
    }
}

/// Every record of a file. `fields` counts the objects and fields that have been read, in this file and others.
pub fn read(file: &[u8], fields: &mut usize) -> Result<Vec<Record>, String> {
    let mut reader = Reader(
        file.strip_prefix(MAGIC)
            .ok_or("it is not a Rive file; export one for runtime")?,
    );
    let [major, _minor, _file_id] = [reader.whole()?, reader.whole()?, reader.whole()?];
    if major != MAJOR_VERSION {
        return Err(format!(
            "it is in version {major} of Rive's format; export it again, as version {MAJOR_VERSION}"
        ));
    }
    let (table, mut records) = (reader.table()?, Vec::new());
    while !reader.0.is_empty() {
        let start = file.len() - reader.0.len();
        let record = reader
            .record(&table)
            .map_err(|reason| format!("{reason}, in the object at byte {start}"))?;
        *fields += 1 + record.fields.len();
        if *fields > limits::RIVE_FIELDS {
            return Err(format!(
                "the job's Rive files have more objects and fields than the limit of {}",
                limits::RIVE_FIELDS
            ));
        }
        records.push(record);
    }
    Ok(records)
}
