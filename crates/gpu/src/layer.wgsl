// Draws lowered triangles and the post pass. The formulas of the `style` crate stand before this text.

const LEAST_INVERSE_W = 1e-7;

// `Needs` in pipelines.rs sets these. A software adapter pays for a branch whether or not it is taken.
override HAS_LAMPS: bool;
override HAS_BRUSHWORK: bool;
override HAS_HAZE: bool;
override HAS_GRADE: bool;

// `LayerUniforms` in upload.rs writes this.
struct Layer {
    lights: Lights,
    look: CelLook,
    ray_from_pixel: mat3x3f,
    eye_m: vec3f,
    lamp_count: u32,
    size_px: vec2f,
    vignette: f32,
    grain: f32,
    grain_cell_shift: u32,
    grain_seed: u32,
    focal_px: f32,
    px_per_texel: f32,
    lamps: array<Practical, 96>,
}

@group(0) @binding(0) var<uniform> layer: Layer;
@group(1) @binding(0) var source: texture_2d<f32>;
@group(2) @binding(0) var grade_table: texture_2d<f32>;

struct Corner {
    // x and y in device coordinates, depth, and 1/w.
    @location(0) place: vec4f,
    @location(1) values: vec4f,
    // Constant over a batch. Each fragment shader says what they hold.
    @location(2) first: vec4f,
    @location(3) second: vec2f,
    // Its place in brush strokes, times 1/w, and their strength.
    @location(4) brush: vec3f,
    // Its place in `charts`, if it has a lightmap.
    @location(5) chart: u32,
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) inverse_w: f32,
    @location(1) values: vec4f,
    @location(2) @interpolate(flat) first: vec4f,
    @location(3) @interpolate(flat) second: vec2f,
    @location(4) brush: vec3f,
    @location(5) @interpolate(flat) chart: u32,
}

// With a w of 1 the hardware interpolates linearly across the screen, as lowering expects.
@vertex
fn place(corner: Corner) -> Fragment {
    return Fragment(vec4f(corner.place.xyz, 1.0), corner.place.w, corner.values, corner.first, corner.second, corner.brush, corner.chart);
}

// first: the colour.
@fragment
fn solid(@location(2) @interpolate(flat) first: vec4f) -> @location(0) vec4f {
    return first;
}

@fragment
fn vertex_color(in: Fragment) -> @location(0) vec4f {
    let color = saturate(in.values / max(in.inverse_w, LEAST_INVERSE_W));
    return min(color, vec4f(color.a));
}

fn ray_at(in: Fragment) -> vec3f {
    return layer.ray_from_pixel * vec3f(floor(in.position.xy) + 0.5, 1.0);
}

// first: albedo and opacity. second: emissive and key share.
fn surface_of(in: Fragment) -> CelSurface {
    return CelSurface(in.first.rgb, in.first.a, in.second.x, in.second.y);
}

fn light_on(in: Fragment, normal: Normal, key: f32) -> vec3f {
    var light = distant_light(layer.lights, layer.look, key, fill_level(layer.lights, normal));
    let position_m = layer.eye_m + ray_at(in) / max(in.inverse_w, LEAST_INVERSE_W);
    if HAS_LIGHTMAP {
        light = with_lightmap(light, charts[in.chart], position_m);
    }
    if HAS_LAMPS {
        for (var index = 0u; index < layer.lamp_count; index++) {
            let lamp = layer.lamps[index];
            light += lamp.color * select(1.0, lamp.unbaked_share, HAS_LIGHTMAP) * pool_level(lamp, position_m, normal.unit);
        }
    }
    return light;
}

fn lit_color(in: Fragment, surface: CelSurface, light: vec3f, shine: vec3f) -> vec4f {
    var color = cel_color(surface, light, shine);
    if HAS_GATHERED {
        color = vec4f(min(shaded(color.rgb, surface, corner_tint(layer.look), gathered_on(in)), vec3f(color.a)), color.a);
    }
    return color;
}

fn coated(in: Fragment, lit: vec4f) -> vec4f {
    let w = 1.0 / max(in.inverse_w, LEAST_INVERSE_W);
    var color = lit.rgb;
    if HAS_BRUSHWORK {
        color *= brushwork(in.brush.z, in.brush.xy * w, w / (layer.focal_px * layer.look.stroke_m));
    }
    if HAS_HAZE {
        color = mix(color, layer.look.haze_color * lit.a, haze(length(ray_at(in)) * w * layer.look.haze_per_m));
    }
    return vec4f(min(color, vec3f(lit.a)), lit.a);
}

// values: the face's normal, the same at every corner.
@fragment
fn cel_flat(in: Fragment) -> @location(0) vec4f {
    let normal = flat_normal(in.values.xyz);
    let key = key_level(layer.lights, layer.look, surface_of(in), normal);
    return coated(in, lit_color(in, surface_of(in), light_on(in, normal, key), vec3f(0.0)));
}

@fragment
fn cel_smooth(in: Fragment) -> @location(0) vec4f {
    let normal = curved_normal(in.values.xyz, dpdx(in.values.xyz), dpdy(in.values.xyz));
    let key = key_level(layer.lights, layer.look, surface_of(in), normal);
    var shine = sheen(layer.lights, layer.look, normal, -normalize(ray_at(in)), key);
    if HAS_LIGHTMAP {
        shine *= 1.0 - charts[in.chart].is_whole;
    }
    return coated(in, lit_color(in, surface_of(in), light_on(in, normal, key), shine));
}

fn clamped_texel(at: vec2i) -> vec4f {
    return textureLoad(source, clamp(at, vec2i(0), vec2i(textureDimensions(source)) - 1), 0);
}

// It filters by hand, since hardware weights have as few as eight bits.
fn filtered(uv: vec2f) -> vec4f {
    let texel = saturate(uv) * vec2f(textureDimensions(source)) - 0.5;
    let at = vec2i(floor(texel));
    let share = texel - floor(texel);
    let upper = mix(clamped_texel(at), clamped_texel(at + vec2i(1, 0)), share.x);
    return mix(upper, mix(clamped_texel(at + vec2i(0, 1)), clamped_texel(at + vec2i(1, 1)), share.x), share.y);
}

// first: the tint. second.x: 1 for a radial gradient.
@fragment
fn textured(in: Fragment) -> @location(0) vec4f {
    let uv = in.values.xy / in.values.z;
    return filtered(select(uv, vec2f(length(uv), 0.0), in.second.x > 0.0)) * in.first;
}

// first: the face's normal. second: emissive and key share.
@fragment
fn cel_printed(in: Fragment) -> @location(0) vec4f {
    let white = CelSurface(vec3f(1.0), 1.0, in.second.x, in.second.y);
    let normal = flat_normal(in.first.xyz);
    let light = light_on(in, normal, key_level(layer.lights, layer.look, white, normal));
    return coated(in, lit_color(in, white, light, vec3f(0.0)) * filtered(in.values.xy / in.values.z));
}

// values: the place on the texture, and the packed normal.
@fragment
fn cel_skinned(in: Fragment) -> @location(0) vec4f {
    let values = in.values / max(in.inverse_w, LEAST_INVERSE_W);
    let raw = unpacked_normal(layer.ray_from_pixel[0] * layer.focal_px, -layer.ray_from_pixel[1] * layer.focal_px, values.zw);
    let normal = curved_normal(raw, dpdx(raw), dpdy(raw));
    let light = light_on(in, normal, key_level(layer.lights, layer.look, surface_of(in), normal));
    return coated(in, lit_color(in, surface_of(in), light, vec3f(0.0)) * filtered(values.xy));
}

// first: the opacity, the first tap, the step and the number of taps. second: the source's size.
@fragment
fn swept(in: Fragment) -> @location(0) vec4f {
    var sum = vec4f(0.0);
    for (var tap = 0; tap < i32(in.first.w); tap++) {
        let at = vec2i(in.position.xy) + vec2i(i32(in.first.y) + tap * i32(in.first.z), 0);
        if at.x >= 0 && at.x < i32(in.second.x) {
            sum += textureLoad(source, at, 0);
        }
    }
    return sum * in.first.x / max(in.first.w, 1.0);
}

fn shifted(in: Fragment, shift: vec2f) -> vec4f {
    let at = vec2i(in.position.xy) + vec2i(floor(shift));
    let share = shift - floor(shift);
    let low = clamp(at, vec2i(0), vec2i(in.second) - 1);
    let high = clamp(at + 1, vec2i(0), vec2i(in.second) - 1);
    let upper = mix(textureLoad(source, low, 0), textureLoad(source, vec2i(high.x, low.y), 0), share.x);
    return mix(upper, mix(textureLoad(source, vec2i(low.x, high.y), 0), textureLoad(source, high, 0), share.x), share.y);
}

// first: the opacity and the spread. second: the source's size. Eight pixels share a shift, as they do on the CPU.
@fragment
fn fringed(in: Fragment) -> @location(0) vec4f {
    let middle = vec2f(floor(in.position.x / 8.0) * 8.0 + 4.0, floor(in.position.y) + 0.5);
    let outward = (middle - in.second / 2.0) * in.first.y;
    let red = shifted(in, -outward);
    let green = textureLoad(source, vec2i(in.position.xy), 0);
    let blue = shifted(in, outward);
    return vec4f(red.r, green.g, blue.b, max(green.a, max(red.a, blue.a))) * in.first.x;
}

struct Covering {
    @location(0) color: vec4f,
    @builtin(sample_mask) samples: u32,
}

// first: the card's origin in pixels, and its texels a pixel. second: its size in texels.
@fragment
fn card(in: Fragment) -> Covering {
    let scale = i32(in.first.z);
    let at = (vec2i(in.position.xy) - vec2i(in.first.xy)) * scale;
    var sum = vec4f(0.0);
    if all(at >= vec2i(0)) && all(at < vec2i(in.second)) {
        for (var index = 0; index < scale * scale; index++) {
            sum += round(textureLoad(source, at + vec2i(index % scale, index / scale), 0) * 255.0);
        }
    }
    let mean = (vec4i(sum) + scale * scale / 2) / (scale * scale);
    let covered = u32(mean.a + 32) >> 6u;
    return Covering(vec4f(vec3f(mean.rgb) / f32(max(mean.a, 1)), 1.0), (1u << covered) - 1u);
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn post(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let noise = grain(layer.grain, grain_bits(vec2u(position.xy) >> vec2u(layer.grain_cell_shift), layer.grain_seed));
    let shading = vignette(layer.vignette, position.xy / layer.size_px - 0.5);
    var color = textureLoad(source, vec2i(position.xy), 0);
    if HAS_GRADE {
        color = graded(grade_table, color);
    }
    return post_color(color, shading, noise);
}
