//! Describes a part's surface as a glTF material.
//!
//! glTF's materials are physically based, so cel shading's bands and ink cannot be expressed. A
//! part keeps its colour, its texture, its glow, and whether it is glass.

use super::builder::Builder;
use super::schema::{
    self, AlphaMode, Extension, Image, Material, MaterialExtension, PbrMetallicRoughness, Sampler,
    TextureInfo, append,
};
use crate::embedded_png;
use glam::Vec3;
use reelwright_draw::Texture;
use reelwright_stage::ExportMesh;
use reelwright_util::{Digest, Srgba};
use std::collections::BTreeMap;

/// glTF's code for a texture that does not repeat.
const CLAMP_TO_EDGE: u32 = 33071;

/// Writes materials and textures, each only once.
#[derive(Default)]
pub(super) struct Materials {
    texture_by_digest: BTreeMap<Digest, TextureInfo>,
}

impl Materials {
    /// The index of a part's material, which is added to the document if it is new.
    pub fn index_for(&mut self, part: &ExportMesh, builder: &mut Builder) -> usize {
        let texture = part.texture.as_ref().map(|texture| {
            let entry = self.texture_by_digest.entry(texture.digest());
            *entry.or_insert_with(|| write_texture(texture, builder))
        });
        let material = material_of(part, texture);

        let document = &mut builder.document;
        document.extensions_used.extend(material.extensions.keys());
        let materials = &mut document.materials;
        let known = materials.iter().rposition(|known| *known == material);
        known.unwrap_or_else(|| append(materials, material))
    }
}

fn write_texture(texture: &Texture, builder: &mut Builder) -> TextureInfo {
    let image = Image {
        buffer_view: builder.add_view(embedded_png::encode(texture.picture()), None),
        mime_type: "image/png",
    };
    let document = &mut builder.document;
    let source = append(&mut document.images, image);

    // All textures share the one sampler.
    document.samplers = vec![Sampler {
        wrap_s: CLAMP_TO_EDGE,
        wrap_t: CLAMP_TO_EDGE,
    }];
    let texture = schema::Texture { source, sampler: 0 };
    TextureInfo {
        index: append(&mut document.textures, texture),
    }
}

fn material_of(part: &ExportMesh, texture: Option<TextureInfo>) -> Material {
    // A part with no colour of its own has vertex colours, which white leaves as they are.
    let color = part.color.unwrap_or(Srgba::WHITE);
    let linear_color = color.linear().min(Vec3::ONE);

    let mut extensions = BTreeMap::new();
    if let Some(glass) = part.glass {
        let transmission = MaterialExtension::TransmissionFactor(1.0);
        extensions.insert(Extension::MaterialsTransmission, transmission);
        extensions.insert(Extension::MaterialsIor, MaterialExtension::Ior(glass.ior));
    }

    Material {
        pbr_metallic_roughness: PbrMetallicRoughness {
            base_color_factor: linear_color.extend(color.alpha()).into(),
            base_color_texture: texture,
            metallic_factor: 0.0,
            roughness_factor: part.glass.map_or(1.0, |glass| glass.roughness),
        },
        emissive_factor: (linear_color * part.emissive).into(),
        emissive_texture: texture.filter(|_| part.emissive > 0.0),
        alpha_mode: alpha_mode(color, part.texture.as_deref()),
        // Figures have vertex colours, and their clothes and hair are sheets whose insides show.
        double_sided: part.color.is_none(),
        extensions,
    }
}

fn alpha_mode(color: Srgba, texture: Option<&Texture>) -> AlphaMode {
    if color.alpha() == 1.0 && texture.is_none_or(|texture| texture.picture().is_opaque()) {
        AlphaMode::Opaque
    } else {
        AlphaMode::Blend
    }
}
