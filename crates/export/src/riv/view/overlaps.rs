//! Finds where the polygons of a view overlap on the screen, and which is in front there.
//!
//! A *facet* is a flat, convex polygon, and a *run* is a series of them that are painted together.
//! Two facets may pass through one another, so each may be in front for a part of their overlap.
//! The rules here give the result that a back end's depth test would. Depth is reversed: greater is
//! nearer.

use super::facets::{Facet, Run};
use crate::riv::geometry::convex::{Bounds, Polygon, clip, is_sliver};
use glam::{DVec2, IVec2};
use reelwright_util::SizePx;
use reelwright_util::polygon::{intersect_convex, signed_area};
use std::cmp::Reverse;

/// The side of a cell in the grid that finds facets which are near each other.
const CELL_PX: f64 = 16.0;

/// Of two facets that write no depth, such as decals on one wall, the later is in front unless it
/// is clearly further. This depth bias prevents z-fighting: the later facet gains
/// `LATER_BIAS_FRACTION` of its depth, and a slope-scaled term, its change in depth over
/// `LATER_BIAS_PX`.
const LATER_BIAS_FRACTION: f64 = 1e-3;
const LATER_BIAS_PX: f64 = 1.0 / 32.0;

/// A part of one facet that another lies in front of.
#[derive(Clone)]
pub(super) struct Cover {
    /// The index of the facet in front.
    pub facet: usize,
    pub area_px: Polygon,
}

/// For each facet, all that covers it, from the largest area to the smallest. The facets must be in
/// the order that a back end would draw them.
pub(super) fn find_covers(facets: &[Facet], runs: &[Run], size: SizePx) -> Vec<Vec<Cover>> {
    let mut grid = FacetGrid::new(size);
    let mut covers = vec![Vec::new(); facets.len()];
    for (later, facet) in facets.iter().enumerate() {
        for earlier in grid.insert(Bounds::of(&facet.corners_px)) {
            let Some(overlap) = Overlap::of(&facets[earlier], facet, runs) else {
                continue;
            };
            add_cover(&mut covers[earlier], later, overlap.later_in_front);
            add_cover(&mut covers[later], earlier, overlap.earlier_in_front);
        }
    }

    // Cutting the largest out first leaves the fewest pieces. Positive floats sort in the same
    // order as their bits.
    for list in &mut covers {
        list.sort_by_cached_key(|cover| Reverse(signed_area(&cover.area_px).to_bits()));
    }
    covers
}

fn add_cover(covers: &mut Vec<Cover>, facet: usize, area_px: Polygon) {
    if !is_sliver(&area_px) {
        covers.push(Cover { facet, area_px });
    }
}

/// The area that two facets share, divided by which is in front. Either part may be empty.
struct Overlap {
    later_in_front: Polygon,
    earlier_in_front: Polygon,
}

impl Overlap {
    /// Returns `None` if the facets do not overlap, or if it makes no difference which is in front.
    fn of(earlier: &Facet, later: &Facet, runs: &[Run]) -> Option<Overlap> {
        if earlier.run == later.run && !runs[later.run].is_shaded {
            return None;
        }
        let shared = intersect_convex(&later.corners_px, &earlier.corners_px);
        if is_sliver(&shared) {
            return None;
        }

        let rule = DepthRule::between(runs[earlier.run], runs[later.run]);
        let lead = |point_px: &DVec2| rule.lead_of_later(earlier, later, *point_px);
        Some(Overlap {
            later_in_front: clip(&shared, lead),
            earlier_in_front: clip(&shared, |point_px| -lead(point_px)),
        })
    }
}

/// How to tell which of two facets is in front.
#[derive(Clone, Copy)]
enum DepthRule {
    /// The later is drawn over the earlier, whatever their depths.
    LaterWins,
    /// The nearer is in front.
    Nearer,
    /// The nearer is in front, but the later is favoured when they are in about the same plane.
    NearerOrLater,
}

impl DepthRule {
    fn between(earlier: Run, later: Run) -> DepthRule {
        // An opaque decal writes no depth, but lies on a surface that does.
        let later_is_solid = later.is_opaque && (later.writes_depth || later.lies_on_surface);
        if !later.tests_depth || !(earlier.writes_depth || later_is_solid) {
            DepthRule::LaterWins
        } else if earlier.writes_depth || later.writes_depth {
            DepthRule::Nearer
        } else {
            DepthRule::NearerOrLater
        }
    }

    /// A linear function that is positive where the later facet is in front.
    fn lead_of_later(self, earlier: &Facet, later: &Facet, point_px: DVec2) -> f64 {
        let depth = later.depth.at(point_px);
        let biased_depth = match self {
            DepthRule::LaterWins => return 1.0,
            DepthRule::Nearer => depth,
            DepthRule::NearerOrLater => {
                depth * (1.0 + LATER_BIAS_FRACTION) + later.depth.slope() * LATER_BIAS_PX
            }
        };
        // The last term gives an exact tie to the later facet, as the depth test does.
        biased_depth - earlier.depth.at(point_px) + f64::MIN_POSITIVE
    }
}

/// A uniform grid over the screen, whose cells list the facets that may touch them.
struct FacetGrid {
    size_in_cells: IVec2,
    facets_by_cell: Vec<Vec<usize>>,
    /// The bounding box of each facet so far.
    bounds: Vec<Bounds>,
    /// For each facet, the latest one that it was compared with. Two may share many cells.
    last_compared_with: Vec<usize>,
}

impl FacetGrid {
    fn new(size: SizePx) -> FacetGrid {
        let size_px = DVec2::new(size.width.into(), size.height.into());
        let size_in_cells = (size_px / CELL_PX).as_ivec2() + 1;
        FacetGrid {
            size_in_cells,
            facets_by_cell: vec![Vec::new(); size_in_cells.element_product() as usize],
            bounds: Vec::new(),
            last_compared_with: Vec::new(),
        }
    }

    /// Adds the next facet, and returns the earlier ones whose bounding boxes overlap its own.
    fn insert(&mut self, bounds: Bounds) -> Vec<usize> {
        let facet = self.bounds.len();
        self.bounds.push(bounds);
        self.last_compared_with.push(facet);

        let first = self.cell_at(bounds.min);
        let last = self.cell_at(bounds.max);
        let mut neighbours = Vec::new();
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let cell = &mut self.facets_by_cell[(y * self.size_in_cells.x + x) as usize];
                for &earlier in cell.iter() {
                    let is_new = self.last_compared_with[earlier] != facet;
                    self.last_compared_with[earlier] = facet;
                    if is_new && self.bounds[earlier].overlaps(bounds) {
                        neighbours.push(earlier);
                    }
                }
                cell.push(facet);
            }
        }
        neighbours
    }

    fn cell_at(&self, point_px: DVec2) -> IVec2 {
        let cell = (point_px / CELL_PX).as_ivec2();
        cell.clamp(IVec2::ZERO, self.size_in_cells - 1)
    }
}
