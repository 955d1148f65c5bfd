//! A decal that plays a Rive file. It is drawn as a card is: as vectors, on the very pixels that show it.

use crate::assembly::{Assembly, DECAL_LAYER, Part};
use crate::assets::DecalArt;
use crate::decal::Print;
use glam::{Affine3A, Mat3, Vec2, Vec3};
use reelwright_draw::art::{Art, Group, Node};
use reelwright_draw::frame::Placement;
use reelwright_draw::{Camera, Depth, Item, ItemId, Material, Pass, Path, TargetName};
use reelwright_style::Look;
use reelwright_util::SizePx;

/// When, and for which view, screens are drawn.
#[derive(Clone, Copy)]
pub struct Showing<'a> {
    /// Tells the targets of two views, or of two copies of a prop, apart.
    pub id: ItemId,
    pub time_sec: f64,
    pub camera: &'a Camera,
    pub look: &'a Look,
}

impl Assembly {
    /// For each screen on an element that `is_shown`: the pass that draws its picture, and the item that shows that.
    pub fn screens(
        &self,
        showing: Showing,
        world_from_assembly: Affine3A,
        is_shown: impl Fn(usize) -> bool,
    ) -> (Vec<Pass>, Vec<Item>) {
        let seen = self.decals.iter().filter(|decal| is_shown(decal.element));
        let placed =
            |decal: &Part| world_from_assembly * self.elements[decal.element].world_from_element;
        seen.filter_map(|decal| screen(decal.id, decal.print.as_ref()?, placed(decal), showing))
            .unzip()
    }
}

fn screen(
    id: ItemId,
    print: &Print,
    world_from_mesh: Affine3A,
    showing: Showing,
) -> Option<(Pass, Item)> {
    let (DecalArt::Animated { film, backing }, Showing { camera, look, .. }) =
        (&print.poster, showing)
    else {
        return None;
    };
    let (corner_m, sides_m) = print
        .rectangle_m()
        .filter(|_| camera.may_show(&print.mesh, world_from_mesh, 1.0))?;
    let corners = print
        .mesh
        .faces()
        .iter()
        .flat_map(|face| print.mesh.corners(face));
    let pixels: Option<Vec<_>> = corners
        .map(|corner| camera.pixel_of(world_from_mesh.transform_point3(corner.position_m)))
        .collect();
    let frame_px = camera.centre_px() * 2.0;
    let (least_px, most_px) = pixels
        .and_then(|pixels| Path::polygon(pixels).bounds())
        .unwrap_or((Vec2::ZERO, frame_px));
    let [least_px, most_px] = [least_px.floor() - 1.0, most_px.ceil() + 1.0]
        .map(|corner| corner.clamp(Vec2::ZERO, frame_px));
    let size_px =
        Some((most_px - least_px).as_uvec2()).filter(|size_px| size_px.min_element() > 0)?;

    let id = id.child(&showing.id.0.to_string());
    let px_per_unit = (print.width_px(&world_from_mesh, camera) / film.size.x)
        .min(4.0 * frame_px.x / film.size.x);
    // The mesh gives it its edge, so the backing runs well past that.
    let backing = Node::fill(
        Path::rectangle(-film.size, 2.0 * film.size),
        backing.opaque(),
    );
    let mut root = Group::new(
        id,
        vec![
            backing,
            Node::Group(film.art(id, showing.time_sec, px_per_unit)),
        ],
    );
    let corner_m = world_from_mesh.transform_point3(corner_m);
    root.recolor(&|color| look.hazed(color, corner_m.distance(camera.position_m)));
    let seen = |side_m: Vec3| {
        camera
            .project_offset(world_from_mesh.transform_vector3(side_m).as_dvec3())
            .as_vec3()
    };
    let frame_from_art = Mat3::from_cols(
        seen(sides_m[0]) / film.size.x,
        seen(sides_m[1]) / film.size.y,
        camera.project(corner_m).as_vec3(),
    );
    let target_from_art = Mat3::from_translation(-least_px) * frame_from_art;
    let art = Art {
        size: SizePx::new(size_px.x, size_px.y),
        target_from_art,
        px_per_unit,
        root: root.into(),
    };
    let (target, placement) = (
        TargetName::Card(id),
        Placement {
            origin_px: least_px.as_ivec2(),
            texels_per_px: 1,
        },
    );
    let item = Item::new(id, print.mesh.clone(), Material::Card { target, placement });
    Some((
        Pass::Art { target, art },
        Item {
            world_from_mesh,
            depth: Depth {
                layer: DECAL_LAYER,
                ..Depth::SOLID
            },
            ..item
        },
    ))
}
