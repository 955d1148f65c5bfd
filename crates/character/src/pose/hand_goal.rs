//! What a hand is asked to do, and how two such goals blend. Points are in character space.

use crate::figure::Figure;
use glam::Vec3;
use reelwright_spec::doc::rig::Fingers;
use reelwright_util::math::lerp;

/// The distance from the wrist to the middle of the palm, in hand lengths.
pub const WRIST_TO_PALM_HANDS: f32 = 0.36;

/// The distance from the shoulder to the middle of the palm, with the arm straight.
pub fn full_reach_m(figure: &Figure) -> f32 {
    figure.arm_m + figure.hand_m * WRIST_TO_PALM_HANDS
}

/// The inverse kinematics target of one arm, and the shape of its hand.
#[derive(Clone, Copy)]
pub struct HandGoal {
    /// Where the middle of the palm is wanted.
    pub palm_m: Vec3,
    /// The way that straight fingers would point. As this vector shrinks from a length of 1 to
    /// nothing, they follow the forearm instead.
    pub finger_direction: Vec3,
    /// The way that the palm faces.
    pub palm_direction: Vec3,
    /// The way that the elbow points: the arm's pole vector.
    pub elbow_direction: Vec3,
    pub fingers: Fingers,
    /// How much it matters that the hand arrives, from 0 to 1. The body leans for it in proportion.
    pub contact_weight: f32,
    /// How readily the body also stoops and bends its knees for it, from 0 to 1.
    pub stoop_weight: f32,
    /// How much the arm lengthens, as a share of itself.
    pub stretch: f32,
    /// How free the wrist is to turn the hand so that the camera sees its length, from 0 to 1.
    pub cheat_weight: f32,
}

impl HandGoal {
    /// The goal that is `share` of the way to `other`.
    ///
    /// A share outside 0 to 1, as in an overshoot, extrapolates the palm's position. For the
    /// other fields it is clamped.
    pub fn toward(self, other: HandGoal, share: f32) -> HandGoal {
        let palm_m = self.palm_m.lerp(other.palm_m, share);

        let share = share.clamp(0.0, 1.0);
        let swing = |from, to, via| blend_directions(from, to, via, share);
        HandGoal {
            palm_m,
            finger_direction: swing(self.finger_direction, other.finger_direction, Vec3::Z),
            palm_direction: swing(self.palm_direction, other.palm_direction, Vec3::NEG_Y),
            elbow_direction: self.elbow_direction.lerp(other.elbow_direction, share),
            fingers: blend_fingers(&self.fingers, &other.fingers, share),
            contact_weight: lerp(self.contact_weight, other.contact_weight, share),
            stoop_weight: lerp(self.stoop_weight, other.stoop_weight, share),
            stretch: lerp(self.stretch, other.stretch, share),
            cheat_weight: lerp(self.cheat_weight, other.cheat_weight, share),
        }
    }
}

/// Opposite directions would cancel halfway, so they are made to pass through `via`.
fn blend_directions(from: Vec3, to: Vec3, via: Vec3, share: f32) -> Vec3 {
    let opposition = (-from.dot(to)).max(0.0);
    from.lerp(to, share) + via * share * (1.0 - share) * opposition * 2.0
}

fn blend_fingers(from: &Fingers, to: &Fingers, share: f32) -> Fingers {
    Fingers {
        curl: from.curl.lerp(to.curl, share),
        spread_deg: lerp(from.spread_deg, to.spread_deg, share),
        thumb: [0, 1].map(|bone| from.thumb[bone].lerp(to.thumb[bone], share)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_opposed_directions_take_a_detour() {
        let halfway = |to| blend_directions(Vec3::X, to, Vec3::Z, 0.5);

        assert_eq!(halfway(Vec3::NEG_X), Vec3::Z * 0.5);
        assert_eq!(halfway(Vec3::Y), Vec3::new(0.5, 0.5, 0.0));
    }
}
