// The twin of post.rs.

fn vignette(strength: f32, from_centre: vec2f) -> f32 {
    return 1.0 - 2.0 * strength * dot(from_centre, from_centre);
}

fn grain_bits(cell: vec2u, seed: u32) -> u32 {
    var bits = (cell.x + (cell.y << 16u)) ^ seed;
    bits = (bits ^ (bits >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return bits >> 16u;
}

fn grain(amount: f32, bits: u32) -> f32 {
    return f32(bits) * (amount / 65535.0) - amount / 2.0;
}

fn post_color(color: vec4f, shading: f32, noise: f32) -> vec4f {
    return vec4f(clamp(color.rgb * shading + noise * color.a, vec3f(0.0), vec3f(color.a)), color.a);
}

