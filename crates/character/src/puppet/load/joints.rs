//! Finds the joints of one view of a body: from its dots, or else from the shapes of its parts.

use super::Contents;
use crate::Side;
use crate::puppet::parts::{Chain, Joints, LimbJoints};
use crate::puppet::role::{Landmark, Limb, LimbKind, Section, Segment};
use crate::puppet::shapes::{Bounds, Leaf};
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_util::math::lerp;

/// The distance between the points of an edge that are measured, as a share of the height.
const STEP: f32 = 0.005;
/// The share of a limb that is hand or foot, where that has no layer.
const HAND_SHARE: f32 = 0.18;
const FOOT_SHARE: f32 = 0.11;
/// The limits of a limb's radius, and its usual one, as shares of its length.
const RADIUS_LIMITS: [f32; 2] = [0.03, 0.3];
const USUAL_RADIUS: f32 = 0.08;
/// The shortest bone, as a share of the height.
const MIN_BONE: f32 = 0.005;
/// Where the neck is above the shoulders, as a share of their height over the hips.
const NECK_OVER_SHOULDERS: f32 = 0.15;
/// The height of the hips of a body with no legs, as a share of that of the neck.
const LEGLESS_HIPS: f32 = 0.3;
/// The height of the neck of a body with no head and no arms, as a share of the whole.
const HEADLESS_NECK: f32 = 0.6;
/// The limits of the place of the waist, from the hips to the neck.
const WAIST_LIMITS: [f32; 2] = [0.25, 0.75];
const USUAL_WAIST: f32 = 0.45;
/// Half the width of a trunk that cannot be measured, as a share of the height.
const USUAL_HALF_WIDTH: f32 = 0.1;
/// A trunk with no layer is measured in this many steps, up to this share of the way to an elbow.
const WIDTH_STEPS: usize = 24;
const MAX_TRUNK_TO_ELBOW: f32 = 0.85;
/// How far outside the drawing a joint may be, as a share of the height.
const MAX_OVERHANG: f32 = 0.05;

/// `face` is that of the head which goes with the view.
pub fn find(view: &Contents, face: Option<Bounds>, height_m: f32) -> Joints {
    let unnamed = view.leaves.iter().filter(|leaf| leaf.segment.is_none());
    let trunk = Bounds::of(view.leaves_of(Segment::Trunk)).or_else(|| Bounds::of(unnamed));
    let trunk_top = trunk.map(|trunk| Vec2::new(trunk.centre().x, trunk.max.y));
    let chin = face.map(|face| Vec2::new(face.centre().x, face.min.y));
    let collar = chin.or(trunk_top).unwrap_or(Vec2::Y * height_m);
    let limbs = Limb::ALL.map(|limb| limb_joints(view, limb, collar, height_m));
    let middle_of = |kind: LimbKind| {
        let roots = Side::BOTH.map(|side| Some(limbs[Limb::new(kind, side).index()]?.chain[0]));
        Bounds::around(roots.into_iter().flatten())
    };
    let shoulders = middle_of(LimbKind::Arm);
    let leg_roots = middle_of(LimbKind::Leg);
    let has_both = |roots: &Bounds| roots.size().x > 0.0;
    let middle_x = leg_roots.filter(has_both).or(trunk).map(Bounds::centre);
    let middle_x = middle_x.unwrap_or(collar).x;

    let marked_neck = view.point_of(Landmark::Neck);
    let hips_y = leg_roots.map(|roots| roots.centre().y);
    let over_shoulders = shoulders.map(|shoulders| {
        let shoulders_y = shoulders.centre().y;
        shoulders_y + NECK_OVER_SHOULDERS * (shoulders_y - hips_y.unwrap_or_default())
    });
    let heights = [over_shoulders, chin.map(|chin| chin.y)];
    let lowest = heights.into_iter().flatten().reduce(f32::min);
    let neck_y = marked_neck.map(|neck| neck.y).or(lowest);
    let neck_y = neck_y.unwrap_or(height_m * HEADLESS_NECK);
    let hips = Vec2::new(middle_x, hips_y.unwrap_or(neck_y * LEGLESS_HIPS));
    let neck = Vec2::new(middle_x, neck_y.max(hips.y + 2.0 * MIN_BONE * height_m));
    let marked_waist = view.point_of(Landmark::Waist);
    let waist_at = marked_waist.map_or(USUAL_WAIST, |it| (it.y - hips.y) / (neck.y - hips.y));
    let waist = hips.lerp(neck, waist_at.clamp(WAIST_LIMITS[0], WAIST_LIMITS[1]));

    let named_trunk = Bounds::of(view.leaves_of(Segment::Trunk));
    let between_shoulders = shoulders.filter(has_both).filter(|_| named_trunk.is_none());
    let half_width_m = match between_shoulders {
        Some(shoulders) => unnamed_half_width_m(view, waist, &limbs).max(shoulders.size().x / 2.0),
        None => trunk.map_or(height_m * USUAL_HALF_WIDTH, |it| it.size().x / 2.0),
    };
    Joints {
        trunk: [hips, waist, neck],
        half_width_m: half_width_m.max(height_m * MIN_BONE),
        limbs,
    }
}

/// How far the shapes at the waist reach to each side, short of the elbows.
fn unnamed_half_width_m(view: &Contents, waist: Vec2, limbs: &[Option<LimbJoints>; 4]) -> f32 {
    let arms = Side::BOTH.map(|side| limbs[Limb::new(LimbKind::Arm, side).index()]);
    let elbows_m = arms
        .iter()
        .flatten()
        .map(|arm| (arm.chain[1].x - waist.x).abs());
    let limit_m = elbows_m.reduce(f32::min).unwrap_or_default() * MAX_TRUNK_TO_ELBOW;
    let near = view
        .leaves
        .iter()
        .filter(|leaf| leaf.bounds.contains(waist));
    let reaches_m = near.filter_map(Leaf::solid_region).map(|region| {
        let steps_m = (0..=WIDTH_STEPS).map(|step| limit_m * step as f32 / WIDTH_STEPS as f32);
        let inside_m = steps_m.take_while(|out_m| region.contains(waist + Vec2::X * out_m));
        inside_m.last().unwrap_or_default()
    });
    reaches_m.fold(0.0, f32::max)
}

fn limb_joints(view: &Contents, limb: Limb, collar: Vec2, height_m: f32) -> Option<LimbJoints> {
    let marked = [0, 1, 2].map(|index| view.point_of(Landmark::Joint(limb, index)));
    let art = LimbArt::new(view, limb, height_m * STEP);
    // A stock skeleton may have been laid over a drawing that has no such limb.
    let drawn = Bounds::of(&view.leaves)?.grown(height_m * MAX_OVERHANG);
    if art.leaves.is_empty() && !marked.iter().flatten().all(|dot| drawn.contains(*dot)) {
        return None;
    }
    let root =
        marked[0].or_else(|| art.root(collar, Bounds::of(view.leaves_of(Segment::Trunk))))?;
    let end = marked[2].or_else(|| art.end(root))?;
    let min_bone_m = height_m * MIN_BONE;
    if root.distance(end) < 2.0 * min_bone_m {
        return None;
    }
    let is_apart = |middle: &Vec2| middle.distance(root).min(middle.distance(end)) > min_bone_m;
    let middle = marked[1].or_else(|| art.middle(root, end)).filter(is_apart);
    let chain = [root, middle.unwrap_or(root.midpoint(end)), end];
    let length_m = chain_length_m(&chain);
    let radius_m = art.radius_m(length_m).unwrap_or(length_m * USUAL_RADIUS);
    let past_end = Bounds::around(art.points(|section| section == Section::End));
    let along = (end - chain[1]).normalize() * length_m * art.end_share() / 2.0;
    Some(LimbJoints {
        chain,
        radius_m,
        end_m: past_end.map_or(along, |bounds| bounds.centre() - end),
    })
}

pub fn chain_length_m([root, middle, end]: &Chain) -> f32 {
    root.distance(*middle) + middle.distance(*end)
}

/// The layers of one limb.
struct LimbArt<'a> {
    kind: LimbKind,
    leaves: Vec<(Section, &'a Leaf)>,
    step_m: f32,
}

impl<'a> LimbArt<'a> {
    fn new(view: &'a Contents, limb: Limb, step_m: f32) -> LimbArt<'a> {
        let of_limb = |leaf: &'a Leaf| match leaf.segment {
            Some(Segment::Limb(own, section)) if own == limb => Some((section, leaf)),
            _ => None,
        };
        LimbArt {
            kind: limb.kind,
            leaves: view.leaves.iter().filter_map(of_limb).collect(),
            step_m,
        }
    }

    fn points(&self, is_wanted: impl Fn(Section) -> bool) -> Vec<Vec2> {
        let wanted = self.leaves.iter().filter(|(it, _)| is_wanted(*it));
        let each = wanted.map(|(_, leaf)| leaf.edge_points(self.step_m));
        each.flatten().collect()
    }

    fn end_share(&self) -> f32 {
        match self.kind {
            LimbKind::Arm => HAND_SHARE,
            LimbKind::Leg => FOOT_SHARE,
        }
    }

    fn radius_m(&self, length_m: f32) -> Option<f32> {
        let shaft = || self.leaves.iter().filter(|(it, _)| *it != Section::End);
        let filled = Region::union_of(shaft().filter_map(|(_, leaf)| leaf.solid_region()));
        let line_widths = shaft().map(|(_, leaf)| leaf.art.stroke_width());
        let line_width_m = line_widths.reduce(f32::max)?;
        let radius_m = (filled.area() / length_m).max(line_width_m) / 2.0;
        Some(radius_m.clamp(RADIUS_LIMITS[0] * length_m, RADIUS_LIMITS[1] * length_m))
    }

    /// The middle of the end of the limb that is on the trunk.
    fn root(&self, collar: Vec2, trunk: Option<Bounds>) -> Option<Vec2> {
        let points = self.points(|_| true);
        let tip = furthest(&points, collar)?;
        let length_m = furthest(&points, tip)?.distance(tip);
        let radius_m = self.radius_m(length_m).unwrap_or_default();
        let depth_m = 2.0 * radius_m + self.step_m;
        match self.kind {
            LimbKind::Arm => {
                let root = middle(&points, |it| it.distance(tip) > length_m - depth_m)?;
                // An arm that only just meets the trunk would swing clear of it.
                let gap_m = trunk.map_or(0.0, |it| root.distance(root.clamp(it.min, it.max)));
                Some(root + (root - tip).normalize_or_zero() * (2.0 * gap_m).min(radius_m))
            }
            LimbKind::Leg => {
                let top_y = Bounds::around(points.iter().copied())?.max.y;
                middle(&points, |point| point.y > top_y - depth_m)
            }
        }
    }

    fn end(&self, root: Vec2) -> Option<Vec2> {
        let shaft = self.points(|section| section != Section::End);
        let end_points = self.points(|section| section == Section::End);
        let reach_m = |point: Vec2| match self.kind {
            LimbKind::Arm => point.distance(root),
            LimbKind::Leg => root.y - point.y,
        };
        let shaft_m = shaft.iter().copied().map(reach_m).reduce(f32::max);
        let end_m = end_points.iter().copied().map(reach_m).reduce(f32::min);
        let (points, joint_m) = match (shaft_m, end_m) {
            // The joint is in the middle of where the two overlap.
            (Some(shaft_m), Some(end_m)) => (shaft, lerp(shaft_m, end_m.min(shaft_m), 0.5)),
            (Some(shaft_m), None) => (shaft, shaft_m * (1.0 - self.end_share())),
            (None, end_m) => (end_points, end_m?),
        };
        middle(&points, |it| (reach_m(it) - joint_m).abs() <= self.step_m)
    }

    fn middle(&self, root: Vec2, end: Vec2) -> Option<Vec2> {
        let shaft = self.points(|section| section != Section::End);
        let upper = self.points(|section| section == Section::Upper);
        let lower = self.points(|section| section == Section::Lower);
        let along = |point: &Vec2| point.distance(root) - point.distance(end);
        let upper_stop = upper.iter().map(along).reduce(f32::max);
        let lower_start = lower.iter().map(along).reduce(f32::min);
        let overlap = upper_stop.zip(lower_start);
        let joint = overlap.map_or(0.0, |(stop, start)| lerp(stop, start, 0.5));
        middle(&shaft, |it| (along(&it) - joint).abs() <= 2.0 * self.step_m)
    }
}

fn furthest(points: &[Vec2], from: Vec2) -> Option<Vec2> {
    let by_distance = |a: &Vec2, b: &Vec2| a.distance(from).total_cmp(&b.distance(from));
    points.iter().copied().max_by(by_distance)
}

fn middle(points: &[Vec2], is_wanted: impl Fn(Vec2) -> bool) -> Option<Vec2> {
    let wanted = points.iter().copied().filter(|point| is_wanted(*point));
    Bounds::around(wanted).map(Bounds::centre)
}
