// The post pass, which applies a colour grade, a vignette and film grain to a finished layer, bound
// as `source`. inputs.wgsl declares the bindings, and the `style` crate has the formulas.

// One triangle that covers the whole target, with corners at (-1, -1), (3, -1) and (-1, 3). It
// needs no vertex buffer.
@vertex
fn full_screen_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u));
    return vec4f(corner * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn post_fragment(@builtin(position) position_px: vec4f) -> @location(0) vec4f {
    var color = textureLoad(source, vec2i(position_px.xy), 0);
    if HAS_GRADE {
        color = graded(grade_table, color);
    }

    let grain_cell = vec2u(position_px.xy) >> vec2u(layer.grain_cell_shift);
    let noise = grain(layer.grain, grain_bits(grain_cell, layer.grain_seed));
    let vignette_factor = vignette(layer.vignette, position_px.xy / layer.size_px - 0.5);
    return apply_vignette_and_grain(color, vignette_factor, noise);
}
