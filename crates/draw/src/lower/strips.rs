//! Cuts the inside of a path into strips, which are far quicker to fill than thin triangles are.
//!
//! A *strip* is shaped like a ladder: it has two sides, joined by a series of *rungs*. Its corners
//! are listed along one side and back along the other, so the zigzag of its
//! [triangles](super::triangles) covers it even if it is not convex. If its sides go only down the
//! picture, the CPU back end fills it in one piece.
//!
//! The path is swept from the top, and the strips lie between its *chains*: the runs of its edges
//! that go only downward. Everything here is in pixels.

use crate::path::FillRule;
use glam::{DVec2, Vec2};

/// Each step of the sweep visits all the chains at its height, so it gives up past this many.
const MAX_CHAINS_ABREAST: usize = 24;
/// Chains that overlap by less than this, which is under a subpixel, do not count as crossing.
const OVERLAP_TOLERANCE_PX: f32 = 0.001;
/// Only sizes the first allocation of a strip.
const TYPICAL_RUNGS: usize = 32;

/// A corner on each side of a strip.
pub(super) type Rung = [DVec2; 2];

/// The corners of the strip with these rungs.
pub(super) fn outline(rungs: &[Rung]) -> impl Iterator<Item = DVec2> {
    let first_side = rungs.iter().map(|rung| rung[0]);
    first_side.chain(rungs.iter().rev().map(|rung| rung[1]))
}

/// Strips or triangles, which together cover a shape once.
#[derive(Default)]
pub(super) struct Pieces {
    corners: Vec<DVec2>,
    corner_counts: Vec<usize>,
}

impl Pieces {
    pub fn of_triangles(triangles: Vec<[DVec2; 3]>) -> Pieces {
        Pieces {
            corner_counts: vec![3; triangles.len()],
            corners: triangles.into_flattened(),
        }
    }

    /// The corners of each piece.
    pub fn iter(&self) -> impl Iterator<Item = &[DVec2]> {
        let mut corners = self.corners.as_slice();
        (self.corner_counts.iter()).filter_map(move |&count| corners.split_off(..count))
    }
}

/// The strips that cover the inside of some polygons. It is `None` if their edges cross, or if too
/// many lie side by side.
pub(super) fn of(polygons: &[Vec<Vec2>], rule: FillRule) -> Option<Pieces> {
    let mut waiting = chains(polygons);
    waiting.sort_by(|one, other| other.top.y.total_cmp(&one.top.y));

    let mut sweep = Sweep::default();
    let mut y = 0.0;
    loop {
        if sweep.chains.is_empty() {
            let Some(next) = waiting.last() else { break };
            y = next.top.y;
        }
        while let Some(chain) = waiting.pop_if(|chain| chain.top.y <= y) {
            sweep.chains.push(chain);
            sweep.has_other_chains = true;
        }
        if sweep.chains.len() > MAX_CHAINS_ABREAST {
            return None;
        }

        let next_start_y = waiting.last().map_or(f32::MAX, |chain| chain.top.y);
        let corners_y = sweep.chains.iter().map(|chain| chain.bottom.y);
        let next_y = corners_y.fold(next_start_y, f32::min);
        sweep.step([y, next_y], rule)?;
        y = next_y;
    }
    sweep.close_strips();
    Some(sweep.pieces)
}

/// Every chain of some polygons, each at its first edge.
fn chains(polygons: &[Vec<Vec2>]) -> Vec<Chain<'_>> {
    let mut chains = Vec::new();
    for polygon in polygons.iter().filter(|polygon| polygon.len() >= 3) {
        let mut before = polygon.len() - 1;
        for (index, corner) in polygon.iter().enumerate() {
            let after = neighbour(index, 1, polygon.len());
            let [before_y, after_y] = [before, after].map(|other| polygon[other].y);
            if after_y > corner.y && before_y >= corner.y {
                chains.push(Chain::new(polygon, index, 1));
            }
            if before_y > corner.y && after_y >= corner.y {
                chains.push(Chain::new(polygon, index, -1));
            }
            before = index;
        }
    }
    chains
}

/// The index of the next corner, or of the previous one for a `winding` of −1.
fn neighbour(index: usize, winding: i32, corner_count: usize) -> usize {
    if winding < 0 {
        index.checked_sub(1).unwrap_or(corner_count - 1)
    } else if index + 1 == corner_count {
        0
    } else {
        index + 1
    }
}

/// A chain, at the edge that the sweep has reached.
struct Chain<'a> {
    polygon: &'a [Vec2],
    /// 1 if the polygon runs down it, and −1 if the polygon runs up it.
    winding: i32,
    top: Vec2,
    bottom: Vec2,
    bottom_index: usize,
    /// Its x at the top and at the bottom of the sweep's current step.
    step_x: [f32; 2],
}

impl<'a> Chain<'a> {
    fn new(polygon: &'a [Vec2], top_index: usize, winding: i32) -> Chain<'a> {
        let bottom_index = neighbour(top_index, winding, polygon.len());
        let top = polygon[top_index];
        Chain {
            polygon,
            winding,
            top,
            bottom: polygon[bottom_index],
            bottom_index,
            step_x: [top.x; 2],
        }
    }

    /// Starts a step that ends at `y`, which is no lower than the edge's end.
    fn step_to(&mut self, y: f32) {
        let edge = self.bottom - self.top;
        // Measured from the bottom, so that the step which ends there is exact.
        let x = self.bottom.x - edge.x * ((self.bottom.y - y) / edge.y);
        self.step_x = [self.step_x[1], x];
    }
}

/// A strip that is still growing downward.
struct OpenStrip {
    /// The indices of its left and its right chain.
    sides: [usize; 2],
    rungs: Vec<Rung>,
}

#[derive(Default)]
struct Sweep<'a> {
    /// Those at the current height.
    chains: Vec<Chain<'a>>,
    /// Whether a chain has started or ended since the strips were opened.
    has_other_chains: bool,
    strips: Vec<OpenStrip>,
    pieces: Pieces,
}

impl Sweep<'_> {
    /// Goes down between two heights that have no corner between them. It fails if chains cross.
    fn step(&mut self, [top_y, bottom_y]: [f32; 2], rule: FillRule) -> Option<()> {
        for chain in &mut self.chains {
            chain.step_to(bottom_y);
        }
        if self.has_other_chains || !self.is_in_order() {
            self.close_strips();
            let middle_x = |chain: &Chain| chain.step_x[0].midpoint(chain.step_x[1]);
            (self.chains).sort_by(|one, other| middle_x(one).total_cmp(&middle_x(other)));
            self.is_in_order().then_some(())?;
            self.open_strips(top_y, rule);
        }

        for strip in &mut self.strips {
            let sides = strip.sides.map(|index| &self.chains[index]);
            // The last rung is not needed if both sides run straight on through it.
            if strip.rungs.len() > 1 && sides.iter().all(|side| side.top.y < top_y) {
                strip.rungs.pop();
            }
            strip
                .rungs
                .push(rung(sides.map(|side| side.step_x[1]), bottom_y));
        }

        let count = self.chains.len();
        self.chains.retain_mut(|chain| {
            if chain.bottom.y == bottom_y {
                *chain = Chain::new(chain.polygon, chain.bottom_index, chain.winding);
            }
            chain.bottom.y > bottom_y
        });
        self.has_other_chains = self.chains.len() < count;
        Some(())
    }

    /// Whether the chains are in order from left to right, all through the current step.
    fn is_in_order(&self) -> bool {
        self.chains.is_sorted_by(|left, right| {
            (0..2).all(|end| left.step_x[end] <= right.step_x[end] + OVERLAP_TOLERANCE_PX)
        })
    }

    fn open_strips(&mut self, y: f32, rule: FillRule) {
        let mut winding = 0;
        let mut left = 0;
        for (index, chain) in self.chains.iter().enumerate() {
            let was_inside = rule.is_inside(winding);
            winding += chain.winding;
            if !was_inside {
                left = index;
            } else if !rule.is_inside(winding) {
                let sides = [left, index];
                let mut rungs = Vec::with_capacity(TYPICAL_RUNGS);
                rungs.push(rung(sides.map(|side| self.chains[side].step_x[0]), y));
                self.strips.push(OpenStrip { sides, rungs });
            }
        }
    }

    fn close_strips(&mut self) {
        for strip in self.strips.drain(..) {
            self.pieces.corners.extend(outline(&strip.rungs));
            self.pieces.corner_counts.push(2 * strip.rungs.len());
        }
    }
}

/// A level rung. Its ends never cross, which would fold the strip.
fn rung([left_x, right_x]: [f32; 2], y: f32) -> Rung {
    [left_x, right_x.max(left_x)].map(|x| DVec2::new(x.into(), y.into()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lower::strip_indices;
    use reelwright_util::Seed;
    use reelwright_util::math::direction_deg;
    use reelwright_util::polygon::signed_area;

    fn polygon(corners: &[[f32; 2]]) -> Vec<Vec2> {
        corners.iter().copied().map(Vec2::from).collect()
    }

    /// The area of the strips' triangles, which is too large if any strip is folded.
    fn covered_area(pieces: &Pieces) -> f64 {
        let mut area = 0.0;
        for strip in pieces.iter() {
            for triangle in strip_indices(strip.len()) {
                area += signed_area(&triangle.map(|index| strip[index])).abs();
            }
        }
        area
    }

    #[test]
    fn strips_cover_any_star_exactly() {
        for seed in (0..200).map(Seed) {
            // Whole numbers make many corners share a height, and many edges level.
            let corner = |index: u32| {
                let radius = seed.at(index).range(20.0, 40.0);
                (direction_deg(index as f32 * 30.0) * radius).round()
            };
            let star: Vec<_> = (0..12).map(corner).collect();
            let precise: Vec<_> = star.iter().map(|corner| corner.as_dvec2()).collect();
            let pieces = of(&[star], FillRule::NonZero).unwrap();
            assert!((covered_area(&pieces) - signed_area(&precise)).abs() < 0.01);
        }
    }

    #[test]
    fn a_convex_shape_is_one_strip() {
        let diamond = polygon(&[[5.0, 0.0], [9.0, 4.0], [4.0, 9.0], [0.0, 6.0]]);
        let pieces = of(&[diamond], FillRule::NonZero).unwrap();
        assert_eq!(pieces.corner_counts, [8]);
    }

    #[test]
    fn a_nested_square_is_a_hole_only_by_the_even_odd_rule() {
        let square = |min, max| polygon(&[[min, min], [max, min], [max, max], [min, max]]);
        let nested = [square(0.0, 4.0), square(1.0, 2.0)];
        let area_by = |rule| covered_area(&of(&nested, rule).unwrap());
        assert_eq!(area_by(FillRule::NonZero), 16.0);
        assert_eq!(area_by(FillRule::EvenOdd), 15.0);
    }

    #[test]
    fn edges_that_cross_are_left_to_the_tessellator() {
        let bow_tie = polygon(&[[0.0, 0.0], [4.0, 0.0], [0.0, 4.0], [4.0, 4.0]]);
        assert!(of(&[bow_tie], FillRule::NonZero).is_none());
    }
}
