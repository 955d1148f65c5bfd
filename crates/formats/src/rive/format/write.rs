//! Writes the header and the objects of a Rive file.

use super::record::{Field, Record};
use reelwright_util::Srgba;

/// The first bytes of every Rive file.
pub(super) const MAGIC: &[u8] = b"RIVE";
pub(super) const MAJOR_VERSION: u32 = 7;
/// Rive's editor gives each file its own number here. This one, "Reel" in ASCII, marks our files.
const FILE_ID: u32 = 0x5265_656c;

/// The start of a file whose keys are all old enough for every runtime to know their types.
pub fn header() -> Vec<u8> {
    const MINOR_VERSION: u32 = 0;
    const END_OF_KEY_TABLE: u32 = 0;

    let mut file = MAGIC.to_vec();
    for value in [MAJOR_VERSION, MINOR_VERSION, FILE_ID, END_OF_KEY_TABLE] {
        write_whole(value, &mut file);
    }
    file
}

/// Appends an integer as unsigned LEB128: seven bits to a byte, lowest first, with the top bit set
/// on every byte but the last.
pub fn write_whole(mut value: u32, file: &mut Vec<u8>) {
    while value >= 0x80 {
        file.push(value as u8 | 0x80);
        value >>= 7;
    }
    file.push(value as u8);
}

impl Record {
    /// Appends this object to a file.
    pub fn write(&self, file: &mut Vec<u8>) {
        write_whole(self.kind.0.into(), file);
        for (key, value) in &self.fields {
            write_whole(key.0.into(), file);
            write_value(value, file);
        }
        // No field has the key 0, so it marks the end of the object.
        file.push(0);
    }
}

fn write_value(value: &Field, file: &mut Vec<u8>) {
    match value {
        Field::Whole(whole) => write_whole(*whole, file),
        Field::Number(number) => file.extend(number.to_le_bytes()),
        &Field::Color(Srgba([red, green, blue, alpha])) => file.extend([blue, green, red, alpha]),
        Field::Bytes(bytes) => {
            write_whole(bytes.len() as u32, file);
            file.extend_from_slice(bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rive::names::{Key, Kind};

    #[test]
    fn an_object_is_its_kind_its_fields_and_a_zero() {
        let mut file = Vec::new();
        Record::new(Kind::SOLID_COLOR)
            .with(Key::PARENT, 300)
            .with(Key::COLOR, Srgba([1, 2, 3, 4]))
            .write(&mut file);
        assert_eq!(file, [18, 5, 0xac, 0x02, 37, 3, 2, 1, 4, 0]);
    }
}
