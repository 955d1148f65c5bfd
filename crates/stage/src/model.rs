//! Fits a model from a file into its element's box, and finds the edges that ink follows.

use crate::layout::Built;
use crate::world::Aabb;
use glam::Vec3;
use reelwright_draw::mesh::{Edge, EdgeKind, Vertex};
use reelwright_draw::{Camera, CelSurface, Item, Material, Mesh, MeshBuilder};
use reelwright_formats::model::{Model, ModelPart, ModelTexture};
use reelwright_spec::doc::{Element, ModelFit};
use reelwright_util::Srgba;
use reelwright_util::math::cos_deg;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Faces that meet at more than this angle have a line between them.
const CREASE_DEG: f32 = 55.0;
/// Corners nearer than this share of the model's size are one corner.
const WELD: f32 = 1e-5;
/// A part with more triangles than this is not tried for being convex.
const FEW_TRIANGLES: usize = 2000;

/// The texture that a part wears.
pub struct Skin {
    pub texture: ModelTexture,
    /// How wide it would be if it were laid out flat.
    width_m: f32,
}

impl Skin {
    /// Puts it on an item that is drawn in one colour, with as much detail as shows so far from a camera.
    pub(crate) fn worn(&self, item: Item, distance_m: f32, camera: &Camera) -> Item {
        let surface = match item.material {
            Material::Cel(surface) => surface,
            Material::Unlit(color) => CelSurface::unlit(color.straight()),
            _ => return item,
        };
        let shown_px = if self.texture.is_palette {
            f32::MAX
        } else {
            self.width_m * camera.focal_px / distance_m
        };
        Item {
            material: Material::Skinned {
                surface,
                texture: self.texture.artwork.at_width(shown_px),
            },
            ..item
        }
    }
}

/// The whole of it as one mesh, and then its parts.
pub(crate) fn build(element: &Element, model: &Model) -> (Arc<Mesh>, Vec<Built>) {
    let corners = model
        .parts
        .iter()
        .flat_map(|part| part.triangles.as_flattened());
    let bounds =
        Aabb::around(corners.map(|corner| corner.position_m.as_dvec3())).unwrap_or_default();
    let (own, box_m) = (
        bounds.size_m().as_vec3(),
        element.size_m.0.max(Vec3::splat(crate::solid::THINNEST_M)),
    );
    // A flat model has no size along one axis to be fitted by.
    let has_size = own.cmpgt(Vec3::splat(own.max_element() * WELD));
    let even = Vec3::select(has_size, box_m / own, Vec3::splat(f32::MAX))
        .min_element()
        .min(1e12);
    let scale = match element.params.fit.unwrap_or_default() {
        ModelFit::Contain => Vec3::splat(even),
        ModelFit::Stretch => Vec3::select(
            has_size,
            (box_m / own).min(Vec3::splat(1e12)),
            Vec3::splat(even),
        ),
    };
    let (centre, size_m) = (bounds.centre_m().as_vec3(), own * scale);
    let fitted = |corner: Vertex| Vertex {
        position_m: (corner.position_m - centre) * scale + Vec3::Y * (size_m.y - box_m.y) / 2.0,
        normal: (corner.normal / scale * even).normalize_or_zero(),
        ..corner
    };
    let tint = Element::tint_of(element.color.0).faded(element.color.0.alpha());
    let part = |part: &ModelPart| {
        let triangles: Vec<_> = part
            .triangles
            .iter()
            .map(|triangle| triangle.map(fitted))
            .collect();
        solid(part, &triangles, tint, size_m.max_element())
    };
    let parts: Vec<_> = model.parts.iter().map(part).collect();
    if let [only] = &parts[..] {
        return (only.mesh.clone(), parts);
    }
    let mut whole = MeshBuilder::default();
    for mesh in parts.iter().map(|part| &part.mesh) {
        mesh.faces().iter().for_each(|face| {
            whole.face(mesh.corners(face).iter().copied(), face.normal, face.smooth)
        });
    }
    (whole.build().into(), parts)
}

fn doubled_area([a, b, c]: &[Vertex; 3]) -> Vec3 {
    (b.position_m - a.position_m).cross(c.position_m - a.position_m)
}

fn solid(part: &ModelPart, triangles: &[[Vertex; 3]], tint: Srgba, size_m: f32) -> Built {
    let faces = triangles
        .iter()
        .filter_map(|triangle| Some((triangle, doubled_area(triangle).try_normalize()?)));
    let (faces, mut mesh): (Vec<_>, _) = (faces.collect(), MeshBuilder::default());
    let is_closed = add_edges(&faces, part.two_sided, size_m, &mut mesh);
    for &(triangle, normal) in &faces {
        let smooth = triangle.iter().all(|corner| corner.normal != Vec3::ZERO)
            && triangle
                .iter()
                .any(|corner| corner.normal.distance(normal) > 0.01);
        mesh.face(*triangle, normal, smooth);
        // The inside of a closed, opaque thing is never seen.
        if part.two_sided && !is_closed {
            mesh.face(
                triangle.iter().rev().map(|corner| Vertex {
                    normal: -corner.normal,
                    ..*corner
                }),
                -normal,
                smooth,
            );
        }
    }
    let is_behind = |&(triangle, normal): &(&[Vertex; 3], Vec3)| {
        let height_m = |corner: &Vertex| normal.dot(corner.position_m - triangle[0].position_m);
        triangles
            .as_flattened()
            .iter()
            .all(|corner| height_m(corner) <= size_m * WELD)
    };
    let skin = part.texture.clone().map(|texture| {
        let area_m2: f32 = triangles
            .iter()
            .map(|triangle| doubled_area(triangle).length())
            .sum();
        let share: f32 = triangles
            .iter()
            .map(|[a, b, c]| (b.uv - a.uv).perp_dot(c.uv - a.uv).abs())
            .sum();
        Arc::new(Skin {
            width_m: (area_m2 / share.max(1e-12) * texture.artwork.aspect).sqrt(),
            texture,
        })
    });
    Built {
        mesh: mesh.build().into(),
        convex: is_closed && faces.len() <= FEW_TRIANGLES && faces.iter().all(is_behind),
        color: part.color.times(tint),
        // A line would show the edges of the sheet that a leaf is cut from.
        ink_share: f32::from(
            part.texture
                .as_ref()
                .is_none_or(|texture| texture.is_opaque),
        ),
        emissive: part.emissive,
        skin,
    }
}

/// Says whether every edge has a face on each side.
fn add_edges(
    faces: &[(&[Vertex; 3], Vec3)],
    two_sided: bool,
    size_m: f32,
    mesh: &mut MeshBuilder,
) -> bool {
    struct Side {
        ends_m: [Vec3; 2],
        normal: Vec3,
        /// From the edge to the face's third corner.
        across_m: Vec3,
    }
    let welded = |point_m: Vec3| (point_m / (size_m * WELD)).round().as_ivec3().to_array();
    let mut unpaired = BTreeMap::<_, Side>::new();
    for (triangle, normal) in faces {
        for first in 0..3 {
            let [a, b, c] = [0, 1, 2].map(|step| triangle[(first + step) % 3].position_m);
            let side = Side {
                ends_m: [a, b],
                normal: *normal,
                across_m: (c - a).reject_from(b - a),
            };
            let Some(other) = unpaired.remove(&[welded(b), welded(a)]) else {
                unpaired.insert([welded(a), welded(b)], side);
                continue;
            };
            let widths_m = [side.across_m.length(), other.across_m.length()];
            let (kind, reach_m) = match (
                normal.dot(other.normal) < cos_deg(CREASE_DEG),
                normal.dot(other.across_m) < 0.0,
            ) {
                (true, is_convex) => (
                    if is_convex {
                        EdgeKind::Ridge
                    } else {
                        EdgeKind::Valley
                    },
                    size_m,
                ),
                (false, true) if normal.distance(other.normal) > 1e-3 => (
                    EdgeKind::Smooth,
                    (widths_m[0].midpoint(widths_m[1]) / normal.distance(other.normal))
                        .min(size_m / 2.0),
                ),
                _ => continue,
            };
            mesh.edge(Edge {
                ends_m: side.ends_m,
                normals: [side.normal, other.normal],
                reach_m,
                kind,
            });
        }
    }
    for Side { ends_m, normal, .. } in unpaired.values() {
        let normals = [*normal, if two_sided { -normal } else { *normal }];
        mesh.edge(Edge {
            ends_m: *ends_m,
            normals,
            reach_m: size_m,
            kind: EdgeKind::Ridge,
        });
    }
    unpaired.is_empty()
}
