//! Builds the flat shapes of one particle, glow or beam.

use glam::{Vec2, Vec3};
use reelwright_draw::camera::NEAR_M;
use reelwright_draw::mesh::Vertex;
use reelwright_draw::{Blend, Camera, Depth, Item, ItemId, Lights, Material, MeshBuilder};
use reelwright_style::Look;
use reelwright_util::Srgba;
use reelwright_util::math::direction_deg;
use reelwright_util::polygon::sides;
use std::sync::Arc;

/// Where effects are seen from, and in what light.
pub struct Viewer<'a> {
    pub camera: &'a Camera,
    pub look: &'a Look,
    pub lights: &'a Lights,
}

/// Items that are drawn in their own order, and sorted as one among all that is see-through.
pub struct Drawn {
    pub id: ItemId,
    pub centre_m: Vec3,
    pub items: Vec<Item>,
}

/// A drawing that faces the camera. Its points are in metres from its centre, with y up.
pub(crate) struct Sketch<'a> {
    pub viewer: &'a Viewer<'a>,
    pub px_per_m: f32,
    pull: f32,
    drawn: Drawn,
}

impl<'a> Sketch<'a> {
    /// None if nothing within `reach_m` of the centre can be seen. It is tested for depth as if `bulk_m` nearer, so that
    /// a floor or a wall does not slice what stands for a round thing.
    pub fn new(
        viewer: &'a Viewer,
        id: ItemId,
        centre_m: Vec3,
        reach_m: f32,
        bulk_m: f32,
    ) -> Option<Sketch<'a>> {
        let camera = viewer.camera;
        let depth_m = (centre_m - camera.position_m)
            .dot(camera.forward)
            .max(NEAR_M);
        let pull = depth_m / (depth_m - bulk_m).max(depth_m / 2.0);
        let sketch = Sketch {
            viewer,
            px_per_m: camera.focal_px / depth_m,
            pull,
            drawn: Drawn {
                id,
                centre_m,
                items: Vec::new(),
            },
        };
        (reach_m > 0.0 && camera.may_show_ball(centre_m, reach_m, 0.0)).then_some(sketch)
    }

    pub fn centre_m(&self) -> Vec3 {
        self.drawn.centre_m
    }

    /// A vector of the world, as it lies on the drawing.
    pub fn flattened(&self, vector: Vec3) -> Vec2 {
        Vec2::new(
            vector.dot(self.viewer.camera.right),
            vector.dot(self.viewer.camera.up),
        )
    }

    pub fn in_world(&self, point_m: Vec2) -> Vec3 {
        self.drawn.centre_m
            + self.viewer.camera.right * point_m.x
            + self.viewer.camera.up * point_m.y
    }

    /// Unit vectors round a circle, as many as make one of this radius look round.
    pub fn spokes(&self, radius_m: f32, fewest: usize) -> Vec<Vec2> {
        const MOST: usize = 96;
        let count = (((radius_m * self.px_per_m).sqrt() * fewest as f32 * 0.6) as usize)
            .clamp(fewest, MOST);
        (0..count)
            .map(|index| direction_deg(360.0 * index as f32 / count as f32))
            .collect()
    }

    fn add(&mut self, mesh: MeshBuilder, material: Material, blend: Blend) {
        let item = Item::new(
            self.drawn.id.nth(self.drawn.items.len()),
            Arc::new(mesh.build()),
            material,
        );
        self.drawn.items.push(
            Item {
                two_sided: true,
                depth: Depth {
                    pull: self.pull,
                    ..Depth::SOLID
                },
                ..item
            }
            .blended(blend),
        );
    }

    /// Fills convex polygons with one colour. They must not overlap, if it is see-through.
    pub fn fill<P: IntoIterator<Item = Vec2>>(
        &mut self,
        polygons: impl IntoIterator<Item = P>,
        color: Srgba,
        blend: Blend,
    ) {
        let mut mesh = MeshBuilder::default();
        for polygon in polygons {
            mesh.flat_face(
                polygon.into_iter().map(|point| self.in_world(point)),
                -self.viewer.camera.forward,
            );
        }
        let blend = if blend == Blend::Alpha && color.alpha() == 1.0 {
            Blend::Opaque
        } else {
            blend
        };
        self.add(mesh, Material::Unlit(color.premultiplied()), blend);
    }

    /// Fills an outline of which the centre can see every part.
    pub fn fan(&mut self, outline: &[Vec2], color: Srgba, blend: Blend) {
        self.fill(
            sides(outline).map(|(a, b)| [Vec2::ZERO, a, b]),
            color,
            blend,
        );
    }

    /// Fills between two outlines that have their points in pairs.
    pub fn band(&mut self, inner: &[Vec2], outer: &[Vec2], color: Srgba) {
        let quads = sides(inner).zip(sides(outer));
        self.fill(
            quads.flat_map(|((a, b), (c, d))| [[a, c, d], [a, d, b]]),
            color,
            Blend::Alpha,
        );
    }

    /// Fills convex polygons of the world, with a colour at each corner.
    pub fn wash<P: IntoIterator<Item = (Vec3, Srgba)>>(
        &mut self,
        polygons: impl IntoIterator<Item = P>,
        normal: Vec3,
        blend: Blend,
    ) {
        let mut mesh = MeshBuilder::default();
        for polygon in polygons {
            let corners = polygon.into_iter().map(|(point_m, color)| Vertex {
                color: color.premultiplied(),
                ..Vertex::at(point_m)
            });
            mesh.face(corners, normal, false);
        }
        self.add(mesh, Material::VertexColors, blend);
    }

    pub fn finish(self) -> Drawn {
        self.drawn
    }
}
