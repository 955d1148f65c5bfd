//! Refuses a Rive artboard that would take too long to draw.
//!
//! Each fill, stroke and clip goes over all the points of its paths again, so a small file can ask
//! for a vast amount of work on every frame. The work is estimated in *points*: roughly, how many
//! vertices are visited.

use super::component::{Component, ROOT, lineage};
use super::error::LoadError;
use super::names::{Key, Kind};
use super::outline::{DEFAULT_POLYGON_POINTS, MAX_POLYGON_POINTS};
use reelwright_spec::limits;

/// What blurring the edge of one paint costs.
const FEATHER_POINTS: u64 = 5000;

/// Totals over a component and everything under it.
#[derive(Clone, Default)]
struct Subtree {
    points: u64,
    drawables: u64,
}

/// Fails if the estimated work for one frame is over [`limits::RIVE_POINTS`].
pub(super) fn check_cost(components: &[Component]) -> Result<(), LoadError> {
    let mut subtrees = vec![Subtree::default(); components.len()];
    for (index, component) in components.iter().enumerate() {
        let own_points = u64::from(own_points(component));
        for ancestor in lineage(components, index).chain([ROOT]) {
            subtrees[ancestor].points += own_points;
            subtrees[ancestor].drawables += u64::from(component.record.kind.is_drawable());
        }
    }

    let points = components
        .iter()
        .map(|component| revisited_points(component, &subtrees))
        .fold(subtrees[ROOT].points, u64::saturating_add);
    if points > limits::RIVE_POINTS {
        return Err(LoadError::TooCostly { points });
    }
    Ok(())
}

fn own_points(component: &Component) -> u32 {
    let record = &component.record;
    match record.kind {
        // A star has two vertices for each point. An animation might raise the count to the limit.
        Kind::POLYGON | Kind::STAR if !component.tracks.is_empty() => 2 * MAX_POLYGON_POINTS,
        Kind::POLYGON | Kind::STAR => {
            let count = record.whole(Key::POINTS).unwrap_or(DEFAULT_POLYGON_POINTS);
            2 * count.min(MAX_POLYGON_POINTS)
        }
        Kind::MESH => record.bytes(Key::TRIANGLES).len() as u32,
        _ => 1,
    }
}

/// The work that a component does on the points of others.
fn revisited_points(component: &Component, subtrees: &[Subtree]) -> u64 {
    match component.record.kind {
        // A paint on the root fills only the artboard's rectangle.
        Kind::FILL | Kind::STROKE if component.parent != ROOT => subtrees[component.parent].points,
        // At worst, a clip's outline is built again for each shape or image that it clips.
        Kind::CLIP => {
            let source = component.record.whole(Key::CLIP_SOURCE);
            let source = source.and_then(|index| subtrees.get(index as usize));
            let source_points = source.map_or(1, |source| source.points);
            source_points.saturating_mul(subtrees[component.parent].drawables)
        }
        Kind::FEATHER => FEATHER_POINTS,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rive::component::build_tree;
    use crate::rive::format::Record;
    use crate::rive::test_file::child_of;

    /// The cost of one shape that has `count` large stars and `count` fills.
    fn check_shape(count: usize) -> Result<(), LoadError> {
        let mut records = vec![Record::new(Kind::ARTBOARD), Record::new(Kind::SHAPE)];
        for _ in 0..count {
            records.push(child_of(1, Kind::STAR).with(Key::POINTS, MAX_POLYGON_POINTS));
            records.push(child_of(1, Kind::FILL));
        }
        check_cost(&build_tree(records.iter()).unwrap())
    }

    #[test]
    fn paints_multiply_the_points_of_their_shape() {
        assert!(check_shape(10).is_ok());

        // The shape has 100 * 1000 + 100 + 1 points, which are visited 101 times. The root has 1.
        let result = check_shape(100);
        assert!(
            matches!(result, Err(LoadError::TooCostly { points }) if points == 100_101 * 101 + 1)
        );
    }
}
