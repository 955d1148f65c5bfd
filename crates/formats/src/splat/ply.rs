//! PLY's tables of numbers. What a header claims is held against the file's length before anything is allocated.

use super::HEADER_BYTES;
use std::borrow::Cow;

pub(super) fn is_ply(bytes: &[u8]) -> bool {
    bytes.starts_with(b"ply\n") || bytes.starts_with(b"ply\r\n")
}

#[derive(Clone, Copy, PartialEq)]
enum Storage {
    LittleEndian,
    BigEndian,
    Text,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Number {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
    F64,
}

impl Number {
    fn named(name: &str) -> Option<Number> {
        Some(match name {
            "char" | "int8" => Number::I8,
            "uchar" | "uint8" => Number::U8,
            "short" | "int16" => Number::I16,
            "ushort" | "uint16" => Number::U16,
            "int" | "int32" => Number::I32,
            "uint" | "uint32" => Number::U32,
            "float" | "float32" => Number::F32,
            "double" | "float64" => Number::F64,
            _ => return None,
        })
    }

    /// Text is read into doubles, whatever its type.
    fn bytes(self, storage: Storage) -> usize {
        match self {
            _ if storage == Storage::Text => 8,
            Number::I8 | Number::U8 => 1,
            Number::I16 | Number::U16 => 2,
            Number::I32 | Number::U32 | Number::F32 => 4,
            Number::F64 => 8,
        }
    }
}

/// Where one property is in each row.
#[derive(Clone, Copy)]
pub(super) struct Column {
    pub number: Number,
    offset: usize,
    storage: Storage,
}

impl Column {
    #[inline(never)]
    pub fn wide(self, row: &[u8]) -> f64 {
        match self.number {
            _ if self.storage == Storage::Text => f64::from_le_bytes(self.bytes(row)),
            Number::I8 => i8::from_le_bytes(self.bytes(row)).into(),
            Number::U8 => u8::from_le_bytes(self.bytes(row)).into(),
            Number::I16 => i16::from_le_bytes(self.bytes(row)).into(),
            Number::U16 => u16::from_le_bytes(self.bytes(row)).into(),
            Number::I32 => i32::from_le_bytes(self.bytes(row)).into(),
            Number::U32 => u32::from_le_bytes(self.bytes(row)).into(),
            Number::F32 => f32::from_le_bytes(self.bytes(row)).into(),
            Number::F64 => f64::from_le_bytes(self.bytes(row)),
        }
    }

    #[inline]
    pub fn of(self, row: &[u8]) -> f32 {
        match (self.number, self.storage) {
            (Number::F32, Storage::LittleEndian) => f32::from_le_bytes(self.bytes(row)),
            _ => self.wide(row) as f32,
        }
    }

    /// The lowest first.
    fn bytes<const N: usize>(self, row: &[u8]) -> [u8; N] {
        let mut bytes = [0; N];
        bytes.copy_from_slice(&row[self.offset..][..N]);
        if self.storage == Storage::BigEndian {
            bytes.reverse();
        }
        bytes
    }
}

/// What PLY calls an element.
#[derive(Default)]
pub(super) struct Table<'a> {
    name: &'a str,
    pub count: usize,
    columns: Vec<(&'a str, Column)>,
    row_bytes: usize,
    /// Its rows then differ in length, so neither it nor any after it is read.
    has_lists: bool,
    data: Cow<'a, [u8]>,
}

impl Table<'_> {
    pub fn find(&self, name: &str) -> Option<Column> {
        self.columns
            .iter()
            .find(|column| column.0 == name)
            .map(|column| column.1)
    }

    pub fn require<const N: usize>(&self, names: [&str; N]) -> Result<[Column; N], String> {
        let missing = |name| format!("its `{}` element has no `{name}` property", self.name);
        let found = names
            .iter()
            .map(|name| self.find(name).ok_or_else(|| missing(name)));
        found
            .collect::<Result<Vec<_>, _>>()
            .map(|found| std::array::from_fn(|index| found[index]))
    }

    /// The red, green and blue of each harmonic after the first. A file has all the reds, and then all the greens.
    pub fn higher_harmonics(&self) -> Result<Vec<[Column; 3]>, String> {
        let count = self
            .columns
            .iter()
            .filter(|column| column.0.starts_with("f_rest_"))
            .count();
        if count % 3 != 0 {
            return Err(format!(
                "it has {count} `f_rest` properties, which is not three for each harmonic"
            ));
        }
        let names = |harmonic: usize| {
            [0, 1, 2].map(|channel| format!("f_rest_{}", channel * count / 3 + harmonic))
        };
        (0..count / 3)
            .map(|harmonic| self.require(names(harmonic).each_ref().map(String::as_str)))
            .collect()
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.data.chunks_exact(self.row_bytes.max(1))
    }
}

pub(super) struct Header<'a> {
    pub comments: Vec<String>,
    storage: Storage,
    tables: Vec<Table<'a>>,
    bytes: usize,
}

impl<'a> Header<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Header<'a>, String> {
        if !is_ply(file) {
            return Err("it is not a PLY file".into());
        }
        let (mut comments, mut storage, mut tables, mut bytes) =
            (Vec::new(), None, Vec::<Table>::new(), 0);
        let lines = file[..file.len().min(HEADER_BYTES)].split_inclusive(|&byte| byte == b'\n');
        for (index, line) in lines.take_while(|line| line.ends_with(b"\n")).enumerate() {
            bytes += line.len();
            if let Some(comment) = line.strip_prefix(b"comment") {
                comments.push(String::from_utf8_lossy(comment).trim().into());
                continue;
            }
            let wrong = || format!("line {} of its header is not PLY", index + 1);
            let words: Vec<_> = str::from_utf8(line)
                .map_err(|_| wrong())?
                .split_whitespace()
                .collect();
            match (&words[..], storage, tables.last_mut()) {
                ([] | ["ply"] | ["obj_info", ..], ..) => {}
                (["format", "binary_little_endian", _], None, _) => {
                    storage = Some(Storage::LittleEndian)
                }
                (["format", "binary_big_endian", _], None, _) => storage = Some(Storage::BigEndian),
                (["format", "ascii", _], None, _) => storage = Some(Storage::Text),
                (["element", name, count], ..) => {
                    tables.push(Table {
                        name,
                        count: count.parse().map_err(|_| wrong())?,
                        ..Table::default()
                    });
                }
                (["property", "list", ..], _, Some(table)) => table.has_lists = true,
                (["property", number, name], Some(storage), Some(table)) => {
                    let number = Number::named(number).ok_or_else(wrong)?;
                    table.columns.push((
                        name,
                        Column {
                            number,
                            offset: table.row_bytes,
                            storage,
                        },
                    ));
                    table.row_bytes += number.bytes(storage);
                }
                (["end_header"], Some(storage), _) => {
                    return Ok(Header {
                        comments,
                        storage,
                        tables,
                        bytes,
                    });
                }
                _ => return Err(wrong()),
            }
        }
        Err("its header has no `end_header`; the file may be cut short".into())
    }
}

pub(super) struct File<'a> {
    pub comments: Vec<String>,
    tables: Vec<Table<'a>>,
}

impl<'a> File<'a> {
    pub fn parse(file: &'a [u8]) -> Result<File<'a>, String> {
        let Header {
            comments,
            storage,
            mut tables,
            bytes,
        } = Header::parse(file)?;
        let first_with_lists = tables
            .iter()
            .position(|table| table.has_lists && table.count > 0);
        tables.truncate(first_with_lists.unwrap_or(tables.len()));
        let mut rest = &file[bytes..];
        for table in &mut tables {
            let data = match storage {
                Storage::Text => table
                    .count
                    .checked_mul(table.columns.len())
                    .and_then(|count| spelt(&mut rest, count)),
                _ => table
                    .count
                    .checked_mul(table.row_bytes)
                    .and_then(|size| rest.split_off(..size))
                    .map(Cow::from),
            };
            let Table { name, count, .. } = table;
            let short = || {
                format!(
                    "its header promises {count} rows of `{name}`, but the file is cut short or damaged"
                )
            };
            table.data = data.ok_or_else(short)?;
        }
        if first_with_lists.is_none() && !rest.trim_ascii().is_empty() {
            return Err(format!(
                "it has {} bytes more than its header accounts for",
                rest.len()
            ));
        }
        Ok(File { comments, tables })
    }

    pub fn has(&self, name: &str) -> bool {
        self.table(name).is_ok()
    }

    pub fn table(&self, name: &str) -> Result<&Table<'a>, String> {
        let missing = || format!("it has no `{name}` element of plain numbers");
        self.tables
            .iter()
            .find(|table| table.name == name)
            .ok_or_else(missing)
    }
}

/// Takes numbers that are written as text.
fn spelt<'a>(text: &mut &[u8], count: usize) -> Option<Cow<'a, [u8]>> {
    let mut doubles = Vec::new();
    for _ in 0..count {
        *text = text.trim_ascii_start();
        let word = text.split_off(
            ..text
                .iter()
                .position(u8::is_ascii_whitespace)
                .unwrap_or(text.len()),
        )?;
        doubles.extend(
            str::from_utf8(word)
                .ok()?
                .parse::<f64>()
                .ok()?
                .to_le_bytes(),
        );
    }
    Some(doubles.into())
}
