// Screen-space ambient occlusion (SSAO) and one bounce of light (SSGI). screen_light.rs has the
// same formulas for the CPU, and derives them.
//
// Each texel of the depth-normal buffer looks at a few others, its taps. The sixteen texels of a
// 4x4 square all use different taps, and a blur over such a square then removes the pattern.
// Offsets and normals are in world space, and `w` is depth in metres.

const TAPS = 8u;
const GOLDEN_ANGLE_DEG = 137.50777;
// A search's radius is at most this fraction of the depth-normal buffer's shorter side.
const MAX_SEARCH_FRACTION = 0.5;

// What the mean over a texel's taps is multiplied by, at a strength of 1.
const OCCLUSION_GAIN = 4.4;
const BOUNCE_GAIN = 6.0;
// A surface bounces its full light in any direction whose cosine to its normal is over 1 / this.
const BOUNCE_WRAP = 3.0;
const MIN_TAP_DISTANCE_M2 = 1e-10;

// A point is on a texel's surface only if it is within this fraction of the texel's depth from its
// plane, and if the cosine between their normals is above the next.
const PLANE_TOLERANCE = 0.012;
const MIN_NORMAL_COSINE = 0.6;
// Lets something too thin for the depth-normal buffer take the light of what is around it.
const OTHER_SURFACE_WEIGHT = 0.002;

// The fraction of its luminance that a fully occluded colour keeps, and the most of any channel.
const OCCLUDED_LUMINANCE = 0.16;
const MAX_OCCLUDED_CHANNEL = 0.55;
// Added to the shadow tint, so that even a black one has a hue and a luminance.
const SHADOW_TINT_FLOOR = 0.01;

// Mirrors the struct of the same name in the `draw` crate.
struct SearchSettings {
    radius_m: f32,
    bias: f32,
    strength: f32,
}

// Where one tap of a texel looks, within a circle of radius 1.
fn tap_offset(texel: vec2u, tap: u32) -> vec2f {
    let column = texel.x % 4u;
    let row = texel.y % 4u;

    // Each texel turns its taps by a different sixteenth of a circle. The angle is wrapped to
    // within half a turn of 0, since WGSL promises an accurate sine and cosine only there.
    let turn = (column + 4u * row) * 7u % 16u;
    let angle_deg = f32(tap) * GOLDEN_ANGLE_DEG + f32(turn) * 22.5;
    let angle = radians(fract(angle_deg / 360.0 + 0.5) * 360.0 - 180.0);

    // A 4x4 ordered-dither (Bayer) matrix gives each tap of the square its own radius.
    let diagonal = column ^ row;
    let dither = (diagonal & 1u) * 8u + (row & 1u) * 4u + (diagonal & 2u) + (row >> 1u);
    let rank = tap * 16u + dither;

    return vec2f(cos(angle), sin(angle)) * (f32(rank) + 1.0) / f32(TAPS * 16u);
}

struct TapOcclusion {
    // The unit vector from the surface to the tap.
    to_tap: vec3f,
    // From 0 to 1. A tap counts for more the nearer it is, and the higher above the plane.
    amount: f32,
}

fn tap_occlusion(offset_m: vec3f, normal: vec3f, search: SearchSettings) -> TapOcclusion {
    let distance_m2 = dot(offset_m, offset_m);
    let to_tap = offset_m / sqrt(max(distance_m2, MIN_TAP_DISTANCE_M2));

    let falloff = max(1.0 - distance_m2 / (search.radius_m * search.radius_m), 0.0);
    let elevation = max((dot(to_tap, normal) - search.bias) / (1.0 - search.bias), 0.0);
    return TapOcclusion(to_tap, elevation * falloff);
}

// How much of its colour a tap's surface bounces back to the texel that looks at it.
fn bounce_facing(to_tap: vec3f, tap_normal: vec3f) -> f32 {
    return saturate(dot(to_tap, tap_normal) * -BOUNCE_WRAP);
}

// The weight of a neighbour in a texel's blur: 1 on the same surface, falling to 0 on another.
fn blur_weight(offset_m: vec3f, inverse_w: f32, normal: vec3f, neighbour_normal: vec3f) -> f32 {
    let in_plane = max(1.0 - abs(dot(offset_m, normal)) * inverse_w / PLANE_TOLERANCE, 0.0);
    let cosine = dot(normal, neighbour_normal);
    return in_plane * max((cosine - MIN_NORMAL_COSINE) / (1.0 - MIN_NORMAL_COSINE), 0.0);
}

// The weight of a texel for a pixel that is being shaded. It compares the `1/w` that the texel
// holds with the one that the plane of the pixel's polygon has at that texel.
fn upsample_weight(texel_inverse_w: f32, plane_inverse_w: f32) -> f32 {
    let relative_error = abs(texel_inverse_w - plane_inverse_w) / texel_inverse_w;
    return max(1.0 - relative_error / PLANE_TOLERANCE, OTHER_SURFACE_WEIGHT);
}

// What full occlusion multiplies an encoded colour by. It has the hue of the style's shadows.
fn occlusion_tint(look: CelLook) -> vec3f {
    let hue = look.shadow_tint + SHADOW_TINT_FLOOR;
    return sqrt(min(hue * OCCLUDED_LUMINANCE / dot(hue, LUMINANCE), vec3f(MAX_OCCLUDED_CHANNEL)));
}

// Darkens an encoded, premultiplied colour by the occlusion in `light.a`, and then adds the bounce
// in `light.rgb`. The square of an encoded colour is near enough to its linear light.
fn apply_screen_light(color: vec3f, surface: CelSurface, tint: vec3f, light: vec4f) -> vec3f {
    let reflective = 1.0 - surface.emissive;
    let occluded = color * (1.0 + (tint - 1.0) * reflective * light.a);
    let bounce = light.rgb * surface.albedo * reflective * surface.opacity * surface.opacity;
    return sqrt(occluded * occluded + bounce);
}
