//! Warns of a capture that will make a poor fit of Gaussian splats.
//!
//! A fit finds the distance to a surface by matching its detail between views. It fails where the
//! pictures are flat colour, which is common in cartoons, and where no camera looked.

use reelwright_draw::Picture;
use reelwright_player::capture::Unseen;
use reelwright_spec::{Code, Diagnostic};

/// Views are too flat when fewer than this fraction of their pixels differ from a neighbour.
const MIN_SHADED_FRACTION: f32 = 0.03;
/// The largest fraction of a set that may go unseen without a warning.
const MAX_UNSEEN_FRACTION: f32 = 0.02;
/// How many of the unseen things the warning names.
const EXAMPLES_NAMED: usize = 4;

/// The fraction of a picture's pixels that differ from the one to their right or the one below.
pub fn shaded_share(picture: &Picture) -> f32 {
    let mut shaded: usize = 0;
    for y in 0..picture.size.height as i32 {
        for x in 0..picture.size.width as i32 {
            let pixel = picture.pixel_clamped(x, y);
            if picture.pixel_clamped(x + 1, y) != pixel || picture.pixel_clamped(x, y + 1) != pixel
            {
                shaded += 1;
            }
        }
    }
    shaded as f32 / picture.pixels.len() as f32
}

/// The warnings for views that are too flat, and for too much that is unseen. `shaded_share` is the
/// mean over the capture's views.
pub fn warnings(shaded_share: f32, unseen: &Unseen) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    if shaded_share < MIN_SHADED_FRACTION {
        warnings.push(too_flat(shaded_share));
    }
    if unseen.share > MAX_UNSEEN_FRACTION {
        warnings.push(too_much_unseen(unseen));
    }
    warnings
}

fn too_flat(shaded_share: f32) -> Diagnostic {
    let message = format!(
        "the views are too flat to fit: {:.1}% of their pixels differ from a neighbour",
        shaded_share * 100.0
    );
    let help = "a fit finds distances from edges and shading; use the `cel` model, with ink, \
                brushwork or lamps";
    Diagnostic::new(Code::FlatViews, "", message).with_help(help)
}

fn too_much_unseen(unseen: &Unseen) -> Diagnostic {
    let mut examples = Vec::new();
    for (name, share) in unseen.things.iter().take(EXAMPLES_NAMED) {
        examples.push(format!("{:.0}% of {name}", share * 100.0));
    }
    let message = format!(
        "no view has {:.0}% of the set, such as {}",
        unseen.share * 100.0,
        examples.join(", ")
    );
    let help = "a fit will have holes there; use `--rig sphere`, and more `--views`";
    Diagnostic::new(Code::UnseenSurfaces, "", message).with_help(help)
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_util::{PremulRgba, SizePx};

    #[test]
    fn one_odd_pixel_shades_itself_and_the_two_before_it() {
        let mut picture = Picture::transparent(SizePx::new(4, 4));
        assert_eq!(shaded_share(&picture), 0.0);
        picture.pixels[5] = PremulRgba([255; 4]);
        assert_eq!(shaded_share(&picture), 3.0 / 16.0);
    }
}
