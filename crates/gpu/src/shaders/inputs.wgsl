// What every shader reads: its compile-time switches, its bindings and its vertices. Also the
// vertex shader for the triangles of a layer, which is one picture of a frame.
//
// shader_data.rs writes these structs, and bindings.rs lays out these groups. Types and functions
// that no file in this folder declares come from the `style` crate.
//
// Triangles arrive already projected and clipped. `w` is a point's depth in metres along the
// camera's line of sight, and `1/w` varies linearly across the screen.

// Each pipeline is compiled with only the parts that it needs. See `ShaderFeatures` in shader.rs.
override HAS_LAMPS: bool;
override HAS_BRUSHWORK: bool;
override HAS_HAZE: bool;
override HAS_LIGHTMAP: bool;
override HAS_SCREEN_LIGHT: bool;
override HAS_GRADE: bool;

// The same as `Lights::MAX_PRACTICALS` in the `draw` crate.
const MAX_PRACTICALS = 96;

// A pixel is shaded at its centre, which may be outside its triangle and even beyond the horizon of
// the triangle's plane. There `1/w` would be 0 or less.
const MIN_INVERSE_W = 1e-7;

struct LayerUniforms {
    lights: Lights,
    look: CelLook,
    // Takes (x, y, 1) in pixels to the world-space offset from the eye to that pixel at `w` = 1.
    ray_from_pixel: mat3x3f,
    eye_m: vec3f,
    // How many of `lamps` are in use.
    lamp_count: u32,
    // The size of the layer. The texture that it is drawn into may be larger.
    size_px: vec2f,
    vignette: f32,
    grain: f32,
    // Each grain is `1 << grain_cell_shift` pixels across.
    grain_cell_shift: u32,
    grain_seed: u32,
    focal_px: f32,
    // How many of this layer's pixels one texel of its depth-normal buffer spans, along each axis.
    depth_normals_scale: f32,
    lamps: array<Practical, MAX_PRACTICALS>,
}

// One rectangle of a lightmap's atlas.
struct LightmapChart {
    // A point's column is `dot(column_from_world, vec4f(point, 1.0))`, and likewise its row.
    column_from_world: vec4f,
    row_from_world: vec4f,
    // The first texel's column and row in the atlas, and the last's, counted from the first.
    origin: vec2f,
    last: vec2f,
    // The number of flat steps of brightness, or 0 for smooth gradients.
    steps: f32,
    // 1 if the lightmap holds the direct light too, and otherwise 0.
    includes_direct: f32,
}

@group(0) @binding(0) var<uniform> layer: LayerUniforms;
// The image, or the earlier layer, that the draw call reads.
@group(1) @binding(0) var source: texture_2d<f32>;
@group(2) @binding(0) var grade_table: texture_2d<f32>;
@group(3) @binding(0) var lightmap_atlas: texture_2d<f32>;
@group(3) @binding(1) var depth_normals: texture_2d<f32>;
// Bounced light in the colour channels, and ambient occlusion in alpha.
@group(3) @binding(2) var screen_light: texture_2d<f32>;
@group(3) @binding(3) var<storage> charts: array<LightmapChart>;

struct Vertex {
    // x and y in device coordinates, then depth, then `1/w`.
    @location(0) position: vec4f,
    // What is interpolated across the triangle, times `1/w`. Each fragment shader says what it is.
    @location(1) interpolated: vec4f,
    // Six numbers that are constant over the triangle. Each fragment shader says what they are.
    @location(2) params: vec4f,
    @location(3) extra_params: vec2f,
    // Its coordinates in the texture of brush strokes, times `1/w`, and that texture's strength.
    @location(4) brush: vec3f,
    // Its index in `charts`, if it has a lightmap.
    @location(5) chart_index: u32,
}

struct Fragment {
    // x and y are in pixels, from the layer's top left corner.
    @builtin(position) position: vec4f,
    @location(0) inverse_w: f32,
    @location(1) interpolated: vec4f,
    @location(2) @interpolate(flat) params: vec4f,
    @location(3) @interpolate(flat) extra_params: vec2f,
    @location(4) brush: vec3f,
    @location(5) @interpolate(flat) chart_index: u32,
}

// With a clip-space w of 1, the hardware interpolates linearly across the screen, as the CPU back
// end does. The fragment shaders correct for perspective themselves, by dividing by `inverse_w`.
@vertex
fn layer_vertex(in: Vertex) -> Fragment {
    return Fragment(
        vec4f(in.position.xyz, 1.0),
        in.position.w,
        in.interpolated,
        in.params,
        in.extra_params,
        in.brush,
        in.chart_index,
    );
}

// A fragment's `1/w`, made safe to divide by.
fn safe_inverse_w(in: Fragment) -> f32 {
    return max(in.inverse_w, MIN_INVERSE_W);
}
