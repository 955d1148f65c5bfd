//! The triangles that a polygon stands for.

use super::{Corner, PlaneFit};

/// The places of the corners of a polygon's triangles. A zigzag across it makes fewer long slivers than a fan does.
pub fn zigzag(corners: usize) -> impl Iterator<Item = [usize; 3]> {
    let (mut low, mut high) = (0, corners.saturating_sub(1));
    (2..corners).map(move |_| {
        let from_low = (high - low) % 2 == 0;
        let triangle = [low, if from_low { low + 1 } else { high - 1 }, high];
        *(if from_low { &mut low } else { &mut high }) = triangle[1];
        triangle
    })
}

/// Twice a triangle's area, which is positive if it turns clockwise on the screen.
#[inline]
pub fn turn([a, b, c]: [&Corner; 3]) -> i64 {
    (b.position - a.position)
        .as_i64vec2()
        .perp_dot((c.position - a.position).as_i64vec2())
}

/// Those of a polygon's triangles that have an area. If it has one depth plane they are put exactly in that, so that a
/// back end which draws it whole and one which draws these agree on what is in front.
pub fn triangles(polygon: &[Corner]) -> impl Iterator<Item = [Corner; 3]> {
    let plane = (polygon.len() > 3)
        .then(|| PlaneFit::new(polygon).depth())
        .flatten();
    let flattened = move |corner: Corner| {
        plane.map_or(corner, |plane| Corner {
            depth: (plane.at(corner.px()) as f32).clamp(0.0, 1.0),
            ..corner
        })
    };
    let all =
        zigzag(polygon.len()).map(move |triangle| triangle.map(|index| flattened(polygon[index])));
    all.filter(|triangle| turn(triangle.each_ref()) != 0)
}
