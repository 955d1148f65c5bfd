//! Collects glyph outlines into one path, in which every segment is a cubic Bézier curve.

use glam::Vec2;
use reelwright_draw::Path;
use reelwright_draw::path::{Contour, Knot};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlineGlyphCollection, OutlinePen};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, GlyphId, MetadataProvider};

/// Degree elevation: a cubic is the same curve as a quadratic if its control points lie this far
/// from each end toward the quadratic's one control point.
const QUADRATIC_TO_CUBIC: f32 = 2.0 / 3.0;

/// Receives outlines from `skrifa`, in each glyph's own coordinates.
#[derive(Default)]
pub(crate) struct PathPen {
    pub path: Path,
    /// Where in the path the current glyph's origin is.
    origin: Vec2,
}

impl PathPen {
    /// The outlines of some glyphs, each at its origin. Both are in ems.
    pub fn outline(font: &FontRef, glyphs: impl Iterator<Item = (GlyphId, Vec2)>) -> Path {
        let units_per_em = f32::from(font.head().map_or(1, |head| head.units_per_em().max(1)));
        let outlines = font.outline_glyphs();
        let mut pen = PathPen::default();
        for (id, origin_em) in glyphs {
            pen.origin = origin_em * units_per_em;
            pen.add_glyph(&outlines, id);
        }
        pen.path.mapped(|point| point / units_per_em)
    }

    /// Adds a glyph in its font's own units. Returns false if it is damaged.
    pub fn add_glyph(&mut self, outlines: &OutlineGlyphCollection, id: GlyphId) -> bool {
        let settings = DrawSettings::unhinted(Size::unscaled(), LocationRef::default());
        let outline = outlines.get(id);
        outline.is_none_or(|outline| outline.draw(settings, self).is_ok())
    }

    /// Adds a cubic that ends at `end`. `controls` gives its control points from its start.
    fn add_cubic(&mut self, end: Vec2, controls: impl FnOnce(Vec2) -> [Vec2; 2]) {
        let Some(contour) = self.path.contours.last_mut() else {
            return;
        };
        let Some(start) = contour.knots.last_mut() else {
            return;
        };
        let [leaving, arriving] = controls(start.point - self.origin);
        start.handle_out = leaving + self.origin;
        contour.knots.push(Knot {
            handle_in: arriving + self.origin,
            ..Knot::corner(end + self.origin)
        });
    }
}

impl OutlinePen for PathPen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.contours.push(Contour {
            knots: vec![Knot::corner(Vec2::new(x, y) + self.origin)],
            closed: true,
        });
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let end = Vec2::new(x, y);
        self.add_cubic(end, |start| [start, end]);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        let control = Vec2::new(control_x, control_y);
        let end = Vec2::new(x, y);
        self.add_cubic(end, |start| {
            [start, end].map(|point| point.lerp(control, QUADRATIC_TO_CUBIC))
        });
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let controls = [Vec2::new(x1, y1), Vec2::new(x2, y2)];
        self.add_cubic(Vec2::new(x, y), |_| controls);
    }

    /// Every contour of a glyph is closed, and `move_to` has already marked it so.
    fn close(&mut self) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quadratic_becomes_the_same_cubic_at_the_glyphs_origin() {
        let mut pen = PathPen {
            origin: Vec2::new(10.0, 0.0),
            ..PathPen::default()
        };
        pen.move_to(0.0, 0.0);
        pen.quad_to(3.0, 3.0, 6.0, 0.0);

        let knots = &pen.path.contours[0].knots;
        assert!(knots[0].handle_out.distance(Vec2::new(12.0, 2.0)) < 1e-5);
        assert!(knots[1].handle_in.distance(Vec2::new(14.0, 2.0)) < 1e-5);
        assert_eq!(knots[1].point, Vec2::new(16.0, 0.0));
    }
}
