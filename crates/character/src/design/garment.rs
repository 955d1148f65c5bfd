//! What is sewn on to a garment (seams, pockets, buttons, bands and its emblem), and what is cut
//! out of it (a neckline or an open front).
//!
//! The rig designs these in the front view. A design point's y is a position along the [`Chart`].
//! Its x is the distance to the character's left, in a *design unit*: about a girth on the trunk,
//! and a head on a hat.
//!
//! A [`Mark`] is a decal: a flat shape or line that is painted on a surface. A *pen width* is the
//! width of an ordinary ink line inside the silhouette.

use super::chart::Chart;
use super::curve::{enclosed_by_any, steps};
use super::mark::Mark;
use super::pen::Pen;
use super::resolution::Resolution;
use super::span::Span;
use crate::figure::Figure;
use crate::outfit::WornGarment;
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_spec::doc::Emblem;
use reelwright_spec::doc::rig::{Condition, DetailShape, Disc, GarmentDetail, SplinePoint, Tone};
use reelwright_util::Srgba;

const BRASS: Srgba = Srgba::rgb(0xe8c15a);
/// The width of a seam, in pen widths.
pub const SEAM_WIDTH: f32 = 0.8;
/// The usual distance between the points of a detail and of a neckline, in design units.
const DETAIL_SPACING: f32 = 0.06;
const NECKLINE_SPACING: f32 = 0.1;

/// How many ribs go round a knitted band, and the shares of its height that each passes through.
const RIB_COUNT: usize = 26;
const RIB_HEIGHTS: [f32; 3] = [0.15, 0.5, 0.85];
/// A rib's width in pen widths, and the share of ink in its colour.
const RIB_WIDTH: f32 = 0.6;
const RIB_INK: f32 = 0.5;

/// An open front has no middle, so its emblem moves to this x and shrinks to this share.
const OPEN_EMBLEM_X: f32 = 0.17;
const OPEN_EMBLEM_SCALE: f32 = 0.5;
/// The hole in a ring emblem, as a share of its radius.
const RING_HOLE: f32 = 0.55;

/// A garment's details and emblem. `unit_m_at` gives the design unit at each position on the chart.
pub fn details(
    figure: &Figure,
    worn: &WornGarment,
    chart: &dyn Chart,
    unit_m_at: impl Fn(f32) -> f32,
    pen: &Pen,
) -> Vec<Mark> {
    /// The chart's own unit is measured between position 0 and this one.
    const MEASURED_TO: f32 = 0.3;
    let measured_m = chart.ring_at(0.0).centre_m - chart.ring_at(MEASURED_TO).centre_m;
    let chart_unit_m = measured_m.length() / MEASURED_TO;
    let unit_m = unit_m_at(0.0);
    let mut painter = DetailPainter {
        worn,
        chart,
        pen,
        unit_m_at: &unit_m_at,
        unit_m,
        circle_radii: Vec2::new(1.0, unit_m / chart_unit_m),
        marks: Vec::new(),
    };

    for detail in &worn.design.details {
        if detail.when.iter().all(|condition| is_met(condition, worn)) {
            painter.paint_detail(detail, 1.0);
            if detail.paired {
                painter.paint_detail(detail, -1.0);
            }
        }
    }
    if let Some(emblem) = worn.emblem {
        painter.paint_emblem(emblem, &figure.rig.wardrobe.emblems[&emblem]);
    }
    painter.marks
}

fn is_met(condition: &Condition, worn: &WornGarment) -> bool {
    match condition {
        Condition::Open => worn.open,
        Condition::Closed => !worn.open,
        Condition::Pockets => worn.pockets,
    }
}

struct DetailPainter<'a> {
    worn: &'a WornGarment,
    chart: &'a dyn Chart,
    pen: &'a Pen,
    unit_m_at: &'a dyn Fn(f32) -> f32,
    /// The design unit at position 0.
    unit_m: f32,
    /// The radii, as a design point's x and y, of a circle that is one design unit in radius.
    circle_radii: Vec2,
    marks: Vec<Mark>,
}

impl DetailPainter<'_> {
    /// `mirror` is 1 for the detail as it is designed, and -1 for its mirror image.
    fn paint_detail(&mut self, detail: &GarmentDetail, mirror: f32) {
        let color = color_of(detail.tone, self.worn);
        let ink = self.pen.ink(self.worn.color);
        let resolution = self.pen.resolution;
        let spacing_m = self.unit_m * DETAIL_SPACING;

        match detail.shape() {
            DetailShape::Patch(points) => {
                let outline = resolution.spline(points, true, spacing_m);
                self.paint_outlined(&self.places(outline, detail, mirror), color);
            }
            DetailShape::Seam(points) => {
                let seam = resolution.spline(points, false, spacing_m);
                let width_m = self.pen.width_m * SEAM_WIDTH;
                for line in self.chart.polyline(&self.places(seam, detail, mirror), 0.0) {
                    self.marks.push(Mark::line(line, width_m, ink));
                }
            }
            DetailShape::Fold(points) => {
                let fold = resolution.spline(points, false, spacing_m);
                for line in self.chart.polyline(&self.places(fold, detail, mirror), 0.0) {
                    self.marks.push(Mark::brush(line, self.pen.width_m, ink));
                }
            }
            DetailShape::Buttons(buttons) => {
                for &Disc { centre, radius } in buttons {
                    let radii = self.circle_radii * radius;
                    let outline = resolution.ellipse(centre, radii, radius * self.unit_m);
                    self.paint_outlined(&self.places(outline, detail, mirror), color);
                }
            }
            DetailShape::Band([from, to]) => {
                let band = self.chart.tight_band(from, to);
                self.marks.push(Mark::outlined(band, color));
            }
            DetailShape::Ribbing(span) => self.paint_ribbing(span.into(), color),
        }
    }

    /// Takes a detail's design points to places on the chart.
    fn places(&self, mut points: Vec<Vec2>, detail: &GarmentDetail, mirror: f32) -> Vec<Vec2> {
        let turn_deg = if detail.on_back { 180.0 } else { 0.0 };
        for point in &mut points {
            let across_m = point.x * mirror * (self.unit_m_at)(point.y);
            *point = self.chart.place_on_front(across_m, point.y) + Vec2::X * turn_deg;
        }
        points
    }

    fn paint_outlined(&mut self, places: &[Vec2], color: Srgba) {
        for outline in self.chart.polygon(places) {
            self.marks.push(Mark::outlined(outline, color));
        }
    }

    fn paint_ribbing(&mut self, span: Span, color: Srgba) {
        let band = self.chart.band(span.from, span.to);
        self.marks.push(Mark::outlined(band, color));

        let width_m = self.pen.width_m * RIB_WIDTH;
        let rib_color = color.mix(self.pen.ink(self.worn.color), RIB_INK);
        for turns in steps(RIB_COUNT) {
            let rib = RIB_HEIGHTS.map(|share| Vec2::new(turns * 360.0, span.lerp(share)));
            for line in self.chart.polyline(&rib, 0.0) {
                self.marks.push(Mark::brush(line, width_m, rib_color));
            }
        }
    }

    /// `shape` is the emblem's outline, about 1 in radius.
    fn paint_emblem(&mut self, emblem: Emblem, shape: &[SplinePoint]) {
        let mut disc = self.worn.design.emblem;
        if self.worn.open {
            disc.centre.x = OPEN_EMBLEM_X;
            disc.radius *= OPEN_EMBLEM_SCALE;
        }
        let spacing_m = disc.radius * self.unit_m;
        let outline = self.pen.resolution.spline(shape, true, spacing_m);

        let whole = self.emblem_places(&outline, disc, 1.0);
        self.paint_outlined(&whole, self.worn.emblem_color);
        if emblem == Emblem::Ring {
            let hole = self.emblem_places(&outline, disc, RING_HOLE);
            self.paint_outlined(&hole, self.worn.color);
        }
    }

    /// An emblem keeps one design unit from top to bottom, so that it is not distorted.
    fn emblem_places(&self, outline: &[Vec2], disc: Disc, scale: f32) -> Vec<Vec2> {
        outline
            .iter()
            .map(|point| disc.centre + point * self.circle_radii * disc.radius * scale)
            .map(|point| self.chart.place_on_front(point.x * self.unit_m, point.y))
            .collect()
    }
}

/// The region that a neckline or an open front takes out of a garment on the trunk.
pub fn cut_out(
    figure: &Figure,
    worn: &WornGarment,
    chart: &dyn Chart,
    resolution: Resolution,
) -> Region {
    let left_half = if worn.open {
        &worn.design.opening
    } else {
        &worn.design.neckline
    };
    if left_half.is_empty() {
        return Region::default();
    }

    let spacing_m = figure.girth_m * NECKLINE_SPACING;
    let outline = resolution.spline(&with_mirror_image(left_half), true, spacing_m);
    let places: Vec<_> = outline
        .iter()
        .map(|point| chart.place_on_front(point.x * figure.cut_unit_m(point.y), point.y))
        .collect();
    enclosed_by_any(chart.polygon(&places))
}

/// What a garment covers, if it is only some panels, such as a tie or the straps of a pack.
pub fn panels(
    figure: &Figure,
    worn: &WornGarment,
    chart: &dyn Chart,
    resolution: Resolution,
) -> Option<Region> {
    let spacing_m = figure.girth_m * DETAIL_SPACING;
    let mut regions = Vec::new();
    for panel in &worn.design.panels {
        let outline = resolution.spline(&panel.points, true, spacing_m);
        let turn_deg = if panel.on_back { 180.0 } else { 0.0 };
        for mirror in [1.0, -1.0].into_iter().take(1 + usize::from(panel.paired)) {
            let place = |point: &Vec2| {
                let across_m = point.x * mirror * figure.cut_unit_m(point.y);
                chart.place_on_front(across_m, point.y) + Vec2::X * turn_deg
            };
            regions.push(enclosed_by_any(
                chart.polygon(&Vec::from_iter(outline.iter().map(place))),
            ));
        }
    }
    (!regions.is_empty()).then(|| Region::union_of(regions))
}

/// The colour of one of a garment's tones.
pub fn color_of(tone: Tone, worn: &WornGarment) -> Srgba {
    match tone {
        Tone::Cloth => worn.color,
        Tone::Trim => worn.trim,
        Tone::Metal => BRASS,
    }
}

/// Completes half of a symmetric outline. Points on the middle line are not repeated.
fn with_mirror_image(half: &[SplinePoint]) -> Vec<SplinePoint> {
    let mut whole = half.to_vec();
    for point in half.iter().rev().filter(|point| point.position.x != 0.0) {
        let Vec2 { x, y } = point.position;
        whole.push(SplinePoint::new(-x, y, point.smoothness));
    }
    whole
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_v_neck_is_mirrored_into_a_triangle() {
        let tip = SplinePoint::new(0.0, 0.0, 0.0);
        let left = SplinePoint::new(1.0, 1.0, 1.0);
        let right = SplinePoint::new(-1.0, 1.0, 1.0);
        assert_eq!(with_mirror_image(&[tip, left]), [tip, left, right]);
    }
}
