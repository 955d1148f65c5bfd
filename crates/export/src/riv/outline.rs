//! Outlines: merging convex pieces into one, dropping corners, and telling when one is another moved.

use super::Tolerance;
use super::mark::Placement;
use glam::{Affine2, DVec2, Vec2};
use reelwright_draw::art::FillRule;
use reelwright_draw::path::{Contour, Knot};
use reelwright_draw::{Path, Region};
use reelwright_util::polygon::sides;

/// All that some convex pieces of positive area cover, with each corner moved out by `swell_px`.
pub(super) fn merged<'a>(
    pieces: impl IntoIterator<Item = &'a Vec<DVec2>>,
    swell_px: f32,
) -> Region {
    /// However sharp it is, a corner moves no further than this, or than a square one does.
    const LONGEST_MITRE_PX: f32 = 0.1;
    let longest_mitre = f64::from(LONGEST_MITRE_PX / swell_px).clamp(1.5, 100.0);
    let swollen = |piece: &Vec<DVec2>| -> Vec<Vec2> {
        let normals: Vec<_> = sides(piece)
            .map(|(a, b)| -(b - a).normalize_or_zero().perp())
            .collect();
        let outward = |at: usize| {
            let (before, after) = (
                normals[(at + normals.len() - 1) % normals.len()],
                normals[at],
            );
            ((before + after) / (1.0 + before.dot(after)).max(1e-3)).clamp_length_max(longest_mitre)
        };
        piece
            .iter()
            .enumerate()
            .map(|(at, corner)| (corner + outward(at) * f64::from(swell_px)).as_vec2())
            .collect()
    };
    Region::enclosed(
        &pieces.into_iter().map(swollen).collect::<Vec<_>>(),
        FillRule::NonZero,
    )
}

/// A region's outlines, without the nicks and the slivers that merging leaves.
pub(super) fn tidied(region: &Region, tolerance: Tolerance) -> Path {
    let tidy = |outline: &Vec<Vec2>| {
        let (doubled_px2, round_px) = sides(outline).fold((0.0, 0.0), |(area, round), (a, b)| {
            (
                area + (a - outline[0]).perp_dot(b - outline[0]),
                round + a.distance(b),
            )
        });
        // It starts at a true corner, and at the same one from frame to frame.
        let reach = |at: &usize| outline[*at].dot(Vec2::new(1.0, 0.7));
        let first = (0..outline.len()).min_by(|a, b| reach(a).total_cmp(&reach(b)))?;
        let knots = outline[first..]
            .iter()
            .chain(&outline[..first])
            .copied()
            .map(Knot::corner)
            .collect();
        (doubled_px2.abs() > round_px * tolerance.thinning_px()).then(|| {
            thinned(
                &Contour {
                    knots,
                    closed: true,
                },
                tolerance.merging_px() / 2.0,
            )
        })
    };
    Path {
        contours: region.outlines().iter().filter_map(tidy).collect(),
    }
}

pub(super) fn is_straight(contour: &Contour) -> bool {
    contour
        .knots
        .iter()
        .all(|knot| *knot == Knot::corner(knot.point))
}

fn distance_squared_to_side(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let share = ((point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE))
        .clamp(0.0, 1.0);
    point.distance_squared(from.lerp(to, share))
}

/// Douglas and Peucker's method. A contour with curves is left as it is, and none is thinned to nothing.
pub(super) fn thinned(contour: &Contour, tolerance: f32) -> Contour {
    let count = contour.knots.len();
    if count < 4 || !is_straight(contour) {
        return contour.clone();
    }
    let (point, last) = (
        |at: usize| contour.knots[at % count].point,
        count - usize::from(!contour.closed),
    );
    let (mut kept, mut waiting) = (vec![0], vec![(0, last)]);
    while let Some((from, to)) = waiting.pop() {
        let strays = (from + 1..to).map(|at| {
            (
                distance_squared_to_side(point(at), point(from), point(to)),
                at,
            )
        });
        match strays
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|worst| worst.0 > tolerance * tolerance)
        {
            Some((_, at)) => waiting.extend([(at, to), (from, at)]),
            None => kept.extend((to < count).then_some(to)),
        }
    }
    if contour.closed && kept.len() < 3 {
        return contour.clone();
    }
    Contour {
        knots: kept.into_iter().map(|at| contour.knots[at]).collect(),
        closed: contour.closed,
    }
}

/// Whether each has as many contours and knots as the other.
pub(super) fn correspond(a: &Path, b: &Path) -> bool {
    let form = |contour: &Contour| (contour.closed, contour.knots.len());
    a.contours.iter().map(form).eq(b.contours.iter().map(form))
}

/// A placement that lays one outline on another to within a distance, if `guess` or a fitted one does. `knot_for_knot`
/// asks that each knot goes to its own partner.
pub(super) fn fit(
    base: &Path,
    wanted: &Path,
    guess: Placement,
    within_px: f32,
    knot_for_knot: bool,
) -> Option<Placement> {
    let knot_for_knot = knot_for_knot
        || !base
            .contours
            .iter()
            .chain(&wanted.contours)
            .all(is_straight);
    if base.contours.first()?.closed != wanted.contours.first()?.closed {
        return None;
    }
    let ((least, most), (wanted_least, wanted_most)) = (base.bounds()?, wanted.bounds()?);
    let sized = |scale: Vec2| Placement {
        shift_px: wanted_least.midpoint(wanted_most) - least.midpoint(most) * scale,
        angle_rad: 0.0,
        scale,
    };
    let stretch = Vec2::select(
        (most - least).cmpgt(Vec2::ONE),
        (wanted_most - wanted_least) / (most - least),
        Vec2::ONE,
    );
    let are_paired = correspond(base, wanted);
    let lays = |placement: &Placement| {
        let transform = placement.affine();
        let own = base
            .clone()
            .mapped(|point| transform.transform_point2(point));
        let apart = |(a, b): (&Knot, &Knot)| {
            a.point
                .distance(b.point)
                .max(a.handle_in.distance(b.handle_in))
                .max(a.handle_out.distance(b.handle_out))
        };
        match knot_for_knot {
            true => {
                are_paired
                    && knots(&own)
                        .zip(knots(wanted))
                        .all(|pair| apart(pair) <= within_px)
            }
            false => follows(&own, wanted, within_px) && follows(wanted, &own, within_px),
        }
    };
    let fitted = [guess, sized(guess.scale), sized(stretch)].into_iter();
    fitted
        .chain(are_paired.then(|| turned(base, wanted)).flatten())
        .find(lays)
}

fn knots(path: &Path) -> impl Iterator<Item = &Knot> {
    path.contours.iter().flat_map(|contour| &contour.knots)
}

/// Whether the start and the middle of every side of one outline are near a side of another, however each is parted into
/// contours. The search goes on from the side that was last found.
fn follows(own: &Path, other: &Path, within_px: f32) -> bool {
    let [own, other]: [Vec<_>; 2] = [own, other].map(|path| {
        let of_each = path.contours.iter().flat_map(|contour| {
            let last = contour
                .knots
                .last()
                .filter(|_| !contour.closed)
                .map(|knot| (*knot, *knot));
            sides(&contour.knots)
                .take(contour.knots.len() - usize::from(last.is_some()))
                .chain(last)
        });
        of_each.map(|(from, to)| (from.point, to.point)).collect()
    });
    let mut side = 0;
    own.iter()
        .flat_map(|&(from, to)| [from, from.midpoint(to)])
        .all(|point| {
            let is_near = |&at: &usize| {
                distance_squared_to_side(point, other[at].0, other[at].1) <= within_px * within_px
            };
            (side..other.len())
                .chain(0..side)
                .find(is_near)
                .map(|found| side = found)
                .is_some()
        })
}

/// The turn, even scale and shift that best take each knot to its partner, by least squares.
fn turned(base: &Path, wanted: &Path) -> Option<Placement> {
    let [own, other]: [Vec<_>; 2] =
        [base, wanted].map(|path| knots(path).map(|knot| knot.point).collect());
    let [own_mean, other_mean] =
        [&own, &other].map(|points| points.iter().sum::<Vec2>() / points.len() as f32);
    let pairs = || {
        own.iter()
            .zip(&other)
            .map(|(a, b)| (a - own_mean, b - other_mean))
    };
    let axis = pairs()
        .map(|(a, b)| Vec2::new(a.dot(b), a.perp_dot(b)))
        .sum::<Vec2>()
        / pairs().map(|(a, _)| a.dot(a)).sum::<f32>();
    Placement::of(Affine2::from_cols(
        axis,
        axis.perp(),
        other_mean - axis.rotate(own_mean),
    ))
}
