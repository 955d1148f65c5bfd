//! Works out where each node of a model is, and how the joints of a skin move its vertices.
//!
//! *Model space* is that of the scene's root. A matrix named `a_from_b` takes space `b` to `a`.

use super::buffers::Buffers;
use super::error::ModelError;
use glam::{Mat4, Quat, Vec3, Vec4};
use gltf::json::{Index, Node, Skin};
use std::collections::BTreeMap;

/// The `model_from_node` matrix of each node in the default scene.
pub(super) type NodeTransforms = BTreeMap<Index<Node>, Mat4>;

/// Walks the default scene's tree. Fails if any node is reached twice.
pub(super) fn node_transforms(buffers: &Buffers) -> Result<NodeTransforms, ModelError> {
    let scene = buffers.get(buffers.root.scene.unwrap_or(Index::new(0)), "scene")?;
    let mut transforms = NodeTransforms::new();

    // A stack, since a file may nest its nodes deeply enough to overflow a recursion.
    let roots = scene.nodes.iter();
    let mut unvisited: Vec<_> = roots.map(|&root| (root, Mat4::IDENTITY)).collect();
    while let Some((index, model_from_parent)) = unvisited.pop() {
        let node = buffers.get(index, "node")?;
        let model_from_node = model_from_parent * parent_from_node(node);
        if transforms.insert(index, model_from_node).is_some() {
            return Err(ModelError::NotATree(index.value()));
        }
        for &child in node.children.iter().flatten() {
            unvisited.push((child, model_from_node));
        }
    }
    Ok(transforms)
}

fn parent_from_node(node: &Node) -> Mat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix);
    }
    let scale = node.scale.map_or(Vec3::ONE, Vec3::from);
    let rotation = node
        .rotation
        .and_then(|rotation| Vec4::from(rotation.0).try_normalize())
        .map_or(Quat::IDENTITY, Quat::from_vec4);
    let translation = node.translation.map_or(Vec3::ZERO, Vec3::from);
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
        let model_from_joint = transforms.get(joint).unwrap_or(&Mat4::IDENTITY);
        let joint_from_mesh = inverse_binds
            .get(index)
            .map_or(Mat4::IDENTITY, Mat4::from_cols_array);
        matrices.push(*model_from_joint * joint_from_mesh);
    }

    // The caller counts this list's length toward the vertex limit, so the list is padded to count
    // every inverse bind matrix that was read.
    matrices.resize(matrices.len().max(inverse_binds.len()), Mat4::IDENTITY);
    Ok(matrices)
}
