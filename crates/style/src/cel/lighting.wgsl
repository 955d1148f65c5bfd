// The cel shading formula: how much of each light a pixel takes, and the colour that results.
// lighting.rs has the same formulas for the CPU, and derives them.
//
// The key is the main light, the fill lifts its shadows, and the rim light brightens silhouettes
// from behind. A practical is a lamp on the set, and casts a round pool of light. Each light's
// level, from 0 to 1, is cut into flat bands. Vectors are in world space, and light is linear.

// The cosine to the key at which shadow ends, and the range of cosines that the lit bands divide.
const TERMINATOR = 0.08;
const KEY_COSINE_SPAN = 0.8;
// Even on a bright shadow tone, the key adds at least this fraction of its colour.
const MIN_KEY_HEADROOM = 0.1;

// The fill has two lit bands, which start at cosines of 0.15 and 0.65.
const FILL_STEPS = 2.0;
const FILL_OFFSET = 0.7;

// The highlight shows where the cosine between the normal and the halfway vector exceeds this.
const HIGHLIGHT_COSINE = 0.965;
// How far in from the silhouette the rim reaches. The offset keeps it off the unlit side.
const RIM_WIDTH = 0.55;
const RIM_OFFSET = 0.99;

// A pool has three lit bands. The outermost starts about a tenth of the way in from its radius.
const POOL_STEPS = 3.0;
const POOL_OFFSET = 0.65;
// The fraction of each band that is a soft edge.
const POOL_SOFTNESS = 0.1;
// Multiplies the cosine to a practical, so that its light wraps round a form.
const POOL_WRAP = 2.5;
const MIN_LAMP_DISTANCE_M2 = 1e-8;

// These structs mirror those of the same names in the `draw` crate, which documents their fields.

struct DirectionalLight {
    toward: vec3f,
    color: vec3f,
}

struct Lights {
    key: DirectionalLight,
    fill: DirectionalLight,
    rim: DirectionalLight,
    ambient: vec3f,
}

struct Practical {
    position_m: vec3f,
    radius_m: f32,
    color: vec3f,
    unbaked_share: f32,
}

struct CelLook {
    shadow_tint: vec3f,
    bands: f32,
    highlight: f32,
    rim: f32,
    haze_per_m: f32,
    stroke_m: f32,
    haze_color: vec3f,
}

struct CelSurface {
    albedo: vec3f,
    opacity: f32,
    emissive: f32,
    key_share: f32,
}

fn key_level(lights: Lights, look: CelLook, surface: CelSurface, normal: Normal) -> f32 {
    let lit_bands = look.bands - 1.0;
    let bands_per_cosine = lit_bands / KEY_COSINE_SPAN;
    let axis = lights.key.toward * bands_per_cosine;
    let offset = 1.0 - TERMINATOR * bands_per_cosine;
    return band(normal, axis, offset, lit_bands) * surface.key_share / lit_bands;
}

fn fill_level(lights: Lights, normal: Normal) -> f32 {
    return band(normal, lights.fill.toward * FILL_STEPS, FILL_OFFSET, FILL_STEPS) / FILL_STEPS;
}

// The light from the key, the fill and the ambient, given the levels of the first two. The key
// closes the gap from the shadow tone to white.
fn distant_light(lights: Lights, look: CelLook, key: f32, fill: f32) -> vec3f {
    let tint = look.shadow_tint * min(dot(lights.key.color, LUMINANCE), 1.0);
    let shadow_tone = lights.ambient + tint + lights.fill.color * fill;
    let headroom = max(1.0 - shadow_tone, vec3f(MIN_KEY_HEADROOM));
    return shadow_tone + headroom * lights.key.color * key;
}

// How much of a practical's light a point takes. It is exactly 0 beyond the lamp's radius.
fn pool_level(lamp: Practical, position_m: vec3f, normal: vec3f) -> f32 {
    let to_lamp_m = lamp.position_m - position_m;
    let distance_m = sqrt(max(dot(to_lamp_m, to_lamp_m), MIN_LAMP_DISTANCE_M2));

    let falloff = saturate(1.0 - distance_m / lamp.radius_m);
    let facing = saturate(dot(normal, to_lamp_m) * POOL_WRAP / distance_m);
    let height = falloff * facing * (POOL_STEPS + POOL_OFFSET) + POOL_OFFSET;
    return quantize(height, POOL_SOFTNESS, POOL_STEPS) / POOL_STEPS;
}

// The light that depends on where the eye is: the key's specular highlight, and the rim.
fn sheen(lights: Lights, look: CelLook, normal: Normal, to_eye: vec3f, key: f32) -> vec3f {
    let between = to_eye + lights.key.toward;
    let halfway = between / sqrt(max(dot(between, between), MIN_LENGTH_SQUARED));
    let highlight = band(normal, halfway, 1.0 - HIGHLIGHT_COSINE, 1.0) * key * look.highlight;

    let sideways = lights.rim.toward - to_eye * dot(lights.rim.toward, to_eye);
    let rim = band(normal, sideways * RIM_WIDTH - to_eye, RIM_OFFSET, 1.0) * look.rim;
    return lights.key.color * highlight + lights.rim.color * rim;
}

// The colour of a surface in some light, as encoded sRGB premultiplied by its opacity.
fn cel_color(surface: CelSurface, light: vec3f, sheen_light: vec3f) -> vec4f {
    // Sheen takes half of the surface's own colour, so that it reads as paint and not as plastic.
    let reflected = light * surface.albedo + sheen_light * (surface.albedo * 0.5 + 0.5);
    let encoded = encode_srgb(mix(reflected, surface.albedo, surface.emissive));
    return vec4f(encoded, 1.0) * surface.opacity;
}
