// The fragment shaders that take no light: a solid colour, vertex colours, and a texture. They draw
// vector art, outlines and glows. inputs.wgsl declares `Fragment` and `source`.
//
// Colours are encoded sRGB, premultiplied by alpha.

// One colour. It asks for that input alone, so that nothing else need be interpolated.
@fragment
fn solid(@location(2) @interpolate(flat) color: vec4f) -> @location(0) vec4f {
    return color;
}

// `interpolated` is the colour.
@fragment
fn vertex_color(in: Fragment) -> @location(0) vec4f {
    // The centre of a pixel on an edge may be outside the triangle, where the colour is
    // extrapolated. So it is clamped, and no channel may exceed alpha.
    let color = saturate(in.interpolated / safe_inverse_w(in));
    return min(color, vec4f(color.a));
}

// An image, or a gradient that is stored as one row of an image. `interpolated` is (u q, v q, q).
@fragment
fn textured(in: Fragment) -> @location(0) vec4f {
    let tint = in.params;
    let is_radial_gradient = in.extra_params.x > 0.0;

    let uv = in.interpolated.xy / in.interpolated.z;
    return sample_source(select(uv, vec2f(length(uv), 0.0), is_radial_gradient)) * tint;
}

// Samples `source` bilinearly, clamping at its edges. A sampler is not used, since some hardware
// has only eight bits for its weights, and would not match the CPU.
fn sample_source(uv: vec2f) -> vec4f {
    let position = saturate(uv) * vec2f(textureDimensions(source)) - 0.5;
    let texel = vec2i(floor(position));
    let weight = position - floor(position);

    let top_left = load_source_clamped(texel);
    let top_right = load_source_clamped(texel + vec2i(1, 0));
    let bottom_left = load_source_clamped(texel + vec2i(0, 1));
    let bottom_right = load_source_clamped(texel + vec2i(1, 1));
    return bilinear(top_left, top_right, bottom_left, bottom_right, weight);
}

fn load_source_clamped(texel: vec2i) -> vec4f {
    let last = vec2i(textureDimensions(source)) - 1;
    return textureLoad(source, clamp(texel, vec2i(0), last), 0);
}

// Interpolates between four texels. A `weight` of (0, 0) gives the top left one.
fn bilinear(
    top_left: vec4f,
    top_right: vec4f,
    bottom_left: vec4f,
    bottom_right: vec4f,
    weight: vec2f,
) -> vec4f {
    let upper = mix(top_left, top_right, weight.x);
    let lower = mix(bottom_left, bottom_right, weight.x);
    return mix(upper, lower, weight.y);
}
