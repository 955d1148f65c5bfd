//! Removes hidden surfaces without a depth buffer, by the painter's algorithm with cutting.
//!
//! A *facet* is a flat, convex polygon, and a *run* is a series of them that are painted together.
//! Runs are put in order from far to near. Where no order can be right, as when two runs pass
//! through one another, the one that is painted later has the part that should be hidden cut out of
//! it. So the order decides only how much must be cut.

use super::facets::{Facet, Run};
use super::overlaps::{Cover, find_covers};
use super::paint_order::{Occlusion, back_to_front};
use crate::riv::geometry::convex::{Polygon, subtract};
use reelwright_util::SizePx;
use reelwright_util::polygon::signed_area;
use std::collections::BTreeMap;

/// If cutting away all that covers a facet ever leaves more pieces than this, the facet is assumed
/// to be visible.
const MAX_PIECES_IN_HIDDEN_TEST: usize = 48;

/// What it costs to paint a square pixel of a run before something that is behind it. For an opaque
/// face this is 1. An ink line covers little, but cutting it out of a face adds all its corners. A
/// transparent run cannot be cut out of what is behind it at all.
const INK_COST: f64 = 1e3;
const TRANSPARENT_COST: f64 = 1e9;

/// What to paint, and in what order.
pub(super) struct Visibility {
    /// The indices of the runs, from the bottom up.
    pub run_order: Vec<usize>,
    /// For each facet, the convex pieces of it that are to be painted. A hidden facet has none.
    pub pieces_by_facet: Vec<Vec<Polygon>>,
}

impl Visibility {
    /// The facets must be in the order that a back end would draw them.
    pub fn resolve(facets: &[Facet], runs: &[Run], size: SizePx) -> Visibility {
        let scene = CoveredFacets::new(facets, runs, size);
        let run_order = back_to_front(runs.len(), &scene.occlusion_costs());

        let mut rank_by_run = vec![0; runs.len()];
        for (rank, &run) in run_order.iter().enumerate() {
            rank_by_run[run] = rank;
        }

        let pieces = |facet| scene.pieces_to_paint(facet, &rank_by_run);
        Visibility {
            pieces_by_facet: (0..facets.len()).map(pieces).collect(),
            run_order,
        }
    }
}

/// The facets of a view, with what lies in front of each.
struct CoveredFacets<'a> {
    facets: &'a [Facet],
    runs: &'a [Run],
    covers_by_facet: Vec<Vec<Cover>>,
    /// For each facet, whether opaque ones cover all of it.
    is_hidden: Vec<bool>,
}

impl<'a> CoveredFacets<'a> {
    fn new(facets: &'a [Facet], runs: &'a [Run], size: SizePx) -> CoveredFacets<'a> {
        let covers_by_facet = find_covers(facets, runs, size);

        let mut is_hidden = Vec::with_capacity(facets.len());
        for (facet, covers) in facets.iter().zip(&covers_by_facet) {
            let is_opaque = |cover: &&Cover| runs[facets[cover.facet].run].is_opaque;
            let holes = covers.iter().filter(is_opaque).map(|cover| &cover.area_px);
            let uncovered = subtract(&facet.corners_px, holes, MAX_PIECES_IN_HIDDEN_TEST);
            is_hidden.push(uncovered.is_some_and(|pieces| pieces.is_empty()));
        }

        CoveredFacets {
            facets,
            runs,
            covers_by_facet,
            is_hidden,
        }
    }

    /// What covers a facet, leaving out the facets that are hidden themselves.
    fn shown_covers(&self, facet: usize) -> impl Iterator<Item = &Cover> {
        let covers = self.covers_by_facet[facet].iter();
        covers.filter(|cover| !self.is_hidden[cover.facet])
    }

    /// For each two runs that overlap, the cost of painting them in the wrong order.
    fn occlusion_costs(&self) -> BTreeMap<Occlusion, f64> {
        let mut costs = BTreeMap::new();
        for facet in (0..self.facets.len()).filter(|&facet| !self.is_hidden[facet]) {
            for cover in self.shown_covers(facet) {
                let behind = self.facets[facet].run;
                let in_front = self.facets[cover.facet].run;
                if behind != in_front {
                    let cost = signed_area(&cover.area_px) * cost_per_px2(self.runs[in_front]);
                    *costs.entry(Occlusion { behind, in_front }).or_default() += cost;
                }
            }
        }
        costs
    }

    /// A facet, less the parts that are behind opaque facets which are not sure to be painted after
    /// it.
    fn pieces_to_paint(&self, facet: usize, rank_by_run: &[usize]) -> Vec<Polygon> {
        if self.is_hidden[facet] {
            return Vec::new();
        }

        let own_run = self.facets[facet].run;
        let must_be_cut_out = |cover: &&Cover| {
            let run = self.facets[cover.facet].run;
            let is_painted_first = rank_by_run[run] < rank_by_run[own_run];
            // Within a run, shapes are stacked by colour and not by depth.
            let is_unordered = run == own_run && self.runs[run].is_shaded;
            self.runs[run].is_opaque && (is_painted_first || is_unordered)
        };
        let covers = self.shown_covers(facet).filter(must_be_cut_out);
        let holes = covers.map(|cover| &cover.area_px);
        subtract(&self.facets[facet].corners_px, holes, usize::MAX).unwrap_or_default()
    }
}

fn cost_per_px2(in_front: Run) -> f64 {
    if !in_front.is_opaque {
        TRANSPARENT_COST
    } else if in_front.is_ink {
        INK_COST
    } else {
        1.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::riv::geometry::convex::{square, total_area};
    use glam::DVec2;
    use reelwright_draw::lower::{Corner, PlaneFit, SUBPIXELS};

    /// A square on the screen, whose depth changes evenly from its left side to its right.
    fn facet(run: usize, corners_px: Polygon, [left, right]: [f32; 2]) -> Facet {
        let corner = |(point_px, depth): (&DVec2, f32)| Corner {
            position: point_px.as_ivec2() * SUBPIXELS,
            depth,
            ..Corner::default()
        };
        let with_depths = corners_px.iter().zip([left, right, right, left]);
        let corners: Vec<_> = with_depths.map(corner).collect();
        Facet {
            depth: PlaneFit::new(&corners).plane_of(|corner| corner.depth),
            corners_px,
            run,
        }
    }

    fn resolve_two_solids(facets: [Facet; 2]) -> Visibility {
        let solid = Run {
            is_opaque: true,
            tests_depth: true,
            writes_depth: true,
            ..Run::default()
        };
        Visibility::resolve(&facets, &[solid; 2], SizePx::new(32, 32))
    }

    #[test]
    fn a_nearer_facet_is_painted_later_and_nothing_is_cut() {
        let near = facet(0, square(2.0, 6.0), [0.5, 0.5]);
        let far = facet(1, square(0.0, 8.0), [0.25, 0.25]);
        let visibility = resolve_two_solids([near, far]);
        assert_eq!(visibility.run_order, [1, 0]);
        assert_eq!(total_area(&visibility.pieces_by_facet[1]), 64.0);
    }

    #[test]
    fn a_facet_that_is_wholly_covered_is_dropped() {
        let far = facet(0, square(2.0, 6.0), [0.25, 0.25]);
        let near = facet(1, square(0.0, 8.0), [0.5, 0.5]);
        assert!(resolve_two_solids([far, near]).pieces_by_facet[0].is_empty());
    }

    #[test]
    fn of_two_facets_that_cross_the_later_is_cut_in_half() {
        let rising = facet(0, square(0.0, 8.0), [0.25, 0.5]);
        let falling = facet(1, square(0.0, 8.0), [0.5, 0.25]);
        let visibility = resolve_two_solids([rising, falling]);

        let pieces = &visibility.pieces_by_facet;
        assert_eq!(total_area(&pieces[visibility.run_order[0]]), 64.0);
        assert_eq!(total_area(&pieces[visibility.run_order[1]]), 32.0);
    }
}
