//! Lights characters and particles, which are not shaded pixel by pixel as the set is.
//!
//! Both are drawn in just two tones, lit and shaded, with an optional rim of light along one edge.
//! This file works those tones out from the lights at the place where the character or particle is.
//! The *key* is the scene's main light, the *fill* lifts its shadows, and a *practical* is a lamp
//! on the set.

use crate::cel;
use crate::look::Look;
use glam::Vec3;
use reelwright_draw::{Lights, Practical};
use reelwright_spec::doc::ShadingModel;
use reelwright_util::LinearRgb;

/// Faces must stay readable, so the shaded tone keeps this much of the key. A set's shadows keep
/// none.
const KEY_IN_SHADE: f32 = 0.22;

/// How much of the fill both tones take.
const FILL_LEVEL: f32 = 0.5;

/// The fraction of a practical's light that a flat drawing takes at the lamp itself.
const LAMP_ON_DRAWING: f32 = 0.6;

/// The fractions of a practical's light that fall on all of a 3D figure, and in addition on the
/// side of it that faces the lamp.
const LAMP_ON_WHOLE_FIGURE: f32 = 0.45;
const LAMP_ON_FACING_SIDE: f32 = 0.3;

/// However close a 3D figure stands to a practical, it takes no more light than at this distance.
const MIN_LAMP_DISTANCE_M: f32 = 0.6;

/// What a drawing's colours are multiplied by, in linear light, at one place on the set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tones {
    pub lit: LinearRgb,
    pub shade: LinearRgb,
    /// Added along the edge that faces the rim light.
    pub rim: LinearRgb,
}

impl Tones {
    /// The tones that leave every colour as it is.
    pub const FLAT: Tones = Tones {
        lit: Vec3::ONE,
        shade: Vec3::ONE,
        rim: Vec3::ZERO,
    };
}

impl Look {
    /// The tones of a flat drawing at `position_m`.
    ///
    /// Practicals fade smoothly with distance here. In bands, as on the set, they would make a
    /// walking character change colour in jumps.
    pub fn tones(&self, lights: &Lights, position_m: Vec3) -> Tones {
        if self.model == ShadingModel::Flat {
            return Tones::FLAT;
        }

        let lamp_light = lights
            .practicals
            .iter()
            .map(|lamp| light_at(lamp, lamp.position_m.distance(position_m)) * LAMP_ON_DRAWING)
            .sum();
        self.cel_tones(lights, lamp_light)
    }

    /// The tones of a 3D figure that reaches from `hips_m` to `head_m`.
    ///
    /// It also returns the strongest practical, if any reaches the figure. That lamp's `color` is
    /// the extra light on the side that faces it.
    pub fn figure_tones(
        &self,
        lights: &Lights,
        hips_m: Vec3,
        head_m: Vec3,
    ) -> (Tones, Option<Practical>) {
        if self.model == ShadingModel::Flat {
            return (Tones::FLAT, None);
        }

        let lamps = lights.practicals.iter();
        let on_whole_figure = lamps
            .clone()
            .map(|lamp| light_on_figure(lamp, hips_m, head_m) * LAMP_ON_WHOLE_FIGURE)
            .sum();

        let on_facing_side = |lamp: &Practical| Practical {
            color: light_on_figure(lamp, hips_m, head_m) * LAMP_ON_FACING_SIDE,
            ..*lamp
        };
        let strongest = lamps
            .map(on_facing_side)
            .max_by(|first, second| strength(first).total_cmp(&strength(second)))
            .filter(|lamp| strength(lamp) > 0.0);

        (self.cel_tones(lights, on_whole_figure), strongest)
    }

    /// The tones under the key, the fill and the ambient, with `lamp_light` added to both.
    fn cel_tones(&self, lights: &Lights, lamp_light: LinearRgb) -> Tones {
        let distant = |key_level| cel::distant_light(lights, &self.cel, key_level, FILL_LEVEL);
        Tones {
            lit: Vec3::from(distant(1.0)) + lamp_light,
            shade: Vec3::from(distant(KEY_IN_SHADE)) + lamp_light,
            rim: lights.rim.color * self.cel.rim,
        }
    }
}

/// A practical's light, which falls off linearly to nothing at its radius.
fn light_at(lamp: &Practical, distance_m: f32) -> LinearRgb {
    lamp.color * (1.0 - distance_m / lamp.radius_m).max(0.0)
}

/// A practical's light at the hips or the head, whichever is nearer to it.
fn light_on_figure(lamp: &Practical, hips_m: Vec3, head_m: Vec3) -> LinearRgb {
    let to_hips_m = lamp.position_m.distance(hips_m);
    let to_head_m = lamp.position_m.distance(head_m);
    light_at(lamp, to_hips_m.min(to_head_m).max(MIN_LAMP_DISTANCE_M))
}

fn strength(lamp: &Practical) -> f32 {
    lamp.color.element_sum()
}
