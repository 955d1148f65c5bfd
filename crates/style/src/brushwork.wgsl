// A procedural texture that makes a flat colour look painted with a brush. brushwork.rs is the same
// formula for the CPU.
//
// It adds three terms: a broad, smooth wash; thin bristle marks along the stroke; and a second
// layer of paint, with crisp and frayed edges, wherever the wash is above zero.

// The cells of noise in one stroke's length: x along the stroke, and y across it.
const WASH_FREQUENCY = vec2f(0.8, 1.7);
const BRISTLE_FREQUENCY = vec2f(2.2, 24.0);
// How far the wash bends the bristle marks sideways, in their own cells.
const BRISTLE_BEND = 1.6;
// Bristle marks are gone once they are this many cycles in two pixels, and whole at 1 fewer.
const BRISTLE_FADE_END = 1.4;
// How far the bristle marks displace the edge of the second layer, and how crisp that edge is.
const EDGE_FRAY = 0.42;
const EDGE_SHARPNESS = 7.0;

// The weights of the three terms.
const SECOND_LAYER_WEIGHT = 0.55;
const WASH_WEIGHT = 0.4;
const BRISTLE_WEIGHT = 0.25;
// About the most that a colour changes at a strength of 1, as a fraction of itself.
const MAX_CONTRAST = 0.1;

// Keeps a lattice coordinate within an `i32`.
const MAX_LATTICE_COORDINATE = vec2f(1e9);

// A random whole number from 0 to 65535 for a point of the integer lattice.
fn lattice_hash(point: vec2u) -> f32 {
    let bits = (point.x * 0x9e3779b1u) ^ (point.y * 0x85ebca77u);
    return f32(((bits ^ (bits >> 15u)) * 0x2c1b3c6du) >> 16u);
}

// Noise from -1 to 1 that has a random value at each lattice point, and is smooth between them.
fn value_noise(position: vec2f) -> f32 {
    let whole = floor(position);
    let cell = bitcast<vec2u>(vec2i(clamp(whole, -MAX_LATTICE_COORDINATE, MAX_LATTICE_COORDINATE)));
    let weight = smoothstep(vec2f(0.0), vec2f(1.0), position - whole);

    let top_left = lattice_hash(cell);
    let top_right = lattice_hash(cell + vec2u(1u, 0u));
    let bottom_left = lattice_hash(cell + vec2u(0u, 1u));
    let bottom_right = lattice_hash(cell + vec2u(1u, 1u));

    let upper = mix(top_left, top_right, weight.x);
    let lower = mix(bottom_left, bottom_right, weight.x);
    return mix(upper, lower, weight.y) / 32768.0 - 1.0;
}

// What brushwork multiplies an encoded colour by. `position` is along and across the strokes, in
// units of one stroke's length, and `strokes_per_px` is the size of a pixel in those units.
fn brushwork(strength: f32, position: vec2f, strokes_per_px: f32) -> f32 {
    let wash = value_noise(position * WASH_FREQUENCY);

    // Bristle marks fade out before they are finer than the pixels, where they would shimmer.
    let visibility = saturate(BRISTLE_FADE_END - 2.0 * BRISTLE_FREQUENCY.y * strokes_per_px);
    let bent = position * BRISTLE_FREQUENCY + vec2f(0.0, wash * BRISTLE_BEND);
    let bristles = value_noise(bent) * visibility;

    let frayed_wash = wash + bristles * EDGE_FRAY;
    let second_layer = saturate(frayed_wash * EDGE_SHARPNESS / 2.0 + 0.5) - 0.5;

    let sum = second_layer * SECOND_LAYER_WEIGHT + wash * WASH_WEIGHT + bristles * BRISTLE_WEIGHT;
    return 1.0 + sum * strength * MAX_CONTRAST;
}
