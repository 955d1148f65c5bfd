//! Projects splats, and sorts those that show from near to far.
//!
//! Both functions call `project` with each *source index* below `count`. They return the splats
//! that it gives, and the source index of each. Splats of equal depth stay in the order of those.

use crate::projection::ProjectedSplat;
use rayon::prelude::*;

/// A thread projects this many splats at a time.
const PROJECTION_BATCH: usize = 2048;

/// The quicker way, which holds every splat twice for a moment.
pub(super) fn sorted_in_one_pass(
    count: usize,
    project: impl Fn(usize) -> Option<ProjectedSplat> + Sync,
) -> (Vec<ProjectedSplat>, Vec<u32>) {
    let project_batch = |batch: usize| -> Vec<(ProjectedSplat, u32)> {
        let indices = batch * PROJECTION_BATCH..count.min((batch + 1) * PROJECTION_BATCH);
        indices
            .filter_map(|index| Some((project(index)?, index as u32)))
            .collect()
    };
    let batches = 0..count.div_ceil(PROJECTION_BATCH);
    let batches: Vec<_> = batches.into_par_iter().map(project_batch).collect();

    let mut keys = Vec::with_capacity(batches.iter().map(Vec::len).sum());
    for (first_slot, batch) in (0..).step_by(PROJECTION_BATCH).zip(&batches) {
        for (slot, (splat, _)) in (first_slot..).zip(batch) {
            keys.push(sort_key(splat, slot));
        }
    }
    keys.par_sort_unstable();

    keys.par_iter()
        .map(|&key| key as u32 as usize)
        .map(|slot| batches[slot / PROJECTION_BATCH][slot % PROJECTION_BATCH])
        .unzip()
}

/// The smaller way, which projects the splats for their depths, and again once they are in order.
pub(super) fn sorted_in_two_passes(
    count: usize,
    project: impl Fn(usize) -> Option<ProjectedSplat> + Sync,
) -> (Vec<ProjectedSplat>, Vec<u32>) {
    let key_of = |index: usize| Some(sort_key(&project(index)?, index as u32));
    let mut keys: Vec<u64> = (0..count).into_par_iter().filter_map(key_of).collect();
    keys.par_sort_unstable();
    let source_indices: Vec<u32> = keys.iter().map(|&key| key as u32).collect();
    drop(keys);

    let project_again = |&index: &u32| project(index as usize).expect("it showed the first time");
    let splats = source_indices.par_iter().map(project_again).collect();
    (splats, source_indices)
}

/// Integers sort much faster than the splats would. The bits of a positive float rise with its
/// value, so the inverted bits of the inverse depth put the nearest first. The low half of the key
/// is `place`, which says where the splat is to be found, and breaks ties.
fn sort_key(splat: &ProjectedSplat, place: u32) -> u64 {
    u64::from(!splat.inverse_depth.to_bits()) << 32 | u64::from(place)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::camera::PinholeCamera;
    use glam::Vec3;
    use reelwright_formats::splat::{Cloud, Form};

    #[test]
    fn both_ways_give_the_same_order() {
        let mut cloud = Cloud::new(0);
        for depth in [9.0, -1.0, 5.0, 9.0, 7.0] {
            cloud.push(Form::round(Vec3::Z * depth, 0.05, 0.5), &[]);
        }
        let camera = PinholeCamera::for_tests();
        let project = |index| ProjectedSplat::of(cloud.row(index), &camera);

        for (splats, source_indices) in [
            sorted_in_one_pass(5, project),
            sorted_in_two_passes(5, project),
        ] {
            assert_eq!(source_indices, [2, 4, 0, 3]);
            assert!(splats.is_sorted_by_key(|splat| -splat.inverse_depth));
        }
    }
}
