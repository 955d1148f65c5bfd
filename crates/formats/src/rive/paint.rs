//! Turns an artboard at one frame into art.

use super::feather::Feather;
use super::format::Reader;
use super::names::{Key, Kind, choice};
use super::pose::Pose;
use super::{Film, order, path, trim};
use glam::{Affine2, Vec2};
use reelwright_draw::art::{Brush, FillRule, GradientShape, Group, Node};
use reelwright_draw::nib::{Cap, Join, Nib};
use reelwright_draw::{Blend, ItemId, Path, Region};
use reelwright_spec::limits;
use reelwright_util::Srgba;
use std::collections::BTreeMap;

/// How far a stroke's outline may stray from the true one.
const TOLERANCE_PX: f32 = 0.08;
/// The colour of a paint that gives none.
const UNPAINTED: Srgba = Srgba::rgb(0x747474);

impl Film {
    /// The picture so long after the animation starts, from the origin to `size`, with y down.
    pub fn art(&self, id: ItemId, time_sec: f64, px_per_unit: f32) -> Group {
        let pose = Pose {
            film: self,
            frame: self
                .timing
                .as_ref()
                .map_or(0.0, |timing| timing.frame_at(time_sec)),
        };
        let (painter, mut clips_on) = (
            Painter {
                pose,
                id,
                px_per_unit,
            },
            BTreeMap::<usize, Vec<usize>>::new(),
        );
        for clip in (0..self.parts.len()).filter(|&part| pose.kind(part) == Kind::CLIP) {
            if pose.switch(clip, Key::CLIP_VISIBLE, true) {
                clips_on
                    .entry(self.parts[clip].parent)
                    .or_default()
                    .push(clip);
            }
        }
        let is_shown = |&part: &usize| {
            pose.opacity(part) > 0.0
                && pose.whole(part, Key::DRAWABLE_FLAGS, 0) & choice::HIDDEN == 0
                && !pose.is_collapsed(part)
        };
        let clips_of = |part: usize| -> Vec<usize> {
            let clips = pose
                .lineage(part)
                .chain([0])
                .filter_map(|ancestor| clips_on.get(&ancestor))
                .flatten();
            clips.copied().take(limits::NESTING).collect()
        };
        let shown: Vec<_> = order::drawables(&pose)
            .into_iter()
            .filter(is_shown)
            .map(|part| (part, clips_of(part)))
            .collect();

        let origin = pose.pair(0, [Key::BOARD_ORIGIN_X, Key::BOARD_ORIGIN_Y], 0.0) * self.size;
        let edge = Path::rectangle(-origin, self.size - origin);
        let mut nodes = painter.paints(0, |_| edge.clone());
        for run in shown.chunk_by(|a, b| a.1 == b.1) {
            let drawn = run.iter().flat_map(|&(part, _)| match pose.kind(part) {
                Kind::IMAGE => painter.image(part).unwrap_or_default(),
                _ => painter.paints(part, |clockwise| {
                    path::outline(&pose, part, false, clockwise)
                }),
            });
            let clipped = |nodes: Vec<Node>, &clip: &usize| {
                vec![Node::Group(Group {
                    clip: Some(painter.clip(clip)),
                    ..Group::new(id.nth(clip), nodes)
                })]
            };
            nodes.extend(run[0].1.iter().fold(drawn.collect(), clipped));
        }
        let clip = pose.switch(0, Key::BOARD_CLIPS, true).then_some(edge);
        Group {
            parent_from_group: Affine2::from_translation(origin),
            clip,
            ..Group::new(id, nodes)
        }
    }
}

struct Painter<'a> {
    pose: Pose<'a>,
    id: ItemId,
    px_per_unit: f32,
}

fn blend_of(mode: u32) -> Blend {
    match mode {
        choice::BLEND_SCREEN => Blend::Screen,
        choice::BLEND_MULTIPLY => Blend::Multiply,
        _ => Blend::Alpha,
    }
}

fn longest_axis(transform: Affine2) -> f32 {
    transform
        .matrix2
        .x_axis
        .length()
        .max(transform.matrix2.y_axis.length())
}

impl Painter<'_> {
    fn clip(&self, clip: usize) -> Path {
        let (pose, rule) = (&self.pose, self.pose.whole(clip, Key::CLIP_RULE, 0));
        let source = pose.named(clip, Key::CLIP_SOURCE);
        let path = source
            .map(|source| path::outline(pose, source, true, rule == choice::CLOCKWISE))
            .unwrap_or_default();
        if rule != choice::EVEN_ODD {
            return path;
        }
        Region::enclosed(
            &path.flattened(TOLERANCE_PX / self.px_per_unit),
            FillRule::EvenOdd,
        )
        .path()
    }

    /// Each fill and stroke of a shape or of the artboard. `outline` is told whether its paths must run clockwise.
    fn paints(&self, shape: usize, outline: impl Fn(bool) -> Path) -> Vec<Node> {
        let paints = self
            .pose
            .children(shape)
            .filter(|&child| matches!(self.pose.kind(child), Kind::FILL | Kind::STROKE));
        let visible = paints.filter(|&paint| self.pose.switch(paint, Key::PAINT_VISIBLE, true));
        visible
            .filter_map(|paint| self.paint(shape, paint, &outline).map(Node::Group))
            .collect()
    }

    fn paint(&self, shape: usize, paint: usize, outline: &impl Fn(bool) -> Path) -> Option<Group> {
        let (pose, id, rule) = (
            &self.pose,
            self.id.nth(paint),
            self.pose.whole(paint, Key::FILL_RULE, 0),
        );
        let board_from_shape = pose.board_from(shape);
        // A stroke that keeps its width is drawn on the artboard, and all else in the shape's own space.
        let board_from_own = if pose.switch(paint, Key::STROKE_SCALES, true) {
            board_from_shape
        } else {
            Affine2::IDENTITY
        };
        let own_from_board = Some(board_from_own.inverse()).filter(Affine2::is_finite)?;
        let px_per_unit = self.px_per_unit * longest_axis(board_from_own);
        let mut path = outline(rule == choice::CLOCKWISE)
            .mapped(|point| own_from_board.transform_point2(point));
        if let Some(trim) = pose.child(paint, Kind::TRIM) {
            path = trim::trimmed(pose, trim, &path, TOLERANCE_PX / px_per_unit);
        }
        if pose.kind(paint) == Kind::STROKE {
            path = self.nib(paint).outline(&path, TOLERANCE_PX / px_per_unit);
        }
        let brush = self.brush(
            paint,
            own_from_board * board_from_shape,
            pose.opacity(shape),
        )?;
        let rule = if rule == choice::EVEN_ODD {
            FillRule::EvenOdd
        } else {
            FillRule::NonZero
        };
        let inner = match self.feather(paint, own_from_board) {
            Some(feather) => feather.drawn(id, path, rule, &brush, px_per_unit)?,
            None => Group::new(id, vec![Node::Fill { path, rule, brush }]),
        };
        let blend = match pose.whole(paint, Key::PAINT_BLEND, choice::BLEND_INHERITED) {
            choice::BLEND_INHERITED => pose.whole(shape, Key::BLEND, choice::BLEND_NORMAL),
            own => own,
        };
        Some(Group {
            parent_from_group: board_from_own * inner.parent_from_group,
            blend: blend_of(blend),
            ..inner
        })
    }

    fn nib(&self, stroke: usize) -> Nib {
        let cap = match self.pose.whole(stroke, Key::CAP, 0) {
            choice::ROUND => Cap::Round,
            choice::SQUARE_CAP => Cap::Square,
            _ => Cap::Butt,
        };
        let join = match self.pose.whole(stroke, Key::JOIN, 0) {
            choice::ROUND => Join::Round,
            choice::BEVEL_JOIN => Join::Bevel,
            _ => Join::Mitre,
        };
        Nib {
            width: self.pose.number(stroke, Key::THICKNESS, 1.0),
            cap,
            join,
        }
    }

    fn feather(&self, paint: usize, own_from_board: Affine2) -> Option<Feather> {
        let (pose, feather) = (&self.pose, self.pose.child(paint, Kind::FEATHER)?);
        let offset = pose.pair(feather, [Key::FEATHER_X, Key::FEATHER_Y], 0.0);
        let is_on_board = pose.whole(feather, Key::FEATHER_SPACE, 0) == 0;
        Some(Feather {
            sigma: pose.number(feather, Key::FEATHER_STRENGTH, 12.0).max(0.0) / 2.0,
            offset: if is_on_board {
                own_from_board.transform_vector2(offset)
            } else {
                offset
            },
            is_inner: pose.switch(feather, Key::FEATHER_INNER, false)
                && pose.kind(paint) == Kind::FILL,
        })
    }

    fn brush(&self, paint: usize, own_from_shape: Affine2, opacity: f32) -> Option<Brush> {
        let pose = &self.pose;
        let is_color = |&child: &usize| {
            matches!(
                pose.kind(child),
                Kind::SOLID_COLOR | Kind::LINEAR_GRADIENT | Kind::RADIAL_GRADIENT
            )
        };
        let color = pose.children(paint).find(is_color)?;
        let shape = match pose.kind(color) {
            Kind::LINEAR_GRADIENT => GradientShape::Linear,
            Kind::RADIAL_GRADIENT => GradientShape::Radial,
            _ => {
                return Some(Brush::Solid(
                    pose.color(color, Key::COLOR, UNPAINTED).faded(opacity),
                ));
            }
        };
        let opacity = opacity
            * pose
                .number(color, Key::GRADIENT_OPACITY, 1.0)
                .clamp(0.0, 1.0);
        let stop = |stop: usize| {
            let share = pose.number(stop, Key::STOP_SHARE, 0.0).clamp(0.0, 1.0);
            (
                share,
                pose.color(stop, Key::STOP_COLOR, Srgba::WHITE)
                    .faded(opacity),
            )
        };
        let mut stops: Vec<_> = pose
            .children(color)
            .filter(|&child| pose.kind(child) == Kind::GRADIENT_STOP)
            .map(stop)
            .collect();
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [from, to] = [[Key::START_X, Key::START_Y], [Key::END_X, Key::END_Y]]
            .map(|keys| own_from_shape.transform_point2(pose.pair(color, keys, 0.0)));
        Some(Brush::Gradient {
            shape,
            from,
            to,
            stops,
        })
    }

    /// The whole image, or a piece of it for each triangle of its mesh.
    fn image(&self, image: usize) -> Option<Vec<Node>> {
        let (pose, board_from_image) = (&self.pose, self.pose.board_from(image));
        let (artwork, size) = pose
            .film
            .images
            .get(pose.whole(image, Key::IMAGE_ASSET, u32::MAX) as usize)?
            .as_ref()?;
        let piece = |board_from_uv: Affine2, clip: Option<Path>| {
            let shown_px = board_from_uv
                .matrix2
                .x_axis
                .length()
                .max(board_from_uv.matrix2.y_axis.length() * artwork.aspect);
            let (texture, tint) = (
                artwork.at_width(shown_px * self.px_per_unit),
                Srgba::WHITE.faded(pose.opacity(image)),
            );
            Node::Group(Group {
                parent_from_group: board_from_uv,
                blend: blend_of(pose.whole(image, Key::BLEND, choice::BLEND_NORMAL)),
                clip,
                ..Group::new(self.id.nth(image), vec![Node::Image { texture, tint }])
            })
        };
        let Some(mesh) = pose.child(image, Kind::MESH) else {
            let origin = pose.pair(image, [Key::IMAGE_ORIGIN_X, Key::IMAGE_ORIGIN_Y], 0.5);
            return Some(vec![piece(
                board_from_image
                    * Affine2::from_scale_angle_translation(*size, 0.0, -origin * size),
                None,
            )]);
        };
        let skin = pose.skin(mesh);
        let corner = |vertex: usize| {
            let point = pose.pair(vertex, [Key::VERTEX_X, Key::VERTEX_Y], 0.0);
            let skinned = skin
                .as_ref()
                .map(|skin| skin.moved(pose, vertex, Key::WEIGHTS, point));
            (
                skinned.unwrap_or(board_from_image.transform_point2(point)),
                pose.pair(vertex, [Key::U, Key::V], 0.0),
            )
        };
        let vertices = pose.children(mesh).filter(|&child| {
            matches!(
                pose.kind(child),
                Kind::MESH_VERTEX | Kind::CONTOUR_MESH_VERTEX
            )
        });
        let corners: Vec<_> = vertices.map(corner).collect();
        let mut indices = Reader(pose.film.parts[mesh].record.bytes(Key::TRIANGLES));
        let mut next = || corners.get(indices.whole().ok()? as usize).copied();
        let spanning = |[a, b, c]: [Vec2; 3]| Affine2::from_cols(b - a, c - a, a);
        let pieces =
            std::iter::from_fn(|| Some([next()?, next()?, next()?])).filter_map(|triangle| {
                let (points, uvs) = (
                    triangle.map(|corner| corner.0),
                    triangle.map(|corner| corner.1),
                );
                let board_from_uv = spanning(points) * spanning(uvs).inverse();
                board_from_uv
                    .is_finite()
                    .then(|| piece(board_from_uv, Some(Path::polygon(uvs))))
            });
        Some(pieces.collect())
    }
}
