//! The flaws on a worn garment: stains and scuffs, and on a very worn one, sewn-on patches.
//!
//! Flaws are scattered over places on a [`Chart`] (degrees round, and position along). The shape of
//! each is given in units of its own size, from its middle.
//!
//! A [`Mark`] is a decal: a flat shape or line that is painted on a surface. A *pen width* is the
//! width of an ordinary ink line inside the silhouette.

use super::chart::{Chart, place_radii};
use super::mark::Mark;
use super::pen::Pen;
use super::span::Span;
use crate::outfit::WornGarment;
use glam::Vec2;
use reelwright_util::{Seed, Srgba};

/// The flaws at full wear, on a tube a metre long and a metre in radius. The count grows with the
/// length, and with the square root of the radius.
const DENSITY: f32 = 30.0;
const MAX_FLAWS: f32 = 24.0;
/// Each flaw is a golden angle further round than the last, which spreads any number evenly.
const STEP_DEG: f32 = 137.5;
/// The first is this far into a turn that starts at this azimuth, which puts it near the front.
const FIRST_DEG: f32 = 25.0;
const TURN_START_DEG: f32 = -30.0;
/// The shares of the way along the chart between which flaws lie.
const ALONG: Span = Span::new(0.2, 0.8);
/// A flaw's size is a share of this length.
const SIZE_UNIT_M: f32 = 0.085;
const SIZE: Span = Span::new(0.25, 0.42);

/// From this wear on, a flaw may be a patch. The chance is the wear less the discount.
const PATCHED_FROM: f32 = 0.5;
const PATCH_CHANCE_DISCOUNT: f32 = 0.25;
/// A patch is a crooked square in the cloth's colour, mixed with a share of this one.
const PATCH_TINT: Srgba = Srgba::rgb(0xe8c15a);
const PATCH_TINT_SHARE: f32 = 0.35;
const PATCH_CORNERS: [Vec2; 4] = [
    Vec2::new(-1.0, -0.85),
    Vec2::new(0.9, -1.0),
    Vec2::new(1.0, 0.9),
    Vec2::new(-0.85, 1.0),
];
/// Two stitches cross its top edge, at these x and over these heights. Two more mirror them.
const STITCHES_X: [f32; 2] = [-0.4, 0.4];
const STITCH_HEIGHTS: Span = Span::new(0.6, 1.3);

const STAIN_COLOR: Srgba = Srgba::rgb(0x4a3a34);
const STAIN_OPACITY: f32 = 0.13;
/// A stain is two overlapping discs. These are their middles and their radii.
const STAIN_DISCS: [(Vec2, f32); 2] = [(Vec2::ZERO, 1.5), (Vec2::new(1.1, -0.7), 0.9)];
/// The ends of the scuff beside every second stain.
const SCUFF: [Vec2; 2] = [Vec2::new(-1.4, 1.6), Vec2::new(0.9, 2.1)];
/// The width of stitches and scuffs, in pen widths.
const STROKE_WIDTH: f32 = 0.9;

/// One piece of a garment that flaws are painted on.
pub struct Wear<'a> {
    pub worn: &'a WornGarment,
    pub chart: &'a dyn Chart,
    pub pen: &'a Pen,
    /// The length of one unit of position along the chart.
    pub unit_m: f32,
    /// The chart's greatest side radius.
    pub radius_m: f32,
}

struct Flaw {
    centre: Vec2,
    size_m: f32,
    /// The same size, in degrees round and in units along.
    size: Vec2,
}

impl Flaw {
    fn place(&self, point: Vec2) -> Vec2 {
        self.centre + point * self.size
    }
}

impl Wear<'_> {
    /// Adds the flaws to `marks`. Their number grows with the garment's `wear`.
    pub fn paint(&self, seed: Seed, marks: &mut Vec<Mark>) {
        let wear = self.worn.wear;
        let length = self.chart.extent().length();
        let count = wear * DENSITY * self.radius_m.sqrt() * length * self.unit_m;

        for index in 0..count.ceil().min(MAX_FLAWS) as u32 {
            let seed = seed.named("wear").at(index);
            let flaw = self.flaw(index, seed);
            if wear >= PATCHED_FROM && seed.named("patch").unit() < wear - PATCH_CHANCE_DISCOUNT {
                self.paint_patch(&flaw, marks);
            } else {
                self.paint_stain(&flaw, marks);
                if index % 2 == 1 {
                    self.paint_stroke(&flaw, SCUFF, marks);
                }
            }
        }
    }

    fn flaw(&self, index: u32, seed: Seed) -> Flaw {
        let azimuth_deg = (index as f32 * STEP_DEG + FIRST_DEG) % 360.0 + TURN_START_DEG;
        let at = self.chart.extent().lerp(ALONG.random(seed.at(0)));
        let size_m = SIZE_UNIT_M * SIZE.random(seed.at(1));
        Flaw {
            centre: Vec2::new(azimuth_deg, at),
            size_m,
            size: place_radii(size_m, self.radius_m, self.unit_m),
        }
    }

    fn paint_patch(&self, flaw: &Flaw, marks: &mut Vec<Mark>) {
        let color = self.worn.color.mix(PATCH_TINT, PATCH_TINT_SHARE);
        let corners = PATCH_CORNERS.map(|corner| flaw.place(corner));
        for outline in self.chart.polygon(&corners) {
            marks.push(Mark::outlined(outline, color));
        }

        for x in STITCHES_X {
            for sign in [-1.0, 1.0] {
                let ends = STITCH_HEIGHTS.ends().map(|y| Vec2::new(x, sign * y));
                self.paint_stroke(flaw, ends, marks);
            }
        }
    }

    fn paint_stain(&self, flaw: &Flaw, marks: &mut Vec<Mark>) {
        let resolution = self.pen.resolution;
        for (centre, radius) in STAIN_DISCS {
            let place = flaw.place(centre);
            let radius_m = flaw.size_m * radius;
            for outline in self.chart.disc(place, radius_m, self.unit_m, resolution) {
                marks.push(Mark::fill(outline, STAIN_COLOR.faded(STAIN_OPACITY)));
            }
        }
    }

    fn paint_stroke(&self, flaw: &Flaw, [from, to]: [Vec2; 2], marks: &mut Vec<Mark>) {
        // A brush stroke is thin at its ends, so it needs a point between them to be wide at.
        let places = [from, from.midpoint(to), to].map(|point| flaw.place(point));
        let ink = self.pen.ink(self.worn.color);
        for line in self.chart.polyline(&places, 0.0) {
            marks.push(Mark::brush(line, self.pen.width_m * STROKE_WIDTH, ink));
        }
    }
}
