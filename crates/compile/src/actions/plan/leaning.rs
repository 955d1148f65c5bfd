//! Leaning the back on something.

use super::planner::Planner;
use super::resting::{LEAN_SEC, SETTLE_SEC};
use super::seat_choice::FACING_CAMERA_WORTH_M;
use crate::actions::refusal::{Planned, refuse};
use crate::actions::route::{Block, Goal};
use glam::{Vec3, Vec3Swizzles};
use reelwright_spec::doc::Posture;
use reelwright_util::math::{heading, yaw_deg_of};

/// The hips of someone who leans are about this much further from the thing than the body needs.
const LEANING_GAP_M: [f32; 2] = [0.0, 0.14];
/// Something to lean on reaches this share of the actor's leg, and is this wide.
const LEANABLE_LEGS: f32 = 0.9;
const LEANABLE_WIDTH_M: f64 = 0.5;

impl Planner<'_> {
    pub fn lean(&mut self, actor: usize, on: Option<usize>) -> Planned {
        self.stand_up(actor)?;
        let feet_m = self.feet_m(actor);
        let space = self.space(actor);
        let Some(index) = on.or_else(|| self.nearest_to_lean_on(actor)) else {
            return refuse("there is nothing to lean on", "name an element in `on`");
        };
        let thing = Block::of_element(&self.element(index), index);
        let away_deg = |stop_m: Vec3| {
            yaw_deg_of(
                (stop_m.xz() - thing.nearest_m(stop_m.xz()))
                    .extend(0.0)
                    .xzy(),
            )
        };
        let penalty_m = |stop_m: Vec3| {
            let gap_m = thing.distance_m(stop_m.xz()) - space.radius_m;
            let turned_away = 1.0 - heading(away_deg(stop_m), 0.0).z;
            (LEANING_GAP_M[0]..=LEANING_GAP_M[1])
                .contains(&gap_m)
                .then(|| {
                    turned_away * FACING_CAMERA_WORTH_M
                        + self.staging_penalty_m(actor, &space, stop_m)
                })
        };
        let within_m = thing.reach_m() + space.radius_m + LEANING_GAP_M[1];
        let route_m = self.route(
            &space,
            feet_m,
            &Goal::Near {
                centre_m: thing.centre_m(),
                within_m,
                penalty_m: &penalty_m,
            },
        )?;
        self.walk(actor, &route_m, Some(away_deg(route_m[route_m.len() - 1])));
        self.spend(SETTLE_SEC);
        self.change_posture(actor, Posture::Lean, None, LEAN_SEC);
        Ok(())
    }

    fn nearest_to_lean_on(&self, actor: usize) -> Option<usize> {
        let feet_m = self.feet_m(actor);
        let hips_y_m = f64::from(feet_m.y + self.figure(actor).leg_m * LEANABLE_LEGS);
        let venue = &self.scene.venue;
        let is_leanable = |&index: &usize| {
            let bounds = venue.at_rest.nth(index).bounds;
            let is_firm = venue.solidity(index) != reelwright_stage::Solidity::Absent
                && !venue.leaves.contains_key(&index);
            is_firm
                && bounds.min_m.y < hips_y_m
                && bounds.max_m.y > hips_y_m
                && bounds.size_m().xz().max_element() > LEANABLE_WIDTH_M
        };
        let distance_m = |&index: &usize| {
            Block::of_element(venue.at_rest.nth(index), index).distance_m(feet_m.xz())
        };
        (0..venue.at_rest.element_count())
            .filter(is_leanable)
            .min_by(|one, other| distance_m(one).total_cmp(&distance_m(other)))
    }
}
