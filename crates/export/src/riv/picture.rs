//! The images that a file embeds. Rive cannot tint or light one, so each is coloured beforehand, texel by texel.

use glam::{Vec2, Vec3, Vec4};
use reelwright_draw::indirect::{Baked, Chart};
use reelwright_draw::{CelSurface, Picture, Texture};
use reelwright_style::baked;
use reelwright_style::bands::Tone;
use reelwright_style::lanes::Triple;
use reelwright_util::{Digest, Digester, SizePx, Srgba};
use std::sync::Arc;

/// A lightmap is enlarged by up to this, so that the edges of its steps stay smooth, but not past a side of this.
const MOST_ENLARGEMENT: f32 = 4.0;
const LONGEST_SIDE_PX: f32 = 768.0;

#[derive(Clone)]
pub(super) struct Source {
    pub digest: Digest,
    recipe: Arc<Recipe>,
}

enum Recipe {
    Tinted(Arc<Texture>, Srgba),
    Lit(Box<BakedFace>),
}

/// One chart of a lightmap, on one surface in one tone.
pub(super) struct BakedFace {
    pub baked: Arc<(Baked, Chart)>,
    pub surface: CelSurface,
    /// Its distant light is without the ambient, which the lightmap replaces.
    pub tone: Tone,
    pub haze_color: Vec3,
}

impl BakedFace {
    pub fn color_at(&self, uv: Vec2) -> Srgba {
        let (baked, chart) = &*self.baked;
        let place = (uv * (chart.last + 1.0) - 0.5).clamp(Vec2::ZERO, chart.last);
        let texel = |step: Vec2| {
            let at = (chart.origin + (place.floor() + step).min(chart.last)).as_ivec2();
            Vec4::from(baked.atlas.picture().clamped(at.x, at.y).unit())
        };
        let row =
            |down: f32| texel(Vec2::Y * down).lerp(texel(Vec2::new(1.0, down)), place.fract().x);
        let (texel, one) = (row(0.0).lerp(row(1.0), place.fract().y), |vector| {
            Triple::splat(0.0, vector)
        });
        let distant = baked::light(
            baked,
            one(self.tone.distant),
            one(texel.truncate()),
            texel.w,
        )
        .into();
        Tone {
            distant,
            ..self.tone
        }
        .color(&self.surface, self.haze_color)
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Source) -> bool {
        self.digest == other.digest
    }
}

impl Source {
    pub fn tinted(texture: &Arc<Texture>, tint: Srgba) -> Source {
        let mut digester = Digester::default();
        digester.value(texture.digest().0).value(tint.opaque().0);
        Source {
            digest: digester.finish(),
            recipe: Recipe::Tinted(texture.clone(), tint.opaque()).into(),
        }
    }

    pub fn lit(face: BakedFace) -> Source {
        let (
            mut digester,
            (baked, chart),
            Tone {
                distant,
                lamps,
                sheen,
                haze,
            },
        ) = (Digester::default(), &*face.baked, face.tone);
        digester
            .value(baked.atlas.digest().0)
            .value([chart.origin, chart.last])
            .value([baked.steps, haze]);
        digester
            .value([distant, lamps, sheen, face.surface.albedo])
            .value([face.surface.opacity, face.surface.emissive]);
        Source {
            digest: digester.finish(),
            recipe: Recipe::Lit(face.into()).into(),
        }
    }

    pub fn is_opaque(&self) -> bool {
        match &*self.recipe {
            Recipe::Tinted(texture, _) => texture
                .picture()
                .pixels
                .iter()
                .all(|pixel| pixel.is_opaque()),
            Recipe::Lit(face) => face.surface.opacity == 1.0,
        }
    }

    pub fn picture(&self) -> Picture {
        match &*self.recipe {
            Recipe::Tinted(texture, tint) => texture.picture().clone().tinted(*tint),
            Recipe::Lit(face) => {
                let texels = face.baked.1.last + 1.0;
                let size = texels
                    * (LONGEST_SIDE_PX / texels.max_element())
                        .floor()
                        .clamp(1.0, MOST_ENLARGEMENT);
                let places = (0..size.y as u32)
                    .flat_map(|y| (0..size.x as u32).map(move |x| Vec2::new(x as f32, y as f32)));
                let pixels = places
                    .map(|place| face.color_at((place + 0.5) / size).premultiplied())
                    .collect();
                Picture {
                    size: SizePx::new(size.x as u32, size.y as u32),
                    pixels,
                }
            }
        }
    }
}
