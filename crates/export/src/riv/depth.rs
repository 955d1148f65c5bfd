//! Does without a depth buffer. Runs of facets are put in order, far to near; wherever no order can be right, as when
//! two cross, the later one is cut along the line where they do. So the order decides only how much is cut.

use glam::{DVec2, IVec2};
use reelwright_draw::lower::Plane;
use reelwright_util::SizePx;
use reelwright_util::polygon::{clip_into, intersect_convex, sides, signed_area};
use std::collections::{BTreeMap, BTreeSet};

const CELL_PX: f64 = 16.0;
/// An overlap thinner than this is only the rounding of a shared side.
const SLIVER_PX: f64 = 0.01;
/// A facet that is still in this many pieces as things are taken off it is taken to show.
const MOST_PIECES: usize = 48;
/// Of two that write no depth, the later is on top unless it is further by this share, and by this much of its slope.
const SAME_PLANE: (f64, f64) = (1e-3, 1.0 / 32.0);
/// What is seen through cannot cut what is under it, so putting that on top of it is worse than any cut.
const UNCUTTABLE: f64 = 1e9;
/// A line covers little, but cutting it out of a face costs as many corners as it has.
const INK_WEIGHT: f64 = 1e3;

pub(super) type Polygon = Vec<DVec2>;

pub(super) struct Facet {
    /// Convex, with a positive area.
    pub corners_px: Polygon,
    pub depth: Plane,
    pub run: usize,
}

/// Facets that are drawn as one.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub is_opaque: bool,
    pub tests_depth: bool,
    pub writes_depth: bool,
    /// Whether it matters which of its own facets is on top.
    pub is_varied: bool,
    /// Whether it lies on another's face, as a decal does.
    pub is_coat: bool,
    pub is_ink: bool,
}

/// The runs from the bottom up, and the convex pieces of each facet that are to be drawn. Facets are given in the order
/// in which a back end would draw them.
pub(super) fn resolve(
    facets: &[Facet],
    runs: &[Run],
    size: SizePx,
) -> (Vec<usize>, Vec<Vec<Polygon>>) {
    let covers = covers(facets, runs, size);
    let is_hidden = |(facet, covers): (&Facet, &Vec<(usize, Polygon)>)| {
        let opaque = covers
            .iter()
            .filter(|cover| runs[facets[cover.0].run].is_opaque)
            .map(|cover| &cover.1);
        without(&facet.corners_px, opaque, MOST_PIECES).is_some_and(|rest| rest.is_empty())
    };
    let hidden: Vec<_> = facets.iter().zip(&covers).map(is_hidden).collect();
    let shown_covers = |under: usize| covers[under].iter().filter(|cover| !hidden[cover.0]);

    let mut overlaps = BTreeMap::<(usize, usize), f64>::new();
    for under in (0..facets.len()).filter(|&under| !hidden[under]) {
        for (over, cover) in
            shown_covers(under).filter(|cover| facets[cover.0].run != facets[under].run)
        {
            let weight = match runs[facets[*over].run] {
                Run {
                    is_opaque: false, ..
                } => UNCUTTABLE,
                Run { is_ink: true, .. } => INK_WEIGHT,
                _ => 1.0,
            };
            *overlaps
                .entry((facets[under].run, facets[*over].run))
                .or_default() += signed_area(cover) * weight;
        }
    }
    let (order, mut ranks) = (order(runs.len(), &overlaps), vec![0; runs.len()]);
    order
        .iter()
        .enumerate()
        .for_each(|(rank, &run)| ranks[run] = rank);

    let pieces = |(index, facet): (usize, &Facet)| {
        let is_drawn_first =
            |run: usize| ranks[run] < ranks[facet.run] || (run == facet.run && runs[run].is_varied);
        let cuts = shown_covers(index).filter(|cover| {
            runs[facets[cover.0].run].is_opaque && is_drawn_first(facets[cover.0].run)
        });
        (!hidden[index])
            .then(|| without(&facet.corners_px, cuts.map(|cover| &cover.1), usize::MAX))
            .flatten()
            .unwrap_or_default()
    };
    (order, facets.iter().enumerate().map(pieces).collect())
}

pub(super) fn bounds(polygon: &[DVec2]) -> [DVec2; 2] {
    polygon
        .iter()
        .fold([DVec2::MAX, DVec2::MIN], |[least, most], corner| {
            [least.min(*corner), most.max(*corner)]
        })
}

fn meet(a: [DVec2; 2], b: [DVec2; 2]) -> bool {
    a[0].cmplt(b[1]).all() && b[0].cmplt(a[1]).all()
}

pub(super) fn is_sliver(polygon: &[DVec2]) -> bool {
    let [least, most] = bounds(polygon);
    polygon.len() < 3 || signed_area(polygon) <= SLIVER_PX * (most - least).max_element()
}

/// The part of a polygon where a linear function is not negative.
pub(super) fn part(polygon: &[DVec2], height: impl Fn(&DVec2) -> f64) -> Polygon {
    let mut kept = Vec::new();
    clip_into(polygon, &mut kept, height, DVec2::lerp);
    kept
}

/// For each facet, the others that lie over it and where they do, from the largest.
fn covers(facets: &[Facet], runs: &[Run], size: SizePx) -> Vec<Vec<(usize, Polygon)>> {
    let cells = (DVec2::new(size.width.into(), size.height.into()) / CELL_PX).as_ivec2() + 1;
    let boxes: Vec<_> = facets
        .iter()
        .map(|facet| bounds(&facet.corners_px))
        .collect();
    let (mut grid, mut met) = (
        vec![Vec::<usize>::new(); cells.element_product() as usize],
        vec![usize::MAX; facets.len()],
    );
    let mut covers = vec![Vec::<(usize, Polygon)>::new(); facets.len()];
    for (later, facet) in facets.iter().enumerate() {
        let [first, last] =
            boxes[later].map(|corner| (corner / CELL_PX).as_ivec2().clamp(IVec2::ZERO, cells - 1));
        for cell in (first.y..=last.y)
            .flat_map(|y| (first.x..=last.x).map(move |x| (y * cells.x + x) as usize))
        {
            for &earlier in &grid[cell] {
                let other: &Facet = &facets[earlier];
                let (own_run, other_run) = (runs[facet.run], runs[other.run]);
                let is_new = std::mem::replace(&mut met[earlier], later) != later;
                if !is_new
                    || !meet(boxes[earlier], boxes[later])
                    || (other.run == facet.run && !own_run.is_varied)
                {
                    continue;
                }
                let overlap = intersect_convex(&facet.corners_px, &other.corners_px);
                if is_sliver(&overlap) {
                    continue;
                }
                let is_loose = !own_run.is_opaque || !(own_run.writes_depth || own_run.is_coat);
                let always = !own_run.tests_depth || (!other_run.writes_depth && is_loose);
                let favour = if own_run.writes_depth || other_run.writes_depth {
                    (0.0, 0.0)
                } else {
                    SAME_PLANE
                };
                let lead = |point: &DVec2| {
                    let own =
                        facet.depth.at(*point) * (1.0 + favour.0) + facet.depth.slope() * favour.1;
                    if always {
                        1.0
                    } else {
                        own - other.depth.at(*point) + f64::MIN_POSITIVE
                    }
                };
                let (ahead, behind) = (part(&overlap, lead), part(&overlap, |point| -lead(point)));
                covers[earlier].extend((!is_sliver(&ahead)).then_some((later, ahead)));
                covers[later].extend((!is_sliver(&behind)).then_some((earlier, behind)));
            }
            grid[cell].push(later);
        }
    }
    covers.iter_mut().for_each(|list| {
        list.sort_by_cached_key(|cover| std::cmp::Reverse(signed_area(&cover.1).to_bits()))
    });
    covers
}

/// A polygon with others taken off it, as convex pieces. None if that ever comes to too many.
fn without<'a>(
    polygon: &Polygon,
    cuts: impl Iterator<Item = &'a Polygon>,
    most_pieces: usize,
) -> Option<Vec<Polygon>> {
    let mut pieces = vec![polygon.clone()];
    for cut in cuts {
        let reach = bounds(cut);
        let is_cut = |piece: &mut Polygon| {
            meet(bounds(piece), reach) && !is_sliver(&intersect_convex(piece, cut))
        };
        for mut rest in pieces.extract_if(.., is_cut).collect::<Vec<_>>() {
            for (from, to) in sides(cut).filter(|(from, to)| from.distance_squared(*to) > 1e-12) {
                let inside = |point: &DVec2| (to - from).perp_dot(point - from);
                pieces.extend(
                    Some(part(&rest, |point| -inside(point))).filter(|outside| !is_sliver(outside)),
                );
                rest = part(&rest, inside);
            }
        }
        match pieces.len() {
            0 => break,
            count if count > most_pieces => return None,
            _ => {}
        }
    }
    Some(pieces)
}

/// `overlaps` has, for a run and one over it, the harm of drawing them the other way round. Each run comes after all that
/// are under it; in a cycle, the one that does least harm for the good that it does goes first.
fn order(count: usize, overlaps: &BTreeMap<(usize, usize), f64>) -> Vec<usize> {
    let (mut unders, mut overs) = (vec![BTreeMap::new(); count], vec![Vec::new(); count]);
    for (&(under, over), &weight) in overlaps {
        unders[over].insert(under, weight);
        overs[under].push((over, weight));
    }
    let (mut ready, mut blocked): (BTreeSet<_>, BTreeSet<_>) =
        (0..count).partition(|&run| unders[run].is_empty());
    let mut order = Vec::with_capacity(count);
    loop {
        let ratio = |run: usize| {
            let good: f64 = overs[run]
                .iter()
                .filter(|over| blocked.contains(&over.0))
                .map(|over| over.1.min(UNCUTTABLE / 1e3))
                .sum();
            (
                unders[run].values().sum::<f64>() / good.max(f64::EPSILON),
                run,
            )
        };
        let least_harm = || {
            blocked
                .iter()
                .map(|&run| ratio(run))
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|best| best.1)
        };
        let Some(run) = ready.pop_first().or_else(least_harm) else {
            return order;
        };
        blocked.remove(&run);
        order.push(run);
        for &(over, _) in &overs[run] {
            unders[over].remove(&run);
            if unders[over].is_empty() && blocked.remove(&over) {
                ready.insert(over);
            }
        }
    }
}
