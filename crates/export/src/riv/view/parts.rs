//! Lists what a 3D view shows, from the bottom up, and colours each part by its material.
//!
//! A *run* is a series of polygons from one item that are painted together. A *patch* is what shows
//! of one of those polygons.

use super::facets::ViewFacets;
use super::image_meshes::ImageMeshes;
use super::patch::{Patch, expanded_silhouette, silhouette};
use super::visibility::Visibility;
use super::{cel, vertex_colors};
use crate::riv::image::ImageSource;
use crate::riv::loss::Loss;
use crate::riv::paint::Paint;
use crate::riv::shape::{Morphing, Shape};
use crate::riv::tolerance::Tolerance;
use glam::{Vec2, Vec4Swizzles};
use reelwright_draw::frame::TargetPlacement;
use reelwright_draw::{Item, ItemId, Material, Path, TargetName, View, lower};
use reelwright_style::haze;
use reelwright_util::Srgba;
use std::collections::BTreeSet;

/// One of the things that a view shows.
pub(in crate::riv) enum ViewPart {
    Shape(Shape),
    /// A character's flat drawing. An earlier pass drew it on `target`, and it must be clipped to
    /// `visible_area`.
    Card {
        visible_area: Shape,
        target: TargetName,
        placement: TargetPlacement,
    },
}

/// The parts of a view, from the bottom up. What they cannot show is added to `losses`.
pub(in crate::riv) fn flatten(
    view: &View,
    tolerance: Tolerance,
    losses: &mut BTreeSet<Loss>,
) -> Vec<ViewPart> {
    let is_scan = |item: &Item| matches!(item.material, Material::Splats(_));
    if view.items.iter().any(is_scan) {
        losses.insert(Loss::Scans);
    }

    let items = view.items.iter().filter(|item| !is_scan(item));
    let lowered: Vec<_> = items
        .map(|item| (item, lower::lower_item(item, view)))
        .collect();
    let mut facets = ViewFacets::default();
    for (item, polygons) in &lowered {
        facets.add_item(item, polygons);
    }
    let visibility = Visibility::resolve(&facets.facets, &facets.runs, view.camera.size);

    let mut patches_by_run: Vec<Vec<Patch>> = facets.runs.iter().map(|_| Vec::new()).collect();
    let with_sources = facets.facets.iter().zip(facets.sources);
    for ((facet, source), pieces) in with_sources.zip(visibility.pieces_by_facet) {
        if !pieces.is_empty() {
            patches_by_run[facet.run].push(Patch::new(source.batch, source.corners, pieces));
        }
    }

    let mut parts = Vec::from_iter(background(view).map(ViewPart::Shape));
    for run in visibility.run_order {
        let item = facets.run_items[run];
        let patches = &patches_by_run[run];
        if !patches.is_empty() {
            note_losses(item, patches, losses);
            parts.extend(parts_of_run(item, patches, view, tolerance));
        }
    }
    parts
}

fn background(view: &View) -> Option<Shape> {
    let [.., alpha] = view.background.0;
    (alpha > 0).then(|| {
        let outline = Path::rectangle(Vec2::ZERO, view.camera.centre_px() * 2.0);
        let paint = Paint::solid(view.background.straight());
        Shape::new(ItemId::named("background"), outline, vec![paint])
    })
}

fn note_losses(item: &Item, patches: &[Patch], losses: &mut BTreeSet<Loss>) {
    let (Material::Cel(surface)
    | Material::Decal { surface, .. }
    | Material::Textured { surface, .. }) = &item.material
    else {
        return;
    };
    if surface.brushwork.strength > 0.0 {
        losses.insert(Loss::Brushwork);
    }

    let is_textured = !matches!(item.material, Material::Cel(_));
    if is_textured && patches.iter().any(|patch| patch.batch.lightmap.is_some()) {
        losses.insert(Loss::LightmapOnTexture);
    }
}

fn parts_of_run(
    item: &Item,
    patches: &[Patch],
    view: &View,
    tolerance: Tolerance,
) -> Vec<ViewPart> {
    let solid = |outline, color| vec![Shape::new(item.id, outline, vec![Paint::solid(color)])];
    let shapes = match item.material {
        Material::Card { target, placement } => {
            let mut visible_area = Shape::unpainted(item.id, silhouette(patches, tolerance));
            visible_area.morphing = Morphing::Always;
            return vec![ViewPart::Card {
                visible_area,
                target,
                placement,
            }];
        }
        Material::Unlit(color) => solid(silhouette(patches, tolerance), color.straight()),
        Material::Ink { color, .. } => {
            // The pieces of a line already overlap, so they need no expanding.
            let outline = expanded_silhouette(patches, 0.0, tolerance);
            solid(outline, hazed_ink(color.straight(), patches, view))
        }
        Material::VertexColors => vec![vertex_colors::shape(item, patches, tolerance)],
        Material::Cel(surface)
        | Material::Decal { surface, .. }
        | Material::Textured { surface, .. } => {
            cel::shapes(item, surface, patches, view, tolerance)
        }
        Material::UnlitTextured(ref texture) | Material::Splats(ref texture) => {
            let image = ImageSource::tinted(texture, Srgba::WHITE);
            unlit_image(item.id, &image, patches, tolerance)
        }
    };

    let finished = |shape: Shape| Shape {
        blend: item.blend,
        morphing: Morphing::WhileCornersMatch,
        ..shape
    };
    shapes
        .into_iter()
        .map(finished)
        .map(ViewPart::Shape)
        .collect()
}

/// Lines are too thin to be worth cutting into bands of haze, so they all take the haze at their
/// mean distance.
fn hazed_ink(color: Srgba, patches: &[Patch], view: &View) -> Srgba {
    let distance_m = |patch: &Patch| {
        let corner_m = patch.position_m(&view.camera, patch.pieces[0][0]);
        corner_m.distance(view.camera.position_m)
    };
    let mean_distance_m = patches.iter().map(distance_m).sum::<f32>() / patches.len() as f32;
    let haze = haze::haze(mean_distance_m * view.look.haze_per_m);

    let haze_color = view.look.haze_color.extend(1.0).to_array();
    let haze_color = Srgba(haze_color.map(|channel| (channel * 255.0 + 0.5) as u8));
    color.mix(haze_color, haze)
}

fn unlit_image(
    id: ItemId,
    image: &ImageSource,
    patches: &[Patch],
    tolerance: Tolerance,
) -> Vec<Shape> {
    let mut meshes = ImageMeshes::new(tolerance);
    for patch in patches {
        let uv_at = |point_px| patch.varyings(point_px).xy();
        for piece in &patch.pieces {
            meshes.add(image, 1.0, patch, piece, uv_at);
        }
    }
    meshes.into_shapes(id)
}
