//! Builds the meshes of one particle, glow or beam, as a *billboard*: a flat drawing that stands at
//! a point in the world and always faces the camera.
//!
//! A `Vec2` here is a point on the billboard: in metres from its centre, with x toward the camera's
//! right and y toward its up. A `Vec3` is in world space.

use crate::detail::Detail;
use crate::outline::{circle, convex_sectors, ring_pieces};
use glam::{Vec2, Vec3};
use reelwright_draw::camera::NEAR_M;
use reelwright_draw::mesh::Vertex;
use reelwright_draw::{Blend, Camera, Depth, Item, ItemId, Lights, Material, MeshBuilder};
use reelwright_style::Look;
use reelwright_util::Srgba;
use std::sync::Arc;

/// Where effects are seen from, and in what light and style.
pub struct Viewer<'a> {
    pub camera: &'a Camera,
    pub look: &'a Look,
    pub lights: &'a Lights,
    pub detail: Detail,
}

/// A finished particle or shape. It is sorted as a whole among the scene's translucent things.
pub struct Drawn {
    pub id: ItemId,
    /// The point by whose depth it is sorted.
    pub centre_m: Vec3,
    /// In the order in which they are drawn.
    pub items: Vec<Item>,
}

/// A corner of a polygon whose colour varies across it.
#[derive(Clone, Copy)]
pub(crate) struct ColoredPoint {
    pub position_m: Vec3,
    pub color: Srgba,
}

/// How far ahead of the camera the centre of a ball is, or `None` if none of the ball is in view.
pub(crate) fn depth_in_view_m(camera: &Camera, centre_m: Vec3, radius_m: f32) -> Option<f32> {
    let may_show = radius_m > 0.0 && camera.may_show_ball(centre_m, radius_m, 0.0);
    let depth_m = (centre_m - camera.position_m).dot(camera.forward);
    may_show.then_some(depth_m.max(NEAR_M))
}

/// A billboard that is being drawn. Each shape goes on top of those before it.
pub(crate) struct Billboard<'a> {
    pub viewer: &'a Viewer<'a>,
    /// The size on screen of one metre of the billboard.
    pub px_per_m: f32,
    /// The depth test divides the billboard's distance by this.
    depth_bias_scale: f32,
    drawn: Drawn,
}

impl<'a> Billboard<'a> {
    /// An empty billboard, or `None` if nothing within `bounding_radius_m` of it is in view.
    ///
    /// The billboard is depth-tested as if it were `depth_bias_m` nearer to the camera. That keeps
    /// a floor or a wall from cutting a straight edge across what is meant to be a round thing.
    pub fn new(
        viewer: &'a Viewer,
        id: ItemId,
        centre_m: Vec3,
        bounding_radius_m: f32,
        depth_bias_m: f32,
    ) -> Option<Billboard<'a>> {
        let camera = viewer.camera;
        let depth_m = depth_in_view_m(camera, centre_m, bounding_radius_m)?;
        // The bias is limited, so that it never takes a large particle behind the camera.
        let biased_depth_m = (depth_m - depth_bias_m).max(depth_m / 2.0);

        Some(Billboard {
            viewer,
            px_per_m: camera.focal_px / depth_m,
            depth_bias_scale: depth_m / biased_depth_m,
            drawn: Drawn {
                id,
                centre_m,
                items: Vec::new(),
            },
        })
    }

    /// The unit vector that the billboard faces along, which is back toward the camera.
    pub fn normal(&self) -> Vec3 {
        -self.viewer.camera.forward
    }

    /// The part of a world-space vector that lies in the billboard's plane.
    pub fn project(&self, vector: Vec3) -> Vec2 {
        let camera = self.viewer.camera;
        Vec2::new(vector.dot(camera.right), vector.dot(camera.up))
    }

    pub fn to_world_m(&self, point_m: Vec2) -> Vec3 {
        let camera = self.viewer.camera;
        self.drawn.centre_m + camera.right * point_m.x + camera.up * point_m.y
    }

    /// Points round the unit circle, anticlockwise from +x. There are enough for a circle of
    /// `radius_m` to look round. `min_points` is as in [`Detail::circle_points`].
    pub fn unit_circle(&self, radius_m: f32, min_points: usize) -> Vec<Vec2> {
        let radius_px = radius_m * self.px_per_m;
        circle(self.viewer.detail.circle_points(radius_px, min_points))
    }

    /// Fills convex polygons with one colour. If the colour is translucent, the polygons should not
    /// overlap.
    pub fn fill_convex<P: IntoIterator<Item = Vec2>>(
        &mut self,
        polygons: impl IntoIterator<Item = P>,
        color: Srgba,
        blend: Blend,
    ) {
        let mut mesh = MeshBuilder::default();
        for polygon in polygons {
            let corners_m = polygon.into_iter().map(|point_m| self.to_world_m(point_m));
            mesh.flat_face(corners_m, self.normal());
        }

        let is_opaque = blend == Blend::Alpha && color.alpha() == 1.0;
        let blend = if is_opaque { Blend::Opaque } else { blend };
        self.add_item(mesh, Material::Unlit(color.premultiplied()), blend);
    }

    /// Fills an anticlockwise outline as a fan of sectors from the centre. The outline need not be
    /// convex, but must be star-shaped: every point of it is visible from the centre.
    pub fn fill_fan(&mut self, outline_m: &[Vec2], color: Srgba, blend: Blend) {
        self.fill_convex(convex_sectors(outline_m), color, blend);
    }

    /// Fills the ring between two anticlockwise outlines whose points correspond one to one.
    pub fn fill_ring(&mut self, inner_m: &[Vec2], outer_m: &[Vec2], color: Srgba) {
        self.fill_convex(ring_pieces(inner_m, outer_m), color, Blend::Alpha);
    }

    /// Fills convex polygons with colours that are interpolated from their corners. They are in
    /// world space, and need not lie in the billboard's plane.
    pub fn fill_gradient<P: IntoIterator<Item = ColoredPoint>>(
        &mut self,
        polygons: impl IntoIterator<Item = P>,
        normal: Vec3,
        blend: Blend,
    ) {
        let mut mesh = MeshBuilder::default();
        for polygon in polygons {
            let vertices = polygon.into_iter().map(|corner| Vertex {
                color: corner.color.premultiplied(),
                ..Vertex::at(corner.position_m)
            });
            mesh.face(vertices, normal, false);
        }
        self.add_item(mesh, Material::VertexColors, blend);
    }

    pub fn finish(self) -> Drawn {
        self.drawn
    }

    fn add_item(&mut self, mesh: MeshBuilder, material: Material, blend: Blend) {
        let id = self.drawn.id.nth(self.drawn.items.len());
        let item = Item {
            two_sided: true,
            depth: Depth {
                bias_scale: self.depth_bias_scale,
                ..Depth::SOLID
            },
            ..Item::new(id, Arc::new(mesh.build()), material)
        };
        self.drawn.items.push(item.blended(blend));
    }
}
