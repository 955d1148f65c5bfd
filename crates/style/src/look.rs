//! A style, at one output size, as materials and light.

use crate::cel;
use glam::{Affine3A, Vec2, Vec3};
use reelwright_draw::{Brushwork, CelLook, CelSurface, Lights, Material, Practical};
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
    pub set_line_thins_from_m: f32,
    pub haze: Srgba,
    pub backdrop_paint: f32,
    surface_paint: f32,
    line_color: LineColor,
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
    pub const FLAT: Tones = Tones {
        lit: Vec3::ONE,
        shade: Vec3::ONE,
        rim: Vec3::ZERO,
    };
}

impl Look {
    pub fn new(style: &Style, size: SizePx) -> Look {
        let (shading, haze) = (&style.shading, style.atmosphere.color.0.opaque());
        Look {
            model: shading.model,
            cel: CelLook {
                bands: shading.bands as f32,
                shadow_tint: shading.shadow_tint.0.linear(),
                highlight: shading.highlight,
                rim: shading.rim,
                haze_color: glam::Vec4::from(haze.premultiplied().unit()).truncate(),
                haze_per_m: style.atmosphere.density_per_m * style.atmosphere.color.0.alpha(),
                stroke_m: style.paint.stroke_m,
            },
            character_line_px: size.px_from_px1080(style.line.weight_px1080),
            set_line_px: size.px_from_px1080(style.line.set_weight_px1080),
            boil_px: size.px_from_px1080(style.line.boil_px1080),
            limb_taper: style.limb_taper,
            squash: style.squash,
            ground_shadow: style.shadow.ground,
            line_color: style.line.color,
            set_line_thins_from_m: Some(style.line.set_thins_from_m)
                .filter(|&from_m| from_m > 0.0)
                .unwrap_or(f32::MAX),
            haze,
            backdrop_paint: style.paint.backdrop,
            surface_paint: style.paint.surfaces,
        }
    }

    /// The material of a set surface. `key_share` is 0 where a shadow falls on it.
    pub fn surface(
        &self,
        color: Srgba,
        emissive: f32,
        key_share: f32,
        brushwork: Brushwork,
    ) -> Material {
        let unlit = CelSurface {
            brushwork,
            ..CelSurface::unlit(color)
        };
        match self.model {
            ShadingModel::Cel => Material::Cel(CelSurface {
                emissive,
                key_share,
                ..unlit
            }),
            ShadingModel::Flat if self.cel.haze_per_m > 0.0 || brushwork.strength > 0.0 => {
                Material::Cel(unlit)
            }
            ShadingModel::Flat => Material::Unlit(color.premultiplied()),
        }
    }

    /// Painted texture that stays with an element as it moves.
    pub fn brushwork(&self, world_from_element: &Affine3A, seed: Seed) -> Brushwork {
        /// Along a stroke and across it. The two lie askew to the element, so that no side of a box is edge on to both,
        /// and strokes slant a little as a hand's do.
        const AXES: [Vec3; 2] = [Vec3::new(1.0, 0.3, -0.8), Vec3::new(-0.16, 1.0, 0.45)];
        if self.surface_paint == 0.0 {
            return Brushwork::default();
        }
        let axes = AXES.map(|axis| world_from_element.transform_vector3(axis) / self.cel.stroke_m);
        let origin = Vec2::from(axes.map(|axis| axis.dot(world_from_element.translation.into())));
        let offset = Vec2::new(seed.at(0).range(0.0, 32.0), seed.at(1).range(0.0, 32.0)) - origin;
        Brushwork {
            strength: self.surface_paint,
            axes,
            offset,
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
        let nearness = |lamp: &Practical| {
            (1.0 - lamp.position_m.distance(position_m) / lamp.radius_m).max(0.0)
        };
        let lamps: Vec3 = lights
            .practicals
            .iter()
            .map(|lamp| lamp.color * nearness(lamp) * LAMP_SHARE)
            .sum();
        let light = |key_level: f32| {
            Vec3::from(cel::distant_light(lights, &self.cel, key_level, 0.5)) + lamps
        };
        Tones {
            lit: light(1.0),
            shade: light(KEY_IN_SHADE),
            rim: lights.rim.color * self.cel.rim,
        }
    }

    /// The same for a 3D figure that reaches from `hips_m` to `head_m`. The strongest lamp also lights the side that faces
    /// it, and is returned with its colour as it arrives there.
    pub fn figure_tones(
        &self,
        lights: &Lights,
        hips_m: Vec3,
        head_m: Vec3,
    ) -> (Tones, Option<Practical>) {
        /// However close a figure stands to a lamp or a screen, it takes no more light than it would this far off.
        const NEAREST_LAMP_M: f32 = 0.6;
        /// The shares of a lamp that fall on all of a figure, and on the side of it that faces the lamp.
        const LAMP_SHARES: [f32; 2] = [0.45, 0.3];
        let arriving = |lamp: &Practical, share: f32| {
            let distance_m = lamp
                .position_m
                .distance(hips_m)
                .min(lamp.position_m.distance(head_m));
            Practical {
                color: lamp.color
                    * (1.0 - distance_m.max(NEAREST_LAMP_M) / lamp.radius_m).max(0.0)
                    * share,
                ..*lamp
            }
        };
        let lamps = || {
            lights
                .practicals
                .iter()
                .filter(|_| self.model == ShadingModel::Cel)
        };
        let all_over: Vec3 = lamps()
            .map(|lamp| arriving(lamp, LAMP_SHARES[0]).color)
            .sum();
        let strength = |lamp: &Practical| lamp.color.element_sum();
        let strongest = lamps()
            .map(|lamp| arriving(lamp, LAMP_SHARES[1]))
            .max_by(|a, b| strength(a).total_cmp(&strength(b)));
        let Tones { lit, shade, rim } = self.tones(
            &Lights {
                practicals: Vec::new(),
                ..*lights
            },
            hips_m,
        );
        (
            Tones {
                lit: lit + all_over,
                shade: shade + all_over,
                rim,
            },
            strongest.filter(|lamp| strength(lamp) > 0.0),
        )
    }

    /// The share of a thing that haze hides at a distance.
    pub fn haze_at(&self, distance_m: f32) -> f32 {
        crate::coat::haze(distance_m * self.cel.haze_per_m)
    }

    /// A flat colour as it looks through so many metres of haze.
    pub fn hazed(&self, color: Srgba, distance_m: f32) -> Srgba {
        color.mix(self.haze.faded(color.alpha()), self.haze_at(distance_m))
    }
}
