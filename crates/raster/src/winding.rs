//! Finds which way a polygon's corners run, and whether it can be scan-converted in one piece.
//!
//! Each polygon was convex, or a strip, until its corners were snapped to the subpixel grid. Snapping can
//! fold a thin one over itself, or flatten it altogether.

use reelwright_draw::lower::{Corner, doubled_area, strip_indices};

/// The direction in which a polygon's corners run on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Winding {
    Clockwise,
    Anticlockwise,
}

/// One of the two chains of edges that lead from a polygon's top to its bottom.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
}

impl Winding {
    /// The winding of a polygon whose highest corner has the index `top`.
    ///
    /// Returns `None` if it has no area, is folded, or crosses some horizontal line more than
    /// twice. Its left and right edges then do not enclose the same samples as its triangles.
    pub fn of(corners: &[Corner], top: usize) -> Option<Winding> {
        let mut min_area = 0;
        let mut max_area = 0;
        for triangle in strip_indices(corners.len()) {
            let doubled_area = doubled_area(triangle.map(|index| &corners[index]));
            min_area = doubled_area.min(min_area);
            max_area = doubled_area.max(max_area);
        }
        let winding = match (max_area > 0, min_area < 0) {
            (true, false) => Winding::Clockwise,
            (false, true) => Winding::Anticlockwise,
            _ => return None,
        };
        descends_then_ascends(corners, top).then_some(winding)
    }

    /// The corner after `index` on the way down one side of a polygon with `count` corners.
    pub fn next_down(self, side: Side, index: usize, count: usize) -> usize {
        // From the top, the way clockwise leads down the right side.
        let is_forward = (self == Winding::Clockwise) == (side == Side::Right);
        if !is_forward {
            index.checked_sub(1).unwrap_or(count - 1)
        } else if index + 1 == count {
            0
        } else {
            index + 1
        }
    }
}

/// Whether the polygon is y-monotone: a walk round it from its top goes only down the screen, and
/// then only up.
fn descends_then_ascends(corners: &[Corner], top: usize) -> bool {
    let mut has_ascended = false;
    let mut previous_y = corners[top].position.y;
    for corner in corners[top..].iter().chain(&corners[..top]) {
        let y = corner.position.y;
        if has_ascended && y > previous_y {
            return false;
        }
        has_ascended |= y < previous_y;
        previous_y = y;
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_scenes::corners_at;

    fn winding_of(points_px: &[[f32; 2]]) -> Option<Winding> {
        Winding::of(&corners_at(points_px), 0)
    }

    #[test]
    fn right_and_then_down_is_clockwise() {
        let clockwise = winding_of(&[[0.0, 0.0], [4.0, 0.0], [4.0, 4.0]]);
        let anticlockwise = winding_of(&[[0.0, 0.0], [4.0, 4.0], [4.0, 0.0]]);
        assert_eq!(clockwise, Some(Winding::Clockwise));
        assert_eq!(anticlockwise, Some(Winding::Anticlockwise));
    }

    #[test]
    fn a_flat_or_folded_polygon_has_no_winding() {
        let flat = [[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]];
        let bow_tie = [[0.0, 0.0], [4.0, 0.0], [0.0, 4.0], [4.0, 4.0]];
        assert_eq!(winding_of(&flat), None);
        assert_eq!(winding_of(&bow_tie), None);
    }

    #[test]
    fn a_notch_in_the_bottom_makes_a_second_descent() {
        let notched = [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [2.0, 3.0], [0.0, 4.0]];
        assert!(!descends_then_ascends(&corners_at(&notched), 0));
    }
}
