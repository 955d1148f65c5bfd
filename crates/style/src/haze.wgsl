// Haze, or distance fog. haze.rs is the same formula for the CPU.

// The fraction of a surface that haze hides, given the haze's density times the distance. It is
// `1 - exp(-optical_depth)` to within 0.02, with a fitted cubic for the exponential.
fn haze(optical_depth: f32) -> f32 {
    let x = optical_depth;
    let exp_x = ((x * 0.3 + 0.42) * x + 1.0) * x + 1.0;
    return 1.0 - 1.0 / exp_x;
}
