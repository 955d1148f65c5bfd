//! Draws as a bitmap whatever plain vector shapes cannot show, such as a blur or a pattern.

use super::tree::Image;
use crate::artwork::Artwork;
use crate::picture::canvas::{Canvas, MAX_SIDE_PX};
use crate::picture::{DeclaredSize, PictureError};
use glam::{Affine2, Vec2};
use reelwright_util::{Cache, SizePx, Srgba};
use resvg::usvg::{self, BlendMode, Node, SpreadMethod};
use std::sync::Arc;
use tiny_skia::Transform;

/// The page's longer side would be this many pixels, which is sharp in a close-up of a face.
const PAGE_PX: f32 = 4096.0;

/// Whether a node has a mask, a filter, a pattern, or a gradient that repeats or has a focus.
pub(super) fn is_needed(node: &Node) -> bool {
    match node {
        Node::Group(group) => group.mask().is_some() || !group.filters().is_empty(),
        Node::Path(path) => {
            let fill = path.fill().map(usvg::Fill::paint);
            let stroke = path.stroke().map(usvg::Stroke::paint);
            !fill.into_iter().chain(stroke).all(is_plain)
        }
        Node::Image(_) | Node::Text(_) => false,
    }
}

fn is_plain(paint: &usvg::Paint) -> bool {
    match paint {
        usvg::Paint::Color(_) => true,
        usvg::Paint::LinearGradient(gradient) => gradient.spread_method() == SpreadMethod::Pad,
        usvg::Paint::RadialGradient(gradient) => {
            // Programs round the focus apart from the centre.
            const SAME_PLACE_RADII: f32 = 0.02;
            let focus = Vec2::new(gradient.fx() - gradient.cx(), gradient.fy() - gradient.cy());
            let is_centred =
                focus.length() + gradient.fr().get() <= SAME_PLACE_RADII * gradient.r().get();
            gradient.spread_method() == SpreadMethod::Pad && is_centred
        }
        usvg::Paint::Pattern(_) => false,
    }
}

/// The nearest of the draw list's blend modes, if there is a near one.
pub(super) fn blend_of(mode: BlendMode) -> Option<reelwright_draw::Blend> {
    use reelwright_draw::Blend;
    match mode {
        BlendMode::Normal => Some(Blend::Alpha),
        BlendMode::Multiply => Some(Blend::Multiply),
        BlendMode::Screen => Some(Blend::Screen),
        BlendMode::PlusLighter => Some(Blend::Add),
        _ => None,
    }
}

/// Makes the bitmaps of one drawing.
pub(super) struct Rasterizer<'a> {
    pub page_size: Vec2,
    /// The running total of the job's decoded pixels.
    pub pixels: &'a mut u64,
    pub cache: &'a Cache,
}

impl Rasterizer<'_> {
    /// A node as an image, in the space of the page, unless it has no size.
    pub fn draw(
        &mut self,
        node: &Node,
        page_from_parent: Affine2,
    ) -> Result<Option<Image>, PictureError> {
        let Some(bounds) = node.abs_layer_bounding_box() else {
            return Ok(None);
        };
        let origin = Vec2::new(bounds.x(), bounds.y());
        let size = Vec2::new(bounds.width(), bounds.height());

        // A stroke may lie outside these bounds.
        let margin = match node {
            Node::Path(path) => path
                .abs_stroke_bounding_box()
                .map_or(0.0, |stroked| stroked.width() - bounds.width()),
            _ => 0.0,
        };
        let corner = origin - margin.max(0.0);
        let size = size + 2.0 * margin.max(0.0);
        let px_per_unit =
            (PAGE_PX / self.page_size.max_element()).min(MAX_SIDE_PX as f32 / size.max_element());
        let size_px = (size * px_per_unit)
            .as_uvec2()
            .clamp(glam::UVec2::ONE, glam::UVec2::splat(MAX_SIDE_PX));
        let size_px = SizePx::new(size_px.x, size_px.y);
        self.count(size_px.area() as u64)?;

        // `render_node` moves the parent's space by the bounds' corner, which this undoes.
        let mut canvas = Canvas::new(size, size_px);
        let px_from_parent = Affine2::from_scale(canvas.px_per_unit)
            * Affine2::from_translation(-corner)
            * page_from_parent
            * Affine2::from_translation(origin);
        let [a, b, c, d, e, f] = px_from_parent.to_cols_array();
        resvg::render_node(
            node,
            Transform::from_row(a, b, c, d, e, f),
            &mut canvas.pixmap.as_mut(),
        );

        Ok(Some(Image {
            artwork: Arc::new(Artwork::from_picture(
                canvas.into_picture(),
                Srgba::WHITE,
                self.cache,
            )),
            drawing_from_image: Affine2::from_translation(corner) * Affine2::from_scale(size),
        }))
    }

    pub fn count(&mut self, pixels: u64) -> Result<(), PictureError> {
        DeclaredSize { pixels, frames: 1 }.count(self.pixels)
    }
}
