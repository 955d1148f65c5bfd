//! Moves the vertices of a Rive path or mesh with its bones, by linear blend skinning.
//!
//! A *skin* records where the path was when it was bound to the bones, and has a *tendon* for each
//! bone, which records where that bone was. *Bind* space is the artboard's space at that moment.
//! Each vertex follows a weighted mean of how up to four bones have moved since.

use super::names::{Key, Kind};
use super::pose::Pose;
use glam::{Affine2, Vec2};

/// A vertex names each of its bones with one byte, in which 0 means none.
const MAX_BONES: usize = u8::MAX as usize;

/// A weight is one byte too, and this stands for 1.
const FULL_WEIGHT: u8 = 255;

pub(super) struct Skin<'a> {
    pose: Pose<'a>,
    bind_from_local: Affine2,
    /// How each bone has moved since it was bound. The first entry, for no bone, is the identity.
    board_from_bind: Vec<Affine2>,
}

impl<'a> Skin<'a> {
    /// The skin of a path or a mesh, if it has one.
    pub fn of(pose: &Pose<'a>, path_or_mesh: usize) -> Option<Skin<'a>> {
        let skin = pose.last_child(path_or_mesh, Kind::SKIN)?;

        let mut board_from_bind = vec![Affine2::IDENTITY];
        for tendon in pose.children_of_kind(skin, &[Kind::TENDON]).take(MAX_BONES) {
            let bone = pose.reference(tendon, Key::TENDON_BONE);
            let board_from_bone = bone.map_or(Affine2::IDENTITY, |bone| pose.board_from(bone));
            let bind_from_bone = read_matrix(pose, tendon, Key::TENDON_MATRIX);
            board_from_bind.push(board_from_bone * bind_from_bone.inverse());
        }

        Some(Skin {
            pose: *pose,
            bind_from_local: read_matrix(pose, skin, Key::SKIN_MATRIX),
            board_from_bind,
        })
    }

    /// Takes a vertex, or one of its Bézier handles, from its path's space to the artboard's.
    /// `weights_key` says which of those `point` is, since each has its own weights.
    pub fn deform(&self, vertex: usize, weights_key: Key, point: Vec2) -> Vec2 {
        let pose = &self.pose;
        let bind_point = self.bind_from_local.transform_point2(point);
        let binding = pose
            .last_child(vertex, Kind::CUBIC_WEIGHT)
            .or(pose.last_child(vertex, Kind::WEIGHT));
        let Some(binding) = binding else {
            return bind_point;
        };

        // Four weights are packed into one integer, and the four bones' numbers into the next.
        // By default the first bone has all the weight.
        let weights = pose.whole(binding, weights_key, FULL_WEIGHT.into());
        let bones = pose.whole(binding, weights_key.plus(1), 1);

        let mut deformed = Vec2::ZERO;
        for (weight, bone) in weights.to_le_bytes().into_iter().zip(bones.to_le_bytes()) {
            if weight > 0 {
                let movement = self.board_from_bind.get(usize::from(bone));
                let moved = movement
                    .unwrap_or(&Affine2::IDENTITY)
                    .transform_point2(bind_point);
                deformed += moved * (f32::from(weight) / f32::from(FULL_WEIGHT));
            }
        }
        deformed
    }
}

/// A transform that is stored in six consecutive fields: the two rows of its linear part, and then
/// its translation.
fn read_matrix(pose: &Pose, component: usize, first_key: Key) -> Affine2 {
    let entry = |offset, default| pose.number(component, first_key.plus(offset), default);
    Affine2::from_cols(
        Vec2::new(entry(0, 1.0), entry(2, 0.0)),
        Vec2::new(entry(1, 0.0), entry(3, 1.0)),
        Vec2::new(entry(4, 0.0), entry(5, 0.0)),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rive::test_file::{artboard_of, child_of};

    #[test]
    fn a_vertex_follows_a_bone_in_proportion_to_its_weight() {
        // The bone was bound at x = 10, and has moved on by 50. It has a fifth of the weight.
        let artboard = artboard_of(&[
            child_of(0, Kind::ROOT_BONE).with(Key::ROOT_X, 60.0),
            child_of(0, Kind::POINTS_PATH),
            child_of(2, Kind::SKIN),
            child_of(3, Kind::TENDON)
                .with(Key::TENDON_BONE, 1)
                .with(Key::TENDON_MATRIX.plus(4), 10.0),
            child_of(2, Kind::STRAIGHT_VERTEX),
            child_of(5, Kind::WEIGHT).with(Key::WEIGHTS, u32::from_le_bytes([51, 204, 0, 0])),
        ]);
        let skin = Skin::of(&Pose::at(&artboard, 0.0), 2).unwrap();
        let deformed = skin.deform(5, Key::WEIGHTS, Vec2::new(1.0, 2.0));
        assert!(deformed.abs_diff_eq(Vec2::new(11.0, 2.0), 1e-4));
    }
}
