//! A style document's settings for lines, shading, brushwork and haze, scaled to the size of the
//! output. Sets, characters and effects all take their materials and their ink from here.
//!
//! *Ink* is the colour of the outline round a shape, and the *fill* is the colour inside it.
//! *Brushwork* is a procedural texture of brush strokes, which the document calls `paint`. *Haze*
//! is distance fog. An *element* is one object of a set.

use crate::haze::haze;
use glam::{Affine3A, Vec2, Vec3, Vec4};
use reelwright_draw::{Brushwork, CelLook, CelSurface, Material};
use reelwright_spec::doc::{GroundShadow, LineColor, ShadingModel, Style};
use reelwright_util::{LinearRgb, Seed, SizePx, Srgba};

/// When ink is derived from the fill, the fill is multiplied by this, in linear light. It leans to
/// red and blue, as coloured ink does.
const INK_FROM_FILL: LinearRgb = Vec3::new(0.17, 0.12, 0.16);

/// The directions along a brush stroke and across it, in an element's own space. They are askew to
/// its axes, so that no side of a box is edge-on to both, and strokes slant as a hand's do.
const STROKE_AXES: [Vec3; 2] = [Vec3::new(1.0, 0.3, -0.8), Vec3::new(-0.16, 1.0, 0.45)];

/// Each element's brushwork is shifted by up to this many strokes, so that no two look alike.
const MAX_STROKE_SHIFT: f32 = 32.0;

/// A style, with its sizes in pixels of the output.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// Cel shading, or flat colour with no lighting.
    pub model: ShadingModel,
    /// What the back ends need for cel shading.
    pub cel: CelLook,
    /// The width of the outlines on characters. At 0 there are none.
    pub character_line_px: f32,
    /// The width of the outlines on sets and effects. At 0 there are none.
    pub set_line_px: f32,
    /// *Line boil*: how far characters' outlines wobble over time, as hand-drawn lines do. At 0
    /// they are steady.
    pub boil_px: f32,
    /// The fraction of its width that a limb loses toward its end, from 0 (an even tube) to 0.7.
    pub limb_taper: f32,
    /// The amount of squash and stretch on moving things, from 0 (none) to 1.
    pub squash: f32,
    /// The kind of shadow under a character.
    pub ground_shadow: GroundShadow,
    /// Beyond this distance, a set's outlines get thinner. It is `f32::MAX` if they never do.
    pub set_line_thins_from_m: f32,
    /// The opaque colour that distant things fade to.
    pub haze: Srgba,
    /// The strength of the brushwork on backdrops, from 0 (none) to 1.
    pub backdrop_paint: f32,
    /// The strength of the brushwork on a set's surfaces, from 0 (none) to 1.
    surface_brushwork: f32,
    /// One ink for every shape, or each shape's own fill, darkened.
    line_color: LineColor,
}

impl Look {
    /// Scales a style to an output of this size.
    pub fn new(style: &Style, size: SizePx) -> Look {
        let Style { shading, line, .. } = style;

        // The alpha of the atmosphere's colour scales its density.
        let atmosphere_color = style.atmosphere.color.0;
        let haze = atmosphere_color.opaque();
        let cel = CelLook {
            bands: shading.bands as f32,
            shadow_tint: shading.shadow_tint.0.linear(),
            highlight: shading.highlight,
            rim: shading.rim,
            haze_color: Vec4::from(haze.premultiplied().unit()).truncate(),
            haze_per_m: style.atmosphere.density_per_m * atmosphere_color.alpha(),
            stroke_m: style.paint.stroke_m,
        };
        let set_line_thins_from_m = if line.set_thins_from_m > 0.0 {
            line.set_thins_from_m
        } else {
            f32::MAX
        };

        Look {
            model: shading.model,
            cel,
            character_line_px: size.px_from_px1080(line.weight_px1080),
            set_line_px: size.px_from_px1080(line.set_weight_px1080),
            boil_px: size.px_from_px1080(line.boil_px1080),
            limb_taper: style.limb_taper,
            squash: style.squash,
            ground_shadow: style.shadow.ground,
            set_line_thins_from_m,
            haze,
            backdrop_paint: style.paint.backdrop,
            surface_brushwork: style.paint.surfaces,
            line_color: line.color,
        }
    }

    /// The material of a surface of the set. `emissive` is from 0 (lit normally) to 1 (shows
    /// `color` in any light). `key_share` is the fraction of the key (main) light that reaches the
    /// surface: 1 in the open, and 0 in a cast shadow.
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
        // Only the cel material draws haze and brushwork, so even a flat style may need it.
        let has_haze_or_brushwork = self.cel.haze_per_m > 0.0 || brushwork.strength > 0.0;

        match self.model {
            ShadingModel::Cel => Material::Cel(CelSurface {
                emissive,
                key_share,
                ..unlit
            }),
            ShadingModel::Flat if has_haze_or_brushwork => Material::Cel(unlit),
            ShadingModel::Flat => Material::Unlit(color.premultiplied()),
        }
    }

    /// The brushwork on one element of a set. The strokes stay fixed to the element as it moves.
    pub fn brushwork(&self, world_from_element: &Affine3A, seed: Seed) -> Brushwork {
        if self.surface_brushwork == 0.0 {
            return Brushwork::default();
        }

        let axes =
            STROKE_AXES.map(|axis| world_from_element.transform_vector3(axis) / self.cel.stroke_m);
        let origin_m = Vec3::from(world_from_element.translation);
        let origin_strokes = Vec2::from(axes.map(|axis| axis.dot(origin_m)));
        let shift_strokes = Vec2::new(
            seed.at(0).range(0.0, MAX_STROKE_SHIFT),
            seed.at(1).range(0.0, MAX_STROKE_SHIFT),
        );

        Brushwork {
            strength: self.surface_brushwork,
            axes,
            offset: shift_strokes - origin_strokes,
        }
    }

    /// The colour of the outline round a shape that is filled with `fill`. It is always opaque.
    pub fn ink(&self, fill: Srgba) -> Srgba {
        match self.line_color {
            // Lines overlap at every joint, where a translucent ink would show darker blots. So it
            // is mixed with the fill beforehand.
            LineColor::Ink(ink) => fill.opaque().mix(ink.0.opaque(), ink.0.alpha()),
            LineColor::Fill => Srgba::from_linear(fill.linear() * INK_FROM_FILL),
        }
    }

    /// The fraction of something that haze hides at a distance.
    pub fn haze_at(&self, distance_m: f32) -> f32 {
        haze(distance_m * self.cel.haze_per_m)
    }

    /// A flat colour as it looks from a distance, through the haze. Its alpha is kept.
    pub fn hazed(&self, color: Srgba, distance_m: f32) -> Srgba {
        color.mix(self.haze.faded(color.alpha()), self.haze_at(distance_m))
    }
}
