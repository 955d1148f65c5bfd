//! Fits a figure to the measurements of a drawing or a model, so that poses are solved for its own
//! proportions.

use crate::figure::Figure;
use glam::Vec3;

/// The place along the trunk at which it is measured across.
const MEASURED_AT: f32 = 0.45;
/// No part is taken to be shorter than this share of the height, whatever the file says.
const MIN_LENGTH: f32 = 0.02;
/// The limits of the place of the shoulders along the trunk, and of the eye line in heads.
const SHOULDERS_AT: [f32; 2] = [0.3, 1.2];
const EYE_LINE: [f32; 2] = [-0.35, 0.35];

/// The body of someone who stands straight on two legs. Each `_y_m` is a height above the floor.
#[derive(Clone, Copy, Debug)]
pub struct Measures {
    pub top_y_m: f32,
    pub eyes_y_m: f32,
    pub chin_y_m: f32,
    /// The point about which the head turns.
    pub pivot_y_m: f32,
    /// The base of the neck.
    pub neck_y_m: f32,
    pub shoulders_y_m: f32,
    pub hips_y_m: f32,
    pub ankles_y_m: f32,
    pub shoulder_out_m: f32,
    pub hip_out_m: f32,
    pub half_width_m: f32,
    pub half_depth_m: f32,
    pub arm_m: f32,
    pub hand_m: f32,
    pub foot_m: f32,
    pub arm_radius_m: f32,
    pub leg_radius_m: f32,
}

impl Figure {
    pub(crate) fn fit_to(&mut self, measures: &Measures) {
        let at_least = |length_m: f32| length_m.max(measures.top_y_m * MIN_LENGTH);
        let usual_section = self.section_m(MEASURED_AT) / self.girth_m;

        self.height_m = measures.top_y_m;
        self.head_m = at_least(measures.top_y_m - measures.chin_y_m);
        self.girth_m = (at_least(measures.chin_y_m) * self.head_m).sqrt();
        self.ankle_m = measures.ankles_y_m.max(0.0);
        self.leg_m = self.ankle_m + at_least(measures.hips_y_m - self.ankle_m);
        self.trunk_m = at_least(measures.neck_y_m - self.leg_m);
        self.neck_m = measures.chin_y_m - self.leg_m - self.trunk_m;
        self.arm_m = at_least(measures.arm_m);
        self.hand_m = at_least(measures.hand_m);
        self.foot_m = at_least(measures.foot_m);
        self.shoulder_out_m = measures.shoulder_out_m;
        self.hip_out_m = measures.hip_out_m;
        let shoulders_at = (measures.shoulders_y_m - self.leg_m) / self.trunk_m;
        self.shoulders_at = shoulders_at.clamp(SHOULDERS_AT[0], SHOULDERS_AT[1]);

        let in_head = |y_m: f32| (y_m - measures.chin_y_m) / self.head_m - 0.5;
        self.skull.eye_line = in_head(measures.eyes_y_m).clamp(EYE_LINE[0], EYE_LINE[1]);
        self.skull.pivot = Vec3::Y * in_head(measures.pivot_y_m);

        let width_scale = at_least(measures.half_width_m) / self.girth_m / usual_section.x;
        let depth_scale = at_least(measures.half_depth_m) / self.girth_m / usual_section.y;
        for section in &mut self.physique.trunk {
            *section *= Vec3::new(width_scale, depth_scale, 0.0);
        }
        self.physique.arm_radius = measures.arm_radius_m / self.girth_m;
        self.physique.leg_radius = measures.leg_radius_m / self.girth_m;
    }
}
