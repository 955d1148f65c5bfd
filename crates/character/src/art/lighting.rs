//! The shapes of light and shadow on a drawing.
//!
//! Nothing is lit in 3D. A form's shadow is the crescent that is left uncovered when a copy of the
//! form is moved toward the *key* (the main light). Its *rim light*, the bright edge from a light
//! behind it, is a thinner crescent on the side of that light.
//!
//! The *card* is the upright plane that the character is drawn on. A [`Form`] is one flat shape
//! with its ink line, its shadow and its marks (decals).

use super::form::Form;
use crate::design::shading::{CAST_SHADOW_DROP, KEY_BEHIND_TO_FRONTAL, KEY_HEIGHT_KEPT, soft_abs};
use crate::design::span::Span;
use glam::{Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_style::Tones;

/// The sideways component that any key is given, unless it is almost straight ahead or behind.
const KEY_SIDEWAYS: f32 = 0.85;
/// The width of a form's shadow as a share of its roundness, from a key behind it to one in front.
const SHADOW_WIDTH: Span = Span::new(0.9, 0.45);
/// The share of the key's sideways component by which a cast shadow moves.
const CAST_SHADOW_SIDEWAYS: f32 = 0.5;

/// How the light falls on a drawing. Directions have x to the right, y up and z toward the viewer.
#[derive(Clone, Debug)]
pub struct Lighting {
    pub tones: Tones,
    pub toward_key: Vec3,
    pub toward_rim: Vec3,
    /// Where the set and other actors shade the card.
    pub shade: Region,
}

impl Lighting {
    /// The way to the key in the plane of the card, turned to favour light from one side.
    pub(crate) fn toward_key_on_card(&self) -> Vec2 {
        let Vec3 { x, y, .. } = self.toward_key;
        Vec2::new(x / soft_abs(x) * KEY_SIDEWAYS, y * KEY_HEIGHT_KEPT)
    }

    /// The shadow of something that stands `gap_m` off a form. It falls away from the key, and
    /// always downward.
    pub(crate) fn cast_shadow(&self, caster: &Region, gap_m: f32) -> Region {
        let sideways = self.toward_key_on_card().x * CAST_SHADOW_SIDEWAYS;
        let shift_m = -Vec2::new(sideways, CAST_SHADOW_DROP) * gap_m;
        caster.mapped(|point_m| point_m + shift_m)
    }

    /// The part of a form that is in shadow, its own or cast.
    pub(crate) fn shadow(&self, form: &Form) -> Region {
        let width = SHADOW_WIDTH.lerp(KEY_BEHIND_TO_FRONTAL.smoothstep(self.toward_key.z));
        let mut lit = moved_solid(form, self.toward_key_on_card() * form.roundness_m * width);
        let shade = Some(&self.shade).filter(|shade| may_overlap(shade, &form.region));
        if !form.cast_shadows.is_empty() || shade.is_some() {
            let cast = form.cast_shadows.iter().chain(shade).cloned();
            lit = lit.difference(&Region::unmerged_union_of(cast));
        }
        form.region.difference(&lit)
    }

    /// The edge of a form's `shadow` that the rim light catches. It is `None` if there is no such
    /// light, or if the edge would be under a pixel wide.
    pub(crate) fn rim(
        &self,
        form: &Form,
        shadow: &Region,
        width_m: f32,
        px_per_m: f32,
    ) -> Option<Region> {
        let shift_m = -self.toward_rim.truncate().normalize_or_zero() * width_m;
        let shows = self.tones.rim != Vec3::ZERO && shift_m.length() * px_per_m >= 1.0;
        (shows && !shadow.is_empty()).then(|| shadow.difference(&moved_solid(form, shift_m)))
    }
}

/// Whether the bounding boxes of two shapes meet.
fn may_overlap(one: &Region, other: &Region) -> bool {
    let bounds = one.bounds().zip(other.bounds());
    bounds.is_some_and(|(one, other)| one.0.cmplt(other.1).all() && other.0.cmplt(one.1).all())
}

/// A form and all that is shaded with it, moved by `shift_m`.
fn moved_solid(form: &Form, shift_m: Vec2) -> Region {
    let regions = form.shaded_with.iter().chain([&form.region]);
    Region::unmerged_union_of(regions.map(|region| region.mapped(|point_m| point_m + shift_m)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_util::Srgba;

    fn from_the_right() -> Lighting {
        Lighting {
            tones: Tones::FLAT,
            toward_key: Vec3::X,
            toward_rim: Vec3::X,
            shade: Region::default(),
        }
    }

    fn unit_square(left_m: f32) -> Region {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        Region::from_simple_outline(corners.map(|corner| corner + Vec2::X * left_m).into())
    }

    #[test]
    fn the_shadow_is_on_the_side_away_from_the_key() {
        let shadow = from_the_right().shadow(&Form::new(unit_square(0.0), Srgba::WHITE, 0.2));
        assert!(shadow.contains(Vec2::new(0.05, 0.5)));
        assert!(!shadow.contains(Vec2::new(0.5, 0.5)));
    }

    #[test]
    fn there_is_no_shadow_where_the_solid_carries_on() {
        let mut form = Form::new(unit_square(0.0), Srgba::WHITE, 0.2);
        form.shaded_with.push(unit_square(-0.5));
        assert!(from_the_right().shadow(&form).area() < 1e-4);
    }
}
