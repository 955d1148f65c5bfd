//! Turns a view's meshes into flat marks. It starts from the very polygons that the back ends draw.

use super::depth::{self, Facet, Polygon, Run};
use super::mark::{Change, Mark, Paint};
use super::outline::{merged, tidied};
use super::still::Sheet;
use super::{Loss, tones, wash};
use glam::{DVec2, Vec4};
use reelwright_draw::lower::{self, Batch, Corner, Layer, Plane, PlaneFit};
use reelwright_draw::{Blend, Item, Material, Path, View};
use reelwright_util::polygon::signed_area;

/// What is to be drawn of one polygon, and how its values change across the screen.
pub(super) struct Patch<'a> {
    pub batch: &'a Batch,
    pub corners: Vec<Corner>,
    pub pieces: Vec<Polygon>,
    pub inverse_w: Plane,
    varyings: [Plane; 4],
}

impl Patch<'_> {
    pub fn distance_m(&self, point_px: DVec2) -> f32 {
        (1.0 / self.inverse_w.at(point_px).max(1e-7)) as f32
    }

    pub fn varying(&self, point_px: DVec2) -> Vec4 {
        Vec4::from(self.varyings.map(|plane| plane.at(point_px) as f32)) * self.distance_m(point_px)
    }
}

/// The facets of a view, each with its batch and its corners, and its runs, each with its item.
#[derive(Default)]
struct Cut<'a> {
    facets: Vec<Facet>,
    origins: Vec<(&'a Batch, Vec<Corner>)>,
    runs: Vec<Run>,
    items: Vec<&'a Item>,
}

impl<'a> Cut<'a> {
    fn add(&mut self, item: &'a Item, layer: &'a Layer) {
        // The colour of the run in progress, if the next polygon may join it.
        let mut open = None;
        for (batch, polygon) in layer
            .batches
            .iter()
            .flat_map(|batch| layer.polygons(batch).map(move |polygon| (batch, polygon)))
        {
            // Each polygon of a wash has a gradient of its own, and so a shape.
            let color = if let Material::VertexColors = item.material {
                wash::even_color(polygon)
            } else {
                Some([0; 4])
            };
            if color.is_none() || open != color {
                self.items.push(item);
                self.runs.push(Run {
                    is_opaque: item.blend == Blend::Opaque
                        && !matches!(item.material, Material::Card { .. }),
                    tests_depth: item.depth.test,
                    writes_depth: item.depth.write,
                    is_varied: matches!(item.material, Material::Cel(_) | Material::Skinned { .. }),
                    is_coat: item.depth.layer > 0,
                    is_ink: matches!(item.material, Material::Ink { .. }),
                });
            }
            open = color;
            let is_flat = PlaneFit::new(polygon).depth().is_some();
            for corners in if is_flat {
                vec![polygon.to_vec()]
            } else {
                lower::triangles(polygon).map(Vec::from).collect()
            } {
                let mut corners_px: Polygon = corners.iter().map(Corner::px).collect();
                corners_px.dedup();
                if signed_area(&corners_px) < 0.0 {
                    corners_px.reverse();
                }
                if !depth::is_sliver(&corners_px) {
                    let depth = PlaneFit::new(&corners).of(|corner| corner.depth);
                    self.facets.push(Facet {
                        corners_px,
                        depth,
                        run: self.runs.len() - 1,
                    });
                    self.origins.push((batch, corners));
                }
            }
        }
    }
}

impl Sheet<'_> {
    pub(super) fn view(&mut self, view: &View, clips: &[usize]) {
        let size_px = view.camera.centre_px() * 2.0;
        if view.background.0[3] > 0 {
            let paints = vec![Paint::solid(view.background.straight())];
            let key = reelwright_draw::ItemId::named("background");
            self.push(
                Mark::new(key, Path::rectangle(glam::Vec2::ZERO, size_px), paints),
                clips,
            );
        }
        let (scans, items): (Vec<_>, Vec<_>) = view
            .items
            .iter()
            .partition(|item| matches!(item.material, Material::Splats(_)));
        self.losses.extend(scans.first().map(|_| Loss::Scans));
        let layers: Vec<_> = items
            .iter()
            .map(|item| lower::item_alone(item, view))
            .collect();
        let mut cut = Cut::default();
        items
            .into_iter()
            .zip(&layers)
            .for_each(|(item, layer)| cut.add(item, layer));
        let (order, pieces) = depth::resolve(&cut.facets, &cut.runs, view.camera.size);
        let mut patches: Vec<Vec<Patch>> = cut.runs.iter().map(|_| Vec::new()).collect();
        for ((facet, (batch, corners)), pieces) in cut
            .facets
            .iter()
            .zip(cut.origins)
            .zip(pieces)
            .filter(|all| !all.1.is_empty())
        {
            let fit = PlaneFit::new(&corners);
            let (inverse_w, varyings) = (
                fit.of(|corner| corner.inverse_w),
                [0, 1, 2, 3].map(|at| fit.of(|corner| corner.varying[at])),
            );
            patches[facet.run].push(Patch {
                batch,
                corners,
                pieces,
                inverse_w,
                varyings,
            });
        }
        for run in order.into_iter().filter(|&run| !patches[run].is_empty()) {
            self.run(cut.items[run], &patches[run], view, clips);
        }
    }

    fn run(&mut self, item: &Item, patches: &[Patch], view: &View, clips: &[usize]) {
        let tolerance = self.tolerance;
        // Faces that were cut apart have hairline cracks between them. The pieces of a line already overlap.
        let swell_px = if let Material::Ink { .. } = item.material {
            0.0
        } else {
            tolerance.merging_px() / 2.0
        };
        let whole = || {
            tidied(
                &merged(patches.iter().flat_map(|patch| &patch.pieces), swell_px),
                tolerance,
            )
        };
        let marks = match &item.material {
            &Material::Card { target, placement } => {
                let window = self.push(
                    Mark {
                        change: Change::Endures,
                        ..Mark::new(item.id, whole(), Vec::new())
                    },
                    &[],
                );
                return self.card(target, placement, &[clips, &[window]].concat());
            }
            Material::Unlit(color) => vec![Mark::new(
                item.id,
                whole(),
                vec![Paint::solid(color.straight())],
            )],
            Material::Ink { color, .. } => {
                vec![Mark::new(
                    item.id,
                    whole(),
                    vec![Paint::solid(tones::hazed(color.straight(), patches, view))],
                )]
            }
            Material::VertexColors => vec![wash::mark(item, patches, whole, tolerance)],
            Material::Cel(surface)
            | Material::Printed { surface, .. }
            | Material::Skinned { surface, .. } => {
                self.losses
                    .extend((surface.brushwork.strength > 0.0).then_some(Loss::Brushwork));
                let is_baked = patches.iter().any(|patch| patch.batch.baked.is_some());
                self.losses.extend(
                    (is_baked && !matches!(item.material, Material::Cel(_)))
                        .then_some(Loss::BakedOnTexture),
                );
                tones::marks(item, *surface, patches, view, whole, tolerance)
            }
            Material::Textured(texture) | Material::Splats(texture) => {
                tones::unlit(item, texture, patches, tolerance)
            }
        };
        for mark in marks {
            self.push(
                Mark {
                    blend: item.blend,
                    change: Change::Slides,
                    ..mark
                },
                clips,
            );
        }
    }
}
