//! Finds the soft edges of a subject in front of a green screen, or other *backing*, and recovers
//! the subject's own colour and alpha there.
//!
//! Across a soft edge, colours get steadily further from the backing's. Both searches here follow
//! that slope inward: one to mark the edge's pixels, and one to reach the pure subject behind a
//! pixel. *Spill* is the backing's hue in a colour.

use super::plate::Plate;
use glam::{IVec2, Vec3};

/// Any pixel this near the backing may be mixed with it. One further in needs evidence: spill, or a
/// colour that lies between the backing's and its neighbour's.
const ALWAYS_EDGE_PX: u8 = 2;

/// The widest soft edge that is followed.
const MAX_EDGE_PX: u8 = 64;

/// If unmixing a pixel against its inner neighbour gives at least this alpha, the difference
/// between them is taken to be shading, not backing.
const MAX_ALPHA_OF_MIX: f32 = 0.97;

/// A step inward must get further from the backing's colour by more than the rounding of a byte.
const MIN_RISE: f32 = 1.0 / 255.0;

/// Keeps a pixel that is all spill from dividing by zero.
const MIN_ALPHA: f32 = 1e-3;

const NEIGHBOUR_OFFSETS: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(0, 1),
    IVec2::new(-1, 0),
    IVec2::new(0, -1),
    IVec2::new(1, 1),
    IVec2::new(-1, -1),
    IVec2::new(1, -1),
    IVec2::new(-1, 1),
];

/// Marks the pixels that hold some of the backing: the backing itself, and the soft edges.
pub struct BackingMask {
    size: IVec2,
    is_marked: Vec<bool>,
}

impl BackingMask {
    /// Marks every pixel within `tolerance` of the backing's colour. Then grows that region into
    /// the subject by breadth-first search, a ring of pixels at a time, for as long as the colours
    /// keep getting further from the backing's.
    pub fn new(plate: &Plate, tolerance: f32) -> BackingMask {
        let is_backing = |position| plate.distance_from_backing(position) <= tolerance;
        let mut mask = BackingMask {
            size: plate.size(),
            is_marked: plate.positions().map(is_backing).collect(),
        };

        let mut ring: Vec<IVec2> = plate
            .positions()
            .filter(|&position| mask.is_on_border(position))
            .collect();
        for depth_px in 0..MAX_EDGE_PX {
            ring = mask.grow(plate, &ring, depth_px);
        }
        mask
    }

    pub fn contains(&self, position: IVec2) -> bool {
        self.is_marked[self.index(position)]
    }

    fn index(&self, position: IVec2) -> usize {
        position.y as usize * self.size.x as usize + position.x as usize
    }

    fn is_on_border(&self, position: IVec2) -> bool {
        self.contains(position)
            && neighbours_within(self.size, position).any(|neighbour| !self.contains(neighbour))
    }

    /// Marks the neighbours of `ring` that continue a soft edge, and returns them as the next ring.
    fn grow(&mut self, plate: &Plate, ring: &[IVec2], depth_px: u8) -> Vec<IVec2> {
        let mut next_ring = Vec::new();
        for &outer in ring {
            for inner in neighbours_within(self.size, outer) {
                let index = self.index(inner);
                if !self.is_marked[index] && continues_edge(plate, outer, inner, depth_px) {
                    self.is_marked[index] = true;
                    next_ring.push(inner);
                }
            }
        }
        next_ring
    }
}

fn neighbours_within(size: IVec2, position: IVec2) -> impl Iterator<Item = IVec2> {
    NEIGHBOUR_OFFSETS
        .into_iter()
        .map(move |offset| position + offset)
        .filter(move |neighbour| neighbour.min_element() >= 0 && neighbour.cmplt(size).all())
}

/// Whether a soft edge that has reached `outer`, `depth_px` from the backing, goes on to `inner`.
fn continues_edge(plate: &Plate, outer: IVec2, inner: IVec2, depth_px: u8) -> bool {
    let leaves_backing = plate.distance_from_backing(inner) > plate.distance_from_backing(outer);
    let outer_is_mixed = || {
        let alpha = plate.alpha_of(plate.color(inner), plate.color(outer));
        alpha.is_some_and(|alpha| alpha < MAX_ALPHA_OF_MIX)
    };
    leaves_backing
        && (depth_px < ALWAYS_EDGE_PX || plate.spill(plate.color(outer)) > 0.0 || outer_is_mixed())
}

/// The foreground of a pixel: the subject's own colour, and its coverage from 0 to 1.
#[derive(Clone, Copy)]
pub struct Subject {
    pub color: Vec3,
    pub alpha: f32,
}

/// Separates the subject from the backing in a pixel of a soft edge.
///
/// It walks inward from the pixel. The subject's colour is the last one on the way that, mixed with
/// the backing, can give the pixel's.
pub fn unmix(plate: &Plate, start: IVec2) -> Subject {
    let mix = plate.color(start);
    let mut position = start;
    let mut subject: Option<Subject> = None;

    for depth_px in 0..MAX_EDGE_PX {
        let is_in_edge = depth_px < ALWAYS_EDGE_PX
            || plate.spill(plate.color(position)) > 0.0
            || subject.is_some_and(|subject| subject.alpha < 1.0);
        if !is_in_edge {
            break;
        }
        let Some(next) = step_inward(plate, position) else {
            break;
        };

        position = next;
        let color = plate.color(position);
        if let Some(alpha) = plate.alpha_of(color, mix) {
            subject = Some(Subject { color, alpha });
        }
    }

    subject.unwrap_or_else(|| remove_spill(plate, mix))
}

/// The neighbour whose colour is furthest from the backing's, if it is further than this pixel's.
fn step_inward(plate: &Plate, position: IVec2) -> Option<IVec2> {
    let (furthest, distance) = NEIGHBOUR_OFFSETS
        .into_iter()
        .map(|offset| position + offset)
        .map(|neighbour| (neighbour, plate.distance_from_backing(neighbour)))
        .max_by(|(_, first), (_, second)| first.total_cmp(second))?;
    (distance > plate.distance_from_backing(position) + MIN_RISE).then_some(furthest)
}

/// Unmixes something too thin to have a pure pixel, such as a hair, by assuming that it has none of
/// the backing's hue. Then `mix = subject * (1 - spill) + backing * spill`.
fn remove_spill(plate: &Plate, mix: Vec3) -> Subject {
    let spill = plate.spill(mix);
    let alpha = 1.0 - spill;
    Subject {
        color: (mix - plate.backing * spill) / alpha.max(MIN_ALPHA),
        alpha,
    }
}
