// The texel format of the depth-normal buffer, from which ambient occlusion and bounced light are
// computed. depth_normals.rs has the same formulas for the CPU, and describes the format in full.
//
// A texel is one word. Its high 18 bits are `1/w` as a short float, where `w` is the depth in
// metres. Below them are the normal's x and z in octahedral coordinates, with 7 bits each.

// The bits of the float 2^-10, from which the short float's exponent counts.
const EXPONENT_BIAS = 117u << 23u;
const MIN_PACKED_INVERSE_W = 0.001;
const MAX_PACKED_INVERSE_W = 63.0;
// The low bits of an f32's fraction that are dropped.
const DROPPED_FRACTION_BITS = 9u;

// A coordinate from -1 to 1 is stored as 0 to 126, so that 0 is exact.
const COORDINATE_SCALE = 63.0;
// Keeps a zero normal from dividing by zero.
const MIN_NORMAL_LENGTH = 1e-20;

// `value`, with each component negated where that of `signs` is below 0.
fn with_signs_of(value: vec2f, signs: vec2f) -> vec2f {
    return select(value, -value, signs < vec2f(0.0));
}

// Packs `1/w` and a normal of any length into a texel.
fn pack_texel(inverse_w: f32, normal: vec3f) -> u32 {
    // Project onto the octahedron, and fold its lower half out into the corners of the square.
    let projected = normal.xz / max(dot(abs(normal), vec3f(1.0)), MIN_NORMAL_LENGTH);
    let folded = with_signs_of(1.0 - abs(projected.yx), projected);
    let octahedral = select(projected, folded, normal.y < 0.0);
    let normal_bits = vec2u(saturate(octahedral * 0.5 + 0.5) * 2.0 * COORDINATE_SCALE + 0.5);

    let clamped = clamp(inverse_w, MIN_PACKED_INVERSE_W, MAX_PACKED_INVERSE_W);
    let depth_bits = (bitcast<u32>(clamped) - EXPONENT_BIAS) >> DROPPED_FRACTION_BITS;
    return (depth_bits << 14u) | (normal_bits.x << 7u) | normal_bits.y;
}

// A texel's `1/w`. An empty texel, which is 0, reads as a kilometre away.
fn unpack_inverse_w(packed: u32) -> f32 {
    return bitcast<f32>(((packed >> 14u) << DROPPED_FRACTION_BITS) + EXPONENT_BIAS);
}

// A texel's unit normal.
fn unpack_normal(packed: u32) -> vec3f {
    let octahedral = vec2f(vec2u(packed >> 7u, packed) & vec2u(127u)) / COORDINATE_SCALE - 1.0;
    let y = 1.0 - abs(octahedral.x) - abs(octahedral.y);

    // Where y is negative, moving x and z that far toward 0 undoes the fold.
    let xz = octahedral - with_signs_of(vec2f(max(-y, 0.0)), octahedral);
    return normalize(vec3f(xz.x, y, xz.y));
}
