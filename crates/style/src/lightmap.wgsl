// Turns a texel of a lightmap, a texture of light that was traced beforehand, into the light on a
// surface. lightmap.rs has the same formulas for the CPU.
//
// A texel's colour is the square root of its light as a fraction of BRIGHTEST. Its alpha is 1 in
// the open and less in a hollow, and dims the key and fill lights.

const BRIGHTEST = 2.0;
// The fraction of each step of brightness that is a soft edge.
const STEP_SOFTNESS = 0.16;
// Keeps a black texel from dividing by zero.
const MIN_LUMINANCE = 1e-6;

// All the light on a surface, except that of lamps which are not in the lightmap. `distant` is the
// key's and the fill's. `includes_direct` is 1 if the lightmap replaces those too, and otherwise 0.
fn lightmap_light(distant: vec3f, texel: vec4f, step_count: f32, includes_direct: f32) -> vec3f {
    return distant * texel.a * (1.0 - includes_direct) + decode_lightmap(texel.rgb, step_count);
}

// A texel's linear light. Unless `step_count` is 0, its brightness is rounded to one of that many
// flat steps, to match cel shading. Its hue is kept.
fn decode_lightmap(texel: vec3f, step_count: f32) -> vec3f {
    let light = texel * texel;
    if step_count == 0.0 {
        return light * BRIGHTEST;
    }

    let luminance = max(dot(light, LUMINANCE), MIN_LUMINANCE);
    let in_steps = sqrt(luminance) * step_count + 0.5;
    let stepped_root = quantize(in_steps, STEP_SOFTNESS, step_count) / step_count;
    return light * stepped_root * stepped_root * BRIGHTEST / luminance;
}
