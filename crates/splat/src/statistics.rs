//! Describes a cloud of splats in a few numbers, which `reelwright splat info` prints.
//!
//! Lengths are in the units of the cloud's file. A splat's *axes* are the three standard deviations
//! of its Gaussian. A *floater* is a stray splat that hangs in the air, far from any others.

use crate::neighbours;
use glam::Vec3;
use reelwright_formats::splat::{Cloud, Form};
use reelwright_util::math::bounds_without;
use serde::Serialize;

/// A splat's spacing is the distance to its k-th nearest neighbour, with this k.
const SPACING_NEIGHBOUR: usize = 5;

/// A floater's spacing is more than this many times the cloud's median spacing.
const FLOATER_MIN_SPACINGS: f32 = 10.0;

/// A floater's spacing is also more than this many times its longest axis. Otherwise every large
/// splat of a sky would count.
const FLOATER_MIN_SIGMAS: f32 = 3.0;

/// One axis stands out from the next when it is at least this many times as long.
const DISTINCT_AXIS_RATIO: f32 = 2.0;

/// The shape of a cloud's typical splat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// All three axes are alike.
    Round,
    /// Flat, as a splat on a surface should be.
    Plates,
    /// Long and thin.
    Needles,
    /// Both long and flat.
    Blades,
}

impl Shape {
    fn from_ratios(needle_ratio: f32, plate_ratio: f32) -> Shape {
        let is_long = needle_ratio >= DISTINCT_AXIS_RATIO;
        let is_flat = plate_ratio >= DISTINCT_AXIS_RATIO;
        match (is_long, is_flat) {
            (false, false) => Shape::Round,
            (false, true) => Shape::Plates,
            (true, false) => Shape::Needles,
            (true, true) => Shape::Blades,
        }
    }
}

/// A box that is aligned with the axes.
#[derive(Debug, Serialize)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl From<[Vec3; 2]> for Bounds {
    fn from([min, max]: [Vec3; 2]) -> Bounds {
        Bounds { min, max }
    }
}

/// What a cloud is like.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CloudStatistics {
    /// The number of splats.
    pub count: usize,
    /// The highest degree of their spherical harmonics.
    pub sh_degree: usize,
    /// The box around all their centres.
    pub bounds: Bounds,
    /// The box without the outermost hundredth on each side, which is a first guess at a crop.
    pub core: Bounds,
    /// The number of stray splats.
    pub floaters: usize,
    pub median_opacity: f32,
    /// The median of the longest axis divided by the middle one.
    pub needle_ratio: f32,
    /// The median of the middle axis divided by the shortest.
    pub plate_ratio: f32,
    pub shape: Shape,
}

impl CloudStatistics {
    /// Measures a cloud.
    pub fn of(cloud: &Cloud) -> CloudStatistics {
        let centres: Vec<_> = cloud.forms().map(|form| form.position).collect();
        let axes = cloud.forms().map(axes_shortest_first);
        let needle_ratio = median(axes.clone().map(|[_, middle, longest]| longest / middle));
        let plate_ratio = median(axes.map(|[shortest, middle, _]| middle / shortest));

        CloudStatistics {
            count: cloud.count(),
            sh_degree: cloud.degree,
            bounds: bounds_without(&centres, 0).into(),
            core: reelwright_stage::core_bounds(&centres).into(),
            floaters: count_floaters(cloud, &centres),
            median_opacity: median(cloud.forms().map(Form::opacity)),
            needle_ratio,
            plate_ratio,
            shape: Shape::from_ratios(needle_ratio, plate_ratio),
        }
    }
}

fn axes_shortest_first(form: &Form) -> [f32; 3] {
    let mut axes = form.scale().to_array();
    axes.sort_by(f32::total_cmp);
    axes
}

fn count_floaters(cloud: &Cloud, centres: &[Vec3]) -> usize {
    let spacings = neighbours::distances(centres, SPACING_NEIGHBOUR);
    let unusual_spacing = FLOATER_MIN_SPACINGS * median(spacings.iter().copied());
    let is_floater = |(form, spacing): &(&Form, f32)| {
        let own_reach = FLOATER_MIN_SIGMAS * form.scale().max_element();
        *spacing > unusual_spacing.max(own_reach)
    };
    cloud.forms().zip(spacings).filter(is_floater).count()
}

/// The middle value, or the upper of the two middle ones. It is 0 if there are none.
fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<_> = values.collect();
    if values.is_empty() {
        return 0.0;
    }
    let middle = values.len() / 2;
    let (_, median, _) = values.select_nth_unstable_by(middle, f32::total_cmp);
    *median
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_of_discs_with_one_far_away_has_one_floater() {
        let mut cloud = Cloud::new(0);
        for x in (0..20).chain([1000]) {
            let mut disc = Form::round(Vec3::X * x as f32, 0.5, 0.5);
            disc.log_scale.y -= 2.0;
            cloud.push(disc, &[]);
        }

        let statistics = CloudStatistics::of(&cloud);
        assert_eq!(statistics.floaters, 1);
        assert_eq!(statistics.shape, Shape::Plates);
        assert_eq!(statistics.bounds.max, Vec3::X * 1000.0);
    }
}
