//! Pulls a chair in to its table after sitting down on it, and pushes it back before getting up.

use super::planner::Planner;
use super::walking::shares_of;
use crate::actions::state::Support;
use glam::{Vec3, Vec3Swizzles};
use reelwright_motion::plan::table_ahead;
use reelwright_util::math::{heading, smoothstep};
use std::ops::Range;

const SLIDE_SEC: f32 = 0.5;
/// Only a kit that is no wider or deeper than this is light enough.
const LIGHT_CHAIR_M: f64 = 0.68;
/// The table's edge ends up this many half widths of the body ahead of the hips, within limits.
const EDGE_HALF_WIDTHS: f32 = 1.3;
const EDGE_LIMITS_M: [f32; 2] = [0.22, 0.42];
/// A shorter pull than this is not worth making.
const LEAST_PULL_M: f32 = 0.06;
/// The knees need this share of the leg's length ahead of the hips, at this height above the seat.
const KNEE_ROOM_LEGS: f32 = 0.55;
const KNEE_HEIGHT_M: f32 = 0.05;

impl Planner<'_> {
    /// The kit that an actor sits on, if it is a chair that stands free.
    fn chair_of(&self, actor: usize) -> Option<usize> {
        let Support::Element { index, .. } = self.state.actors[actor].support? else {
            return None;
        };
        let venue = &self.scene.venue;
        let chair = venue.whole_of(index);
        let is_light = venue
            .at_rest
            .nth(chair)
            .own_bounds
            .size_m()
            .xz()
            .max_element()
            <= LIGHT_CHAIR_M;
        let stands_free =
            chair != index && venue.element(chair).parent.is_none() && !self.scene.is_moving(chair);
        (is_light && stands_free && self.figure(actor).has_hands()).then_some(chair)
    }

    /// How far an actor should pull its chair in.
    fn pull_m(&self, actor: usize) -> Option<Vec3> {
        let placing = &self.scene.venue.at_rest;
        let figure = self.figure(actor);
        let seat_m = self.seat_m(actor)?;
        let forward = heading(self.facing_deg(actor), 0.0);
        let wanted_edge_m =
            (figure.half_width_m() * EDGE_HALF_WIDTHS).clamp(EDGE_LIMITS_M[0], EDGE_LIMITS_M[1]);
        let mut pull_m = table_ahead(placing, seat_m, forward)?.edge_ahead_m - wanted_edge_m;

        let lap_m = seat_m + Vec3::Y * KNEE_HEIGHT_M;
        let knee_room_m = figure.leg_m * KNEE_ROOM_LEGS;
        if let Some((_, hit_m)) = placing.first_hit(lap_m, lap_m + forward * (pull_m + knee_room_m))
        {
            pull_m = hit_m.distance(lap_m) - knee_room_m;
        }
        (pull_m >= LEAST_PULL_M).then_some(forward * pull_m)
    }

    pub fn pull_chair_in(&mut self, actor: usize) {
        if let Some((chair, pull_m)) = self.chair_of(actor).zip(self.pull_m(actor)) {
            let frames = self.spend(SLIDE_SEC);
            self.slide_chair(actor, chair, pull_m, &frames);
        }
    }

    /// The same for an actor who opens the scene on a chair.
    pub fn start_pulled_in(&mut self, actor: usize) {
        if let Some((chair, pull_m)) = self.chair_of(actor).zip(self.pull_m(actor)) {
            let position_m = self.scene.venue.element(chair).position_m.0 + pull_m;
            self.keys
                .elements
                .entry(chair)
                .or_default()
                .position_m
                .insert(0, position_m);
            self.state.actors[actor].pulled_in_m = pull_m;
        }
    }

    pub fn push_chair_back(&mut self, actor: usize) {
        if let Some(chair) = self.chair_of(actor)
            && self.state.actors[actor].pulled_in_m != Vec3::ZERO
        {
            let frames = self.spend(SLIDE_SEC);
            self.slide_chair(actor, chair, Vec3::ZERO, &frames);
        }
    }

    fn slide_chair(&mut self, actor: usize, chair: usize, to_m: Vec3, frames: &Range<u32>) {
        let state = &mut self.state.actors[actor];
        let from_m = std::mem::replace(&mut state.pulled_in_m, to_m);
        let (posture, support) = (state.posture, state.support);
        let at_rest_m = self.scene.venue.element(chair).position_m.0;
        let keys = &mut self.keys.elements.entry(chair).or_default().position_m;
        keys.extend(shares_of(frames).map(|(frame, time)| {
            (
                frame,
                at_rest_m + from_m.lerp(to_m, smoothstep(0.0, 1.0, time)),
            )
        }));
        // A key to the same posture lifts the feet, and takes the hands to the table's new place.
        self.take_posture(actor, posture, support, frames);
    }
}
