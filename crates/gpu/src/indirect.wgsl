// Lightmaps, surveys, and what is gathered from them. It follows layer.wgsl.

override HAS_LIGHTMAP: bool;
override HAS_GATHERED: bool;

// `ChartRow` in upload.rs writes this. A point is at `dot(across, (point, 1))` columns and `dot(down, …)` rows.
struct Chart {
    across: vec4f,
    down: vec4f,
    origin: vec2f,
    last: vec2f,
    steps: f32,
    is_whole: f32,
}

@group(3) @binding(0) var atlas: texture_2d<f32>;
@group(3) @binding(1) var survey: texture_2d<f32>;
@group(3) @binding(2) var gathered: texture_2d<f32>;
@group(3) @binding(3) var<storage> charts: array<Chart>;

fn with_lightmap(light: vec3f, chart: Chart, position_m: vec3f) -> vec3f {
    let point = vec4f(position_m, 1.0);
    let place = clamp(vec2f(dot(chart.across, point), dot(chart.down, point)), vec2f(0.0), chart.last);
    let first = min(floor(place), chart.last - 1.0);
    let at = vec2i(first + chart.origin);
    let share = place - first;
    let upper = mix(textureLoad(atlas, at, 0), textureLoad(atlas, at + vec2i(1, 0), 0), share.x);
    let lower = mix(textureLoad(atlas, at + vec2i(0, 1), 0), textureLoad(atlas, at + vec2i(1, 1), 0), share.x);
    return baked_light(light - layer.lights.ambient, mix(upper, lower, share.y), chart.steps, chart.is_whole);
}

fn word_at(texel: vec2i) -> u32 {
    return pack4x8unorm(textureLoad(survey, texel, 0));
}

// Reads between the texels that lie in a polygon's plane.
fn gathered_on(in: Fragment) -> vec4f {
    let pixel = floor(in.position.xy) + 0.5;
    let slope = vec2f(dpdx(in.inverse_w), dpdy(in.inverse_w));
    let place = pixel / layer.px_per_texel - 0.5;
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let near = floor(place) + vec2f(f32(corner & 1u), f32(corner >> 1u));
        let texel = clamp(near, vec2f(0.0), ceil(layer.size_px / layer.px_per_texel) - 1.0);
        let expected = in.inverse_w + dot(slope, (texel + 0.5) * layer.px_per_texel - pixel);
        let shares = 1.0 - abs(place - near);
        let weight = texel_weight(inverse_w_in(word_at(vec2i(texel))), expected) * shares.x * shares.y;
        sum += textureLoad(gathered, vec2i(texel), 0) * weight;
        total += weight;
    }
    return sum / total;
}

@fragment
fn surveyed(in: Fragment) -> @location(0) vec4f {
    return unpack4x8unorm(survey_word(in.inverse_w, in.values.xyz));
}

// From the camera to what a word says is at the centre of a texel.
fn offset_at(texel: vec2f, word: u32) -> vec3f {
    return layer.ray_from_pixel * vec3f(texel + 0.5, 1.0) / inverse_w_in(word);
}

fn tap_from(texel: vec2f, word: u32, tap: u32, reach: Reach) -> vec2f {
    let radius = min(inverse_w_in(word) * layer.focal_px * reach.radius_m, min(layer.size_px.x, layer.size_px.y) * WIDEST_SEARCH);
    return floor(clamp(tap_offset(vec2u(texel), tap) * radius + texel + 0.5, vec2f(0.0), layer.size_px - 1.0));
}

// first: the occlusion's reach, and the bounce's radius. second: the bounce's bias and strength. source: the colours.
@fragment
fn searched(in: Fragment) -> @location(0) vec4f {
    let texel = floor(in.position.xy);
    let word = word_at(vec2i(texel));
    let own_m = offset_at(texel, word);
    let normal = normal_in(word);
    let occlusion = Reach(in.first.x, in.first.y, in.first.z);
    let bounce = Reach(in.first.w, in.second.x, in.second.y);
    var sum = vec4f(0.0);
    for (var tap = 0u; tap < TAPS && occlusion.strength > 0.0; tap++) {
        let other = tap_from(texel, word, tap, occlusion);
        sum.a += looming(offset_at(other, word_at(vec2i(other))) - own_m, normal, occlusion).w;
    }
    for (var tap = 0u; tap < TAPS && bounce.strength > 0.0; tap++) {
        let other = tap_from(texel, word, tap, bounce);
        let other_word = word_at(vec2i(other));
        let looms = looming(offset_at(other, other_word) - own_m, normal, bounce);
        let color = textureLoad(source, vec2i(other), 0).rgb;
        sum += vec4f(color * color * looms.w * throwing(looms.xyz, normal_in(other_word)), 0.0);
    }
    let gains = vec4f(vec3f(bounce.strength * BOUNCE_GAIN), occlusion.strength * OCCLUSION_GAIN);
    return select(saturate(sum * gains / f32(TAPS)), vec4f(0.0), word == 0u);
}

// source: what was searched. Half weights on the border count each of the pattern's texels once.
@fragment
fn smoothed(in: Fragment) -> @location(0) vec4f {
    let texel = floor(in.position.xy);
    let word = word_at(vec2i(texel));
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var index = 0; index < 25; index++) {
        let apart = vec2f(f32(index % 5 - 2), f32(index / 5 - 2));
        let at = vec2i(clamp(texel + apart, vec2f(0.0), layer.size_px - 1.0));
        let other = word_at(at);
        let shares = select(vec2f(1.0), vec2f(0.5), abs(apart) > vec2f(1.5));
        let offset_m = offset_at(texel + apart, other) - offset_at(texel, word);
        let weight = kinship(offset_m, inverse_w_in(word), normal_in(word), normal_in(other)) * shares.x * shares.y;
        sum += textureLoad(source, at, 0) * weight;
        total += weight;
    }
    return sum / total;
}
