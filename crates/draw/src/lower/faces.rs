//! Lowers the faces of a mesh.

use super::sink::{Bias, Sink, Unclipped};
use super::{Paint, State};
use crate::art::GradientShape;
use crate::indirect::Chart;
use crate::mesh::Vertex;
use crate::{Camera, Item, Material, TargetName};
use glam::{DAffine3, DVec3, Vec3, Vec4};
use reelwright_util::PremulRgba;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Each depth layer moves a face as far as this much of a pixel moves it along its own slope. Snapping errs by a
/// 512th of a pixel, so this settles coplanar faces at any angle, and is too small to see.
const LAYER_SLOPE_PX: f64 = 1.0 / 32.0;
/// And by this share of its distance, which covers rounding where the face has no slope.
const LAYER_SHARE: f64 = 2e-5;

/// Takes an item's points to offsets from the camera.
pub(super) fn eye_from_mesh(item: &Item, camera: &Camera) -> DAffine3 {
    DAffine3::from_translation(-camera.position_m.as_dvec3()) * item.world_from_mesh.as_daffine3()
}

/// How `1/w` changes per pixel across the plane with this normal that passes `distance_m` along it from the camera.
pub(super) fn inverse_w_gradient(camera: &Camera, normal: DVec3, distance_m: f64) -> glam::DVec2 {
    let across = glam::dvec2(
        normal.dot(camera.right.as_dvec3()),
        -normal.dot(camera.up.as_dvec3()),
    );
    across / (distance_m * f64::from(camera.focal_px))
}

pub(super) fn lower(
    item: &Item,
    camera: &Camera,
    drawn: &BTreeMap<TargetName, usize>,
    sink: &mut Sink,
) {
    let paint = match &item.material {
        &Material::Cel(surface) => Paint::CelSmooth { surface },
        &Material::Unlit(color) => Paint::Solid(color),
        Material::Printed { surface, texture } => Paint::CelPrinted {
            surface: *surface,
            normal: Vec3::Z,
            texture: texture.clone(),
        },
        Material::Skinned { surface, texture } => Paint::CelSkinned {
            surface: *surface,
            texture: texture.clone(),
        },
        Material::VertexColors => Paint::VertexColor,
        Material::Textured(texture) | Material::Splats(texture) => Paint::Texture {
            texture: texture.clone(),
            shape: GradientShape::Linear,
            tint: PremulRgba::WHITE,
        },
        &Material::Card { target, placement } => match drawn.get(&target) {
            Some(&index) => Paint::Card { index, placement },
            None => return,
        },
        Material::Ink { .. } => return,
    };
    lower_as(item, paint, camera, drawn, sink);
}

pub(super) fn lower_as(
    item: &Item,
    paint: Paint,
    camera: &Camera,
    drawn: &BTreeMap<TargetName, usize>,
    sink: &mut Sink,
) {
    let state = State::new(item.blend, item.depth, 0);
    let eye_from_mesh = eye_from_mesh(item, camera);
    let is_cel = matches!(
        paint,
        Paint::CelSmooth { .. } | Paint::CelPrinted { .. } | Paint::CelSkinned { .. }
    );
    let indirect = item.indirect.as_deref().filter(|_| is_cel);
    let baked = indirect.and_then(|indirect| indirect.baked.as_ref());
    let gathered = indirect.and_then(|indirect| {
        let [survey, gathered] = indirect.gathered?.map(|target| drawn.get(&target));
        Some([*survey? as u32, *gathered? as u32])
    });
    // The flat normal and the chart of the batch in progress, as far as its paint has them.
    let mut begun = None;
    for face in item.mesh.faces() {
        let corners = item.mesh.corners(face);
        let Some(first) = corners.first() else {
            continue;
        };
        let normal = eye_from_mesh.transform_vector3(face.normal.as_dvec3());
        let distance_m = normal.dot(eye_from_mesh.transform_point3(first.position_m.as_dvec3()));
        if distance_m == 0.0 || (distance_m > 0.0 && !item.two_sided) {
            continue;
        }
        let seen_side = -distance_m.signum() as f32;
        let seen_normal = normal.as_vec3() * seen_side;
        let flat_normal = matches!(
            (&paint, face.smooth),
            (Paint::CelSmooth { .. }, false) | (Paint::CelPrinted { .. }, _)
        )
        .then_some(seen_normal);
        let chart = baked.and_then(|(_, charts)| {
            let middle_m =
                corners.iter().map(|corner| corner.position_m).sum::<Vec3>() / corners.len() as f32;
            Chart::choose(
                charts,
                item.world_from_mesh.transform_point3(middle_m),
                seen_normal,
            )
        });
        if begun.replace((flat_normal, chart)) != Some((flat_normal, chart)) {
            let own = match (paint.clone(), flat_normal) {
                (Paint::CelSmooth { surface }, Some(normal)) => Paint::CelFlat { surface, normal },
                (
                    Paint::CelPrinted {
                        surface, texture, ..
                    },
                    Some(normal),
                ) => Paint::CelPrinted {
                    surface,
                    normal,
                    texture,
                },
                (other, _) => other,
            };
            sink.begin(own, state);
            sink.light(
                baked
                    .zip(chart)
                    .map(|((baked, _), chart)| Arc::new((baked.clone(), *chart))),
                gathered,
            );
        }
        let varying = |vertex: &Vertex| match paint {
            Paint::Surveyed if !face.smooth => seen_normal.extend(0.0),
            Paint::CelSmooth { .. } | Paint::Surveyed => {
                (item.world_from_mesh.transform_vector3(vertex.normal) * seen_side).extend(0.0)
            }
            Paint::CelSkinned { .. } => {
                let own = (item.world_from_mesh.transform_vector3(vertex.normal) * seen_side)
                    .normalize_or(seen_normal);
                (
                    vertex.uv,
                    camera.packed_normal(if face.smooth { own } else { seen_normal }),
                )
                    .into()
            }
            Paint::VertexColor => Vec4::from(vertex.color.unit()),
            Paint::Texture { .. } | Paint::CelPrinted { .. } => vertex.uv.extend(1.0).extend(0.0),
            _ => Vec4::ZERO,
        };
        let (layer, pull) = (f64::from(item.depth.layer), f64::from(item.depth.pull));
        let slope = inverse_w_gradient(camera, normal, distance_m)
            .abs()
            .element_sum();
        let bias = Bias {
            scale: pull * (1.0 + layer * LAYER_SHARE),
            offset: pull * layer * LAYER_SLOPE_PX * slope,
        };
        let project = |vertex: &Vertex| Unclipped {
            projected: camera
                .project_offset(eye_from_mesh.transform_point3(vertex.position_m.as_dvec3())),
            varying: varying(vertex),
        };
        sink.polygon(corners.iter().map(project), bias);
    }
}
