//! Stable ids, by which exporters and back ends follow a thing from frame to frame.

/// The constants of the 64-bit FNV-1a hash.
const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x100_0000_01b3;

/// Identifies a 3D item or a group of vector art. The same thing has the same id on every frame.
///
/// It is the FNV-1a hash of a path of names, such as a character's and then its part's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ItemId(pub u64);

impl ItemId {
    /// The id for a top-level name, such as a set element's.
    pub fn named(name: &str) -> ItemId {
        ItemId(FNV_OFFSET_BASIS).child(name)
    }

    /// The id for a named part of this item.
    pub fn child(self, name: &str) -> ItemId {
        let ItemId(mut hash) = self;
        // A zero byte ends each name, so that "ab" then "c" differs from "a" then "bc".
        for byte in name.bytes().chain([0]) {
            hash = (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
        }
        ItemId(hash)
    }

    /// The id for a numbered part of this item.
    pub fn nth(self, index: usize) -> ItemId {
        self.child(&index.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_empty_name_hashes_to_fnv_1a_of_one_zero_byte() {
        assert_eq!(ItemId::named(""), ItemId(0xaf63_bd4c_8601_b7df));
    }

    #[test]
    fn the_boundary_between_names_counts() {
        assert_ne!(
            ItemId::named("ab").child("c"),
            ItemId::named("a").child("bc")
        );
    }
}
