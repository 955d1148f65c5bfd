//! Pairs the shapes of a new frame with the tracks that they can continue.
//!
//! A *track* is one Rive object that lasts for several frames. A shape can continue only a track
//! that had a shape on the frame before, with the same id and the same kinds of paint. Among those,
//! the nearest are tried first. A track's *slot* is the index of its shape in the frame before,
//! counting from the bottom.

use super::history::{Continuation, Track};
use crate::riv::shape::Shape;
use crate::riv::tolerance::Tolerance;
use glam::Vec2;
use reelwright_draw::ItemId;
use std::collections::BTreeMap;

/// For each shape, a transform is sought from this many of the nearest tracks.
const RIGID_FITS_TRIED: usize = 3;

/// Says which track a shape continues, and how.
#[derive(Clone, Copy)]
pub(super) struct Match {
    pub slot: usize,
    pub continuation: Continuation,
}

/// The match for each shape, if it has one. `previous` holds the track in each slot.
pub(super) fn match_shapes<'a>(
    shapes: &[Shape],
    previous: impl Iterator<Item = &'a Track>,
    tolerance: Tolerance,
) -> Vec<Option<Match>> {
    let mut unclaimed_by_id = BTreeMap::<ItemId, Vec<Candidate>>::new();
    for (slot, track) in previous.enumerate() {
        let candidate = Candidate {
            slot,
            track,
            bounds: track.latest().outline.bounds().unwrap_or_default(),
        };
        unclaimed_by_id.entry(track.id).or_default().push(candidate);
    }

    let mut matches = Vec::with_capacity(shapes.len());
    for shape in shapes {
        let unclaimed = unclaimed_by_id.get_mut(&shape.id);
        matches.push(unclaimed.and_then(|unclaimed| claim_best(unclaimed, shape, tolerance)));
    }
    drop_reordered(shapes, &mut matches);
    matches
}

/// A track that no shape of the new frame has claimed yet.
struct Candidate<'a> {
    slot: usize,
    track: &'a Track,
    /// The minimum and maximum corners of the latest outline's bounding box.
    bounds: (Vec2, Vec2),
}

/// Chooses a track for a shape, and takes it out of `candidates`. A track that can show the shape
/// by a transform alone is preferred to one whose vertices must be keyed.
fn claim_best(
    candidates: &mut Vec<Candidate>,
    shape: &Shape,
    tolerance: Tolerance,
) -> Option<Match> {
    let nearest_first = by_distance(candidates, shape);
    let rigid = nearest_first.iter().take(RIGID_FITS_TRIED).find_map(|&i| {
        let transform = candidates[i].track.rigid_fit(shape, tolerance)?;
        Some((i, Continuation::Rigid(transform)))
    });

    let (chosen, continuation) = rigid.or_else(|| {
        let nearest = *nearest_first.first()?;
        let can_morph = candidates[nearest].track.can_morph_to(shape);
        can_morph.then_some((nearest, Continuation::Morph))
    })?;
    Some(Match {
        slot: candidates.remove(chosen).slot,
        continuation,
    })
}

/// The indices of the candidates that are painted like a shape, with the closest bounds first.
fn by_distance(candidates: &[Candidate], shape: &Shape) -> Vec<usize> {
    let (shape_min, shape_max) = shape.outline.bounds().unwrap_or_default();
    let mut distances = Vec::new();
    for (i, candidate) in candidates.iter().enumerate() {
        if candidate.track.has_style_of(shape) {
            let (min, max) = candidate.bounds;
            distances.push((i, min.distance(shape_min) + max.distance(shape_max)));
        }
    }
    distances.sort_by(|(_, first), (_, second)| first.total_cmp(second));
    distances.into_iter().map(|(i, _)| i).collect()
}

/// Objects in the file keep one order for all time. Where painted shapes have changed places since
/// the frame before, this drops the fewest matches that leave the rest in order.
fn drop_reordered(shapes: &[Shape], matches: &mut [Option<Match>]) {
    let mut painted = Vec::new();
    let mut slots = Vec::new();
    for (i, shape) in shapes.iter().enumerate() {
        if let Some(found) = matches[i]
            && !shape.paints.is_empty()
        {
            painted.push(i);
            slots.push(found.slot);
        }
    }

    for (i, is_in_order) in painted.into_iter().zip(longest_increasing(&slots)) {
        if !is_in_order {
            matches[i] = None;
        }
    }
}

/// For each value, whether it belongs to a longest increasing subsequence, by patience sorting.
fn longest_increasing(values: &[usize]) -> Vec<bool> {
    // `ends[n]` is the index of the least value so far that ends a subsequence of length n + 1.
    let mut ends = Vec::<usize>::new();
    let mut predecessors = Vec::with_capacity(values.len());
    for (i, &value) in values.iter().enumerate() {
        let length_before = ends.partition_point(|&end| values[end] < value);
        predecessors.push(ends[..length_before].last().copied());
        match ends.get_mut(length_before) {
            Some(end) => *end = i,
            None => ends.push(i),
        }
    }

    let mut belongs = vec![false; values.len()];
    for i in std::iter::successors(ends.last().copied(), |&i| predecessors[i]) {
        belongs[i] = true;
    }
    belongs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_values_that_are_out_of_order_are_left_out() {
        let belongs = longest_increasing(&[0, 5, 1, 2, 4, 6]);
        assert_eq!(belongs, [true, false, true, true, true, true]);
        assert!(longest_increasing(&[]).is_empty());
    }
}
