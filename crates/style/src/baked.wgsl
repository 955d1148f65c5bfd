// The twin of baked.rs, which explains the constants.

const BRIGHTEST = 2.0;
const SOFTNESS = 0.16;
const LUMINANCE = vec3f(0.2126, 0.7152, 0.0722);

fn baked_light(distant: vec3f, texel: vec4f, step_count: f32, is_whole: f32) -> vec3f {
    return distant * texel.a * (1.0 - is_whole) + decoded(texel.rgb, step_count);
}

fn decoded(texel: vec3f, step_count: f32) -> vec3f {
    let light = texel * texel;
    if step_count == 0.0 {
        return light * BRIGHTEST;
    }
    let luminance = max(dot(light, LUMINANCE), 1e-6);
    let level = steps(sqrt(luminance) * step_count + 0.5, SOFTNESS, step_count) / step_count;
    return light * level * level * BRIGHTEST / luminance;
}
