//! The order in which the shapes and images of a Rive artboard, its *drawables*, are drawn.
//!
//! The first in the file is on top, unless *draw rules* say otherwise. Those apply to every
//! drawable under the rules' parent. They name a *draw target*, which is a place just over or just
//! under some other drawable, its *anchor*. Animating the rules can bring an arm from behind a body
//! to in front of it.

use super::names::{Key, Kind};
use super::pose::Pose;
use std::collections::BTreeMap;

/// The drawables that rules have moved next to one anchor, in the file's order.
#[derive(Default)]
struct Neighbors {
    over: Vec<usize>,
    under: Vec<usize>,
}

struct DrawTarget {
    anchor: usize,
    is_under: bool,
}

/// The indices of the drawables, from the bottom up.
pub(super) fn back_to_front(pose: &Pose) -> Vec<usize> {
    let rules_by_parent: BTreeMap<usize, usize> = pose
        .all(|kind| kind == Kind::DRAW_RULES)
        .map(|rules| (pose.parent(rules), rules))
        .collect();

    let mut stack = Vec::new();
    let mut neighbors_by_anchor = BTreeMap::<usize, Neighbors>::new();
    for drawable in pose.all(Kind::is_drawable) {
        let nearest_rules = pose
            .lineage(drawable)
            .find_map(|ancestor| rules_by_parent.get(&ancestor));
        let Some(target) = nearest_rules.and_then(|&rules| draw_target(pose, rules)) else {
            stack.push(drawable);
            continue;
        };

        let neighbors = neighbors_by_anchor.entry(target.anchor).or_default();
        if target.is_under {
            neighbors.under.push(drawable);
        } else {
            neighbors.over.push(drawable);
        }
    }

    // Popping reverses the file's order. An anchor goes back on the stack between its neighbours,
    // which may be anchors themselves.
    let mut order = Vec::new();
    while let Some(drawable) = stack.pop() {
        if let Some(neighbors) = neighbors_by_anchor.remove(&drawable) {
            stack.extend(neighbors.over);
            stack.push(drawable);
            stack.extend(neighbors.under);
        } else {
            order.push(drawable);
        }
    }
    order
}

fn draw_target(pose: &Pose, rules: usize) -> Option<DrawTarget> {
    let target = pose.reference(rules, Key::RULES_TARGET)?;
    let anchor = pose.reference(target, Key::TARGET_DRAWABLE)?;
    pose.kind(anchor).is_drawable().then(|| DrawTarget {
        anchor,
        is_under: pose.flag(target, Key::TARGET_PLACEMENT, false),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rive::test_file::{artboard_of, child_of};

    /// The order of three shapes, of which the first has a rule that puts it next to the third.
    fn order(rules_target: u32, is_under: bool) -> Vec<usize> {
        let artboard = artboard_of(&[
            child_of(0, Kind::SHAPE),
            child_of(0, Kind::SHAPE),
            child_of(0, Kind::SHAPE),
            child_of(1, Kind::DRAW_RULES).with(Key::RULES_TARGET, rules_target),
            child_of(4, Kind::DRAW_TARGET)
                .with(Key::TARGET_DRAWABLE, 3)
                .with(Key::TARGET_PLACEMENT, is_under),
        ]);
        back_to_front(&Pose::at(&artboard, 0.0))
    }

    #[test]
    fn the_first_shape_is_on_top_unless_a_rule_moves_it() {
        assert_eq!(order(u32::MAX, false), [3, 2, 1]);
        assert_eq!(order(5, false), [3, 1, 2]);
        assert_eq!(order(5, true), [1, 3, 2]);
    }
}
