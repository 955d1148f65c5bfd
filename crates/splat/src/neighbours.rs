//! Measures how crowded each point of a cloud is, by the distance to its k-th nearest neighbour.

use glam::Vec3;
use rayon::prelude::*;
use rstar::RTree;

/// For each point, the distance to its `rank`th nearest neighbour, or to the farthest if it has
/// fewer. Points in exactly the same place count as one.
pub(crate) fn distances(points: &[Vec3], rank: usize) -> Vec<f32> {
    let mut distinct: Vec<_> = points.iter().map(Vec3::to_array).collect();
    distinct.par_sort_unstable_by_key(|point| point.map(f32::to_bits));
    distinct.dedup();
    let tree = RTree::bulk_load(distinct);

    let distance = |point: &Vec3| {
        let nearest_first = tree.nearest_neighbor_iter_with_distance_2(&point.to_array());
        // The first that is found is the point itself.
        let neighbour = nearest_first.take(rank + 1).last();
        neighbour.map_or(0.0, |(_, distance_squared)| distance_squared.sqrt())
    };
    points.par_iter().map(distance).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_is_not_its_own_neighbour_even_when_it_is_repeated() {
        let points = [0.0, 0.0, 1.0, 3.0].map(|x| Vec3::X * x);
        assert_eq!(distances(&points, 1), [1.0, 1.0, 1.0, 2.0]);
        assert_eq!(distances(&points, 9), [3.0, 3.0, 2.0, 3.0]);
    }
}
