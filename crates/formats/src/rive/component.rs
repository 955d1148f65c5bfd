//! The tree of objects, or *components*, that make up a scene in a Rive file.
//!
//! A file lists them flat. A component is known by its index in that list, and gives the index of
//! its parent, which may come before it or after it.

use super::error::LoadError;
use super::format::Record;
use super::names::Key;
use super::track::Track;
use reelwright_spec::limits;

/// The index of the root of the tree, which is the artboard: the scene itself.
pub(super) const ROOT: usize = 0;

#[derive(Debug)]
pub(super) struct Component {
    /// Its kind, and the values that its fields have unless they are animated.
    pub record: Record,
    /// Meaningless for the root.
    pub parent: usize,
    /// In the file's order.
    pub children: Vec<usize>,
    /// The keyframes of each field that is animated.
    pub tracks: Vec<Track>,
}

impl Component {
    fn new(record: &Record) -> Component {
        Component {
            record: record.clone(),
            parent: record
                .whole(Key::PARENT)
                .map_or(ROOT, |index| index as usize),
            children: Vec::new(),
            tracks: Vec::new(),
        }
    }
}

/// Makes a component of each record, and checks that their parents make one tree.
pub(super) fn build_tree<'a>(
    records: impl Iterator<Item = &'a Record>,
) -> Result<Vec<Component>, LoadError> {
    let mut components: Vec<_> = records.map(Component::new).collect();
    for index in 1..components.len() {
        if !reaches_root(&components, index) {
            return Err(LoadError::Ancestry { index });
        }
        let parent = components[index].parent;
        components[parent].children.push(index);
    }
    Ok(components)
}

/// The limit on depth also catches parents that go round in a circle.
fn reaches_root(components: &[Component], index: usize) -> bool {
    let parent_of = |&child: &usize| Some(components.get(child)?.parent);
    std::iter::successors(Some(index), parent_of)
        .take(limits::NESTING)
        .any(|ancestor| ancestor == ROOT)
}

/// A component and then its ancestors, nearest first, without the root.
pub(super) fn lineage(components: &[Component], index: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(index), |&child| Some(components[child].parent))
        .take_while(|&ancestor| ancestor != ROOT)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rive::names::Kind;

    fn tree(parents: &[u32]) -> Result<Vec<Component>, LoadError> {
        let node = |&parent: &u32| Record::new(Kind::NODE).with(Key::PARENT, parent);
        let records: Vec<_> = parents.iter().map(node).collect();
        build_tree(records.iter())
    }

    #[test]
    fn a_parent_may_come_after_its_child() {
        let components = tree(&[0, 2, 0, 2]).unwrap();
        assert_eq!(components[2].children, [1, 3]);
        assert!(lineage(&components, 1).eq([1, 2]));
    }

    #[test]
    fn a_circle_or_a_missing_parent_is_refused() {
        for parents in [[0, 2, 1], [0, 1, 0], [0, 9, 0]] {
            assert!(matches!(
                tree(&parents),
                Err(LoadError::Ancestry { index: 1 })
            ));
        }
    }
}
