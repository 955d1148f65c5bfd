//! A 3D figure's hand: a rounded palm, and a tube for each finger and for the thumb.
//!
//! Shapes are given in *hand space*, which is measured in hand lengths from the wrist.
//!
//! A [`Piece`] is one single-coloured surface of the figure.

use super::context::BuildContext;
use crate::design::hand::{self, MAX_WRIST_RADIUS, PALM, digits};
use crate::design::part::Part;
use crate::design::picture;
use crate::model::geometry::Surface;
use crate::model::geometry::UnrolledChart;
use crate::model::piece::Piece;
use crate::pose::Side;
use glam::{Vec3, Vec4};
use reelwright_draw::Region;
use reelwright_spec::doc::rig::Ellipsoid;

/// The main light wraps far round a hand, since shadows would hide the shapes of small fingers.
const LIGHT_WRAP: f32 = 0.4;

/// A prop is wider than the fingers that close on it, and would hide them. So they are drawn nearer
/// the viewer, by this multiple of the prop's half width.
const GRIP_DEPTH_BIAS: f32 = 1.5;

/// Adds the pieces of one hand: the palm, and then each finger and the thumb.
pub fn add_hand(context: &BuildContext, side: Side, wrist_radius_m: f32, pieces: &mut Vec<Piece>) {
    let figure = context.figure;
    let arm = &context.pose.arms[side as usize];
    let holds = || {
        context
            .state
            .holds
            .iter()
            .filter(|hold| side.is_in(hold.hand))
    };
    let hand_piece = |surface| Piece {
        light_wrap: LIGHT_WRAP,
        ..Piece::new(Part::Hand(side), surface, figure.hand_color())
    };

    // A free hand turns a little to show the viewer its shape. A hand with a prop must stay as
    // posed.
    let is_free = holds().next().is_none();
    let toward_viewer = context.toward_eye * f32::from(is_free);
    let character_from_hand = hand::character_from_hand(arm, figure.hand_m, toward_viewer);

    let wrist_radius = (wrist_radius_m / figure.hand_m).min(MAX_WRIST_RADIUS);
    let wrist = Ellipsoid::new(Vec3::ZERO, Vec3::splat(wrist_radius));
    let palm = [&PALM[..], &[wrist]].concat();
    pieces.push(hand_piece(Surface::hull(
        &character_from_hand,
        &palm,
        context.resolution(),
    )));

    if let Some(rings) = picture::hand_rings(figure, side, &character_from_hand) {
        let chart = UnrolledChart::new(rings, figure.hand_m, context.resolution());
        let marks = picture::on_hand(figure, context.state, side, &chart, &context.pen);
        let outlines = marks.iter().map(|mark| {
            let (min_m, max_m) = mark.bounds_m();
            Region::from_simple_outline(vec![
                min_m,
                min_m.with_x(max_m.x),
                max_m,
                min_m.with_y(max_m.y),
            ])
        });
        pieces.push(Piece {
            kept_region: Some(Region::union_of(outlines)),
            is_inked: false,
            marks,
            ..hand_piece(Surface::lofted(&chart))
        });
    }

    let depth_bias_m = match holds().find(|hold| hold.carried) {
        Some(hold) => (hold.half_width_m * GRIP_DEPTH_BIAS).min(figure.hand_m),
        None => 0.0,
    };
    for joints in digits(&arm.fingers) {
        // The radius rides along as w, so that it is smoothed with the centre.
        let joints = Vec::from_iter(joints.iter().map(|joint| joint.centre.extend(joint.radius)));
        let rounded = cut_corners(&cut_corners(&joints));
        let surface = context.capsule(rounded.iter().map(|ball| {
            let centre_m = character_from_hand.transform_point3(ball.truncate());
            (centre_m, ball.w * figure.hand_m)
        }));
        pieces.push(Piece {
            depth_bias_m,
            ..hand_piece(surface)
        });
    }
}

/// One pass of Chaikin's corner cutting, which rounds the knuckles. The two ends stay in place.
fn cut_corners(line: &[Vec4]) -> Vec<Vec4> {
    let mut cut = vec![line[0]];
    for corner in line.windows(3) {
        cut.push(corner[0].lerp(corner[1], 0.75));
        cut.push(corner[1].lerp(corner[2], 0.25));
    }
    cut.extend(line.last());
    cut
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_corner_is_cut_a_quarter_of_the_way_along_each_side() {
        let cut = cut_corners(&[4.0 * Vec4::X, Vec4::ZERO, 4.0 * Vec4::Y]);
        assert_eq!(cut, [4.0 * Vec4::X, Vec4::X, Vec4::Y, 4.0 * Vec4::Y]);
    }
}
