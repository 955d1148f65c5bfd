//! Hair: a shell round the skull that is cut along the hairline, and clumps, curls and tails that stand out of it.

use super::Piece;
use super::head::{Covering, Head};
use super::rings::round_lumps;
use super::surface::Surface;
use super::unrolled::{BEYOND, Unrolled};
use crate::Figure;
use crate::design::chart::Chart;
use crate::design::curve::steps;
use crate::design::hair::{LIFT, PosedHair};
use crate::design::mark::Mark;
use crate::design::part::Part;
use glam::{Vec2, Vec3};
use reelwright_spec::doc::rig::{Ellipsoid, Tuft};
use reelwright_util::math::{lerp, ramp, smoothstep, yaw_deg_of};

/// Hair takes more shadow than the face under it.
const HAIR_WRAP: f32 = 0.12;
/// From the hairline the mass swells to its full size over this many heads.
const SWELL: f32 = 0.17;
/// The skull as one lump, which no hair is smaller than.
const CRANIUM: Ellipsoid = Ellipsoid::new(Vec3::new(0.0, 0.1, -0.03), Vec3::new(0.36, 0.425, 0.4));

pub fn covers_ears(figure: &Figure) -> bool {
    figure.rig.hair[&figure.head.hair].hangs
}

/// The height of a line right round the head, with its points and notches averaged away.
pub fn level_at(line: &[Vec2], round_deg: f32) -> f32 {
    let height = |round_deg: f32| {
        let next = line
            .iter()
            .position(|place| place.x > round_deg)
            .unwrap_or(line.len() - 1)
            .max(1);
        lerp(
            line[next - 1].y,
            line[next].y,
            ramp(line[next - 1].x, line[next].x, round_deg),
        )
    };
    steps(6)
        .map(|share| height(round_deg + lerp(-18.0, 18.0, share)).max(-0.7))
        .sum::<f32>()
        / 7.0
}

pub fn build(head: &Head, hat: Option<&Covering>, pieces: &mut Vec<Piece>) -> Option<Covering> {
    let (figure, pen, visage) = (head.sitting.figure, &head.sitting.pen, &head.visage);
    let posed = PosedHair::new(visage)?;
    let (style, lumps, hairline) = (posed.style, &posed.mass, posed.hairline.clone());
    // The rings of short hair must reach down to the nape.
    let nape = Ellipsoid::new(Vec3::new(0.0, -0.3, 0.0), Vec3::splat(0.1));
    let chart = head.skull.through(round_lumps(
        head.frame(),
        &[&lumps[..], &[CRANIUM, nape]].concat(),
        pen.resolution,
    ));
    let edge = figure
        .outfit
        .outermost(|kind| kind.is_hat())
        .map(|worn| visage.spline(&worn.design.edge, false));
    let levels: Vec<_> = steps(chart.columns)
        .map(|share| lerp(-180.0, 180.0, share))
        .map(|round_deg| {
            (
                level_at(&hairline, round_deg),
                edge.as_ref()
                    .map_or(BEYOND, |edge| level_at(edge, round_deg)),
            )
        })
        .collect();
    let surface = Surface::moulded(&chart, |place, centre_m, point_m| {
        let (hairline, hat) =
            levels[((place.x / 360.0 + 0.5) * chart.columns as f32).round() as usize];
        let skin_m = head.skull.point_m(place, LIFT * figure.head_m);
        let (outward, radius_m) = (point_m - centre_m).normalize_and_length();
        let clear = smoothstep(
            -0.03,
            0.03,
            (radius_m - (skin_m - centre_m).dot(outward)) / figure.head_m,
        );
        let swollen = |height: f32| {
            let rest = 1.0 - ramp(-0.04, SWELL, height);
            1.0 - rest * rest
        };
        // Only where there is a skull can it lie on one.
        let off_skull = smoothstep(0.44, 0.5, place.y).max(if style.hangs {
            smoothstep(0.22, -0.1, place.y)
        } else {
            0.0
        });
        skin_m.lerp(
            point_m,
            (clear * swollen(place.y - hairline)).max(off_skull) * swollen(hat - place.y - 0.05),
        )
    });
    let mut region = chart
        .stretch(-BEYOND, BEYOND)
        .minus(&chart.region_below(&hairline, 0.0));
    let lift_m = Vec2::Y * figure.head_m * 0.08;
    let casts = hat.map(|hat| {
        hat.region
            .mapped(|spot_m| spot_m + head.sitting.cast_m(figure.head_m * 0.05))
    });
    region = hat.map_or(region.clone(), |hat| {
        region.minus(&hat.region.mapped(|spot_m| spot_m + lift_m))
    });

    let ink = pen.ink(figure.hair);
    let strands = style
        .strands
        .iter()
        .flat_map(|strand| chart.polyline(&visage.spline(strand, false), 0.0));
    let mut marks = posed.sheen(&chart, yaw_deg_of(visage.toward_viewer));
    marks.extend(strands.map(|strand| Mark::brush(strand, pen.width_m * 1.1, ink)));
    let piece = |surface: Surface| Piece {
        wrap: HAIR_WRAP,
        ..head.rounded(Part::Hair, surface, figure.hair)
    };
    let (trim, lining) = (Some(region.clone()), Some(figure.hair));
    pieces.push(Piece {
        trim,
        lining,
        marks,
        casts: casts.into_iter().collect(),
        ..piece(surface)
    });

    let shows = |point: Vec3| {
        edge.as_ref()
            .is_none_or(|edge| point.y < level_at(edge, yaw_deg_of(point)) - 0.08)
    };
    let tuft = |clump: &Tuft| {
        let rows = pen.resolution.columns(figure.head_m * 0.1).min(20);
        let balls = steps(rows).map(|t| posed.tuft_ball(clump, t));
        head.sitting.sausage(balls.map(|ball| {
            (
                head.frame().transform_point3(ball.centre),
                ball.radii.x.max(0.004) * figure.head_m,
            )
        }))
    };
    pieces.extend(
        style
            .tufts
            .iter()
            .filter(|clump| shows(clump.path[0]))
            .map(tuft)
            .map(piece),
    );
    for centre in posed
        .curls()
        .iter()
        .map(|curl| curl.centre)
        .filter(|centre| shows(*centre))
    {
        let curl = Surface::hull(
            head.frame(),
            &[Ellipsoid::new(centre, Vec3::splat(style.curl_radius))],
            pen.resolution,
        );
        pieces.push(piece(curl));
    }
    for tail in style.tails.iter().filter(|tail| shows(tail.path[2])) {
        // A bun is too stout to be a tube.
        let tail = if tail.path[0].distance(tail.path[2]) < 2.0 * tail.radii[1] {
            let balls: Vec<_> = steps(4).map(|t| posed.tuft_ball(tail, t)).collect();
            Surface::ringed(&Unrolled::new(
                round_lumps(head.frame(), &balls, pen.resolution),
                figure.head_m,
                pen.resolution,
            ))
        } else {
            tuft(tail)
        };
        let (root, tip) = (
            tail.knots[0].place.y,
            tail.knots[tail.knots.len() - 1].place.y,
        );
        let strand = |index: u32| {
            let along = |share: f32| {
                lerp(
                    root,
                    tip,
                    lerp(
                        0.15 + 0.1 * (index % 3) as f32,
                        0.8 + 0.1 * (index % 2) as f32,
                        share,
                    ),
                )
            };
            let spot_m = |share: f32| {
                Vec2::new(index as f32 * 58.0 - 165.0 + 24.0 * share, along(share)) * tail.scale_m
            };
            Mark::brush(steps(10).map(spot_m).collect(), pen.width_m * 1.1, ink)
        };
        pieces.push(Piece {
            marks: (0..6).map(strand).collect(),
            wrap: HAIR_WRAP,
            ..Piece::new(Part::Hair, tail, figure.hair)
        });
    }
    // Hair that hangs stands clear of the cheeks, so less of the face is behind it than of its own chart.
    let spread = Vec2::new(if style.hangs { 1.35 } else { 1.0 }, 1.0);
    Some(Covering {
        chart,
        region: region.mapped(|spot_m| spot_m * spread),
    })
}
