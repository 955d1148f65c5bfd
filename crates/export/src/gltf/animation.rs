//! Builds the file's one glTF animation from values that are known on each frame.
//!
//! A property gets a key on each frame where it changes, and holds its value until the next key, as
//! a cartoon's drawings do. A property that never changes gets no channel at all. Frames count from
//! the first that is exported.

use super::builder::Builder;
use super::schema::{
    Animation, AnimationSampler, Channel, ChannelTarget, Document, Extension, Pointer, TargetPath,
    append,
};
use glam::{Affine3A, Vec4};
use reelwright_util::FrameRate;
use std::collections::BTreeMap;

/// A key is placed this fraction of a frame early, so that rounding cannot delay it by a frame.
const KEY_LEAD_FRAMES: f32 = 0.02;

/// A change no larger than this is taken for rounding error, and gets no key.
const MAX_UNKEYED_CHANGE: f32 = 2e-6;

/// A node's transform to world space, on each frame that has one.
pub(super) type Poses = BTreeMap<u32, Affine3A>;

/// The value of a property with `N` components on one frame.
pub(super) struct Key<const N: usize> {
    frame: u32,
    value: [f32; N],
}

impl<const N: usize> Key<N> {
    pub fn new(frame: u32, value: impl Into<[f32; N]>) -> Key<N> {
        Key {
            frame,
            value: value.into(),
        }
    }
}

/// Adds channels to the animation, and their keys to the file's buffer.
pub(super) struct Animator<'a> {
    builder: &'a mut Builder,
    animation: Animation,
    rate: FrameRate,
    frame_count: u32,
}

impl<'a> Animator<'a> {
    pub fn new(builder: &'a mut Builder, rate: FrameRate, frame_count: u32) -> Animator<'a> {
        Animator {
            builder,
            animation: Animation::default(),
            rate,
            frame_count,
        }
    }

    pub fn document(&mut self) -> &mut Document {
        &mut self.builder.document
    }

    /// Gives a node its first pose, and keys the rest. `poses` must not be empty.
    pub fn key_node(&mut self, node: usize, poses: &Poses) {
        self.key_transform(node, TransformKeys::of(poses));
    }

    /// As [`Animator::key_node`], but the node is scaled to nothing on frames that have no pose.
    pub fn key_node_hiding_when_unposed(&mut self, node: usize, poses: &Poses) {
        let mut keys = TransformKeys::of(poses);

        // A gap starts either at the very beginning or just after a pose.
        let gap_starts = poses.keys().map(|frame| frame + 1).chain([0]);
        for frame in gap_starts {
            if frame < self.frame_count && !poses.contains_key(&frame) {
                keys.scales.push(Key::new(frame, [0.0; 3]));
            }
        }
        keys.scales.sort_by_key(|key| key.frame);
        self.key_transform(node, keys);
    }

    /// Keys a number anywhere in the document, which is named by a JSON pointer.
    pub fn key_property(&mut self, pointer: String, keys: Vec<Key<1>>) {
        let Some(sampler) = self.add_sampler(keys) else {
            return;
        };
        let extension = Extension::AnimationPointer;
        let target = ChannelTarget {
            node: None,
            path: TargetPath::Pointer,
            extensions: BTreeMap::from([(extension, Pointer { pointer })]),
        };
        self.animation.channels.push(Channel { sampler, target });
        self.document().extensions_used.insert(extension);
    }

    /// Adds the animation to the document, unless nothing moves.
    pub fn finish(mut self, name: &str) {
        if !self.animation.channels.is_empty() {
            self.animation.name = name.into();
            self.builder.document.animations.push(self.animation);
        }
    }

    fn key_transform(&mut self, node: usize, keys: TransformKeys) {
        let at_rest = &mut self.builder.document.nodes[node];
        at_rest.translation = Some(keys.translations[0].value);
        at_rest.rotation = Some(keys.rotations[0].value);
        at_rest.scale = Some(keys.scales[0].value);

        self.key_path(node, TargetPath::Translation, keys.translations);
        self.key_path(node, TargetPath::Rotation, keys.rotations);
        self.key_path(node, TargetPath::Scale, keys.scales);
    }

    fn key_path<const N: usize>(&mut self, node: usize, path: TargetPath, keys: Vec<Key<N>>) {
        let Some(sampler) = self.add_sampler(keys) else {
            return;
        };
        let target = ChannelTarget {
            node: Some(node),
            path,
            extensions: BTreeMap::new(),
        };
        self.animation.channels.push(Channel { sampler, target });
    }

    /// Writes the keys at which a value changes, and returns the index of their sampler. Returns
    /// `None` if the value never changes.
    fn add_sampler<const N: usize>(&mut self, mut keys: Vec<Key<N>>) -> Option<usize> {
        keys.dedup_by(|next, kept| {
            (0..N).all(|i| (next.value[i] - kept.value[i]).abs() <= MAX_UNKEYED_CHANGE)
        });
        if keys.len() < 2 {
            return None;
        }

        let times_sec: Vec<_> = keys.iter().map(|key| [self.time_sec(key.frame)]).collect();
        let values: Vec<_> = keys.iter().map(|key| key.value).collect();
        let sampler = AnimationSampler {
            input: self.builder.add_floats(&times_sec, None),
            output: self.builder.add_floats(&values, None),
            interpolation: "STEP",
        };
        Some(append(&mut self.animation.samplers, sampler))
    }

    fn time_sec(&self, frame: u32) -> f32 {
        (self.rate.seconds_in(frame) as f32 - KEY_LEAD_FRAMES / self.rate.hz()).max(0.0)
    }
}

/// A node's poses, split into the three properties that glTF keys.
#[derive(Default)]
struct TransformKeys {
    translations: Vec<Key<3>>,
    rotations: Vec<Key<4>>,
    scales: Vec<Key<3>>,
}

impl TransformKeys {
    fn of(poses: &Poses) -> TransformKeys {
        let mut keys = TransformKeys::default();
        for (&frame, pose) in poses {
            let (scale, rotation, translation_m) = pose.to_scale_rotation_translation();

            // q and -q are the same rotation. Choosing the sign nearer the previous quaternion
            // saves needless keys.
            let mut rotation = Vec4::from(rotation.normalize());
            let last_rotation = keys.rotations.last().map(|key| Vec4::from(key.value));
            if last_rotation.is_some_and(|last| last.dot(rotation) < 0.0) {
                rotation = -rotation;
            }

            keys.translations.push(Key::new(frame, translation_m));
            keys.rotations.push(Key::new(frame, rotation));
            keys.scales.push(Key::new(frame, scale));
        }
        keys
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gltf::schema::Node;

    #[test]
    fn a_node_that_appears_for_a_while_has_only_its_scale_keyed() {
        let mut builder = Builder::default();
        let node = append(&mut builder.document.nodes, Node::default());
        let poses = Poses::from([2, 3, 4].map(|frame| (frame, Affine3A::IDENTITY)));
        let rate = FrameRate {
            frames: 24,
            seconds: 1,
        };

        let mut animator = Animator::new(&mut builder, rate, 10);
        animator.key_node_hiding_when_unposed(node, &poses);
        animator.finish("test");

        // Its scale is keyed on frames 0, 2 and 5.
        let document = builder.document;
        assert_eq!(document.nodes[node].scale, Some([0.0; 3]));
        assert_eq!(document.animations[0].channels.len(), 1);
        assert_eq!(document.accessors[0].count, 3);
    }
}
