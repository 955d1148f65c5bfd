//! What a cloud of splats is like.

use crate::neighbours::{self, median};
use glam::Vec3;
use reelwright_formats::splat::{Cloud, Form};
use serde::Serialize;

/// A floater is further from its fifth neighbour than ten times what is usual, and than it reaches itself.
const NEIGHBOUR: usize = 5;
const LONELY_FROM: f32 = 10.0;
const REACH: f32 = 3.0;
/// One axis stands out from the next when it is this many times as long.
const MARKED_RATIO: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Round,
    /// Flat, as a splat on a surface should be.
    Plates,
    Needles,
    /// Both long and flat.
    Blades,
}

#[derive(Debug, Serialize)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Census {
    pub count: usize,
    pub sh_degree: usize,
    /// Of all the centres.
    pub bounds: Bounds,
    /// The same without the outermost hundredth on each side, which is a first guess at a crop.
    pub core: Bounds,
    pub floaters: usize,
    pub median_opacity: f32,
    /// The median of the longest axis over the middle one.
    pub needle_ratio: f32,
    /// The median of the middle axis over the shortest.
    pub plate_ratio: f32,
    pub shape: Shape,
}

impl Census {
    pub fn of(cloud: &Cloud) -> Census {
        let centres: Vec<_> = cloud.forms().map(|form| form.position).collect();
        let gaps = neighbours::distances(&centres, NEIGHBOUR);
        let lonely = LONELY_FROM * median(gaps.iter().copied());
        let floats =
            |(form, gap): &(&Form, f32)| *gap > lonely.max(REACH * form.scale().max_element());
        let ratio = |longer: usize| {
            median(cloud.forms().map(|form| {
                let mut scales = form.scale().to_array();
                scales.sort_by(f32::total_cmp);
                scales[longer] / scales[longer - 1]
            }))
        };
        let (needle_ratio, plate_ratio) = (ratio(2), ratio(1));
        let bounds = |[min, max]: [Vec3; 2]| Bounds { min, max };
        Census {
            count: cloud.count(),
            sh_degree: cloud.degree,
            bounds: bounds(reelwright_util::math::bounds_without(&centres, 0)),
            core: bounds(reelwright_stage::core_of(&centres)),
            floaters: cloud.forms().zip(gaps).filter(floats).count(),
            median_opacity: median(cloud.forms().map(Form::opacity)),
            needle_ratio,
            plate_ratio,
            shape: match (needle_ratio >= MARKED_RATIO, plate_ratio >= MARKED_RATIO) {
                (false, false) => Shape::Round,
                (false, true) => Shape::Plates,
                (true, false) => Shape::Needles,
                (true, true) => Shape::Blades,
            },
        }
    }
}
