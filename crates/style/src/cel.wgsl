// The twin of cel.rs, which explains the constants.

const TERMINATOR = 0.08;
const BAND_SPAN = 0.8;
const FILL_STEPS = 2.0;
const LEAST_KEY_GAP = 0.1;
const HIGHLIGHT_EDGE = 0.965;
const RIM_REACH = 0.55;
const POOL_STEPS = 3.0;
const POOL_START = 0.65;
const POOL_SOFTNESS = 0.1;
const POOL_WRAP = 2.5;

struct Distant {
    toward: vec3f,
    color: vec3f,
}

struct Lights {
    key: Distant,
    fill: Distant,
    rim: Distant,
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

struct Normal {
    unit: vec3f,
    per_x: vec3f,
    per_y: vec3f,
}

fn curved_normal(raw: vec3f, raw_per_x: vec3f, raw_per_y: vec3f) -> Normal {
    let shrink = 1.0 / sqrt(max(dot(raw, raw), 1e-30));
    let unit = raw * shrink;
    let per_x = (raw_per_x - unit * dot(unit, raw_per_x)) * shrink;
    let per_y = (raw_per_y - unit * dot(unit, raw_per_y)) * shrink;
    return Normal(unit, per_x, per_y);
}

fn flat_normal(unit: vec3f) -> Normal {
    return Normal(unit, vec3f(0.0), vec3f(0.0));
}

fn steps(x: f32, width: f32, most: f32) -> f32 {
    let nearest = floor(x + 0.5);
    return clamp(nearest - 1.0 + saturate((x - nearest) / clamp(width, 1e-5, 1.0) + 0.5), 0.0, most);
}

fn steps_along(normal: Normal, axis: vec3f, offset: f32, most: f32) -> f32 {
    let width = abs(dot(normal.per_x, axis)) + abs(dot(normal.per_y, axis));
    return steps(dot(normal.unit, axis) + offset, width, most);
}

fn key_level(lights: Lights, look: CelLook, surface: CelSurface, normal: Normal) -> f32 {
    let rises = look.bands - 1.0;
    let scale = rises / BAND_SPAN;
    return steps_along(normal, lights.key.toward * scale, 1.0 - TERMINATOR * scale, rises) * surface.key_share / rises;
}

fn fill_level(lights: Lights, normal: Normal) -> f32 {
    return steps_along(normal, lights.fill.toward * FILL_STEPS, 0.7, FILL_STEPS) / FILL_STEPS;
}

fn distant_light(lights: Lights, look: CelLook, key: f32, fill: f32) -> vec3f {
    let key_luminance = dot(lights.key.color, vec3f(0.2126, 0.7152, 0.0722));
    let shade = lights.ambient + look.shadow_tint * min(key_luminance, 1.0) + lights.fill.color * fill;
    return shade + max(1.0 - shade, vec3f(LEAST_KEY_GAP)) * lights.key.color * key;
}

fn pool_level(lamp: Practical, position_m: vec3f, normal: vec3f) -> f32 {
    let to_lamp = lamp.position_m - position_m;
    let distance_m = sqrt(max(dot(to_lamp, to_lamp), 1e-8));
    let nearness = saturate(1.0 - distance_m / lamp.radius_m);
    let facing = saturate(dot(normal, to_lamp) * POOL_WRAP / distance_m);
    return steps(nearness * facing * (POOL_STEPS + POOL_START) + POOL_START, POOL_SOFTNESS, POOL_STEPS) / POOL_STEPS;
}

fn sheen(lights: Lights, look: CelLook, normal: Normal, to_eye: vec3f, key: f32) -> vec3f {
    let between = to_eye + lights.key.toward;
    let halfway = between / sqrt(max(dot(between, between), 1e-30));
    let glint = steps_along(normal, halfway, 1.0 - HIGHLIGHT_EDGE, 1.0) * key * look.highlight;
    let beside = lights.rim.toward - to_eye * dot(lights.rim.toward, to_eye);
    let rim = steps_along(normal, beside * RIM_REACH - to_eye, 0.99, 1.0) * look.rim;
    return lights.key.color * glint + lights.rim.color * rim;
}

fn cel_color(surface: CelSurface, light: vec3f, shine: vec3f) -> vec4f {
    let lit = light * surface.albedo + shine * (surface.albedo * 0.5 + 0.5);
    return vec4f(encode_srgb(mix(lit, surface.albedo, surface.emissive)), 1.0) * surface.opacity;
}


fn unpacked_normal(right: vec3f, up: vec3f, packed: vec2f) -> vec3f {
    return right * packed.x + up * packed.y + cross(up, right) * (dot(packed, packed) - 1.0) * 0.5;
}
