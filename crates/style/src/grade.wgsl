// Applies a colour grade that grade.rs has baked into a table. It uses integers, so that it gives
// the same bytes as `graded` in that file.
//
// Row 0 of the table holds a curve for each channel. Any rows below it are a 3D table, the cube:
// one row for each step of blue, with red changing fastest along the row.

// The cube has an entry for every third value of a byte, and so 255 / 3 + 1 along each side.
const CUBE_STEP = 3u;
const CUBE_SIDE = 86u;

fn table_entry(table: texture_2d<f32>, x: u32, y: u32) -> vec3u {
    return vec3u(round(textureLoad(table, vec2u(x, y), 0).rgb * 255.0));
}

// Tetrahedral interpolation: the mean of the entries that the colour rounds down to when 0, 1 and
// 2 are added to it. Starting the sum at 1 rounds the mean to the nearest.
fn sample_cube(table: texture_2d<f32>, color: vec3u) -> vec3u {
    var sum = vec3u(1u);
    for (var offset = 0u; offset < CUBE_STEP; offset++) {
        let entry = (color + offset) / CUBE_STEP;
        sum += table_entry(table, entry.r + entry.g * CUBE_SIDE, entry.b + 1u);
    }
    return sum / CUBE_STEP;
}

// Grades one premultiplied pixel. Alpha is unchanged.
fn graded(table: texture_2d<f32>, pixel: vec4f) -> vec4f {
    let bytes = vec4u(round(pixel * 255.0));
    let straight = min((bytes.rgb * 255u + bytes.a / 2u) / max(bytes.a, 1u), vec3u(255u));

    var color = vec3u(
        table_entry(table, straight.r, 0u).r,
        table_entry(table, straight.g, 0u).g,
        table_entry(table, straight.b, 0u).b,
    );
    if textureDimensions(table).y > 1u {
        color = sample_cube(table, color);
    }

    let premultiplied = (color * bytes.a + 127u) / 255u;
    return vec4f(vec3f(premultiplied) / 255.0, pixel.a);
}
