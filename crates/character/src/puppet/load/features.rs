//! Finds the eyes, brows and mouth of one view of a head.

use crate::Side;
use crate::puppet::parts::{Eye, Features, Line, Mouth, Pupil};
use crate::puppet::role::{EyePart, Feature, Lips};
use crate::puppet::shapes::{Bounds, Leaf};
use glam::Vec2;
use reelwright_util::Srgba;
use std::collections::BTreeMap;

/// The width of a line where a feature has none of its own, as a share of the face's width.
const USUAL_LINE: f32 = 0.02;
const USUAL_LINE_COLOR: Srgba = Srgba::rgb(0x2b1d1d);
/// How far a pupil moves at the least, as a share of the eye's size.
const MIN_PUPIL_RANGE: f32 = 0.1;
/// The width of the columns in which a mouth's corners and middle are measured, in mouths.
const COLUMN: f32 = 0.08;

/// The face: the largest shape under the features, or else all of the head.
pub fn face_of<'a>(leaves: impl Iterator<Item = &'a Leaf> + Clone) -> Option<Bounds> {
    let whole = Bounds::of(leaves.clone())?;
    Some(face_leaf(leaves).map_or(whole, |leaf| leaf.bounds))
}

/// The front-most filled shape that is behind all the features.
pub fn face_leaf<'a>(leaves: impl Iterator<Item = &'a Leaf> + Clone) -> Option<&'a Leaf> {
    let features = || leaves.clone().filter(|leaf| leaf.feature.is_some());
    let centres = Bounds::around(features().map(|leaf| leaf.bounds.centre()))?;
    let first_order = features().map(|leaf| leaf.order).min()?;
    let is_under_all = |leaf: &&Leaf| {
        let is_around = leaf.bounds.contains(centres.min) && leaf.bounds.contains(centres.max);
        let covers = || {
            leaf.solid_region()
                .is_none_or(|it| it.contains(centres.centre()))
        };
        leaf.order < first_order && is_around && covers()
    };
    leaves.clone().filter(is_under_all).last()
}

pub fn find(leaves: &[Leaf], face: Bounds) -> Features {
    let head = Head { leaves, face };
    Features {
        brows: Side::BOTH.map(|side| Bounds::of(head.leaves_of(Feature::Brow(side)))),
        eyes: Side::BOTH.map(|side| head.eye(side)),
        nose: Bounds::of(head.leaves_of(Feature::Nose)),
        mouth: head.mouth(),
    }
}

struct Head<'a> {
    leaves: &'a [Leaf],
    face: Bounds,
}

impl Head<'_> {
    fn leaves_of(&self, feature: Feature) -> impl Iterator<Item = &Leaf> + Clone {
        let is_of = move |leaf: &&Leaf| leaf.feature == Some(feature);
        self.leaves.iter().filter(is_of)
    }

    /// The darkest line of some shapes, or else their darkest fill.
    fn line<'a>(&self, leaves: impl Iterator<Item = &'a Leaf> + Clone) -> Line {
        let usual_width_m = self.face.size().x * USUAL_LINE;
        let lines = leaves.clone().filter_map(|leaf| {
            let color = leaf.line_color()?;
            let width_m = leaf.art.stroke_width();
            Some(Line { color, width_m })
        });
        let as_line = |color| Line {
            color,
            width_m: usual_width_m,
        };
        let fills = leaves.filter_map(Leaf::fill_color).map(as_line);
        let brightness = |line: &Line| line.color.linear().element_sum();
        let by_brightness = |a: &Line, b: &Line| brightness(a).total_cmp(&brightness(b));
        let darkest = lines
            .min_by(by_brightness)
            .or_else(|| fills.min_by(by_brightness));
        darkest.unwrap_or(as_line(USUAL_LINE_COLOR))
    }

    fn eye(&self, side: Side) -> Option<Eye> {
        let leaves_of = |part| self.leaves_of(Feature::Eye(side, part));
        let ball = Bounds::of(leaves_of(EyePart::Ball));
        let pupil = Bounds::of(leaves_of(EyePart::Pupil));
        let filled = leaves_of(EyePart::Ball).filter(|leaf| leaf.fill_color().is_some());
        let white = filled.max_by(|a, b| a.bounds.area().total_cmp(&b.bounds.area()));
        let moving_pupil = ball.zip(pupil).map(|(ball, pupil)| Pupil {
            range_m: ((ball.size() - pupil.size()) / 2.0).max(ball.size() * MIN_PUPIL_RANGE),
            within: white.and_then(Leaf::shape).map(|shape| shape.path.clone()),
        });
        Some(Eye {
            bounds: ball.or(pupil)?,
            pupil: moving_pupil,
            has_blink: leaves_of(EyePart::Blink).next().is_some(),
            has_top_lid: leaves_of(EyePart::TopLid).next().is_some(),
            line: self.line(leaves_of(EyePart::Ball).chain(leaves_of(EyePart::Pupil))),
        })
    }

    fn mouth(&self) -> Option<Mouth> {
        let mut shapes = BTreeMap::new();
        for leaf in self.leaves {
            if let Some(Feature::Mouth(lips)) = leaf.feature {
                let bounds = shapes.entry(lips).or_insert(leaf.bounds);
                *bounds = bounds.union(leaf.bounds);
            }
        }
        let closed = [Lips::Neutral, Lips::M, Lips::Smile];
        let mut choices = closed.iter().chain(shapes.keys());
        let resting = *choices.find(|lips| shapes.contains_key(lips))?;
        let leaves = self.leaves_of(Feature::Mouth(resting));
        let bounds = shapes[&resting];
        let column_m = (bounds.size().x * COLUMN).max(f32::EPSILON);
        let points = Vec::from_iter(leaves.clone().flat_map(drawn_points));
        let drawn = Bounds::around(points.iter().copied())?;
        let column = |x: f32| {
            let within = points
                .iter()
                .filter(|point| (point.x - x).abs() <= column_m);
            Bounds::around(within.copied()).unwrap_or(drawn)
        };
        let corners = column(drawn.min.x)
            .centre()
            .midpoint(column(drawn.max.x).centre());
        let middle = column(drawn.centre().x);
        Some(Mouth {
            resting,
            corners_y_m: corners.y,
            middle_y_m: [middle.max.y, middle.min.y],
            line: self.line(leaves),
            shapes,
        })
    }
}

/// Points along what is painted of a shape. A line that is not filled is not closed.
fn drawn_points(leaf: &Leaf) -> Vec<Vec2> {
    let step_m = (leaf.bounds.size().x * COLUMN).max(f32::EPSILON);
    if leaf.fill_color().is_some() || leaf.shape().is_none() {
        return leaf.edge_points(step_m);
    }
    let mut line = leaf.clone();
    line.subdivide(step_m);
    line.art.outlines().concat()
}
