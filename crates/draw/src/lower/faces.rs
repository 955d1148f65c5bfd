//! Lowers the faces of a mesh to screen polygons: culls back faces, and projects the rest.
//!
//! Points are projected in `f64`, so that faces which share a corner still meet when they are far
//! from the world's origin.

use super::atlas::confine_to_cell;
use super::builder::{ClipVertex, DepthBias, LayerBuilder};
use super::layer::TargetLayers;
use super::paint::{DrawState, Paint};
use crate::art::GradientShape;
use crate::camera::Camera;
use crate::frame::{Item, Material};
use crate::indirect::{BakedLight, Chart, Indirect};
use crate::mesh::Vertex;
use glam::{DAffine3, DVec2, DVec3, Vec3, Vec4};
use reelwright_util::PremulRgba;
use std::sync::Arc;

/// Slope-scaled depth bias, against z-fighting. Each depth layer brings a face forward by as much
/// as its depth changes over this distance on the screen. Snapping errs by only 1/512 of a pixel,
/// so this settles the order of coplanar faces at any angle, yet is too small to see.
const LAYER_BIAS_PX: f64 = 1.0 / 32.0;
/// Each layer also brings it forward by this fraction of its distance. That covers rounding where
/// the face is square to the camera, and so has no slope.
const LAYER_BIAS_RELATIVE: f64 = 2e-5;

/// How one camera sees the mesh of one item.
pub(super) struct MeshView {
    /// Takes a point of the mesh to `(x·w, y·w, w)`.
    projected_from_mesh: DAffine3,
    /// The camera's position in the mesh's space.
    pub eye_m: DVec3,
    /// In the mesh's space, the change in a pixel's ray for one pixel right and one pixel down.
    ray_steps: [DVec3; 2],
}

impl MeshView {
    pub fn new(item: &Item, camera: &Camera) -> MeshView {
        let rotation = item.world_from_mesh.matrix3.as_dmat3();
        let origin_m = item.world_from_mesh.translation.as_dvec3() - camera.position_m.as_dvec3();
        let mesh_from_world = rotation.inverse();
        let per_px = 1.0 / f64::from(camera.focal_px);
        MeshView {
            projected_from_mesh: DAffine3::from_cols(
                camera.project_offset(rotation.x_axis),
                camera.project_offset(rotation.y_axis),
                camera.project_offset(rotation.z_axis),
                camera.project_offset(origin_m),
            ),
            eye_m: mesh_from_world * -origin_m,
            ray_steps: [camera.right, -camera.up]
                .map(|axis| mesh_from_world * axis.as_dvec3() * per_px),
        }
    }

    #[inline]
    pub fn project(&self, point_m: Vec3) -> DVec3 {
        (self.projected_from_mesh).transform_point3(point_m.as_dvec3())
    }

    /// How far a plane is from the camera along its own normal. That is negative if the camera
    /// sees its front.
    #[inline]
    pub fn distance_m(&self, normal: Vec3, point_m: Vec3) -> f64 {
        normal.as_dvec3().dot(point_m.as_dvec3() - self.eye_m)
    }

    /// The change in `1/w` for one pixel right and one pixel down, on a plane at this
    /// [distance](MeshView::distance_m).
    ///
    /// A pixel sees the point `ray × w`, so on the plane `1/w = dot(normal, ray) / distance_m`.
    #[inline]
    pub fn inverse_w_gradient(&self, normal: Vec3, distance_m: f64) -> DVec2 {
        DVec2::from(self.ray_steps.map(|step| step.dot(normal.as_dvec3()))) / distance_m
    }
}

/// The paint for a material's faces. It is `None` for ink, and for a card that was never drawn.
///
/// [`lower`] fills in the normal of each flat face.
pub(super) fn paint_for(material: &Material, targets: &TargetLayers) -> Option<Paint> {
    Some(match *material {
        Material::Cel(surface) => Paint::CelSmooth { surface },
        Material::Unlit(color) => Paint::Solid(color),
        Material::VertexColors => Paint::VertexColor,
        Material::UnlitTextured(ref texture) | Material::Splats(ref texture) => Paint::Texture {
            texture: texture.clone(),
            shape: GradientShape::Linear,
            tint: PremulRgba::WHITE,
        },
        Material::Decal {
            surface,
            ref texture,
        } => Paint::CelDecal {
            surface,
            normal: Vec3::Z,
            texture: texture.clone(),
        },
        Material::Textured {
            surface,
            ref texture,
        } => Paint::CelTextured {
            surface,
            texture: texture.clone(),
        },
        Material::Card { target, placement } => Paint::Card {
            index: *targets.get(&target)?,
            placement,
        },
        Material::Ink { .. } => return None,
    })
}

/// Adds the faces of an item that are turned to the camera, or all of them if it is two-sided.
pub(super) fn lower(
    item: &Item,
    paint: Paint,
    camera: &Camera,
    targets: &TargetLayers,
    builder: &mut LayerBuilder,
) {
    let painter = FacePainter::new(item, paint, camera, targets);
    let view = MeshView::new(item, camera);
    let reads_atlas =
        matches!(&painter.paint, Paint::CelTextured { texture, .. } if texture.is_atlas());
    let mut confined = Vec::new();

    let mut current_batch = None;
    for face in item.mesh.faces() {
        let corners = item.mesh.corners(face);
        let Some(first) = corners.first() else {
            continue;
        };

        let distance_m = view.distance_m(face.normal, first.position_m);
        if distance_m == 0.0 || (distance_m > 0.0 && !item.two_sided) {
            continue;
        }
        let sign = -distance_m.signum() as f32;
        let side = VisibleSide {
            sign,
            normal: item.world_from_mesh.transform_vector3(face.normal) * sign,
            smooth: face.smooth,
        };

        let key = painter.batch_key(corners, &side);
        if current_batch != Some(key) {
            painter.begin_batch(key, builder);
            current_batch = Some(key);
        }

        let project = |vertex: &Vertex| ClipVertex {
            projected: view.project(vertex.position_m),
            varying: painter.varying(vertex, &side),
        };
        let bias = depth_bias(item, view.inverse_w_gradient(face.normal, distance_m));
        if reads_atlas {
            confined.extend(corners.iter().map(project));
            confine_to_cell(&mut confined);
            builder.add_polygon(confined.drain(..), bias);
        } else {
            builder.add_polygon(corners.iter().map(project), bias);
        }
    }
}

/// The depth bias for a face of an item, given how `1/w` changes across the face.
fn depth_bias(item: &Item, gradient: DVec2) -> DepthBias {
    let layer = f64::from(item.depth.layer);
    let scale = f64::from(item.depth.bias_scale);
    let slope = gradient.abs().element_sum();
    DepthBias {
        scale: scale * (1.0 + layer * LAYER_BIAS_RELATIVE),
        offset: scale * layer * LAYER_BIAS_PX * slope,
    }
}

/// The side of a face that the camera sees.
struct VisibleSide {
    /// 1 for the front and −1 for the back. Normals are multiplied by it, so that both are lit.
    sign: f32,
    /// The world-space normal of this side.
    normal: Vec3,
    /// Whether the face is a facet of a curved surface.
    smooth: bool,
}

/// What can differ between the faces of one item. Neighbours with equal keys share a batch.
#[derive(Clone, Copy, PartialEq)]
struct BatchKey<'a> {
    /// The face's normal, if its paint is lit as one flat face.
    flat_normal: Option<Vec3>,
    /// The part of the item's lightmap that covers the face.
    chart: Option<&'a Chart>,
}

/// Works out the paint, the indirect light and the varyings for each face of one item.
struct FacePainter<'a> {
    item: &'a Item,
    camera: &'a Camera,
    paint: Paint,
    lightmap: Option<&'a (BakedLight, Arc<[Chart]>)>,
    screen_light: Option<[u32; 2]>,
}

impl<'a> FacePainter<'a> {
    fn new(item: &'a Item, paint: Paint, camera: &'a Camera, targets: &TargetLayers) -> Self {
        let indirect = match paint {
            Paint::CelSmooth { .. } | Paint::CelDecal { .. } | Paint::CelTextured { .. } => {
                item.indirect.as_deref()
            }
            _ => None,
        };
        FacePainter {
            item,
            camera,
            paint,
            lightmap: indirect.and_then(|indirect| indirect.lightmap.as_ref()),
            screen_light: indirect.and_then(|indirect| screen_light_layers(indirect, targets)),
        }
    }

    #[inline]
    fn batch_key(&self, corners: &[Vertex], side: &VisibleSide) -> BatchKey<'a> {
        let is_lit_flat = match self.paint {
            Paint::CelSmooth { .. } => !side.smooth,
            Paint::CelDecal { .. } => true,
            _ => false,
        };
        let chart = self.lightmap.and_then(|(_, charts)| {
            let sum_m: Vec3 = corners.iter().map(|corner| corner.position_m).sum();
            let middle_m = self
                .item
                .world_from_mesh
                .transform_point3(sum_m / corners.len() as f32);
            Chart::choose(charts, middle_m, side.normal)
        });
        BatchKey {
            flat_normal: is_lit_flat.then_some(side.normal),
            chart,
        }
    }

    fn begin_batch(&self, key: BatchKey, builder: &mut LayerBuilder) {
        let paint = match (self.paint.clone(), key.flat_normal) {
            (Paint::CelSmooth { surface }, Some(normal)) => Paint::CelFlat { surface, normal },
            (
                Paint::CelDecal {
                    surface, texture, ..
                },
                Some(normal),
            ) => Paint::CelDecal {
                surface,
                normal,
                texture,
            },
            (paint, _) => paint,
        };
        let batch = builder.begin_batch(paint, DrawState::new(self.item.blend, self.item.depth));
        batch.screen_light = self.screen_light;
        if let Some((baked_light, _)) = self.lightmap
            && let Some(chart) = key.chart
        {
            batch.lightmap = Some(Arc::new((baked_light.clone(), *chart)));
        }
    }

    /// The values that the paint reads at a vertex. Each variant of [`Paint`] lists its own.
    #[inline]
    fn varying(&self, vertex: &Vertex, side: &VisibleSide) -> Vec4 {
        let vertex_normal =
            || self.item.world_from_mesh.transform_vector3(vertex.normal) * side.sign;
        match self.paint {
            Paint::DepthNormals if !side.smooth => side.normal.extend(0.0),
            Paint::CelSmooth { .. } if !side.smooth => Vec4::ZERO,
            Paint::DepthNormals | Paint::CelSmooth { .. } => vertex_normal().extend(0.0),
            Paint::CelTextured { .. } => {
                let normal = if side.smooth {
                    vertex_normal().normalize_or(side.normal)
                } else {
                    side.normal
                };
                Vec4::from((vertex.uv, self.camera.packed_normal(normal)))
            }
            Paint::VertexColor => Vec4::from(vertex.color.unit()),
            Paint::Texture { .. } | Paint::CelDecal { .. } => vertex.uv.extend(1.0).extend(0.0),
            _ => Vec4::ZERO,
        }
    }
}

/// The indices of the depth-normal layer and the screen-light layer, if both have been drawn.
fn screen_light_layers(indirect: &Indirect, targets: &TargetLayers) -> Option<[u32; 2]> {
    let [depth_normals, screen_light] = indirect.screen_light?.map(|target| targets.get(&target));
    Some([*depth_normals? as u32, *screen_light? as u32])
}
