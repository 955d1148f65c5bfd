//! The outlines of some text, which can be rasterised at any size to make a texture.

use crate::picture::canvas::{Canvas, largest_size_px};
use glam::Vec2;
use reelwright_draw::{Path, Picture};
use reelwright_util::polygon::sides;
use reelwright_util::{Digester, SizePx};
use tiny_skia::{Color, FillRule, Paint, PathBuilder, Transform};

/// A filled path, and the rectangle of it that the texture shows. Y is up, in any units.
#[derive(Debug)]
pub struct Lettering {
    pub path: Path,
    /// The bottom left corner.
    pub min: Vec2,
    /// The top right corner.
    pub max: Vec2,
}

impl Lettering {
    pub(crate) fn largest_size(&self) -> SizePx {
        largest_size_px(self.max - self.min)
    }

    /// Adds to a digest all that [`Lettering::rasterize`] reads.
    pub(crate) fn write_digest(&self, digester: &mut Digester) {
        digester.value(self.min).value(self.max);
        for contour in &self.path.contours {
            digester.list(&contour.knots);
        }
    }

    /// White where the path is filled, and transparent elsewhere.
    pub(crate) fn rasterize(&self, size_px: SizePx) -> Picture {
        let mut canvas = Canvas::new(self.max - self.min, size_px);
        let Some(path) = to_closed_skia_path(&self.path) else {
            return canvas.into_picture();
        };

        // Rows run down from the top left corner, so y is flipped.
        let scale = canvas.px_per_unit;
        let px_from_path = Transform::from_row(
            scale.x,
            0.0,
            0.0,
            -scale.y,
            -self.min.x * scale.x,
            self.max.y * scale.y,
        );
        let mut white = Paint::default();
        white.set_color(Color::WHITE);
        canvas
            .pixmap
            .fill_path(&path, &white, FillRule::Winding, px_from_path, None);
        canvas.into_picture()
    }
}

/// Returns `None` for an empty path.
fn to_closed_skia_path(path: &Path) -> Option<tiny_skia::Path> {
    let mut builder = PathBuilder::new();
    for contour in &path.contours {
        let Some(first) = contour.knots.first() else {
            continue;
        };
        builder.move_to(first.point.x, first.point.y);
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
    builder.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_util::PremulRgba;

    #[test]
    fn the_top_of_the_path_is_the_first_row() {
        let top_left_quarter = Lettering {
            path: Path::rectangle(Vec2::new(-1.0, 0.0), Vec2::new(0.0, 1.0)),
            min: Vec2::NEG_ONE,
            max: Vec2::ONE,
        };
        let pixels = top_left_quarter.rasterize(SizePx::new(2, 2)).pixels;
        assert_eq!(pixels[0], PremulRgba::WHITE);
        assert_eq!(pixels[1..], [PremulRgba::CLEAR; 3]);
    }
}
