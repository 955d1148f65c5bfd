//! The steps that a standing actor takes from one pose to the next.
//!
//! A foot is only ever moved through the air, so that it does not slide. Lengths are in legs.

use glam::Vec3;
use reelwright_spec::doc::FootKey;
use reelwright_util::math::{lerp, ramp, sin_turns, smoothstep};

/// How high a foot is lifted, and the shortest step that lifts it that high.
const LIFT: f32 = 0.06;
const FULL_LIFT_DISTANCE: f32 = 0.1;

/// Where a foot is, from its place in the posture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FootPlace {
    /// As `[out, up, forward]`.
    pub offset: Vec3,
    pub toe_out_deg: f32,
}

impl FootPlace {
    pub fn of(key: &FootKey, scale: f32) -> FootPlace {
        FootPlace {
            offset: key.offset.0 * scale,
            toe_out_deg: key.toe_out_deg * scale,
        }
    }

    /// The foot at a share of the time of a step from here to another place.
    pub fn stepping_to(self, to: FootPlace, time_share: f32) -> FootPlace {
        let along = smoothstep(0.0, 1.0, time_share);
        let lift = LIFT * ramp(0.0, FULL_LIFT_DISTANCE, self.offset.distance(to.offset));
        let arc = sin_turns(time_share.clamp(0.0, 1.0) / 2.0);
        FootPlace {
            offset: self.offset.lerp(to.offset, along) + Vec3::Y * lift * arc,
            toe_out_deg: lerp(self.toe_out_deg, to.toe_out_deg, along),
        }
    }
}

/// Both feet at a share of the time from one pair of places to another. The left steps in the first
/// half and the right in the second, so one is always on the floor.
pub fn one_after_the_other(
    from: [FootPlace; 2],
    to: [FootPlace; 2],
    time_share: f32,
) -> [FootPlace; 2] {
    let right_starts = if from[0] == to[0] { 0.0 } else { 0.5 };
    [
        from[0].stepping_to(to[0], ramp(0.0, 0.5, time_share)),
        from[1].stepping_to(to[1], ramp(right_starts, right_starts + 0.5, time_share)),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_foot_is_in_the_air_between_its_places_and_the_other_is_then_down() {
        let apart = FootPlace {
            offset: Vec3::X * 0.2,
            toe_out_deg: 0.0,
        };
        for tick in 0..=20 {
            let feet = one_after_the_other(Default::default(), [apart; 2], tick as f32 / 20.0);

            let is_down = feet.map(|foot| foot.offset.y < 1e-6);
            assert!(is_down[0] || is_down[1]);
            for (foot, is_down) in feet.iter().zip(is_down) {
                assert_eq!(is_down, foot.offset.x == 0.0 || foot.offset.x == 0.2);
            }
        }
    }
}
