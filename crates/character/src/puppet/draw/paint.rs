//! Turns the shapes of a drawing into vector art on the card.

use crate::art::picture_nodes;
use crate::design::mark::PictureTriangle;
use crate::design::pen::Pen;
use crate::design::shading::toned;
use crate::puppet::parts::Line;
use crate::puppet::role::{Section, Segment};
use crate::puppet::shapes::{Art, Bounds, Leaf};
use glam::{Affine2, Vec2, Vec3};
use reelwright_draw::art::{Brush, FillRule, Group, Node};
use reelwright_draw::path::Knot;
use reelwright_draw::stroke::{Cap, Join, StrokeStyle};
use reelwright_draw::{ItemId, Path};
use reelwright_formats::layers::{Image, Paint, Shape, Stroke};
use reelwright_util::Srgba;
use std::cell::Cell;

/// A handle is carried by how the warp changes over this share of its length.
const HANDLE_PROBE: f32 = 0.25;
/// How far the outline of a line may stray, in pixels.
const STROKE_TOLERANCE_PX: f32 = 0.1;
/// An image that bends is cut into this many cells along its longer side, and half as many across.
const IMAGE_CELLS: usize = 8;

/// Takes points of the drawing to the card.
pub type Warp<'a> = &'a dyn Fn(Vec2) -> Vec2;

pub struct Painter<'a> {
    pub id: ItemId,
    pub pen: &'a Pen,
    /// The light on all that is not in shadow.
    pub tone: Vec3,
    /// How much wider lines are on the card than they were drawn.
    pub line_scale: f32,
    /// Around all that has been painted.
    pub bounds: Cell<Option<Bounds>>,
}

impl Painter<'_> {
    pub fn group(&self, nodes: Vec<Node>) -> Group {
        Group::new(self.id, nodes)
    }

    pub fn clipped(&self, clip: Path, clip_rule: FillRule, nodes: Vec<Node>) -> Node {
        Node::Group(Group {
            clip: Some(clip),
            clip_rule,
            ..self.group(nodes)
        })
    }

    pub fn boiled(&self, point_m: Vec2) -> Vec2 {
        match self.pen.boils() {
            true => point_m + self.pen.boil_offset_m(point_m),
            false => point_m,
        }
    }

    pub fn warped(&self, path: &Path, warp: Warp) -> Path {
        let mut path = path.clone();
        for knot in path.contours.iter_mut().flat_map(|it| &mut it.knots) {
            let warped_m = warp(knot.point);
            let point = self.boiled(warped_m);
            let handle = |handle_m: Vec2| match handle_m == knot.point {
                true => point,
                false => {
                    let probe_m = warp(knot.point.lerp(handle_m, HANDLE_PROBE));
                    point + (probe_m - warped_m) / HANDLE_PROBE
                }
            };
            *knot = Knot {
                handle_in: handle(knot.handle_in),
                point,
                handle_out: handle(knot.handle_out),
            };
        }
        path
    }

    pub fn fill(&self, path: &Path, color: Srgba, warp: Warp) -> Node {
        let path = self.warped(path, warp);
        self.include(path.bounds(), 0.0);
        Node::fill(path, toned(color, self.tone))
    }

    pub fn line(&self, path: &Path, line: Line, warp: Warp) -> Node {
        let path = self.warped(path, warp);
        let width_m = line.width_m * self.line_scale;
        self.include(path.bounds(), width_m);
        Node::Stroke {
            path,
            width_px: width_m * self.pen.resolution.px_per_m,
            color: toned(line.color, self.tone),
        }
    }

    /// Paints shapes in order, within the effects of their layers.
    pub fn leaves(&self, leaves: &[&(Segment, Leaf)], warp: Warp) -> Vec<Node> {
        self.leaves_at(0, leaves, warp)
    }

    fn leaves_at(&self, depth: usize, leaves: &[&(Segment, Leaf)], warp: Warp) -> Vec<Node> {
        let layer_of = |leaf: &Leaf| leaf.effects.get(depth).map(|effect| effect.layer);
        let mut nodes = Vec::new();
        for run in leaves.chunk_by(|a, b| layer_of(&a.1) == layer_of(&b.1)) {
            let Some(effect) = run[0].1.effects.get(depth) else {
                for (segment, leaf) in run {
                    match &leaf.art {
                        Art::Shape(shape) => self.shape(shape, leaf.bounds, warp, &mut nodes),
                        Art::Image(image) => self.image(image, *segment, warp, &mut nodes),
                    }
                }
                continue;
            };
            let mut inner = self.leaves_at(depth + 1, run, warp);
            for clip in &effect.clips {
                inner = vec![self.clipped(self.warped(&clip.path, warp), clip.rule, inner)];
            }
            nodes.push(Node::Group(Group {
                opacity: effect.opacity,
                blend: effect.blend,
                ..self.group(inner)
            }));
        }
        nodes
    }

    fn shape(&self, shape: &Shape, drawn: Bounds, warp: Warp, nodes: &mut Vec<Node>) {
        let path = self.warped(&shape.path, warp);
        let width_m = shape.stroke.as_ref().map_or(0.0, |it| it.style.width) * self.line_scale;
        self.include(path.bounds(), width_m);
        if let Some((paint, rule)) = &shape.fill {
            nodes.push(self.painted(path.clone(), *rule, paint, drawn, warp));
        }
        let Some(Stroke { style, paint }) = &shape.stroke else {
            return;
        };
        let px_per_m = self.pen.resolution.px_per_m;
        let has_ends = path.contours.iter().any(|contour| !contour.closed);
        let is_round = style.join == Join::Round && (style.cap == Cap::Round || !has_ends);
        nodes.push(match paint.brush {
            Brush::Solid(color) if is_round => Node::Stroke {
                path,
                width_px: width_m * px_per_m,
                color: toned(color, self.tone),
            },
            _ => {
                let style = StrokeStyle {
                    width: width_m,
                    ..*style
                };
                let outline = style.outline(&path, STROKE_TOLERANCE_PX / px_per_m);
                self.painted(outline, FillRule::NonZero, paint, drawn, warp)
            }
        });
    }

    fn painted(
        &self,
        path: Path,
        rule: FillRule,
        paint: &Paint,
        drawn: Bounds,
        warp: Warp,
    ) -> Node {
        let mut brush = paint.brush.clone();
        let stops = match &mut brush {
            Brush::Solid(color) => {
                *color = toned(*color, self.tone);
                return Node::Fill { path, rule, brush };
            }
            Brush::Gradient { stops, .. } => stops,
        };
        for (_, color) in stops {
            *color = toned(*color, self.tone);
        }
        let card_from_brush = nearest_affine(drawn, warp) * paint.drawing_from_brush;
        let brush_from_card = card_from_brush.inverse();
        if !brush_from_card.is_finite() {
            return Node::Fill {
                path,
                rule,
                brush: Brush::Solid(brush.color_at(Vec2::ZERO)),
            };
        }
        let path = path.mapped(|point_m| brush_from_card.transform_point2(point_m));
        Node::Group(Group {
            parent_from_group: card_from_brush,
            ..self.group(vec![Node::Fill { path, rule, brush }])
        })
    }

    fn image(&self, image: &Image, segment: Segment, warp: Warp, nodes: &mut Vec<Node>) {
        let px_per_m = self.pen.resolution.px_per_m;
        let size_m = image.drawing_from_image.matrix2;
        let width_px = size_m.x_axis.length() * self.line_scale * px_per_m;
        let texture = image.artwork.at_width(width_px);
        let tint = toned(Srgba::WHITE, self.tone);
        let place = |uv: Vec2| warp(image.drawing_from_image.transform_point2(uv));
        let bends = matches!(
            segment,
            Segment::Spread | Segment::Limb(_, Section::Whole | Section::Attached)
        );
        if !bends {
            let whole = Bounds {
                min: Vec2::ZERO,
                max: Vec2::ONE,
            };
            let parent_from_group = nearest_affine(whole, &place);
            let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
            self.include_points(corners.map(|uv| parent_from_group.transform_point2(uv)));
            nodes.push(Node::Group(Group {
                parent_from_group,
                ..self.group(vec![Node::Image { texture, tint }])
            }));
            return;
        }
        let is_wide = size_m.x_axis.length() > size_m.y_axis.length();
        let [columns, rows] = match is_wide {
            true => [IMAGE_CELLS, IMAGE_CELLS / 2],
            false => [IMAGE_CELLS / 2, IMAGE_CELLS],
        };
        let cell_size = Vec2::new(columns as f32, rows as f32).recip();
        let mut triangles = Vec::new();
        for cell in 0..columns * rows {
            let corner = Vec2::new((cell % columns) as f32, (cell / columns) as f32);
            for side in [Vec2::X, Vec2::Y] {
                let uvs = [Vec2::ZERO, side, Vec2::ONE].map(|it| (corner + it) * cell_size);
                let points_m = uvs.map(place);
                self.include_points(points_m);
                triangles.push(PictureTriangle { uvs, points_m });
            }
        }
        nodes.extend(picture_nodes(self.id, &texture, &triangles, tint, px_per_m));
    }

    fn include_points(&self, points_m: impl IntoIterator<Item = Vec2>) {
        self.include(Bounds::around(points_m).map(|it| (it.min, it.max)), 0.0);
    }

    fn include(&self, corners_m: Option<(Vec2, Vec2)>, margin_m: f32) {
        let added = corners_m.map(|(min, max)| Bounds { min, max }.grown(margin_m));
        let both = self.bounds.get().into_iter().chain(added);
        self.bounds.set(both.reduce(Bounds::union));
    }
}

/// An affine transform that does much as a warp does within some bounds.
fn nearest_affine(bounds: Bounds, warp: Warp) -> Affine2 {
    let centre = bounds.centre();
    let size = bounds
        .size()
        .max(Vec2::splat(bounds.size().max_element() * HANDLE_PROBE));
    let ends = [Vec2::X, Vec2::Y].map(|axis| [-0.5, 0.5].map(|it| warp(centre + axis * size * it)));
    let [x_axis, y_axis] = [0, 1].map(|axis| (ends[axis][1] - ends[axis][0]) / size[axis]);
    let middle = ends.into_iter().flatten().sum::<Vec2>() / 4.0;
    Affine2::from_cols(x_axis, y_axis, middle) * Affine2::from_translation(-centre)
}
