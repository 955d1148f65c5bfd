//! The order in which an artboard's shapes and images are drawn.

use super::names::{Key, Kind};
use super::pose::Pose;
use std::collections::BTreeMap;

/// From the bottom up. In a file the first is on top, and draw rules then move some next to others.
pub(super) fn drawables(pose: &Pose) -> Vec<usize> {
    let parts = 0..pose.film.parts.len();
    let rules = parts
        .clone()
        .filter(|&part| pose.kind(part) == Kind::DRAW_RULES);
    let rules_of: BTreeMap<_, _> = rules
        .map(|rules| (pose.film.parts[rules].parent, rules))
        .collect();
    // For each drawable, those that have been moved over it and under it.
    let (mut unmoved, mut moved) = (Vec::new(), BTreeMap::<usize, [Vec<usize>; 2]>::new());
    for part in parts.filter(|&part| pose.kind(part).is_drawable()) {
        let rules = pose
            .lineage(part)
            .find_map(|ancestor| rules_of.get(&ancestor));
        let target = rules.and_then(|&rules| pose.named(rules, Key::RULES_TARGET));
        match target.and_then(|target| Some((target, pose.named(target, Key::TARGET_DRAWABLE)?))) {
            Some((target, anchor)) if pose.kind(anchor).is_drawable() => {
                let is_under = pose.switch(target, Key::TARGET_PLACEMENT, false);
                moved.entry(anchor).or_default()[usize::from(is_under)].push(part);
            }
            _ => unmoved.push(part),
        }
    }
    let (mut waiting, mut drawn) = (unmoved, Vec::new());
    while let Some(part) = waiting.pop() {
        match moved.remove(&part) {
            Some([over, under]) => waiting.extend([over, vec![part], under].concat()),
            None => drawn.push(part),
        }
    }
    drawn
}
