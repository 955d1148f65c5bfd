//! Draws a ball of glass as an impostor: a texture on a quad, each texel of which is one ray from
//! the eye.
//!
//! The quad lies in the plane of the circle along which the eye's rays graze the ball. So the
//! ball's outline is exact at any distance, and nothing that the ball only touches can cut into it.
//!
//! *Ball space* has the world's axes, with the ball at the origin and its radius as the unit. *Disc
//! coordinates* run right and down across the quad, and have the grazing circle as the unit circle.

use super::ball_paths::{Path, radiance};
use super::color::{premultiplied, srgb_levels};
use super::probe::ReflectionProbe;
use glam::{Vec2, Vec3};
use reelwright_draw::mesh::Vertex;
use reelwright_draw::{Blend, Camera, Item, Material, Mesh, MeshBuilder, Picture, Texture};
use reelwright_stage::GlassSolid;
use reelwright_style::Look;
use reelwright_util::{PremulRgba, SizePx};
use std::sync::Arc;

/// The texture has a texel for each pixel of the frame, within these limits on its side.
const MIN_TEXELS: f32 = 8.0;
const MAX_TEXELS: f32 = 640.0;

/// A ball is not drawn for an eye that is within this many radii of its centre.
const MIN_EYE_DISTANCE_RADII: f32 = 1.001;

/// The item that draws a ball, unless the camera is inside it.
pub(super) fn draw(
    solid: &GlassSolid,
    probe: &ReflectionProbe,
    camera: &Camera,
    look: &Look,
) -> Option<Item> {
    let centre_m = Vec3::from(solid.world_from_mesh.translation);
    let (_, radius_m) = solid.mesh.bounding_ball_m();
    let disc = Disc::seen_from((camera.position_m - centre_m) / radius_m)?;

    // The tangent of the angle from the ball's centre to its outline is 1 / (radius × distance).
    let diameter_px = 2.0 * camera.focal_px / (disc.radius * disc.eye_distance);
    let side = diameter_px.clamp(MIN_TEXELS, MAX_TEXELS).ceil();
    let ball = Ball {
        solid,
        probe,
        centre_m,
        radius_m,
        side,
        // A border of one texel is left clear all round.
        quad_extent: side / (side - 2.0),
        tint: solid.tint.linear(),
        haze: look.haze_at(disc.eye_distance * radius_m),
        haze_levels: look.cel.haze_color * 255.0,
        disc,
    };

    let material = Material::UnlitTextured(Arc::new(ball.texture()));
    Some(Item::new(solid.id, Arc::new(ball.quad()), material).blended(Blend::Alpha))
}

/// The disc whose edge is where an eye's rays graze the ball. All of it is in ball space.
struct Disc {
    eye: Vec3,
    eye_distance: f32,
    centre: Vec3,
    radius: f32,
    /// The unit vector toward the eye.
    normal: Vec3,
    right: Vec3,
    down: Vec3,
}

impl Disc {
    fn seen_from(eye: Vec3) -> Option<Disc> {
        let (normal, eye_distance) = eye.normalize_and_length();
        let right = Vec3::Y.cross(normal).normalize_or(Vec3::X);
        // A grazing ray is at right angles to the radius. By similar triangles, the disc is then
        // 1 / distance from the centre.
        (eye_distance > MIN_EYE_DISTANCE_RADII).then(|| Disc {
            eye,
            eye_distance,
            centre: normal / eye_distance,
            radius: (1.0 - 1.0 / (eye_distance * eye_distance)).sqrt(),
            normal,
            right,
            down: right.cross(normal),
        })
    }

    /// Takes disc coordinates to ball space.
    fn point_at(&self, on_disc: Vec2) -> Vec3 {
        self.centre + (self.right * on_disc.x + self.down * on_disc.y) * self.radius
    }

    /// The direction of the eye's ray through a point of the disc, and where it enters the ball.
    fn ray_through(&self, on_disc: Vec2) -> (Vec3, Vec3) {
        let inside = self.point_at(on_disc);
        let direction = (inside - self.eye).normalize();

        // Going back by t leaves the ball where |inside - t direction|² = 1, a quadratic in t.
        let depth = 1.0 - inside.length_squared();
        let along = inside.dot(direction);
        let back = along + (along * along + depth).max(0.0).sqrt();
        (direction, inside - direction * back)
    }
}

/// A ball, as one camera sees it.
struct Ball<'a> {
    solid: &'a GlassSolid,
    probe: &'a ReflectionProbe,
    centre_m: Vec3,
    radius_m: f32,
    disc: Disc,
    /// The number of texels along each side of the texture.
    side: f32,
    /// How far the quad reaches each way, in disc coordinates.
    quad_extent: f32,
    /// The fraction of each channel that gets through a diameter.
    tint: Vec3,
    /// How far the ball has faded into the style's haze, and the sRGB levels of that haze.
    haze: f32,
    haze_levels: Vec3,
}

impl Ball<'_> {
    fn quad(&self) -> Mesh {
        let corner = |uv: Vec2| {
            let point = self.disc.point_at((uv * 2.0 - 1.0) * self.quad_extent);
            Vertex {
                uv,
                ..Vertex::at(self.centre_m + point * self.radius_m)
            }
        };
        let mut mesh = MeshBuilder::default();
        mesh.face(
            [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X].map(corner),
            self.disc.normal,
            false,
        );
        mesh.build()
    }

    fn texture(&self) -> Texture {
        let side = self.side as u32;
        let pixels = (0..side * side).map(|index| self.texel(index % side, index / side));
        Texture::new(Picture {
            size: SizePx::new(side, side),
            pixels: pixels.collect(),
        })
    }

    fn texel(&self, x: u32, y: u32) -> PremulRgba {
        // This runs from -1 to 1 across the quad.
        let on_quad = (Vec2::new(x as f32, y as f32) + 0.5) / self.side * 2.0 - 1.0;
        let texels_inside = (1.0 - on_quad.length() * self.quad_extent) * self.side / 2.0;
        let coverage = (texels_inside + 0.5).min(1.0);
        if coverage <= 0.0 {
            return PremulRgba::CLEAR;
        }

        // A texel on the outline may have its centre outside the ball, so its ray is pulled in.
        let on_disc = (on_quad * self.quad_extent).clamp_length_max(1.0 - 0.5 / self.side);
        let (direction, normal) = self.disc.ray_through(on_disc);
        let light_along = |path: &Path| self.light_along(path);
        let light = radiance(direction, normal, &self.solid.glass, self.tint, light_along);

        let levels = srgb_levels(light).lerp(self.haze_levels, self.haze);
        premultiplied(levels, coverage * self.solid.tint.alpha())
    }

    fn light_along(&self, path: &Path) -> Vec3 {
        let point_m = self.centre_m + path.point * self.radius_m;
        self.probe.light(point_m, path.direction) + self.probe.glint(path.direction)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rays_enter_on_the_ball_and_graze_it_at_the_edge_of_the_disc() {
        let disc = Disc::seen_from(Vec3::new(1.0, 2.0, 2.0)).unwrap();
        let (direction, entry) = disc.ray_through(Vec2::ZERO);
        assert!(entry.abs_diff_eq(-direction, 1e-6));

        let (direction, entry) = disc.ray_through(Vec2::new(0.6, 0.8));
        assert!(entry.is_normalized() && direction.dot(entry).abs() < 1e-3);
    }

    #[test]
    fn there_is_no_disc_for_an_eye_inside_the_ball() {
        assert!(Disc::seen_from(Vec3::X * 0.5).is_none());
    }
}
