// The fragment shaders that draw an earlier layer of the frame, bound as `source`, into this one.
// inputs.wgsl declares `Fragment` and `source`. Colours are encoded sRGB, premultiplied by alpha.
//
// In all of them, `extra_params` is the size of the earlier layer. Its texture may be larger.

// The CPU back end gives each patch of this size one chromatic shift, so the GPU does too.
const ABERRATION_PATCH_PX = vec2f(8.0, 2.0);

// A box filter along the row, as for the motion blur of a whip pan. With one tap, it is a plain
// copy.
@fragment
fn horizontal_blur(in: Fragment) -> @location(0) vec4f {
    let opacity = in.params.x;
    let first_px = i32(in.params.y);
    let step_px = i32(in.params.z);
    let tap_count = in.params.w;
    let source_width = i32(in.extra_params.x);

    var sum = vec4f(0.0);
    for (var tap = 0; tap < i32(tap_count); tap++) {
        // The layer is transparent outside its edges.
        let texel = vec2i(in.position.xy) + vec2i(first_px + tap * step_px, 0);
        if texel.x >= 0 && texel.x < source_width {
            sum += textureLoad(source, texel, 0);
        }
    }
    return sum * opacity / max(tap_count, 1.0);
}

// Moves red outward and blue inward, as a cheap lens does.
@fragment
fn chromatic_aberration(in: Fragment) -> @location(0) vec4f {
    let opacity = in.params.x;
    let spread = in.params.y;
    let centre_px = in.extra_params / 2.0;

    let patch_centre_px = (floor(in.position.xy / ABERRATION_PATCH_PX) + 0.5) * ABERRATION_PATCH_PX;
    let outward_px = (patch_centre_px - centre_px) * spread;

    let red = sample_shifted(in, -outward_px);
    let green = textureLoad(source, vec2i(in.position.xy), 0);
    let blue = sample_shifted(in, outward_px);

    // The greatest of the three alphas keeps every channel within alpha.
    return vec4f(red.r, green.g, blue.b, max(green.a, max(red.a, blue.a))) * opacity;
}

// Samples `source` bilinearly at an offset from this pixel, clamping at the earlier layer's edges.
fn sample_shifted(in: Fragment, shift_px: vec2f) -> vec4f {
    let last = vec2i(in.extra_params) - 1;
    let texel = vec2i(in.position.xy) + vec2i(floor(shift_px));
    let low = clamp(texel, vec2i(0), last);
    let high = clamp(texel + 1, vec2i(0), last);

    return bilinear(
        textureLoad(source, low, 0),
        textureLoad(source, vec2i(high.x, low.y), 0),
        textureLoad(source, vec2i(low.x, high.y), 0),
        textureLoad(source, high, 0),
        shift_px - floor(shift_px),
    );
}

struct CoveredColor {
    @location(0) color: vec4f,
    // One bit for each of the pixel's four samples.
    @builtin(sample_mask) coverage: u32,
}

// A card: a flat drawing, such as a character, that stands in the 3D scene.
//
// It uses alpha to coverage. Its alpha sets how many of the pixel's samples are covered, and those
// are opaque. So a card can write depth, and still have a smooth edge. The hardware's own alpha to
// coverage differs from one GPU to another, so it is done here, in whole bytes as on the CPU.
@fragment
fn card(in: Fragment) -> CoveredColor {
    let origin_px = vec2i(in.params.xy);
    let texels_per_px = i32(in.params.z);
    let texel_count = texels_per_px * texels_per_px;

    // A card may be drawn larger than it is shown. Then each pixel averages a square of its texels.
    let first_texel = (vec2i(in.position.xy) - origin_px) * texels_per_px;
    var sum = vec4f(0.0);
    if all(first_texel >= vec2i(0)) && all(first_texel < vec2i(in.extra_params)) {
        for (var index = 0; index < texel_count; index++) {
            let texel = first_texel + vec2i(index % texels_per_px, index / texels_per_px);
            sum += round(textureLoad(source, texel, 0) * 255.0);
        }
    }
    let mean = (vec4i(sum) + texel_count / 2) / texel_count;

    // Each sample stands for 64 of alpha's 256 values. Adding 32 rounds to the nearest.
    let covered_samples = u32(mean.a + 32) >> 6u;
    let straight = vec3f(mean.rgb) / f32(max(mean.a, 1));
    return CoveredColor(vec4f(straight, 1.0), (1u << covered_samples) - 1u);
}
