//! Mess on a face: soot, dust, sand, mud and paint, which lie flat, and snow and cream, which
//! stand off it in lumps.
//!
//! Its *cover* runs from 0 to 1. The rig lists *spots* where mess gathers, each of which starts to
//! grow at its own cover. Lengths are in heads, on the flat face (the front view of the head).
//!
//! A [`Mark`] is a decal: a flat shape or line that is painted on a surface.

use super::curve::{enclosed_by, first_outline, steps_before_end};
use super::face::FaceLayout;
use super::mark::Mark;
use super::span::Span;
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_spec::doc::rig::{MessSpot, MessTexture};
use reelwright_util::math::{direction_deg, ramp};
use reelwright_util::{Seed, Srgba};

/// How much more cover a spot takes to reach its full area.
const SPOT_GROWTH_COVER: f32 = 0.3;
/// Every spot's radius is also scaled by this, and by this much more at full cover.
const SPOT_SCALE: f32 = 0.95;
const SPOT_SCALE_PER_COVER: f32 = 0.75;
/// Over this range of cover, flat mess tints the whole face and lumps join into a splat.
const ALL_OVER_COVER: Span = Span::new(0.7, 1.0);

/// The opacity of that tint when it appears, and what it has gained by full cover.
const TINT_OPACITY: f32 = 0.25;
const TINT_OPACITY_GAIN: f32 = 0.3;
/// How far the tint runs past the skull, so that it reaches the nose.
const TINT_MARGIN: f32 = 0.2;
/// The opacity of flat mess on a 3D nose.
const NOSE_OPACITY: f32 = 0.6;

/// A smudge is a faint blot with a thicker core. Their radii are in the spot's own.
const SMUDGE_RADII: Vec2 = Vec2::new(1.3, 0.85);
const SMUDGE_OPACITY: f32 = 0.45;
const CORE_RADII: Vec2 = Vec2::new(0.95, 0.45);
const CORE_OPACITY: f32 = 0.7;
/// The range of a smudge's random slant.
const SMUDGE_SLANT_DEG: Span = Span::new(-30.0, 30.0);

const GRAINS_PER_SPOT: u32 = 9;
/// How far a grain lies from its spot's middle, in the spot's radii.
const GRAIN_DISTANCE: Span = Span::new(0.2, 1.3);
const GRAIN_RADIUS: Span = Span::new(0.004, 0.009);
/// The share of white or black in a grain's colour.
const GRAIN_CONTRAST: f32 = 0.45;

/// How far lumps stand off the face.
pub const LUMP_LIFT: f32 = 0.03;
/// The radii of a lump, in the spot's radii.
const LUMP_RADII: Vec2 = Vec2::new(0.8, 0.62);
const SPLAT_CENTRE: Vec2 = Vec2::new(0.0, -0.03);
const SPLAT_RADII: Vec2 = Vec2::new(0.3, 0.18);
/// The splat's scale when it appears, and what it has gained by full cover.
const SPLAT_SCALE: f32 = 0.8;
const SPLAT_SCALE_GAIN: f32 = 0.2;
/// The x and the length of each drip that runs from it.
const DRIPS: [(f32, f32); 3] = [(-0.19, 0.3), (0.02, 0.22), (0.17, 0.36)];
const DRIP_HALF_WIDTH: f32 = 0.028;
/// The drop at the end of a drip.
const DROP_RADII: Vec2 = Vec2::new(0.026, 0.034);

/// The mess on one face.
struct Mess {
    color: Srgba,
    texture: MessTexture,
    cover: f32,
}

/// A spot that has started to grow.
struct Spot {
    centre: Vec2,
    radius: f32,
    seed: Seed,
}

impl Mess {
    fn on(face: &FaceLayout) -> Option<Mess> {
        let mess = face.state.mess.filter(|mess| mess.cover > 0.0)?;
        let look = &face.rig().messes[&mess.kind];
        Some(Mess {
            color: mess.color.unwrap_or(look.color).0,
            texture: look.texture,
            cover: mess.cover,
        })
    }

    fn is_lumpy(&self) -> bool {
        self.texture == MessTexture::Lumpy
    }

    /// The share of its full area that a spot has grown to.
    fn growth(&self, spot: &MessSpot) -> f32 {
        let full_cover = spot.from_cover + SPOT_GROWTH_COVER;
        ramp(spot.from_cover, full_cover, self.cover)
    }

    fn spots(&self, face: &FaceLayout) -> Vec<Spot> {
        let seed = Seed(face.state.seed).named("mess");
        let scale = SPOT_SCALE + SPOT_SCALE_PER_COVER * self.cover;
        let mut spots = Vec::new();
        for (index, spot) in (0..).zip(&face.rig().mess_spots) {
            if self.cover > spot.from_cover {
                spots.push(Spot {
                    centre: spot.place,
                    radius: spot.size * self.growth(spot).sqrt() * scale,
                    seed: seed.at(index),
                });
            }
        }
        spots
    }
}

/// The marks of flat mess, which go on the skin under the eyes and the mouth.
pub fn smudges(face: &FaceLayout) -> Vec<Mark> {
    let mut marks = Vec::new();
    let Some(mess) = Mess::on(face).filter(|mess| !mess.is_lumpy()) else {
        return marks;
    };

    if mess.cover >= ALL_OVER_COVER.from {
        let outline = first_outline(&face.region.offset(face.figure.head_m * TINT_MARGIN));
        let opacity = TINT_OPACITY + TINT_OPACITY_GAIN * ALL_OVER_COVER.ramp(mess.cover);
        marks.push(Mark::fill(outline, mess.color.faded(opacity)));
    }
    for spot in mess.spots(face) {
        marks.extend(smudge(face, &spot, mess.color));
        if mess.texture == MessTexture::Specked {
            marks.extend((0..GRAINS_PER_SPOT).map(|index| grain(face, &spot, index, mess.color)));
        }
    }
    marks
}

fn smudge(face: &FaceLayout, spot: &Spot, color: Srgba) -> [Mark; 2] {
    let slant = direction_deg(SMUDGE_SLANT_DEG.random(spot.seed.named("slant")));
    let layer = |radii: Vec2, opacity: f32, seed: Seed| {
        let mut outline = blot(Vec2::ZERO, radii * spot.radius, seed);
        for point in &mut outline {
            *point = spot.centre + slant.rotate(*point);
        }
        Mark::fill(face.polygon(&outline), color.faded(opacity))
    };
    [
        layer(SMUDGE_RADII, SMUDGE_OPACITY, spot.seed),
        layer(CORE_RADII, CORE_OPACITY, spot.seed.named("heart")),
    ]
}

/// One speck of sand or dust. Every third is lighter than the mess, and the rest are darker.
fn grain(face: &FaceLayout, spot: &Spot, index: u32, color: Srgba) -> Mark {
    let seed = spot.seed.named("grain").at(index);
    let direction = direction_deg(seed.at(0).range(0.0, 360.0));
    let centre = spot.centre + direction * spot.radius * GRAIN_DISTANCE.random(seed.at(1));
    let outline = face.ellipse(centre, Vec2::splat(GRAIN_RADIUS.random(seed.at(2))));

    let contrast = if index.is_multiple_of(3) {
        Srgba::WHITE
    } else {
        Srgba::BLACK
    };
    let color = color.opaque().mix(contrast, GRAIN_CONTRAST);
    Mark::fill(face.polygon(&outline), color)
}

/// The translucent colour that the spot nearest the middle of the face lays over a 3D nose.
pub fn on_nose(face: &FaceLayout) -> Option<Srgba> {
    let mess = Mess::on(face)?;
    let spots = face.rig().mess_spots.iter();
    let spot = spots.min_by(|one, other| one.place.x.abs().total_cmp(&other.place.x.abs()))?;
    let opacity = if mess.is_lumpy() { 1.0 } else { NOSE_OPACITY };
    Some(mess.color.faded(mess.growth(spot) * opacity))
}

/// The region that snow or cream covers in the chart's plane, and its colour.
pub fn lumps(face: &FaceLayout) -> Option<(Region, Srgba)> {
    let mess = Mess::on(face).filter(Mess::is_lumpy)?;
    let mut outlines = Vec::new();
    for spot in mess.spots(face) {
        outlines.push(blot(spot.centre, LUMP_RADII * spot.radius, spot.seed));
    }

    if mess.cover >= ALL_OVER_COVER.from {
        let scale = SPLAT_SCALE + SPLAT_SCALE_GAIN * ALL_OVER_COVER.ramp(mess.cover);
        outlines.push(blot(
            SPLAT_CENTRE,
            SPLAT_RADII * scale,
            Seed(face.state.seed),
        ));
        for (x, length) in DRIPS {
            let end = SPLAT_CENTRE + Vec2::new(x, -length * scale);
            let middle = end.midpoint(SPLAT_CENTRE.with_x(x));
            outlines.push(face.ellipse(middle, Vec2::new(DRIP_HALF_WIDTH, length * scale / 2.0)));
            outlines.push(face.ellipse(end, DROP_RADII));
        }
    }

    let regions = outlines
        .iter()
        .map(|outline| enclosed_by(face.raised_polygon(outline, LUMP_LIFT)));
    Some((Region::union_of(regions), mess.color.opaque()))
}

/// An ellipse whose radius is varied by noise.
fn blot(centre: Vec2, radii: Vec2, seed: Seed) -> Vec<Vec2> {
    const SIDES: usize = 48;
    const LOBES: f32 = 8.0;
    /// The most that the radius varies, as a share of itself.
    const ROUGHNESS: f32 = 0.3;
    /// The noise fades in over this share of the way round from each end, so that they meet.
    const FADE_IN: Span = Span::new(0.0, 0.1);

    let mut outline = Vec::with_capacity(SIDES);
    for share in steps_before_end(SIDES) {
        let noise = seed.noise(f64::from(share * LOBES));
        let scale = 1.0 + ROUGHNESS * noise * FADE_IN.ramp(share.min(1.0 - share));
        outline.push(centre + direction_deg(share * 360.0) * radii * scale);
    }
    outline
}
