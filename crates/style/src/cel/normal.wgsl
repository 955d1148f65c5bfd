// A surface's normal at a pixel, with the screen-space derivatives that let cel shading blend a
// band's edge over exactly one pixel. normal.rs has the same formulas for the CPU.

// Keeps the inverse length of a zero vector finite.
const MIN_LENGTH_SQUARED = 1e-30;

// The unit normal in world space, and how much it changes to the next pixel right and down.
struct Normal {
    unit: vec3f,
    per_x: vec3f,
    per_y: vec3f,
}

// The normal of a curved surface, from an interpolated vector of any length and its derivatives.
fn curved_normal(raw: vec3f, raw_per_x: vec3f, raw_per_y: vec3f) -> Normal {
    let inverse_length = 1.0 / sqrt(max(dot(raw, raw), MIN_LENGTH_SQUARED));
    let unit = raw * inverse_length;

    // The derivative of `v / |v|` is the part of `dv` at right angles to `v`, over `|v|`.
    let per_x = (raw_per_x - unit * dot(unit, raw_per_x)) * inverse_length;
    let per_y = (raw_per_y - unit * dot(unit, raw_per_y)) * inverse_length;
    return Normal(unit, per_x, per_y);
}

fn flat_normal(unit: vec3f) -> Normal {
    return Normal(unit, vec3f(0.0), vec3f(0.0));
}

// Which band the pixel is in, from 0 to `max_level`. A new band starts wherever
// `dot(normal, axis) + offset` passes a whole number.
fn band(normal: Normal, axis: vec3f, offset: f32, max_level: f32) -> f32 {
    let change_per_px = abs(dot(normal.per_x, axis)) + abs(dot(normal.per_y, axis));
    return quantize(dot(normal.unit, axis) + offset, change_per_px, max_level);
}

// The direction, not of unit length, of a normal that was packed by stereographic projection.
// `right` and `up` are the camera's axes.
fn unpacked_normal(right: vec3f, up: vec3f, packed: vec2f) -> vec3f {
    return right * packed.x + up * packed.y + cross(up, right) * (dot(packed, packed) - 1.0) * 0.5;
}
