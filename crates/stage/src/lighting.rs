//! Lighting presets, and blends between them.

use crate::layout::{PlacedElement, Placing};
use glam::Vec3;
use reelwright_draw::light::Distant;
use reelwright_draw::{Lights, Practical};
use reelwright_spec::doc::{DistantLight, LightingPreset, PracticalLight};
use reelwright_util::math::lerp;

/// The light on a set at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Illumination {
    pub lights: Lights,
    /// How much of the key a cast shadow takes away. It is between 0 and 1 only during a blend.
    pub shadow_strength: f32,
}

impl Illumination {
    pub fn of(preset: &LightingPreset, placing: &Placing) -> Illumination {
        let toward_key = -preset.key.direction.0.normalize_or(Vec3::NEG_Y);
        let other_side = if toward_key.x > 0.0 { -1.0 } else { 1.0 };
        let distant = |light: &DistantLight, toward_by_default: Vec3| Distant {
            toward: light
                .direction
                .map_or(toward_by_default, |travel| -travel.0)
                .normalize_or(Vec3::Y),
            color: light.color.0.linear() * light.energy,
        };
        let unlit = Distant {
            toward: Vec3::Z,
            color: Vec3::ZERO,
        };
        let unheld = PlacedElement::default();
        let lamp = |lamp: &PracticalLight| {
            let parent = lamp
                .parent
                .as_ref()
                .and_then(|id| placing.element(id))
                .unwrap_or(&unheld);
            (!parent.hidden).then(|| Practical {
                position_m: parent
                    .world_from_element
                    .transform_point3(lamp.position_m.0),
                radius_m: lamp.radius_m,
                unbaked_share: parent.is_live.into(),
                color: lamp.color.0.linear() * lamp.energy * parent.brightness.unwrap_or(1.0),
            })
        };
        let lights = Lights {
            key: Distant {
                toward: toward_key,
                color: preset.key.color.0.linear() * preset.key.energy,
            },
            fill: preset.fill.as_ref().map_or(unlit, |fill| {
                distant(fill, Vec3::new(0.8 * other_side, 0.2, 0.55))
            }),
            rim: distant(&preset.rim, Vec3::new(0.75 * other_side, 0.4, -0.5)),
            ambient: preset.ambient.color.0.linear() * preset.ambient.energy,
            practicals: preset.practicals.iter().filter_map(lamp).collect(),
        };
        Illumination {
            lights,
            shadow_strength: preset.key.shadows.into(),
        }
    }

    /// `share` of the way to `other`. Lights swing and change colour; lamps stay put and cross-fade.
    pub fn blended(&self, other: &Illumination, share: f32) -> Illumination {
        if share <= 0.0 || share >= 1.0 {
            return if share <= 0.0 { self } else { other }.clone();
        }
        let (from, to) = (&self.lights, &other.lights);
        let distant = |a: Distant, b: Distant| Distant {
            toward: if a.toward == b.toward {
                a.toward
            } else {
                a.toward.slerp(b.toward, share).normalize_or(b.toward)
            },
            color: a.color.lerp(b.color, share),
        };
        let dimmed = |weight: f32| {
            move |lamp: &Practical| Practical {
                color: lamp.color * weight,
                ..*lamp
            }
        };
        let lamps = to
            .practicals
            .iter()
            .map(dimmed(share))
            .chain(from.practicals.iter().map(dimmed(1.0 - share)));
        let lights = Lights {
            key: distant(from.key, to.key),
            fill: distant(from.fill, to.fill),
            rim: distant(from.rim, to.rim),
            ambient: from.ambient.lerp(to.ambient, share),
            practicals: lamps.collect(),
        };
        Illumination {
            lights,
            shadow_strength: lerp(self.shadow_strength, other.shadow_strength, share),
        }
    }
}
