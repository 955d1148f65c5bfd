//! A rig's hair style, fitted to one skull and swung by the body's motion.
//!
//! Points are in head space: heads from the middle of the skull, with +X to the character's left,
//! +Y up and +Z ahead. The *mass* is the bulk of the hair, and a *tuft* is a lock that stands out.
//!
//! A [`Mark`] is a decal: a flat shape or line that is painted on a surface. A *pen width* is the
//! width of an ordinary ink line inside the silhouette.

use super::chart::Chart;
use super::curve::steps;
use super::face::FaceLayout;
use super::mark::Mark;
use super::pen::Pen;
use super::span::Span;
use crate::figure::Figure;
use glam::{Quat, Vec2, Vec3};
use reelwright_spec::doc::rig::{Ellipsoid, Hairstyle, Tuft};
use reelwright_util::Srgba;
use reelwright_util::color::luminance;
use reelwright_util::math::{heading, lerp, yaw_deg_of};

/// How far hair stands off the scalp at the hairline.
pub const LIFT: f32 = 0.022;
/// The width of the lines that are drawn on hair, in pen widths.
pub const STRAND_WIDTH: f32 = 1.1;

/// The *sheen* is two strokes of light round the crown, at this height.
pub const SHEEN_HEIGHT: f32 = 0.4;
/// Where each runs, in degrees round from the line of sight.
const SHEEN_STROKES_DEG: [Span; 2] = [Span::new(-62.0, -22.0), Span::new(-15.0, -2.0)];
const SHEEN_SEGMENTS: usize = 8;
const SHEEN_WIDTH: f32 = 0.032;
/// How far the sheen stands off the scalp.
const SHEEN_LIFT: f32 = 0.06;
/// The sheen is the hair's colour mixed with this colour, by a share that grows with the hair's
/// luminance.
const SHEEN_COLOR: Srgba = Srgba::rgb(0xfffaf0);
const SHEEN_SHARE: Span = Span::new(0.22, 0.9);
/// Hair with this many tufts is too ragged to shine.
const RAGGED_TUFT_COUNT: usize = 6;

/// How many curls would cover the whole of the mass.
const CURL_COUNT: u32 = 64;
/// How far their middles are from the middle of the mass, as a share of its radii.
const CURL_DEPTH: f32 = 0.92;
/// A curl must clear the hairline for this far to each side, by this share of its radius.
const CURL_CLEARANCE_DEG: f32 = 20.0;
const CURL_CLEARANCE: f32 = 0.6;

/// Hair with less luminance than this would hide ink, so its strands take this share of white.
pub const DARK_HAIR_LUMINANCE: f32 = 0.035;
const DARK_STRAND_LIGHTNESS: f32 = 0.2;

/// How much the mass of long hair sways, a head below the middle of the skull.
const MASS_SWAY: f32 = 0.6;
/// The share of a forward fall that hanging hair takes, since the neck and the back are in its way.
const FORWARD_FALL_SHARE: f32 = 0.35;
/// A lock that sways at least this much is a tail, and is swung round to be seen beside the head.
const TAIL_SWAY: f32 = 0.8;
/// The least distance across the picture from the head's axis to such a tail's middle.
const TAIL_SHOWN_AT: f32 = 0.5;
/// The shares of the tip's swing that its root and its control point take.
const TAIL_ROOT_SHARE: f32 = 0.5;
const TAIL_CONTROL_SHARE: f32 = 1.35;
/// It crosses behind the head over these sines of the angle from the front to the viewer.
const TAIL_CROSSING: Span = Span::new(-0.28, 0.82);
/// The head hides this share of the crossing, so that part is passed quickly, over these sines. The
/// rest is left slow enough for the tail not to pop into sight.
const TAIL_UNSEEN_SHARE: f32 = 0.4;
const TAIL_UNSEEN_CROSSING: Span = Span::new(0.07, 0.26);
/// From behind it is in sight already. The swing comes in over these cosines of the same angle.
const TAIL_HIDDEN: Span = Span::new(0.0, 0.35);

/// The colour of the lines that are drawn on hair.
pub fn strand_color(hair: Srgba, pen: &Pen) -> Srgba {
    if luminance(hair.linear()) < DARK_HAIR_LUMINANCE {
        hair.mix(SHEEN_COLOR, DARK_STRAND_LIGHTNESS)
    } else {
        pen.ink(hair)
    }
}

/// The scale that fits the rig's hair and hats to the width of a skull.
pub fn skull_scale(face: &FaceLayout) -> Vec3 {
    /// The rig's artwork suits a skull of this half width at this height.
    const STANDARD_HALF_WIDTH: f32 = 0.4;
    const MEASURED_AT: f32 = 0.15;
    let half_width = face.scalp.ring_at(MEASURED_AT).side_m.length() / face.figure.head_m;
    Vec3::new(half_width / STANDARD_HALF_WIDTH, 1.0, 1.0)
}

/// An ellipsoid scaled about the middle of the head.
pub fn scaled(ellipsoid: &Ellipsoid, scale: Vec3) -> Ellipsoid {
    Ellipsoid::new(ellipsoid.centre * scale, ellipsoid.radii * scale)
}

/// How far the end of an offset moves as it comes to hang plumb.
fn fall(to_plumb: Quat, offset: Vec3) -> Vec3 {
    let fall = to_plumb * offset - offset;
    fall.with_z(fall.z.min(fall.z * FORWARD_FALL_SHARE))
}

/// A character's hair in one pose.
pub struct PosedHair<'a> {
    pub style: &'a Hairstyle,
    /// The ellipsoids whose convex hull is the mass.
    pub mass: Vec<Ellipsoid>,
    /// The lower edge of the mass, as degrees round from the front and heights.
    pub hairline: Vec<Vec2>,
    figure: &'a Figure,
    scale: Vec3,
    /// How far the middle and the tip of loose hair lag behind the head.
    trail: [Vec3; 2],
    /// Turns the head's own down to the true one.
    to_plumb: Quat,
    toward_viewer: Vec3,
}

/// The middle of one curl.
pub struct Curl {
    /// Its number among all [`CURL_COUNT`], which stays the same as other curls come and go.
    pub index: u32,
    pub centre: Vec3,
}

impl<'a> PosedHair<'a> {
    /// Returns `None` for a bald head.
    pub fn new(face: &FaceLayout<'a>) -> Option<PosedHair<'a>> {
        let figure = face.figure;
        let style = &figure.rig.hair[&figure.head.hair];
        if style.mass.is_empty() {
            return None;
        }

        let scale = skull_scale(face);
        let head_from_character = face.pose.head.inverse();
        let trail =
            (face.pose.hair_trail_m).map(|trail_m| head_from_character.transform_vector3(trail_m));
        // On someone who lies down, hair lies as it is.
        let down = head_from_character
            .transform_vector3(Vec3::NEG_Y)
            .normalize();
        let down = down
            .lerp(Vec3::NEG_Y, face.pose.lying_weight)
            .normalize_or(Vec3::NEG_Y);
        let to_plumb = Quat::from_rotation_arc(Vec3::NEG_Y, down);

        let mut mass = Vec::with_capacity(style.mass.len());
        for at_rest in &style.mass {
            // Hair swings in proportion to how far it hangs below the middle of the head.
            let mut ellipsoid = scaled(at_rest, scale);
            let drop = (-at_rest.centre.y).max(0.0) * f32::from(style.hangs);
            ellipsoid.centre += (trail[0] + fall(to_plumb, Vec3::NEG_Y)) * MASS_SWAY * drop;
            mass.push(ellipsoid);
        }
        Some(PosedHair {
            style,
            mass,
            hairline: face.spline(&style.hairline, false),
            figure,
            scale,
            trail,
            to_plumb,
            toward_viewer: face.toward_viewer,
        })
    }

    /// A tuft's root, control point and tip, as it hangs and swings.
    fn path(&self, tuft: &Tuft) -> [Vec3; 3] {
        let [root, mut control, mut tip] = tuft.path.map(|point| point * self.scale);
        // Only a lock that points down is hung by gravity.
        let hang = tuft.sway.min(1.0) * f32::from(tip.y < root.y);
        control += self.trail[0] * tuft.sway / 2.0 + fall(self.to_plumb, control - root) * hang;
        tip += self.trail[1] * tuft.sway + fall(self.to_plumb, tip - root) * hang;
        if tuft.sway < TAIL_SWAY {
            return [root, control, tip];
        }

        // The swing goes by the tail's place at rest, so that it still moves as the head does.
        let view = self.toward_viewer;
        let across = Vec3::new(view.z, 0.0, -view.x).normalize_or_zero();
        let [seen, unseen] = [TAIL_CROSSING, TAIL_UNSEEN_CROSSING].map(|span| span.ramp(view.x));
        let side = 2.0 * lerp(seen, unseen, TAIL_UNSEEN_SHARE) - 1.0;
        let [at_root, at_control, at_tip] = tuft.path.map(|point| (point * self.scale).dot(across));
        let middle = at_root.midpoint(at_tip).midpoint(at_control);
        let shortfall = (TAIL_SHOWN_AT - middle * side).max(0.0);
        let swing = across * side * shortfall * TAIL_HIDDEN.smoothstep(view.z);
        [
            root + swing * TAIL_ROOT_SHARE,
            control + swing * TAIL_CONTROL_SHARE,
            tip + swing,
        ]
    }

    /// A tuft is what a ball sweeps. This is that ball at `t` of the way from root to tip.
    pub fn tuft_ball(&self, tuft: &Tuft, t: f32) -> Ellipsoid {
        let [root, control, tip] = self.path(tuft);
        let centre = root.lerp(control, t).lerp(control.lerp(tip, t), t);

        // The radius is a quadratic Bézier too. This control value takes it through the middle one.
        let [root, middle, tip] = tuft.radii;
        let control = 2.0 * middle - root.midpoint(tip);
        let radius = lerp(lerp(root, control, t), lerp(control, tip, t), t);
        Ellipsoid::new(centre, Vec3::splat(radius))
    }

    /// The curls of a curly style, spread evenly over the first ellipsoid above the hairline.
    pub fn curls(&self) -> Vec<Curl> {
        /// Turning by this from each point to the next spreads them evenly (a Fibonacci sphere).
        const GOLDEN_ANGLE_DEG: f32 = 137.507_76;
        let mut curls = Vec::new();
        if self.style.curl_radius <= 0.0 {
            return curls;
        }
        for index in 0..CURL_COUNT {
            let up = 1.0 - 2.0 * (index as f32 + 0.5) / CURL_COUNT as f32;
            let level = heading(index as f32 * GOLDEN_ANGLE_DEG, 0.0) * (1.0 - up * up).sqrt();
            let direction = level + Vec3::Y * up;
            let centre = self.mass[0].centre + direction * self.mass[0].radii * CURL_DEPTH;
            if self.clears_hairline(centre) {
                curls.push(Curl { index, centre });
            }
        }
        curls
    }

    fn clears_hairline(&self, curl_centre: Vec3) -> bool {
        let azimuth_deg = yaw_deg_of(curl_centre);
        let clearance = self.style.curl_radius * CURL_CLEARANCE;
        self.hairline
            .iter()
            .filter(|place| (place.x - azimuth_deg).abs() < CURL_CLEARANCE_DEG)
            .map(|place| place.y)
            .reduce(f32::max)
            .is_some_and(|highest| curl_centre.y > highest + clearance)
    }

    /// The strokes of light on smooth hair, for a viewer `view_deg` round from the front.
    pub fn sheen(&self, scalp: &dyn Chart, view_deg: f32) -> Vec<Mark> {
        let mut marks = Vec::new();
        if self.style.curl_radius != 0.0 || self.style.tufts.len() >= RAGGED_TUFT_COUNT {
            return marks;
        }

        let Figure { hair, head_m, .. } = *self.figure;
        let color = hair.mix(SHEEN_COLOR, SHEEN_SHARE.lerp(luminance(hair.linear())));
        for stroke_deg in SHEEN_STROKES_DEG {
            let places: Vec<_> = steps(SHEEN_SEGMENTS)
                .map(|share| Vec2::new(view_deg + stroke_deg.lerp(share), SHEEN_HEIGHT))
                .collect();
            for line in scalp.polyline(&places, head_m * SHEEN_LIFT) {
                marks.push(Mark::brush(line, head_m * SHEEN_WIDTH, color));
            }
        }
        marks
    }
}
