//! Finds the features of a face that has dots for them, but no layers.
//!
//! Such dots are often a stock pattern that was laid roughly over the face. So they say only where
//! to look, and the shapes themselves say which is which.

use super::Contents;
use crate::Side;
use crate::puppet::role::{EyePart, Feature, Landmark, Lips, Segment};
use crate::puppet::shapes::{Bounds, Leaf};
use glam::Vec2;

/// The largest feature, as a share of the face's width.
const MAX_SIZE: f32 = 0.55;
/// How far from its dots a feature may be, in faces: an eye or a brow, and a nose or a mouth.
const EYE_REACH: f32 = 0.3;
const MIDDLE_REACH: f32 = 0.16;
/// A brow is at least this many times as wide as it is tall, and an eye is not.
const MIN_BROW_ASPECT: f32 = 2.2;

pub fn name_by_dots(contents: &mut Contents, face: Bounds) {
    let width_m = face.size().x;
    for feature in [Feature::Mouth(Lips::Neutral), Feature::Nose] {
        for leaf in candidates(contents, feature, width_m, MIDDLE_REACH) {
            leaf.feature = Some(feature);
        }
    }
    for side in Side::BOTH {
        let eye = Feature::Eye(side, EyePart::Ball);
        let eye_top_m = name_eye(candidates(contents, eye, width_m, EYE_REACH), side);
        for leaf in candidates(contents, Feature::Brow(side), width_m, EYE_REACH) {
            if is_long(leaf) && eye_top_m.is_none_or(|top_m| leaf.bounds.centre().y > top_m) {
                leaf.feature = Some(Feature::Brow(side));
            }
        }
    }
}

/// The small unnamed shapes near the dots of a feature, unless it has a layer.
fn candidates(
    contents: &mut Contents,
    feature: Feature,
    width_m: f32,
    reach: f32,
) -> Vec<&mut Leaf> {
    let has_layer = contents
        .leaves
        .iter()
        .any(|leaf| leaf.feature == Some(feature));
    let dots = Bounds::around(contents.points_of(Landmark::Near(feature)));
    let place_m: Option<Vec2> = dots.filter(|_| !has_layer).map(Bounds::centre);
    let is_candidate = |leaf: &&mut Leaf| {
        let is_small = leaf.bounds.size().max_element() < MAX_SIZE * width_m;
        let is_near = place_m.is_some_and(|it| it.distance(leaf.bounds.centre()) < reach * width_m);
        leaf.segment == Some(Segment::Head) && leaf.feature.is_none() && is_small && is_near
    };
    contents.leaves.iter_mut().filter(is_candidate).collect()
}

fn is_long(leaf: &Leaf) -> bool {
    leaf.bounds.size().x > MIN_BROW_ASPECT * leaf.bounds.size().y
}

/// An eye is its darkest round shape, with those that lie under and on that. Returns its top.
fn name_eye(leaves: Vec<&mut Leaf>, side: Side) -> Option<f32> {
    let round = leaves.iter().filter(|leaf| !is_long(leaf));
    let brightness =
        round.filter_map(|it| Some((it.fill_color()?.linear().element_sum(), it.bounds)));
    let (_, pupil) = brightness.min_by(|a, b| a.0.total_cmp(&b.0))?;
    for leaf in leaves {
        let is_around = leaf.bounds.area() > pupil.area() && leaf.bounds.contains(pupil.centre());
        if is_around {
            leaf.feature = Some(Feature::Eye(side, EyePart::Ball));
        } else if pupil.contains(leaf.bounds.centre()) {
            leaf.feature = Some(Feature::Eye(side, EyePart::Pupil));
        }
    }
    Some(pupil.max.y)
}
