//! Gathers a view's polygons in the form that hidden-surface removal works on.
//!
//! A *facet* is a flat, convex polygon on the screen. A *run* is a series of facets from one item
//! that can be painted together, and so have one place in the order of painting. Most items are one
//! run.

use super::vertex_colors::uniform_color;
use crate::riv::geometry::convex::{Polygon, is_sliver};
use reelwright_draw::lower::{self, Batch, Corner, Layer, Plane, PlaneFit};
use reelwright_draw::{Blend, Item, Material};
use reelwright_util::polygon::signed_area;

/// A flat, convex polygon on the screen.
pub(super) struct Facet {
    /// Ordered so that its signed area is positive.
    pub corners_px: Polygon,
    /// The value that a depth buffer would hold. Depth is reversed-Z, so greater is nearer.
    pub depth: Plane,
    /// The index of its run.
    pub run: usize,
}

/// How the facets of one run hide others, and are hidden.
#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    /// Whether it hides all that is behind it.
    pub is_opaque: bool,
    pub tests_depth: bool,
    pub writes_depth: bool,
    /// Whether its facets differ in colour, so that it matters which of them is on top.
    pub is_shaded: bool,
    /// Whether it lies on the face of something else, as a decal does.
    pub lies_on_surface: bool,
    /// Whether it is the ink lines around something.
    pub is_ink: bool,
}

impl Run {
    fn of(item: &Item) -> Run {
        let material = &item.material;
        Run {
            // A card, which shows a character's flat drawing, is transparent around the character.
            is_opaque: item.blend == Blend::Opaque && !matches!(material, Material::Card { .. }),
            tests_depth: item.depth.test,
            writes_depth: item.depth.write,
            is_shaded: matches!(material, Material::Cel(_) | Material::Textured { .. }),
            lies_on_surface: item.depth.layer > 0,
            is_ink: matches!(material, Material::Ink { .. }),
        }
    }
}

/// What is needed to shade a facet.
pub(super) struct FacetSource<'a> {
    pub batch: &'a Batch,
    pub corners: Vec<Corner>,
}

/// A view's facets and runs, in the order that a back end would draw them.
#[derive(Default)]
pub(super) struct ViewFacets<'a> {
    pub facets: Vec<Facet>,
    /// One for each facet.
    pub sources: Vec<FacetSource<'a>>,
    pub runs: Vec<Run>,
    /// The item of each run.
    pub run_items: Vec<&'a Item>,
}

impl<'a> ViewFacets<'a> {
    /// Adds an item. `lowered` holds its polygons on the screen.
    pub fn add_item(&mut self, item: &'a Item, lowered: &'a Layer) {
        let mut previous = None;
        for batch in &lowered.batches {
            for polygon in lowered.polygons(batch) {
                if !previous.is_some_and(|previous| can_share_run(item, previous, polygon)) {
                    self.runs.push(Run::of(item));
                    self.run_items.push(item);
                }
                previous = Some(polygon);

                let is_flat = PlaneFit::new(polygon).depth().is_some();
                if is_flat {
                    self.add_facet(batch, polygon.to_vec());
                } else {
                    for triangle in lower::triangles(polygon) {
                        self.add_facet(batch, triangle.into());
                    }
                }
            }
        }
    }

    /// Adds a flat polygon to the latest run, unless it is too thin to see.
    fn add_facet(&mut self, batch: &'a Batch, corners: Vec<Corner>) {
        let mut corners_px: Polygon = corners.iter().map(Corner::position_px).collect();
        corners_px.dedup();
        if signed_area(&corners_px) < 0.0 {
            corners_px.reverse();
        }
        if is_sliver(&corners_px) {
            return;
        }

        self.facets.push(Facet {
            corners_px,
            depth: PlaneFit::new(&corners).plane_of(|corner| corner.depth),
            run: self.runs.len() - 1,
        });
        self.sources.push(FacetSource { batch, corners });
    }
}

/// A run of vertex colours gets a single fill. So a polygon that needs a gradient has a run to
/// itself, and others share one only if their colours are equal.
fn can_share_run(item: &Item, first: &[Corner], second: &[Corner]) -> bool {
    if !matches!(item.material, Material::VertexColors) {
        return true;
    }
    let color = uniform_color(first);
    color.is_some() && color == uniform_color(second)
}
