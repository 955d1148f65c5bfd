//! A picture with the camera that took it.

use crate::Eye;
use glam::{Vec2, Vec3, Vec4};
use reelwright_draw::Picture;
use reelwright_util::{PremulRgba, libm};

/// OpenCV's two models of a lens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Distortion {
    Plain { radial: [f32; 4], tangential: Vec2 },
    Fisheye { radial: [f32; 4] },
}

impl Distortion {
    /// Where the lens puts what a pinhole would put at some slope from the line of sight.
    fn bent(self, slope: Vec2) -> Vec2 {
        let swell = |radial: [f32; 4], square: f32| {
            1.0 + radial.iter().rfold(0.0, |sum, k| (sum + k) * square)
        };
        let square = slope.length_squared();
        match self {
            Distortion::Plain { radial, tangential } => {
                let shift = Vec2::new(tangential.y, tangential.x);
                slope * (swell(radial, square) + 2.0 * shift.dot(slope)) + shift * square
            }
            Distortion::Fisheye { radial } => {
                let angle = libm::atanf(square.sqrt());
                slope.normalize_or_zero() * angle * swell(radial, angle * angle)
            }
        }
    }
}

#[derive(Clone)]
pub struct Photo {
    pub eye: Eye,
    pub picture: Picture,
    /// Whether each pixel is to be fitted. It is empty if all are.
    pub mask: Vec<bool>,
}

impl Photo {
    #[inline(always)]
    pub(crate) fn counts(&self, pixel: usize) -> bool {
        self.mask.get(pixel).is_none_or(|counts| *counts)
    }

    /// The picture that a pinhole would have taken. What the lens did not see is masked.
    pub fn straightened(&self, distortion: Distortion) -> Photo {
        let (Photo { eye, picture, .. }, width) = (self, self.eye.size.width as usize);
        let pixel = |pixel: usize| {
            let centre_px = Vec2::new((pixel % width) as f32, (pixel / width) as f32) + 0.5;
            let source_px = distortion.bent((centre_px - eye.axis_px) / eye.focal_px)
                * eye.focal_px
                + eye.axis_px;
            if !(source_px.cmpge(Vec2::ZERO) & source_px.cmplt(eye.size_px())).all() {
                return (PremulRgba::CLEAR, false);
            }
            let (first, share) = (
                (source_px - 0.5).floor().as_ivec2(),
                (source_px - 0.5).fract_gl(),
            );
            let at = |x: i32, y: i32| Vec4::from(picture.clamped(first.x + x, first.y + y).unit());
            let color = at(0, 0)
                .lerp(at(1, 0), share.x)
                .lerp(at(0, 1).lerp(at(1, 1), share.x), share.y);
            let counts = self.counts(source_px.y as usize * width + source_px.x as usize);
            (
                PremulRgba(color.to_array().map(|share| (share * 255.0 + 0.5) as u8)),
                counts,
            )
        };
        let (pixels, mask) = (0..eye.size.area()).map(pixel).unzip();
        Photo {
            eye: *eye,
            picture: Picture {
                size: eye.size,
                pixels,
            },
            mask,
        }
    }

    /// How far the cameras are from their middle, on average; or 1 if they are all in one place.
    pub fn spread(photos: &[Photo]) -> f32 {
        let places = || photos.iter().map(|photo| photo.eye.position);
        let middle = places().sum::<Vec3>() / photos.len() as f32;
        let spread =
            places().map(|place| place.distance(middle)).sum::<f32>() / photos.len() as f32;
        if spread > 0.0 { spread } else { 1.0 }
    }

    /// The peak signal-to-noise ratio of a picture of its own size, with both on black. It is at most 100.
    pub fn psnr_db(&self, other: &Picture) -> f64 {
        let pairs = self
            .picture
            .pixels
            .iter()
            .zip(&other.pixels)
            .enumerate()
            .filter(|(at, _)| self.counts(*at));
        let errors = pairs.flat_map(|(_, (a, b))| {
            (0..3).map(|channel| u64::from(a.0[channel].abs_diff(b.0[channel])))
        });
        let (squares, count) = errors.fold((0, 0), |(squares, count), error| {
            (squares + error * error, count + 1)
        });
        -10.0 * libm::log10((squares as f64 / (255.0 * 255.0) / f64::from(count.max(1))).max(1e-10))
    }
}
