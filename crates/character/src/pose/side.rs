//! Left and right, as the character has them. In character space its left is +X.

use glam::Vec3;
use reelwright_spec::doc::Hand;
use serde::Serialize;

/// One side of the body. A pair of limbs is an array that `side as usize` indexes, left first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    #[default]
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

    /// The side that leads when a cue names `hand`. With both, it is the right.
    pub fn leading(hand: Hand) -> Side {
        match hand {
            Hand::Left => Side::Left,
            Hand::Right | Hand::Both => Side::Right,
        }
    }

    pub fn hand(self) -> Hand {
        match self {
            Side::Left => Hand::Left,
            Side::Right => Hand::Right,
        }
    }

    pub fn opposite(self) -> Side {
        match self {
            Side::Left => Side::Right,
            Side::Right => Side::Left,
        }
    }

    /// Takes angles written as `[bow, turn toward this side, lean toward it]` to the left.
    pub(super) fn leftward_deg(self, angles_deg: Vec3) -> Vec3 {
        angles_deg * Vec3::new(1.0, self.sign(), self.sign())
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
