//! Works out where each node of a model is, and how the joints of a skin move its vertices.
//!
//! *Model space* is that of the scene's root. A matrix named `a_from_b` takes space `b` to `a`.

use super::buffers::Buffers;
use super::error::ModelError;
use super::vertices::Accessors;
use glam::{Mat3, Mat4, Quat, Vec3, Vec4};
use gltf::json::{Accessor, Index, Node, Skin};
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
pub(super) struct PlacedNode {
    pub model_from_node: Mat4,
    /// False if `KHR_node_visibility` hides it or a node above it, or if it is scaled to nothing,
    /// which is how our own exports hide a part.
    pub is_visible: bool,
}

/// Each node in the default scene.
pub(super) type NodeTransforms = BTreeMap<Index<Node>, PlacedNode>;

/// Walks the default scene's tree. Fails if any node is reached twice.
pub(super) fn node_transforms(buffers: &Buffers) -> Result<NodeTransforms, ModelError> {
    // A file with no default scene shows the first that has anything in it.
    let scene = match buffers.root.scene {
        Some(index) => Some(buffers.get(index, "scene")?),
        None => (buffers.root.scenes.iter()).find(|scene| !scene.nodes.is_empty()),
    };
    let origin = PlacedNode {
        model_from_node: Mat4::IDENTITY,
        is_visible: true,
    };
    let mut transforms = NodeTransforms::new();

    // A stack, since a file may nest its nodes deeply enough to overflow a recursion.
    let roots = scene.into_iter().flat_map(|scene| &scene.nodes);
    let mut unvisited: Vec<_> = roots.map(|&root| (root, origin)).collect();
    while let Some((index, parent)) = unvisited.pop() {
        let node = buffers.get(index, "node")?;
        let is_hidden =
            extension(node, "KHR_node_visibility").is_some_and(|own| own["visible"] == false);
        let model_from_node = parent.model_from_node * parent_from_node(node);
        let has_size = Mat3::from_mat4(model_from_node) != Mat3::ZERO;
        let placed = PlacedNode {
            model_from_node,
            is_visible: parent.is_visible && !is_hidden && has_size,
        };
        if transforms.insert(index, placed).is_some() {
            return Err(ModelError::NotATree(index.value()));
        }
        for &child in node.children.iter().flatten() {
            unvisited.push((child, placed));
        }
    }
    Ok(transforms)
}

fn extension<'a>(node: &'a Node, name: &str) -> Option<&'a Value> {
    node.extensions.as_ref()?.others.get(name)
}

/// The accessors of the translations, rotations and scales that `EXT_mesh_gpu_instancing` gives.
fn instance_accessors(node: &Node) -> [Option<Index<Accessor>>; 3] {
    ["TRANSLATION", "ROTATION", "SCALE"].map(|name| {
        let index = extension(node, "EXT_mesh_gpu_instancing")?["attributes"][name].as_u64()?;
        Some(Index::new(u32::try_from(index).unwrap_or(u32::MAX)))
    })
}

/// How many times a node draws its mesh.
pub(super) fn instance_count(node: &Node, buffers: &Buffers) -> Result<usize, ModelError> {
    match instance_accessors(node).into_iter().flatten().next() {
        Some(index) => Ok(buffers.get(index, "accessor")?.count.0 as usize),
        None => Ok(1),
    }
}

/// The `node_from_instance` matrix of each time that a node draws its mesh.
pub(super) fn instance_transforms(
    node: &Node,
    accessors: &mut Accessors,
) -> Result<Vec<Mat4>, ModelError> {
    let count = instance_count(node, accessors.buffers)?;
    let [translations, rotations, scales] =
        instance_accessors(node).map(|index| accessors.read_exactly(index, count));
    let [translations, rotations, scales] = [translations?, rotations?, scales?];
    let vector = |element: &[f32; 4]| [element[0], element[1], element[2]];
    let transform = |index| {
        composed(
            translations.get(index).map(vector),
            rotations.get(index).copied(),
            scales.get(index).map(vector),
        )
    };
    Ok((0..count).map(transform).collect())
}

pub(super) fn parent_from_node(node: &Node) -> Mat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix);
    }
    composed(
        node.translation,
        node.rotation.map(|rotation| rotation.0),
        node.scale,
    )
}

fn composed(
    translation: Option<[f32; 3]>,
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
) -> Mat4 {
    let scale = scale.map_or(Vec3::ONE, Vec3::from);
    let rotation = rotation
        .and_then(|rotation| Vec4::from(rotation).try_normalize())
        .map_or(Quat::IDENTITY, Quat::from_vec4);
    let translation = translation.map_or(Vec3::ZERO, Vec3::from);
    Mat4::from_scale_rotation_translation(scale, rotation, translation)
}

/// For each joint of a skin, the `model_from_mesh` matrix of a vertex that is bound to it alone.
pub(super) fn joint_matrices(
    buffers: &Buffers,
    skin: Index<Skin>,
    transforms: &NodeTransforms,
) -> Result<Vec<Mat4>, ModelError> {
    let skin = buffers.get(skin, "skin")?;
    let inverse_binds = match skin.inverse_bind_matrices {
        Some(accessor) => buffers.read::<16>(accessor)?,
        None => Vec::new(),
    };

    let mut matrices = Vec::new();
    for (index, joint) in skin.joints.iter().enumerate() {
        let model_from_joint = transforms
            .get(joint)
            .map_or(Mat4::IDENTITY, |placed| placed.model_from_node);
        let joint_from_mesh = inverse_binds
            .get(index)
            .map_or(Mat4::IDENTITY, Mat4::from_cols_array);
        matrices.push(model_from_joint * joint_from_mesh);
    }

    // The caller counts this list's length toward the vertex limit, so the list is padded to count
    // every inverse bind matrix that was read.
    matrices.resize(matrices.len().max(inverse_binds.len()), Mat4::IDENTITY);
    Ok(matrices)
}
