//! A damage mark as it lies on its element, at any stage of its growth.
//!
//! A *mark* is a decal of a crack, scorch, dent or stain, and an *element* is one object of a set.
//! A mark is drawn once, at its largest. While it grows, the drawing is clipped to a widening
//! circle, so a crack runs outward and does not swell. Its meshes are in its element's space.

use super::drawing::{self, Layer, Shading, Substrate};
use super::site::Site;
use super::spot;
use crate::element::BuiltElement;
use crate::geometry::ellipse;
use crate::layout::Placing;
use glam::{Vec2, Vec3};
use reelwright_draw::art::FillRule;
use reelwright_draw::tessellate::Tessellator;
use reelwright_draw::{Mesh, MeshBuilder, Region};
use reelwright_spec::doc::Damage;
use reelwright_style::Look;
use reelwright_util::HeapBytes;
use std::sync::Arc;

/// The tolerance for cutting a drawing into triangles, as a fraction of the mark's size.
const TESSELLATION_TOLERANCE: f32 = 1e-6;

/// A mark on one element.
pub struct Mark {
    element_id: String,
    site: Site,
    /// In metres right and up from the middle of the site.
    drawing: Vec<Layer>,
    largest_m: f32,
    /// The whole drawing, projected.
    finished: Vec<MarkLayer>,
}

/// A mark as far as it has grown at one moment.
pub struct GrownMark<'a> {
    pub(crate) element_id: &'a str,
    /// In drawing order.
    pub(crate) layers: Vec<MarkLayer>,
    /// Whether it can be seen from behind, as a crack in glass can.
    pub(crate) two_sided: bool,
    /// Whether it has reached its largest.
    pub(crate) is_finished: bool,
}

/// The part of a mark that has one colour.
#[derive(Clone)]
pub(crate) struct MarkLayer {
    pub mesh: Arc<Mesh>,
    pub shading: Shading,
}

impl Mark {
    /// Draws a mark that will grow to be `largest_m` across. `None` if its element does not exist.
    ///
    /// `at_rest` is the set with nothing moved. Unless `damage` says where the mark goes, it goes
    /// on the side of its element that can best be seen from `middle_m`.
    pub fn new(
        damage: &Damage,
        largest_m: f32,
        at_rest: &Placing,
        middle_m: Vec3,
        look: &Look,
    ) -> Option<Mark> {
        let (element, site) = site_of(damage, largest_m, at_rest, middle_m)?;

        let color = element.description.color.0;
        let substrate = Substrate {
            color: color.opaque(),
            ink: look.ink(color),
            is_upright: site.plane.is_upright,
            is_glass: site.is_glass,
        };
        let mut drawing = drawing::draw(damage, &substrate);
        for layer in &mut drawing {
            layer.region = layer.region.mapped(|point| point * largest_m / 2.0);
        }

        let outlines = drawing.iter().flat_map(|layer| layer.region.outlines());
        let site = site.cropped_to(outlines.flatten().copied());

        let element_id = damage.element.clone();
        let mut mark = Mark {
            element_id,
            site,
            drawing,
            largest_m,
            finished: Vec::new(),
        };
        mark.finished = mark.projected(None);
        Some(mark)
    }

    /// How many faces of its element a mark would cover, which its cost follows. The arguments are
    /// those of [`Mark::new`].
    pub fn covered_faces(
        damage: &Damage,
        largest_m: f32,
        at_rest: &Placing,
        middle_m: Vec3,
    ) -> usize {
        site_of(damage, largest_m, at_rest, middle_m)
            .map_or(0, |(_, site)| site.face_count_within(largest_m))
    }

    /// Whether none of it falls on its element.
    pub fn misses(&self) -> bool {
        self.largest_m > 0.0 && self.finished.is_empty()
    }

    /// The part of it that shows when it is `size_m` across.
    pub fn grown_to(&self, size_m: f32) -> GrownMark<'_> {
        let is_finished = size_m >= self.largest_m;
        let layers = if size_m <= 0.0 {
            Vec::new()
        } else if is_finished {
            self.finished.clone()
        } else {
            self.projected(Some(&ellipse(Vec2::ZERO, Vec2::splat(size_m))))
        };
        GrownMark {
            element_id: &self.element_id,
            layers,
            two_sided: self.site.is_glass,
            is_finished,
        }
    }

    /// Projects the drawing on to the site, or only the part of it within `extent`.
    fn projected(&self, extent: Option<&Region>) -> Vec<MarkLayer> {
        let tolerance_m = self.largest_m * TESSELLATION_TOLERANCE;
        let mut tessellator = Tessellator::default();
        let mut layers = Vec::new();
        for Layer { region, shading } in &self.drawing {
            let clipped = extent.map(|extent| region.intersection(extent));
            let outlines = clipped.as_ref().unwrap_or(region).outlines();

            let mut mesh = MeshBuilder::default();
            for triangle_m in tessellator.triangles(outlines, FillRule::NonZero, tolerance_m) {
                self.site.project(triangle_m, &mut mesh);
            }
            if !mesh.is_empty() {
                layers.push(MarkLayer {
                    mesh: Arc::new(mesh.build()),
                    shading: *shading,
                });
            }
        }
        layers
    }
}

/// The element that a mark is on, and its site there.
fn site_of<'a>(
    damage: &Damage,
    largest_m: f32,
    at_rest: &'a Placing,
    middle_m: Vec3,
) -> Option<(&'a BuiltElement, Site)> {
    let index = at_rest.layout.index_of(&damage.element)?;
    let element = &at_rest.layout.elements[index];
    let placed = &at_rest.elements[index];
    Some((
        element,
        spot::choose(damage, element, placed, middle_m, largest_m / 2.0),
    ))
}

impl HeapBytes for Mark {
    fn heap_bytes(&self) -> usize {
        let meshes = self.finished.iter().map(|layer| layer.mesh.heap_bytes());
        let outlines = self
            .drawing
            .iter()
            .flat_map(|layer| layer.region.outlines());
        let outline_bytes = outlines.map(|outline| size_of_val(outline.as_slice()));
        meshes.chain(outline_bytes).sum::<usize>() + self.site.heap_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::corner_positions_m;
    use crate::testing::{at_rest, block, look, set};
    use serde_json::{from_value, json};

    /// A mark 1 m across, on the front of a wall 2 m across, this far right of the wall's middle.
    fn on_wall(kind: &str, right_m: f32) -> Mark {
        let placing = at_rest(&set(&[block("wall", [0.0; 3], [2.0, 2.0, 0.2])]));
        let damage = json!({"kind": kind, "element": "wall", "spotM": [right_m, 0]});
        Mark::new(
            &from_value(damage).unwrap(),
            1.0,
            &placing,
            Vec3::Z * 3.0,
            &look(),
        )
        .unwrap()
    }

    fn corners_m(mark: &GrownMark) -> Vec<Vec3> {
        mark.layers
            .iter()
            .flat_map(|layer| corner_positions_m(&layer.mesh))
            .collect()
    }

    #[test]
    fn every_kind_stays_within_the_size_that_it_has_grown_to() {
        for kind in ["crack", "scorch", "dent", "stain"] {
            let mark = on_wall(kind, 0.0);
            assert!(mark.grown_to(0.0).layers.is_empty());
            for size_m in [0.4, 1.0] {
                let corners_m = corners_m(&mark.grown_to(size_m));
                let radii_m = corners_m
                    .iter()
                    .map(|corner_m| corner_m.truncate().length());
                assert!(
                    radii_m.reduce(f32::max).unwrap() <= size_m / 2.0 + 1e-4,
                    "{kind}"
                );
            }
        }
    }

    #[test]
    fn a_mark_stops_at_the_edge_of_its_element() {
        let corners_m = corners_m(&on_wall("stain", 1.0).grown_to(1.0));
        assert!(corners_m.iter().all(|corner_m| corner_m.x <= 1.0 + 1e-6));
        assert!(!on_wall("stain", 1.0).misses());
        assert!(on_wall("stain", 1.6).misses());
    }
}
