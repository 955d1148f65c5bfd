//! Turns the fills and strokes of a Rive shape, its *paints*, into nodes of the draw list.
//!
//! Outlines arrive in *board* space, which is the artboard's. Each paint is worked out in a *path*
//! space, and its group carries the transform back. That is normally the shape's own space, so that
//! a stroke's width and a feather's blur are scaled and skewed with the shape.

use super::brush::brush;
use super::component::ROOT;
use super::feather::Feather;
use super::names::{Key, Kind, choice};
use super::outline::{Purpose, outline};
use super::pose::Pose;
use super::trim::Trim;
use glam::{Affine2, Vec2};
use reelwright_draw::art::{FillRule, Group, Node};
use reelwright_draw::stroke::{Cap, Join, StrokeStyle};
use reelwright_draw::{Blend, ItemId, Path};

/// How far the straight segments that stand for a curve may stray from it on screen.
const TOLERANCE_PX: f32 = 0.08;

/// Draws the components of one artboard on one frame.
pub(super) struct Painter<'a> {
    pub pose: Pose<'a>,
    /// The id of the whole artboard, from which each component's is derived.
    pub id: ItemId,
    /// How large a unit of board space is on screen.
    pub px_per_unit: f32,
}

impl Painter<'_> {
    /// How far the origin of board space is from the artboard's top left corner.
    pub fn origin(&self) -> Vec2 {
        let keys = [Key::BOARD_ORIGIN_X, Key::BOARD_ORIGIN_Y];
        self.pose.vector(ROOT, keys, 0.0) * self.pose.artboard.size
    }

    /// The artboard's rectangle, in board space.
    pub fn border(&self) -> Path {
        let origin = self.origin();
        Path::rectangle(-origin, self.pose.artboard.size - origin)
    }

    /// A node for each visible paint of a shape. The paints of the root are the background.
    pub fn paints(&self, shape: usize) -> Vec<Node> {
        self.pose
            .children_of_kind(shape, &[Kind::FILL, Kind::STROKE])
            .filter(|&paint| self.pose.flag(paint, Key::PAINT_VISIBLE, true))
            .filter_map(|paint| self.paint(shape, paint))
            .map(Node::Group)
            .collect()
    }

    /// Gives `None` if there is nothing to draw, as when the shape is scaled to nothing.
    fn paint(&self, shape: usize, paint: usize) -> Option<Group> {
        let pose = &self.pose;
        let board_from_shape = pose.board_from(shape);
        // A stroke that keeps its width whatever the shape's scale is worked out in board space.
        let board_from_path = if pose.flag(paint, Key::STROKE_SCALES, true) {
            board_from_shape
        } else {
            Affine2::IDENTITY
        };
        let path_from_board = Some(board_from_path.inverse()).filter(Affine2::is_finite)?;
        let px_per_unit = self.px_per_unit * largest_scale(board_from_path);

        let path = self.painted_area(shape, paint, path_from_board, TOLERANCE_PX / px_per_unit);
        let path_from_shape = path_from_board * board_from_shape;
        let brush = brush(pose, paint, path_from_shape, pose.opacity(shape))?;
        let rule = fill_rule_from_code(pose.whole(paint, Key::FILL_RULE, 0));

        let id = self.id.nth(paint);
        let mut group = match Feather::of(pose, paint, path_from_board) {
            Some(feather) => feather.fill(id, path, rule, &brush, px_per_unit)?,
            None => Group::new(id, vec![Node::Fill { path, rule, brush }]),
        };
        group.parent_from_group = board_from_path * group.parent_from_group;
        group.blend = match pose.whole(paint, Key::PAINT_BLEND, choice::BLEND_INHERITED) {
            choice::BLEND_INHERITED => self.blend_of(shape),
            mode => blend_from_mode(mode),
        };
        Some(group)
    }

    /// The outline of what a fill or a stroke covers, in path space.
    fn painted_area(
        &self,
        shape: usize,
        paint: usize,
        path_from_board: Affine2,
        tolerance: f32,
    ) -> Path {
        let pose = &self.pose;
        let on_board = if shape == ROOT {
            self.border()
        } else {
            let fill_rule = pose.whole(paint, Key::FILL_RULE, 0);
            outline(pose, shape, Purpose::Paint, fill_rule)
        };

        let mut path = on_board.mapped(|point| path_from_board.transform_point2(point));
        if let Some(trim) = pose.last_child(paint, Kind::TRIM) {
            path = Trim::new(pose, trim).apply(&path, tolerance);
        }
        if pose.kind(paint) == Kind::STROKE {
            path = stroke_style(pose, paint).outline(&path, tolerance);
        }
        path
    }

    /// A group of nodes, which are in board space, inside a clip.
    pub fn clipped(&self, clip: usize, nodes: Vec<Node>) -> Group {
        let rule = self.pose.whole(clip, Key::CLIP_RULE, 0);
        let path = match self.pose.reference(clip, Key::CLIP_SOURCE) {
            Some(source) => outline(&self.pose, source, Purpose::Clip, rule),
            None => Path::default(),
        };
        Group {
            clip: Some(path),
            clip_rule: fill_rule_from_code(rule),
            ..Group::new(self.id.nth(clip), nodes)
        }
    }

    /// The blend mode of a shape or an image.
    pub fn blend_of(&self, drawable: usize) -> Blend {
        blend_from_mode(self.pose.whole(drawable, Key::BLEND, choice::BLEND_NORMAL))
    }
}

/// [`outline`] winds the paths of the clockwise rule so that the non-zero rule can stand in for it.
fn fill_rule_from_code(code: u32) -> FillRule {
    match code {
        choice::EVEN_ODD => FillRule::EvenOdd,
        _ => FillRule::NonZero,
    }
}

/// Modes that the draw list lacks are drawn as normal. Loading has warned of them.
fn blend_from_mode(mode: u32) -> Blend {
    match mode {
        choice::BLEND_SCREEN => Blend::Screen,
        choice::BLEND_MULTIPLY => Blend::Multiply,
        _ => Blend::Alpha,
    }
}

/// The larger of a transform's scale factors along its two axes.
fn largest_scale(transform: Affine2) -> f32 {
    let axes = transform.matrix2;
    axes.x_axis.length().max(axes.y_axis.length())
}

fn stroke_style(pose: &Pose, stroke: usize) -> StrokeStyle {
    StrokeStyle {
        width: pose.number(stroke, Key::THICKNESS, 1.0),
        cap: match pose.whole(stroke, Key::CAP, 0) {
            choice::ROUND => Cap::Round,
            choice::SQUARE_CAP => Cap::Square,
            _ => Cap::Butt,
        },
        join: match pose.whole(stroke, Key::JOIN, 0) {
            choice::ROUND => Join::Round,
            choice::BEVEL_JOIN => Join::Bevel,
            _ => Join::Mitre,
        },
    }
}
