//! Quick tests on the outlines of a shape, which save painting what would not be seen.

use glam::Vec2;
use reelwright_draw::Region;
use reelwright_util::polygon::sides;

/// The outlines of a shape, without any island or hole that is smaller than a square of this side.
pub fn without_specks(region: &Region, min_side_m: f32) -> Vec<Vec<Vec2>> {
    let is_large = |outline: &&Vec<Vec2>| {
        let doubled_m2: f32 = sides(outline).map(|(from, to)| from.perp_dot(to)).sum();
        doubled_m2.abs() >= 2.0 * min_side_m * min_side_m
    };
    region.outlines().iter().filter(is_large).cloned().collect()
}

/// Whether a rectangle may overlap the shape inside some outlines. It is never wrongly false.
pub fn may_touch(outlines: &[Vec<Vec2>], min: Vec2, max: Vec2) -> bool {
    let mut is_inside = false;
    for (from, to) in outlines.iter().flat_map(|outline| sides(outline)) {
        if from.min(to).cmple(max).all() && from.max(to).cmpge(min).all() {
            return true;
        }
        // No side comes near, so the rectangle is all inside or all outside. The sides that cross a
        // ray to the right from its corner tell which.
        if (from.y > min.y) != (to.y > min.y) && from.x > max.x {
            is_inside = !is_inside;
        }
    }
    is_inside
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rectangle_touches_a_shape_that_it_is_inside_or_across_but_not_beside() {
        let square = [vec![
            Vec2::ZERO,
            Vec2::X * 4.0,
            Vec2::splat(4.0),
            Vec2::Y * 4.0,
        ]];
        let touches = |x: f32| may_touch(&square, Vec2::new(x, 1.0), Vec2::new(x + 1.0, 2.0));

        assert_eq!(
            [-2.0, -0.5, 1.5, 3.5, 5.0].map(touches),
            [false, true, true, true, false]
        );
    }
}
