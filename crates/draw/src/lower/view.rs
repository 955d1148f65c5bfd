//! Lowers (converts) a 3D view to a *layer* of screen polygons for a back end to draw, either in
//! colour or as a buffer of depths and normals.

use super::builder::LayerBuilder;
use super::corner::{Corner, FIRST_SAMPLE_PX};
use super::layer::{Layer, Lighting, TargetLayers};
use super::paint::Paint;
use super::{faces, ink};
use crate::camera::{CULL_MARGIN_PX, Camera};
use crate::frame::{Item, Material, View};
use crate::light::{CelLook, CelSurface};
use glam::Vec3;
use reelwright_util::PremulRgba;

/// The layer that shows a view in colour. It uses the memory of `spare_corners`.
pub(super) fn lower(view: &View, targets: &TargetLayers, spare_corners: Vec<Corner>) -> Layer {
    let mut builder = LayerBuilder::reusing(view.camera.size, spare_corners, view.items.len());
    for item in &view.items {
        add_item(item, view, targets, &mut builder);
    }
    Layer {
        background: view.background,
        lighting: Some(Lighting {
            camera: view.camera,
            lights: view.lights.clone(),
            look: view.look,
        }),
        ..builder.finish()
    }
}

/// The layer that holds the distances and normals of a view's faces.
pub(super) fn lower_depth_normals(view: &View) -> Layer {
    // Only the first sample of each pixel is kept. Shifting the image makes that sample see what
    // the pixel's centre would.
    let camera = Camera {
        shift_px: view.camera.shift_px + FIRST_SAMPLE_PX - 0.5,
        ..view.camera
    };

    let mut builder = LayerBuilder::for_depth_normals(camera.size);
    let no_targets = TargetLayers::new();
    for item in &view.items {
        if camera.may_show(&item.mesh, item.world_from_mesh, CULL_MARGIN_PX) {
            faces::lower(
                item,
                Paint::DepthNormals,
                &camera,
                &no_targets,
                &mut builder,
            );
        }
    }
    Layer {
        lighting: Some(Lighting::camera_only(camera)),
        ..builder.finish()
    }
}

/// The polygons of one of a view's items, for callers that need its shape on the screen.
///
/// The layer is not for drawing: it has no lighting, and a card's layer index means nothing.
pub fn lower_item(item: &Item, view: &View) -> Layer {
    let mut targets = TargetLayers::new();
    if let Material::Card { target, .. } = item.material {
        targets.insert(target, 0);
    }
    let mut builder = LayerBuilder::new(view.camera.size);
    add_item(item, view, &targets, &mut builder);
    builder.finish()
}

fn add_item(item: &Item, view: &View, targets: &TargetLayers, builder: &mut LayerBuilder) {
    let camera = &view.camera;
    if !may_show(item, camera) {
        return;
    }
    if let Material::Ink {
        color,
        width_px,
        thins_from_m,
    } = item.material
    {
        let paint = ink_paint(color, &view.look);
        ink::lower(item, paint, width_px, thins_from_m, camera, builder);
    } else if let Some(paint) = faces::paint_for(&item.material, targets) {
        faces::lower(item, paint, camera, targets, builder);
    }
}

/// Frustum culling. Ink reaches past the mesh that it outlines, and so needs a wider margin.
fn may_show(item: &Item, camera: &Camera) -> bool {
    let margin_px = match item.material {
        Material::Ink { width_px, .. } => width_px + CULL_MARGIN_PX,
        _ => CULL_MARGIN_PX,
    };
    camera.may_show(&item.mesh, item.world_from_mesh, margin_px)
}

/// Only cel paints take haze, so in haze ink is drawn as a cel surface that ignores the lights.
fn ink_paint(color: PremulRgba, look: &CelLook) -> Paint {
    if look.haze_per_m > 0.0 {
        Paint::CelFlat {
            surface: CelSurface::unlit(color.straight()),
            normal: Vec3::Z,
        }
    } else {
        Paint::Solid(color)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::{Edge, EdgeKind, MeshBuilder};
    use crate::{ItemId, Lights};
    use glam::DVec2;
    use reelwright_util::SizePx;

    /// The corners that a mesh is lowered to, seen from the origin along -Z. At 1 m, a metre covers
    /// 50 pixels.
    fn lowered(mesh: MeshBuilder, material: Material, change: impl Fn(&mut Item)) -> Vec<Corner> {
        let mut item = Item::new(ItemId::named("test"), mesh.build().into(), material);
        change(&mut item);
        let view = View {
            camera: Camera::looking_at(Vec3::ZERO, Vec3::NEG_Z, 0.0, 18.0, SizePx::new(100, 100)),
            background: PremulRgba::CLEAR,
            lights: Lights::default(),
            look: CelLook::default(),
            items: Vec::new(),
        };
        lower_item(&item, &view).corners
    }

    /// A triangle 2 m in front of the camera.
    fn triangle(normal: Vec3, change: impl Fn(&mut Item)) -> Vec<Corner> {
        let mut mesh = MeshBuilder::default();
        mesh.flat_face(
            [Vec3::ZERO, Vec3::X, Vec3::Y].map(|corner| corner.with_z(-2.0)),
            normal,
        );
        lowered(mesh, Material::Unlit(PremulRgba::WHITE), change)
    }

    /// A level edge 2 m in front of the camera, in ink 6 pixels wide.
    fn inked_edge(kind: EdgeKind, normals: [Vec3; 2]) -> Vec<Corner> {
        let mut mesh = MeshBuilder::default();
        let ends_m = [Vec3::new(-1.0, 0.0, -2.0), Vec3::new(1.0, 0.0, -2.0)];
        mesh.edge(Edge {
            ends_m,
            normals,
            extent_m: 1.0,
            kind,
        });
        let ink = Material::Ink {
            color: PremulRgba::WHITE,
            width_px: 6.0,
            thins_from_m: 10.0,
        };
        lowered(mesh, ink, |_| {})
    }

    #[test]
    fn a_face_is_projected_to_pixels() {
        let corners = triangle(Vec3::Z, |_| {});
        let positions_px: Vec<_> = corners
            .iter()
            .map(|corner| corner.position_px().to_array())
            .collect();
        assert_eq!(positions_px, [[50.0, 50.0], [75.0, 50.0], [50.0, 25.0]]);
        assert_eq!(corners[0].inverse_w, 0.5);
    }

    #[test]
    fn the_back_of_a_face_shows_only_if_the_item_is_two_sided() {
        assert!(triangle(Vec3::NEG_Z, |_| {}).is_empty());
        assert_eq!(triangle(Vec3::NEG_Z, |item| item.two_sided = true).len(), 3);
    }

    #[test]
    fn depth_bias_changes_only_the_depth() {
        let plain = triangle(Vec3::Z, |_| {})[0];
        let layered = triangle(Vec3::Z, |item| item.depth.layer = 1)[0];
        let scaled = triangle(Vec3::Z, |item| item.depth.bias_scale = 2.0)[0];

        assert!(layered.depth > plain.depth);
        assert_eq!(scaled.depth, 2.0 * plain.depth);
        assert_eq!(scaled.position, plain.position);
        assert_eq!(scaled.inverse_w, plain.inverse_w);
    }

    #[test]
    fn each_kind_of_edge_is_inked_by_its_own_rule() {
        let is_inked = |kind| {
            [
                [Vec3::Z, Vec3::Z],
                [Vec3::Z, Vec3::NEG_Z],
                [Vec3::NEG_Z, Vec3::NEG_Z],
            ]
            .map(|normals| !inked_edge(kind, normals).is_empty())
        };
        assert_eq!(is_inked(EdgeKind::Ridge), [true, true, false]);
        assert_eq!(is_inked(EdgeKind::Valley), [true, false, false]);
        assert_eq!(is_inked(EdgeKind::Smooth), [false, true, false]);
    }

    #[test]
    fn ink_reaches_half_its_width_past_its_edge_and_lies_in_front_of_it() {
        let corners = inked_edge(EdgeKind::Ridge, [Vec3::Z, Vec3::Z]);
        let positions_px = || corners.iter().map(Corner::position_px);
        assert_eq!(
            positions_px().reduce(DVec2::min),
            Some(DVec2::new(22.0, 47.0))
        );
        assert_eq!(
            positions_px().reduce(DVec2::max),
            Some(DVec2::new(78.0, 53.0))
        );
        assert!(corners.iter().all(|corner| corner.nearness() > 0.5));
    }
}
