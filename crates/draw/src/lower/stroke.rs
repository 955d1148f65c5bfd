//! Lowers a line of even width, with round joins and ends, to overlapping convex pieces.

use super::sink::Sink;
use glam::DVec2;

/// Draws the segments, each `[from, to]` in pixels. Consecutive ones that meet are joined.
pub(super) fn lower(segments: &[[DVec2; 2]], half_px: f64, tolerance_px: f64, sink: &mut Sink) {
    let pen = Pen { half_px, max_chord_squared: 8.0 * half_px * tolerance_px };
    let side_of = |[from, to]: [DVec2; 2]| (to - from).normalize_or(DVec2::X).perp() * half_px;
    for (index, &[from, to]) in segments.iter().enumerate() {
        let side = side_of([from, to]);
        // The centre points are corners too, so that the wedges of a join share whole sides with this piece.
        sink.flat_polygon([from, from + side, to + side, to, to - side, from - side]);
        let before = segments[(index + segments.len() - 1) % segments.len()];
        let after = segments[(index + 1) % segments.len()];
        if before[1] != from || segments.len() == 1 {
            pen.cap(from, side, sink);
        }
        let next_side = side_of(after);
        if after[0] != to || side.dot(next_side) <= 0.0 {
            pen.cap(to, -side, sink);
        } else {
            let outer = -side.perp_dot(next_side).signum();
            pen.wedge(to, side * outer, next_side * outer, sink);
        }
    }
}

struct Pen {
    half_px: f64,
    max_chord_squared: f64,
}

impl Pen {
    /// The half disc that turns from `side` through its perpendicular.
    fn cap(&self, centre: DVec2, side: DVec2, sink: &mut Sink) {
        self.wedge(centre, side, side.perp(), sink);
        self.wedge(centre, side.perp(), -side, sink);
    }

    /// The slice of a disc between two radii at most a right angle apart, halved until it is round enough.
    fn wedge(&self, centre: DVec2, from: DVec2, to: DVec2, sink: &mut Sink) {
        if from.distance_squared(to) <= self.max_chord_squared {
            return sink.flat_polygon([centre, centre + from, centre + to]);
        }
        let middle = (from + to).normalize() * self.half_px;
        self.wedge(centre, from, middle, sink);
        self.wedge(centre, middle, to, sink);
    }
}
