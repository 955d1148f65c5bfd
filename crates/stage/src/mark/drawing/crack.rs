//! Draws cracks: jagged, forking *arms* that run out from a chip at the point of impact.
//!
//! A crack in a wall has a few thick arms. One in glass has many thin, straighter arms, which rings
//! of finer cracks join into a web. Lengths are in units of the whole drawing's radius, with y up.

use super::layer::{Layer, Substrate};
use super::shapes::{Zigzag, blob, spaced_angle_deg, tapered_line};
use crate::ranges::{FULL_TURN_DEG, along, pick};
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_util::{Seed, Srgba};
use std::ops::Range;

/// How cracks run in one material.
struct Pattern {
    arm_count: Range<u32>,
    /// The most that a step of an arm turns from the arm's heading.
    kink_deg: f32,
    /// Half the width of an arm at its root.
    half_width: f32,
    chip_radius: f32,
}

const WALL: Pattern = Pattern {
    arm_count: 5..7,
    kink_deg: 42.0,
    half_width: 0.045,
    chip_radius: 0.11,
};
const GLASS: Pattern = Pattern {
    arm_count: 9..12,
    kink_deg: 13.0,
    half_width: 0.017,
    chip_radius: 0.065,
};

const CHIP_CORNERS: u32 = 10;
const CHIP_VARIATION: Range<f32> = 0.45..1.2;

const ARM_STEPS: u32 = 6;
/// How far an arm is from its even place round the circle, as a fraction of the arms' spacing.
const ARM_NUDGE: Range<f32> = -0.3..0.3;
/// Long and short arms alternate.
const LONG_ARM: Range<f32> = 0.92..1.05;
const SHORT_ARM: Range<f32> = 0.6..0.85;

/// The steps after which an arm may fork, with 1 for a fork to the left and -1 for the right.
const FORKS: [(u32, f32); 2] = [(2, 1.0), (4, -1.0)];
const FORK_CHANCE: f32 = 0.6;
const FORK_ANGLE_DEG: Range<f32> = 32.0..55.0;
const FORK_STEPS: u32 = 3;
/// A fork's length and width, as fractions of its arm's.
const FORK_LENGTH: f32 = 0.3;
const FORK_WIDTH: f32 = 0.5;

/// In a wall, a pale copy of the crack shows at this offset, as its lower lip catches the light.
const LIP_OFFSET: Vec2 = Vec2::new(0.008, -0.016);

/// In glass, the nth ring joins the ends of the nth steps of neighbouring arms.
const RINGS: Range<usize> = 1..5;
/// The chance that a ring joins two arms falls with each ring outward.
const RING_CHANCE: f32 = 1.1;
const RING_CHANCE_FALL: f32 = 0.2;
/// How far out the middle of a ring's span is, as a fraction of where a straight span would be.
const RING_SAG: Range<f32> = 0.88..0.98;
/// Half the width of a ring's span, which tapers from one arm to the next.
const RING_HALF_WIDTH: Range<f32> = 0.008..0.003;
/// The chance that the shard inside a span of a ring is frosted, and how opaque it then is.
const FROST_CHANCE: f32 = 0.4;
const FROST_OPACITY: f32 = 0.2;
/// Cracks in glass catch light from every side, so they keep this much of their colour in the dark.
const GLASS_EMISSIVE: f32 = 0.55;

/// A crack in anything opaque.
pub(super) fn in_wall(seed: Seed, color: Srgba, substrate: &Substrate) -> Vec<Layer> {
    let crack = Arms::new(seed, &WALL).region.union(&chip(seed, &WALL));
    let lip = crack.mapped(|point| point + LIP_OFFSET);
    vec![
        Layer::lit(lip, substrate.highlight()),
        Layer::ink(crack, color),
    ]
}

/// A web of cracks in glass.
pub(super) fn in_glass(seed: Seed, color: Srgba) -> Vec<Layer> {
    let Arms { paths, region } = Arms::new(seed, &GLASS);
    let mut cracks = vec![region, chip(seed, &GLASS)];
    let mut frosted = Vec::new();
    for (index, arm) in paths.iter().enumerate() {
        let next = &paths[(index + 1) % paths.len()];
        for ring in RINGS {
            let seed = seed.at(100 + index as u32).at(ring as u32);
            if seed.unit() >= RING_CHANCE - RING_CHANCE_FALL * ring as f32 {
                continue;
            }
            let middle = arm[ring].midpoint(next[ring]) * pick(seed.at(0), RING_SAG);
            let span = [arm[ring], middle, next[ring]];
            cracks.push(tapered_line(&span, |fraction| {
                along(RING_HALF_WIDTH, fraction)
            }));

            if seed.at(1).unit() < FROST_CHANCE {
                let shard = vec![arm[ring - 1], arm[ring], middle, next[ring], next[ring - 1]];
                frosted.push(Region::from_simple_outline(shard));
            }
        }
    }
    vec![
        Layer::glowing(
            Region::union_of(frosted),
            color.faded(FROST_OPACITY),
            GLASS_EMISSIVE,
        ),
        Layer::glowing(Region::union_of(cracks), color, GLASS_EMISSIVE),
    ]
}

/// The ragged piece that is knocked out where a crack starts.
fn chip(seed: Seed, pattern: &Pattern) -> Region {
    blob(Vec2::ZERO, CHIP_CORNERS, |angle_deg| {
        Vec2::splat(pattern.chip_radius * pick(seed.at(angle_deg as u32), CHIP_VARIATION))
    })
}

/// All the arms of one crack.
struct Arms {
    /// The centre line of each arm, in order round the circle.
    paths: Vec<Vec<Vec2>>,
    /// The area that the arms and their forks cover.
    region: Region,
}

impl Arms {
    fn new(seed: Seed, pattern: &Pattern) -> Arms {
        let count = pattern.arm_count.start + seed.0 % pattern.arm_count.len() as u32;
        let first_heading_deg = pick(seed, FULL_TURN_DEG);

        let mut paths = Vec::new();
        let mut lines = Vec::new();
        for index in 0..count {
            let seed = seed.at(index);
            let turn_deg = spaced_angle_deg(index, count, pick(seed.at(0), ARM_NUDGE));
            let arm = Zigzag {
                start: Vec2::ZERO,
                heading_deg: first_heading_deg + turn_deg,
                length: pick(
                    seed.at(1),
                    if index % 2 == 0 { LONG_ARM } else { SHORT_ARM },
                ),
                steps: ARM_STEPS,
                kink_deg: pattern.kink_deg,
            };
            let path = arm.points(seed.at(2));

            // The square root keeps the tip from thinning to a hair long before its end.
            lines.push(tapered_line(&path, |fraction| {
                pattern.half_width * (1.0 - fraction).sqrt() * (1.0 - fraction / 2.0)
            }));
            lines.extend(forks(seed, &arm, &path, pattern));
            paths.push(path);
        }
        Arms {
            paths,
            region: Region::union_of(lines),
        }
    }
}

/// The forks of an arm whose centre line is `path`.
fn forks(seed: Seed, arm: &Zigzag, path: &[Vec2], pattern: &Pattern) -> Vec<Region> {
    let mut lines = Vec::new();
    for (step, side) in FORKS {
        if seed.at(10 + step).unit() < FORK_CHANCE {
            let fork = Zigzag {
                start: path[step as usize],
                heading_deg: arm.heading_deg + side * pick(seed.at(3), FORK_ANGLE_DEG),
                length: arm.length * FORK_LENGTH,
                steps: FORK_STEPS,
                kink_deg: pattern.kink_deg,
            };
            let half_width = |fraction: f32| pattern.half_width * FORK_WIDTH * (1.0 - fraction);
            lines.push(tapered_line(&fork.points(seed.at(20 + step)), half_width));
        }
    }
    lines
}
