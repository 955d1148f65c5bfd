//! Makes the cloud of splats that a fit starts from.
//!
//! Most datasets come with a sparse set of coloured points on the scene's surfaces, and each point
//! becomes one round splat. For a dataset with none, points are placed at random.

use super::adam::MAX_AXIS_PER_DISTANCE;
use super::photo::Photo;
use super::settings::Settings;
use crate::neighbours;
use glam::{Vec2, Vec3};
use reelwright_formats::splat::{Cloud, Form, Point, dc_coefficient};
use reelwright_util::{Seed, Srgba};

const INITIAL_OPACITY: f32 = 0.6;

/// A splat's standard deviation starts as [`SIGMA_PER_SPACING`] times the distance to its k-th
/// nearest neighbour, with this k, so that the splats just cover the surface that they lie on.
const SPACING_NEIGHBOUR: usize = 3;
const SIGMA_PER_SPACING: f32 = 0.6;

/// A fit starts with few enough splats that it can grow by at least this factor.
const MIN_GROWTH_FACTOR: usize = 2;

const RANDOM_POINT_COUNT: u32 = 20_000;

/// The depths of random points, as multiples of how far the cameras are spread.
const RANDOM_MIN_DEPTH: f32 = 0.4;
const RANDOM_MAX_DEPTH: f32 = 2.5;

/// Puts a round splat on each point. If there are too many points, they are thinned evenly.
pub fn initial_cloud(points: &[Point], photos: &[Photo], settings: &Settings) -> Cloud {
    let max_count = (settings.max_splats as usize).div_ceil(MIN_GROWTH_FACTOR);
    let count = points.len().min(max_count);
    let kept: Vec<_> = (0..count)
        .map(|index| points[index * points.len() / count])
        .collect();
    let positions: Vec<_> = kept.iter().map(|point| point.position).collect();
    let spacings = neighbours::distances(&positions, SPACING_NEIGHBOUR);

    let mut cloud = Cloud::new(settings.sh_degree as usize);
    for (point, spacing) in kept.iter().zip(spacings) {
        let max_sigma = MAX_AXIS_PER_DISTANCE * distance_to_closest_camera(point.position, photos);
        let sigma = if spacing > 0.0 {
            max_sigma.min(spacing * SIGMA_PER_SPACING)
        } else {
            max_sigma
        };
        let form = Form::round(point.position, sigma, INITIAL_OPACITY);
        cloud.push(form, &[dc_coefficient(trainable_color(point.color))]);
    }
    cloud
}

fn distance_to_closest_camera(position: Vec3, photos: &[Photo]) -> f32 {
    let cameras = photos.iter().map(|photo| &photo.camera);
    cameras
        .map(|camera| camera.position.distance(position).max(camera.near_depth))
        .fold(f32::MAX, f32::min)
}

/// A colour kept just inside 0..1. A channel at exactly 0 or 1 would be clamped, and would have no
/// gradient to move by.
fn trainable_color(color: Srgba) -> Vec3 {
    let [red, green, blue, _] = color.0.map(|level| f32::from(level.clamp(1, 254)) / 255.0);
    Vec3::new(red, green, blue)
}

/// Points for a dataset that comes with none. Each is at a random depth behind a random pixel, and
/// has that pixel's colour. Transparent pixels give no point, so the result may be empty.
pub fn random_points(photos: &[Photo], seed: Seed) -> Vec<Point> {
    let spread = Photo::camera_spread(photos);
    let point_at = |index: u32| {
        let photo = &photos[index as usize % photos.len()];
        random_point(photo, spread, seed.at(index))
    };
    (0..RANDOM_POINT_COUNT).filter_map(point_at).collect()
}

fn random_point(photo: &Photo, camera_spread: f32, seed: Seed) -> Option<Point> {
    let camera = &photo.camera;
    let place_px = Vec2::new(seed.at(0).unit(), seed.at(1).unit()) * camera.size_px();
    let depth = camera_spread * seed.at(2).range(RANDOM_MIN_DEPTH, RANDOM_MAX_DEPTH);

    let pixel = photo
        .picture
        .pixel_clamped(place_px.x as i32, place_px.y as i32);
    let color = pixel.straight();
    (color.alpha() > 0.0).then(|| Point {
        position: camera.position + camera.ray(place_px) * depth,
        color,
    })
}
