//! Decodes a whole rigged model: its nodes, its geometry, its materials and its motion.

use super::clip;
use super::data::{Face, Node, RiggedModel, RiggedPart};
use super::geometry::{Geometry, Instance};
use super::lenient::Extras;
use super::vrm::Indices;
use crate::model::buffers::Buffers;
use crate::model::file::Chunks;
use crate::model::material::MaterialReader;
use crate::model::mesh::{Triangles, declared_triangles};
use crate::model::nodes::{node_transforms, parent_from_node};
use crate::model::surface::{Surface, TextureUse};
use crate::model::vertices::Accessors;
use crate::model::{ModelError, ModelFile, Omission, json};
use glam::{Affine3A, Vec3};
use gltf::json::{Index, Material, Texture};
use reelwright_draw::mesh::Vertex;
use reelwright_spec::limits::{MODEL_TRIANGLES, SKINNED_NODES};
use reelwright_util::{Cache, Srgba};
use std::collections::{BTreeMap, BTreeSet};

/// Decodes a model, without the meshes on or under the nodes that `hidden` names. `pixels` is the
/// running total of the job's decoded pixels, which has a limit.
pub fn decode(
    file: &ModelFile,
    hidden: &[String],
    pixels: &mut u64,
    cache: &Cache,
) -> Result<RiggedModel, ModelError> {
    let chunks = Chunks::of(&file.main)?;
    let (root, mut omissions) = json::parse(chunks.json)?;
    let extras: Extras = serde_json::from_slice(chunks.json).map_err(ModelError::BadExtension)?;
    let buffers = Buffers::new(&root, chunks.binary, &file.linked)?;
    let placed = node_transforms(&buffers)?;
    if placed.len() > SKINNED_NODES {
        return Err(ModelError::TooManyNodes);
    }
    if declared_triangles(&buffers)? > MODEL_TRIANGLES {
        return Err(ModelError::TooManyTriangles);
    }

    let (nodes, node_of) = nodes_in_order(&buffers, placed.keys().map(Index::value).collect());
    let is_hidden = |node: usize| {
        let mut lineage = std::iter::successors(Some(node), |&each| nodes[each].parent);
        lineage.any(|each| hidden.contains(&nodes[each].name))
    };
    let mut accessors = Accessors::new(&buffers);
    let mut geometry = Geometry::default();
    for (in_file, place) in &placed {
        let node = &root.nodes[in_file.value()];
        let index = node_of[&in_file.value()];
        if let Some(mesh) = node.mesh.filter(|_| place.is_visible && !is_hidden(index)) {
            let is_mirrored = place.model_from_node.determinant() < 0.0;
            let instance = Instance {
                node,
                index,
                mesh,
                is_mirrored,
            };
            geometry.add(&instance, &node_of, &extras, &mut accessors)?;
        }
    }
    if geometry.triangles.is_empty() {
        return Err(ModelError::NoTriangles);
    }

    omissions.remove(&Omission::Animations);
    omissions.append(&mut geometry.omissions);
    let colored_triangles = geometry
        .by_material
        .values()
        .map(|each| each.colors.len())
        .sum();
    let mut materials = MaterialReader::new(&buffers, colored_triangles, pixels, cache);
    let mut parts = Vec::new();
    let mut face_count = 0;
    for (material, triangles) in geometry.by_material {
        let part = part(
            material,
            triangles,
            &extras,
            &buffers,
            &mut materials,
            &mut omissions,
        )?;
        face_count += part.faces.len();
        if face_count > MODEL_TRIANGLES {
            return Err(ModelError::TooManyTiles);
        }
        parts.push(part);
    }

    let indices = Indices {
        root: &root,
        node_of: &node_of,
        morphs: &geometry.morphs,
    };
    let vrm1 = extras
        .extensions
        .vrm1
        .as_ref()
        .map(|vrm| vrm.resolve(&indices));
    let vrm = vrm1.or_else(|| {
        extras
            .extensions
            .vrm0
            .as_ref()
            .map(|vrm| vrm.resolve(&indices))
    });
    Ok(RiggedModel {
        clips: clip::read_all(
            &extras.animations,
            &node_of,
            &geometry.morphs,
            &mut accessors,
        )?,
        nodes,
        bones: geometry.bones,
        vertices: geometry.vertices,
        triangles: geometry.triangles,
        parts,
        morphs: geometry.morphs,
        vrm,
        omissions,
    })
}

/// The scene's nodes, depth first, and the place in that order of each index in the file. The
/// nodes are known to form trees.
fn nodes_in_order(
    buffers: &Buffers,
    in_scene: BTreeSet<usize>,
) -> (Vec<Node>, BTreeMap<usize, usize>) {
    let root = buffers.root;
    let children_of = |in_file: usize| {
        root.nodes[in_file]
            .children
            .iter()
            .flatten()
            .map(Index::value)
    };
    let carried: BTreeSet<_> = in_scene
        .iter()
        .flat_map(|&in_file| children_of(in_file))
        .collect();
    let joints: BTreeSet<_> = root
        .skins
        .iter()
        .flat_map(|skin| &skin.joints)
        .map(Index::value)
        .collect();

    let mut nodes: Vec<Node> = Vec::new();
    let mut node_of = BTreeMap::new();
    let mut unvisited: Vec<_> = in_scene
        .difference(&carried)
        .map(|&in_file| (in_file, None))
        .collect();
    unvisited.reverse();
    while let Some((in_file, parent)) = unvisited.pop() {
        let index = nodes.len();
        let node = &root.nodes[in_file];
        node_of.insert(in_file, index);
        nodes.push(Node {
            name: node.name.clone().unwrap_or_else(|| in_file.to_string()),
            parent,
            end: index + 1,
            parent_from_node: Affine3A::from_mat4(parent_from_node(node)),
            is_joint: joints.contains(&in_file),
            has_mesh: node.mesh.is_some(),
        });
        unvisited.extend(children_of(in_file).rev().map(|child| (child, Some(index))));
    }

    for index in (0..nodes.len()).rev() {
        if let Some(parent) = nodes[index].parent {
            nodes[parent].end = nodes[parent].end.max(nodes[index].end);
        }
    }
    (nodes, node_of)
}

fn part(
    material: Option<Index<Material>>,
    triangles: Triangles,
    extras: &Extras,
    buffers: &Buffers,
    materials: &mut MaterialReader,
    omissions: &mut BTreeSet<Omission>,
) -> Result<RiggedPart, ModelError> {
    let is_baked = !triangles.colors.is_empty();
    let plain = materials.apply(material, triangles, omissions)?;
    let mut part = RiggedPart {
        material: material.map(|index| index.value()),
        faces: plain.triangles.iter().map(face).collect(),
        color: plain.color,
        texture: plain.texture,
        shade_color: None,
        shade_texture: None,
        emissive: plain.emissive,
        two_sided: plain.two_sided,
    };

    let Some((material, toon)) =
        material.and_then(|index| Some((index, Mtoon::of(index.value(), extras)?)))
    else {
        return Ok(part);
    };
    // An MToon material is marked as unlit only for the sake of programs that do not know it.
    part.emissive = 0.0;
    part.color = toon
        .color
        .map_or(part.color, |color| color.faded(part.color.alpha()));
    part.shade_color = toon.shade_color;

    let surface = Surface::of(buffers.get(material, "material")?);
    if let Some((usage, texture)) = surface
        .texture
        .zip(toon.shade_texture)
        .filter(|_| !is_baked)
    {
        let usage = TextureUse { texture, ..usage };
        let shade = materials.lay_texture(&mut Vec::new(), usage, surface.alpha)?;
        // The lit texture has the holes, which a shadow must keep.
        let is_lit_opaque = part.texture.as_ref().is_some_and(|lit| lit.is_opaque);
        part.shade_texture = (is_lit_opaque == shade.is_opaque).then_some(shade);
    }
    Ok(part)
}

/// See [`Geometry::by_material`].
fn face(corners: &[Vertex; 3]) -> Face {
    let within = corners.map(|corner| corner.position_m);
    Face {
        triangle: corners[0].normal.x.round() as u32,
        uvs: corners.map(|corner| corner.uv),
        piece: (within != Vec3::AXES).then(|| Box::new(within)),
    }
}

/// The colours of a material in VRM's toon shader.
struct Mtoon {
    color: Option<Srgba>,
    shade_color: Option<Srgba>,
    shade_texture: Option<Index<Texture>>,
}

impl Mtoon {
    fn of(material: usize, extras: &Extras) -> Option<Mtoon> {
        if let Some(vrm) = &extras.extensions.vrm0 {
            let properties = vrm
                .material_properties
                .get(material)
                .filter(|each| each.shader.contains("MToon"))?;
            let color = |name: &str| {
                let channels: &[f32; 3] = properties.vector_properties.get(name)?.first_chunk()?;
                let [red, green, blue] = channels.map(|channel| (channel * 255.0).round() as u8);
                Some(Srgba([red, green, blue, u8::MAX]))
            };
            let texture = properties.texture_properties.get("_ShadeTexture");
            return Some(Mtoon {
                color: color("_Color"),
                shade_color: color("_ShadeColor"),
                shade_texture: texture
                    .and_then(|&index| u32::try_from(index).ok())
                    .map(Index::new),
            });
        }

        let mtoon = extras.materials.get(material)?.extensions.mtoon.as_ref()?;
        Some(Mtoon {
            color: None,
            shade_color: mtoon
                .shade_color_factor
                .map(|light| Srgba::from_linear(light.into())),
            shade_texture: mtoon
                .shade_multiply_texture
                .as_ref()
                .map(|texture| Index::new(texture.index)),
        })
    }
}
