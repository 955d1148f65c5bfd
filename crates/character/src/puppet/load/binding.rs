//! Decides what moves each shape that is in no named part, by where it lies.

use super::Contents;
use crate::Side;
use crate::puppet::parts::Joints;
use crate::puppet::role::{Landmark, Limb, LimbKind, Section, Segment};
use crate::puppet::shapes::{Art, Bounds, Leaf};
use glam::Vec2;
use reelwright_draw::{Path, Region};
use reelwright_formats::layers::Shape;

/// The distance between the points of a shape that are judged, as a share of its size.
const STEP: f32 = 0.02;
/// A shape belongs to one limb if this share of its edge does, and to none under the second share.
const MIN_LIMB_SHARE: f32 = 0.7;
const MAX_TRUNK_SHARE: f32 = 0.15;
/// The greatest width of hair, and how far it can hang under the chin, in faces.
const MAX_HAIR_SIZE: Vec2 = Vec2::new(3.0, 2.0);
/// A shape that goes this far over the neck, in trunks, is of the head too.
const MIN_HEAD_RISE: f32 = 0.5;
/// Trousers are cut into legs with this tolerance and overlap, as shares of the hips' height.
const CUT_TOLERANCE: f32 = 0.0002;
const CUT_OVERLAP: f32 = 0.01;

/// The face that dots outline.
pub fn marked_face(contents: &Contents) -> Option<Bounds> {
    Bounds::around(contents.points_of(Landmark::FaceEdge)).filter(|face| face.area() > 0.0)
}

/// Gives the head the unnamed shapes that are over the neck, and hair that hangs from there.
pub fn claim_for_head(contents: &mut Contents, face: Option<Bounds>, neck: Vec2) {
    let chin_y = face.map_or(neck.y, |face| face.min.y.max(neck.y));
    for leaf in &mut contents.leaves {
        let Bounds { min, max } = leaf.bounds;
        let is_over_neck = leaf.bounds.centre().y > chin_y;
        let is_hanging = face.is_some_and(|face| {
            let covers_face = leaf.bounds.overlaps(face) && max.y > face.centre().y;
            let size = Vec2::new(max.x - min.x, chin_y - min.y) / face.size();
            covers_face && size.cmplt(MAX_HAIR_SIZE).all()
        });
        let is_beside = face.is_some_and(|it| !leaf.bounds.overlaps(it.grown(it.size().x / 2.0)));
        if leaf.segment.is_none() && (is_over_neck && !is_beside || is_hanging) {
            leaf.segment = Some(Segment::Head);
        }
    }
}

/// Shares the rest among the trunk and the limbs that are marked but have no layer.
pub fn bind_body(view: &mut Contents, joints: &Joints) {
    let has_layer = |limb: &Limb| {
        let mut limbs = view.leaves.iter().filter_map(|leaf| leaf.segment?.limb());
        limbs.any(|own| own == *limb)
    };
    let mut bare = joints.clone();
    for limb in Limb::ALL.into_iter().filter(has_layer) {
        bare.limbs[limb.index()] = None;
    }
    let mut bound = Vec::new();
    for mut leaf in std::mem::take(&mut view.leaves) {
        if matches!(leaf.segment, None | Some(Segment::Trunk)) {
            leaf.segment = Some(segment_under(&leaf, &bare));
        }
        match trouser_legs(&leaf, &bare) {
            Some(legs) => bound.extend(legs),
            None => bound.push(leaf),
        }
    }
    view.leaves = bound;
}

/// How much of a shape's edge each limb has.
fn limb_shares(leaf: &Leaf, joints: &Joints) -> [f32; 4] {
    let step = (leaf.bounds.size().length() * STEP).max(f32::EPSILON);
    let points = leaf.edge_points(step);
    let mut shares = [0.0; 4];
    for point in &points {
        for (share, weight) in shares.iter_mut().zip(joints.weights(*point)) {
            *share += weight / points.len() as f32;
        }
    }
    shares
}

fn segment_under(leaf: &Leaf, joints: &Joints) -> Segment {
    let shares = limb_shares(leaf, joints);
    let total: f32 = shares.iter().sum();
    let by_share = |a: &Limb, b: &Limb| shares[a.index()].total_cmp(&shares[b.index()]);
    let limb = Limb::ALL
        .into_iter()
        .max_by(by_share)
        .unwrap_or(Limb::ALL[0]);
    let is_on_trunk = joints.weights(leaf.bounds.centre()).iter().sum::<f32>() < MIN_LIMB_SHARE;
    let is_its_only_limb = shares[limb.opposite().index()] < MAX_TRUNK_SHARE * total;
    let [hips, _, neck] = joints.trunk;
    let holds_head = leaf.bounds.max.y > neck.y + MIN_HEAD_RISE * (neck.y - hips.y);
    if is_on_trunk && holds_head && leaf.segment.is_none() {
        Segment::Spread
    } else if total < MAX_TRUNK_SHARE && is_on_trunk {
        Segment::Trunk
    } else if shares[limb.index()] > MIN_LIMB_SHARE || is_its_only_limb && !is_on_trunk {
        Segment::Limb(limb, Section::Attached)
    } else {
        Segment::Spread
    }
}

/// The two halves of a shape that covers both legs and is open between them.
fn trouser_legs(leaf: &Leaf, joints: &Joints) -> Option<Vec<Leaf>> {
    let shape = leaf
        .shape()
        .filter(|_| leaf.segment == Some(Segment::Spread))?;
    let legs = Side::BOTH.map(|side| Limb::new(LimbKind::Leg, side));
    let [left, right] = [joints.limb(legs[0])?, joints.limb(legs[1])?];
    let [hips, waist, neck] = joints.trunk;
    let knees = left.chain[1].midpoint(right.chain[1]);
    let hem_y = leaf.bounds.min.y + leaf.bounds.size().y * MAX_TRUNK_SHARE;
    let between = Vec2::new(hips.x, hem_y.max(knees.y));
    let is_skirt = leaf.solid_region().is_some_and(|it| it.contains(between));
    if is_skirt || between.y > hips.y || leaf.bounds.max.y > waist.midpoint(neck).y {
        return None;
    }
    let halves = legs.map(|leg| {
        let inner_x = hips.x - leg.side.sign() * hips.y * CUT_OVERLAP;
        let pieces = half_of(shape, inner_x, leg.side, hips.y.abs() * CUT_TOLERANCE);
        pieces.into_iter().filter_map(move |piece| {
            let art = Art::Shape(piece);
            Some(Leaf {
                segment: Some(Segment::Limb(leg, Section::Attached)),
                bounds: art.bounds()?,
                art,
                ..leaf.clone()
            })
        })
    });
    Some(halves.into_iter().flatten().collect())
}

/// The fill and the line of a shape on one side of `inner_x`. The cut has no line.
fn half_of(shape: &Shape, inner_x: f32, side: Side, tolerance: f32) -> Vec<Shape> {
    let outlines = shape.path.flattened(tolerance.max(f32::EPSILON));
    let Some(bounds) = Bounds::around(outlines.iter().flatten().copied()) else {
        return Vec::new();
    };
    let mut pieces = Vec::new();
    if let Some((_, rule)) = shape.fill {
        let Bounds { min, max } = bounds.grown(tolerance);
        let outer_x = inner_x + side.sign() * bounds.size().x;
        let corners = [
            (inner_x, min.y),
            (outer_x, min.y),
            (outer_x, max.y),
            (inner_x, max.y),
        ];
        let half = Region::from_simple_outline(corners.map(Vec2::from).to_vec());
        let filled = Region::from_outlines(&outlines, rule);
        pieces.push(Shape {
            path: filled.intersection(&half).path(),
            fill: shape.fill.clone(),
            stroke: None,
        });
    }
    if shape.stroke.is_some() {
        let is_cut_off = |point: &Vec2| (point.x - inner_x) * side.sign() < 0.0;
        let mut contours = Vec::new();
        for (outline, contour) in outlines.iter().zip(&shape.path.contours) {
            let closing = outline.first().filter(|_| contour.closed);
            let points = Vec::from_iter(outline.iter().chain(closing).copied());
            for side_ends in points.windows(2) {
                let [from, to] = [side_ends[0], side_ends[1]];
                let crossing = || from.lerp(to, (inner_x - from.x) / (to.x - from.x));
                let kept = match (is_cut_off(&from), is_cut_off(&to)) {
                    (false, false) => [from, to],
                    (false, true) => [from, crossing()],
                    (true, false) => [crossing(), to],
                    (true, true) => continue,
                };
                extend_lines(&mut contours, kept);
            }
        }
        let lines = contours
            .into_iter()
            .flat_map(|it| Path::polyline(it).contours);
        pieces.push(Shape {
            path: Path {
                contours: lines.collect(),
            },
            fill: None,
            stroke: shape.stroke.clone(),
        });
    }
    pieces
}

fn extend_lines(lines: &mut Vec<Vec<Vec2>>, [from, to]: [Vec2; 2]) {
    match lines.last_mut() {
        Some(line) if line.last() == Some(&from) => line.push(to),
        _ => lines.push(vec![from, to]),
    }
}
