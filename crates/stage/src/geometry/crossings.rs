//! Counts the places where outlines cross themselves and one another.
//!
//! Each crossing becomes two corners of the shape that the outlines enclose, and a scribble has
//! about as many crossings as the square of its points. Counting them takes no memory to speak of.

use glam::DVec2;
use reelwright_util::polygon::sides;

/// How many pairs of sides cross, among some closed outlines. Sides that only touch do not count.
/// Counting stops once it has passed `limit`.
pub fn count_crossings(outlines: &[Vec<DVec2>], limit: usize) -> usize {
    let rightward = |(one, other): (DVec2, DVec2)| {
        if one.x <= other.x {
            [one, other]
        } else {
            [other, one]
        }
    };
    let mut all: Vec<_> = outlines
        .iter()
        .flat_map(|each| sides(each))
        .map(rightward)
        .collect();
    all.sort_by(|[one, _], [other, _]| one.x.total_cmp(&other.x));

    // A side is compared with those that start between its two ends.
    let mut count = 0;
    for (index, &side) in all.iter().enumerate() {
        let beside = all[index + 1..]
            .iter()
            .take_while(|[start, _]| start.x <= side[1].x);
        count += beside
            .filter(|&&other| straddles(side, other) && straddles(other, side))
            .count();
        if count > limit {
            break;
        }
    }
    count
}

/// Whether the ends of one side are on opposite sides of the line through another.
fn straddles(side: [DVec2; 2], [from, to]: [DVec2; 2]) -> bool {
    let [one, other] = side.map(|end| (to - from).perp_dot(end - from));
    one * other < 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pentagram_has_five_crossings_and_a_pentagon_none() {
        let corners = [
            (0.0, 3.0),
            (-3.0, 1.0),
            (-2.0, -3.0),
            (2.0, -3.0),
            (3.0, 1.0),
        ];
        let outline = |step: usize| Vec::from_iter((0..5).map(|at| corners[at * step % 5].into()));
        assert_eq!(count_crossings(&[outline(1)], 100), 0);
        assert_eq!(count_crossings(&[outline(2)], 100), 5);
    }
}
