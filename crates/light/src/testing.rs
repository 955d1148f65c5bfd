//! Small sets for unit tests.

use glam::{Affine3A, Vec3};
use reelwright_draw::{ItemId, MeshBuilder};
use reelwright_stage::Surface;
use reelwright_util::Srgba;

/// A white cube whose sides are 2 m long.
pub fn cube_at(centre_m: Vec3) -> Surface {
    let mut mesh = MeshBuilder::default();
    for axis in 0..3 {
        for sign in [-1.0, 1.0] {
            let normal = Vec3::AXES[axis] * sign;
            let across = Vec3::AXES[(axis + 1) % 3];
            let up = normal.cross(across);
            let square = [-across - up, across - up, across + up, up - across];
            mesh.flat_face(square.map(|corner_m| normal + corner_m), normal);
        }
    }
    Surface {
        id: ItemId::named("cube"),
        mesh: mesh.build().into(),
        world_from_mesh: Affine3A::from_translation(centre_m),
        convex: true,
        closed: true,
        color: Srgba::WHITE,
        emissive: 0.0,
        blocks_key: true,
        blocks_lamps: true,
    }
}
