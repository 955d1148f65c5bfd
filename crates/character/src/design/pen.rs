//! The widths and colours of a character's ink lines, and their *boil*: the wobble from one drawing
//! to the next that hand-inked animation has.

use super::resolution::Resolution;
use crate::state::ActorState;
use glam::Vec2;
use reelwright_style::Look;
use reelwright_util::math::smoothstep;
use reelwright_util::{Seed, Srgba};

/// The width of lines inside the silhouette, as a share of the contour's.
pub const INNER_LINE: f32 = 0.62;
/// The widest contour, as a share of the figure's height. A very small figure would be all ink.
const MAX_CONTOUR: f32 = 0.014;
/// The narrowest inner line, as a share of the figure's height. A face needs lines even in a style
/// that has no ink.
const MIN_INNER_LINE: f32 = 0.0016;

/// The shortest wavelength of the boil.
const BOIL_WAVELENGTH_PX: f32 = 60.0;
/// The wavelength of a strong boil, in its own amplitudes, which keeps lines from folding over.
const BOIL_WAVELENGTH_AMPLITUDES: f32 = 15.0;
/// The wave vectors of the boil's sideways and upward displacements. They are oblique, so that
/// level and upright lines both wobble.
const BOIL_WAVES: [Vec2; 2] = [Vec2::new(0.4, 1.0), Vec2::new(0.8, -0.5)];

/// A style's line settings, at the size that one character is shown at.
#[derive(Clone, Copy)]
pub struct Pen {
    pub resolution: Resolution,
    /// The width of lines inside the silhouette.
    pub width_m: f32,
    /// The width of the line round the silhouette. It is 0 in a style that has no ink.
    pub contour_px: f32,
    pub look: Look,
    /// The phase of each of the boil's two waves in this drawing, in turns.
    boil_phase: Vec2,
}

impl Pen {
    /// The pen for a figure `height_m` tall, shown at `px_per_m`. `state` seeds the boil.
    pub fn new(look: &Look, px_per_m: f32, height_m: f32, state: &ActorState) -> Pen {
        let max_contour_px = height_m * px_per_m * MAX_CONTOUR;
        let contour_px = look.character_line_px.min(max_contour_px);
        let boil_seed = Seed(state.seed).named("boil").at(state.anim_frame);
        Pen {
            resolution: Resolution { px_per_m },
            width_m: (contour_px * INNER_LINE / px_per_m).max(height_m * MIN_INNER_LINE),
            contour_px,
            look: *look,
            boil_phase: Vec2::new(boil_seed.at(0).unit(), boil_seed.at(1).unit()),
        }
    }

    /// The colour of the lines on and round something that is filled with `fill`.
    pub fn ink(&self, fill: Srgba) -> Srgba {
        self.look.ink(fill)
    }

    pub fn boils(&self) -> bool {
        self.look.boil_px > 0.0
    }

    /// How far this drawing's boil moves a point, in the plane of the picture.
    pub fn boil_offset_m(&self, point_m: Vec2) -> Vec2 {
        let px_per_m = self.resolution.px_per_m;
        let amplitude_m = self.look.boil_px / px_per_m;
        let wavelength_px = BOIL_WAVELENGTH_PX.max(BOIL_WAVELENGTH_AMPLITUDES * self.look.boil_px);

        let distances_m = Vec2::from(BOIL_WAVES.map(|wave| wave.dot(point_m)));
        let turns = distances_m * (px_per_m / wavelength_px) + self.boil_phase;
        turns.map(cosine_like_wave) * amplitude_m
    }
}

/// A smoothed triangle wave with a period of 1, which is 1 at 0 and -1 at a half.
fn cosine_like_wave(turns: f32) -> f32 {
    let from_trough = (turns.rem_euclid(1.0) - 0.5).abs();
    2.0 * smoothstep(0.0, 0.5, from_trough) - 1.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_boil_wave_agrees_with_a_cosine_at_each_quarter_turn() {
        let values = [0.0, 0.25, 0.5, 0.75, -0.5].map(cosine_like_wave);
        assert_eq!(values, [1.0, 0.0, -1.0, 0.0, -1.0]);
    }
}
