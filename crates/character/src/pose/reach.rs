//! Brings a shoulder to what its hand cannot reach: by a lean, then a shift, and for a prop a bend of the knees.

use super::arms::Hands;
use super::carriage::Carriage;
use super::{Side, Trunk, look};
use glam::{Quat, Vec3};
use reelwright_util::math::lerp;

const MAX_LEAN_DEG: f32 = 45.0;
const MAX_STOOP_DEG: f32 = 62.0;
const MAX_SHIFT_M: f32 = 0.15;
/// The hips come no lower than this, in legs.
const LOWEST_HIPS: f32 = 0.42;
/// The arm is kept this far short of straight.
const COMFORT: f32 = 0.96;
const LEAN_TRIALS: u32 = 45;

pub fn lean_in(hands: &Hands, carriage: &mut Carriage) {
    if hands.gestures.is_empty() && hands.state.holds.is_empty() {
        return;
    }
    let figure = hands.figure;
    let trunk = Trunk::new(figure, carriage);
    let head = look::place_head(
        figure,
        hands.state,
        &hands.character_from_world,
        carriage,
        &trunk,
    );
    let reach_m = hands.reach_m() * COMFORT;
    let [left, right] = Side::BOTH.map(|side| {
        let (goal, shoulder_m) = (
            hands.goal(side, carriage, &trunk, &head),
            trunk.shoulders_m[side as usize],
        );
        (
            goal,
            shoulder_m,
            (goal.palm_m.distance(shoulder_m) - reach_m) * goal.contact,
        )
    });
    let (goal, shoulder_m, want_m) = if left.2 > right.2 { left } else { right };
    if want_m <= 0.0 {
        return;
    }
    let hips_m = carriage.hips_m;
    let toward = (goal.palm_m - hips_m).with_y(0.0).normalize_or(Vec3::Z);
    let most_deg = lerp(MAX_LEAN_DEG, MAX_STOOP_DEG, goal.stoop);
    let tip = |lean_deg: f32| Quat::from_axis_angle(Vec3::Y.cross(toward), lean_deg.to_radians());
    let gap_m = |lean_deg: f32| goal.palm_m - hips_m - tip(lean_deg) * (shoulder_m - hips_m);
    // Leaning further takes the shoulder away from a high target, so the search stops at the best lean.
    let mut lean_deg = 0.0;
    for trial in 1..=LEAN_TRIALS {
        let further_deg = most_deg * trial as f32 / LEAN_TRIALS as f32;
        if gap_m(lean_deg).length() <= reach_m
            || gap_m(further_deg).length() >= gap_m(lean_deg).length()
        {
            break;
        }
        lean_deg = further_deg;
    }
    let gap_m = gap_m(lean_deg);
    let left_over = |along_m: f32, across_m: f32| {
        (along_m - (reach_m * reach_m - across_m * across_m).max(0.0).sqrt()).max(0.0)
    };
    let level_m = gap_m.with_y(0.0);
    let deepest_m = (hips_m.y - LOWEST_HIPS * figure.leg_m).max(0.0) * carriage.standing;
    let stoop_m = left_over(-gap_m.y, level_m.length()).min(deepest_m) * goal.stoop;
    let shift_m = left_over(level_m.length(), gap_m.y + stoop_m).min(MAX_SHIFT_M);
    carriage.tip = tip(lean_deg * goal.contact);
    carriage.hips_m += level_m.normalize_or_zero() * shift_m * goal.contact - Vec3::Y * stoop_m;
}
