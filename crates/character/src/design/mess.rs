//! What gets on a face. It spreads from the cheeks to the nose, the forehead and the chin as its cover grows.

use super::pen::Mark;
use super::shape::{inside, shares};
use super::visage::Visage;
use crate::rig::{HEAD, MessTexture};
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_util::math::{direction_deg, ramp};
use reelwright_util::{Seed, Srgba};

/// From this cover a smudge washes over the whole face, and lumps become a splat.
const ALL_OVER_FROM: f32 = 0.7;
/// How much more cover a spot takes to reach its full size.
const GROWTH: f32 = 0.3;
/// How far snow and cream stand off the face, in heads.
pub const LUMP_LIFT: f32 = 0.03;

/// The mess's colour, texture and cover.
fn mess(head: &Visage) -> Option<(Srgba, MessTexture, f32)> {
    let state = head.state.mess.filter(|mess| mess.cover > 0.0)?;
    let kind = &HEAD.messes[&state.kind];
    Some((
        state.color.unwrap_or(kind.color).0,
        kind.texture,
        state.cover,
    ))
}

/// Each spot that has started: its middle and its radius on the flat face.
fn spots(head: &Visage, cover: f32) -> impl Iterator<Item = (Vec2, f32, Seed)> {
    let seed = Seed(head.state.seed).named("mess");
    let started = HEAD
        .mess_spots
        .iter()
        .zip(0..)
        .filter(move |(spot, _)| cover > spot.2);
    started.map(move |(&(centre, radius, from), index)| {
        (
            centre,
            radius * ramp(from, from + GROWTH, cover).sqrt() * (0.95 + 0.75 * cover),
            seed.at(index),
        )
    })
}

/// An uneven round shape on the flat face.
fn blot(centre: Vec2, radii: Vec2, seed: Seed) -> Vec<Vec2> {
    const LOBES: f32 = 8.0;
    // The noise is faded to nothing at the join, so that the outline closes.
    let swell = |share: f32| {
        1.0 + 0.3 * seed.noise(f64::from(share * LOBES)) * ramp(0.0, 0.1, share.min(1.0 - share))
    };
    shares(48)
        .take(48)
        .map(|share| centre + direction_deg(share * 360.0) * radii * swell(share))
        .collect()
}

/// Soot, dust, sand, mud and paint, which lie on the skin under the eyes and the mouth.
pub fn smudges(head: &Visage) -> Vec<Mark> {
    const GRAINS_PER_SPOT: u32 = 9;
    let Some((color, texture, cover)) = mess(head).filter(|mess| mess.1 != MessTexture::Lumpy)
    else {
        return Vec::new();
    };
    let mut marks = Vec::new();
    if cover >= ALL_OVER_FROM {
        let face = head
            .region
            .grown(head.size_m * 0.2)
            .outlines()
            .first()
            .cloned()
            .unwrap_or_default();
        marks.push(Mark::Patch(
            face,
            color.faded(0.25 + 0.3 * ramp(ALL_OVER_FROM, 1.0, cover)),
        ));
    }
    for (centre, radius, seed) in spots(head, cover) {
        // A faint smear with a thicker heart, wiped on at a slant.
        let slant = direction_deg(seed.named("slant").range(-30.0, 30.0));
        for (radii, opacity, seed) in [
            (Vec2::new(1.3, 0.85), 0.45, seed),
            (Vec2::new(0.95, 0.45), 0.7, seed.named("heart")),
        ] {
            let outline: Vec<_> = blot(Vec2::ZERO, radii * radius, seed)
                .into_iter()
                .map(|point| centre + slant.rotate(point))
                .collect();
            marks.push(Mark::Patch(head.patch(&outline), color.faded(opacity)));
        }
        for (index, seed) in (0..GRAINS_PER_SPOT)
            .filter(|_| texture == MessTexture::Specked)
            .map(|index| (index, seed.named("grain").at(index)))
        {
            let place = centre
                + direction_deg(seed.at(0).range(0.0, 360.0)) * radius * seed.at(1).range(0.2, 1.3);
            let grain = color.opaque().mix(
                if index % 3 == 0 {
                    Srgba::WHITE
                } else {
                    Srgba::BLACK
                },
                0.45,
            );
            marks.push(Mark::Patch(
                head.patch(&head.ellipse(place, Vec2::splat(seed.at(2).range(0.004, 0.009)))),
                grain,
            ));
        }
    }
    marks
}

/// What has spread to the nose, as one wash.
pub fn on_nose(head: &Visage) -> Option<Srgba> {
    let (color, texture, cover) = mess(head)?;
    let (.., from) = HEAD
        .mess_spots
        .iter()
        .min_by(|a, b| a.0.x.abs().total_cmp(&b.0.x.abs()))?;
    Some(color.faded(
        ramp(*from, from + GROWTH, cover)
            * if texture == MessTexture::Lumpy {
                1.0
            } else {
                0.6
            },
    ))
}

/// Snow and cream, which sit on top of everything.
pub fn lumps(head: &Visage) -> Option<(Region, Srgba)> {
    /// The splat's middle and radii, and each drip's place across the face and its length.
    const SPLAT: [Vec2; 2] = [Vec2::new(0.0, -0.03), Vec2::new(0.3, 0.18)];
    const DRIPS: [(f32, f32); 3] = [(-0.19, 0.3), (0.02, 0.22), (0.17, 0.36)];
    let (color, _, cover) = mess(head).filter(|mess| mess.1 == MessTexture::Lumpy)?;
    let mut shapes: Vec<_> = spots(head, cover)
        .map(|(centre, radius, seed)| blot(centre, Vec2::new(0.8, 0.62) * radius, seed))
        .collect();
    if cover >= ALL_OVER_FROM {
        let grown = 0.8 + 0.2 * ramp(ALL_OVER_FROM, 1.0, cover);
        shapes.push(blot(SPLAT[0], SPLAT[1] * grown, Seed(head.state.seed)));
        for (across, length) in DRIPS {
            let end = SPLAT[0] + Vec2::new(across, -length * grown);
            shapes.extend([
                head.ellipse(
                    end.midpoint(SPLAT[0].with_x(across)),
                    Vec2::new(0.028, length * grown / 2.0),
                ),
                head.ellipse(end, Vec2::new(0.026, 0.034)),
            ]);
        }
    }
    let region = Region::union_of(
        shapes
            .iter()
            .map(|shape| inside(head.plate(shape, LUMP_LIFT))),
    );
    Some((region, color.opaque()))
}
