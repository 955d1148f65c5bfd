// Reads the indirect light on a pixel that is being shaded. It has two sources: a lightmap, which
// was traced beforehand, and the screen light (ambient occlusion and one bounce), which
// screen_light.wgsl computes at low resolution for each frame. inputs.wgsl declares the bindings.

// Replaces the ambient part of `light` with what the lightmap holds at a world-space point.
fn apply_lightmap(light: vec3f, chart: LightmapChart, position_m: vec3f) -> vec3f {
    let point = vec4f(position_m, 1.0);
    let unclamped = vec2f(dot(chart.column_from_world, point), dot(chart.row_from_world, point));
    let position = clamp(unclamped, vec2f(0.0), chart.last);

    // All four texels are kept inside the chart, since its neighbours belong to other faces.
    let top_left = min(floor(position), chart.last - 1.0);
    let in_atlas = vec2i(top_left + chart.origin);
    let texel = bilinear(
        textureLoad(lightmap_atlas, in_atlas, 0),
        textureLoad(lightmap_atlas, in_atlas + vec2i(1, 0), 0),
        textureLoad(lightmap_atlas, in_atlas + vec2i(0, 1), 0),
        textureLoad(lightmap_atlas, in_atlas + vec2i(1, 1), 0),
        position - top_left,
    );

    return lightmap_light(light - layer.lights.ambient, texel, chart.steps, chart.includes_direct);
}

// The packed depth and normal of one texel of the depth-normal buffer.
fn load_depth_normal(texel: vec2f) -> u32 {
    return pack4x8unorm(textureLoad(depth_normals, vec2i(texel), 0));
}

// The bounced light at a pixel, and in alpha its occlusion.
//
// This is bilateral upsampling: bilinear interpolation that leaves out texels which are not in the
// plane of the pixel's polygon. Otherwise the shade behind an object would bleed over its edge.
fn sample_screen_light(in: Fragment) -> vec4f {
    let px_per_texel = layer.depth_normals_scale;
    let last_texel = ceil(layer.size_px / px_per_texel) - 1.0;
    let pixel = floor(in.position.xy) + 0.5;
    let position = pixel / px_per_texel - 0.5;
    let inverse_w_per_px = vec2f(dpdx(in.inverse_w), dpdy(in.inverse_w));

    var sum = vec4f(0.0);
    var total_weight = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let unclamped = floor(position) + vec2f(f32(corner & 1u), f32(corner >> 1u));
        let texel = clamp(unclamped, vec2f(0.0), last_texel);

        let to_texel_px = (texel + 0.5) * px_per_texel - pixel;
        let plane_inverse_w = in.inverse_w + dot(inverse_w_per_px, to_texel_px);
        let in_plane = upsample_weight(unpack_inverse_w(load_depth_normal(texel)), plane_inverse_w);

        let nearness = 1.0 - abs(position - unclamped);
        let weight = in_plane * nearness.x * nearness.y;
        sum += textureLoad(screen_light, vec2i(texel), 0) * weight;
        total_weight += weight;
    }
    return sum / total_weight;
}
