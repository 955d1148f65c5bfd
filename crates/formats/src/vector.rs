//! Rasterises SVG files and lettering, and what paths cover.

use crate::ImportError;
use crate::artwork::LONGEST_SIDE_PX;
use glam::Vec2;
use reelwright_draw::art;
use reelwright_draw::{Path, Picture};
use reelwright_util::polygon::sides;
use reelwright_util::{PremulRgba, SizePx};
use resvg::tiny_skia::{FillRule, Mask, Paint, PathBuilder, Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};
use std::sync::OnceLock;

/// Sets all text in one font, since the fonts on a machine differ from those on the next.
struct OneFont(&'static [u8]);

impl FontResolver for OneFont {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(self.0, 0))
    }
}

pub(crate) fn svg(bytes: &[u8], font: &'static [u8]) -> Result<Picture, ImportError> {
    let (font, linked) = (OneFont(font), OnceLock::new());
    let mut resolvers = Resolvers {
        font: &font,
        ..Resolvers::default()
    };
    // A linked file would change the picture without changing the job's hash.
    resolvers.image_href.resolve_string =
        Box::new(|link, _, _| linked.set(link.to_string()).ok().and(None));
    let tree = Tree::from_data(bytes, &Options::default(), &resolvers)?;
    if let Some(link) = linked.get() {
        return Err(ImportError::Linked(link.clone()));
    }
    let size = Vec2::new(tree.size().width(), tree.size().height());
    let (mut pixmap, scale) = pixmap_for(size, largest_size(size));
    resvg::render(
        &tree,
        Transform::from_scale(scale.x, scale.y),
        &mut pixmap.as_mut(),
    );
    Ok(picture_of(&pixmap))
}

/// The part of a path, with y up, that lies between two corners.
#[derive(Debug)]
pub struct Lettering {
    pub path: Path,
    pub least: Vec2,
    pub most: Vec2,
}

impl Lettering {
    pub(crate) fn largest_size(&self) -> SizePx {
        largest_size(self.most - self.least)
    }

    /// White where it is filled, and clear elsewhere.
    pub(crate) fn drawn(&self, size: SizePx) -> Picture {
        let Lettering { path, least, most } = self;
        let (mut pixmap, scale) = pixmap_for(most - least, size);
        let mut builder = PathBuilder::new();
        for contour in path
            .contours
            .iter()
            .filter(|contour| !contour.knots.is_empty())
        {
            builder.move_to(contour.knots[0].point.x, contour.knots[0].point.y);
            for (from, to) in sides(&contour.knots) {
                builder.cubic_to(
                    from.handle_out.x,
                    from.handle_out.y,
                    to.handle_in.x,
                    to.handle_in.y,
                    to.point.x,
                    to.point.y,
                );
            }
            builder.close();
        }
        let mut white = Paint::default();
        white.set_color_rgba8(255, 255, 255, 255);
        let placed = Transform::from_row(
            scale.x,
            0.0,
            0.0,
            -scale.y,
            -least.x * scale.x,
            most.y * scale.y,
        );
        builder
            .finish()
            .iter()
            .for_each(|path| pixmap.fill_path(path, &white, FillRule::Winding, placed, None));
        picture_of(&pixmap)
    }
}

/// The share of each pixel that a path covers. The path is in pixels.
pub(crate) fn coverage(path: &Path, rule: art::FillRule, size: SizePx) -> Vec<f32> {
    const TOLERANCE_PX: f32 = 0.02;
    let (mut builder, mut mask) = (
        PathBuilder::new(),
        Mask::new(size.width, size.height).expect("it has a size"),
    );
    for points in path
        .flattened(TOLERANCE_PX)
        .iter()
        .filter(|points| !points.is_empty())
    {
        builder.move_to(points[0].x, points[0].y);
        points
            .iter()
            .for_each(|point| builder.line_to(point.x, point.y));
        builder.close();
    }
    let rule = if rule == art::FillRule::EvenOdd {
        FillRule::EvenOdd
    } else {
        FillRule::Winding
    };
    builder
        .finish()
        .iter()
        .for_each(|path| mask.fill_path(path, rule, true, Transform::identity()));
    mask.data()
        .iter()
        .map(|&covered| f32::from(covered) / 255.0)
        .collect()
}

/// The pixels that a drawing of this size is kept at.
fn largest_size(size: Vec2) -> SizePx {
    let size_px = (size / size.max_element() * LONGEST_SIDE_PX as f32)
        .round()
        .as_uvec2()
        .max(glam::UVec2::ONE);
    SizePx::new(size_px.x, size_px.y)
}

/// A clear pixmap for a drawing of this size, and its pixels for each unit of the drawing.
fn pixmap_for(size: Vec2, size_px: SizePx) -> (Pixmap, Vec2) {
    let size_px = glam::uvec2(size_px.width, size_px.height);
    (
        Pixmap::new(size_px.x, size_px.y).expect("both sides are from 1 to the longest"),
        size_px.as_vec2() / size,
    )
}

fn picture_of(pixmap: &Pixmap) -> Picture {
    let pixels = pixmap
        .data()
        .as_chunks()
        .0
        .iter()
        .map(|pixel| PremulRgba(*pixel))
        .collect();
    Picture {
        size: SizePx::new(pixmap.width(), pixmap.height()),
        pixels,
    }
}
