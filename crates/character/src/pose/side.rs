//! Left and right, as the character has them. In character space its left is +X.

use glam::Vec3;
use reelwright_spec::doc::Hand;

/// One side of the body. A pair of limbs is an array that `side as usize` indexes, left first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Left, Side::Right];

    /// The sign of X on this side: 1 on the left, and -1 on the right.
    pub fn sign(self) -> f32 {
        match self {
            Side::Left => 1.0,
            Side::Right => -1.0,
        }
    }

    /// Takes a vector written as `[out to this side, up, forward]` to character space.
    pub fn outward(self, vector: Vec3) -> Vec3 {
        vector.with_x(vector.x * self.sign())
    }

    /// Whether `hand`, which may be both hands, includes this side.
    pub fn is_in(self, hand: Hand) -> bool {
        match hand {
            Hand::Both => true,
            Hand::Left => self == Side::Left,
            Hand::Right => self == Side::Right,
        }
    }
}
