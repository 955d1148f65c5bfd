//! Draws a ball of glass as an impostor: a texture on a quad, each texel of which is one ray from
//! the eye.
//!
//! The quad lies in the plane of the circle along which the eye's rays graze the ball. So the
//! ball's outline is exact at any distance, and nothing that the ball only touches can cut into it.
//!
//! *Ball space* has the world's axes, with the ball at the origin and its radius as the unit. *Disc
//! coordinates* run right and down across the quad, and have the grazing circle as the unit circle.

use super::ball_paths::{Path, radiance};
use super::color::premultiplied;
use super::probe::ReflectionProbe;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use glam::{Vec2, Vec3};
use reelwright_draw::mesh::Vertex;
use reelwright_draw::{Blend, Camera, Item, Material, Mesh, MeshBuilder, Picture, Texture};
use reelwright_stage::GlassSolid;
use reelwright_style::lanes::{Lanes, Triple};
use reelwright_style::{Look, srgb};
use reelwright_util::{PremulRgba, SizePx};
use std::sync::Arc;

/// The texture has a texel for each pixel of the frame, within these limits on its side.
const MIN_TEXELS: f32 = 8.0;
const MAX_TEXELS: f32 = 640.0;

/// How many texels of a row are computed at once.
const RUN_TEXELS: usize = 16;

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
    #[inline(always)]
    fn point_at<V: Lanes>(&self, x: V, y: V) -> Triple<V> {
        Triple::splat(x, self.centre)
            + Triple::weighted(x, self.right * self.radius)
            + Triple::weighted(y, self.down * self.radius)
    }

    /// The direction of the eye's ray through a point of the disc, and where it enters the ball.
    #[inline(always)]
    fn ray_through<V: Lanes>(&self, x: V, y: V) -> (Triple<V>, Triple<V>) {
        let inside = self.point_at(x, y);
        let direction = (inside - Triple::splat(x, self.eye)).normalized();

        // Going back by t leaves the ball where |inside - t direction|² = 1, a quadratic in t.
        let depth = x.filled(1.0) - inside.dot(inside);
        let along = inside.dot(direction);
        let back = along + (along * along + depth).at_least(0.0).root();
        (direction, inside - direction.scaled(back))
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
            let on_disc = (uv * 2.0 - 1.0) * self.quad_extent;
            let point = Vec3::from(self.disc.point_at(on_disc.x, on_disc.y));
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
        let mut picture = Picture::transparent(SizePx::new(side, side));
        let level = Level::new();
        for (y, row) in picture.pixels.chunks_mut(side as usize).enumerate() {
            for (x, run) in (0..).step_by(RUN_TEXELS).zip(row.chunks_mut(RUN_TEXELS)) {
                dispatch!(level, simd => self.paint_run(simd, x, y, run));
            }
        }
        Texture::new(picture)
    }

    /// Paints some clear texels of a row, the first of which is at `x`.
    #[inline(always)]
    fn paint_run<S: Simd>(&self, simd: S, x: usize, y: usize, run: &mut [PremulRgba]) {
        let on_disc =
            |texel: usize| ((texel as f32 + 0.5) / self.side * 2.0 - 1.0) * self.quad_extent;
        let disc_x = f32x16::from_fn(simd, |lane| on_disc(x + lane));
        let disc_y = disc_x.filled(on_disc(y));
        let radius = (disc_x * disc_x + disc_y * disc_y).root();
        let texels_inside = (radius.filled(1.0) - radius) * (self.side / 2.0);
        let coverage = (texels_inside + 0.5).saturate();
        if !coverage.is_any_above(0.0) {
            return;
        }

        // A texel on the outline may have its centre outside the ball, so its ray is pulled in.
        let pull = (radius.filled(1.0 - 0.5 / self.side) / radius).at_most(radius.filled(1.0));
        let (direction, normal) = self.disc.ray_through(disc_x * pull, disc_y * pull);
        let light = radiance(
            direction,
            normal,
            &self.solid.glass,
            self.tint,
            #[inline(always)]
            |path, channel| self.light_along(path, channel),
        );

        let red = srgb::encode(light.0);
        let green = srgb::encode(light.1);
        let blue = srgb::encode(light.2);
        for (lane, texel) in run.iter_mut().enumerate() {
            let levels = Vec3::new(red[lane], green[lane], blue[lane]) * 255.0;
            let hazed = levels.lerp(self.haze_levels, self.haze);
            *texel = premultiplied(hazed, coverage[lane] * self.solid.tint.alpha());
        }
    }

    #[inline(always)]
    fn light_along<V: Lanes>(&self, path: &Path<V>, channel: usize) -> V {
        let offset_m = path.point.scaled(path.share.filled(self.radius_m));
        let point_m = Triple::splat(path.share, self.centre_m) + offset_m;
        self.probe.channel(point_m, path.direction, channel)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rays_enter_on_the_ball_and_graze_it_at_the_edge_of_the_disc() {
        let disc = Disc::seen_from(Vec3::new(1.0, 2.0, 2.0)).unwrap();
        let ray_through = |x: f32, y: f32| {
            let (direction, entry) = disc.ray_through(x, y);
            (Vec3::from(direction), Vec3::from(entry))
        };
        let (direction, entry) = ray_through(0.0, 0.0);
        assert!(entry.abs_diff_eq(-direction, 1e-6));

        let (direction, entry) = ray_through(0.6, 0.8);
        assert!(entry.is_normalized() && direction.dot(entry).abs() < 1e-3);
    }

    #[test]
    fn there_is_no_disc_for_an_eye_inside_the_ball() {
        assert!(Disc::seen_from(Vec3::X * 0.5).is_none());
    }
}
