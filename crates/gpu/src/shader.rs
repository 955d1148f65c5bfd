//! The WGSL source of the GPU back end, and the names by which Rust refers to parts of it: its
//! entry points, and the switches that leave out work which a draw call does not need.

/// The vertex shader for the triangles of a layer.
pub const LAYER_VERTEX_ENTRY: &str = "layer_vertex";

/// The vertex and fragment shaders of the post pass.
pub const POST_VERTEX_ENTRY: &str = "full_screen_vertex";
pub const POST_FRAGMENT_ENTRY: &str = "post_fragment";

/// All the shaders as one module. WGSL has no imports, so the files are joined end to end, and each
/// can use what any other declares.
pub fn wgsl_source() -> String {
    [
        reelwright_style::WGSL,
        include_str!("shaders/inputs.wgsl"),
        include_str!("shaders/unlit.wgsl"),
        include_str!("shaders/cel.wgsl"),
        include_str!("shaders/indirect.wgsl"),
        include_str!("shaders/screen_light.wgsl"),
        include_str!("shaders/composite.wgsl"),
        include_str!("shaders/post.wgsl"),
    ]
    .concat()
}

/// A fragment shader for the triangles of a layer. Each is documented at its entry point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FragmentShader {
    // In `shaders/unlit.wgsl`.
    Solid,
    VertexColor,
    Textured,
    // In `shaders/cel.wgsl`.
    CelFlat,
    CelSmooth,
    CelDecal,
    CelTextured,
    // In `shaders/screen_light.wgsl`.
    DepthNormals,
    ScreenLightSearch,
    ScreenLightBlur,
    // In `shaders/composite.wgsl`.
    HorizontalBlur,
    ChromaticAberration,
    Card,
}

impl FragmentShader {
    /// The name of the WGSL function.
    pub fn entry_point(self) -> &'static str {
        match self {
            FragmentShader::Solid => "solid",
            FragmentShader::VertexColor => "vertex_color",
            FragmentShader::Textured => "textured",
            FragmentShader::CelFlat => "cel_flat",
            FragmentShader::CelSmooth => "cel_smooth",
            FragmentShader::CelDecal => "cel_decal",
            FragmentShader::CelTextured => "cel_textured",
            FragmentShader::DepthNormals => "write_depth_normals",
            FragmentShader::ScreenLightSearch => "screen_light_search",
            FragmentShader::ScreenLightBlur => "screen_light_blur",
            FragmentShader::HorizontalBlur => "horizontal_blur",
            FragmentShader::ChromaticAberration => "chromatic_aberration",
            FragmentShader::Card => "card",
        }
    }
}

/// The optional parts of the shaders that a pipeline is compiled with.
///
/// They are switched at compile time, because a software adapter pays for a branch whether or not
/// it is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ShaderFeatures {
    pub lamps: bool,
    pub brushwork: bool,
    pub haze: bool,
    pub lightmap: bool,
    /// Ambient occlusion and bounced light.
    pub screen_light: bool,
    /// A colour grade, in the post pass.
    pub grade: bool,
}

impl ShaderFeatures {
    /// The values of the `override` constants in `shaders/inputs.wgsl`.
    pub fn overrides(self) -> [(&'static str, f64); 6] {
        [
            ("HAS_LAMPS", self.lamps.into()),
            ("HAS_BRUSHWORK", self.brushwork.into()),
            ("HAS_HAZE", self.haze.into()),
            ("HAS_LIGHTMAP", self.lightmap.into()),
            ("HAS_SCREEN_LIGHT", self.screen_light.into()),
            ("HAS_GRADE", self.grade.into()),
        ]
    }
}

#[cfg(test)]
mod tests {
    use wgpu::naga::front::wgsl;
    use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};

    #[test]
    fn the_shaders_are_valid() {
        let source = super::wgsl_source();
        let module = wgsl::parse_str(&source)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));

        Validator::new(ValidationFlags::all(), Capabilities::default())
            .validate(&module)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
    }
}
