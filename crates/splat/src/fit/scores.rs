//! Judges a fit by photographs that were held out of its training.
//!
//! Each score is a PSNR, or peak signal-to-noise ratio, in decibels: higher is more alike. The
//! fit's own score comes with two baselines, and a fit that barely beats those has learnt little.

use super::photo::Photo;
use crate::render::render_cloud;
use reelwright_formats::splat::Cloud;
use serde::{Deserialize, Serialize};

/// The most similar photograph is sought among this many, whose cameras are most alike. Comparing
/// every pair would take longer than the fit.
const MAX_COMPARED_PHOTOS: usize = 32;

/// Mean PSNRs over the held-out photographs, to two decimal places.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Scores {
    /// The score of the fitted splats.
    pub fit: f64,
    /// The score of the splats that the fit started from.
    pub untrained: f64,
    /// The score of simply showing the training photograph that is most alike. It is `None` if some
    /// held-out photograph has a size that no training photograph has.
    pub nearest_image: Option<f64>,
}

impl Scores {
    /// Scores a fit, on the current rayon pool. It is `None` if no photograph was held out.
    pub fn measure(
        fitted: &Cloud,
        untrained: &Cloud,
        training: &[Photo],
        held_out: &[Photo],
    ) -> Option<Scores> {
        Some(Scores {
            fit: mean_score(held_out, |photo| Some(psnr_of_cloud(fitted, photo)))?,
            untrained: mean_score(held_out, |photo| Some(psnr_of_cloud(untrained, photo)))?,
            nearest_image: mean_score(held_out, |photo| best_psnr_among(training, photo)),
        })
    }
}

fn psnr_of_cloud(cloud: &Cloud, photo: &Photo) -> f64 {
    photo.psnr_db(&render_cloud(cloud, &photo.camera))
}

fn best_psnr_among(others: &[Photo], photo: &Photo) -> Option<f64> {
    let is_comparable = |other: &&Photo| other.picture.size == photo.camera.size;
    let mut candidates = Vec::from_iter(others.iter().filter(is_comparable));

    let camera = &photo.camera;
    let distance = |other: &Photo| other.camera.position.distance(camera.position);
    let furthest = others
        .iter()
        .map(distance)
        .fold(f32::MIN_POSITIVE, f32::max);
    // A scan has no unit of length, so the furthest camera counts as much as one that faces away.
    let unlikeness = |other: &Photo| {
        let forward = other.camera.camera_from_scan.row(2);
        distance(other) / furthest + forward.distance(camera.camera_from_scan.row(2)) / 2.0
    };
    candidates.sort_by(|one, other| unlikeness(one).total_cmp(&unlikeness(other)));
    candidates.truncate(MAX_COMPARED_PHOTOS);

    let scores = candidates.iter().map(|other| photo.psnr_db(&other.picture));
    scores.reduce(f64::max)
}

/// The mean of `score` over `photos`. It is `None` if there are no photographs, or if any has no
/// score.
fn mean_score(photos: &[Photo], score: impl Fn(&Photo) -> Option<f64>) -> Option<f64> {
    if photos.is_empty() {
        return None;
    }
    let sum = photos.iter().map(score).sum::<Option<f64>>()?;
    Some((sum / photos.len() as f64 * 100.0).round() / 100.0)
}
