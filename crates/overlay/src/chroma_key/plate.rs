//! Compares the colours of a *plate*, a picture of a subject in front of a plain *backing* such as
//! a green screen, with the colour of that backing.
//!
//! Colours here are encoded sRGB with straight alpha, each channel from 0 to 1.

use glam::{IVec2, Vec3};
use reelwright_draw::Picture;
use reelwright_util::Srgba;

/// A colour is a mix of two others if it is within this distance of the line through them.
const MAX_DISTANCE_FROM_MIX: f32 = 0.06;

/// A backing whose channels differ by less than this is nearly grey, and has no hue to spill.
const MIN_BACKING_CHROMA: f32 = 0.2;

/// A picture that is to be keyed, and the colour to take out of it.
pub struct Plate<'a> {
    pub picture: &'a Picture,
    pub backing: Vec3,
}

/// A colour's red, green and blue, each from 0 to 1.
pub fn unit_rgb(color: Srgba) -> Vec3 {
    Vec3::from_slice(&color.0.map(f32::from)) / 255.0
}

/// The Euclidean distance between two colours, scaled so that black is 1 from white.
pub fn color_distance(first: Vec3, second: Vec3) -> f32 {
    (first.distance_squared(second) / 3.0).sqrt()
}

impl Plate<'_> {
    pub fn size(&self) -> IVec2 {
        let size = self.picture.size;
        IVec2::new(size.width as i32, size.height as i32)
    }

    /// The position of every pixel, in the order in which the picture stores them.
    pub fn positions(&self) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.size();
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
    }

    /// The colour of a pixel, or of the nearest one if the position is outside the picture. A pixel
    /// that is already transparent counts as backing.
    pub fn color(&self, position: IVec2) -> Vec3 {
        let pixel = self.picture.pixel_clamped(position.x, position.y);
        let [.., alpha] = pixel.0;
        if alpha == 0 {
            self.backing
        } else {
            unit_rgb(pixel.straight())
        }
    }

    /// How far a pixel's colour is from the backing's.
    pub fn distance_from_backing(&self, position: IVec2) -> f32 {
        color_distance(self.color(position), self.backing)
    }

    /// How much of the backing's hue a colour has, from 0 for none to 1 for the backing itself.
    ///
    /// For a green screen this is the usual colour difference, `green - max(red, blue)`, as a
    /// fraction of the backing's own.
    pub fn spill(&self, color: Vec3) -> f32 {
        let midrange = (self.backing.min_element() + self.backing.max_element()) / 2.0;
        let is_dominant = self.backing.cmpgt(Vec3::splat(midrange));
        let color_difference = |color: Vec3| {
            let weakest_dominant = Vec3::select(is_dominant, color, Vec3::ONE).min_element();
            let strongest_other = Vec3::select(is_dominant, Vec3::ZERO, color).max_element();
            weakest_dominant - strongest_other
        };

        let backing_chroma = color_difference(self.backing);
        if is_dominant.any() && backing_chroma > MIN_BACKING_CHROMA {
            (color_difference(color) / backing_chroma).clamp(0.0, 1.0)
        } else {
            0.0
        }
    }

    /// Solves `mix = backing + (subject - backing) * alpha` for alpha, by least squares. Returns
    /// `None` if the fit is poor, which means that `mix` is not a mix of those two colours.
    pub fn alpha_of(&self, subject: Vec3, mix: Vec3) -> Option<f32> {
        let to_subject = subject - self.backing;
        let alpha = (mix - self.backing).dot(to_subject) / to_subject.length_squared();
        let residual = color_distance(self.backing + to_subject * alpha, mix);
        (residual <= MAX_DISTANCE_FROM_MIX).then_some(alpha)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_util::SizePx;

    #[test]
    fn a_mix_with_a_green_screen_has_that_much_spill_and_the_rest_as_alpha() {
        let plate = Plate {
            picture: &Picture::transparent(SizePx::new(1, 1)),
            backing: Vec3::Y,
        };
        let mix = Vec3::ONE.lerp(plate.backing, 0.25);

        assert_eq!(plate.spill(mix), 0.25);
        assert_eq!(plate.alpha_of(Vec3::ONE, mix), Some(0.75));
        assert_eq!(plate.alpha_of(Vec3::X, mix), None);
    }
}
