//! What cel shading takes from a glTF material: its base colour, its glow and its opacity. It has
//! no use for roughness, metalness or normal maps.

use super::omission::Omission;
use glam::{Affine2, Vec3};
use gltf::json::extensions::material::PbrSpecularGlossiness;
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::material::AlphaMode;
use gltf::json::texture::Info;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Material, Texture};
use reelwright_util::{PremulRgba, Srgba};

/// Wholly transmissive glass is drawn this opaque. It has no reflections, so it would else vanish.
const GLASS_OPACITY: f32 = 0.3;

pub(super) struct Surface {
    pub color: Srgba,
    pub texture: Option<TextureUse>,
    /// How much of the colour shows whatever the lighting, from 0 to 1.
    pub emissive: f32,
    pub alpha: AlphaRule,
}

/// How a material lays its base colour texture on a mesh.
#[derive(Clone, Copy)]
pub(super) struct TextureUse {
    pub texture: Index<Texture>,
    /// Which of a mesh's sets of texture coordinates it takes.
    pub uv_set: u32,
    pub texture_from_uv: Affine2,
}

impl Surface {
    pub fn of(material: &Material) -> Surface {
        let extensions = material.extensions.as_ref();
        let metallic = &material.pbr_metallic_roughness;
        let (factor, texture) =
            match extensions.and_then(|all| all.pbr_specular_glossiness.as_ref()) {
                Some(glossy) => (base_color_of(glossy), &glossy.diffuse_texture),
                None => (metallic.base_color_factor.0, &metallic.base_color_texture),
            };
        let [red, green, blue, alpha] = factor;
        let base = Vec3::new(red, green, blue);

        let cutoff = material.alpha_cutoff.unwrap_or_default().0;
        let (alpha_rule, mut opacity) = match material.alpha_mode {
            Valid(AlphaMode::Blend) => (AlphaRule::Blend, alpha.clamp(0.0, 1.0)),
            // A texel shows where its alpha times the material's reaches the cutoff.
            Valid(AlphaMode::Mask) => {
                let min_alpha = (cutoff / alpha * 255.0).ceil() as u8;
                (AlphaRule::Mask { min_alpha }, f32::from(alpha >= cutoff))
            }
            _ => (AlphaRule::Opaque, 1.0),
        };
        if let Some(transmission) = extensions.and_then(|all| all.transmission.as_ref()) {
            opacity *=
                1.0 - transmission.transmission_factor.0.clamp(0.0, 1.0) * (1.0 - GLASS_OPACITY);
        }

        // A part has only one colour, so the emitted light replaces a fraction of the base colour.
        let emission = emission_of(material);
        let (light, texture, emissive) = match &material.emissive_texture {
            None => (
                base * (1.0 - emission.max_element()) + emission,
                texture,
                emission.max_element(),
            ),
            // Blender exports its Emission shader in this way.
            Some(_) if base == Vec3::ZERO => (emission, &material.emissive_texture, 1.0),
            // Without its texture, the emitted light would make the whole surface glow.
            Some(_) => (base, texture, 0.0),
        };
        let is_unlit = extensions.is_some_and(|all| all.unlit.is_some());
        Surface {
            color: Srgba::from_linear(light).faded(opacity),
            texture: texture.as_ref().map(TextureUse::new),
            emissive: if is_unlit { 1.0 } else { emissive },
            alpha: alpha_rule,
        }
    }

    /// The textures of its material that it does not show.
    pub fn omissions(&self, material: &Material) -> impl Iterator<Item = Omission> {
        let extensions = material.extensions.as_ref();
        let glossy = extensions.and_then(|all| all.pbr_specular_glossiness.as_ref());
        let transmission = extensions.and_then(|all| all.transmission.as_ref());
        let textures = [
            (
                material.emissive_texture.as_ref(),
                Omission::EmissiveTextures,
            ),
            (
                glossy.and_then(|each| each.specular_glossiness_texture.as_ref()),
                Omission::SpecularTextures,
            ),
            (
                transmission.and_then(|each| each.transmission_texture.as_ref()),
                Omission::TransmissionTextures,
            ),
        ];
        let shown = self.texture.map(|usage| usage.texture);
        (textures.into_iter())
            .filter_map(move |(info, omission)| (Some(info?.index) != shown).then_some(omission))
    }
}

/// In the specular-glossiness model a metal has no diffuse colour, and shows its specular one.
fn base_color_of(glossy: &PbrSpecularGlossiness) -> [f32; 4] {
    let [red, green, blue] = glossy.specular_factor.0;
    match glossy.diffuse_factor.0 {
        [0.0, 0.0, 0.0, alpha] if glossy.diffuse_texture.is_none() => [red, green, blue, alpha],
        diffuse => diffuse,
    }
}

/// The light that a material gives off. Any that is brighter than white is dimmed, and keeps its
/// hue.
fn emission_of(material: &Material) -> Vec3 {
    let strength = (material.extensions.as_ref())
        .and_then(|all| all.emissive_strength.as_ref())
        .map_or(1.0, |extension| extension.emissive_strength.0);
    let factor = Vec3::from(material.emissive_factor.0).clamp(Vec3::ZERO, Vec3::ONE);
    let emission = factor * strength.clamp(0.0, f32::MAX);
    emission / emission.max_element().max(1.0)
}

impl TextureUse {
    fn new(info: &Info) -> TextureUse {
        let transform = (info.extensions.as_ref()).and_then(|all| all.texture_transform.as_ref());
        let matrix_of = |transform: &TextureTransform| {
            // The angle is anticlockwise on the image, in which v points down.
            let angle_rad = -transform.rotation.0;
            Affine2::from_scale_angle_translation(
                transform.scale.0.into(),
                angle_rad,
                transform.offset.0.into(),
            )
        };
        TextureUse {
            texture: info.index,
            uv_set: (transform.and_then(|each| each.tex_coord)).unwrap_or(info.tex_coord),
            texture_from_uv: transform.map_or(Affine2::IDENTITY, matrix_of),
        }
    }
}

/// What a material's alpha mode does to the alpha of its texture and its vertices.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum AlphaRule {
    Opaque,
    Mask { min_alpha: u8 },
    Blend,
}

impl AlphaRule {
    pub fn apply(self, color: Srgba) -> PremulRgba {
        let [.., alpha] = color.0;
        match self {
            AlphaRule::Blend => color.premultiplied(),
            AlphaRule::Mask { min_alpha } if alpha < min_alpha => PremulRgba::CLEAR,
            _ => color.opaque().premultiplied(),
        }
    }
}
