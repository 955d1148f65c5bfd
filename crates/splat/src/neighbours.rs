//! How far apart points are.

use glam::Vec3;
use rayon::prelude::*;
use rstar::RTree;

/// For each point, the distance to its `rank`th nearest neighbour, or to the farthest if it has fewer. Points in the
/// very same place count once.
pub(crate) fn distances(points: &[Vec3], rank: usize) -> Vec<f32> {
    let mut distinct: Vec<_> = points.iter().map(Vec3::to_array).collect();
    distinct.par_sort_unstable_by_key(|point| point.map(f32::to_bits));
    distinct.dedup();
    let tree = RTree::bulk_load(distinct);
    let distance = |point: &Vec3| {
        let near = tree.nearest_neighbor_iter_with_distance_2(&point.to_array());
        near.take(rank + 1)
            .last()
            .map_or(0.0, |(_, square)| square.sqrt())
    };
    points.par_iter().map(distance).collect()
}

/// 0 if there are none.
pub(crate) fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<_> = values.collect();
    let middle = values.len() / 2;
    if values.is_empty() {
        0.0
    } else {
        *values.select_nth_unstable_by(middle, f32::total_cmp).1
    }
}
