//! Smooths a camera's path.

use glam::Vec3;

/// Averages each point with those up to `radius` before and after it, with triangular weights.
///
/// Past its ends, the path is taken to hold still.
pub(super) fn smoothed(path_m: &[Vec3], radius: usize) -> Vec<Vec3> {
    let total_weight = ((radius + 1) * (radius + 1)) as f32;
    let mut smooth_m = Vec::with_capacity(path_m.len());
    for (index, &own_m) in path_m.iter().enumerate() {
        // Offsets are summed, and not positions, so that a path which holds still stays exact.
        let mut offset_sum_m = Vec3::ZERO;
        for window_index in 0..=2 * radius {
            let other = (index + window_index)
                .saturating_sub(radius)
                .min(path_m.len() - 1);
            let weight = radius + 1 - window_index.abs_diff(radius);
            offset_sum_m += (path_m[other] - own_m) * weight as f32;
        }
        smooth_m.push(own_m + offset_sum_m / total_weight);
    }
    smooth_m
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_still_path_is_unchanged_and_a_spike_is_spread() {
        let still_m = [Vec3::new(0.1, 1.7, -3.3); 5];
        assert_eq!(smoothed(&still_m, 3), still_m);

        let spike_m = [0.0, 0.0, 4.0, 0.0, 0.0].map(|x| Vec3::X * x);
        assert_eq!(
            smoothed(&spike_m, 1),
            [0.0, 1.0, 2.0, 1.0, 0.0].map(|x| Vec3::X * x)
        );
    }
}
