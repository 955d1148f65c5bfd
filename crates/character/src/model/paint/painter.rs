//! Paints one piece of a 3D figure after another: its surface in bands of light, its inside, its
//! marks, the shadows that fall on it, and its ink lines.
//!
//! Outlines and lines are given on the piece's *chart*, which is its surface laid flat. A *tone* is
//! a colour of light that multiplies a surface's colour.
//!
//! A [`Piece`] is one single-coloured surface of the figure. A [`Mark`] is a decal: a flat shape or
//! line that is painted on a surface.

use super::bands::split_into_bands;
use super::batches::Fill;
use super::batches::{Batches, Layer};
use super::light::{Band, Light};
use super::line::Stroker;
use super::silhouette::Silhouette;
use super::view::View;
use crate::design::curve::{brush_profile, closed_loop};
use crate::design::mark::PictureTriangle;
use crate::design::mark::{Mark, OUTLINE_WIDTH};
use crate::design::pen::{INNER_LINE, Pen};
use crate::design::shading::toned;
use crate::model::geometry::{Corner, Facet, Facets, Triangulator, Visibility};
use crate::model::piece::Piece;
use glam::{Vec2, Vec3};
use reelwright_draw::Texture;
use reelwright_util::{PremulRgba, Srgba};
use std::sync::Arc;

/// The inside of a garment gets this share of the light that a shadow has.
const LINING_LIGHT: f32 = 0.75;

/// The width of the line along a hem or a hairline, as a multiple of an inner line's.
const EDGE_WIDTH: f32 = 1.15;

/// How a colour takes the light.
#[derive(Clone, Copy)]
enum Shading {
    /// By the light at each point.
    Banded { is_glossy: bool },
    /// As if it were all in one band.
    Uniform(Band),
}

/// One colour with its shading. It caches the result for each tone, since converting to and from
/// linear light for every facet would be slow.
struct Paint {
    color: Srgba,
    shading: Shading,
    layer: Layer,
    color_by_tone: Vec<(Vec3, PremulRgba)>,
}

impl Paint {
    fn new(color: Srgba, shading: Shading, layer: Layer) -> Paint {
        Paint {
            color,
            shading,
            layer,
            color_by_tone: Vec::new(),
        }
    }

    fn color_under(&mut self, tone: Vec3) -> PremulRgba {
        if let Some(&(_, color)) = self.color_by_tone.iter().find(|(known, _)| *known == tone) {
            return color;
        }
        let color = toned(self.color, tone).premultiplied();
        self.color_by_tone.push((tone, color));
        color
    }
}

/// Turns pieces into batches of flat-coloured polygons, for one light and one viewer.
pub struct Painter<'a> {
    pen: &'a Pen,
    light: &'a Light,
    view: View,
    silhouette: Silhouette,
    batches: Batches<'a>,
    triangulator: Triangulator,
}

impl<'a> Painter<'a> {
    pub fn new(
        pen: &'a Pen,
        light: &'a Light,
        view: View,
        silhouette: Silhouette,
        batches: Batches<'a>,
    ) -> Painter<'a> {
        Painter {
            pen,
            light,
            view,
            silhouette,
            batches,
            triangulator: Triangulator::new(pen.resolution),
        }
    }

    pub fn into_batches(self) -> Batches<'a> {
        self.batches
    }

    /// Paints a piece: its surface, lining, marks, cast shadows, unshaded marks and ink, in order.
    pub fn paint(&mut self, piece: &Piece) {
        let whole = Facets::of_surface(&piece.surface, self.view.eye_m, |point| {
            self.light.illuminate(point, piece.light_wrap)
        });
        let trimmed = piece.trim(&whole, &mut self.triangulator);
        let facets = trimmed.as_ref().unwrap_or(&whole);

        let banded = Shading::Banded {
            is_glossy: piece.is_glossy,
        };
        self.fill_front(facets, Paint::new(piece.color, banded, Layer::Solid));
        if let Some(lining) = piece.lining {
            self.fill_back(facets, lining);
        }
        self.paint_marks(facets, &piece.marks, banded);

        if self.light.has_shadows() {
            self.paint_cast_shadows(facets, piece);
        }
        let fully_lit = Shading::Uniform(self.light.brightest());
        self.paint_marks(facets, &piece.unshaded_marks, fully_lit);

        if piece.is_inked && self.pen.contour_px > 0.0 {
            self.paint_ink(piece, &whole, facets);
        }
    }

    fn fill_front(&mut self, facets: &Facets, mut paint: Paint) {
        self.batches.start_step();
        for (facet, corners) in facets.iter().filter(|(facet, _)| facet.faces_viewer) {
            self.fill_facet(facet, corners, &mut paint);
        }
    }

    /// The facets that face away show the inside of the piece.
    fn fill_back(&mut self, facets: &Facets, lining: Srgba) {
        let dimming = if self.light.has_shadows() {
            LINING_LIGHT
        } else {
            1.0
        };
        let color = toned(lining, self.light.tone(Band::SHADOW) * dimming).premultiplied();
        for (facet, corners) in facets.iter().filter(|(facet, _)| !facet.faces_viewer) {
            self.batches.add_facet(color, Layer::Solid, facet, corners);
        }
    }

    fn fill_facet(&mut self, facet: &Facet, corners: &[Corner], paint: &mut Paint) {
        let shading = paint.shading;
        let mut fill_part = |band: Band, part: &[Corner]| {
            let color = paint.color_under(self.light.tone_on(paint.color, band));
            self.batches.add_facet(color, paint.layer, facet, part);
        };
        match shading {
            Shading::Banded { is_glossy } => {
                split_into_bands(self.light, corners, is_glossy, &mut fill_part);
            }
            Shading::Uniform(band) => fill_part(band, corners),
        }
    }

    /// Paints the surface and its marks again inside each shadow, in the shadow's tone.
    fn paint_cast_shadows(&mut self, facets: &Facets, piece: &Piece) {
        let in_shadow = Shading::Uniform(Band::SHADOW);
        for shadow in &piece.cast_shadows {
            let triangles = self.triangulator.triangles(shadow.outlines());
            let shaded = facets.within(&triangles, Visibility::Front);
            self.fill_front(&shaded, Paint::new(piece.color, in_shadow, Layer::Mark));
            self.paint_marks(&shaded, &piece.marks, in_shadow);
        }
    }

    /// Paints the line along each trimmed edge, and the line round the silhouette.
    fn paint_ink(&mut self, piece: &Piece, whole: &Facets, trimmed: &Facets) {
        let ink = self.pen.ink(piece.color);
        let width_m = self.pen.contour_px / self.pen.resolution.px_per_m;
        self.batches.start_step();

        // An edge's line straddles it, so it is laid on the surface as it was before trimming.
        let edge_width_m = width_m * INNER_LINE * EDGE_WIDTH;
        for outline in piece.kept_region.iter().flat_map(|kept| kept.outlines()) {
            self.paint_line(
                whole,
                &closed_loop(outline),
                |_| edge_width_m,
                ink,
                Layer::Edge,
            );
        }

        let color = self.lit_ink(ink);
        let line_width_m = width_m * piece.line_scale;
        self.silhouette
            .paint(trimmed, line_width_m, color, &mut self.batches);
    }

    fn paint_marks(&mut self, facets: &Facets, marks: &[Mark], shading: Shading) {
        for mark in marks {
            self.batches.start_step();
            self.paint_mark(facets, mark, shading);
        }
    }

    fn paint_mark(&mut self, facets: &Facets, mark: &Mark, shading: Shading) {
        match mark {
            Mark::Fill { outline, color } => self.fill_polygon(facets, outline, *color, shading),
            Mark::Outlined { outline, color } => {
                let ink = self.pen.ink(*color);
                let width_m = OUTLINE_WIDTH * self.pen.width_m;
                self.paint_line(facets, &closed_loop(outline), |_| width_m, ink, Layer::Mark);
                self.fill_polygon(facets, outline, *color, shading);
            }
            Mark::Line {
                points,
                width_m,
                color,
            } => self.paint_line(facets, points, |_| *width_m, *color, Layer::Mark),
            Mark::Brush {
                points,
                width_m,
                color,
            } => {
                let tapered_m = |share| width_m * brush_profile(share);
                self.paint_line(facets, points, tapered_m, *color, Layer::Mark);
            }
            Mark::Picture { texture, triangles } => {
                self.paint_picture(facets, texture, triangles, shading)
            }
            Mark::Clipped { outline, marks } => {
                let triangles = self.triangulator.triangles(std::slice::from_ref(outline));
                self.paint_marks(
                    &facets.within(&triangles, Visibility::Front),
                    marks,
                    shading,
                );
            }
        }
    }

    fn paint_picture(
        &mut self,
        facets: &Facets,
        texture: &Arc<Texture>,
        triangles: &[PictureTriangle],
        shading: Shading,
    ) {
        for triangle in triangles {
            let Some(chart_from_picture) = triangle.plane_from_picture() else {
                continue;
            };
            let picture_from_chart = chart_from_picture.inverse();
            let mut window_m = triangle.points_m;
            if (window_m[1] - window_m[0]).perp_dot(window_m[2] - window_m[0]) < 0.0 {
                window_m.reverse();
            }
            facets.clip(&window_m, Visibility::Front, |facet, corners| {
                let mut add = |band: Band, part: &[Corner]| {
                    let fill = Fill::Texture {
                        texture,
                        tint: self.light.tone(band),
                        opacity: 1.0,
                    };
                    let uv = |corner: &Corner| picture_from_chart.transform_point2(corner.chart_m);
                    let batch = self.batches.open(fill, Layer::Mark);
                    self.batches.add_to(
                        batch,
                        facet.normal,
                        part.iter().map(|corner| (corner.position_m, uv(corner))),
                    );
                };
                match shading {
                    Shading::Banded { .. } => {
                        split_into_bands(self.light, corners, false, &mut add)
                    }
                    Shading::Uniform(band) => add(band, corners),
                }
            });
        }
    }

    fn fill_polygon(
        &mut self,
        facets: &Facets,
        outline: &Vec<Vec2>,
        color: Srgba,
        shading: Shading,
    ) {
        let mut paint = Paint::new(color, shading, Layer::Mark);
        self.batches.start_step();
        for triangle in self.triangulator.triangles(std::slice::from_ref(outline)) {
            facets.clip(&triangle, Visibility::Front, |facet, corners| {
                self.fill_facet(facet, corners, &mut paint);
            });
        }
    }

    /// `width_m` gives the line's width at each share of the way along it.
    fn paint_line(
        &mut self,
        facets: &Facets,
        line: &[Vec2],
        width_m: impl Fn(f32) -> f32,
        ink: Srgba,
        layer: Layer,
    ) {
        let color = self.lit_ink(ink);
        // The far side of a hem or a collar can be seen from inside.
        let visibility = if layer == Layer::Edge {
            Visibility::FrontAndBack
        } else {
            Visibility::Front
        };
        let stroker = Stroker {
            surface: facets.surface,
            toward_eye: self.view.toward_eye,
        };
        stroker.stroke(line, width_m, |triangle| {
            facets.clip(triangle, visibility, |facet, corners| {
                self.batches.add_facet(color, layer, facet, corners);
            });
        });
    }

    /// Ink has no bands. It darkens in a dim scene, but a bright one does not lighten it.
    fn lit_ink(&self, ink: Srgba) -> PremulRgba {
        let tone = self.light.tone(self.light.brightest());
        toned(ink, tone.min(Vec3::ONE)).premultiplied()
    }
}
