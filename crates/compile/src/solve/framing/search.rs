//! Searches a grid of camera directions and lenses for the lowest cost, by branch and bound.
//!
//! A *bearing* is the camera's azimuth as seen from the subject, and a *rise* is its elevation.

use super::cost::{FAULT, Judge, PROBE_COUNT, Probe, squared};
use super::sizes::rules_for;
use super::viewpoint::Viewpoint;
use crate::solve::sight::{Side, side_of_line};
use glam::{Vec2, Vec3};
use reelwright_spec::doc::ShotSize;
use reelwright_util::math::cos_deg;

const BEARING_STEP_DEG: usize = 3;
/// A scene has many chosen shots, so each is searched for on a coarser grid.
const CHOSEN_BEARING_STEP_DEG: usize = 8;
/// The heights to try, as angles above the subject, each with its cost.
const RISES_DEG: [(f32, f32); 4] = [(4.0, 0.0), (14.0, 1.2), (30.0, 7.0), (55.0, 14.0)];
/// The shares of the usual look room to try in a single, each with its cost. Less of it can leave a
/// near neighbour out of the frame.
const LOOK_ROOM_SHARES: [(f32, f32); 4] = [(1.0, 0.0), (0.0, 2.0), (-1.0, 4.0), (-1.7, 6.0)];
/// Sets are built to be seen from +Z. Going this far round costs 1, and a wide shot, which shows
/// the most of a set, is held closer.
const WIDE_BEARING_TOLERANCE_DEG: f32 = 40.0;
const CLOSE_BEARING_TOLERANCE_DEG: f32 = 110.0;
/// The costs of breaking the 180-degree rule: of a camera on the other side of the line between two
/// actors from the shot before, and of one on the line itself.
pub(super) const CROSSING_THE_LINE: f32 = FAULT / 2.0;
const STANDING_ON_THE_LINE: f32 = FAULT / 8.0;

/// The cost of breaking the 30-degree rule: of a cut between two views of one subject that moves
/// the camera less than this far round it, and so looks like a jump.
const JUMP_CUT: f32 = FAULT / 2.5;
const JUMP_CUT_BETWEEN_GROUPS: f32 = 4.0;
const JUMP_CUT_DEG: f32 = 33.0;
/// The cost of seeing someone appear or vanish. They are seen if they are within this many half
/// frames of the middle.
const SEEN_TO_VANISH: f32 = FAULT / 3.0;
const VANISHING_HALF_FRAMES: f32 = 1.2;

/// A focal length to try, and the cost of choosing it.
#[derive(Clone, Copy)]
pub(super) struct Lens {
    pub focal_px: f32,
    pub cost: f32,
}

/// Two actors, and the side of the line between them that the camera was last on.
#[derive(Clone, Copy)]
pub(super) struct ActionLine {
    pub actors: [usize; 2],
    pub side: Side,
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub view: Viewpoint,
    pub focal_px: f32,
    pub cost: f32,
    /// The bearing and the rise.
    pub angles_deg: [f32; 2],
}

pub(super) struct Search<'a> {
    pub judge: Judge<'a>,
    pub probes: Vec<Probe<'a>>,
    pub line: Option<ActionLine>,
    /// Each subject that the shot before showed too: where it is, and where that camera was.
    pub seen_before_m: Vec<[Vec3; 2]>,
    /// Whether the two shots are of different groups, which makes a small move less of a jump.
    pub changes_group: bool,
    /// The heads of those who appear or vanish during the shot.
    pub vanishing_m: Vec<Vec3>,
    /// The angles of candidates that have turned out to be no good.
    pub ruled_out_deg: Vec<[f32; 2]>,
}

impl Search<'_> {
    /// The cheapest candidate.
    ///
    /// Sight lines are slow to trace. So candidates are sorted by a lower bound (the costs that
    /// need no camera position), and are evaluated in full until that bound exceeds the best cost.
    pub fn best(&self, lenses: &[Lens], size_px: Vec2) -> Candidate {
        let candidates = self.ranked_candidates(lenses, size_px);
        let mut best = Candidate {
            cost: f32::MAX,
            ..candidates[0]
        };
        for candidate in candidates {
            if candidate.cost >= best.cost {
                break;
            }
            let cost = self.whole_cost(&candidate, best.cost);
            if cost < best.cost {
                best = Candidate { cost, ..candidate };
            }
        }
        best
    }

    fn bearings_deg(&self) -> Vec<f32> {
        let framing = self.judge.framing;
        let all_deg = match framing.is_chosen {
            true => (-176..180).step_by(CHOSEN_BEARING_STEP_DEG),
            false => (-180..180).step_by(BEARING_STEP_DEG),
        };
        framing.from_deg.map_or_else(
            || all_deg.map(|bearing_deg| bearing_deg as f32).collect(),
            |bearing_deg| vec![bearing_deg],
        )
    }

    fn ranked_candidates(&self, lenses: &[Lens], size_px: Vec2) -> Vec<Candidate> {
        let bearing_tolerance_deg = if self.judge.framing.size <= ShotSize::Full {
            WIDE_BEARING_TOLERANCE_DEG
        } else {
            CLOSE_BEARING_TOLERANCE_DEG
        };
        let rises_deg = self
            .judge
            .framing
            .above_deg
            .map_or(RISES_DEG.into(), |rise_deg| vec![(rise_deg, 0.0)]);
        let look_room_shares = if self.judge.must_be_clean() {
            &LOOK_ROOM_SHARES[..]
        } else {
            &LOOK_ROOM_SHARES[..1]
        };
        let mut candidates = Vec::new();
        for bearing_deg in self.bearings_deg() {
            let bearing_cost = squared(bearing_deg / bearing_tolerance_deg);
            for &(rise_deg, rise_cost) in &rises_deg {
                let view_through = |lens: &Lens| {
                    Viewpoint::new(
                        bearing_deg,
                        rise_deg,
                        size_px / 2.0 / lens.focal_px,
                        self.judge.room.is_some(),
                    )
                };
                let angles_deg = [bearing_deg, rise_deg];
                let view = view_through(&lenses[0]);
                let turn_costs = self
                    .probes
                    .iter()
                    .map(|probe| self.judge.turned_away(&view, probe));
                let mut turn_cost = turn_costs.sum::<f32>() / self.probes.len() as f32;
                if self.ruled_out_deg.contains(&angles_deg) {
                    turn_cost += FAULT * PROBE_COUNT as f32;
                }
                for lens in lenses {
                    for &(look_room_share, room_cost) in look_room_shares {
                        let mut view = view_through(lens);
                        view.look_room_share = look_room_share;
                        candidates.push(Candidate {
                            view,
                            angles_deg,
                            focal_px: lens.focal_px,
                            cost: rise_cost + lens.cost + room_cost + bearing_cost + turn_cost,
                        });
                    }
                }
            }
        }
        candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        candidates
    }

    /// The candidate's full cost. Returns early once the sum reaches `limit`.
    fn whole_cost(&self, candidate: &Candidate, limit: f32) -> f32 {
        let subjects: Vec<_> = self.probes.iter().map(|probe| probe.subjects).collect();
        let leeway = rules_for(self.judge.framing.size).leeway;
        let path_m = candidate.view.path_m(&subjects, leeway, 0);

        let mut cost = candidate.cost + self.line_cost(path_m[0]) + self.jump_cut_cost(path_m[0]);
        if cost < limit {
            cost += self.vanishing_cost(&candidate.view, path_m[0]);
        }
        for cost_of in [Judge::composition, Judge::sight_lines] {
            for (probe, &camera_m) in self.probes.iter().zip(&path_m) {
                if cost >= limit {
                    return cost;
                }
                cost += cost_of(&self.judge, &candidate.view, probe, camera_m)
                    / self.probes.len() as f32;
            }
        }
        cost
    }

    fn jump_cut_cost(&self, camera_m: Vec3) -> f32 {
        let is_jump = |&[subject_m, before_m]: &[Vec3; 2]| {
            let [one, other] = [before_m, camera_m]
                .map(|camera_m| (camera_m - subject_m).with_y(0.0).normalize_or_zero());
            one.dot(other) > cos_deg(JUMP_CUT_DEG)
        };
        let cost = if self.changes_group {
            JUMP_CUT_BETWEEN_GROUPS
        } else {
            JUMP_CUT
        };
        cost * f32::from(self.seen_before_m.iter().any(is_jump))
    }

    fn vanishing_cost(&self, view: &Viewpoint, camera_m: Vec3) -> f32 {
        let is_seen = |&head_m: &Vec3| {
            let head = view.project(camera_m, head_m);
            head.depth_m > 0.0
                && head.in_frame.x.abs() < VANISHING_HALF_FRAMES
                && self.probes[0]
                    .placing
                    .obstruction(camera_m, head_m)
                    .is_none()
        };
        SEEN_TO_VANISH * f32::from(self.vanishing_m.iter().any(is_seen))
    }

    pub fn line_cost(&self, camera_m: Vec3) -> f32 {
        let Some(line) = self.line else {
            return 0.0;
        };
        let bodies = line.actors.map(|actor| &self.probes[0].bodies[actor]);
        match side_of_line(bodies, camera_m) {
            Some(side) if side == line.side => 0.0,
            Some(_) => CROSSING_THE_LINE,
            None => STANDING_ON_THE_LINE,
        }
    }
}
