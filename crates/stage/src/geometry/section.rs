//! The cross-section of a prism, which can be simplified to any level of detail.
//!
//! Outlines are simplified by the Douglas-Peucker algorithm. It is run once, to find for each
//! corner the error at which that corner is dropped. Any level is then a filter of the corners.

use super::level::Level;
use glam::Vec2;
use reelwright_draw::Region;
use std::sync::OnceLock;

/// Past this depth a run of corners is split in the middle, and not at its furthest corner. A
/// zigzag would otherwise take quadratic time.
const MAX_UNEVEN_SPLITS: u32 = 24;

pub(super) struct Section {
    pub region: Region,
    /// For each corner of each outline, the greatest error at which it is kept.
    max_errors_m: OnceLock<Vec<Vec<f32>>>,
}

impl Section {
    pub fn new(region: Region) -> Section {
        Section {
            region,
            max_errors_m: OnceLock::new(),
        }
    }

    /// The indices of the corners that one outline keeps at a level. An outline that is smaller
    /// than the level's error keeps none, unless it is the section's largest.
    pub fn kept_corners(&self, outline: usize, level: Level) -> impl Iterator<Item = usize> {
        let max_errors_m = (level != Level::FULL)
            .then(|| &self.max_errors_m.get_or_init(|| self.find_max_errors_m())[outline]);
        let error_m = level.error_m();
        (0..self.region.outlines()[outline].len())
            .filter(move |&corner| max_errors_m.is_none_or(|max_m| max_m[corner] > error_m))
    }

    fn find_max_errors_m(&self) -> Vec<Vec<f32>> {
        let outlines = self.region.outlines();
        let diameters: Vec<_> = outlines.iter().map(|each| Diameter::of(each)).collect();
        let largest = (0..outlines.len())
            .max_by(|&one, &other| (diameters[one].length_m).total_cmp(&diameters[other].length_m));

        let mut all = Vec::with_capacity(outlines.len());
        for (index, (outline_m, diameter)) in outlines.iter().zip(diameters).enumerate() {
            let is_largest = Some(index) == largest;
            let vanishes_m = if is_largest {
                f32::INFINITY
            } else {
                diameter.length_m
            };
            let mut simplifier = Simplifier {
                outline_m,
                max_errors_m: vec![vanishes_m; outline_m.len()],
            };
            let [first, second] = diameter.ends;
            simplifier.split(first, second, vanishes_m, 0);
            simplifier.split(second, first + outline_m.len(), vanishes_m, 0);
            all.push(simplifier.max_errors_m);
        }
        all
    }
}

/// Two corners of an outline that are about as far apart as any.
struct Diameter {
    /// Their indices, in rising order.
    ends: [usize; 2],
    length_m: f32,
}

impl Diameter {
    fn of(outline_m: &[Vec2]) -> Diameter {
        let furthest_from = |from: usize| {
            let distance_m2 = |corner: usize| outline_m[corner].distance_squared(outline_m[from]);
            (0..outline_m.len())
                .max_by(|&one, &other| distance_m2(one).total_cmp(&distance_m2(other)))
                .unwrap_or(from)
        };
        let one = furthest_from(0);
        let other = furthest_from(one);
        Diameter {
            ends: [one.min(other), one.max(other)],
            length_m: outline_m[one].distance(outline_m[other]),
        }
    }
}

/// One outline while it is simplified. An index past its end goes round again from its start.
struct Simplifier<'a> {
    outline_m: &'a [Vec2],
    max_errors_m: Vec<f32>,
}

impl Simplifier<'_> {
    /// Finds the errors of the corners between two that are both kept up to `limit_m`.
    fn split(&mut self, start: usize, end: usize, limit_m: f32, depth: u32) {
        let distances_m = (start + 1..end).map(|at| (at, self.off_chord_m(at, start, end)));
        let Some((furthest, distance_m)) =
            distances_m.max_by(|(_, one_m), (_, other_m)| one_m.total_cmp(other_m))
        else {
            return;
        };
        let corner = if depth < MAX_UNEVEN_SPLITS {
            furthest
        } else {
            start.midpoint(end)
        };

        // The first corner on each side of the diameter stays, so that the outline has some area.
        let max_error_m = if depth == 0 {
            limit_m
        } else {
            distance_m.min(limit_m)
        };
        self.max_errors_m[corner % self.outline_m.len()] = max_error_m;
        self.split(start, corner, max_error_m, depth + 1);
        self.split(corner, end, max_error_m, depth + 1);
    }

    /// How far a corner is from the line segment between two others.
    fn off_chord_m(&self, corner: usize, start: usize, end: usize) -> f32 {
        let point_m = |index: usize| self.outline_m[index % self.outline_m.len()];
        let chord_m = point_m(end) - point_m(start);
        let offset_m = point_m(corner) - point_m(start);
        let fraction = offset_m.dot(chord_m) / chord_m.length_squared().max(f32::MIN_POSITIVE);
        offset_m.distance(chord_m * fraction.clamp(0.0, 1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::super::outline::{ellipse, rectangle};
    use super::*;

    #[test]
    fn a_round_hole_loses_sides_and_then_closes_but_its_wall_stays() {
        let hole = ellipse(Vec2::ZERO, Vec2::splat(0.08));
        let section = Section::new(rectangle(Vec2::ZERO, Vec2::ONE).difference(&hole));
        let counts = |level| [0, 1].map(|outline| section.kept_corners(outline, level).count());

        // With 16, 8 and 4 sides, the hole is out by 0.8, 3.0 and 11.7 mm.
        assert_eq!(counts(Level::FULL), [4, 32]);
        assert_eq!(counts(Level::within(0.002)), [4, 16]);
        assert_eq!(counts(Level::within(0.004)), [4, 8]);
        assert_eq!(counts(Level::within(0.02)), [4, 4]);
        assert_eq!(counts(Level::COARSEST), [4, 0]);
    }
}
