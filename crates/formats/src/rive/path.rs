//! The outlines of an artboard's shapes.

use super::board::MOST_POINTS;
use super::names::{Key, Kind, choice};
use super::pose::Pose;
use glam::Vec2;
use reelwright_draw::Path;
use reelwright_draw::path::{Contour, Knot};
use reelwright_util::libm;
use reelwright_util::math::direction_deg;
use reelwright_util::polygon::sides;
use std::f32::consts::FRAC_PI_2;

/// All the paths under a part, on the artboard. `nested` takes in those of shapes inside it too. With `clockwise`, each is
/// turned to run that way, and each hole the other.
pub(super) fn outline(pose: &Pose, part: usize, nested: bool, clockwise: bool) -> Path {
    let (mut waiting, mut contours) = (vec![part], Vec::new());
    while let Some(next) = waiting.pop() {
        waiting.extend(
            pose.children(next)
                .rev()
                .filter(|&child| nested || pose.kind(child) != Kind::SHAPE),
        );
        let is_hidden = || {
            pose.whole(next, Key::PATH_FLAGS, 0) & choice::HIDDEN != 0 || pose.is_collapsed(next)
        };
        if pose.kind(next).is_path() && !is_hidden() {
            let contour = contour(pose, next);
            let is_backward = || runs_clockwise(&contour) == pose.switch(next, Key::IS_HOLE, false);
            contours.push(if clockwise && is_backward() {
                contour.reversed()
            } else {
                contour
            });
        }
    }
    contours.retain(|contour| contour.knots.len() > 1);
    Path { contours }
}

fn runs_clockwise(contour: &Contour) -> bool {
    let points: Vec<_> = contour
        .knots
        .iter()
        .flat_map(|knot| [knot.handle_in, knot.point, knot.handle_out])
        .collect();
    sides(&points).map(|(a, b)| a.perp_dot(b)).sum::<f32>() >= 0.0
}

fn contour(pose: &Pose, path: usize) -> Contour {
    let size = pose.pair(path, [Key::WIDTH, Key::HEIGHT], 0.0);
    let middle = (0.5 - pose.pair(path, [Key::ORIGIN_X, Key::ORIGIN_Y], 0.5)) * size;
    let corner = |share: Vec2, radius: f32| (Knot::corner(middle + share * size / 2.0), radius);
    let corners = match pose.kind(path) {
        Kind::ELLIPSE => {
            let ellipse = Path::ellipse(middle, Vec2::NEG_Y * size / 2.0, Vec2::X * size / 2.0);
            ellipse
                .contours
                .into_iter()
                .flat_map(|contour| contour.knots)
                .map(|knot| (knot, 0.0))
                .collect()
        }
        Kind::RECTANGLE => {
            let is_linked = pose.switch(path, Key::CORNERS_LINKED, true);
            let radius = |key| pose.number(path, if is_linked { Key::TOP_LEFT } else { key }, 0.0);
            [
                (-1.0, -1.0, Key::TOP_LEFT),
                (1.0, -1.0, Key::TOP_RIGHT),
                (1.0, 1.0, Key::BOTTOM_RIGHT),
                (-1.0, 1.0, Key::BOTTOM_LEFT),
            ]
            .map(|(x, y, key)| corner(Vec2::new(x, y), radius(key)))
            .into()
        }
        Kind::TRIANGLE => [Vec2::NEG_Y, Vec2::ONE, Vec2::new(-1.0, 1.0)]
            .map(|share| corner(share, 0.0))
            .into(),
        kind @ (Kind::POLYGON | Kind::STAR) => {
            let (is_star, radius) = (
                kind == Kind::STAR,
                pose.number(path, Key::POINT_RADIUS, 0.0),
            );
            let count = pose.whole(path, Key::POINTS, 5).min(MOST_POINTS) << u32::from(is_star);
            let reach = |index: u32| {
                if is_star && index % 2 == 1 {
                    pose.number(path, Key::INNER_RADIUS, 0.5)
                } else {
                    1.0
                }
            };
            let spoke = |index: u32| {
                direction_deg(360.0 * index as f32 / count as f32 - 90.0) * reach(index)
            };
            (0..count)
                .map(|index| corner(spoke(index), radius))
                .collect()
        }
        _ => return free_contour(pose, path),
    };
    placed(
        pose,
        path,
        Contour {
            knots: rounded(corners),
            closed: true,
        },
    )
}

fn placed(pose: &Pose, path: usize, contour: Contour) -> Contour {
    let board_from_path = pose.board_from(path);
    contour.mapped(|point| board_from_path.transform_point2(point))
}

fn free_contour(pose: &Pose, path: usize) -> Contour {
    let skin = pose.skin(path);
    let vertex = |vertex: usize| {
        let point = pose.pair(vertex, [Key::VERTEX_X, Key::VERTEX_Y], 0.0);
        let handle = |angle, length| {
            Vec2::from_angle(pose.number(vertex, angle, 0.0)) * pose.number(vertex, length, 0.0)
        };
        let (way_in, way_out) = match pose.kind(vertex) {
            Kind::STRAIGHT_VERTEX => {
                let point = skin
                    .as_ref()
                    .map_or(point, |skin| skin.moved(pose, vertex, Key::WEIGHTS, point));
                return Some((
                    Knot::corner(point),
                    pose.number(vertex, Key::VERTEX_RADIUS, 0.0),
                ));
            }
            Kind::DETACHED_VERTEX => (
                handle(Key::IN_ANGLE, Key::IN_LENGTH),
                handle(Key::OUT_ANGLE, Key::OUT_LENGTH),
            ),
            Kind::ASYMMETRIC_VERTEX => (
                -handle(Key::ASYMMETRIC_ANGLE, Key::ASYMMETRIC_IN),
                handle(Key::ASYMMETRIC_ANGLE, Key::ASYMMETRIC_OUT),
            ),
            Kind::MIRRORED_VERTEX => {
                let way = handle(Key::MIRRORED_ANGLE, Key::MIRRORED_LENGTH);
                (-way, way)
            }
            _ => return None,
        };
        let [handle_in, point, handle_out] = [
            (point + way_in, Key::IN_WEIGHTS),
            (point, Key::WEIGHTS),
            (point + way_out, Key::OUT_WEIGHTS),
        ]
        .map(|(point, weights)| {
            skin.as_ref()
                .map_or(point, |skin| skin.moved(pose, vertex, weights, point))
        });
        Some((
            Knot {
                handle_in,
                point,
                handle_out,
            },
            0.0,
        ))
    };
    let knots = rounded(pose.children(path).filter_map(vertex).collect());
    let contour = Contour {
        knots,
        closed: pose.switch(path, Key::CLOSED, false),
    };
    if skin.is_some() {
        contour
    } else {
        placed(pose, path, contour)
    }
}

/// Each knot with a radius becomes the two ends of a curve, by the rule that Rive's runtimes have for its handles.
fn rounded(corners: Vec<(Knot, f32)>) -> Vec<Knot> {
    let mut knots = Vec::with_capacity(corners.len());
    for (index, &(knot, radius)) in corners.iter().enumerate() {
        if radius == 0.0 {
            knots.push(knot);
            continue;
        }
        let back = corners[(index + corners.len() - 1) % corners.len()]
            .0
            .handle_out
            - knot.point;
        let on = corners[(index + 1) % corners.len()].0.handle_in - knot.point;
        let reach = radius.abs().min(back.length() / 2.0).min(on.length() / 2.0);
        let (back, on) = (back.normalize_or_zero(), on.normalize_or_zero());
        let angle = libm::atan2f(back.perp_dot(on), back.dot(on)).abs();
        let easing = if angle < FRAC_PI_2 {
            1.0 + libm::cosf(angle)
        } else {
            2.0 - libm::sinf(angle)
        };
        let handle = reach * (4.0 / 3.0 * libm::tanf(angle / 4.0) * easing).min(1.0);
        let (start, end) = (knot.point + back * reach, knot.point + on * reach);
        // A negative radius scoops the corner out, so its handles lie square to the sides.
        let inward = |side: Vec2, other: Vec2| {
            if radius > 0.0 {
                -side
            } else {
                side.perp() * side.perp_dot(other).signum()
            }
        };
        knots.push(Knot {
            handle_out: start + inward(back, on) * handle,
            ..Knot::corner(start)
        });
        knots.push(Knot {
            handle_in: end + inward(on, back) * handle,
            ..Knot::corner(end)
        });
    }
    knots
}
