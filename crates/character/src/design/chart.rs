//! Stacks of elliptical rings, and the ways to lay marks out on one.

use super::shape::shares;
use glam::{Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_util::math::lerp;
use reelwright_util::polygon::sides;

/// Lines on a surface are cut into pieces no longer than this.
pub const PIECE: Vec2 = Vec2::new(5.0, 0.035);

/// A cross-section. Its vectors are radii, in character space.
#[derive(Clone, Copy, Debug)]
pub struct Ring {
    pub at: f32,
    pub centre_m: Vec3,
    pub side_m: Vec3,
    pub front_m: Vec3,
    /// Its thickness along the loft: 0 for a disc.
    pub swell_m: Vec3,
}

impl Ring {
    pub fn lerp(&self, other: &Ring, share: f32) -> Ring {
        let held = share.clamp(0.0, 1.0);
        Ring {
            at: lerp(self.at, other.at, share),
            centre_m: self.centre_m.lerp(other.centre_m, share),
            side_m: self.side_m.lerp(other.side_m, held),
            front_m: self.front_m.lerp(other.front_m, held),
            swell_m: self.swell_m.lerp(other.swell_m, held),
        }
    }

    pub fn padded(&self, pad_m: f32) -> Ring {
        let grown = |radius_m: Vec3| radius_m + radius_m.normalize_or_zero() * pad_m;
        Ring {
            side_m: grown(self.side_m),
            front_m: grown(self.front_m),
            ..*self
        }
    }
}

/// Rings with more between them, along a Catmull-Rom curve.
pub fn smoothed(rings: &[Ring]) -> Vec<Ring> {
    const PIECES: usize = 3;
    let between = |index: usize, t: f32| {
        let [before, from, to, after] = [
            index.saturating_sub(1),
            index,
            index + 1,
            (index + 2).min(rings.len() - 1),
        ]
        .map(|index| &rings[index]);
        let curve = |value: fn(&Ring) -> Vec3| {
            let slope =
                |a: &Ring, b: &Ring| (value(b) - value(a)) / (b.at - a.at) * (to.at - from.at);
            let (rise, rest) = (value(to) - value(from), 1.0 - t);
            value(from)
                + rise * t
                + ((slope(before, to) - rise) * rest - (slope(from, after) - rise) * t) * t * rest
        };
        Ring {
            centre_m: curve(|ring| ring.centre_m),
            side_m: curve(|ring| ring.side_m),
            front_m: curve(|ring| ring.front_m),
            ..from.lerp(to, t)
        }
    };
    let spans = (0..rings.len() - 1)
        .flat_map(|index| shares(PIECES).take(PIECES).map(move |t| between(index, t)));
    spans.chain(rings.last().copied()).collect()
}

/// The first ring past a place, and the share of the way to it from the one before.
pub fn locate(rings: &[Ring], at: f32) -> (usize, f32) {
    let next = rings
        .partition_point(|ring| ring.at <= at)
        .clamp(1, rings.len() - 1);
    (
        next,
        (at - rings[next - 1].at) / (rings[next].at - rings[next - 1].at).max(1e-6),
    )
}

/// Past either end the last ring carries straight on.
pub fn ring_at(rings: &[Ring], at: f32) -> Ring {
    let (next, share) = locate(rings, at);
    rings[next - 1].lerp(&rings[next], share)
}

/// Takes places on a stack of rings, `(degrees round from the front, place along)`, to the plane that marks are made
/// in: a card, or the unrolled surface of a figure. Both are measured in metres.
pub trait Chart {
    /// In rising order of `at`.
    fn rings(&self) -> &[Ring];

    fn ring_at(&self, at: f32) -> Ring {
        ring_at(self.rings(), at)
    }

    /// The place that is `across_m` to the character's left of the middle of the front, as the front view shows it.
    fn on_front(&self, across_m: f32, at: f32) -> Vec2;

    /// How far a place is round from the line of sight. From a right angle on, it need not be drawn.
    fn aside_deg(&self, place: Vec2) -> f32;

    /// Where a place is, or the nearest to it that is in sight.
    fn spot_in_sight(&self, place: Vec2) -> Vec2;

    /// A shape that is painted on the surface.
    fn patch(&self, places: &[Vec2]) -> Vec<Vec<Vec2>>;

    /// A shape that stands off the surface, and ends at its own edge.
    fn plate(&self, places: &[Vec2], lift_m: f32) -> Vec<Vec<Vec2>>;

    /// The runs of a line that are in sight.
    fn line(&self, places: &[Vec2], lift_m: f32) -> Vec<Vec<Vec2>>;

    /// All that lies under a line right round the rings, from -180 to 180 degrees.
    fn under(&self, line: &[Vec2], curl: f32) -> Region;

    /// The band between two places along the rings.
    fn band(&self, from: f32, to: f32) -> Vec<Vec2>;

    /// The same, but going hardly further out than its own rings: a collar, which must not spread over the shoulders.
    fn close_band(&self, from: f32, to: f32) -> Vec<Vec2>;
}

/// A line with its long sides cut short, so that it can follow a curved surface.
pub fn in_pieces(places: &[Vec2], closed: bool) -> Vec<Vec2> {
    let mut cut = Vec::with_capacity(places.len());
    for (from, to) in sides(places).take(places.len().saturating_sub(usize::from(!closed))) {
        let pieces = (((to - from).abs() / PIECE).max_element().ceil() as usize).clamp(1, 80);
        cut.extend(
            shares(pieces)
                .take(pieces)
                .map(|share| from.lerp(to, share)),
        );
    }
    cut.extend(places.last().filter(|_| !closed));
    cut
}
