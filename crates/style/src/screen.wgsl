// The twin of screen.rs, which explains the constants.

const TAPS = 8u;
const WIDEST_SEARCH = 0.5;
const OCCLUSION_GAIN = 4.4;
const BOUNCE_GAIN = 6.0;
const SURFACE_SLACK = 0.012;
const LEAST_COSINE = 0.6;
const STRANGER_WEIGHT = 0.002;
const CORNER_LIGHT = vec2f(0.16, 0.55);
const LEAST_EXPONENT = 117u << 23u;
const NORMAL_STEPS = 63.0;

struct Reach {
    radius_m: f32,
    bias: f32,
    strength: f32,
}

fn with_signs(size: vec2f, like: vec2f) -> vec2f {
    return select(size, -size, like < vec2f(0.0));
}

fn survey_word(inverse_w: f32, normal: vec3f) -> u32 {
    let plain = normal.xz / max(dot(abs(normal), vec3f(1.0)), 1e-20);
    let laid = select(plain, with_signs(1.0 - abs(plain.yx), plain), normal.y < 0.0);
    let numbers = vec2u(saturate(laid * 0.5 + 0.5) * 2.0 * NORMAL_STEPS + 0.5);
    return (((bitcast<u32>(clamp(inverse_w, 0.001, 63.0)) - LEAST_EXPONENT) >> 9u) << 14u) | (numbers.x << 7u) | numbers.y;
}

fn inverse_w_in(word: u32) -> f32 {
    return bitcast<f32>(((word >> 14u) << 9u) + LEAST_EXPONENT);
}

fn normal_in(word: u32) -> vec3f {
    let laid = vec2f(vec2u(word >> 7u, word) & vec2u(127u)) / NORMAL_STEPS - 1.0;
    let y = 1.0 - abs(laid.x) - abs(laid.y);
    let level = laid - with_signs(vec2f(max(-y, 0.0)), laid);
    return normalize(vec3f(level.x, y, level.y));
}

fn tap_offset(texel: vec2u, tap: u32) -> vec2f {
    let column = texel.x % 4u;
    let row = texel.y % 4u;
    let turn = (column + 4u * row) * 7u % 16u;
    let rank = ((column ^ row) & 1u) * 8u + (row & 1u) * 4u + ((column ^ row) & 2u) + (row >> 1u);
    let angle = radians(fract((f32(tap) * 137.50777 + f32(turn) * 22.5) / 360.0 + 0.5) * 360.0 - 180.0);
    return vec2f(cos(angle), sin(angle)) * (f32(tap * 16u + rank) + 1.0) / f32(TAPS * 16u);
}

// The way to it, and in w how much it stands over the surface.
fn looming(offset_m: vec3f, normal: vec3f, reach: Reach) -> vec4f {
    let squared_m2 = dot(offset_m, offset_m);
    let way = offset_m / sqrt(max(squared_m2, 1e-10));
    let nearness = max(1.0 - squared_m2 / (reach.radius_m * reach.radius_m), 0.0);
    return vec4f(way, max((dot(way, normal) - reach.bias) / (1.0 - reach.bias), 0.0) * nearness);
}

fn throwing(way: vec3f, normal: vec3f) -> f32 {
    return saturate(dot(way, normal) * -3.0);
}

fn kinship(offset_m: vec3f, inverse_w: f32, normal: vec3f, other: vec3f) -> f32 {
    let in_plane = max(1.0 - abs(dot(offset_m, normal)) * inverse_w / SURFACE_SLACK, 0.0);
    return in_plane * max((dot(normal, other) - LEAST_COSINE) / (1.0 - LEAST_COSINE), 0.0);
}

fn texel_weight(surveyed: f32, expected: f32) -> f32 {
    return max(1.0 - abs(surveyed - expected) / surveyed / SURFACE_SLACK, STRANGER_WEIGHT);
}

fn corner_tint(look: CelLook) -> vec3f {
    let hue = look.shadow_tint + 0.01;
    return sqrt(min(hue * CORNER_LIGHT.x / dot(hue, LUMINANCE), vec3f(CORNER_LIGHT.y)));
}

// `shaded` and then `bounced`. gathered: the bounce, and in alpha the occlusion.
fn shaded(color: vec3f, surface: CelSurface, tint: vec3f, gathered: vec4f) -> vec3f {
    let takes = 1.0 - surface.emissive;
    let kept = color * (1.0 + (tint - 1.0) * takes * gathered.a);
    return sqrt(kept * kept + gathered.rgb * surface.albedo * takes * surface.opacity * surface.opacity);
}
