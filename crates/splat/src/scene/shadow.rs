//! The cast's shadows on a scan. A pixel is taken to be at the mean depth of its splats.

use crate::Eye;
use glam::{Mat3, Vec2, Vec3};
use reelwright_util::polygon::sides;

/// A shadow's edge is this soft, since the depth of a scanned surface is not exact.
const EDGE_M: f32 = 0.025;
/// For the same reason it also falls on what is this little nearer to the light than its caster.
const SLACK_M: f32 = 0.12;

/// Flat, convex polygons that stand between a scan and a distant light.
#[derive(Clone)]
pub struct Shadow {
    pub casters_m: Vec<Vec<Vec3>>,
    pub toward_light: Vec3,
    /// Multiplies the encoded colours beneath them.
    pub tint: Vec3,
}

/// A polygon as the light sees it, with z toward the light.
struct Caster {
    /// Each side as a line that faces inward.
    fences: Vec<Vec3>,
    least_m: Vec2,
    most_m: Vec3,
}

impl Caster {
    fn new(corners_m: &[Vec3]) -> Option<Caster> {
        let winding = sides(corners_m)
            .map(|(a, b)| a.truncate().perp_dot(b.truncate()))
            .sum::<f32>()
            .signum();
        let fence = |(a, b): (Vec3, Vec3)| {
            let inward = (b - a).truncate().perp().try_normalize()? * winding;
            Some(inward.extend(-inward.dot(a.truncate())))
        };
        Some(Caster {
            fences: sides(corners_m).filter_map(fence).collect(),
            least_m: corners_m.iter().copied().reduce(Vec3::min)?.truncate() - EDGE_M,
            most_m: corners_m.iter().copied().reduce(Vec3::max)?
                + Vec3::new(EDGE_M, EDGE_M, SLACK_M),
        })
    }

    fn may_shade(&self, least_m: Vec3, most_m: Vec3) -> bool {
        least_m.cmplt(self.most_m).all() && most_m.truncate().cmpgt(self.least_m).all()
    }

    /// It is whole right to its edge, so that casters which only touch leave no line between them.
    fn cover(&self, point_m: Vec3) -> f32 {
        if !self.may_shade(point_m, point_m) {
            return 0.0;
        }
        let inside_m = self
            .fences
            .iter()
            .map(|fence| fence.dot(point_m.with_z(1.0)))
            .fold(0.0, f32::min);
        (1.0 + inside_m / EDGE_M).max(0.0)
    }
}

struct Light {
    /// Takes a pixel's x, y and 1 to what it shows one metre ahead, as an offset from the eye in the light's axes.
    ray_from_pixel: Mat3,
    casters: Vec<Caster>,
    tint: Vec3,
}

pub(super) struct Shadows(Vec<Light>);

impl Shadows {
    pub fn new(shadows: &[Shadow], eye: &Eye) -> Shadows {
        let per_px = |axis: usize| eye.eye_from_scan.row(axis) / eye.focal_px[axis];
        let ray_from_pixel = Mat3::from_cols(per_px(0), per_px(1), eye.ray(Vec2::ZERO));
        let light = |shadow: &Shadow| {
            let (across, along) = shadow.toward_light.any_orthonormal_pair();
            let light_from_world = Mat3::from_cols(across, along, shadow.toward_light).transpose();
            let caster = |corners_m: &Vec<Vec3>| {
                Caster::new(&Vec::from_iter(
                    corners_m
                        .iter()
                        .map(|corner| light_from_world * (corner - eye.position)),
                ))
            };
            let casters = shadow.casters_m.iter().filter_map(caster).collect();
            Light {
                ray_from_pixel: light_from_world * ray_from_pixel,
                casters,
                tint: shadow.tint,
            }
        };
        Shadows(
            shadows
                .iter()
                .map(light)
                .filter(|light| !light.casters.is_empty())
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The pixels that are in shadow, by their places among `nearnesses`, each with its tint.
    pub fn on(&self, nearnesses: &[f32], place_px: impl Fn(usize) -> Vec2) -> Vec<(usize, Vec3)> {
        let mut shaded = Vec::new();
        for light in &self.0 {
            let drawn = nearnesses
                .iter()
                .enumerate()
                .filter(|(_, nearness)| **nearness > 0.0);
            let points_m = drawn.map(|(pixel, nearness)| {
                (
                    pixel,
                    light.ray_from_pixel * place_px(pixel).extend(1.0) / nearness,
                )
            });
            let bounds_m = |(least, most): (Vec3, Vec3), (_, point): (_, Vec3)| {
                (least.min(point), most.max(point))
            };
            let (least_m, most_m) = points_m.clone().fold((Vec3::MAX, Vec3::MIN), bounds_m);
            let near: Vec<_> = light
                .casters
                .iter()
                .filter(|caster| caster.may_shade(least_m, most_m))
                .collect();
            for (pixel, point_m) in points_m.take_while(|_| !near.is_empty()) {
                let cover = near
                    .iter()
                    .map(|caster| caster.cover(point_m))
                    .fold(0.0, f32::max);
                shaded.extend((cover > 0.0).then(|| (pixel, Vec3::ONE.lerp(light.tint, cover))));
            }
        }
        shaded
    }
}
