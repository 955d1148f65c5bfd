//! Writes a scene's lights, with the extension `KHR_lights_punctual`.
//!
//! The key (main) light and the fill light become directional lights, and each lamp on the set
//! becomes a point light. glTF has nothing like the rim or the ambient light, so those are left
//! out.

use super::schema::{Document, Extension, Light, LightReference, LightType, Node, append};
use glam::{Quat, Vec3};
use reelwright_draw::Lights;
use reelwright_util::color::LinearRgb;

/// glTF's lights are in physical units. This is the illuminance of a directional light of energy 1.
const LUX_PER_ENERGY: f32 = 2000.0;

/// The luminous intensity of a lamp whose energy is 1 and whose range (`radius_m`) is 1 m. Light
/// falls off with the square of the distance, so the intensity grows with the square of the radius.
const CANDELAS_PER_ENERGY: f32 = 150.0;

/// Adds a node for each light that is on.
pub(super) fn write(lights: &Lights, document: &mut Document) {
    for (name, light) in [("key", lights.key), ("fill", lights.fill)] {
        // A glTF light shines along its node's -z.
        let rotation = Quat::from_rotation_arc(Vec3::Z, light.toward.normalize_or(Vec3::Z));
        let node = Node {
            rotation: Some(rotation.normalize().to_array()),
            ..Node::named(name)
        };
        let lux = light.color * LUX_PER_ENERGY;
        add(document, node, light_of(LightType::Directional, lux, None));
    }

    for lamp in &lights.practicals {
        let node = Node {
            translation: Some(lamp.position_m.into()),
            ..Node::named("lamp")
        };
        let candelas = lamp.color * CANDELAS_PER_ENERGY * lamp.radius_m * lamp.radius_m;
        let light = light_of(LightType::Point, candelas, Some(lamp.radius_m));
        add(document, node, light);
    }
}

/// Splits a light's output into an intensity, and a colour whose brightest channel is 1.
fn light_of(light_type: LightType, output: LinearRgb, range_m: Option<f32>) -> Light {
    let intensity = output.max_element();
    Light {
        r#type: light_type,
        color: (output / intensity).into(),
        intensity,
        range: range_m,
    }
}

fn add(document: &mut Document, mut node: Node, light: Light) {
    let is_on = light.intensity > 0.0;
    if !is_on {
        return;
    }

    let extension = Extension::LightsPunctual;
    let list = document.extensions.entry(extension).or_default();
    let light = append(&mut list.lights, light);
    node.extensions.insert(extension, LightReference { light });
    document.nodes.push(node);
    document.extensions_used.insert(extension);
}
