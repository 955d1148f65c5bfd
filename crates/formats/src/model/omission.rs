//! What a glTF file has that is not shown.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    Animations,
    EmissiveTextures,
    SpecularTextures,
    TransmissionTextures,
    MorphTargets,
    /// Point lights and spotlights. A directional light belongs to a scene, and not to a model.
    Lamps,
    PointsAndLines,
    /// Their mean tints the texture instead.
    VertexColorsUnderTexture,
    Extension(String),
}

/// It is written to follow "without its".
impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Omission::Animations => "animations",
            Omission::EmissiveTextures => "emissive textures",
            Omission::SpecularTextures => "specular textures, which give metals their colour",
            Omission::TransmissionTextures => "transmission textures",
            Omission::MorphTargets => "morph targets",
            Omission::Lamps => "lamps",
            Omission::PointsAndLines => "points and lines",
            Omission::VertexColorsUnderTexture => "vertex colours under a detailed texture",
            Omission::Extension(name) => return write!(f, "extension `{name}`"),
        })
    }
}

/// What becomes of an extension.
pub(super) enum Support {
    /// It is read, or it changes nothing that cel shading shows, or it has an omission of its own.
    Full,
    /// It is another coding of some data. A file that does not require it has plain data too.
    NeedsFallback,
    /// The model can be shown without it.
    LeftOut,
    Unknown,
}

impl Support {
    pub fn of(extension: &str) -> Support {
        match extension {
            "EXT_mesh_gpu_instancing"
            | "EXT_texture_webp"
            | "KHR_animation_pointer"
            | "KHR_lights_punctual"
            | "KHR_materials_emissive_strength"
            | "KHR_materials_ior"
            | "KHR_materials_pbrSpecularGlossiness"
            | "KHR_materials_specular"
            | "KHR_materials_transmission"
            | "KHR_materials_unlit"
            | "KHR_mesh_quantization"
            | "KHR_node_visibility"
            | "KHR_texture_transform"
            | "KHR_xmp"
            | "KHR_xmp_json_ld"
            | "VRM"
            | "VRMC_vrm"
            | "VRMC_materials_mtoon"
            | "VRMC_materials_hdr_emissiveMultiplier" => Support::Full,
            "EXT_meshopt_compression"
            | "EXT_texture_avif"
            | "KHR_draco_mesh_compression"
            | "KHR_meshopt_compression"
            | "KHR_texture_basisu"
            | "MSFT_texture_dds" => Support::NeedsFallback,
            other if other.starts_with("KHR_materials_") => Support::LeftOut,
            _ => Support::Unknown,
        }
    }
}
