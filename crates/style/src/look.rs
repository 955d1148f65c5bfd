//! A style, at one output size, as materials and post effects.

use crate::cel;
use glam::Vec3;
use reelwright_draw::frame::Grain;
use reelwright_draw::{CelLook, CelSurface, Lights, Material, Post};
use reelwright_spec::doc::{GroundShadow, LineColor, ShadingModel, Style};
use reelwright_util::{LinearRgb, Seed, SizePx, Srgba};

/// What a fill is multiplied by, in linear light, to make its own ink. It leans to red and blue, as coloured ink does.
const FILL_INK_LIGHT: LinearRgb = Vec3::new(0.17, 0.12, 0.16);

/// A style with its pixel sizes scaled to the output.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    pub model: ShadingModel,
    pub cel: CelLook,
    pub character_line_px: f32,
    pub set_line_px: f32,
    pub boil_px: f32,
    pub limb_taper: f32,
    pub squash: f32,
    pub ground_shadow: GroundShadow,
    line_color: LineColor,
    vignette: f32,
    grain: f32,
    grain_cell_shift: u32,
}

/// What a drawing's colours are multiplied by, in linear light, at one place on the set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tones {
    pub lit: LinearRgb,
    pub shade: LinearRgb,
    /// Added along the edge that faces the rim light.
    pub rim: LinearRgb,
}

impl Tones {
    /// Every colour as it is.
    pub const FLAT: Tones = Tones { lit: Vec3::ONE, shade: Vec3::ONE, rim: Vec3::ZERO };
}

impl Look {
    pub fn new(style: &Style, size: SizePx) -> Look {
        let shading = &style.shading;
        Look {
            model: shading.model,
            cel: CelLook {
                bands: shading.bands as f32,
                shadow_tint: shading.shadow_tint.0.linear(),
                highlight: shading.highlight,
                rim: shading.rim,
            },
            character_line_px: size.px_from_px1080(style.line.weight_px1080),
            set_line_px: size.px_from_px1080(style.line.set_weight_px1080),
            boil_px: size.px_from_px1080(style.line.boil_px1080),
            limb_taper: style.limb_taper,
            squash: style.squash,
            ground_shadow: style.shadow.ground,
            line_color: style.line.color,
            vignette: style.post.vignette,
            grain: style.post.grain,
            grain_cell_shift: (size.px_from_px1080(1.0).round() as u32).max(1).ilog2(),
        }
    }

    /// The material of a set surface. `key_share` is 0 where a shadow falls on it.
    pub fn surface(&self, color: Srgba, emissive: f32, key_share: f32) -> Material {
        match self.model {
            ShadingModel::Flat => Material::Unlit(color.premultiplied()),
            ShadingModel::Cel => {
                Material::Cel(CelSurface { albedo: color.linear(), opacity: color.alpha(), emissive, key_share })
            }
        }
    }

    /// The colour of the line round a shape filled with `fill`.
    pub fn ink(&self, fill: Srgba) -> Srgba {
        // Lines overlap at every joint, where a see-through ink would show blots.
        let line_over_fill = |ink: Srgba| fill.opaque().mix(ink.opaque(), ink.alpha());
        match self.line_color {
            LineColor::Ink(color) => line_over_fill(color.0),
            LineColor::Fill => Srgba::from_linear(fill.linear() * FILL_INK_LIGHT),
        }
    }

    /// The light on a drawing at `position_m`. Lamps fade smoothly here, or a walker would change colour in jumps.
    pub fn tones(&self, lights: &Lights, position_m: Vec3) -> Tones {
        /// Faces must read, so a drawing's shadow keeps this much of the key that the set's shadows lose.
        const KEY_IN_SHADE: f32 = 0.22;
        /// The share of a lamp that a drawing takes at the lamp itself.
        const LAMP_SHARE: f32 = 0.6;
        if self.model == ShadingModel::Flat {
            return Tones::FLAT;
        }
        let nearness =
            |lamp: &reelwright_draw::Practical| (1.0 - lamp.position_m.distance(position_m) / lamp.radius_m).max(0.0);
        let lamps: Vec3 = lights.practicals.iter().map(|lamp| lamp.color * nearness(lamp) * LAMP_SHARE).sum();
        let light = |key_level: f32| Vec3::from(cel::distant_light(lights, &self.cel, key_level, 0.5)) + lamps;
        Tones { lit: light(1.0), shade: light(KEY_IN_SHADE), rim: lights.rim.color * self.cel.rim }
    }

    /// The effects over a frame, if any are on. `seed` differs from frame to frame.
    pub fn post(&self, seed: Seed) -> Option<Post> {
        let grain = (self.grain > 0.0).then_some(Grain { amount: self.grain, cell_shift: self.grain_cell_shift, seed });
        (self.vignette > 0.0 || grain.is_some()).then_some(Post { vignette: self.vignette, grain })
    }
}
