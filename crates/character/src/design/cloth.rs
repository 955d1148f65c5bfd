//! What is printed, sewn and worn on to cloth.

use super::chart::Chart;
use super::pen::{Mark, Pen};
use super::shape::{Fineness, inside, shares};
use crate::Figure;
use crate::outfit::Worn;
use crate::rig::{Condition, CurvePoint, DetailShape, Tone, WARDROBE};
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_spec::doc::Pattern;
use reelwright_util::math::lerp;
use reelwright_util::{Seed, Srgba};

/// The distance at which a pattern repeats.
const REPEAT_M: f32 = 0.085;
/// Bounds the marks on a giant.
const MOST_REPEATS: f32 = 24.0;
const METAL: Srgba = Srgba::rgb(0xe8c15a);
const GRIME: Srgba = Srgba::rgb(0x4a3a34);

/// A garment's pattern and its wear, on a chart whose places are `unit_m` long.
pub fn weave(worn: &Worn, chart: &impl Chart, unit_m: f32, seed: Seed, pen: &Pen) -> Vec<Mark> {
    let (first, last) = (
        chart.rings()[0].at,
        chart.rings()[chart.rings().len() - 1].at,
    );
    let radius_m = chart
        .rings()
        .iter()
        .map(|ring| ring.side_m.length())
        .fold(0.0, f32::max);
    let (rise, columns) = (
        (REPEAT_M / unit_m).max(1.0 / MOST_REPEATS),
        (6.0 * radius_m / REPEAT_M).round().clamp(4.0, MOST_REPEATS),
    );
    let rows = || {
        ((first / rise).floor() as i32 - 1..=(last / rise).ceil() as i32)
            .map(|row| (row, row as f32 * rise))
    };
    let round_deg = |count: f32| {
        (0..count as u32).map(move |column| (column as f32 + 0.5) * 360.0 / count - 180.0)
    };
    let upright = |round_deg: f32| {
        [
            Vec2::new(round_deg, first - rise),
            Vec2::new(round_deg, last + rise),
        ]
    };
    let spot = |place: Vec2, size_m: f32| {
        let radii = Vec2::new(
            (size_m / chart.ring_at(place.y).side_m.length().max(size_m)).to_degrees(),
            size_m / unit_m,
        );
        chart.patch(&pen.fine.ellipse(place, radii, size_m))
    };
    let mut marks = Vec::new();
    match worn.pattern {
        None => {}
        Some(Pattern::Stripes) => marks
            .extend(rows().map(|(_, at)| Mark::Patch(chart.band(at, at + rise * 0.45), worn.trim))),
        Some(Pattern::Pinstripes) => {
            let lines =
                round_deg(2.0 * columns).flat_map(|round_deg| chart.line(&upright(round_deg), 0.0));
            marks.extend(lines.map(|line| Mark::Seam(line, REPEAT_M * 0.07, worn.trim)));
        }
        Some(Pattern::Checks) => {
            let thread = worn.trim.faded(0.55);
            marks
                .extend(rows().map(|(_, at)| Mark::Patch(chart.band(at, at + rise * 0.4), thread)));
            for [foot, top] in round_deg(columns).map(upright) {
                let width = Vec2::X * 144.0 / columns;
                marks.extend(
                    chart
                        .patch(&[foot, top, top + width, foot + width])
                        .into_iter()
                        .map(|outline| Mark::Patch(outline, thread)),
                );
            }
        }
        Some(Pattern::Dots) => {
            let places = rows().flat_map(|(row, at)| {
                round_deg(columns)
                    .map(move |deg| Vec2::new(deg + (row & 1) as f32 * 180.0 / columns, at))
            });
            let near = places.filter(|place| chart.aside_deg(*place).abs() < 90.0);
            marks.extend(
                near.flat_map(|place| spot(place, REPEAT_M * 0.17))
                    .map(|outline| Mark::Patch(outline, worn.trim)),
            );
        }
    }
    // Wear starts as stains and scuffs, and from halfway is patched.
    let flaws = (worn.wear * 30.0 * radius_m.sqrt() * (last - first) * unit_m)
        .ceil()
        .min(MOST_REPEATS) as u32;
    for (index, seed) in (0..flaws).map(|index| (index, seed.named("wear").at(index))) {
        let place = Vec2::new(
            (index as f32 * 137.5 + 25.0) % 360.0 - 30.0,
            lerp(first, last, seed.at(0).range(0.2, 0.8)),
        );
        let size_m = REPEAT_M * seed.at(1).range(0.25, 0.42);
        let size = Vec2::new(
            (size_m / radius_m.max(size_m)).to_degrees(),
            size_m / unit_m,
        );
        let stitch = |from: Vec2, to: Vec2| {
            chart.line(
                &[
                    place + from * size,
                    place + from.midpoint(to) * size,
                    place + to * size,
                ],
                0.0,
            )
        };
        let lines = if seed.named("patch").unit() < worn.wear - 0.25 && worn.wear >= 0.5 {
            let corners = [(-1.0, -0.85), (0.9, -1.0), (1.0, 0.9), (-0.85, 1.0)]
                .map(|corner| place + Vec2::from(corner) * size);
            marks.extend(
                chart
                    .patch(&corners)
                    .into_iter()
                    .map(|outline| Mark::Inked(outline, worn.color.mix(METAL, 0.35))),
            );
            [-0.4, 0.4]
                .into_iter()
                .flat_map(|x| {
                    [-1.0, 1.0].map(|y| stitch(Vec2::new(x, y * 0.6), Vec2::new(x, y * 1.3)))
                })
                .flatten()
                .collect()
        } else {
            let blots = [(Vec2::ZERO, 1.5), (Vec2::new(1.1, -0.7), 0.9)]
                .into_iter()
                .flat_map(|(offset, scale)| spot(place + offset * size, size_m * scale));
            marks.extend(blots.map(|outline| Mark::Patch(outline, GRIME.faded(0.13))));
            if index % 2 == 0 {
                Vec::new()
            } else {
                stitch(Vec2::new(-1.4, 1.6), Vec2::new(0.9, 2.1))
            }
        };
        marks.extend(
            lines
                .into_iter()
                .map(|line| Mark::Fold(line, pen.width_m * 0.9, pen.ink(worn.color))),
        );
    }
    marks
}

/// A garment's seams, pockets, buttons and emblem. `unit_at` gives the length, at each height, of the unit that its
/// cut is drawn across in.
pub fn details(
    worn: &Worn,
    chart: &impl Chart,
    unit_at: impl Fn(f32) -> f32,
    pen: &Pen,
) -> Vec<Mark> {
    let unit_m = unit_at(0.0);
    let (fine, ink, pen_m) = (pen.fine, pen.ink(worn.color), pen.width_m);
    let along_m = chart
        .ring_at(0.0)
        .centre_m
        .distance(chart.ring_at(0.3).centre_m)
        / 0.3;
    let aspect = Vec2::new(1.0, unit_m / along_m);
    let holds = |condition: &Condition| match condition {
        Condition::Open => worn.open,
        Condition::Closed => !worn.open,
        Condition::Pockets => worn.pockets,
    };
    let mut marks = Vec::new();
    for detail in worn
        .cut
        .details
        .iter()
        .filter(|detail| detail.when.iter().all(holds))
    {
        let color = match detail.tone {
            Tone::Cloth => worn.color,
            Tone::Trim => worn.trim,
            Tone::Metal => METAL,
        };
        for sign in [1.0, -1.0].into_iter().take(1 + usize::from(detail.paired)) {
            let round = Vec2::X * if detail.on_back { 180.0 } else { 0.0 };
            let placed = |points: Vec<Vec2>| -> Vec<Vec2> {
                points
                    .iter()
                    .map(|point| chart.on_front(point.x * sign * unit_at(point.y), point.y) + round)
                    .collect()
            };
            let curve = |points: &[CurvePoint], closed: bool| {
                placed(fine.curve(points, closed, unit_m * 0.06))
            };
            let inked = |outline: Vec<Vec2>| Mark::Inked(outline, color);
            match &detail.shape {
                DetailShape::Patch(points) => {
                    marks.extend(chart.patch(&curve(points, true)).into_iter().map(inked))
                }
                DetailShape::Seam(points) => marks.extend(
                    chart
                        .line(&curve(points, false), 0.0)
                        .into_iter()
                        .map(|line| Mark::Seam(line, pen_m * 0.8, ink)),
                ),
                DetailShape::Fold(points) => marks.extend(
                    chart
                        .line(&curve(points, false), 0.0)
                        .into_iter()
                        .map(|line| Mark::Fold(line, pen_m, ink)),
                ),
                DetailShape::Buttons(buttons) => {
                    let outlines = buttons.iter().map(|button| {
                        placed(fine.ellipse(
                            button.truncate(),
                            aspect * button.z,
                            button.z * unit_m,
                        ))
                    });
                    marks.extend(
                        outlines
                            .flat_map(|outline| chart.patch(&outline))
                            .map(inked),
                    );
                }
                &DetailShape::Band([from, to]) => marks.push(inked(chart.close_band(from, to))),
                &DetailShape::Ribbing([from, to]) => {
                    marks.push(inked(chart.band(from, to)));
                    let ribs = shares(26).map(|share| {
                        [0.15, 0.5, 0.85].map(|up| Vec2::new(share * 360.0, lerp(from, to, up)))
                    });
                    marks.extend(
                        ribs.flat_map(|rib| chart.line(&rib, 0.0))
                            .map(|line| Mark::Fold(line, pen_m * 0.6, color.mix(ink, 0.5))),
                    );
                }
            }
        }
    }
    if let Some(emblem) = worn.emblem {
        // An open front has no middle, so the emblem moves to one side of the chest.
        let [across, up, radius] = worn.cut.emblem.to_array();
        let (centre, radius) = if worn.open {
            (Vec2::new(0.17, up), radius * 0.5)
        } else {
            (Vec2::new(across, up), radius)
        };
        let outline = fine.curve(&WARDROBE.emblems[&emblem], true, radius * unit_m);
        let placed = |scale: f32| -> Vec<Vec2> {
            outline
                .iter()
                .map(|point| centre + *point * aspect * radius * scale)
                .map(|point| chart.on_front(point.x * unit_m, point.y))
                .collect()
        };
        marks.extend(
            chart
                .patch(&placed(1.0))
                .into_iter()
                .map(|outline| Mark::Inked(outline, worn.badge)),
        );
        if emblem == reelwright_spec::doc::Emblem::Ring {
            marks.extend(
                chart
                    .patch(&placed(0.55))
                    .into_iter()
                    .map(|outline| Mark::Inked(outline, worn.color)),
            );
        }
    }
    marks
}

/// What a neckline or an open front takes out of a garment.
pub fn cut_out(worn: &Worn, chart: &impl Chart, figure: &Figure, fine: Fineness) -> Region {
    let (girth_m, outline) = (
        figure.girth_m,
        if worn.open {
            &worn.cut.opening
        } else {
            &worn.cut.neckline
        },
    );
    let mirrored = outline
        .iter()
        .rev()
        .filter(|point| point.0 != 0.0)
        .map(|point| CurvePoint(-point.0, point.1, point.2));
    let both_sides: Vec<_> = outline.iter().copied().chain(mirrored).collect();
    if both_sides.is_empty() {
        return Region::default();
    }
    let places: Vec<Vec2> = fine
        .curve(&both_sides, true, girth_m * 0.1)
        .iter()
        .map(|point| chart.on_front(point.x * figure.cut_unit_m(point.y), point.y))
        .collect();
    Region::union_of(chart.patch(&places).into_iter().map(inside))
}
