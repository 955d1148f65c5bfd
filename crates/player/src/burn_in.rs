//! The frame number and the shot, lettered in a corner for review.

use glam::{IVec2, Mat3, Vec2};
use reelwright_draw::art::{Art, Group, Node};
use reelwright_draw::frame::Placement;
use reelwright_draw::{Camera, Depth, Item, ItemId, Material, MeshBuilder, Pass, Path, TargetName};
use reelwright_util::{SizePx, Srgba};
use std::sync::Arc;

const PLATE: Srgba = Srgba::rgb(0x17121c);
/// The size of the lettering as a share of the frame's shorter side, and the least that can be read.
const EM: f32 = 0.034;
const LEAST_EM_PX: f32 = 10.0;
/// In ems: the plate's height, the baseline's place on it, and the room at each end.
const HEIGHT: f32 = 1.5;
const BASELINE: f32 = 1.08;
const MARGIN: f32 = 0.45;

/// A pass that draws the label, and the item that shows it over everything.
pub fn label(text: &str, camera: &Camera) -> (Pass, Item) {
    let (id, frame, line) = (ItemId::named("burn-in"), camera.size, reelwright_text::line(text));
    let em_px = (frame.width.min(frame.height) as f32 * EM)
        .max(LEAST_EM_PX)
        .min(frame.width as f32 / (line.width_em + 2.0 * MARGIN));
    let size_px = (Vec2::new(line.width_em + 2.0 * MARGIN, HEIGHT) * em_px).ceil().min(camera.centre_px() * 2.0);
    let lettering = line.path.mapped(|point| (Vec2::new(MARGIN, BASELINE) + point * Vec2::new(1.0, -1.0)) * em_px);
    let nodes = vec![Node::fill(Path::rectangle(Vec2::ZERO, size_px), PLATE), Node::fill(lettering, Srgba::WHITE)];
    let size = SizePx::new(size_px.x as u32, size_px.y as u32);
    let art = Art { size, target_from_art: Mat3::IDENTITY, px_per_unit: 1.0, root: Arc::new(Group::new(id, nodes)) };

    let origin_px = IVec2::new(0, (frame.height - size.height) as i32);
    let corners =
        [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| origin_px.as_vec2() - 2.0 + corner * (size_px + 4.0));
    let mut mesh = MeshBuilder::default();
    mesh.flat_face(corners.map(|corner| camera.ray_from_pixel() * corner.extend(1.0)), -camera.forward);
    let material =
        Material::Card { target: TargetName::Card(id), placement: Placement { origin_px, texels_per_px: 1 } };
    let world_from_mesh = glam::Affine3A::from_translation(camera.position_m);
    (
        Pass::Art { target: TargetName::Card(id), art },
        Item { depth: Depth::NONE, world_from_mesh, ..Item::new(id, Arc::new(mesh.build()), material) },
    )
}
