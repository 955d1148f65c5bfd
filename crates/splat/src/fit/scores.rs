//! Judges a fit by photographs that were held out of its training.
//!
//! Each score is a PSNR, or peak signal-to-noise ratio, in decibels: higher is more alike. The
//! fit's own score comes with two baselines, and a fit that barely beats those has learnt little.

use super::photo::Photo;
use crate::render::render_cloud;
use reelwright_formats::splat::Cloud;
use serde::{Deserialize, Serialize};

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
    others
        .iter()
        .filter(|other| other.picture.size == photo.camera.size)
        .map(|other| photo.psnr_db(&other.picture))
        .reduce(f64::max)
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
