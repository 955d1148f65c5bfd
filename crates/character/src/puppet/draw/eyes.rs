//! Moves a drawing's eyes and brows by the channels of the face.

use super::head::{PosedHead, about};
use super::paint::Painter;
use crate::Side;
use crate::pose::Face;
use crate::puppet::parts::Eye;
use crate::puppet::role::{EyePart, Segment};
use crate::puppet::shapes::{Bounds, Leaf};
use glam::{Affine2, Mat2, Vec2};
use reelwright_draw::Path;
use reelwright_draw::art::{FillRule, Node};
use reelwright_util::math::lerp;

/// How far a brow rises for a lift of 1 and for a skew of 1, in faces, and turns for a tilt of 1.
const BROW_LIFT: f32 = 0.04;
const BROW_SKEW: f32 = 0.025;
const BROW_TILT_DEG: f32 = 17.0;
/// A blink layer shows from this much of a blink. Any eye is shut from the second closure.
const BLINK_LAYER_FROM: f32 = 0.55;
const SHUT_FROM: f32 = 0.8;
/// Under this much closure a lid does not show.
const MIN_LID: f32 = 0.08;
/// The share of an eye that a full squint covers from below, and what a full widening adds.
const SQUINT_COVER: f32 = 0.25;
const WIDENING: f32 = 0.2;
/// The slope of a lid at a tilt of 1.
const LID_SLOPE: f32 = 0.35;
/// How far an eye with no pupil moves to look, as a share of its size.
const DOT_EYE_RANGE: f32 = 0.22;
/// The line of a shut eye: its ends and its middle under the eye's centre, in half eyes, and the
/// least half width, in widths of the line.
const SHUT_LINE_DROP: [f32; 2] = [0.1, 0.5];
const MIN_SHUT_HALF_WIDTH: f32 = 2.2;
const SHUT_LINE_POINTS: usize = 9;

pub struct FacePainter<'a> {
    pub painter: &'a Painter<'a>,
    pub head: &'a PosedHead<'a>,
    pub face: &'a Face,
}

impl FacePainter<'_> {
    pub fn moved(&self, leaves: &[&(Segment, Leaf)], transform: Affine2) -> Vec<Node> {
        let warp = |point_m| transform.transform_point2(point_m);
        self.painter.leaves(leaves, &warp)
    }

    /// 1 if the outer end of a feature is to the right in the drawing, and otherwise -1.
    fn outward(&self, side: Side, bounds: Bounds) -> f32 {
        match self.head.view.yaw_deg.abs() < 90.0 {
            true => side.sign(),
            false => (self.head.view.face.centre().x - bounds.centre().x).signum(),
        }
    }

    pub fn brow(&self, side: Side, leaves: &[&(Segment, Leaf)]) -> Vec<Node> {
        let Some(bounds) = self.head.view.features.brows[side as usize] else {
            return Vec::new();
        };
        let expression = &self.face.expression;
        let rise =
            expression.brow_lift * BROW_LIFT + expression.brow_skew * side.sign() * BROW_SKEW;
        let tilt_deg = -expression.brow_tilt * BROW_TILT_DEG * self.outward(side, bounds);
        let tilted = about(bounds.centre(), Mat2::from_angle(tilt_deg.to_radians()));
        let raised = Affine2::from_translation(Vec2::Y * rise * self.head.view.face.size().y);
        self.moved(
            leaves,
            self.head.card_from_feature(bounds.centre()) * raised * tilted,
        )
    }

    /// `is_last` says whether these are the front-most shapes of the open eye, which its lid
    /// follows.
    pub fn eye(
        &self,
        (side, part): (Side, EyePart),
        leaves: &[&(Segment, Leaf)],
        is_last: bool,
    ) -> Vec<Node> {
        let Some(eye) = &self.head.view.features.eyes[side as usize] else {
            return Vec::new();
        };
        let expression = &self.face.expression;
        let centre_m = eye.bounds.centre();
        let size = self.face.eye_scale * (1.0 + WIDENING * (-expression.lid).max(0.0));
        let sized = about(centre_m, Mat2::from_diagonal(Vec2::splat(size)));
        let card_from_eye = self.head.card_from_feature(centre_m) * sized;
        let closure = lerp(expression.lid.max(0.0), 1.0, self.face.blink);
        let is_blinking = self.face.blink > BLINK_LAYER_FROM || closure > SHUT_FROM;
        let shows_blink = eye.has_blink && is_blinking;
        let is_shut = !eye.has_blink && !eye.has_top_lid && closure > SHUT_FROM;
        match part {
            EyePart::Blink if shows_blink => self.moved(leaves, card_from_eye),
            EyePart::Blink => Vec::new(),
            _ if shows_blink => Vec::new(),
            _ if is_shut => Vec::from_iter(is_last.then(|| self.shut_line(eye, card_from_eye))),
            EyePart::TopLid | EyePart::BottomLid => {
                let rise = match part {
                    EyePart::TopLid => -closure,
                    _ => expression.squint * SQUINT_COVER,
                };
                let lowered = Affine2::from_translation(Vec2::Y * rise * eye.bounds.size().y);
                self.moved(leaves, card_from_eye * lowered)
            }
            EyePart::Ball | EyePart::Pupil if eye.pupil.is_none() => {
                let height = (1.0 - closure) * (1.0 - expression.squint * SQUINT_COVER);
                let squashed = about(centre_m, Mat2::from_diagonal(Vec2::new(1.0, height)));
                let look_m = self.head.gaze * eye.bounds.size().min_element() * DOT_EYE_RANGE;
                self.moved(
                    leaves,
                    card_from_eye * Affine2::from_translation(look_m) * squashed,
                )
            }
            EyePart::Ball | EyePart::Pupil => {
                let nodes = self.open_eye(eye, part, leaves, card_from_eye);
                let lid = Lid {
                    eye,
                    closure,
                    outward: self.outward(side, eye.bounds),
                };
                self.under_lid(&lid, nodes, card_from_eye, is_last)
            }
        }
    }

    fn open_eye(
        &self,
        eye: &Eye,
        part: EyePart,
        leaves: &[&(Segment, Leaf)],
        card_from_eye: Affine2,
    ) -> Vec<Node> {
        let Some(pupil) = eye.pupil.as_ref().filter(|_| part == EyePart::Pupil) else {
            return self.moved(leaves, card_from_eye);
        };
        let looking = Affine2::from_translation(self.head.gaze * pupil.range_m);
        let nodes = self.moved(leaves, card_from_eye * looking);
        self.within_white(eye, nodes, card_from_eye)
    }

    fn within_white(&self, eye: &Eye, nodes: Vec<Node>, card_from_eye: Affine2) -> Vec<Node> {
        let Some(white) = eye.pupil.as_ref().and_then(|it| it.within.as_ref()) else {
            return nodes;
        };
        let white = self
            .painter
            .warped(white, &|it| card_from_eye.transform_point2(it));
        vec![self.painter.clipped(white, FillRule::NonZero, nodes)]
    }

    /// Cuts off the top of an eye, so that the face behind it is its lid.
    fn under_lid(
        &self,
        lid: &Lid,
        nodes: Vec<Node>,
        card_from_eye: Affine2,
        is_last: bool,
    ) -> Vec<Node> {
        let Lid {
            eye,
            closure,
            outward,
        } = *lid;
        if closure < MIN_LID {
            return nodes;
        }
        let warp = |point_m| card_from_eye.transform_point2(point_m);
        let size_m = eye.bounds.size();
        let middle_m = Vec2::new(eye.bounds.centre().x, eye.bounds.max.y - closure * size_m.y);
        let slope = -self.face.expression.lid_tilt * LID_SLOPE * outward;
        let along_m = Vec2::new(1.0, slope) * size_m.x;
        let edge_m = [middle_m - along_m, middle_m + along_m];
        let below_m = Vec2::NEG_Y * (size_m.y + size_m.x);
        let open = Path::polygon([
            edge_m[0],
            edge_m[1],
            edge_m[1] + below_m,
            edge_m[0] + below_m,
        ]);
        let open = self.painter.warped(&open, &warp);
        let mut nodes = vec![self.painter.clipped(open, FillRule::NonZero, nodes)];
        let has_white = eye.pupil.as_ref().is_some_and(|it| it.within.is_some());
        if is_last && has_white && !eye.has_top_lid {
            let edge = self.painter.line(&Path::polyline(edge_m), eye.line, &warp);
            nodes.extend(self.within_white(eye, vec![edge], card_from_eye));
        }
        nodes
    }

    fn shut_line(&self, eye: &Eye, card_from_eye: Affine2) -> Node {
        let half_width_m = (eye.bounds.size().x / 2.0).max(eye.line.width_m * MIN_SHUT_HALF_WIDTH);
        let half_height_m = (eye.bounds.size().y / 2.0).min(half_width_m);
        let points_m = (0..SHUT_LINE_POINTS).map(|index| {
            let across = lerp(-1.0, 1.0, index as f32 / (SHUT_LINE_POINTS - 1) as f32);
            let drop = lerp(SHUT_LINE_DROP[1], SHUT_LINE_DROP[0], across * across);
            eye.bounds.centre() + Vec2::new(across * half_width_m, -drop * half_height_m)
        });
        let warp = |point_m| card_from_eye.transform_point2(point_m);
        self.painter
            .line(&Path::polyline(points_m), eye.line, &warp)
    }
}

#[derive(Clone, Copy)]
struct Lid<'a> {
    eye: &'a Eye,
    closure: f32,
    outward: f32,
}
