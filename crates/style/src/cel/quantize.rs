//! The antialiased staircase that cuts smooth light into the flat bands of cel shading.
//! `quantize.wgsl` is the same formula for the GPU.

use crate::lanes::Lanes;

/// An edge of no width would divide by zero.
const MIN_EDGE_WIDTH: f32 = 1e-5;

/// `floor(value)` clamped to `0..=max_level`, except that each jump is a linear ramp, `edge_width`
/// wide and centred on the whole number.
///
/// If `edge_width` is how much `value` changes across a pixel, the edges are antialiased.
#[inline(always)]
pub fn quantize<V: Lanes>(value: V, edge_width: V, max_level: f32) -> V {
    // Edges wider than 1 would overlap. As they do not, only the nearest one matters.
    let edge_width = edge_width
        .at_least(MIN_EDGE_WIDTH)
        .at_most(value.filled(1.0));
    let nearest_edge = (value + 0.5).whole_part();
    let past_edge = ((value - nearest_edge) / edge_width + 0.5).saturate();

    let level = nearest_edge - 1.0 + past_edge;
    level.at_least(0.0).at_most(value.filled(max_level))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_the_floor_except_across_an_edge() {
        let values = [-3.0, 0.5, 0.875, 1.0, 1.125, 1.5, 9.0];
        let levels = values.map(|value| quantize(value, 0.5, 2.0));
        assert_eq!(levels, [0.0, 0.0, 0.25, 0.5, 0.75, 1.0, 2.0]);
    }
}
