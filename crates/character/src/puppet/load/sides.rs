//! Makes "left" mean the character's own left, whatever the author meant by it.

use super::Contents;
use crate::Side;
use crate::puppet::role::{Feature, Landmark, LimbKind, Segment, View};
use crate::puppet::shapes::Leaf;
use glam::{Affine2, Vec2};

pub const MIRROR: Affine2 = Affine2::from_cols(Vec2::NEG_X, Vec2::Y, Vec2::ZERO);

/// The things that come in pairs, and that an author names alike.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pair {
    Limbs(LimbKind),
    Features,
}

const PAIRS: [Pair; 3] = [
    Pair::Limbs(LimbKind::Arm),
    Pair::Limbs(LimbKind::Leg),
    Pair::Features,
];

fn feature_side(feature: &mut Feature) -> Option<(Pair, &mut Side)> {
    match feature {
        Feature::Brow(side) | Feature::Eye(side, _) => Some((Pair::Features, side)),
        Feature::Nose | Feature::Jaw | Feature::Mouth(_) => None,
    }
}

fn leaf_side(leaf: &mut Leaf) -> Option<(Pair, &mut Side)> {
    match &mut leaf.segment {
        Some(Segment::Limb(limb, _)) => Some((Pair::Limbs(limb.kind), &mut limb.side)),
        _ => feature_side(leaf.feature.as_mut()?),
    }
}

fn landmark_side(landmark: &mut Landmark) -> Option<(Pair, &mut Side)> {
    match landmark {
        Landmark::Joint(limb, _) => Some((Pair::Limbs(limb.kind), &mut limb.side)),
        Landmark::Near(feature) => feature_side(feature),
        _ => None,
    }
}

/// One of a pair.
struct Member<'a> {
    pair: Pair,
    side: &'a mut Side,
    view: Option<View>,
    x: f32,
    /// `None` for a dot.
    order: Option<usize>,
}

fn members(contents: &mut Contents) -> impl Iterator<Item = Member<'_>> {
    let leaves = contents.leaves.iter_mut().filter_map(|leaf| {
        let (view, x, order) = (leaf.view, leaf.bounds.centre().x, Some(leaf.order));
        let (pair, side) = leaf_side(leaf)?;
        Some(Member {
            pair,
            side,
            view,
            x,
            order,
        })
    });
    let dots = contents.dots.iter_mut().filter_map(|dot| {
        let (pair, side) = landmark_side(&mut dot.landmark)?;
        Some(Member {
            pair,
            side,
            view: dot.view,
            x: dot.point.x,
            order: None,
        })
    });
    leaves.chain(dots)
}

fn swap(contents: &mut Contents, is_swapped: impl Fn(&Member) -> bool) {
    for member in members(contents).filter(is_swapped) {
        *member.side = member.side.opposite();
    }
}

/// Someone who faces the viewer has their left on the picture's right.
pub fn put_left_on_the_right(contents: &mut Contents) {
    for pair in PAIRS {
        let is_judged = |member: &Member| {
            member.pair == pair && matches!(member.view, None | Some(View::Frontal))
        };
        let mut mean_x = |side: Side| {
            let on_side = members(contents).filter(|it| is_judged(it) && *it.side == side);
            let each_x = Vec::from_iter(on_side.map(|member| member.x));
            each_x.iter().sum::<f32>() / each_x.len().max(1) as f32
        };
        if mean_x(Side::Left) < mean_x(Side::Right) {
            swap(contents, is_judged);
        }
    }
}

/// In a profile, the limb that is drawn in front is the one on the side of the viewer.
pub fn put_near_limbs_in_front(contents: &mut Contents, near: Side) {
    for pair in [LimbKind::Arm, LimbKind::Leg].map(Pair::Limbs) {
        let drawn = members(contents).filter(|it| it.pair == pair && it.order.is_some());
        let front_side = drawn.max_by_key(|it| it.order).map(|it| *it.side);
        if front_side == Some(near.opposite()) {
            swap(contents, |member| member.pair == pair);
        }
    }
}

pub fn mirrored(contents: &Contents) -> Contents {
    let mut mirrored = contents.clone();
    mirrored.transform(MIRROR);
    swap(&mut mirrored, |_| true);
    mirrored
}
