//! Lowers a line of even width, with round joins and ends, to overlapping convex pieces.

use super::sink::Sink;
use glam::DVec2;

/// Draws the segments, each `[from, to]` in pixels. Consecutive ones that meet are joined.
pub(super) fn lower(segments: &[[DVec2; 2]], half_px: f64, tolerance_px: f64, sink: &mut Sink) {
    let pen = Pen {
        half_px,
        max_chord_squared: 8.0 * half_px * tolerance_px,
    };
    let sides: Vec<_> = segments
        .iter()
        .map(|[from, to]| (*to - *from).normalize_or(DVec2::X).perp() * half_px)
        .collect();
    // A slight bend is mitred, which needs no piece of its own and is within the tolerance of a round join.
    let mitre = |before: usize, after: usize| {
        let (a, b) = (sides[before], sides[after]);
        let shortest = [before, after]
            .map(|index| segments[index][0].distance_squared(segments[index][1]))
            .into_iter()
            .fold(f64::MAX, f64::min);
        let slight =
            a.distance_squared(b) <= pen.max_chord_squared.min(shortest).min(half_px * half_px);
        (before != after && segments[before][1] == segments[after][0] && slight)
            .then(|| (a + b) / (1.0 + a.dot(b) / (half_px * half_px)))
    };
    let mut opening = segments
        .len()
        .checked_sub(1)
        .and_then(|last| mitre(last, 0));
    for (index, &[from, to]) in segments.iter().enumerate() {
        let (side, before, after) = (
            sides[index],
            (index + segments.len() - 1) % segments.len(),
            (index + 1) % segments.len(),
        );
        let closing = mitre(index, after);
        let (start, end) = (opening.unwrap_or(side), closing.unwrap_or(side));
        // At any other join the centre is a corner too, so that the join's wedges share whole sides with this piece.
        let corners = [
            Some(from + start),
            Some(to + end),
            closing.is_none().then_some(to),
            Some(to - end),
            Some(from - start),
            opening.is_none().then_some(from),
        ];
        sink.flat_polygon(corners.into_iter().flatten());
        if segments[before][1] != from || segments.len() == 1 {
            pen.cap(from, side, sink);
        }
        if segments[after][0] != to || side.dot(sides[after]) <= 0.0 {
            pen.cap(to, -side, sink);
        } else if closing.is_none() {
            let outer = -side.perp_dot(sides[after]).signum();
            pen.wedge(to, side * outer, sides[after] * outer, sink);
        }
        opening = closing;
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
