//! Lowers (converts) a tree of vector art to the polygons that back ends draw.
//!
//! Fills are cut into simple pieces, and gradients become textures. Clipping works like a
//! stencil buffer: a clip's shape is drawn before its group to raise the *clip level*, and after
//! the group to reduce the level again. A translucent group is *isolated*: it is drawn on a layer
//! of its own, which is then blended as one picture.

use super::art_space::ArtSpace;
use super::builder::LayerBuilder;
use super::clip::Frustum;
use super::corner::Corner;
use super::fill;
use super::layer::{Layer, TargetLayers};
use super::paint::{ClipStep, DrawState, Paint};
use super::strips::Pieces;
use super::stroke::RoundPen;
use crate::art::{Art, Brush, Filter, GradientShape, Group, Node, gradient_color};
use crate::frame::{Blend, Depth};
use crate::path::{FillRule, Path, segment_count};
use crate::picture::{Picture, Texture};
use crate::tessellate::Tessellator;
use glam::{DVec2, Mat3, Vec2, Vec4};
use reelwright_util::polygon::sides;
use reelwright_util::{PremulRgba, SizePx, Srgba};
use std::mem;
use std::sync::Arc;

/// Lines are first clipped this far outside the picture, so that the cut itself never shows.
const CLIP_MARGIN_PX: f64 = 1.0;
/// The width of the texture that holds a gradient's colours.
const GRADIENT_TEXELS: u32 = 256;

/// The layer that shows `art`. The layers of its isolated groups are added to `layers`.
pub(super) fn lower(art: &Art, targets: &TargetLayers, layers: &mut Vec<Layer>) -> Layer {
    let mut painter = Painter {
        size: art.size,
        builder: LayerBuilder::new(art.size),
        clip_level: 0,
        targets,
        layers,
        tessellator: Tessellator::default(),
    };
    painter.group(&art.root, ArtSpace::of(art));
    painter.builder.finish()
}

/// How a shape or a picture is combined with what is beneath it.
#[derive(Clone, Copy, PartialEq)]
struct Compositing {
    opacity: f32,
    blend: Blend,
}

impl Compositing {
    const NORMAL: Compositing = Compositing {
        opacity: 1.0,
        blend: Blend::Alpha,
    };

    /// Art may have transparent parts, so a request for [`Blend::Opaque`] gets [`Blend::Alpha`].
    fn new(opacity: f32, blend: Blend) -> Compositing {
        let blend = if blend == Blend::Opaque {
            Blend::Alpha
        } else {
            blend
        };
        Compositing { opacity, blend }
    }
}

/// Walks the tree, and adds each node's polygons to the layer in progress.
struct Painter<'a> {
    size: SizePx,
    builder: LayerBuilder,
    /// How many clips enclose the current node, within the layer in progress.
    clip_level: u8,
    targets: &'a TargetLayers,
    /// The frame's finished layers.
    layers: &'a mut Vec<Layer>,
    tessellator: Tessellator,
}

impl Painter<'_> {
    fn group(&mut self, group: &Group, parent: ArtSpace) {
        let space = parent.inside(group);
        let compositing = Compositing::new(group.opacity, group.blend);

        // One shape cannot overlap itself, so it can take the group's opacity and blend directly.
        let is_one_shape = matches!(group.nodes[..], [Node::Fill { .. } | Node::Image { .. }]);
        if compositing == Compositing::NORMAL || is_one_shape {
            self.group_contents(group, space, compositing);
        } else {
            self.isolate(compositing, |painter| {
                painter.group_contents(group, space, Compositing::NORMAL)
            });
        }
    }

    /// Draws a group's nodes inside its clip.
    fn group_contents(&mut self, group: &Group, space: ArtSpace, compositing: Compositing) {
        let clip = group
            .clip
            .as_ref()
            .map(|path| self.pieces(path, group.clip_rule, space));
        if let Some(clip) = &clip {
            self.step_clip(clip, ClipStep::Enter);
            self.clip_level = self.clip_level.wrapping_add(1);
        }

        for node in &group.nodes {
            self.node(node, space, compositing);
        }

        if let Some(clip) = &clip {
            self.step_clip(clip, ClipStep::Leave);
            self.clip_level = self.clip_level.wrapping_sub(1);
        }
    }

    /// Draws one node. Only a fill or an image is ever given other than normal `compositing`.
    fn node(&mut self, node: &Node, space: ArtSpace, compositing: Compositing) {
        match *node {
            Node::Group(ref group) => self.group(group, space),
            Node::Fill {
                ref path,
                rule,
                ref brush,
            } => self.fill(path, rule, brush, space, compositing),
            Node::Stroke {
                ref path,
                width_px,
                color,
            } => self.stroke(path, width_px, color, space),
            Node::Image { ref texture, tint } => {
                self.begin_texture(texture.clone(), GradientShape::Linear, tint, compositing);
                let unit_square = Path::rectangle(Vec2::ZERO, Vec2::ONE);
                self.add_textured(&unit_square, FillRule::NonZero, Mat3::IDENTITY, space);
            }
            Node::Target {
                name,
                opacity,
                blend,
                filter,
            } => {
                if let Some(&index) = self.targets.get(&name) {
                    self.begin_layer(index, filter, Compositing::new(opacity, blend));
                    self.builder
                        .add_rectangle(DVec2::ZERO, self.builder.size_px());
                }
            }
        }
    }

    /// Runs `draw` on a new layer, and then composites that layer as one picture. Parts that
    /// overlap then do not show through one another.
    fn isolate(&mut self, compositing: Compositing, draw: impl FnOnce(&mut Self)) {
        let outer_builder = mem::replace(&mut self.builder, LayerBuilder::new(self.size));
        let outer_clip_level = mem::take(&mut self.clip_level);
        draw(self);
        self.clip_level = outer_clip_level;
        let mut layer = mem::replace(&mut self.builder, outer_builder).finish();

        if layer.corners.is_empty() {
            return;
        }
        let corners_px = || layer.corners.iter().map(Corner::position_px);
        let min_px = corners_px().fold(DVec2::MAX, DVec2::min).floor();
        let max_px = corners_px().fold(DVec2::MIN, DVec2::max).ceil();

        // Nothing reads the layer past its last corner. Cropping it there saves much time and
        // memory for something small, such as a line of text.
        layer.size = SizePx::new((max_px.x as u32).max(1), (max_px.y as u32).max(1));
        self.layers.push(layer);

        self.begin_layer(self.layers.len() - 1, Filter::None, compositing);
        self.builder.add_rectangle(min_px, max_px);
    }

    fn fill(
        &mut self,
        path: &Path,
        rule: FillRule,
        brush: &Brush,
        space: ArtSpace,
        compositing: Compositing,
    ) {
        match *brush {
            Brush::Solid(color) => {
                self.begin_solid(color, compositing);
                let pieces = self.pieces(path, rule, space);
                self.add_plain(&pieces);
            }
            Brush::Gradient {
                shape,
                from,
                to,
                ref stops,
            } => {
                let texture = Arc::new(gradient_texture(stops));
                self.begin_texture(texture, shape, Srgba::WHITE, compositing);

                // Texture coordinates are (0, 0) at `from`, and (1, 0) at `to`.
                let axis = to - from;
                let local_from_uv =
                    Mat3::from_cols(axis.extend(0.0), axis.perp().extend(0.0), from.extend(1.0));
                self.add_textured(path, rule, local_from_uv, space);
            }
        }
    }

    fn stroke(&mut self, path: &Path, width_px: f32, color: Srgba, space: ArtSpace) {
        // A stroke's polygons overlap, so a translucent one is drawn opaque and faded as a whole.
        if color.alpha() < 1.0 {
            let compositing = Compositing::new(color.alpha(), Blend::Alpha);
            self.isolate(compositing, |painter| {
                painter.stroke(path, width_px, color.opaque(), space)
            });
            return;
        }
        if width_px <= 0.0 {
            return;
        }

        self.begin_solid(color, Compositing::NORMAL);
        let pen = RoundPen::new(width_px.into(), space.join_tolerance_px().into());
        let frustum = Frustum::new(self.size, f64::from(width_px) + CLIP_MARGIN_PX);
        for contour in &path.contours {
            let points = space.project(contour);
            let segments: Vec<_> = sides(&points)
                .take(segment_count(points.len(), contour.closed))
                .filter_map(|(from, to)| frustum.clip_segment([from, to]))
                .filter_map(|[from, to]| {
                    pen.segment(from.truncate() / from.z, to.truncate() / to.z)
                })
                .collect();
            pen.draw(&segments, &mut self.builder);
        }
    }

    /// Adds the inside of a path, with texture coordinates, to the current batch.
    fn add_textured(&mut self, path: &Path, rule: FillRule, local_from_uv: Mat3, space: ArtSpace) {
        let target_from_uv = space.target_from_local * local_from_uv.as_dmat3();
        if target_from_uv.determinant() == 0.0 {
            return;
        }

        // The inverse takes a pixel to `(u·q, v·q, q)`, which is linear across the screen even when
        // the art is in perspective.
        let uv_from_target = target_from_uv.inverse();
        let varying_at = |corner_px: DVec2| {
            (uv_from_target * corner_px.extend(1.0))
                .as_vec3()
                .extend(0.0)
        };
        for piece in self.pieces(path, rule, space).iter() {
            self.builder.add_unclipped(piece, varying_at);
        }
    }

    /// Adds pieces with no varying to the current batch.
    fn add_plain(&mut self, pieces: &Pieces) {
        for piece in pieces.iter() {
            self.builder.add_unclipped(piece, |_| Vec4::ZERO);
        }
    }

    /// Draws a clip's shape, to enter the clip or to leave it.
    fn step_clip(&mut self, shape: &Pieces, step: ClipStep) {
        let state = DrawState {
            clip: step,
            ..self.state(Blend::Opaque)
        };
        self.builder
            .begin_batch(Paint::Solid(PremulRgba::CLEAR), state);
        self.add_plain(shape);
    }

    fn begin_solid(&mut self, color: Srgba, compositing: Compositing) {
        let color = color.faded(compositing.opacity).premultiplied();
        // Back ends need not colour what an opaque batch hides.
        let hides_backdrop = color.is_opaque() && compositing.blend == Blend::Alpha;
        let blend = if hides_backdrop {
            Blend::Opaque
        } else {
            compositing.blend
        };
        self.builder
            .begin_batch(Paint::Solid(color), self.state(blend));
    }

    fn begin_texture(
        &mut self,
        texture: Arc<Texture>,
        shape: GradientShape,
        tint: Srgba,
        compositing: Compositing,
    ) {
        let tint = tint.faded(compositing.opacity).premultiplied();
        let paint = Paint::Texture {
            texture,
            shape,
            tint,
        };
        self.builder
            .begin_batch(paint, self.state(compositing.blend));
    }

    fn begin_layer(&mut self, index: usize, filter: Filter, compositing: Compositing) {
        let paint = Paint::Layer {
            index,
            opacity: compositing.opacity,
            filter,
        };
        self.builder
            .begin_batch(paint, self.state(compositing.blend));
    }

    /// The state for drawing inside the current clips.
    fn state(&self, blend: Blend) -> DrawState {
        DrawState {
            clip_level: self.clip_level,
            ..DrawState::new(blend, Depth::NONE)
        }
    }

    /// The part of the picture that is inside a path.
    fn pieces(&mut self, path: &Path, rule: FillRule, space: ArtSpace) -> Pieces {
        let frustum = Frustum::new(self.size, 0.0);
        let polygons: Vec<_> = path
            .contours
            .iter()
            .map(|contour| space.clipped_polygon(contour, &frustum))
            .collect();

        fill::pieces(&mut self.tessellator, polygons, rule, self.size)
    }
}

/// A texture one texel high, with a gradient's colours from offset 0 to offset 1.
fn gradient_texture(stops: &[(f32, Srgba)]) -> Texture {
    let texel = |index: u32| {
        let offset = (index as f32 + 0.5) / GRADIENT_TEXELS as f32;
        gradient_color(stops, offset).premultiplied()
    };
    Texture::new(Picture {
        size: SizePx::new(GRADIENT_TEXELS, 1),
        pixels: (0..GRADIENT_TEXELS).map(texel).collect(),
    })
}
