//! The shapes of a hair style, in head space, fitted to a skull that is `wide` and swung by a `trail`.

use super::chart::Chart;
use super::pen::Mark;
use super::shape::shares;
use crate::Figure;
use crate::rig::{Clump, HairStyle, Lump};
use glam::{Vec2, Vec3};
use reelwright_util::Srgba;
use reelwright_util::color::luminance;
use reelwright_util::math::{heading, lerp, yaw_deg_of};

/// How far hair stands off the scalp at the hairline, in heads.
pub const LIFT: f32 = 0.022;
const SHEEN: Srgba = Srgba::rgb(0xfffaf0);
/// The height of the strokes of light.
pub const SHEEN_AT: f32 = 0.4;

impl HairStyle {
    /// The lumps of its mass.
    pub(crate) fn hung(&self, wide: Vec3, trail: Vec3) -> Vec<Lump> {
        self.mass
            .iter()
            .map(|lump| Lump(lump.0 * wide + trail * (-lump.0.y).max(0.0), lump.1 * wide))
            .collect()
    }

    /// Numbered curls, spread evenly over the first lump of the mass wherever it is above the hairline.
    pub(crate) fn curls(
        &self,
        lumps: &[Lump],
        hairline: &[Vec2],
    ) -> impl Iterator<Item = (u32, Vec3)> {
        const COUNT: u32 = 64;
        const GOLDEN_DEG: f32 = 137.507_76;
        (0..COUNT)
            .filter(|_| self.curl > 0.0)
            .filter_map(move |index| {
                let up = 1.0 - 2.0 * (index as f32 + 0.5) / COUNT as f32;
                let centre = lumps[0].0
                    + (heading(index as f32 * GOLDEN_DEG, 0.0) * (1.0 - up * up).sqrt()
                        + Vec3::Y * up)
                        * lumps[0].1
                        * 0.92;
                let beside = hairline
                    .iter()
                    .filter(|place| (place.x - yaw_deg_of(centre)).abs() < 20.0);
                let edge = beside.map(|place| place.y).reduce(f32::max)?;
                (centre.y > edge + self.curl * 0.6).then_some((index, centre))
            })
    }

    /// Short strokes of light round the crown, beside the line of sight.
    pub(crate) fn sheen(&self, scalp: &impl Chart, view_deg: f32, figure: &Figure) -> Vec<Mark> {
        const STROKES_DEG: [[f32; 2]; 2] = [[-62.0, -22.0], [-15.0, -2.0]];
        let color = figure
            .hair
            .mix(SHEEN, lerp(0.22, 0.9, luminance(figure.hair.linear())));
        let stroke = |[from_deg, to_deg]: [f32; 2]| {
            let line: Vec<_> = shares(8)
                .map(|share| Vec2::new(view_deg + lerp(from_deg, to_deg, share), SHEEN_AT))
                .collect();
            scalp
                .line(&line, figure.head_m * 0.06)
                .into_iter()
                .map(move |line| Mark::Fold(line, figure.head_m * 0.032, color))
        };
        STROKES_DEG
            .into_iter()
            .filter(|_| self.curl == 0.0 && self.clumps.len() < 6)
            .flat_map(stroke)
            .collect()
    }
}

impl Clump {
    /// The ball that it has swept to, at a share of the way to its tip.
    pub(crate) fn ball(&self, wide: Vec3, trail: Vec3, t: f32) -> Lump {
        let [root, control, tip] = self.path.map(|point| point * wide);
        let tip = tip + trail * self.sway;
        let [first, middle, last] = self.radii;
        let pull = 2.0 * middle - first.midpoint(last);
        let radius = lerp(lerp(first, pull, t), lerp(pull, last, t), t);
        Lump(
            root.lerp(control, t).lerp(control.lerp(tip, t), t),
            Vec3::splat(radius),
        )
    }
}
