//! A photograph that splats are fitted to, with the camera that took it.

use super::distortion::Distortion;
use crate::camera::PinholeCamera;
use crate::render::rounded_color;
use glam::{Vec2, Vec3, Vec4};
use reelwright_draw::Picture;
use reelwright_util::{PremulRgba, libm};

/// Equal pictures would have an infinite PSNR. This floor on the error makes it 100 dB.
const MIN_MEAN_SQUARED_ERROR: f64 = 1e-10;

/// One view of the scene.
#[derive(Clone)]
pub struct Photo {
    /// The camera that took it, whose size must be the picture's.
    pub camera: PinholeCamera,
    pub picture: Picture,
    /// For each pixel, whether it is to be fitted. It is empty if all are.
    pub mask: Vec<bool>,
}

impl Photo {
    /// Whether the mask lets the pixel with this index count.
    #[inline(always)]
    pub(super) fn is_fitted(&self, pixel: usize) -> bool {
        self.mask.get(pixel).is_none_or(|is_fitted| *is_fitted)
    }

    /// The photograph that a pinhole would have taken, given how the real lens bent the rays. What
    /// that lens did not see is masked out.
    pub fn undistorted(&self, distortion: Distortion) -> Photo {
        let camera = self.camera;
        let width = camera.size.width as usize;
        let mut picture = Picture::transparent(camera.size);
        let mut mask = vec![false; camera.size.area()];

        for (pixel, is_fitted) in mask.iter_mut().enumerate() {
            let centre_px = Vec2::new((pixel % width) as f32, (pixel / width) as f32) + 0.5;
            let source_px = camera.place_of_slope(distortion.apply(camera.slope_at(centre_px)));
            if camera.contains(source_px) {
                picture.pixels[pixel] = sample_bilinear(&self.picture, source_px);
                *is_fitted = self.is_fitted(source_px.y as usize * width + source_px.x as usize);
            }
        }

        Photo {
            camera,
            picture,
            mask,
        }
    }

    /// The mean distance of the cameras from their centroid, which gives a scale to a scene whose
    /// units are unknown. It is 1 if they are all in one place.
    pub fn camera_spread(photos: &[Photo]) -> f32 {
        let positions = photos.iter().map(|photo| photo.camera.position);
        let centroid = positions.clone().sum::<Vec3>() / photos.len() as f32;
        let distances = positions.map(|position| position.distance(centroid));
        let spread = distances.sum::<f32>() / photos.len() as f32;
        if spread > 0.0 { spread } else { 1.0 }
    }

    /// The peak signal-to-noise ratio of another picture of the same size, with both laid on black.
    /// Higher is more alike, and it is at most 100.
    pub fn psnr_db(&self, other: &Picture) -> f64 {
        let mut sum_of_squares = 0;
        let mut sample_count = 0;
        for (pixel, (own, other)) in self.picture.pixels.iter().zip(&other.pixels).enumerate() {
            if !self.is_fitted(pixel) {
                continue;
            }
            for channel in 0..3 {
                let error = u64::from(own.0[channel].abs_diff(other.0[channel]));
                sum_of_squares += error * error;
                sample_count += 1;
            }
        }

        let mean = sum_of_squares as f64 / (255.0 * 255.0) / f64::from(sample_count.max(1));
        -10.0 * libm::log10(mean.max(MIN_MEAN_SQUARED_ERROR))
    }
}

fn sample_bilinear(picture: &Picture, place_px: Vec2) -> PremulRgba {
    // A pixel's centre is half a pixel past its index.
    let top_left = (place_px - 0.5).floor().as_ivec2();
    let fraction = (place_px - 0.5).fract_gl();
    let color_at = |x, y| Vec4::from(picture.pixel_clamped(top_left.x + x, top_left.y + y).unit());

    let top = color_at(0, 0).lerp(color_at(1, 0), fraction.x);
    let bottom = color_at(0, 1).lerp(color_at(1, 1), fraction.x);
    rounded_color(top.lerp(bottom, fraction.y).to_array())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_of_a_fifth_of_the_range_is_14_db() {
        let camera = PinholeCamera::for_tests();
        let photo = Photo {
            camera,
            picture: Picture::transparent(camera.size),
            mask: Vec::new(),
        };
        let mut grey = Picture::transparent(camera.size);
        grey.pixels.fill(PremulRgba([51, 51, 51, 255]));

        // 20 · log₁₀ 5.
        assert!((photo.psnr_db(&grey) - 13.9794).abs() < 1e-4);
        assert_eq!(photo.psnr_db(&photo.picture), 100.0);
    }
}
