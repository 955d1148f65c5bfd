// The three passes that compute screen light: ambient occlusion (SSAO) and one bounce of light
// (SSGI). inputs.wgsl declares the bindings, and the `style` crate has the formulas.
//
// 1. `write_depth_normals` draws the scene small, storing each texel's depth and normal.
// 2. `screen_light_search` samples a few texels round each texel, its taps. The result is noisy.
// 3. `screen_light_blur` removes the noise with a bilateral blur.
//
// Screen light has bounced light in its colour channels, and occlusion in alpha.

// The blur covers a square of 5x5 texels.
const BLUR_RADIUS = 2;
const BLUR_SIDE = 2 * BLUR_RADIUS + 1;

// `interpolated` is the world-space normal.
@fragment
fn write_depth_normals(in: Fragment) -> @location(0) vec4f {
    return unpack4x8unorm(pack_texel(in.inverse_w, in.interpolated.xyz));
}

// `source` is the scene in colour, at the size of the depth-normal buffer.
@fragment
fn screen_light_search(in: Fragment) -> @location(0) vec4f {
    let occlusion = SearchSettings(in.params.x, in.params.y, in.params.z);
    let bounce = SearchSettings(in.params.w, in.extra_params.x, in.extra_params.y);

    let texel = floor(in.position.xy);
    let packed = load_depth_normal(texel);
    let position_m = from_eye_m(texel, packed);
    let normal = unpack_normal(packed);

    var sum = vec4f(0.0);
    for (var index = 0u; index < TAPS && occlusion.strength > 0.0; index++) {
        let tap = tap_texel(texel, packed, index, occlusion);
        let offset_m = from_eye_m(tap, load_depth_normal(tap)) - position_m;
        sum.a += tap_occlusion(offset_m, normal, occlusion).amount;
    }
    for (var index = 0u; index < TAPS && bounce.strength > 0.0; index++) {
        let tap = tap_texel(texel, packed, index, bounce);
        let tap_packed = load_depth_normal(tap);

        // A tap lights as much of the surface as it would occlude. Squaring its sRGB colour
        // approximates decoding it to linear light.
        let seen = tap_occlusion(from_eye_m(tap, tap_packed) - position_m, normal, bounce);
        let facing = bounce_facing(seen.to_tap, unpack_normal(tap_packed));
        let color = textureLoad(source, vec2i(tap), 0).rgb;
        sum += vec4f(color * color * seen.amount * facing, 0.0);
    }

    let gains = vec4f(vec3f(bounce.strength * BOUNCE_GAIN), occlusion.strength * OCCLUSION_GAIN);
    let is_empty = packed == 0u;
    return select(saturate(sum * gains / f32(TAPS)), vec4f(0.0), is_empty);
}

// `source` is the result of the search.
@fragment
fn screen_light_blur(in: Fragment) -> @location(0) vec4f {
    let texel = floor(in.position.xy);
    let packed = load_depth_normal(texel);
    let position_m = from_eye_m(texel, packed);
    let inverse_w = unpack_inverse_w(packed);
    let normal = unpack_normal(packed);

    var sum = vec4f(0.0);
    var total_weight = 0.0;
    for (var index = 0; index < BLUR_SIDE * BLUR_SIDE; index++) {
        let offset = vec2f(vec2i(index % BLUR_SIDE, index / BLUR_SIDE) - BLUR_RADIUS);
        let neighbour = clamp(texel + offset, vec2f(0.0), layer.size_px - 1.0);
        let neighbour_packed = load_depth_normal(neighbour);

        let offset_m = from_eye_m(texel + offset, neighbour_packed) - position_m;
        let on_surface = blur_weight(offset_m, inverse_w, normal, unpack_normal(neighbour_packed));

        // The pattern of taps repeats every 4 texels, so opposite borders of the square have the
        // same taps. Half weights there count each texel of the pattern exactly once.
        let is_on_border = abs(offset) > vec2f(BLUR_RADIUS - 0.5);
        let box_weight = select(vec2f(1.0), vec2f(0.5), is_on_border);

        let weight = on_surface * box_weight.x * box_weight.y;
        sum += textureLoad(source, vec2i(neighbour), 0) * weight;
        total_weight += weight;
    }
    return sum / total_weight;
}

// The world-space offset from the eye to the surface at the centre of a texel.
fn from_eye_m(texel: vec2f, packed: u32) -> vec3f {
    return layer.ray_from_pixel * vec3f(texel + 0.5, 1.0) / unpack_inverse_w(packed);
}

// The texel that one of `texel`'s taps lands on.
fn tap_texel(texel: vec2f, packed: u32, index: u32, search: SearchSettings) -> vec2f {
    let projected_radius = unpack_inverse_w(packed) * layer.focal_px * search.radius_m;
    let max_radius = min(layer.size_px.x, layer.size_px.y) * MAX_SEARCH_FRACTION;
    let offset = tap_offset(vec2u(texel), index) * min(projected_radius, max_radius);
    return floor(clamp(offset + texel + 0.5, vec2f(0.0), layer.size_px - 1.0));
}
