// The antialiased staircase that cuts smooth light into the flat bands of cel shading. quantize.rs
// is the same formula for the CPU.

// An edge of no width would divide by zero.
const MIN_EDGE_WIDTH = 1e-5;

// `floor(value)` clamped to 0..max_level, except that each jump is a linear ramp, `edge_width` wide
// and centred on the whole number.
fn quantize(value: f32, edge_width: f32, max_level: f32) -> f32 {
    let nearest_edge = floor(value + 0.5);
    let past_edge = saturate((value - nearest_edge) / clamp(edge_width, MIN_EDGE_WIDTH, 1.0) + 0.5);
    return clamp(nearest_edge - 1.0 + past_edge, 0.0, max_level);
}
