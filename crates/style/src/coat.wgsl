// The twin of coat.rs, which explains the constants.

const WASH_CELLS = vec2f(0.8, 1.7);
const BRISTLE_CELLS = vec2f(2.2, 24.0);
const BEND = 1.6;
const FRAY = 0.42;
const EDGE_SHARPNESS = 7.0;
const DEPTH = 0.1;

fn haze(depth: f32) -> f32 {
    return 1.0 - 1.0 / (((depth * 0.3 + 0.42) * depth + 1.0) * depth + 1.0);
}

fn noise_corner(cell: vec2u) -> f32 {
    let bits = (cell.x * 0x9e3779b1u) ^ (cell.y * 0x85ebca77u);
    return f32(((bits ^ (bits >> 15u)) * 0x2c1b3c6du) >> 16u);
}

fn smooth_noise(at: vec2f) -> f32 {
    let cell = bitcast<vec2u>(vec2i(clamp(floor(at), vec2f(-1e9), vec2f(1e9))));
    let share = smoothstep(vec2f(0.0), vec2f(1.0), at - floor(at));
    let upper = mix(noise_corner(cell), noise_corner(cell + vec2u(1u, 0u)), share.x);
    let lower = mix(noise_corner(cell + vec2u(0u, 1u)), noise_corner(cell + vec2u(1u, 1u)), share.x);
    return mix(upper, lower, share.y) / 32768.0 - 1.0;
}

fn brushwork(strength: f32, at: vec2f, strokes_per_px: f32) -> f32 {
    let wash = smooth_noise(at * WASH_CELLS);
    let seen = saturate(1.4 - 2.0 * BRISTLE_CELLS.y * strokes_per_px);
    let bristles = smooth_noise(at * BRISTLE_CELLS + vec2f(0.0, wash * BEND)) * seen;
    let second_coat = saturate((wash + bristles * FRAY) * EDGE_SHARPNESS / 2.0 + 0.5) - 0.5;
    return 1.0 + (second_coat * 0.55 + wash * 0.4 + bristles * 0.25) * strength * DEPTH;
}

