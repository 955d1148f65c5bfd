//! Levels of detail: how far a mesh may stray from the shape that it stands for.

use reelwright_util::libm;

/// The error at full detail: a quarter of a pixel in a tight close-up.
const FULL_ERROR_M: f32 = 0.0002;

/// A level of detail. Each level allows twice the error of the level before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Level(pub u8);

impl Level {
    pub const FULL: Level = Level(0);
    /// Its error is more than the size of any element.
    pub const COARSEST: Level = Level(32);

    /// The coarsest level whose error is at most `error_m`, or else full detail.
    pub fn within(error_m: f32) -> Level {
        let doublings = libm::ilogbf(error_m / FULL_ERROR_M);
        Level(doublings.clamp(0, Level::COARSEST.0.into()) as u8)
    }

    /// How far a mesh at this level may be from the true surface.
    pub fn error_m(self) -> f32 {
        libm::ldexpf(FULL_ERROR_M, self.0.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_is_rounded_down_to_a_level() {
        let levels = [0.0, 0.0003, 0.0005, 0.0017, f32::INFINITY].map(Level::within);
        assert_eq!(levels, [0, 0, 1, 3, 32].map(Level));
        assert_eq!(Level(3).error_m(), 0.0016);
    }
}
