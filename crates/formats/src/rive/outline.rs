//! Builds the outlines of a Rive artboard's shapes, in the artboard's space, with y down.
//!
//! A shape holds any number of paths, and each becomes one contour. A path is either a list of
//! vertices, or *parametric*: an ellipse, rectangle, triangle, polygon or star that fills a box.

use super::corner::{Vertex, round_corners};
use super::names::{Key, Kind, choice};
use super::pose::Pose;
use super::skin::Skin;
use glam::Vec2;
use reelwright_draw::Path;
use reelwright_draw::path::{Contour, Knot};
use reelwright_util::math::direction_deg;
use reelwright_util::polygon::sides;

/// How many corners a polygon has, or how many points a star: by default, and at most.
pub(super) const DEFAULT_POLYGON_POINTS: u32 = 5;
pub(super) const MAX_POLYGON_POINTS: u32 = 500;

/// How far out a star's inner corners are by default, as a fraction of its outer ones.
const DEFAULT_INNER_RADIUS: f32 = 0.5;

/// What an outline is wanted for, which decides the paths that belong to it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// Shapes inside the shape are left out, since they have paints of their own.
    Paint,
    /// Every path under the component counts.
    Clip,
}

/// The visible paths under a component. `fill_rule` is Rive's code for the rule, as in [`choice`].
pub(super) fn outline(pose: &Pose, owner: usize, purpose: Purpose, fill_rule: u32) -> Path {
    let belongs = |&child: &usize| purpose == Purpose::Clip || pose.kind(child) != Kind::SHAPE;

    let mut contours = Vec::new();
    let mut stack = vec![owner];
    while let Some(component) = stack.pop() {
        stack.extend(pose.children(component).rev().filter(belongs));
        if !pose.kind(component).is_path() || is_hidden(pose, component) {
            continue;
        }

        // The draw list has no clockwise rule. The non-zero rule stands in for it once every path
        // runs clockwise and every hole the other way.
        let mut contour = contour(pose, component);
        if fill_rule == choice::CLOCKWISE
            && is_clockwise(&contour) == pose.flag(component, Key::IS_HOLE, false)
        {
            contour = contour.reversed();
        }
        if contour.knots.len() > 1 {
            contours.push(contour);
        }
    }
    Path { contours }
}

fn is_hidden(pose: &Pose, path: usize) -> bool {
    pose.whole(path, Key::PATH_FLAGS, 0) & choice::HIDDEN != 0 || pose.is_hidden_by_solo(path)
}

/// Tests the sign of the area (by the shoelace formula) of the polygon through the contour's points
/// and handles.
fn is_clockwise(contour: &Contour) -> bool {
    let points: Vec<_> = contour
        .knots
        .iter()
        .flat_map(|knot| [knot.handle_in, knot.point, knot.handle_out])
        .collect();
    let twice_area: f32 = sides(&points).map(|(from, to)| from.perp_dot(to)).sum();
    twice_area >= 0.0
}

fn contour(pose: &Pose, path: usize) -> Contour {
    let is_parametric = pose.kind(path) != Kind::POINTS_PATH;
    let skin = if is_parametric {
        None
    } else {
        Skin::of(pose, path)
    };
    let vertices = if is_parametric {
        ParametricPath::new(pose, path).vertices()
    } else {
        let read = |vertex| read_vertex(pose, vertex, skin.as_ref());
        pose.children(path).filter_map(read).collect()
    };
    let contour = Contour {
        knots: round_corners(&vertices),
        closed: is_parametric || pose.flag(path, Key::CLOSED, false),
    };

    // A skin has already put the vertices in the artboard's space.
    if skin.is_some() {
        return contour;
    }
    let board_from_path = pose.board_from(path);
    contour.mapped(|point| board_from_path.transform_point2(point))
}

/// A parametric path, and the box that it fills in its own space.
struct ParametricPath<'a> {
    pose: Pose<'a>,
    path: usize,
    centre: Vec2,
    size: Vec2,
}

impl<'a> ParametricPath<'a> {
    fn new(pose: &Pose<'a>, path: usize) -> ParametricPath<'a> {
        let size = pose.vector(path, [Key::WIDTH, Key::HEIGHT], 0.0);
        let origin_fraction = pose.vector(path, [Key::ORIGIN_X, Key::ORIGIN_Y], 0.5);
        ParametricPath {
            pose: *pose,
            path,
            centre: (0.5 - origin_fraction) * size,
            size,
        }
    }

    fn vertices(&self) -> Vec<Vertex> {
        match self.pose.kind(self.path) {
            Kind::ELLIPSE => self.ellipse(),
            Kind::RECTANGLE => self.rectangle(),
            Kind::TRIANGLE => vec![
                self.corner(Vec2::NEG_Y, 0.0),
                self.corner(Vec2::ONE, 0.0),
                self.corner(Vec2::new(-1.0, 1.0), 0.0),
            ],
            _ => self.polygon_or_star(),
        }
    }

    /// A corner at a position that runs from -1 to 1 across the box.
    fn corner(&self, position: Vec2, radius: f32) -> Vertex {
        Vertex::corner(self.centre + position * self.size / 2.0, radius)
    }

    /// It starts at the top and runs clockwise, which shows when it is trimmed.
    fn ellipse(&self) -> Vec<Vertex> {
        let to_top = Vec2::NEG_Y * self.size / 2.0;
        let to_right = Vec2::X * self.size / 2.0;
        let contours = Path::ellipse(self.centre, to_top, to_right).contours;
        let knots = contours.into_iter().flat_map(|contour| contour.knots);
        knots.map(Vertex::unrounded).collect()
    }

    fn rectangle(&self) -> Vec<Vertex> {
        let is_linked = self.pose.flag(self.path, Key::CORNERS_LINKED, true);
        let radius = |own_key| {
            let key = if is_linked { Key::TOP_LEFT } else { own_key };
            self.pose.number(self.path, key, 0.0)
        };
        vec![
            self.corner(Vec2::new(-1.0, -1.0), radius(Key::TOP_LEFT)),
            self.corner(Vec2::new(1.0, -1.0), radius(Key::TOP_RIGHT)),
            self.corner(Vec2::new(1.0, 1.0), radius(Key::BOTTOM_RIGHT)),
            self.corner(Vec2::new(-1.0, 1.0), radius(Key::BOTTOM_LEFT)),
        ]
    }

    /// A star is a polygon with twice as many corners, of which every other one is pulled in.
    fn polygon_or_star(&self) -> Vec<Vertex> {
        let Self { pose, path, .. } = *self;
        let is_star = pose.kind(path) == Kind::STAR;
        let points = pose.whole(path, Key::POINTS, DEFAULT_POLYGON_POINTS);
        let points = points.min(MAX_POLYGON_POINTS);
        let count = if is_star { 2 * points } else { points };
        let corner_radius = pose.number(path, Key::POINT_RADIUS, 0.0);
        let inner_radius = pose.number(path, Key::INNER_RADIUS, DEFAULT_INNER_RADIUS);

        let mut vertices = Vec::with_capacity(count as usize);
        for index in 0..count {
            // The first corner is at the top.
            let direction = direction_deg(360.0 * index as f32 / count as f32 - 90.0);
            let is_inner = is_star && index % 2 == 1;
            let distance = if is_inner { inner_radius } else { 1.0 };
            vertices.push(self.corner(direction * distance, corner_radius));
        }
        vertices
    }
}

/// A vertex of a path, in the path's space, or in the artboard's if there is a skin. Gives `None`
/// for a child of the path that is not a vertex.
fn read_vertex(pose: &Pose, vertex: usize, skin: Option<&Skin>) -> Option<Vertex> {
    let deform = |weights_key, point| match skin {
        Some(skin) => skin.deform(vertex, weights_key, point),
        None => point,
    };
    let point = pose.vector(vertex, [Key::VERTEX_X, Key::VERTEX_Y], 0.0);
    if pose.kind(vertex) == Kind::STRAIGHT_VERTEX {
        let radius = pose.number(vertex, Key::VERTEX_RADIUS, 0.0);
        return Some(Vertex::corner(deform(Key::WEIGHTS, point), radius));
    }

    let [to_handle_in, to_handle_out] = handle_offsets(pose, vertex)?;
    Some(Vertex::unrounded(Knot {
        handle_in: deform(Key::IN_WEIGHTS, point + to_handle_in),
        point: deform(Key::WEIGHTS, point),
        handle_out: deform(Key::OUT_WEIGHTS, point + to_handle_out),
    }))
}

/// The offsets from a curved vertex to its incoming and its outgoing Bézier handle.
fn handle_offsets(pose: &Pose, vertex: usize) -> Option<[Vec2; 2]> {
    let polar = |angle_key, length_key| {
        let direction = Vec2::from_angle(pose.number(vertex, angle_key, 0.0));
        direction * pose.number(vertex, length_key, 0.0)
    };
    match pose.kind(vertex) {
        Kind::DETACHED_VERTEX => Some([
            polar(Key::IN_ANGLE, Key::IN_LENGTH),
            polar(Key::OUT_ANGLE, Key::OUT_LENGTH),
        ]),
        Kind::ASYMMETRIC_VERTEX => Some([
            -polar(Key::ASYMMETRIC_ANGLE, Key::ASYMMETRIC_IN),
            polar(Key::ASYMMETRIC_ANGLE, Key::ASYMMETRIC_OUT),
        ]),
        Kind::MIRRORED_VERTEX => {
            let outgoing = polar(Key::MIRRORED_ANGLE, Key::MIRRORED_LENGTH);
            Some([-outgoing, outgoing])
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rive::format::Record;
    use crate::rive::test_file::{artboard_of, child_of};

    /// A parametric path 20 wide and 10 high.
    fn path_in(parent: u32, kind: Kind) -> Record {
        child_of(parent, kind)
            .with(Key::WIDTH, 20.0)
            .with(Key::HEIGHT, 10.0)
    }

    /// The outline of the first component.
    fn first_outline(components: &[Record], purpose: Purpose, fill_rule: u32) -> Path {
        outline(
            &Pose::at(&artboard_of(components), 0.0),
            1,
            purpose,
            fill_rule,
        )
    }

    #[test]
    fn a_rectangle_is_placed_by_its_origin_and_its_shape() {
        let components = [
            child_of(0, Kind::SHAPE).with(Key::X, 50.0),
            path_in(1, Kind::RECTANGLE).with(Key::ORIGIN_X, 0.0),
        ];
        let bounds = first_outline(&components, Purpose::Paint, 0).bounds();
        assert_eq!(bounds, Some((Vec2::new(50.0, -5.0), Vec2::new(70.0, 5.0))));
    }

    #[test]
    fn the_paths_of_an_inner_shape_count_only_for_a_clip() {
        let components = [
            child_of(0, Kind::SHAPE),
            child_of(1, Kind::SHAPE),
            path_in(2, Kind::STAR),
        ];
        assert!(
            first_outline(&components, Purpose::Paint, 0)
                .contours
                .is_empty()
        );

        let clip = first_outline(&components, Purpose::Clip, 0);
        assert_eq!(clip.contours[0].knots.len(), 10);
    }

    #[test]
    fn the_clockwise_rule_reverses_holes() {
        let components = [
            child_of(0, Kind::SHAPE),
            path_in(1, Kind::ELLIPSE),
            path_in(1, Kind::TRIANGLE).with(Key::IS_HOLE, true),
        ];
        let path = first_outline(&components, Purpose::Paint, choice::CLOCKWISE);
        assert!(path.contours.iter().map(is_clockwise).eq([true, false]));
    }
}
