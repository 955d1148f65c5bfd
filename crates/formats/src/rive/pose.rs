//! A Rive artboard (a scene) on one frame: the value of any field, and the transform of any
//! component.
//!
//! Components are named by their indices. Nothing is worked out ahead: each query samples the
//! keyframes that it needs. Each component has a space of its own, which its transform places in
//! its parent's. *Board* space is the artboard's, with y down.

use super::artboard::Artboard;
use super::component::{ROOT, lineage};
use super::format::Field;
use super::names::{Key, Kind};
use glam::{Affine2, Vec2};
use reelwright_util::Srgba;

#[derive(Clone, Copy)]
pub(super) struct Pose<'a> {
    pub artboard: &'a Artboard,
    frame: f32,
}

impl Pose<'_> {
    /// The pose this long after the artboard's animation starts.
    pub fn at(artboard: &Artboard, time_sec: f64) -> Pose<'_> {
        let timing = artboard.timing.as_ref();
        let frame = timing.map_or(0.0, |timing| timing.frame_at(time_sec));
        Pose { artboard, frame }
    }

    /// A field's animated value if it has keyframes, and otherwise the one in the file, if any.
    fn field(&self, component: usize, key: Key) -> Option<Field> {
        let component = &self.artboard.components[component];
        let track = component.tracks.iter().rfind(|track| track.key == key);
        track
            .and_then(|track| track.value_at(self.frame))
            .or_else(|| component.record.field(key).cloned())
    }

    /// A float field. Interpolation can overflow, so one that is not finite takes the default too.
    pub fn number(&self, component: usize, key: Key, default: f32) -> f32 {
        match self.field(component, key) {
            Some(Field::Number(number)) if number.is_finite() => number,
            _ => default,
        }
    }

    /// Two float fields that have the same default.
    pub fn vector(&self, component: usize, keys: [Key; 2], default: f32) -> Vec2 {
        keys.map(|key| self.number(component, key, default)).into()
    }

    /// An integer field.
    pub fn whole(&self, component: usize, key: Key, default: u32) -> u32 {
        match self.field(component, key) {
            Some(Field::Whole(whole)) => whole,
            _ => default,
        }
    }

    /// A boolean field.
    pub fn flag(&self, component: usize, key: Key, default: bool) -> bool {
        self.whole(component, key, default.into()) == 1
    }

    pub fn color(&self, component: usize, key: Key, default: Srgba) -> Srgba {
        match self.field(component, key) {
            Some(Field::Color(color)) => color,
            _ => default,
        }
    }

    /// The other component that a field refers to, if it exists.
    pub fn reference(&self, component: usize, key: Key) -> Option<usize> {
        let index = self.whole(component, key, u32::MAX) as usize;
        (index < self.artboard.components.len()).then_some(index)
    }

    pub fn kind(&self, component: usize) -> Kind {
        self.artboard.components[component].record.kind
    }

    /// Every component whose kind passes a test, in the file's order.
    pub fn all(&self, is_wanted: impl Fn(Kind) -> bool) -> impl Iterator<Item = usize> {
        (0..self.artboard.components.len()).filter(move |&index| is_wanted(self.kind(index)))
    }

    pub fn parent(&self, component: usize) -> usize {
        self.artboard.components[component].parent
    }

    pub fn children(&self, component: usize) -> impl DoubleEndedIterator<Item = usize> {
        self.artboard.components[component].children.iter().copied()
    }

    /// The children that are of any of these kinds, in the file's order.
    pub fn children_of_kind(
        &self,
        component: usize,
        kinds: &[Kind],
    ) -> impl Iterator<Item = usize> {
        self.children(component)
            .filter(|&child| kinds.contains(&self.kind(child)))
    }

    pub fn last_child(&self, component: usize, kind: Kind) -> Option<usize> {
        self.children(component)
            .rfind(|&child| self.kind(child) == kind)
    }

    /// A component and then its ancestors, nearest first, without the artboard.
    pub fn lineage(&self, component: usize) -> impl Iterator<Item = usize> {
        lineage(&self.artboard.components, component)
    }

    /// Whether it is hidden by a *solo*, which is a group that shows only one of its children.
    pub fn is_hidden_by_solo(&self, component: usize) -> bool {
        self.lineage(component).any(|ancestor| {
            let parent = self.parent(ancestor);
            self.kind(parent) == Kind::SOLO
                && self.reference(parent, Key::ACTIVE_CHILD) != Some(ancestor)
        })
    }

    /// Its own opacity times that of each ancestor, from 0 to 1.
    pub fn opacity(&self, component: usize) -> f32 {
        self.lineage(component)
            .chain([ROOT])
            .map(|ancestor| self.number(ancestor, Key::OPACITY, 1.0))
            .product::<f32>()
            .clamp(0.0, 1.0)
    }

    /// The transform from a component's own space to the artboard's.
    pub fn board_from(&self, component: usize) -> Affine2 {
        let mut transform = Affine2::IDENTITY;
        for ancestor in self.lineage(component) {
            transform = self.parent_from(ancestor) * transform;
        }
        transform
    }

    fn parent_from(&self, component: usize) -> Affine2 {
        let translation = match self.kind(component) {
            // A bone lies along its own x axis, and starts at the tip of its parent.
            Kind::BONE => Vec2::X * self.number(self.parent(component), Key::BONE_LENGTH, 0.0),
            Kind::ROOT_BONE => self.vector(component, [Key::ROOT_X, Key::ROOT_Y], 0.0),
            _ => self.vector(component, [Key::X, Key::Y], 0.0),
        };
        let scale = self.vector(component, [Key::SCALE_X, Key::SCALE_Y], 1.0);
        let angle_rad = self.number(component, Key::ROTATION, 0.0);
        Affine2::from_scale_angle_translation(scale, angle_rad, translation)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rive::test_file::{artboard_of, child_of};
    use std::f32::consts::FRAC_PI_2;

    #[test]
    fn a_bone_starts_at_the_tip_of_its_parent() {
        let artboard = artboard_of(&[
            child_of(0, Kind::ROOT_BONE)
                .with(Key::ROOT_X, 5.0)
                .with(Key::ROTATION, FRAC_PI_2)
                .with(Key::BONE_LENGTH, 20.0),
            child_of(1, Kind::BONE),
        ]);
        let start = Pose::at(&artboard, 0.0).board_from(2).translation;
        assert!(start.abs_diff_eq(Vec2::new(5.0, 20.0), 1e-4));
    }

    #[test]
    fn opacity_and_a_solo_reach_all_descendants() {
        let artboard = artboard_of(&[
            child_of(0, Kind::SOLO).with(Key::ACTIVE_CHILD, 2),
            child_of(1, Kind::NODE),
            child_of(1, Kind::NODE).with(Key::OPACITY, 0.5),
            child_of(3, Kind::SHAPE).with(Key::OPACITY, 0.5),
        ]);
        let pose = Pose::at(&artboard, 0.0);
        assert_eq!(pose.opacity(4), 0.25);
        assert!(pose.is_hidden_by_solo(4));
        assert!(!pose.is_hidden_by_solo(2));
    }
}
