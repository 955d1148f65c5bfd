//! Draws each kind of mark from its seed, within a circle of radius 1, with y up.

use super::Coat;
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_spec::doc::{Damage, DamageKind};
use reelwright_util::math::{direction_deg, lerp, sin_deg, smoothstep, wrap_deg};
use reelwright_util::{Seed, Srgba};

const GLASS_CRACK: Srgba = Srgba::rgb(0xe4f4ff);
/// Cracks in glass catch light from every side, so they keep this much of their colour in the dark.
const GLASS_GLINT: f32 = 0.55;
const SOOT: Srgba = Srgba::rgb(0x34180e);
const HOLLOW: Srgba = Srgba::rgb(0x30244c);
const STAIN: Srgba = Srgba::rgb(0x7a4a26);

/// What a mark is drawn on.
pub(super) struct Ground {
    pub color: Srgba,
    pub ink: Srgba,
    pub upright: bool,
    pub glass: bool,
}

type Coats = Vec<(Region, Coat)>;

pub(super) fn draw(damage: &Damage, ground: &Ground) -> Coats {
    let (seed, color) = (
        Seed(damage.seed).named("mark"),
        damage.color.map(|color| color.0),
    );
    let coats = match damage.kind {
        DamageKind::Crack if ground.glass => web(seed, color.unwrap_or(GLASS_CRACK)),
        DamageKind::Crack => crack(seed, color.unwrap_or(ground.ink), ground),
        DamageKind::Scorch => scorch(seed, color.unwrap_or(SOOT), ground),
        DamageKind::Dent => dent(seed, ground),
        DamageKind::Stain => stain(seed, color.unwrap_or(STAIN), ground),
    };
    let limit = oval(Vec2::ZERO, Vec2::ONE);
    coats
        .into_iter()
        .map(|(region, coat)| (region.within(&limit), coat))
        .collect()
}

/// An outline whose distance from `centre` is a function of the angle.
fn round(centre: Vec2, corners: u32, radii: impl Fn(f32) -> Vec2) -> Region {
    let angles_deg = (0..corners).map(|corner| 360.0 * corner as f32 / corners as f32);
    Region::simple(
        angles_deg
            .map(|angle_deg| centre + direction_deg(angle_deg) * radii(angle_deg))
            .collect(),
    )
}

fn oval(centre: Vec2, radii: Vec2) -> Region {
    round(centre, 40, |_| radii)
}

/// Smooth unevenness round a circle, in about -1..1.
fn uneven(seed: Seed, angle_deg: f32, bumps: [u32; 3]) -> f32 {
    bumps
        .into_iter()
        .map(|bumps| sin_deg(angle_deg * bumps as f32 + seed.at(bumps).range(0.0, 360.0)) / 2.0)
        .sum()
}

/// A line through `points` whose half-width is a function of the share of the way along.
fn line(points: &[Vec2], half_width: impl Fn(f32) -> f32) -> Region {
    let last = points.len() - 1;
    let aside = |index: usize| {
        (points[(index + 1).min(last)] - points[index.saturating_sub(1)])
            .normalize_or_zero()
            .perp()
            * half_width(index as f32 / last as f32)
    };
    let outline = (0..=last)
        .map(|index| points[index] - aside(index))
        .chain((0..=last).rev().map(|index| points[index] + aside(index)));
    Region::enclosed(
        &[outline.collect()],
        reelwright_draw::art::FillRule::NonZero,
    )
}

/// A path that zigzags by up to `kink_deg` either side of its heading.
fn jagged(
    seed: Seed,
    from: Vec2,
    heading_deg: f32,
    length: f32,
    steps: u32,
    kink_deg: f32,
) -> Vec<Vec2> {
    let mut points = vec![from];
    for step in 0..steps {
        let (side, seed) = ([1.0, -1.0][(step + seed.0 % 2) as usize % 2], seed.at(step));
        let way = direction_deg(heading_deg + side * kink_deg * seed.at(0).range(0.25, 1.0));
        points.push(
            points[step as usize] + way * length / steps as f32 * seed.at(1).range(0.65, 1.35),
        );
    }
    points
}

/// The arms of a crack, and their lines with the forks that leave them.
fn arms(seed: Seed, count: u32, kink_deg: f32, half_width: f32) -> (Vec<Vec<Vec2>>, Region) {
    const STEPS: u32 = 6;
    let (mut arms, mut lines) = (Vec::new(), Vec::new());
    for (index, arm) in (0..count).map(|index| (index, seed.at(index))) {
        let heading_deg = seed.range(0.0, 360.0)
            + (index as f32 + arm.at(0).range(-0.3, 0.3)) * 360.0 / count as f32;
        let length = if index % 2 == 0 {
            arm.at(1).range(0.92, 1.05)
        } else {
            arm.at(1).range(0.6, 0.85)
        };
        let points = jagged(arm.at(2), Vec2::ZERO, heading_deg, length, STEPS, kink_deg);
        lines.push(line(&points, |share| {
            half_width * (1.0 - share).sqrt() * (1.0 - share / 2.0)
        }));
        for (step, side) in [(2, 1.0), (4, -1.0)]
            .into_iter()
            .filter(|(step, _)| arm.at(10 + *step as u32).unit() < 0.6)
        {
            let fork = jagged(
                arm.at(20 + step as u32),
                points[step],
                heading_deg + side * arm.at(3).range(32.0, 55.0),
                length * 0.3,
                3,
                kink_deg,
            );
            lines.push(line(&fork, |share| half_width * 0.5 * (1.0 - share)));
        }
        arms.push(points);
    }
    (arms, Region::union_of(lines))
}

/// A chip knocked out where a crack starts.
fn chip(seed: Seed, radius: f32) -> Region {
    round(Vec2::ZERO, 10, |angle_deg| {
        Vec2::splat(radius * seed.at(angle_deg as u32).range(0.45, 1.2))
    })
}

fn crack(seed: Seed, ink: Srgba, ground: &Ground) -> Coats {
    let lines = arms(seed, 5 + seed.0 % 2, 42.0, 0.045)
        .1
        .plus(&chip(seed, 0.11));
    let lip = lines.mapped(|point| point + Vec2::new(0.008, -0.016));
    vec![
        (lip, Coat::Paint(lightened(ground.color), 0.0)),
        (lines, Coat::Paint(ink, 1.0)),
    ]
}

fn web(seed: Seed, color: Srgba) -> Coats {
    let (arms, spokes) = arms(seed, 9 + seed.0 % 3, 13.0, 0.017);
    let (mut lines, mut shards) = (vec![spokes, chip(seed, 0.065)], Vec::new());
    for (index, ring) in (0..arms.len()).flat_map(|index| [1, 2, 3, 4].map(|ring| (index, ring))) {
        let (here, next, seed) = (
            &arms[index],
            &arms[(index + 1) % arms.len()],
            seed.at(100 + index as u32).at(ring as u32),
        );
        if seed.unit() < 1.1 - 0.2 * ring as f32 {
            let sag = here[ring].midpoint(next[ring]) * seed.at(0).range(0.88, 0.98);
            lines.push(line(&[here[ring], sag, next[ring]], |share| {
                lerp(0.008, 0.003, share)
            }));
            if seed.at(1).unit() < 0.4 {
                shards.push(Region::simple(vec![
                    here[ring - 1],
                    here[ring],
                    sag,
                    next[ring],
                    next[ring - 1],
                ]));
            }
        }
    }
    [(shards, color.faded(0.2)), (lines, color)]
        .map(|(regions, color)| (Region::union_of(regions), Coat::Paint(color, GLASS_GLINT)))
        .into()
}

fn scorch(seed: Seed, soot: Srgba, ground: &Ground) -> Coats {
    /// Each coat of the halo, as its radius and its opacity.
    const HALO: [(f32, f32); 5] = [
        (0.86, 0.1),
        (0.76, 0.14),
        (0.66, 0.2),
        (0.56, 0.28),
        (0.46, 0.36),
    ];
    const SPIKES: u32 = 15;
    // Soot rises, so on a wall the halo is narrow and short below, and licks upward.
    let rise = |angle_deg: f32| {
        if ground.upright {
            Vec2::new(0.78, 0.88 + 0.24 * sin_deg(angle_deg))
        } else {
            Vec2::ONE
        }
    };
    let halo = HALO.into_iter().zip(0..).map(|((radius, opacity), index)| {
        let edge = |angle_deg| {
            1.0 + 0.1 * uneven(seed, angle_deg, [3, 5, 8])
                + 0.05 * uneven(seed.at(index), angle_deg, [11, 14, 19])
        };
        (
            round(Vec2::ZERO, 120, |angle_deg| {
                rise(angle_deg) * radius * edge(angle_deg)
            }),
            Coat::Glaze(soot.faded(opacity)),
        )
    });
    let blast = |seed: Seed, valley: f32, peaks: (f32, f32)| {
        round(Vec2::ZERO, 2 * SPIKES, |angle_deg| {
            let corner = (angle_deg / 180.0 * SPIKES as f32).round() as u32;
            rise(angle_deg)
                * if corner % 2 == 1 {
                    valley * seed.at(corner).range(0.85, 1.15)
                } else {
                    seed.at(corner).range(peaks.0, peaks.1)
                }
        })
    };
    let middle = [
        (blast(seed.at(20), 0.34, (0.45, 0.85)), 0.5),
        (blast(seed.at(21), 0.24, (0.28, 0.46)), 0.9),
    ];
    halo.chain(middle.map(|(region, opacity)| (region, Coat::Glaze(soot.faded(opacity)))))
        .collect()
}

fn lightened(color: Srgba) -> Srgba {
    color.mix(Srgba::WHITE, 0.35)
}

fn dent(seed: Seed, ground: &Ground) -> Coats {
    const CREASES: u32 = 7;
    let radii =
        |angle_deg: f32| Vec2::new(0.62, 0.52) * (1.0 + 0.08 * uneven(seed, angle_deg, [2, 3, 5]));
    let (hollow, slid) = (round(Vec2::ZERO, 60, radii), |x: f32, y: f32| {
        round(Vec2::new(x, y), 60, radii)
    });
    let crease = |index: u32| {
        let seed = seed.at(10 + index);
        let angle_deg = (index as f32 + seed.at(0).range(-0.3, 0.3)) * 360.0 / CREASES as f32;
        let from = direction_deg(angle_deg) * radii(angle_deg) * seed.at(1).range(0.95, 1.1);
        line(
            &jagged(seed, from, angle_deg, seed.at(2).range(0.12, 0.24), 2, 12.0),
            |share| 0.013 * (1.0 - share),
        )
    };
    let ripple = |angle_deg: f32, out: f32| {
        let points: Vec<_> = (-5..=5)
            .map(|step| angle_deg + 6.0 * step as f32)
            .map(|at_deg| direction_deg(at_deg) * radii(at_deg) * out)
            .collect();
        line(&points, |share| 0.014 * sin_deg(180.0 * share))
    };
    let ink = (0..CREASES).map(crease).chain([
        hollow.minus(&slid(0.02, -0.025)),
        ripple(seed.range(100.0, 150.0), 1.52),
        ripple(seed.range(290.0, 330.0), 1.5),
    ]);
    vec![
        (hollow.clone(), Coat::Glaze(HOLLOW.faded(0.1))),
        (
            hollow.minus(&slid(0.16, -0.3)),
            Coat::Glaze(HOLLOW.faded(0.34)),
        ),
        (
            hollow.minus(&slid(-0.07, 0.13)),
            Coat::Paint(lightened(ground.color), 0.0),
        ),
        (Region::union_of(ink), Coat::Paint(ground.ink, 1.0)),
    ]
}

fn stain(seed: Seed, color: Srgba, ground: &Ground) -> Coats {
    const TONGUES: u32 = 7;
    let disc = |centre: Vec2, radius: f32| oval(centre, Vec2::splat(radius));
    // Each tongue's angle, its length past the pool, and its half-width in degrees. The long ones are the narrow ones.
    let tongue = |index: u32| {
        let (seed, reach) = (seed.at(10 + index), seed.at(10 + index).unit());
        (
            (index as f32 + seed.at(0).range(-0.28, 0.28)) * 360.0 / TONGUES as f32,
            lerp(0.07, 0.34, reach),
            lerp(24.0, 15.0, reach),
        )
    };
    let tongues: Vec<_> = (0..TONGUES).map(tongue).collect();
    let edge = |angle_deg: f32| {
        let out = tongues.iter().map(|&(at_deg, length, half_deg)| {
            length * smoothstep(half_deg, half_deg * 0.1, wrap_deg(angle_deg - at_deg).abs())
        });
        Vec2::splat(0.38 + 0.05 * uneven(seed, angle_deg, [1, 2, 3]) + out.sum::<f32>())
    };
    let mut splash = vec![round(Vec2::ZERO, 180, edge)];
    for (&(at_deg, length, _), seed) in tongues.iter().zip((0..).map(|index| seed.at(20 + index))) {
        let centre = direction_deg(at_deg + seed.at(0).range(-9.0, 9.0))
            * (0.5 + length + seed.at(1).range(0.0, 0.1));
        splash.push(disc(centre, seed.at(2).range(0.02, 0.06)));
    }
    // A drip is pinched in the middle, and swells to a drop at its end.
    for (x, length) in [
        (-0.17, seed.at(30).range(0.58, 0.7)),
        (0.13, seed.at(31).range(0.8, 0.92)),
    ]
    .into_iter()
    .filter(|_| ground.upright)
    {
        let points: Vec<_> = (0..=12)
            .map(|step| Vec2::new(x, -lerp(0.15, length, step as f32 / 12.0)))
            .collect();
        let waist = |share: f32| {
            0.026
                + 0.13 * (1.0 - share) * (1.0 - share) * (1.0 - share)
                + 0.018 * share * share * share
        };
        splash.extend([line(&points, waist), disc(points[12], 0.045)]);
    }
    let splash = Region::union_of(splash);
    let wet = splash.within(&splash.mapped(|point| point + Vec2::new(-0.012, 0.028)));
    let rim = color.mix(Srgba::BLACK.faded(color.alpha()), 0.25);
    vec![
        (splash.minus(&wet), Coat::Paint(rim, 0.0)),
        (wet, Coat::Paint(color, 0.0)),
    ]
}
