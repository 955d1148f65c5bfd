//! Paints a piece of a figure: its colour in bands, its lining, its marks, and the line along any edge that it is cut to.

use super::coats::{Coat, Coats};
use super::cover::{Corner, Cover, Facet};
use super::light::{Band, Light};
use super::{Piece, contour};
use crate::design::mark::Mark;
use crate::design::pen::INNER_LINE;
use crate::design::pen::Pen;
use crate::design::shading::toned;
use glam::{Mat2, Vec2, Vec3};
use reelwright_draw::art::FillRule;
use reelwright_draw::tessellate::Tessellator;
use reelwright_util::math::lerp;
use reelwright_util::{PremulRgba, Srgba};

/// A line on a surface that turns away is widened to keep its weight, but to no more than one over this.
const LEAST_FORESHORTENING: f32 = 0.35;
/// Each piece of a line runs past its ends by this share of its width, which fills the joints.
const OVERRUN: f32 = 0.25;
/// What a lining keeps of the shadow's light.
const LINING_LIGHT: f32 = 0.75;

pub struct Painter<'a> {
    pub pen: &'a Pen,
    pub light: &'a Light,
    pub eye_m: Vec3,
    /// The height of the floor, which must not swallow the line under a foot.
    pub floor_m: f32,
    pub girth_m: f32,
    /// The point for which the pen was sized.
    pub head_m: Vec3,
    pub coats: Coats<'a>,
    pub cutter: Tessellator,
}

/// How a colour takes the light.
#[derive(Clone, Copy)]
enum Finish {
    Banded { glossy: bool },
    Even(Band),
}

/// One colour in each light that it has been seen in.
struct Swatch(Srgba, Vec<(Vec3, PremulRgba)>);

impl Swatch {
    fn under(&mut self, tone: Vec3) -> PremulRgba {
        self.1
            .iter()
            .find(|known| known.0 == tone)
            .map(|known| known.1)
            .unwrap_or_else(|| {
                self.1.push((tone, toned(self.0, tone).premultiplied()));
                self.1[self.1.len() - 1].1
            })
    }
}

impl Painter<'_> {
    pub fn paint(&mut self, piece: &Piece) {
        let whole = Cover::whole(&piece.surface, self.eye_m, |knot| {
            self.light.lit(knot, piece.wrap)
        });
        let trimmed = piece
            .trim
            .as_ref()
            .map(|trim| whole.within(&self.triangles(trim.outlines()), true));
        let (cover, banded) = (
            trimmed.as_ref().unwrap_or(&whole),
            Finish::Banded {
                glossy: piece.glossy,
            },
        );
        self.fill(cover, piece.color, banded, Coat::Solid);
        if let Some(lining) = piece.lining {
            let color = toned(
                lining,
                self.light.tone(Band::default()) * self.lining_light(),
            )
            .premultiplied();
            for (facet, corners) in cover.facets().filter(|(facet, _)| !facet.is_front) {
                self.coats.add(
                    color,
                    Coat::Solid,
                    facet.normal,
                    corners.iter().map(|corner| corner.point_m),
                );
            }
        }
        self.marks(cover, &piece.marks, banded);
        for cast in piece
            .casts
            .iter()
            .filter(|_| self.light.brightest().key > 0)
        {
            let (shaded, shade) = (
                cover.within(&self.triangles(cast.outlines()), false),
                Finish::Even(Band::default()),
            );
            self.fill(&shaded, piece.color, shade, Coat::Mark);
            self.marks(&shaded, &piece.marks, shade);
        }
        self.marks(cover, &piece.features, Finish::Even(self.light.brightest()));
        if self.pen.contour_px > 0.0 {
            let (ink, width_m) = (
                self.ink(self.pen.ink(piece.color)),
                self.pen.contour_px / self.pen.resolution.px_per_m,
            );
            self.coats.next();
            for outline in piece.trim.iter().flat_map(|trim| trim.outlines()) {
                self.line(
                    &whole,
                    &closed(outline),
                    |_| width_m * INNER_LINE * 1.15,
                    ink,
                    Coat::Edge,
                );
            }
            contour::ink(self, cover, width_m * piece.line, ink);
        }
    }

    fn lining_light(&self) -> f32 {
        if self.light.brightest().key == 0 {
            1.0
        } else {
            LINING_LIGHT
        }
    }

    fn ink(&self, color: Srgba) -> PremulRgba {
        toned(
            color,
            self.light.tone(self.light.brightest()).min(Vec3::ONE),
        )
        .premultiplied()
    }

    fn triangles(&mut self, outlines: &[Vec<Vec2>]) -> Vec<[Vec2; 3]> {
        let thinned: Vec<_> = outlines
            .iter()
            .map(|outline| self.pen.resolution.simplified(outline))
            .collect();
        self.cutter
            .triangles(
                &thinned,
                FillRule::NonZero,
                0.001 / self.pen.resolution.px_per_m,
            )
            .collect()
    }

    fn lay(
        &mut self,
        facet: &Facet,
        corners: &[Corner],
        swatch: &mut Swatch,
        finish: Finish,
        coat: Coat,
    ) {
        let mut take = |band: Band, corners: &[Corner]| {
            self.coats.add(
                swatch.under(self.light.tone(band)),
                coat,
                facet.normal,
                corners.iter().map(|corner| corner.point_m),
            );
        };
        match finish {
            Finish::Banded { glossy } => self.light.cut(corners, glossy, &mut take),
            Finish::Even(band) => take(band, corners),
        }
    }

    fn fill(&mut self, cover: &Cover, color: Srgba, finish: Finish, coat: Coat) {
        let mut swatch = Swatch(color, Vec::new());
        self.coats.next();
        for (facet, corners) in cover.facets().filter(|(facet, _)| facet.is_front) {
            self.lay(facet, corners, &mut swatch, finish, coat);
        }
    }

    fn patch(&mut self, cover: &Cover, outline: &Vec<Vec2>, color: Srgba, finish: Finish) {
        let mut swatch = Swatch(color, Vec::new());
        self.coats.next();
        for triangle in self.triangles(std::slice::from_ref(outline)) {
            cover.cut(&triangle, false, |facet, corners| {
                self.lay(facet, corners, &mut swatch, finish, Coat::Mark)
            });
        }
    }

    fn marks(&mut self, cover: &Cover, marks: &[Mark], finish: Finish) {
        /// A fold's ends, as a share of its width.
        const END_WIDTH: f32 = 0.12;
        for mark in marks {
            self.coats.next();
            match mark {
                Mark::Fill { outline, color } => self.patch(cover, outline, *color, finish),
                Mark::Outlined { outline, color } => {
                    let (ink, width_m) = (self.ink(self.pen.ink(*color)), 1.6 * self.pen.width_m);
                    self.line(cover, &closed(outline), |_| width_m, ink, Coat::Mark);
                    self.patch(cover, outline, *color, finish);
                }
                Mark::Line {
                    points: line,
                    width_m,
                    color,
                } => self.line(cover, line, |_| *width_m, self.ink(*color), Coat::Mark),
                Mark::Brush {
                    points: line,
                    width_m,
                    color,
                } => {
                    let width_m =
                        |t: f32| width_m * lerp(END_WIDTH, 1.0, (4.0 * t * (1.0 - t)).sqrt());
                    self.line(cover, line, width_m, self.ink(*color), Coat::Mark);
                }
                Mark::Clipped { outline, marks } => {
                    let inside =
                        cover.within(&self.triangles(std::slice::from_ref(outline)), false);
                    self.marks(&inside, marks, finish);
                }
            }
        }
    }

    /// Draws a line on the chart, whose width as it is seen is given at each share of the way along it.
    fn line(
        &mut self,
        cover: &Cover,
        line: &[Vec2],
        width_m: impl Fn(f32) -> f32,
        color: PremulRgba,
        coat: Coat,
    ) {
        let longest_m = cover.surface.scale_m.x * 720.0 / cover.surface.columns as f32;
        for (index, pair) in line
            .windows(2)
            .enumerate()
            .filter(|(_, pair)| pair[0] != pair[1])
        {
            let pieces = ((pair[0].distance(pair[1]) / longest_m) as usize + 1)
                .min(2 * cover.surface.columns);
            for piece in 0..pieces {
                let [from, to] = [(piece, -1.0), (piece + 1, 1.0)].map(|(end, outward)| {
                    let share = end as f32 / pieces as f32;
                    let (spot_m, width_m) = (
                        pair[0].lerp(pair[1], share),
                        width_m((index as f32 + share) / (line.len() - 1) as f32),
                    );
                    let [along, across] = self.nib(cover, spot_m, pair[1] - pair[0]);
                    [-0.5, 0.5]
                        .map(|side| spot_m + (along * OVERRUN * outward + across * side) * width_m)
                });
                for triangle in [[from[0], to[0], to[1]], [from[0], to[1], from[1]]] {
                    cover.cut(&triangle, coat == Coat::Edge, |facet, corners| {
                        self.coats.add(
                            color,
                            coat,
                            facet.normal,
                            corners.iter().map(|corner| corner.point_m),
                        );
                    });
                }
            }
        }
    }

    /// The steps on the chart that go a metre along a line, and that seem to go a metre across it.
    fn nib(&self, cover: &Cover, spot_m: Vec2, heading: Vec2) -> [Vec2; 2] {
        /// Near a pole the chart is stretched without limit.
        const MOST_STRETCH: f32 = 6.0;
        let ([u, v], normal) = cover.surface.frame_at(spot_m);
        let (along, toward) = (
            (u * heading.x + v * heading.y).normalize_or_zero(),
            self.light.toward_eye,
        );
        let foreshortening = normal.dot(toward).abs() / along.cross(toward).length().max(1e-3);
        let across = u.cross(v).cross(along).normalize_or_zero()
            / foreshortening.clamp(LEAST_FORESHORTENING, 1.0);
        let chart_from_dots =
            Mat2::from_cols_array(&[u.dot(u), u.dot(v), u.dot(v), v.dot(v)]).inverse_or_zero();
        [along, across].map(|way| {
            (chart_from_dots * Vec2::new(way.dot(u), way.dot(v))).clamp_length_max(MOST_STRETCH)
        })
    }
}

fn closed(outline: &[Vec2]) -> Vec<Vec2> {
    outline.iter().chain(outline.first()).copied().collect()
}
