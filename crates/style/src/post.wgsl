// The last effects on a pixel: a vignette, which darkens the picture toward its corners, and film
// grain. Both work on encoded, premultiplied sRGB. post.rs has the same formulas for the CPU.

const MAX_GRAIN_BITS = 65535.0;

// What the vignette multiplies a pixel by. `from_centre` is in fractions of the frame, so its
// squared length is 1/2 in a corner.
fn vignette(strength: f32, from_centre: vec2f) -> f32 {
    return 1.0 - 2.0 * strength * dot(from_centre, from_centre);
}

// Sixteen random bits for one grain, which is a square cell of pixels.
fn grain_bits(cell: vec2u, seed: u32) -> u32 {
    var bits = (cell.x + (cell.y << 16u)) ^ seed;
    bits = (bits ^ (bits >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return bits >> 16u;
}

// What grain adds to an opaque pixel, from `-amount / 2` to `amount / 2`.
fn grain(amount: f32, bits: u32) -> f32 {
    return f32(bits) * (amount / MAX_GRAIN_BITS) - amount / 2.0;
}

// A pixel after both effects. No channel exceeds alpha, so a transparent pixel stays transparent.
fn apply_vignette_and_grain(color: vec4f, vignette_factor: f32, noise: f32) -> vec4f {
    let changed = color.rgb * vignette_factor + noise * color.a;
    return vec4f(clamp(changed, vec3f(0.0), vec3f(color.a)), color.a);
}
