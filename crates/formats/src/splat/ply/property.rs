//! Reads one column, or *property*, out of the rows of a table in a PLY file.

use glam::Vec3;

/// How a file stores the numbers that follow its header.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Storage {
    LittleEndian,
    BigEndian,
    /// As decimal text. Loading turns each number into a little-endian `f64`, whatever its type,
    /// so that these rows too have a fixed layout.
    Text,
}

/// The type that a file's header declares for a property.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ScalarType {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
    F64,
}

impl ScalarType {
    pub(super) fn from_name(name: &str) -> Option<ScalarType> {
        Some(match name {
            "char" | "int8" => ScalarType::I8,
            "uchar" | "uint8" => ScalarType::U8,
            "short" | "int16" => ScalarType::I16,
            "ushort" | "uint16" => ScalarType::U16,
            "int" | "int32" => ScalarType::I32,
            "uint" | "uint32" => ScalarType::U32,
            "float" | "float32" => ScalarType::F32,
            "double" | "float64" => ScalarType::F64,
            _ => return None,
        })
    }
}

/// Where one property is in each row, and how it is encoded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Property {
    pub scalar_type: ScalarType,
    pub(super) offset_bytes: usize,
    pub(super) storage: Storage,
}

impl Property {
    /// How many bytes of a row it takes.
    pub(super) fn size_bytes(self) -> usize {
        match self.scalar_type {
            _ if self.storage == Storage::Text => size_of::<f64>(),
            ScalarType::I8 | ScalarType::U8 => 1,
            ScalarType::I16 | ScalarType::U16 => 2,
            ScalarType::I32 | ScalarType::U32 | ScalarType::F32 => 4,
            ScalarType::F64 => 8,
        }
    }

    /// Its value in a row. Nearly every file has little-endian floats, so that case is inlined.
    #[inline]
    pub fn read(self, row: &[u8]) -> f32 {
        match (self.scalar_type, self.storage) {
            (ScalarType::F32, Storage::LittleEndian) => f32::from_le_bytes(self.le_bytes(row)),
            _ => self.read_f64(row) as f32,
        }
    }

    /// Its value in a row, exactly: an `f64` can hold any value of any of the types.
    #[inline(never)]
    pub fn read_f64(self, row: &[u8]) -> f64 {
        match self.scalar_type {
            _ if self.storage == Storage::Text => f64::from_le_bytes(self.le_bytes(row)),
            ScalarType::I8 => i8::from_le_bytes(self.le_bytes(row)).into(),
            ScalarType::U8 => u8::from_le_bytes(self.le_bytes(row)).into(),
            ScalarType::I16 => i16::from_le_bytes(self.le_bytes(row)).into(),
            ScalarType::U16 => u16::from_le_bytes(self.le_bytes(row)).into(),
            ScalarType::I32 => i32::from_le_bytes(self.le_bytes(row)).into(),
            ScalarType::U32 => u32::from_le_bytes(self.le_bytes(row)).into(),
            ScalarType::F32 => f32::from_le_bytes(self.le_bytes(row)).into(),
            ScalarType::F64 => f64::from_le_bytes(self.le_bytes(row)),
        }
    }

    /// Its bytes in a row, put into little-endian order.
    fn le_bytes<const N: usize>(self, row: &[u8]) -> [u8; N] {
        let mut bytes = [0; N];
        bytes.copy_from_slice(&row[self.offset_bytes..][..N]);
        if self.storage == Storage::BigEndian {
            bytes.reverse();
        }
        bytes
    }
}

/// The values of three properties in a row.
#[inline]
pub(crate) fn read_vector([x, y, z]: &[Property; 3], row: &[u8]) -> Vec3 {
    Vec3::new(x.read(row), y.read(row), z.read(row))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_read_at_its_offset_with_its_sign_and_byte_order() {
        let read = |scalar_type, storage| {
            let property = Property {
                scalar_type,
                offset_bytes: 1,
                storage,
            };
            property.read(&[0x00, 0xff, 0x01])
        };
        assert_eq!(read(ScalarType::I8, Storage::LittleEndian), -1.0);
        assert_eq!(read(ScalarType::U16, Storage::LittleEndian), 511.0);
        assert_eq!(read(ScalarType::I16, Storage::BigEndian), -255.0);
    }
}
