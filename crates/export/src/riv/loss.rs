//! The effects that a Rive file cannot show. An export warns of each one that its frames use.

/// Something that a frame has, and that Rive must leave out or show differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    Grain,
    ColorGrade,
    ChromaticAberration,
    /// The motion blur of a whip pan.
    WhipBlur,
    /// Screen-space ambient occlusion.
    AmbientOcclusion,
    /// Screen-space global illumination.
    BouncedLight,
    /// The pattern of brush strokes on painted surfaces.
    Brushwork,
    /// Rive has no additive blend mode.
    AdditiveBlend,
    /// A surface can be given only one image, so it cannot have both a texture and a lightmap.
    LightmapOnTexture,
    /// Gaussian splats.
    Scans,
}

impl Loss {
    /// What becomes of the effect, in the words of the warning.
    pub fn description(self) -> &'static str {
        match self {
            Loss::Grain => "grain is left out",
            Loss::ColorGrade => "the colour grade is left out",
            Loss::ChromaticAberration => "chromatic aberration is left out",
            Loss::WhipBlur => "a whip pans without its blur",
            Loss::AmbientOcclusion => "SSAO is left out",
            Loss::BouncedLight => "SSGI is left out",
            Loss::Brushwork => "brushwork on surfaces is left out",
            Loss::AdditiveBlend => "added light is screened instead, which is dimmer",
            Loss::LightmapOnTexture => "decals and textured models do not take the lightmap",
            Loss::Scans => "scans are left out",
        }
    }

    /// A JSON pointer to the part of a job that asks for the effect. It is empty if many parts can.
    pub fn job_path(self) -> &'static str {
        match self {
            Loss::Grain | Loss::ColorGrade | Loss::ChromaticAberration => "/documents/style/post",
            Loss::Brushwork => "/documents/style/paint",
            Loss::WhipBlur
            | Loss::AmbientOcclusion
            | Loss::BouncedLight
            | Loss::AdditiveBlend
            | Loss::LightmapOnTexture
            | Loss::Scans => "",
        }
    }
}
