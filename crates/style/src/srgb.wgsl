// Encodes linear light as sRGB without `pow`, whose last bits differ from one GPU to another.
// srgb.rs is the same formula for the CPU.

// The Rec. 709 weights of red, green and blue in a light's brightness.
const LUMINANCE = vec3f(0.2126, 0.7152, 0.0722);

// Below this light, the sRGB standard's curve is a straight line of the slope that follows.
const LINEAR_SEGMENT_END = 0.0031308;
const LINEAR_SEGMENT_SLOPE = 12.92;

// The sRGB transfer function. Its curved part is a least-squares quartic in the fourth root.
fn encode_srgb(light: vec3f) -> vec3f {
    let clamped = saturate(light);
    let root = sqrt(sqrt(clamped));
    let cubic = ((root * 0.07352367 - 0.31554592) * root + 1.1044736) * root + 0.20308411;
    let curved = cubic * root - 0.06553544;
    return select(curved, clamped * LINEAR_SEGMENT_SLOPE, clamped < vec3f(LINEAR_SEGMENT_END));
}
