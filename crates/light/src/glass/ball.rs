//! The glass ball: a texture on a quad, each texel of which is one ray solved in closed form.
//!
//! A chord makes the same angle with the radius at both its ends. So a ray inside a ball meets the surface at the angle
//! at which it was bent on the way in, every time: all its chords are as long, each meeting reflects the same share, and
//! it can always get out. There is no total internal reflection to test for.

use super::{Surroundings, encoded, fresnel, iors, premultiplied};
use glam::{Vec2, Vec3};
use reelwright_draw::mesh::Vertex;
use reelwright_draw::{Blend, Camera, Item, Material, MeshBuilder, Picture, Texture};
use reelwright_spec::doc::Glass;
use reelwright_stage::Glazing;
use reelwright_style::Look;
use reelwright_util::{SizePx, libm};
use std::sync::Arc;

/// The texture has a texel for each pixel, within these sides.
const SIDES: [f32; 2] = [8.0, 640.0];
/// Paths that carry less than this are not looked along.
const FAINTEST: f32 = 2e-4;

/// One way by which light comes to the eye from a ball of radius 1 at the origin.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    /// Where, looking back along it, it leaves the ball, and which way it then goes.
    pub point: Vec3,
    pub way: Vec3,
    pub share: f32,
}

/// For a ray that meets the ball at `normal`: its reflection, its way straight through, and then one more for each
/// bounce inside. `tint` is the share that gets through a diameter.
pub fn paths(
    way: Vec3,
    normal: Vec3,
    ior: f32,
    tint: f32,
    bounces: u32,
) -> impl Iterator<Item = Path> {
    let outer = -way.dot(normal);
    let (reflected, inner) = fresnel(outer, ior);
    let kept = if tint == 1.0 {
        1.0
    } else {
        libm::powf(tint, inner)
    };
    let (mut point, mut inside, mut share) = (
        normal,
        (way + normal * outer) / ior - normal * inner,
        1.0 - reflected,
    );
    let through = (0..=bounces).map(move |_| {
        point += inside * (2.0 * inner);
        let path = Path {
            point,
            way: inside * ior + point * (outer - ior * inner),
            share: share * kept * (1.0 - reflected),
        };
        (inside, share) = (inside - point * (2.0 * inner), share * kept * reflected);
        path
    });
    std::iter::once(Path {
        point: normal,
        way: way + normal * (2.0 * outer),
        share: reflected,
    })
    .chain(through)
}

/// The light that comes back along such a ray, given that which comes from each way. Each channel has its own paths.
pub fn radiance(
    way: Vec3,
    normal: Vec3,
    glass: &Glass,
    tint: Vec3,
    from: impl Fn(&Path) -> Vec3,
) -> Vec3 {
    let iors = iors(glass);
    Vec3::from(std::array::from_fn(|channel| {
        let bright = paths(way, normal, iors[channel], tint[channel], glass.bounces)
            .filter(|path| path.share > FAINTEST);
        bright.map(|path| from(&path)[channel] * path.share).sum()
    }))
}

/// The quad lies in the circle along which the eye's rays graze the ball, so its outline is exact at any distance, and
/// nothing that the ball only touches can cut into it. None if the eye is inside.
pub(super) fn draw(
    glazing: &Glazing,
    surroundings: &Surroundings,
    camera: &Camera,
    look: &Look,
) -> Option<Item> {
    let (centre_m, radius_m) = (
        Vec3::from(glazing.world_from_mesh.translation),
        glazing.mesh.bounding_ball_m().1,
    );
    let eye = (camera.position_m - centre_m) / radius_m;
    let (toward_eye, distance) =
        Some(eye.normalize_and_length()).filter(|(_, distance)| *distance > 1.001)?;
    let (middle, rim) = (
        toward_eye / distance,
        (1.0 - 1.0 / (distance * distance)).sqrt(),
    );
    let right = Vec3::Y.cross(toward_eye).normalize_or(Vec3::X);
    let on_quad =
        |place: Vec2| middle + (right * place.x + right.cross(toward_eye) * place.y) * rim;
    let side = (2.0 * camera.focal_px / (rim * distance))
        .clamp(SIDES[0], SIDES[1])
        .ceil();
    // A texel is left clear all round.
    let (reach, tint, haze) = (
        side / (side - 2.0),
        glazing.tint.linear(),
        look.haze_at(distance * radius_m),
    );
    let texel = |index: u32| {
        let place = (Vec2::new((index % side as u32) as f32, (index / side as u32) as f32) + 0.5)
            / side
            * 2.0
            - 1.0;
        let cover = ((1.0 - place.length() * reach) * side / 2.0 + 0.5).min(1.0);
        if cover <= 0.0 {
            return reelwright_util::PremulRgba::CLEAR;
        }
        // The ray passes the quad inside the ball, and came in that much earlier.
        let within = on_quad((place * reach).clamp_length_max(1.0 - 0.5 / side));
        let (way, depth) = ((within - eye).normalize(), 1.0 - within.length_squared());
        let along = within.dot(way);
        let normal = within - way * (along + (along * along + depth).max(0.0).sqrt());
        let from = |path: &Path| {
            surroundings.light(centre_m + path.point * radius_m, path.way)
                + surroundings.glint(path.way)
        };
        let color = encoded(radiance(way, normal, &glazing.glass, tint, from));
        premultiplied(
            color.lerp(look.cel.haze_color * 255.0, haze),
            cover * glazing.tint.alpha(),
        )
    };
    let size = SizePx::new(side as u32, side as u32);
    let (texture, mut mesh) = (
        Texture::new(Picture {
            size,
            pixels: (0..size.area() as u32).map(texel).collect(),
        }),
        MeshBuilder::default(),
    );
    let corner = |uv: Vec2| Vertex {
        uv,
        ..Vertex::at(centre_m + on_quad((uv * 2.0 - 1.0) * reach) * radius_m)
    };
    mesh.face(
        [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X].map(corner),
        toward_eye,
        false,
    );
    Some(
        Item::new(
            glazing.id,
            Arc::new(mesh.build()),
            Material::Textured(Arc::new(texture)),
        )
        .blended(Blend::Alpha),
    )
}
