//! The three colours in which a solid particle is drawn, after the scene's lights and haze.

use crate::billboard::Viewer;
use crate::particle::Particle;
use glam::Vec3;
use reelwright_util::{LinearRgb, Srgba};

/// The light on the shaded side of something that glows. It makes a deeper and warmer tone of the
/// thing's own colour, as in an ember.
const EMISSIVE_SHADE: LinearRgb = Vec3::new(0.95, 0.55, 0.35);

/// Each colour has the particle's own alpha.
#[derive(Clone, Copy)]
pub struct Palette {
    /// The side that faces the scene's main light.
    pub lit: Srgba,
    /// The side that faces away.
    pub shade: Srgba,
    /// The outline.
    pub ink: Srgba,
}

impl Palette {
    /// The colours of a particle, under the light at its position and the haze at its distance.
    pub fn new(particle: &Particle, viewer: &Viewer) -> Palette {
        let tones = viewer.look.tones(viewer.lights, particle.position_m);
        let lit_light = tones.lit.lerp(Vec3::ONE, particle.emissive);
        let shade_light = tones.shade.lerp(EMISSIVE_SHADE, particle.emissive);

        let albedo = particle.color.linear();
        let distance_m = particle.position_m.distance(viewer.camera.position_m);
        let as_seen = |color: Srgba| {
            let translucent = color.opaque().faded(particle.color.alpha());
            viewer.look.hazed(translucent, distance_m)
        };
        Palette {
            lit: as_seen(Srgba::from_linear(albedo * lit_light)),
            shade: as_seen(Srgba::from_linear(albedo * shade_light)),
            ink: as_seen(viewer.look.ink(particle.color)),
        }
    }
}
