//! Short lists of numbers.

use crate::limits::LARGEST_NUMBER;
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A point or an offset, `[x, y, z]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Xyz(#[schemars(with = "[f32; 3]")] pub Vec3);

impl Xyz {
    pub const fn new(x: f32, y: f32, z: f32) -> Xyz {
        Xyz(Vec3::new(x, y, z))
    }
}

/// Reads a number that a document may hold.
pub(super) fn parse_number(text: &str) -> Option<f32> {
    let number: f32 = text.trim().parse().ok()?;
    (number.abs() <= LARGEST_NUMBER).then_some(number)
}

/// Reads exactly `N` numbers in square brackets, such as `[1, 0.5, -2]`.
pub(super) fn parse_list<const N: usize>(text: &str) -> Option<[f32; N]> {
    let items = text.strip_prefix('[')?.strip_suffix(']')?.split(',');
    let numbers: Vec<_> = items.map(parse_number).collect::<Option<_>>()?;
    numbers.try_into().ok()
}
