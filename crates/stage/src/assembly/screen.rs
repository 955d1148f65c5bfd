//! Draws screens, which are decals that play a Rive animation.
//!
//! A screen is not a texture. Its vector art is drawn in perspective into an offscreen target,
//! whose pixels are the very pixels of the frame that the screen covers. The screen's mesh then
//! shows that target as if through a window, so the art is sharp at any distance and any angle.
//! *Art space* has the animation's own units, with the origin at its top left and y running down.

use super::depth_layers::DECAL_DEPTH;
use super::part::Part;
use super::parts::Assembly;
use crate::assets::DecalArt;
use crate::element::Rectangle;
use crate::geometry::corner_positions_m;
use glam::{Affine3A, Mat3, Vec2, Vec3};
use reelwright_draw::art::{Art, Group, Node};
use reelwright_draw::camera::CULL_MARGIN_PX;
use reelwright_draw::frame::TargetPlacement;
use reelwright_draw::{Camera, Item, ItemId, Material, Mesh, Pass, Path, TargetName};
use reelwright_formats::rive::Artboard;
use reelwright_style::Look;
use reelwright_util::{SizePx, Srgba};

/// However near the camera is, the art gets no more detail than it would need to be this many times
/// as wide as the frame.
const MAX_FRAME_WIDTHS: f32 = 4.0;
/// The target reaches this far past the screen's outline, for its antialiased edge.
const TARGET_MARGIN_PX: f32 = 1.0;

/// When, and for which view, screens are drawn.
#[derive(Clone, Copy)]
pub struct ScreenView<'a> {
    /// Tells apart the targets of two views, or of two copies of a prop.
    pub id: ItemId,
    /// The time in the animations.
    pub time_sec: f64,
    pub camera: &'a Camera,
    pub look: &'a Look,
}

impl Assembly {
    /// The passes that draw the screens' pictures, and the items that show those. A screen is drawn
    /// only if `is_shown` holds for its element's index.
    pub fn screens(
        &self,
        view: ScreenView,
        world_from_assembly: Affine3A,
        is_shown: impl Fn(usize) -> bool,
    ) -> (Vec<Pass>, Vec<Item>) {
        let shown = self.decals.iter().filter(|decal| is_shown(decal.element));
        shown
            .filter_map(|decal| view.draw(decal, world_from_assembly))
            .unzip()
    }
}

impl ScreenView<'_> {
    /// `None` unless the decal is a screen, and some of it may be in the frame.
    fn draw(&self, part: &Part, world_from_assembly: Affine3A) -> Option<(Pass, Item)> {
        let decal = part.decal.as_ref()?;
        let DecalArt::Screen { artboard, backing } = &decal.art else {
            return None;
        };
        let world_from_mesh = world_from_assembly * part.assembly_from_mesh;
        if !self
            .camera
            .may_show(&decal.mesh, world_from_mesh, CULL_MARGIN_PX)
        {
            return None;
        }
        let rectangle = decal.rectangle()?.transformed(world_from_mesh);
        let (origin_px, size) = self.covered_pixels(&decal.mesh, world_from_mesh)?;

        let id = part.id.child(&self.id.0.to_string());
        let widest_px = MAX_FRAME_WIDTHS * self.frame_px().x;
        let px_per_unit = (decal.width_px(&world_from_mesh, self.camera) / artboard.size.x)
            .min(widest_px / artboard.size.x);
        let mut picture = self.picture(id, artboard, *backing, px_per_unit);
        let distance_m = rectangle.top_left_m.distance(self.camera.position_m);
        picture.recolor(&|color| self.look.hazed(color, distance_m));

        let frame_from_art = self.frame_from_art(&rectangle, artboard.size);
        let target_from_art = Mat3::from_translation(-origin_px) * frame_from_art;
        let art = Art {
            size,
            target_from_art,
            px_per_unit,
            root: picture.into(),
        };

        let target = TargetName::Card(id);
        let placement = TargetPlacement {
            origin_px: origin_px.as_ivec2(),
            texels_per_px: 1,
        };
        let item = Item {
            world_from_mesh,
            depth: DECAL_DEPTH,
            ..Item::new(id, decal.mesh.clone(), Material::Card { target, placement })
        };
        Some((Pass::Art { target, art }, item))
    }

    /// The animation at this time, over its backing, in art space.
    fn picture(&self, id: ItemId, artboard: &Artboard, backing: Srgba, px_per_unit: f32) -> Group {
        // The mesh gives the screen its edge, so the backing runs well past that.
        let backing = Node::fill(
            Path::rectangle(-artboard.size, 2.0 * artboard.size),
            backing.opaque(),
        );
        let animation = Node::Group(artboard.art(id, self.time_sec, px_per_unit));
        Group::new(id, vec![backing, animation])
    }

    fn frame_px(&self) -> Vec2 {
        self.camera.centre_px() * 2.0
    }

    /// The top left corner and the size of the block of the frame's pixels that a mesh may cover.
    fn covered_pixels(&self, mesh: &Mesh, world_from_mesh: Affine3A) -> Option<(Vec2, SizePx)> {
        let corners_px: Option<Vec<_>> = corner_positions_m(mesh)
            .map(|corner_m| {
                self.camera
                    .pixel_of(world_from_mesh.transform_point3(corner_m))
            })
            .collect();
        // A mesh with a corner behind the camera may cover any of the frame.
        let bounds_px = corners_px.and_then(|corners_px| Path::polygon(corners_px).bounds());
        let (min_px, max_px) = bounds_px.unwrap_or((Vec2::ZERO, self.frame_px()));

        let min_px = (min_px.floor() - TARGET_MARGIN_PX).clamp(Vec2::ZERO, self.frame_px());
        let max_px = (max_px.ceil() + TARGET_MARGIN_PX).clamp(Vec2::ZERO, self.frame_px());
        let size_px = (max_px - min_px).as_uvec2();
        (size_px.min_element() > 0).then(|| (min_px, SizePx::new(size_px.x, size_px.y)))
    }

    /// The homography (perspective map) from art space to the frame's pixels, for art that fills a
    /// rectangle in the world. A camera's projection is linear in homogeneous coordinates, so the
    /// columns are the projections of a step across, of a step down, and of the origin.
    fn frame_from_art(&self, rectangle: &Rectangle, art_size: Vec2) -> Mat3 {
        let projected = |side_m: Vec3| self.camera.project_offset(side_m.as_dvec3()).as_vec3();
        Mat3::from_cols(
            projected(rectangle.across_m) / art_size.x,
            projected(rectangle.down_m) / art_size.y,
            self.camera.project(rectangle.top_left_m).as_vec3(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{camera_at, look};
    use glam::vec3;

    #[test]
    fn the_far_corner_of_the_art_lands_on_the_far_corner_of_a_slanted_screen() {
        let camera = camera_at(vec3(3.0, 2.0, 4.0));
        let view = ScreenView {
            id: ItemId(0),
            time_sec: 0.0,
            camera: &camera,
            look: &look(),
        };
        let screen = Rectangle {
            top_left_m: Vec3::Y,
            across_m: Vec3::X,
            down_m: Vec3::NEG_Y,
        };

        let art_size = Vec2::new(160.0, 90.0);
        let landed = view.frame_from_art(&screen, art_size) * art_size.extend(1.0);
        let expected_px = camera.pixel_of(Vec3::X).unwrap();
        assert!((landed.truncate() / landed.z).abs_diff_eq(expected_px, 1e-2));
    }
}
