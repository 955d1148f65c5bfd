// The twin of srgb.rs.

fn encode_srgb(light: vec3f) -> vec3f {
    let held = saturate(light);
    let root = sqrt(sqrt(held));
    let curved = (((root * 0.07352367 - 0.31554592) * root + 1.1044736) * root + 0.20308411) * root - 0.06553544;
    return select(curved, held * 12.92, held < vec3f(0.0031308));
}

