//! Takes a backing colour out of a picture.
//!
//! A pixel on a soft edge is a mix of the backing and the subject. Fading it by its distance from the backing would
//! leave the backing's share in its colour, as a fringe. So the subject's own colour is looked for a little further in,
//! and the pixel is unmixed into that colour and an alpha.

use glam::{IVec2, Vec3};
use reelwright_draw::Picture;
use reelwright_spec::doc::KeySettings;
use reelwright_util::math::smoothstep;
use reelwright_util::{PremulRgba, Srgba};

/// Any pixel this near the backing may be a mix. One further in is, only if it is tinged with the backing's hue or is
/// still on the way from the backing to its neighbour's colour.
const EDGE_PX: u8 = 2;
/// The widest soft edge that is followed.
const WIDEST_PX: u8 = 64;
/// A pixel is a mix of two colours if it is within this of the line between them.
const OFF_LINE: f32 = 0.06;
/// A neighbour that makes up more of a pixel than this is only the same colour, shaded.
const LEAST_STEP: f32 = 0.97;
const NEIGHBOURS: [IVec2; 8] = [
    IVec2::X,
    IVec2::Y,
    IVec2::NEG_X,
    IVec2::NEG_Y,
    IVec2::ONE,
    IVec2::NEG_ONE,
    IVec2::new(1, -1),
    IVec2::new(-1, 1),
];

struct Keyer<'a> {
    source: &'a Picture,
    backing: Vec3,
}

fn rgb_of(color: Srgba) -> Vec3 {
    Vec3::from_slice(&color.0.map(f32::from)) / 255.0
}

/// Scaled so that black is 1 from white.
fn distance(a: Vec3, b: Vec3) -> f32 {
    (a.distance_squared(b) / 3.0).sqrt()
}

impl Keyer<'_> {
    fn color(&self, at: IVec2) -> Vec3 {
        let pixel = self.source.clamped(at.x, at.y);
        if pixel.0[3] == 0 {
            self.backing
        } else {
            rgb_of(pixel.straight())
        }
    }

    /// How far a pixel is from the backing.
    fn gap(&self, at: IVec2) -> f32 {
        distance(self.color(at), self.backing)
    }

    /// How far the backing's strong channels stand above its weak ones in a colour: 1 as in the backing itself.
    fn tinge(&self, color: Vec3) -> f32 {
        /// A backing with less between its channels than this has no hue to look for.
        const LEAST_LEAD: f32 = 0.2;
        let is_strong = self.backing.cmpgt(Vec3::splat(
            (self.backing.min_element() + self.backing.max_element()) / 2.0,
        ));
        let lead = |color| {
            Vec3::select(is_strong, color, Vec3::ONE).min_element()
                - Vec3::select(is_strong, Vec3::ZERO, color).max_element()
        };
        if is_strong.any() && lead(self.backing) > LEAST_LEAD {
            (lead(color) / lead(self.backing)).clamp(0.0, 1.0)
        } else {
            0.0
        }
    }

    /// How much of `subject` there is in `mix`, if the rest of it is the backing.
    fn share_of(&self, subject: Vec3, mix: Vec3) -> Option<f32> {
        let way = subject - self.backing;
        let share = (mix - self.backing).dot(way) / way.length_squared();
        (distance(self.backing + way * share, mix) <= OFF_LINE).then_some(share)
    }

    /// The subject's colour at an edge, and its share of the pixel.
    fn unmixed(&self, start: IVec2) -> (Vec3, f32) {
        let (mix, mut at, mut found) = (self.color(start), start, None);
        for step in 0..WIDEST_PX {
            let uphill = NEIGHBOURS
                .map(|step| at + step)
                .into_iter()
                .max_by(|a, b| self.gap(*a).total_cmp(&self.gap(*b)));
            let goes_on = step < EDGE_PX
                || self.tinge(self.color(at)) > 0.0
                || found.is_some_and(|(_, share)| share < 1.0);
            let Some(next) =
                uphill.filter(|&next| goes_on && self.gap(next) > self.gap(at) + 1.0 / 255.0)
            else {
                break;
            };
            found = self
                .share_of(self.color(next), mix)
                .map(|share| (self.color(next), share))
                .or(found);
            at = next;
        }
        // Something too thin to have an inside, such as a hair, is taken to have none of the backing's hue.
        found.unwrap_or_else(|| {
            let tinge = self.tinge(mix);
            (
                (mix - self.backing * tinge) / (1.0 - tinge).max(1e-3),
                1.0 - tinge,
            )
        })
    }
}

pub fn key_out(picture: &mut Picture, settings: &KeySettings) {
    let source = picture.clone();
    let (keyer, size) = (
        Keyer {
            source: &source,
            backing: rgb_of(settings.color.0),
        },
        IVec2::new(source.size.width as i32, source.size.height as i32),
    );
    let (place_of, all) = (
        |at: IVec2| at.y as usize * size.x as usize + at.x as usize,
        || (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y))),
    );
    let around = |at: IVec2| {
        NEIGHBOURS
            .map(|step| at + step)
            .into_iter()
            .filter(|near| near.min_element() >= 0 && near.cmplt(size).all())
    };
    // Edges are found ring by ring, working in from the backing for as long as the colour keeps leaving it.
    let mut is_reached: Vec<_> = all()
        .map(|at| keyer.gap(at) <= settings.tolerance)
        .collect();
    let mut ring: Vec<_> = all()
        .filter(|&at| {
            is_reached[place_of(at)] && around(at).any(|near| !is_reached[place_of(near)])
        })
        .collect();
    for depth in 0..WIDEST_PX {
        for at in std::mem::take(&mut ring) {
            for near in around(at).filter(|&near| keyer.gap(near) > keyer.gap(at)) {
                let is_mixed = || {
                    keyer
                        .share_of(keyer.color(near), keyer.color(at))
                        .is_some_and(|share| share < LEAST_STEP)
                };
                if (depth < EDGE_PX || keyer.tinge(keyer.color(at)) > 0.0 || is_mixed())
                    && !std::mem::replace(&mut is_reached[place_of(near)], true)
                {
                    ring.push(near);
                }
            }
        }
    }
    for (at, pixel) in all().zip(&mut picture.pixels) {
        let gap = keyer.gap(at);
        let kept = if gap <= settings.tolerance {
            0.0
        } else {
            smoothstep(
                settings.tolerance,
                settings.tolerance + settings.softness,
                gap,
            )
        };
        if kept == 0.0 {
            *pixel = PremulRgba::CLEAR;
        } else if is_reached[place_of(at)] || kept < 1.0 {
            let (color, share) = if is_reached[place_of(at)] {
                keyer.unmixed(at)
            } else {
                (keyer.color(at), 1.0)
            };
            let straight = color
                .extend(share * kept * pixel.straight().alpha())
                .clamp(glam::Vec4::ZERO, glam::Vec4::ONE);
            *pixel = Srgba(
                straight
                    .to_array()
                    .map(|channel| (channel * 255.0 + 0.5) as u8),
            )
            .premultiplied();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_spec::value::Color;
    use reelwright_util::SizePx;

    fn keyed(row: impl Iterator<Item = Srgba>, backing: u32) -> Vec<Srgba> {
        let pixels: Vec<_> = row.map(Srgba::premultiplied).collect();
        let mut picture = Picture {
            size: SizePx::new(pixels.len() as u32, 1),
            pixels,
        };
        key_out(
            &mut picture,
            &KeySettings {
                color: Color::rgb(backing),
                ..KeySettings::default()
            },
        );
        picture
            .pixels
            .iter()
            .map(|pixel| pixel.straight())
            .collect()
    }

    #[test]
    fn a_soft_edge_becomes_the_subjects_colour_and_an_alpha() {
        for (backing, subject) in [
            (0x00ff00, 0xff0000),
            (0x00ff00, 0xffffff),
            (0x00b140, 0x201028),
            (0xff00ff, 0xffe040),
            (0x0000ff, 0xe0a080),
        ] {
            for width in [2, 5, 24] {
                let shares: Vec<_> = (-3..width + 4)
                    .map(|x| (x as f32 / width as f32).clamp(0.0, 1.0))
                    .collect();
                let row = keyed(
                    shares
                        .iter()
                        .map(|&share| Srgba::rgb(backing).mix(Srgba::rgb(subject), share)),
                    backing,
                );
                for (found, share) in row.into_iter().zip(shares) {
                    let case =
                        format!("{subject:06x} on {backing:06x} over {width}, at {share}: {found}");
                    let is_true = distance(rgb_of(found), rgb_of(Srgba::rgb(subject))) < 0.03;
                    assert!(found.alpha() < 0.1 || is_true, "{case}");
                    assert!(
                        !is_true
                            || !(0.5..).contains(&share)
                            || (found.alpha() - share).abs() < 0.03,
                        "{case}"
                    );
                }
            }
        }
    }

    #[test]
    fn an_inked_subject_keeps_its_line_and_its_own_greens() {
        let colors = [
            0x00ff00, 0x00ff00, 0x000000, 0xffffff, 0xffffff, 0x208030, 0x208030, 0x000000,
            0x00ff00,
        ]
        .map(Srgba::rgb);
        let row = keyed(colors.into_iter(), 0x00ff00);
        assert_eq!(
            (&row[2..8], row[1].alpha(), row[8].alpha()),
            (&colors[2..8], 0.0, 0.0)
        );
    }
}
