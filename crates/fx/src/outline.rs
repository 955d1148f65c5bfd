//! Cuts the outlines of sprites into convex polygons, and into few of them, since a particle's cost
//! is that of its polygons and their corners.
//!
//! An outline runs anticlockwise round the origin.

use glam::Vec2;
use reelwright_util::math::direction_deg;
use reelwright_util::polygon::sides;

/// Points round the unit circle, from +x.
pub(crate) fn circle(count: usize) -> Vec<Vec2> {
    (0..count)
        .map(|index| direction_deg(360.0 * index as f32 / count as f32))
        .collect()
}

/// The inside of a star-shaped outline, as polygons that each start at the origin.
pub(crate) fn convex_sectors(outline: &[Vec2]) -> Vec<Vec<Vec2>> {
    let mut sectors: Vec<Vec<Vec2>> = Vec::new();
    for (start, end) in sides(outline) {
        match sectors.last_mut() {
            Some(sector) if stays_convex(sector, end) => sector.push(end),
            _ => sectors.push(vec![Vec2::ZERO, start, end]),
        }
    }
    sectors
}

/// Whether a sector, which has at least three corners, is convex with one more.
fn stays_convex(sector: &[Vec2], next: Vec2) -> bool {
    let last = sector[sector.len() - 1];
    let before_last = sector[sector.len() - 2];
    turns_left(Vec2::ZERO, before_last, last)
        && turns_left(before_last, last, next)
        && turns_left(last, next, Vec2::ZERO)
        && turns_left(next, Vec2::ZERO, sector[1])
}

/// The ring between two outlines whose points correspond one to one. There is nothing where the two
/// run together.
pub(crate) fn ring_pieces(inner: &[Vec2], outer: &[Vec2]) -> Vec<Vec<Vec2>> {
    let mut pieces = Vec::with_capacity(inner.len());
    for ((inner_start, inner_end), (outer_start, outer_end)) in sides(inner).zip(sides(outer)) {
        let quad = [inner_start, outer_start, outer_end, inner_end];
        let is_convex =
            (0..4).all(|at| turns_left(quad[at], quad[(at + 1) % 4], quad[(at + 2) % 4]));
        if is_convex {
            pieces.push(quad.to_vec());
            continue;
        }
        if inner_start != outer_start {
            pieces.push(vec![inner_start, outer_start, outer_end]);
        }
        if inner_end != outer_end {
            pieces.push(vec![inner_start, outer_end, inner_end]);
        }
    }
    pieces
}

fn turns_left(from: Vec2, corner: Vec2, to: Vec2) -> bool {
    (corner - from).perp_dot(to - corner) > 0.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_util::polygon::signed_area;

    fn area(polygons: &[Vec<Vec2>]) -> f64 {
        let of_one = |polygon: &Vec<Vec2>| {
            signed_area(&Vec::from_iter(
                polygon.iter().map(|point| point.as_dvec2()),
            ))
            .abs()
        };
        polygons.iter().map(of_one).sum()
    }

    #[test]
    fn a_star_is_cut_only_at_its_notches() {
        let mut star = circle(8);
        for notch in star.iter_mut().step_by(2) {
            *notch *= 0.3;
        }
        let sectors = convex_sectors(&star);
        assert_eq!(sectors.len(), 4);
        assert!((area(&sectors) - area(&[star])).abs() < 1e-6);
    }

    #[test]
    fn a_ring_has_a_piece_for_each_side_where_it_has_a_width() {
        let inner = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        let outer = [2.0 * Vec2::X, 2.0 * Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        let pieces = ring_pieces(&inner, &outer);
        assert_eq!(Vec::from_iter(pieces.iter().map(Vec::len)), [4, 3, 3]);
        assert_eq!(area(&pieces), 2.5);
    }
}
