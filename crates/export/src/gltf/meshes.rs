//! Writes an exhibit's triangles and material, and tells when one mesh is another moved.

use super::document::{
    self, Builder, Component, Glassiness, Image, Material, Primitive, Sampler, Surface, TextureUse,
    Use, pushed,
};
use glam::{Affine3A, Vec3};
use reelwright_draw::Mesh;
use reelwright_stage::ExportMesh;
use reelwright_util::{Digest, Srgba};
use std::collections::BTreeMap;

const CLAMP_TO_EDGE: usize = 33071;
/// A part of a figure is taken to be the same as on an earlier frame if no corner is further off than this.
const SAME_M: f32 = 0.001;

/// What has been written, for exhibits that share it.
#[derive(Default)]
pub(super) struct Written {
    shapes: BTreeMap<(Digest, u32, bool), Primitive>,
    textures: BTreeMap<Digest, usize>,
}

impl Written {
    pub fn mesh(&mut self, exhibit: &ExportMesh, builder: &mut Builder) -> usize {
        let key = (
            exhibit.mesh.digest(),
            exhibit.lift_m.to_bits(),
            exhibit.texture.is_some(),
        );
        let shape = self
            .shapes
            .entry(key)
            .or_insert_with(|| triangles(exhibit, builder))
            .clone();
        let primitives = vec![Primitive {
            material: self.material(exhibit, builder),
            ..shape
        }];
        pushed(
            &mut builder.document.meshes,
            document::Mesh {
                name: exhibit.name.clone(),
                primitives,
            },
        )
    }

    fn material(&mut self, exhibit: &ExportMesh, builder: &mut Builder) -> usize {
        let texture = exhibit.texture.as_ref().map(|texture| TextureUse {
            index: *self.textures.entry(texture.digest()).or_insert_with(|| {
                let image = Image {
                    buffer_view: builder.view(crate::embedded(texture.picture()), None),
                    mime_type: "image/png",
                };
                builder.document.samplers = vec![Sampler {
                    wrap_s: CLAMP_TO_EDGE,
                    wrap_t: CLAMP_TO_EDGE,
                }];
                let source = pushed(&mut builder.document.images, image);
                pushed(
                    &mut builder.document.textures,
                    document::Texture { source, sampler: 0 },
                )
            }),
        });
        let color = exhibit.color.unwrap_or(Srgba::WHITE);
        let is_opaque = color.alpha() == 1.0
            && exhibit
                .texture
                .iter()
                .flat_map(|texture| &texture.picture().pixels)
                .all(|pixel| pixel.is_opaque());
        let glass = exhibit.glass.iter().flat_map(|glass| {
            let [through, bent] =
                [(Some(1.0), None), (None, Some(glass.ior))].map(|(transmission_factor, ior)| {
                    Glassiness {
                        transmission_factor,
                        ior,
                    }
                });
            [
                ("KHR_materials_transmission", through),
                ("KHR_materials_ior", bent),
            ]
        });
        let light = color.linear().min(Vec3::ONE);
        let material = Material {
            emissive_factor: (light * exhibit.emissive).into(),
            emissive_texture: texture.clone().filter(|_| exhibit.emissive > 0.0),
            pbr_metallic_roughness: Surface {
                base_color_factor: light.extend(color.alpha()).into(),
                base_color_texture: texture,
                metallic_factor: 0.0,
                roughness_factor: exhibit.glass.map_or(1.0, |glass| glass.roughness),
            },
            alpha_mode: if is_opaque { "OPAQUE" } else { "BLEND" },
            // A coat, or hair, is a sheet with an inside.
            double_sided: exhibit.color.is_none(),
            extensions: glass.collect(),
        };
        let document = &mut builder.document;
        document.extensions_used.extend(material.extensions.keys());
        document
            .materials
            .iter()
            .rposition(|known| *known == material)
            .unwrap_or_else(|| pushed(&mut document.materials, material))
    }
}

fn triangles(
    ExportMesh {
        mesh,
        color,
        texture,
        lift_m,
        ..
    }: &ExportMesh,
    builder: &mut Builder,
) -> Primitive {
    let (mut known, mut indices) = (BTreeMap::new(), Vec::new());
    let [mut positions, mut normals, mut uvs, mut colors]: [Vec<f32>; 4] = Default::default();
    for face in mesh.faces() {
        let corners = mesh.corners(face);
        let mut index_of = |corner: &reelwright_draw::mesh::Vertex| {
            let normal = corner
                .normal
                .try_normalize()
                .filter(|_| face.smooth)
                .unwrap_or(face.normal.normalize_or(Vec3::Y));
            let position_m = corner.position_m + face.normal * *lift_m;
            let key = [
                position_m * 1e5,
                normal * 100.0,
                corner.uv.extend(0.0) * 1e4,
            ]
            .map(|part| part.round().as_ivec3().to_array());
            let count = known.len();
            *known.entry((key, corner.color.0)).or_insert_with(|| {
                positions.extend(position_m.to_array());
                normals.extend(normal.to_array());
                uvs.extend(corner.uv.to_array());
                colors.extend(corner.color.straight().linear().extend(1.0).to_array());
                count as f32
            })
        };
        let ring: Vec<_> = corners.iter().map(&mut index_of).collect();
        for next in (2..ring.len()).filter(|&next| {
            ring[0] != ring[next] && ![ring[0], ring[next]].contains(&ring[next - 1])
        }) {
            let [a, b, c] = [0, next - 1, next].map(|at| corners[at].position_m);
            let is_forward = (b - a).cross(c - a).dot(face.normal) >= 0.0;
            indices.extend(if is_forward {
                [ring[0], ring[next - 1], ring[next]]
            } else {
                [ring[0], ring[next], ring[next - 1]]
            });
        }
    }
    // glTF has no empty lists, so a mesh that has shrunk to a speck keeps one triangle.
    indices.resize(indices.len().max(3), 0.0);
    let attributes = [
        ("POSITION", true, positions, 3, Component::Float),
        ("NORMAL", true, normals, 3, Component::Float),
        ("TEXCOORD_0", texture.is_some(), uvs, 2, Component::Float),
        ("COLOR_0", color.is_none(), colors, 4, Component::Short),
    ];
    let wanted = attributes.into_iter().filter(|attribute| attribute.1);
    let attributes = wanted
        .map(|(name, _, numbers, width, component)| {
            (
                name,
                builder.accessor(&numbers, width, component, Some(Use::Vertices)),
            )
        })
        .collect();
    let component = if known.len() < u16::MAX.into() {
        Component::Short
    } else {
        Component::Whole
    };
    Primitive {
        attributes,
        indices: builder.accessor(&indices, 1, component, Some(Use::Indices)),
        material: 0,
    }
}

/// The turn and shift that lay one mesh on another, corner for corner, if any does.
pub(super) fn moved(base: &Mesh, other: &Mesh) -> Option<Affine3A> {
    if base.digest() == other.digest() || base.faces().len() != other.faces().len() {
        return (base.digest() == other.digest()).then_some(Affine3A::IDENTITY);
    }
    let [own, other]: [Vec<_>; 2] = [base, other].map(|mesh| {
        mesh.faces()
            .iter()
            .flat_map(|face| mesh.corners(face))
            .collect()
    });
    let offset_m = |at: usize| own[at].position_m - own[0].position_m;
    let best = |score: &dyn Fn(usize) -> f32| {
        (0..own.len()).max_by(|&a, &b| score(a).total_cmp(&score(b)))
    };
    let far = best(&|at| offset_m(at).length_squared()).filter(|_| own.len() == other.len())?;
    let aside = best(&|at| offset_m(at).cross(offset_m(far)).length_squared())?;
    let [from, to] = [&own, &other].map(|corners| {
        let [origin_m, far_m, aside_m] = [0, far, aside].map(|at| corners[at].position_m);
        let (x, y) = (
            (far_m - origin_m).normalize(),
            (aside_m - origin_m)
                .reject_from(far_m - origin_m)
                .normalize(),
        );
        Affine3A::from_cols(x.into(), y.into(), x.cross(y).into(), origin_m.into())
    });
    let moved = to * from.inverse();
    let lands = |(a, b): (
        &&reelwright_draw::mesh::Vertex,
        &&reelwright_draw::mesh::Vertex,
    )| {
        a.color == b.color && moved.transform_point3(a.position_m).distance(b.position_m) <= SAME_M
    };
    own.iter().zip(&other).all(lands).then_some(moved)
}
