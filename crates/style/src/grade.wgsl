// The twin of `graded` in grade.rs, which explains the table.

const CUBE_STEP = 3u;
const CUBE_SIDE = 86u;

fn table_entry(table: texture_2d<f32>, x: u32, y: u32) -> vec3u {
    return vec3u(round(textureLoad(table, vec2u(x, y), 0).rgb * 255.0));
}

fn graded(table: texture_2d<f32>, pixel: vec4f) -> vec4f {
    let bytes = vec4u(round(pixel * 255.0));
    let straight = min((bytes.rgb * 255u + bytes.a / 2u) / max(bytes.a, 1u), vec3u(255u));
    var color = vec3u(
        table_entry(table, straight.r, 0u).r,
        table_entry(table, straight.g, 0u).g,
        table_entry(table, straight.b, 0u).b,
    );
    if textureDimensions(table).y > 1u {
        var sum = vec3u(1u);
        for (var add = 0u; add < CUBE_STEP; add++) {
            let at = (color + add) / CUBE_STEP;
            sum += table_entry(table, at.r + at.g * CUBE_SIDE, at.b + 1u);
        }
        color = sum / CUBE_STEP;
    }
    return vec4f(vec3f((color * bytes.a + 127u) / 255u) / 255.0, pixel.a);
}

