//! The cloud that a fit starts from.

use super::{Photo, Settings, WIDEST};
use crate::neighbours;
use glam::{Vec2, Vec3};
use reelwright_formats::splat::{Cloud, Form, Point, flat_coefficient};
use reelwright_util::Seed;

const OPACITY: f32 = 0.6;
/// A splat starts at this share of the distance to its third neighbour.
const NEIGHBOUR: usize = 3;
const SIZE: f32 = 0.6;
/// Points take no more than this share of the splats that are allowed, so that there is room to grow.
const MOST_SHARE: usize = 2;
const SCATTERED: u32 = 20_000;
/// Scattered points lie between these multiples of the cameras' spread, ahead of a camera.
const SCATTERED_AHEAD: [f32; 2] = [0.4, 2.5];

/// A round splat on each point. Too many points are thinned evenly.
pub fn seeded(points: &[Point], photos: &[Photo], settings: &Settings) -> Cloud {
    let count = points
        .len()
        .min((settings.max_splats as usize).div_ceil(MOST_SHARE));
    let points: Vec<_> = (0..count)
        .map(|number| points[number * points.len() / count])
        .collect();
    let gaps = neighbours::distances(
        &Vec::from_iter(points.iter().map(|point| point.position)),
        NEIGHBOUR,
    );
    let mut cloud = Cloud::new(settings.sh_degree as usize);
    for (point, gap) in points.iter().zip(gaps) {
        let [red, green, blue, _] = point
            .color
            .0
            .map(|level| f32::from(level.clamp(1, 254)) / 255.0);
        let distances = photos.iter().map(|photo| {
            photo
                .eye
                .position
                .distance(point.position)
                .max(photo.eye.nearest)
        });
        let widest = WIDEST * distances.fold(f32::MAX, f32::min);
        let form = Form::round(
            point.position,
            if gap > 0.0 {
                widest.min(gap * SIZE)
            } else {
                widest
            },
            OPACITY,
        );
        cloud.push(form, &[flat_coefficient(Vec3::new(red, green, blue))]);
    }
    cloud
}

/// Points for pictures that come with none: each is at some depth behind a pixel, and has its colour.
pub fn scattered(photos: &[Photo], seed: Seed) -> Vec<Point> {
    let spread = Photo::spread(photos);
    let point = |number: u32| {
        let (Photo { eye, picture, .. }, seed) =
            (&photos[number as usize % photos.len()], seed.at(number));
        let place_px = Vec2::new(seed.at(0).unit(), seed.at(1).unit()) * eye.size_px();
        let ahead = spread * seed.at(2).range(SCATTERED_AHEAD[0], SCATTERED_AHEAD[1]);
        let color = picture
            .clamped(place_px.x as i32, place_px.y as i32)
            .straight();
        (color.alpha() > 0.0).then(|| Point {
            position: eye.position + eye.ray(place_px) * ahead,
            color,
        })
    };
    (0..SCATTERED).filter_map(point).collect()
}
