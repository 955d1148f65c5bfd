//! Carries points from beside three joints as they were drawn to beside the same joints in a pose.
//!
//! A rotation is a unit vector, which turns +x to itself.

use crate::puppet::parts::Chain;
use glam::Vec2;
use reelwright_util::math::{lerp, smoothstep};

/// The share of each bone over which a smooth bend is spread.
const BEND_SPREAD: f32 = 0.42;
/// Between these places the crease of a tight bend ends, and the two halves may overlap.
const CREASE_FADES: [f32; 2] = [0.6, 1.0];

/// The rotation that turns one direction to another.
pub fn rotation_between(from: Vec2, to: Vec2) -> Vec2 {
    Vec2::new(from.dot(to), from.perp_dot(to)).normalize_or(Vec2::X)
}

/// A share of a rotation.
pub fn part_of(rotation: Vec2, share: f32) -> Vec2 {
    // Going by way of the half keeps the speed even, up to half a turn.
    let half = (Vec2::X + rotation).normalize_or(Vec2::Y);
    let blend = if share < 0.5 {
        Vec2::X.lerp(half, 2.0 * share)
    } else {
        half.lerp(rotation, 2.0 * share - 1.0)
    };
    blend.normalize_or(Vec2::X)
}

/// Three joints. A *place* along them is -1 at the first, 0 at the second and 1 at the third.
#[derive(Clone, Copy)]
pub struct Bones {
    pub joints_m: Chain,
    directions: [Vec2; 2],
    lengths_m: [f32; 2],
}

impl Bones {
    pub fn new(joints_m: Chain) -> Bones {
        let bones_m = [joints_m[1] - joints_m[0], joints_m[2] - joints_m[1]];
        let upper = bones_m[0].normalize_or(bones_m[1].normalize_or(Vec2::NEG_Y));
        Bones {
            joints_m,
            directions: [upper, bones_m[1].normalize_or(upper)],
            lengths_m: bones_m.map(|bone_m| bone_m.length().max(f32::EPSILON)),
        }
    }

    pub fn direction(&self, bone: usize) -> Vec2 {
        self.directions[bone]
    }

    /// The direction in which the chain passes its middle joint.
    fn onward(&self) -> Vec2 {
        (self.directions[0] + self.directions[1]).normalize_or_zero()
    }

    /// The place that a point is beside. It may be past either end.
    pub fn place_of(&self, point_m: Vec2) -> f32 {
        let offset_m = point_m - self.joints_m[1];
        let [upper, lower] =
            [0, 1].map(|it| offset_m.dot(self.directions[it]) / self.lengths_m[it]);
        lerp(
            upper,
            lower,
            smoothstep(-BEND_SPREAD, BEND_SPREAD, upper + lower),
        )
    }

    /// The point and the direction at a place on one bone.
    fn on_bone(&self, bone: usize, place: f32) -> (Vec2, Vec2) {
        let direction = self.directions[bone];
        (
            self.joints_m[1] + direction * (place * self.lengths_m[bone]),
            direction,
        )
    }

    /// The same, on a curve that rounds the corner at the middle joint.
    fn on_curve(&self, place: f32) -> (Vec2, Vec2) {
        if place.abs() >= BEND_SPREAD {
            return self.on_bone(usize::from(place > 0.0), place);
        }
        let corner_m = self.joints_m[1];
        let share = 0.5 + 0.5 * place / BEND_SPREAD;
        let from_m = self.on_bone(0, -BEND_SPREAD).0.lerp(corner_m, share);
        let to_m = corner_m.lerp(self.on_bone(1, BEND_SPREAD).0, share);
        let bend = rotation_between(self.directions[0], self.directions[1]);
        let direction = part_of(bend, share).rotate(self.directions[0]);
        (from_m.lerp(to_m, share), direction)
    }
}

#[derive(Clone, Copy)]
pub struct Bend {
    pub drawn: Bones,
    pub posed: Bones,
    /// How much larger things are on the card than they were drawn, across and up.
    pub scale: Vec2,
}

impl Bend {
    /// For art that bends at the middle joint.
    pub fn smoothly(&self, point_m: Vec2) -> Vec2 {
        let place = self.drawn.place_of(point_m).clamp(-1.0, 1.0);
        let carried_m = self.carry(
            point_m,
            self.drawn.on_curve(place),
            self.posed.on_curve(place),
        );
        // Inside a tight bend the two halves would pass through each other, and their outline
        // would make a loop. They stop at the line that bisects the bend, which leaves a crease.
        let held = 1.0 - smoothstep(CREASE_FADES[0], CREASE_FADES[1], place.abs());
        let past_m = |bones: &Bones, point_m: Vec2| {
            (-place.signum() * (point_m - bones.joints_m[1]).dot(bones.onward())).max(0.0)
        };
        let excess_m = (past_m(&self.posed, carried_m) - past_m(&self.drawn, point_m)).max(0.0);
        carried_m + self.posed.onward() * (place.signum() * excess_m * held)
    }

    /// For art that is all on one bone. Only what is between the joints is shortened, so that
    /// round ends stay round.
    pub fn with_bone(&self, bone: usize, point_m: Vec2) -> Vec2 {
        let along_m = (point_m - self.drawn.joints_m[1]).dot(self.drawn.directions[bone]);
        let first_place = bone as f32 - 1.0;
        let place = (along_m / self.drawn.lengths_m[bone]).clamp(first_place, first_place + 1.0);
        self.carry(
            point_m,
            self.drawn.on_bone(bone, place),
            self.posed.on_bone(bone, place),
        )
    }

    pub fn rotation(&self, bone: usize) -> Vec2 {
        rotation_between(self.drawn.directions[bone], self.posed.directions[bone])
    }

    fn carry(&self, point_m: Vec2, drawn: (Vec2, Vec2), posed: (Vec2, Vec2)) -> Vec2 {
        let rotation = Vec2::new(drawn.1.dot(posed.1), drawn.1.perp_dot(posed.1));
        posed.0 + rotation.rotate(point_m - drawn.0) * self.scale
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_inside_of_a_tight_bend_does_not_cross_itself() {
        let bend = Bend {
            drawn: Bones::new([Vec2::NEG_X, Vec2::ZERO, Vec2::X]),
            posed: Bones::new([Vec2::new(-0.4, 0.9), Vec2::ZERO, Vec2::new(0.4, 0.9)]),
            scale: Vec2::ONE,
        };
        for step in 1..=10 {
            let along = step as f32 * 0.05;
            assert!(bend.smoothly(Vec2::new(-along, 0.25)).x < 1e-6, "{along}");
            assert!(bend.smoothly(Vec2::new(along, 0.25)).x > -1e-6, "{along}");
        }
    }
}
