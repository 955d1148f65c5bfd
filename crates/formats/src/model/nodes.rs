//! Walks a model's tree of nodes, and gathers the triangles of their meshes.

use super::data::Data;
use super::too_many_triangles;
use glam::{Mat3, Mat4, Quat, Vec2, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Material, Node};
use reelwright_draw::mesh::Vertex;
use reelwright_spec::limits;
use reelwright_util::{PremulRgba, Srgba};
use std::collections::{BTreeMap, BTreeSet};

/// By material. A vertex with no colour of its own is white.
pub(super) type Triangles = BTreeMap<Option<Index<Material>>, Vec<[Vertex; 3]>>;

pub(super) fn triangles(
    data: &Data,
    left_out: &mut BTreeSet<&'static str>,
) -> Result<Triangles, String> {
    let (placed, mut all, mut read) = (placed(data)?, Triangles::new(), 0);
    for (&index, &model_from_node) in &placed {
        let node = data.get(index, "node")?;
        let Some(mesh) = node.mesh else { continue };
        let joints = node
            .skin
            .map(|skin| joints(data, skin, &placed))
            .transpose()?;
        read += joints.as_ref().map_or(0, Vec::len);
        for primitive in &data.get(mesh, "mesh")?.primitives {
            left_out.extend(primitive.targets.is_some().then_some("morph targets"));
            let vertices = vertices(data, primitive, model_from_node, joints.as_deref())?;
            let indices: Vec<_> = match primitive.indices {
                Some(indices) => data
                    .read(indices)?
                    .into_iter()
                    .map(|[index]| index as usize)
                    .collect(),
                None => (0..vertices.len()).collect(),
            };
            // One mesh may be named by any number of nodes, so it is the work that is counted.
            read += indices.len().max(vertices.len()).max(1);
            if read > 3 * limits::MODEL_TRIANGLES {
                return Err(too_many_triangles());
            }
            let places = 0..indices.len().saturating_sub(2);
            let places: Vec<_> = match primitive.mode {
                Valid(Mode::Triangles) => {
                    places.step_by(3).map(|at| [at, at + 1, at + 2]).collect()
                }
                Valid(Mode::TriangleStrip) => places
                    .map(|at| [at, at + 1 + at % 2, at + 2 - at % 2])
                    .collect(),
                Valid(Mode::TriangleFan) => places.map(|at| [0, at + 1, at + 2]).collect(),
                _ => {
                    left_out.insert("points and lines");
                    continue;
                }
            };
            let is_mirrored = joints.is_none() && model_from_node.determinant() < 0.0;
            let list = all.entry(primitive.material).or_default();
            for places in places {
                let [Some(&a), Some(&b), Some(&c)] =
                    places.map(|place| vertices.get(indices[place]))
                else {
                    return Err(format!(
                        "its mesh {mesh} names a vertex that it does not have"
                    ));
                };
                list.push(if is_mirrored { [a, c, b] } else { [a, b, c] });
            }
        }
    }
    Ok(all)
}

/// Where each node of the default scene is.
fn placed(data: &Data) -> Result<BTreeMap<Index<Node>, Mat4>, String> {
    let scene = data.get(data.root.scene.unwrap_or(Index::new(0)), "scene")?;
    let (mut waiting, mut placed): (Vec<_>, _) = (
        scene
            .nodes
            .iter()
            .map(|&node| (node, Mat4::IDENTITY))
            .collect(),
        BTreeMap::new(),
    );
    while let Some((index, model_from_parent)) = waiting.pop() {
        let node = data.get(index, "node")?;
        let turn = node
            .rotation
            .and_then(|turn| glam::Vec4::from(turn.0).try_normalize())
            .map_or(Quat::IDENTITY, Quat::from_vec4);
        let (scale, place) = (
            node.scale.unwrap_or([1.0; 3]).into(),
            node.translation.unwrap_or_default().into(),
        );
        let own = node.matrix.as_ref().map_or(
            Mat4::from_scale_rotation_translation(scale, turn, place),
            Mat4::from_cols_array,
        );
        if placed.insert(index, model_from_parent * own).is_some() {
            return Err(format!("its node {index} has two parents, or is its own"));
        }
        waiting.extend(
            node.children
                .iter()
                .flatten()
                .map(|&child| (child, model_from_parent * own)),
        );
    }
    Ok(placed)
}

/// How each joint moves what is bound to it, in the pose that the nodes have.
fn joints(
    data: &Data,
    skin: Index<gltf::json::Skin>,
    placed: &BTreeMap<Index<Node>, Mat4>,
) -> Result<Vec<Mat4>, String> {
    let skin = data.get(skin, "skin")?;
    let unbinding = skin
        .inverse_bind_matrices
        .map(|matrices| data.read::<16>(matrices))
        .transpose()?
        .unwrap_or_default();
    let joint = |(place, node)| {
        placed.get(node).copied().unwrap_or_default()
            * unbinding
                .get(place)
                .map_or(Mat4::IDENTITY, Mat4::from_cols_array)
    };
    let count = skin.joints.len().max(unbinding.len());
    Ok(skin
        .joints
        .iter()
        .enumerate()
        .map(joint)
        .chain(std::iter::repeat(Mat4::IDENTITY))
        .take(count)
        .collect())
}

fn vertices(
    data: &Data,
    primitive: &Primitive,
    model_from_node: Mat4,
    joints: Option<&[Mat4]>,
) -> Result<Vec<Vertex>, String> {
    let accessor = |semantic: Semantic| primitive.attributes.get(&Valid(semantic));
    let positions =
        accessor(Semantic::Positions).map_or(Ok(Vec::new()), |index| data.read::<3>(*index))?;
    let attribute = |semantic: Semantic| match accessor(semantic) {
        Some(&index) if data.get(index, "accessor")?.count.0 != positions.len() as u64 => Err(
            format!("its accessor {index} does not have an element for each vertex"),
        ),
        found => found.map_or(Ok(Vec::new()), |index| data.read::<4>(*index)),
    };
    let material = primitive
        .material
        .map(|material| data.get(material, "material"))
        .transpose()?;
    let texture =
        material.and_then(|material| material.pbr_metallic_roughness.base_color_texture.as_ref());
    let uvs = attribute(Semantic::TexCoords(
        texture.map_or(0, |texture| texture.tex_coord),
    ))?;
    let (normals, colors) = (
        attribute(Semantic::Normals)?,
        attribute(Semantic::Colors(0))?,
    );
    let (bones, weights) = (
        attribute(Semantic::Joints(0))?,
        attribute(Semantic::Weights(0))?,
    );
    let vertex = |(index, position): (usize, &[f32; 3])| {
        let model_from_mesh = match (joints, bones.get(index), weights.get(index)) {
            (Some(joints), Some(bones), Some(weights)) => {
                let pull = |(bone, weight): (&f32, &f32)| {
                    joints
                        .get(*bone as usize)
                        .map_or(Mat4::ZERO, |joint| *joint * *weight)
                };
                bones.iter().zip(weights).map(pull).sum()
            }
            _ => model_from_node,
        };
        let turned = |normal: &[f32; 4]| {
            Mat3::from_mat4(model_from_mesh).inverse().transpose() * Vec3::from_slice(normal)
        };
        let vertex = Vertex {
            position_m: (model_from_mesh * Vec3::from(*position).extend(1.0)).truncate(),
            normal: normals
                .get(index)
                .map_or(Vec3::ZERO, |normal| turned(normal).normalize_or_zero()),
            uv: uvs.get(index).map_or(Vec2::ZERO, |uv| Vec2::from_slice(uv)),
            color: colors.get(index).map_or(PremulRgba::WHITE, |color| {
                Srgba::from_linear(Vec3::from_slice(color)).premultiplied()
            }),
        };
        // Far short of overflow, so that areas and lengths are finite too.
        let is_sound = vertex.position_m.abs().cmplt(Vec3::splat(1e12)).all();
        is_sound
            .then_some(vertex)
            .ok_or_else(|| "a node puts a vertex out of all range".to_owned())
    };
    positions.iter().enumerate().map(vertex).collect()
}
