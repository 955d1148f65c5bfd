//! The weights and colours of a character's lines, and the marks that are made with them.

use super::shape::Fineness;
use crate::ActorState;
use glam::{Vec2, Vec3};
use reelwright_style::Look;
use reelwright_util::math::smoothstep;
use reelwright_util::{Seed, Srgba};

/// Lines inside the silhouette, as a share of its own.
pub const INNER_LINE: f32 = 0.62;

/// Something painted on a form. Widths are in metres.
#[derive(Clone, Debug)]
pub enum Mark {
    Patch(Vec<Vec2>, Srgba),
    /// A patch with a line round it.
    Inked(Vec<Vec2>, Srgba),
    /// A line of even width.
    Seam(Vec<Vec2>, f32, Srgba),
    /// A line that thins toward both ends.
    Fold(Vec<Vec2>, f32, Srgba),
    /// Marks that show only inside an outline.
    Within(Vec<Vec2>, Vec<Mark>),
}

impl Mark {
    pub fn moved(&self, shift_m: Vec2) -> Mark {
        let moved = |points: &[Vec2]| points.iter().map(|point| point + shift_m).collect();
        match self {
            Mark::Patch(outline, color) => Mark::Patch(moved(outline), *color),
            Mark::Inked(outline, color) => Mark::Inked(moved(outline), *color),
            Mark::Seam(line, width_m, color) => Mark::Seam(moved(line), *width_m, *color),
            Mark::Fold(line, width_m, color) => Mark::Fold(moved(line), *width_m, *color),
            Mark::Within(outline, marks) => Mark::Within(
                moved(outline),
                marks.iter().map(|mark| mark.moved(shift_m)).collect(),
            ),
        }
    }
}

/// A style, at the size that one character is shown at.
#[derive(Clone, Copy)]
pub struct Pen {
    pub fine: Fineness,
    /// The width of inner lines. Faces need lines even in a style that has no ink.
    pub width_m: f32,
    pub contour_px: f32,
    pub look: Look,
    boil: Vec2,
}

impl Pen {
    pub fn new(look: &Look, px_per_m: f32, height_m: f32, state: &ActorState) -> Pen {
        /// A very small figure would be all ink, so the contour is held to this share of its height.
        const HEAVIEST_CONTOUR: f32 = 0.014;
        const LIGHTEST_PEN: f32 = 0.0016;
        let contour_px = look
            .character_line_px
            .min(height_m * px_per_m * HEAVIEST_CONTOUR);
        let boil = Seed(state.seed).named("boil").at(state.anim_frame);
        Pen {
            fine: Fineness { px_per_m },
            width_m: (contour_px * INNER_LINE / px_per_m).max(height_m * LIGHTEST_PEN),
            contour_px,
            look: *look,
            boil: Vec2::new(boil.at(0).unit(), boil.at(1).unit()),
        }
    }

    pub fn ink(&self, fill: Srgba) -> Srgba {
        self.look.ink(fill)
    }

    pub fn boils(&self) -> bool {
        self.look.boil_px > 0.0
    }

    /// How far this drawing's boil moves a point, in the plane of the picture.
    pub fn boil_m(&self, point_m: Vec2) -> Vec2 {
        /// The length of one wobble of the boil, in contour widths or at least in pixels.
        const WOBBLE_PX: f32 = 60.0;
        let (reach_m, waves_per_m) = (
            self.look.boil_px / self.fine.px_per_m,
            self.fine.px_per_m / WOBBLE_PX.max(15.0 * self.look.boil_px),
        );
        let wave =
            |turns: f32| 2.0 * smoothstep(0.0, 0.5, (turns.rem_euclid(1.0) - 0.5).abs()) - 1.0;
        let turns = Vec2::new(
            point_m.y + 0.4 * point_m.x,
            0.8 * point_m.x - 0.5 * point_m.y,
        ) * waves_per_m
            + self.boil;
        Vec2::new(wave(turns.x), wave(turns.y)) * reach_m
    }
}

/// A colour in a light.
pub fn toned(color: Srgba, tone: Vec3) -> Srgba {
    if tone == Vec3::ONE {
        color
    } else {
        Srgba::from_linear(color.linear() * tone).faded(color.alpha())
    }
}
