//! The line round a piece: a ribbon that stands out from wherever its smooth surface turns away from the viewer.
//!
//! The ribbon leans back as it goes out. So the line is full where there is nothing behind it, lighter over another part
//! of the body, and thins to nothing where the piece runs into one. No line can cross a joint.

use super::coats::Coat;
use super::cover::{Corner, Cover};
use super::paint::Painter;
use crate::design::pen::INNER_LINE;
use reelwright_util::PremulRgba;
use reelwright_util::polygon::sides;

/// Across the ribbon: how far out each fold is, in line widths, and how far back, in girths.
const FOLDS: [(f32, f32); 3] = [(-0.5, 0.0), (INNER_LINE, 0.016), (1.0, 0.3)];
/// The furthest that the line under a foot comes forward to stay above the floor, in girths, and its height there.
const MOST_FORWARD: f32 = 0.3;
const ABOVE_FLOOR_M: f32 = 0.008;

pub fn ink(painter: &mut Painter, cover: &Cover, width_m: f32, color: PremulRgba) {
    let Painter {
        eye_m,
        floor_m,
        girth_m,
        ..
    } = *painter;
    let (range_m, toward) = (
        eye_m.dot(painter.light.toward_eye),
        painter.light.toward_eye,
    );
    let facing = |corner: &Corner| corner.normal.dot(eye_m - corner.point_m);
    let ribbon = |corner: Corner| {
        let away = (corner.point_m - eye_m).normalize_or_zero();
        let outward = corner
            .normal
            .reject_from_normalized(away)
            .normalize_or_zero();
        // The pen was sized for the head. A hand that is thrust at the camera must not take a heavier line.
        let nearness = ((range_m - corner.point_m.dot(toward))
            / (range_m - painter.head_m.dot(toward)).max(0.05))
        .clamp(0.05, 2.0);
        let forward_m = if corner.point_m.y > floor_m - ABOVE_FLOOR_M {
            MOST_FORWARD * girth_m
        } else {
            0.0
        };
        FOLDS.map(|(out, back)| {
            let point_m = corner.point_m + outward * out * width_m * nearness;
            let away = (point_m - eye_m).normalize_or_zero();
            let room_m = if away.y < 0.0 {
                (floor_m + ABOVE_FLOOR_M - point_m.y) / away.y
            } else {
                f32::MAX
            };
            point_m + away * (back * girth_m).min(room_m.max(-forward_m))
        })
    };
    let mut quads = Vec::new();
    for (_, corners) in cover.facets() {
        let mut crossings = sides(corners).filter_map(|(a, b)| {
            let (seen, hidden) = if facing(&a) > 0.0 { (a, b) } else { (b, a) };
            let (above, below) = (facing(&seen), facing(&hidden));
            (above > 0.0 && below <= 0.0)
                .then(|| seen.mix(hidden, f64::from(above / (above - below))))
        });
        if let Some((from, to)) = crossings
            .next()
            .map(ribbon)
            .zip(crossings.next().map(ribbon))
        {
            quads.extend([0, 1].map(|fold| [from[fold], to[fold], to[fold + 1], from[fold + 1]]));
        }
    }
    quads.into_iter().for_each(|quad| {
        painter
            .coats
            .add(color, Coat::Solid, toward, quad.into_iter())
    });
}
