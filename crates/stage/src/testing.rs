//! Small sets for unit tests, written as a job would write them.

use crate::layout::{Detail, Layout, Moves, Placing};
use crate::{Assembly, Assets};
use glam::Vec3;
use reelwright_draw::{Camera, ItemId, Mesh};
use reelwright_spec::doc::{Element, Set};
use reelwright_style::Look;
use reelwright_util::SizePx;
use reelwright_util::polygon::sides;
use serde_json::{Value, from_value, json};
use std::sync::Arc;

const FRAME: SizePx = SizePx::new(640, 360);

/// The JSON of a box with this centre and size.
pub fn block(id: &str, centre_m: [f32; 3], size_m: [f32; 3]) -> Value {
    json!({"id": id, "piece": "prim.box", "positionM": centre_m, "sizeM": size_m})
}

/// An element's JSON, with one more field.
pub fn with(mut element: Value, key: &str, value: impl Into<Value>) -> Value {
    element[key] = value.into();
    element
}

pub fn element(element: Value) -> Element {
    from_value(element).unwrap()
}

/// An exterior set with the default lighting.
pub fn set(elements: &[Value]) -> Set {
    from_value(json!({"id": "test", "elements": elements})).unwrap()
}

pub fn layout(set: &Set) -> Arc<Layout> {
    Arc::new(Layout::new(&set.elements, &Assets::default()))
}

pub fn at_rest(set: &Set) -> Placing {
    layout(set).place(&Moves::new())
}

/// The joined solids of some elements, in full detail.
pub fn assembly(placing: &Placing) -> Assembly {
    Assembly::of_prop(ItemId::named("test"), placing, &Detail::FULL, 1)
}

/// The default style.
pub fn look() -> Look {
    Look::new(&from_value(json!({"id": "test"})).unwrap(), FRAME)
}

/// A camera that looks at the origin.
pub fn camera_at(position_m: Vec3) -> Camera {
    Camera::looking_at(position_m, Vec3::ZERO, 0.0, 35.0, FRAME)
}

/// The area of each face of a mesh, with one of its corners and its normal.
fn face_areas_m2(mesh: &Mesh) -> impl Iterator<Item = (f32, Vec3, Vec3)> {
    mesh.faces().iter().map(|face| {
        let corners = mesh.corners(face);
        let doubled: Vec3 = sides(corners)
            .map(|(from, to)| from.position_m.cross(to.position_m))
            .sum();
        (
            doubled.dot(face.normal) / 2.0,
            corners[0].position_m,
            face.normal,
        )
    })
}

/// The area of a mesh. A face that is wound against its normal counts as negative.
pub fn area_m2(mesh: &Mesh) -> f32 {
    face_areas_m2(mesh).map(|(area_m2, ..)| area_m2).sum()
}

/// The volume of a closed mesh, as a sum of pyramids whose tips are at the origin.
pub fn volume_m3(mesh: &Mesh) -> f32 {
    face_areas_m2(mesh)
        .map(|(area_m2, corner_m, normal)| area_m2 * normal.dot(corner_m) / 3.0)
        .sum()
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not near {expected}"
    );
}
