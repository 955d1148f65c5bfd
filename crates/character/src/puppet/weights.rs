//! How much each limb moves a point of a drawing that has no layer for the limb.

use super::parts::{Joints, LimbJoints};
use super::role::{Limb, LimbKind};
use glam::Vec2;
use reelwright_util::math::smoothstep;
use reelwright_util::polygon::distance_squared_to_segment;

/// Where a limb takes over from the trunk, along its first bone from its root.
const TAKES_OVER: [f32; 2] = [-0.1, 0.2];
/// Where an arm takes over, between the side of the trunk at 0 and the arm's bones at 1.
const ARM_NEARNESS: [f32; 2] = [0.15, 0.5];
/// Where one leg takes over from the other, between that one's bones at 0 and its own at 1.
const LEG_NEARNESS: [f32; 2] = [0.2, 0.8];

impl LimbJoints {
    fn distance_m(&self, point_m: Vec2) -> f32 {
        let [root, middle, end] = self.chain;
        let bones = [(root, middle), (middle, end + 2.0 * self.end_m)];
        let squares = bones.map(|(from, to)| distance_squared_to_segment(point_m, from, to));
        squares[0].min(squares[1]).sqrt()
    }

    /// From 0 on the trunk's side of the root to 1 a little way along the limb.
    pub fn outward_share(&self, point_m: Vec2) -> f32 {
        let [root, middle, _] = self.chain;
        let along = (point_m - root).dot(middle - root) / root.distance_squared(middle);
        smoothstep(TAKES_OVER[0], TAKES_OVER[1], along)
    }
}

impl Joints {
    /// The weight of each limb, in the order of [`Limb::ALL`]. The trunk has the rest.
    pub fn weights(&self, point_m: Vec2) -> [f32; 4] {
        let distances_m = self.limbs.map(|limb| limb.map(|it| it.distance_m(point_m)));
        let nearness = |own_m: f32, other_m: f32, [from, to]: [f32; 2]| {
            smoothstep(from, to, other_m / (own_m + other_m).max(f32::EPSILON))
        };
        let legs = Limb::ALL.iter().filter(|it| it.kind == LimbKind::Leg);
        let to_legs_m = legs.filter_map(|leg| {
            let radius_m = self.limb(*leg)?.radius_m;
            Some((distances_m[leg.index()]? - 2.0 * radius_m).max(0.0))
        });
        let to_body_m = to_legs_m.fold(self.distance_to_trunk_m(point_m), f32::min);
        let mut weights = [0.0; 4];
        let mut unclaimed = 1.0;
        for limb in Limb::ALL {
            let (Some(joints), Some(own_m)) = (self.limb(limb), distances_m[limb.index()]) else {
                continue;
            };
            let other_m = distances_m[limb.opposite().index()];
            let share = match limb.kind {
                LimbKind::Arm if other_m.is_some_and(|other_m| other_m < own_m) => 0.0,
                LimbKind::Arm => nearness(own_m, to_body_m, ARM_NEARNESS),
                LimbKind::Leg => other_m.map_or(1.0, |it| nearness(own_m, it, LEG_NEARNESS)),
            };
            let weight = unclaimed * share * joints.outward_share(point_m);
            weights[limb.index()] = weight;
            if limb.kind == LimbKind::Arm {
                unclaimed -= weight;
            }
        }
        weights
    }

    /// Above the neck the trunk is taken to widen, so as to hold a head.
    fn distance_to_trunk_m(&self, point_m: Vec2) -> f32 {
        let [hips, _, neck] = self.trunk;
        let half_width_m = self.half_width_m + (point_m.y - neck.y).max(0.0);
        let min_m = hips - Vec2::X * half_width_m;
        let max_m = Vec2::new(neck.x + half_width_m, f32::MAX);
        point_m.distance(point_m.max(min_m).min(max_m))
    }
}
