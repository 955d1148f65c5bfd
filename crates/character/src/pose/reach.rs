//! Moves the body when a hand must touch something that its arm cannot reach.
//!
//! The trunk leans toward the goal first. For a prop, the knees then bend. Last, the hips shift.

use super::anchors::Anchors;
use super::controls::Controls;

use super::hand_goal::{HandGoal, full_reach_m};
use super::hands::hand_goal;
use super::input::Input;
use super::layers::Layers;
use super::look::place_head;
use super::side::Side;
use super::trunk::Trunk;
use glam::{Quat, Vec3};
use reelwright_spec::doc::Hand;
use reelwright_util::math::lerp;

/// The body moves until the arm needs only this share of its length, so that the elbow stays bent.
const COMFORTABLE_REACH_SHARE: f32 = 0.96;
/// The number of equal steps in which the lean is searched for.
const LEAN_STEPS: u32 = 45;

/// One hand's goal, and the body that it is reached from. All is in character space.
struct Reach {
    goal: HandGoal,
    /// What the body leans toward: the goal, or the prop that both hands are on.
    aim_m: Vec3,
    shoulder_m: Vec3,
    hips_m: Vec3,
    /// How far from the shoulder the hand can comfortably go.
    arm_m: f32,
}

/// Leans and moves the body for whichever hand is further short of its goal.
pub fn move_body(input: &Input, layers: &Layers, controls: &mut Controls) {
    if layers.gestures.is_empty() && input.state.holds.is_empty() {
        return;
    }
    let reach = Reach::furthest_short(input, layers, controls);
    if reach.shortfall_m() <= 0.0 {
        return;
    }

    let limits = &input.motion.reach;
    let goal = &reach.goal;
    let lean_deg = reach.best_lean_deg(lerp(
        limits.max_lean_deg,
        limits.max_stoop_deg,
        goal.stoop_weight,
    ));

    // Any gap left after the lean is closed by lowering the hips, and then by shifting them.
    let gap_m = reach.gap_m(lean_deg);
    let level_gap_m = gap_m.with_y(0.0);
    let lowest_hips_m = limits.lowest_hips * input.figure.leg_m;
    let max_drop_m = (reach.hips_m.y - lowest_hips_m).max(0.0) * controls.standing_weight;
    let needed_drop_m = reach.travel_needed_m(-gap_m.y, level_gap_m.length());
    let drop_m = needed_drop_m.min(max_drop_m) * goal.stoop_weight;
    let needed_shift_m = reach.travel_needed_m(level_gap_m.length(), gap_m.y + drop_m);
    let shift_m = needed_shift_m.min(limits.max_shift_m);

    controls.reach_lean = reach.lean(lean_deg * goal.contact_weight);
    controls.hips_m +=
        level_gap_m.normalize_or_zero() * shift_m * goal.contact_weight - Vec3::Y * drop_m;
}

impl Reach {
    /// The reach of the hand with the greater shortfall, for the controls as they are so far.
    fn furthest_short(input: &Input, layers: &Layers, controls: &Controls) -> Reach {
        let trunk = Trunk::new(input.figure, controls);
        let character_from_head = place_head(input, controls, &trunk).character_from_head;

        let [left, right] = Side::BOTH.map(|side| {
            let anchors = Anchors::new(input, controls, &trunk, &character_from_head, side);
            let goal = hand_goal(input, controls, layers, &anchors);
            let mut holds = input.state.holds.iter();
            let shared = holds.find(|hold| hold.hand == Hand::Both && hold.reach > 0.0);
            Reach {
                goal,
                aim_m: shared.map_or(goal.palm_m, |hold| {
                    goal.palm_m - anchors.beside_grip_m(hold)
                }),
                shoulder_m: anchors.shoulder_m(),
                hips_m: controls.hips_m,
                arm_m: full_reach_m(input.figure) * COMFORTABLE_REACH_SHARE,
            }
        });
        if left.shortfall_m() > right.shortfall_m() {
            left
        } else {
            right
        }
    }

    /// How far the goal is out of reach, weighted by how much it matters that the hand arrives.
    fn shortfall_m(&self) -> f32 {
        (self.goal.palm_m.distance(self.shoulder_m) - self.arm_m) * self.goal.contact_weight
    }

    /// The rotation about the hips that leans the trunk toward the goal.
    fn lean(&self, lean_deg: f32) -> Quat {
        let to_goal_m = self.aim_m - self.hips_m;
        let toward = to_goal_m.with_y(0.0).normalize_or(Vec3::Z);
        Quat::from_axis_angle(Vec3::Y.cross(toward), lean_deg.to_radians())
    }

    /// The offset from the shoulder to the goal, after a lean.
    fn gap_m(&self, lean_deg: f32) -> Vec3 {
        self.goal.palm_m - self.hips_m - self.lean(lean_deg) * (self.shoulder_m - self.hips_m)
    }

    /// The least lean that brings the goal within reach, or else the one that brings it nearest.
    /// That need not be `max_deg`: leaning too far takes the shoulder away from a high goal.
    fn best_lean_deg(&self, max_deg: f32) -> f32 {
        let mut best_deg = 0.0;
        let mut best_distance_m = self.gap_m(best_deg).length();
        for step in 1..=LEAN_STEPS {
            let lean_deg = max_deg * step as f32 / LEAN_STEPS as f32;
            let distance_m = self.gap_m(lean_deg).length();
            if best_distance_m <= self.arm_m || distance_m >= best_distance_m {
                break;
            }
            best_deg = lean_deg;
            best_distance_m = distance_m;
        }
        best_deg
    }

    /// How far the shoulder must travel along a line, to reach a point that is `along_m` down that
    /// line and `off_m` to the side of it. By Pythagoras the arm covers √(arm² - off²) of the way.
    fn travel_needed_m(&self, along_m: f32, off_m: f32) -> f32 {
        let covered_m = (self.arm_m * self.arm_m - off_m * off_m).max(0.0).sqrt();
        (along_m - covered_m).max(0.0)
    }
}
