//! Turns a set's lighting presets into the lights of a view, and blends between two presets.
//!
//! The terms are those of film lighting. The *key* is the main light, and the only one that casts
//! shadows. The *fill* lifts the shadows from the other side, and the *rim* brightens edges from
//! behind. All three are distant, so they have a direction but no position. A *practical* is a
//! lamp that stands in the set.

use crate::layout::{PlacedElement, Placing};
use glam::Vec3;
use reelwright_draw::light::DirectionalLight;
use reelwright_draw::{Lights, Practical};
use reelwright_spec::doc::{DistantLight, LightingPreset, PracticalLight, ShadingModel};
use reelwright_style::Look;
use reelwright_util::math::lerp;

/// Where the fill and the rim are by default, for a key on the left. They mirror if the key does.
const TOWARD_FILL: Vec3 = Vec3::new(0.8, 0.2, 0.55);
const TOWARD_RIM: Vec3 = Vec3::new(0.75, 0.4, -0.5);

const NO_LIGHT: DirectionalLight = DirectionalLight {
    toward: Vec3::Z,
    color: Vec3::ZERO,
};

/// The light on a set at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Illumination {
    pub lights: Lights,
    /// The fraction of the key light that a cast shadow takes away: 0 or 1, except during a blend.
    pub shadow_strength: f32,
}

impl Illumination {
    /// The light of one preset. The placing says where the lamps that hang on elements are.
    pub fn of(preset: &LightingPreset, placing: &Placing) -> Illumination {
        let lamps = preset.practicals.iter();
        let mut light = Illumination::without_lamps(preset);
        light.lights.practicals = lamps.filter_map(|lamp| practical(lamp, placing)).collect();
        light
    }

    /// The distant and the ambient light of one preset.
    pub fn without_lamps(preset: &LightingPreset) -> Illumination {
        let key = DirectionalLight {
            toward: -preset.key.direction.0.normalize_or(Vec3::NEG_Y),
            color: preset.key.color.0.linear() * preset.key.energy,
        };
        let mirror = Vec3::new(if key.toward.x > 0.0 { -1.0 } else { 1.0 }, 1.0, 1.0);
        let fill = preset
            .fill
            .as_ref()
            .map(|fill| distant(fill, TOWARD_FILL * mirror));

        let lights = Lights {
            key,
            fill: fill.unwrap_or(NO_LIGHT),
            rim: distant(&preset.rim, TOWARD_RIM * mirror),
            ambient: preset.ambient.color.0.linear() * preset.ambient.energy,
            practicals: Vec::new(),
        };
        Illumination {
            lights,
            shadow_strength: preset.key.shadows.into(),
        }
    }

    /// The unit vector to the key light, if that casts shadows in a style.
    pub fn toward_shadowing_key(&self, look: &Look) -> Option<Vec3> {
        let has_shadows = look.model == ShadingModel::Cel && self.shadow_strength > 0.0;
        has_shadows.then_some(self.lights.key.toward)
    }

    /// The light that is `fraction` of the way from this to `other`. Distant lights swing round and
    /// change colour. Practicals stay where they are, and one set fades out as the other fades in.
    pub fn blended(&self, other: &Illumination, fraction: f32) -> Illumination {
        if fraction <= 0.0 {
            return self.clone();
        }
        if fraction >= 1.0 {
            return other.clone();
        }

        let from = &self.lights;
        let to = &other.lights;
        let fading_in = dimmed(&to.practicals, fraction);
        let fading_out = dimmed(&from.practicals, 1.0 - fraction);
        let lights = Lights {
            key: swung(from.key, to.key, fraction),
            fill: swung(from.fill, to.fill, fraction),
            rim: swung(from.rim, to.rim, fraction),
            ambient: from.ambient.lerp(to.ambient, fraction),
            practicals: fading_in.chain(fading_out).collect(),
        };
        let shadow_strength = lerp(self.shadow_strength, other.shadow_strength, fraction);
        Illumination {
            lights,
            shadow_strength,
        }
    }
}

fn distant(light: &DistantLight, default_toward: Vec3) -> DirectionalLight {
    // A document gives the direction in which the light travels.
    let toward = light.direction.map_or(default_toward, |travel| -travel.0);
    DirectionalLight {
        toward: toward.normalize_or(Vec3::Y),
        color: light.color.0.linear() * light.energy,
    }
}

/// `None` if the lamp hangs on an element that is hidden.
fn practical(lamp: &PracticalLight, placing: &Placing) -> Option<Practical> {
    let world = PlacedElement::default();
    let parent = lamp.parent.as_ref().and_then(|id| placing.element(id));
    let parent = parent.unwrap_or(&world);
    (!parent.hidden).then(|| Practical {
        position_m: parent
            .world_from_element
            .transform_point3(lamp.position_m.0),
        radius_m: lamp.radius_m,
        // A lamp that moves cannot be baked into a lightmap.
        unbaked_share: parent.is_dynamic.into(),
        color: lamp.color.0.linear() * lamp.energy * parent.brightness.unwrap_or(1.0),
    })
}

fn dimmed(lamps: &[Practical], fraction: f32) -> impl Iterator<Item = Practical> {
    lamps.iter().map(move |lamp| Practical {
        color: lamp.color * fraction,
        ..*lamp
    })
}

/// Interpolates two distant lights: the direction by slerp, and the colour linearly.
fn swung(from: DirectionalLight, to: DirectionalLight, fraction: f32) -> DirectionalLight {
    // A direction that does not change is kept bit for bit, so the shadows cut for it still apply.
    let toward = if from.toward == to.toward {
        from.toward
    } else {
        from.toward
            .slerp(to.toward, fraction)
            .normalize_or(to.toward)
    };
    DirectionalLight {
        toward,
        color: from.color.lerp(to.color, fraction),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{at_rest, block, set};
    use serde_json::{Value, from_value, json};

    /// The light of a preset on a set that has a post 2 m to the right.
    fn light_of(mut preset: Value) -> Illumination {
        preset["id"] = "test".into();
        let placing = at_rest(&set(&[block("post", [2.0, 0.0, 0.0], [1.0; 3])]));
        Illumination::of(&from_value(preset).unwrap(), &placing)
    }

    #[test]
    fn the_fill_goes_on_the_other_side_from_the_key() {
        for x in [-1.0, 1.0] {
            let lights = light_of(json!({"key": {"direction": [x, -1, 0]}, "fill": {}})).lights;
            assert!(lights.key.toward.x * lights.fill.toward.x < 0.0);
        }
    }

    #[test]
    fn halfway_through_a_blend_the_key_has_swung_halfway_and_a_lamp_is_half_lit() {
        let lamp = json!({"parent": "post", "positionM": [0, 1, 0], "radiusM": 3});
        let from = light_of(json!({"key": {"direction": [0, -1, 0]}, "practicals": [lamp]}));
        let to = light_of(json!({"key": {"direction": [-1, 0, 0]}}));

        let lights = from.blended(&to, 0.5).lights;
        assert!(
            lights
                .key
                .toward
                .abs_diff_eq((Vec3::X + Vec3::Y).normalize(), 1e-3)
        );
        assert_eq!(lights.practicals[0].position_m, Vec3::new(2.0, 1.0, 0.0));
        assert_eq!(
            lights.practicals[0].color,
            from.lights.practicals[0].color / 2.0
        );
    }
}
