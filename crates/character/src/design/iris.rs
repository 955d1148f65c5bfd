//! The iris of an eye, with its pupil and its highlight.
//!
//! Unlike the other features, it is not wrapped round the skull. It is drawn straight in the
//! chart's plane, in metres, and slides across the eye there. So in a 2D drawing, an eye that looks
//! at the viewer does so from any side, and its iris stays nearly round.
//!
//! A [`Mark`] is a decal: a flat shape or line that is painted on a surface.

use super::ellipse::Ellipse;
use super::eyelids::Eye;
use super::face::FaceLayout;
use super::mark::Mark;
use glam::Vec2;
use reelwright_util::Srgba;
use reelwright_util::math::lerp;

pub const PUPIL_COLOR: Srgba = Srgba::rgb(0x17111c);
/// The share of the pupil's colour in the dark ring round the iris.
const RING_DARKNESS: f32 = 0.55;

/// How far a sidelong look and an upward one move the iris, in the eye's radii.
const TRAVEL: Vec2 = Vec2::new(0.68, 0.6);
/// Where the iris rests, as a share of the way from the inner corner to the outer. Eyes that did
/// not turn in a little would stare into the distance.
const REST_ACROSS: f32 = 0.46;
/// The share of the way that the iris is pulled toward the middle of the gap between the lids.
const PULL_TO_OPENING: f32 = 0.35;
/// How far its middle stays inside each lid, in the eye's radii.
const LID_CLEARANCE: f32 = 0.1;
/// The share by which a full stare shrinks the iris.
const STARE_SHRINK: f32 = 0.4;
/// The share of the eye's foreshortening that the iris is spared.
const ROUNDNESS_KEPT: f32 = 0.45;
/// Its height over its width, seen from the front.
const ASPECT: f32 = 1.12;

/// One of the discs that an iris is built from, measured in the iris's radii.
struct Disc {
    centre: Vec2,
    radius: f32,
}

const RING: Disc = Disc {
    centre: Vec2::ZERO,
    radius: 1.0,
};
/// It sits low, so that the ring is thickest under the lid.
const COLORED_PART: Disc = Disc {
    centre: Vec2::new(0.0, -0.06),
    radius: 0.84,
};
const PUPIL: Disc = Disc {
    centre: Vec2::ZERO,
    radius: 0.56,
};
const HIGHLIGHT: Disc = Disc {
    centre: Vec2::new(0.36, 0.38),
    radius: 0.27,
};

/// The discs from the back to the front. The caller clips them to the white of the eye.
pub fn marks(face: &FaceLayout, eye: &Eye) -> [Mark; 4] {
    let (centre_m, radii_m) = centre_and_radii_m(face, eye);
    let color = face.figure.iris;
    let discs = [
        (RING, color.mix(PUPIL_COLOR, RING_DARKNESS)),
        (COLORED_PART, color),
        (PUPIL, PUPIL_COLOR),
        (HIGHLIGHT, Srgba::WHITE),
    ];
    discs.map(|(disc, color)| {
        let ellipse = Ellipse::new(
            centre_m + radii_m[0] * disc.centre.x + radii_m[1] * disc.centre.y,
            &radii_m.map(|radius_m| radius_m * disc.radius),
        );
        Mark::fill(face.resolution.hull_outline(&[ellipse]), color)
    })
}

/// The middle of the iris, and its sideways and upward radii.
fn centre_and_radii_m(face: &FaceLayout, eye: &Eye) -> (Vec2, [Vec2; 2]) {
    /// Keeps an eye of no size from dividing by zero.
    const MIN_HALF_WIDTH_M: f32 = 1e-6;
    let drawn_m = |point: Vec2| face.skull.visible_point(face.place(eye.on_face(point)));
    let inner_corner_m = drawn_m(Vec2::NEG_X);
    let outer_corner_m = drawn_m(Vec2::X);
    let to_top_m = drawn_m(Vec2::Y) - drawn_m(Vec2::ZERO);
    let up = to_top_m.normalize_or(Vec2::Y);
    let sideways = up.perp();

    // A turn of the head narrows the eye but leaves its height, so the height gives its full width.
    let half_width_m = (outer_corner_m - inner_corner_m).dot(sideways).abs() / 2.0;
    let frontal_half_width_m = to_top_m.length() * eye.radii.x / eye.radii.y;
    let foreshortening = half_width_m / frontal_half_width_m.max(MIN_HALF_WIDTH_M);

    let gaze = face.gaze.clamp_length_max(1.0);
    let centre_m = inner_corner_m.lerp(outer_corner_m, REST_ACROSS)
        + sideways * gaze.dot(sideways) * half_width_m * TRAVEL.x
        + to_top_m * height_between_lids(eye, gaze.dot(up) * TRAVEL.y);

    let radius_m =
        frontal_half_width_m * eye.shape.iris * (1.0 - STARE_SHRINK * eye.expression.stare);
    let radii_m = [
        sideways * radius_m * lerp(foreshortening, 1.0, ROUNDNESS_KEPT),
        up * radius_m * ASPECT,
    ];
    (centre_m, radii_m)
}

/// Adjusts the height that the gaze asks for, so that the lids never hide the iris.
fn height_between_lids(eye: &Eye, wanted: f32) -> f32 {
    let top = eye.upper_lid(0.0);
    let bottom = eye.lower_lid(0.0);
    let lowest = bottom + LID_CLEARANCE;
    let highest = (top - LID_CLEARANCE).max(lowest);
    lerp(wanted, (top + bottom) / 2.0, PULL_TO_OPENING).clamp(lowest, highest)
}
