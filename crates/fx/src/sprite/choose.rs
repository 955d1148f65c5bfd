//! Draws one particle as the *sprite*, or small drawing, that its emitter asks for, and works out
//! how far its speed stretches it.

use super::bubble::draw_bubble;
use super::lobed::{draw_kernel, draw_puff};
use super::paper::draw_paper;
use super::pebble::{draw_chunk, draw_dot};
use super::snowflake::draw_snowflake;
use super::streak::{Stretch, draw_comet, draw_drop, draw_star};
use crate::billboard::{Billboard, Drawn, Viewer};
use crate::particle::Particle;
use glam::Vec2;
use reelwright_spec::doc::{Emitter, Sprite};
use reelwright_util::math::{lerp, ramp};

/// At this speed and above, a particle has all of its stretch.
const FULL_STRETCH_MPS: f32 = 4.0;

/// A style's `squash` of 1 lengthens a fast particle by this many times its length.
const STRETCH_PER_SQUASH: f32 = 1.5;

/// Room in a sprite's bounds, in radii, for its outline and its irregularities.
const BOUNDS_MARGIN: f32 = 0.5;

/// Keeps a particle that is beside the camera, and not ahead of it, from dividing by zero.
const MIN_VIEW_COSINE: f32 = 0.1;

/// Draws a particle, or returns `None` if it is transparent or out of view.
pub fn draw_particle(particle: &Particle, emitter: &Emitter, viewer: &Viewer) -> Option<Drawn> {
    if particle.color.alpha() == 0.0 {
        return None;
    }
    let sprite = emitter.drawn_as();
    let stretch_factor = if sprite.can_stretch() {
        stretch_from_speed(particle, emitter, viewer)
    } else {
        1.0
    };

    // A tail reaches up to twice the stretch behind the centre.
    let radius_m = particle.size_m / 2.0;
    let bounds_m = radius_m * (2.0 * stretch_factor + BOUNDS_MARGIN);
    let mut billboard =
        Billboard::new(viewer, particle.id, particle.position_m, bounds_m, radius_m)?;

    let stretch = foreshortened(stretch_factor, particle, &billboard);
    match sprite {
        Sprite::Star if emitter.stretch > 1.0 => draw_comet(&mut billboard, particle, stretch),
        Sprite::Star => draw_star(&mut billboard, particle, stretch),
        Sprite::Drop => draw_drop(&mut billboard, particle, stretch),
        Sprite::Puff => draw_puff(&mut billboard, particle),
        Sprite::Kernel => draw_kernel(&mut billboard, particle),
        Sprite::Chunk => draw_chunk(&mut billboard, particle),
        Sprite::Dot => draw_dot(&mut billboard, particle),
        Sprite::Paper => draw_paper(&mut billboard, particle),
        Sprite::Bubble => draw_bubble(&mut billboard, particle),
        Sprite::Flake => draw_snowflake(&mut billboard, particle),
    }
    Some(billboard.finish())
}

/// How many times longer than it is wide a particle looks from the side. The emitter's `stretch`
/// and the style's `squash` both count.
fn stretch_from_speed(particle: &Particle, emitter: &Emitter, viewer: &Viewer) -> f32 {
    let speed_fraction = ramp(0.0, FULL_STRETCH_MPS, particle.velocity_mps.length());
    let from_emitter = lerp(1.0, emitter.stretch, speed_fraction);
    let from_style = 1.0 + STRETCH_PER_SQUASH * viewer.look.squash * speed_fraction;
    from_emitter * from_style
}

/// The stretch as the camera sees it. A particle that flies straight at the camera has none.
fn foreshortened(factor: f32, particle: &Particle, billboard: &Billboard) -> Stretch {
    let camera = billboard.viewer.camera;
    let line_of_sight = (particle.position_m - camera.position_m).normalize_or_zero();
    let heading = particle.velocity_mps.normalize_or_zero();

    // Motion along the line of sight does not move the particle on screen. So the heading is
    // projected along the line of sight onto the image plane.
    let view_cosine = line_of_sight.dot(camera.forward).max(MIN_VIEW_COSINE);
    let unseen = line_of_sight * heading.dot(camera.forward) / view_cosine;
    let on_screen = billboard.project(heading - unseen);

    Stretch {
        direction: on_screen.normalize_or(Vec2::Y),
        factor: lerp(1.0, factor, on_screen.length().min(1.0)),
    }
}
