//! How each field of a Rive file is encoded.
//!
//! A field is a key and then a value, with no length, so even skipping it takes knowing its type.
//! A file's header need only give the types of keys that its writer thinks are too new for readers
//! to know. The lists here cover the rest, including those of features that are not played.

use super::key::Key;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Storage {
    /// An unsigned LEB128 integer.
    Whole,
    /// A length in LEB128, and then that many bytes.
    Bytes,
    /// A little-endian `f32`.
    Number,
    /// Four bytes: blue, green, red and alpha.
    Color,
}

/// Every key up to this one that is in none of the lists below holds an integer.
const LAST_KNOWN_KEY: u16 = 1087;

const NUMBER_KEYS: &[u16] = &[
    7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 20, 21, 24, 25, 26, 31, 33, 34, 35, 39, 42, 46,
    47, 58, 63, 64, 65, 66, 70, 79, 80, 81, 82, 83, 84, 85, 86, 87, 89, 90, 91, 96, 97, 98, 99,
    100, 101, 104, 105, 106, 107, 108, 109, 114, 115, 116, 123, 124, 126, 127, 140, 157, 161, 162,
    163, 166, 172, 177, 182, 183, 184, 185, 186, 187, 199, 200, 202, 207, 208, 215, 216, 229, 239,
    243, 274, 285, 286, 288, 292, 297, 299, 300, 303, 304, 305, 306, 307, 308, 317, 318, 319, 321,
    322, 323, 324, 327, 328, 329, 330, 331, 332, 334, 336, 337, 338, 339, 340, 363, 366, 367, 370,
    371, 372, 373, 380, 381, 390, 406, 407, 498, 499, 500, 501, 502, 503, 504, 505, 506, 507, 508,
    509, 510, 511, 512, 513, 514, 515, 516, 517, 518, 519, 523, 524, 530, 575, 592, 636, 640, 641,
    642, 643, 644, 645, 652, 663, 664, 675, 681, 690, 692, 697, 698, 699, 700, 706, 707, 716, 717,
    718, 719, 728, 729, 730, 749, 750, 751, 756, 759, 760, 761, 762, 777, 781, 783, 784, 785, 786,
    806, 807, 808, 809, 810, 811, 818, 859, 860, 864, 865, 888, 889, 894, 907, 908, 975, 976, 1029,
    1040, 1041, 1057, 1058, 1063, 1065, 1066, 1067, 1071,
];

const COLOR_KEYS: &[u16] = &[37, 38, 88, 555, 638, 651, 836];

const BYTES_KEYS: &[u16] = &[
    4, 55, 138, 203, 212, 223, 246, 248, 268, 280, 359, 362, 557, 561, 572, 578, 579, 582, 588,
    635, 654, 662, 711, 744, 766, 817, 866, 868, 871, 911, 920, 926, 963, 983, 984, 985,
];

impl Storage {
    /// What the two-bit codes in a file's header stand for.
    pub const BY_CODE: [Storage; 4] = [
        Storage::Whole,
        Storage::Bytes,
        Storage::Number,
        Storage::Color,
    ];

    /// The encoding of a key that a file's header does not list, if it is known.
    pub fn of_known_key(Key(key): Key) -> Option<Storage> {
        let is_in = |keys: &[u16]| keys.binary_search(&key).is_ok();
        if is_in(NUMBER_KEYS) {
            Some(Storage::Number)
        } else if is_in(COLOR_KEYS) {
            Some(Storage::Color)
        } else if is_in(BYTES_KEYS) {
            Some(Storage::Bytes)
        } else {
            (key <= LAST_KNOWN_KEY).then_some(Storage::Whole)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lists_are_sorted_for_binary_search() {
        for keys in [NUMBER_KEYS, COLOR_KEYS, BYTES_KEYS] {
            assert!(keys.is_sorted());
        }
    }

    #[test]
    fn each_type_is_found_and_a_newer_key_is_not_guessed() {
        let keys = [Key::PARENT, Key::NAME, Key::X, Key::COLOR];
        assert_eq!(keys.map(Storage::of_known_key), Storage::BY_CODE.map(Some));
        assert_eq!(Storage::of_known_key(Key(LAST_KNOWN_KEY + 1)), None);
    }
}
