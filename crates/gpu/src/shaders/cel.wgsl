// The fragment shaders for cel-shaded surfaces, on which light falls in flat bands. inputs.wgsl
// declares `Fragment` and `layer`, and the `style` crate has the formulas that are called here.
//
// Every surface goes through the same three steps: `total_light`, `lit_color`, and
// `apply_brushwork_and_haze`. The key is the scene's main light, and its level is the band that a
// pixel is in, from 0 to 1. Sheen is the specular highlight and the rim light. A lamp is a point
// light. Normals and positions are in world space.

const NO_SHEEN = vec3f(0.0);

// A flat face. `interpolated` is its normal, which is the same at every corner.
@fragment
fn cel_flat(in: Fragment) -> @location(0) vec4f {
    let surface = unpack_surface(in);
    let normal = flat_normal(in.interpolated.xyz);

    let key = key_level(layer.lights, layer.look, surface, normal);
    let color = lit_color(in, surface, total_light(in, normal, key), NO_SHEEN);
    return apply_brushwork_and_haze(in, color);
}

// A curved surface, with a highlight and a rim. `interpolated` is its normal, of any length.
@fragment
fn cel_smooth(in: Fragment) -> @location(0) vec4f {
    let surface = unpack_surface(in);
    let raw_normal = in.interpolated.xyz;
    let normal = curved_normal(raw_normal, dpdx(raw_normal), dpdy(raw_normal));

    let key = key_level(layer.lights, layer.look, surface, normal);
    var sheen_light = sheen(layer.lights, layer.look, normal, -normalize(view_ray(in)), key);
    if HAS_LIGHTMAP {
        // A lightmap that replaces the direct lights replaces their sheen too.
        sheen_light *= 1.0 - charts[in.chart_index].includes_direct;
    }

    let color = lit_color(in, surface, total_light(in, normal, key), sheen_light);
    return apply_brushwork_and_haze(in, color);
}

// A decal: a picture on a flat face, such as a poster. `interpolated` is (u, v, 1), and `params` is
// the face's normal. It is lit as a white surface, and then multiplied by the picture.
@fragment
fn cel_decal(in: Fragment) -> @location(0) vec4f {
    let white = CelSurface(vec3f(1.0), 1.0, in.extra_params.x, in.extra_params.y);
    let normal = flat_normal(in.params.xyz);
    let uv = in.interpolated.xy / in.interpolated.z;

    let key = key_level(layer.lights, layer.look, white, normal);
    let color = lit_color(in, white, total_light(in, normal, key), NO_SHEEN);
    return apply_brushwork_and_haze(in, color * sample_source(uv));
}

// A curved surface with a texture. `interpolated` is (u, v), and then its normal packed into two
// numbers relative to the camera.
@fragment
fn cel_textured(in: Fragment) -> @location(0) vec4f {
    let surface = unpack_surface(in);
    let corrected = in.interpolated / safe_inverse_w(in);
    let uv = corrected.xy;

    // A step of one pixel moves a ray by `1 / focal_px` along the camera's axes, with y down.
    let camera_right = layer.ray_from_pixel[0] * layer.focal_px;
    let camera_up = -layer.ray_from_pixel[1] * layer.focal_px;
    let raw_normal = unpacked_normal(camera_right, camera_up, corrected.zw);
    let normal = curved_normal(raw_normal, dpdx(raw_normal), dpdy(raw_normal));

    let key = key_level(layer.lights, layer.look, surface, normal);
    let color = lit_color(in, surface, total_light(in, normal, key), NO_SHEEN);
    return apply_brushwork_and_haze(in, color * sample_source(uv));
}

fn unpack_surface(in: Fragment) -> CelSurface {
    let albedo = in.params.rgb;
    let opacity = in.params.a;
    let emissive = in.extra_params.x;
    let key_share = in.extra_params.y;
    return CelSurface(albedo, opacity, emissive, key_share);
}

// From the eye through the centre of the pixel. Times `w`, it reaches the surface.
fn view_ray(in: Fragment) -> vec3f {
    return layer.ray_from_pixel * vec3f(floor(in.position.xy) + 0.5, 1.0);
}

// All the diffuse light on a pixel, as linear RGB, given the key's level.
fn total_light(in: Fragment, normal: Normal, key: f32) -> vec3f {
    let position_m = layer.eye_m + view_ray(in) / safe_inverse_w(in);
    var light = distant_light(layer.lights, layer.look, key, fill_level(layer.lights, normal));

    if HAS_LIGHTMAP {
        light = apply_lightmap(light, charts[in.chart_index], position_m);
    }
    if HAS_LAMPS {
        for (var index = 0u; index < layer.lamp_count; index++) {
            // A lamp that is already in the lightmap must not count twice.
            let lamp = layer.lamps[index];
            let weight = select(1.0, lamp.unbaked_share, HAS_LIGHTMAP);
            light += lamp.color * weight * pool_level(lamp, position_m, normal.unit);
        }
    }
    return light;
}

// The encoded, premultiplied colour of a surface, with any ambient occlusion and bounced light.
fn lit_color(in: Fragment, surface: CelSurface, light: vec3f, sheen_light: vec3f) -> vec4f {
    var color = cel_color(surface, light, sheen_light);
    if HAS_SCREEN_LIGHT {
        let tint = occlusion_tint(layer.look);
        let rgb = apply_screen_light(color.rgb, surface, tint, sample_screen_light(in));
        color = vec4f(min(rgb, vec3f(color.a)), color.a);
    }
    return color;
}

// Applies the procedural texture of brush strokes, and then distance fog.
fn apply_brushwork_and_haze(in: Fragment, color: vec4f) -> vec4f {
    let depth_m = 1.0 / safe_inverse_w(in);
    var rgb = color.rgb;

    if HAS_BRUSHWORK {
        let strength = in.brush.z;
        let strokes_per_px = depth_m / (layer.focal_px * layer.look.stroke_m);
        rgb *= brushwork(strength, in.brush.xy * depth_m, strokes_per_px);
    }
    if HAS_HAZE {
        let distance_m = length(view_ray(in)) * depth_m;
        rgb = mix(rgb, layer.look.haze_color * color.a, haze(distance_m * layer.look.haze_per_m));
    }
    return vec4f(min(rgb, vec3f(color.a)), color.a);
}
