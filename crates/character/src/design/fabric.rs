//! What is printed on a garment's cloth: stripes, pinstripes, checks or dots.
//!
//! A pattern is laid out in places on a [`Chart`] (degrees round, and position along), on a grid
//! whose cells are about [`REPEAT_M`] square.
//!
//! A [`Mark`] is a decal: a flat shape or line that is painted on a surface.

use super::chart::Chart;
use super::mark::Mark;
use super::pen::Pen;
use super::ring::max_half_width_m;
use super::span::Span;
use super::wear::Wear;
use crate::outfit::WornGarment;
use glam::Vec2;
use reelwright_spec::doc::Pattern;
use reelwright_util::Seed;

/// The distance at which a pattern repeats.
const REPEAT_M: f32 = 0.085;
/// The most repeats in each direction, which bounds the work on a giant.
const MAX_REPEATS: f32 = 24.0;
const MIN_COLUMNS: f32 = 4.0;
/// A chart's circumference in side radii. It is under 2π, since a trunk is shallower than wide.
const CIRCUMFERENCE: f32 = 6.0;

/// Each of these is a share of one repeat.
const STRIPE_HEIGHT: f32 = 0.45;
const PINSTRIPE_WIDTH: f32 = 0.07;
const CHECK_BAND_HEIGHT: f32 = 0.4;
const DOT_RADIUS: f32 = 0.17;
/// The widths of a check's upright bands, added up right round: 0.4 of a turn.
const CHECK_BANDS_DEG: f32 = 144.0;
/// Its bands are translucent, so that they are darker where they cross.
const CHECK_OPACITY: f32 = 0.55;

/// A garment's pattern and then its wear, on a chart whose positions are in units of `unit_m`.
pub fn marks(
    worn: &WornGarment,
    chart: &dyn Chart,
    unit_m: f32,
    seed: Seed,
    pen: &Pen,
) -> Vec<Mark> {
    let radius_m = max_half_width_m(chart.rings());
    let columns = (CIRCUMFERENCE * radius_m / REPEAT_M).round();
    let grid = Grid {
        worn,
        chart,
        pen,
        unit_m,
        extent: chart.extent(),
        row_height: (REPEAT_M / unit_m).max(1.0 / MAX_REPEATS),
        columns: columns.clamp(MIN_COLUMNS, MAX_REPEATS),
    };

    let mut marks = Vec::new();
    match worn.pattern {
        None => {}
        Some(Pattern::Stripes) => grid.paint_stripes(&mut marks),
        Some(Pattern::Pinstripes) => grid.paint_pinstripes(&mut marks),
        Some(Pattern::Checks) => grid.paint_checks(&mut marks),
        Some(Pattern::Dots) => grid.paint_dots(&mut marks),
    }

    let wear = Wear {
        worn,
        chart,
        pen,
        unit_m,
        radius_m,
    };
    wear.paint(seed, &mut marks);
    marks
}

struct Grid<'a> {
    worn: &'a WornGarment,
    chart: &'a dyn Chart,
    pen: &'a Pen,
    unit_m: f32,
    extent: Span,
    row_height: f32,
    /// A whole number, so that the pattern meets itself at the back.
    columns: f32,
}

impl Grid<'_> {
    /// The number and the position of each row that touches the chart. Row 0 is at position 0, so
    /// that a pattern lines up across the pieces of a limb.
    fn rows(&self) -> impl Iterator<Item = (i32, f32)> {
        let first = (self.extent.from / self.row_height).floor() as i32 - 1;
        let last = (self.extent.to / self.row_height).ceil() as i32;
        (first..=last).map(|row| (row, row as f32 * self.row_height))
    }

    /// A line along the whole chart, which runs a row past each end.
    fn upright_line(&self, azimuth_deg: f32) -> [Vec2; 2] {
        [
            Vec2::new(azimuth_deg, self.extent.from - self.row_height),
            Vec2::new(azimuth_deg, self.extent.to + self.row_height),
        ]
    }

    fn paint_stripes(&self, marks: &mut Vec<Mark>) {
        for (_, at) in self.rows() {
            let band = self.chart.band(at, at + self.row_height * STRIPE_HEIGHT);
            marks.push(Mark::fill(band, self.worn.trim));
        }
    }

    fn paint_pinstripes(&self, marks: &mut Vec<Mark>) {
        for azimuth_deg in azimuths_deg(2.0 * self.columns) {
            for line in self.chart.polyline(&self.upright_line(azimuth_deg), 0.0) {
                marks.push(Mark::line(line, REPEAT_M * PINSTRIPE_WIDTH, self.worn.trim));
            }
        }
    }

    fn paint_checks(&self, marks: &mut Vec<Mark>) {
        let color = self.worn.trim.faded(CHECK_OPACITY);
        for (_, at) in self.rows() {
            let band = self
                .chart
                .band(at, at + self.row_height * CHECK_BAND_HEIGHT);
            marks.push(Mark::fill(band, color));
        }

        let width = Vec2::X * CHECK_BANDS_DEG / self.columns;
        for azimuth_deg in azimuths_deg(self.columns) {
            let [start, end] = self.upright_line(azimuth_deg);
            for outline in self
                .chart
                .polygon(&[start, end, end + width, start + width])
            {
                marks.push(Mark::fill(outline, color));
            }
        }
    }

    fn paint_dots(&self, marks: &mut Vec<Mark>) {
        for (row, at) in self.rows() {
            // Odd rows are staggered by half a column.
            let stagger_deg = (row & 1) as f32 * 180.0 / self.columns;
            for azimuth_deg in azimuths_deg(self.columns) {
                let place = Vec2::new(azimuth_deg + stagger_deg, at);
                if self.chart.angle_from_view_deg(place).abs() < 90.0 {
                    self.paint_dot(place, marks);
                }
            }
        }
    }

    fn paint_dot(&self, place: Vec2, marks: &mut Vec<Mark>) {
        let radius_m = REPEAT_M * DOT_RADIUS;
        let resolution = self.pen.resolution;
        for outline in self.chart.disc(place, radius_m, self.unit_m, resolution) {
            marks.push(Mark::fill(outline, self.worn.trim));
        }
    }
}

/// The middle of each of `count` equal columns, from -180 to 180 degrees.
fn azimuths_deg(count: f32) -> impl Iterator<Item = f32> {
    (0..count as u32).map(move |column| (column as f32 + 0.5) * 360.0 / count - 180.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_symmetric_about_the_front() {
        let azimuths: Vec<_> = azimuths_deg(4.0).collect();
        assert_eq!(azimuths, [-135.0, -45.0, 45.0, 135.0]);
    }
}
