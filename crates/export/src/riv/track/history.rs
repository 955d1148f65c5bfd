//! A *track*: the history of one Rive object, with a sample for each frame of its life.
//!
//! A track is *rigid* while each of its outlines is close to its first outline under some
//! transform. A rigid track is written as that one outline, with its transform keyed. Any other
//! track *morphs*: the position of each of its vertices is keyed.

use crate::riv::geometry::fit::{Comparison, find_transform, have_same_topology};
use crate::riv::geometry::outline::is_straight;
use crate::riv::paint::Paint;
use crate::riv::shape::{Morphing, Shape};
use crate::riv::tolerance::Tolerance;
use crate::riv::transform::Transform;
use reelwright_draw::path::Contour;
use reelwright_draw::{Blend, ItemId, Path};
use reelwright_util::HeapBytes;
use std::sync::Arc;

/// An outline with more corners than this is cheaper to simplify and write anew than to key.
const MAX_MORPHING_CORNERS: usize = 48;

pub(in crate::riv) struct Track {
    /// The id that all its shapes have.
    pub id: ItemId,
    pub blend: Blend,
    /// The indices of the tracks that clip it.
    pub clips: Vec<usize>,
    pub first_frame: u32,
    /// One for each frame of its life. There is at least one.
    pub samples: Vec<Sample>,
    pub is_rigid: bool,
    /// Whether every outline has been exactly the first.
    pub has_one_outline: bool,
    /// Whether all its outlines have had the same numbers of contours and corners.
    has_constant_topology: bool,
    /// The memory that its outlines take.
    outline_bytes: usize,
}

/// A track on one frame. An unchanged outline or list of paints is shared with the previous sample.
pub(in crate::riv) struct Sample {
    pub outline: Arc<Path>,
    /// Takes `outline` to pixels.
    pub transform: Transform,
    /// In a rigid track, this takes the first sample's outline to `outline`.
    pub from_first_outline: Transform,
    pub paints: Arc<[Paint]>,
}

/// How a track can go on to a shape on the next frame.
#[derive(Clone, Copy)]
pub(super) enum Continuation {
    /// The shape's outline is the track's first outline under this transform.
    Rigid(Transform),
    /// The track's vertices must be keyed.
    Morph,
}

impl Track {
    /// A track that starts with `shape`, and that the tracks with the indices `clips` clip.
    pub(super) fn new(shape: Shape, clips: Vec<usize>, first_frame: u32) -> Track {
        Track {
            id: shape.id,
            blend: shape.blend,
            clips,
            first_frame,
            is_rigid: true,
            has_one_outline: true,
            has_constant_topology: true,
            outline_bytes: knot_bytes(&shape.outline),
            samples: vec![Sample {
                outline: Arc::new(shape.outline),
                transform: shape.transform,
                from_first_outline: Transform::IDENTITY,
                paints: shape.paints.into(),
            }],
        }
    }

    pub fn first(&self) -> &Sample {
        &self.samples[0]
    }

    pub(super) fn latest(&self) -> &Sample {
        &self.samples[self.samples.len() - 1]
    }

    /// The frame after its last.
    pub fn end_frame(&self) -> u32 {
        self.first_frame + self.samples.len() as u32
    }

    /// Whether a shape has the same blend mode, number of clips and kinds of paint, none of which
    /// can be keyed.
    pub(super) fn has_style_of(&self, shape: &Shape) -> bool {
        let paints = &self.latest().paints;
        let mut pairs = paints.iter().zip(&shape.paints);
        self.blend == shape.blend
            && self.clips.len() == shape.clips.len()
            && paints.len() == shape.paints.len()
            && pairs.all(|(own, other)| own.can_be_keyed_to(other))
    }

    /// The transform that takes the first outline to a shape's, if the track can stay rigid.
    pub(super) fn rigid_fit(&self, shape: &Shape, tolerance: Tolerance) -> Option<Transform> {
        if !self.is_rigid {
            return None;
        }
        let first = self.first();
        if *first.outline == shape.outline {
            return Some(Transform::IDENTITY);
        }

        // The tolerance is in pixels, and two scaled rotations together could make a shear.
        let are_in_pixels = first.transform.is_translation() && shape.transform.is_translation();
        // A gradient's ends are in the shape's own space, so the fit would move them too.
        let has_gradient = shape.paints.iter().any(|paint| paint.gradient().is_some());
        if !are_in_pixels || has_gradient {
            return None;
        }

        // Each vertex of an image's mesh has its own texture coordinates.
        let comparison = if shape.is_image() {
            Comparison::KnotForKnot
        } else {
            Comparison::Silhouette
        };
        let guess = self.latest().from_first_outline;
        find_transform(
            &first.outline,
            &shape.outline,
            guess,
            tolerance.reuse_px(),
            comparison,
        )
    }

    /// Whether keying its vertices is the best way to go on to a shape.
    pub(super) fn can_morph_to(&self, shape: &Shape) -> bool {
        match shape.morphing {
            Morphing::Never => false,
            Morphing::Always => true,
            Morphing::WhileCornersMatch => {
                let contours = &shape.outline.contours;
                let corner_count: usize = contours.iter().map(|contour| contour.knots.len()).sum();
                let is_polygon = |contour: &Contour| contour.closed && is_straight(contour);
                self.has_constant_topology
                    && have_same_topology(&self.latest().outline, &shape.outline)
                    && corner_count <= MAX_MORPHING_CORNERS
                    && contours.iter().all(is_polygon)
            }
        }
    }

    /// Adds the next frame's shape.
    pub(super) fn extend(&mut self, shape: Shape, continuation: Continuation) {
        let from_first_outline = match continuation {
            Continuation::Rigid(transform) => transform,
            Continuation::Morph => {
                self.is_rigid = false;
                Transform::IDENTITY
            }
        };
        self.has_constant_topology &= have_same_topology(&self.latest().outline, &shape.outline);

        let is_same_outline = *self.latest().outline == shape.outline;
        self.has_one_outline &= is_same_outline;

        let latest = self.latest();
        let sample = Sample {
            outline: if is_same_outline {
                latest.outline.clone()
            } else {
                Arc::new(shape.outline)
            },
            transform: shape.transform,
            from_first_outline,
            paints: if *latest.paints == *shape.paints {
                latest.paints.clone()
            } else {
                shape.paints.into()
            },
        };

        if !self.may_ever_morph(shape.morphing) && self.samples.len() > 1 {
            // Only its first outline will be written, and only its newest is needed for matching.
            let previous = self.samples.len() - 1;
            self.samples[previous].outline = self.first().outline.clone();
        } else if !is_same_outline {
            self.outline_bytes += knot_bytes(&sample.outline);
        }
        self.samples.push(sample);
    }

    fn may_ever_morph(&self, morphing: Morphing) -> bool {
        match morphing {
            Morphing::Never => false,
            Morphing::WhileCornersMatch => self.has_constant_topology,
            Morphing::Always => true,
        }
    }
}

impl HeapBytes for Track {
    fn heap_bytes(&self) -> usize {
        self.samples.len() * size_of::<Sample>() + self.outline_bytes
    }
}

fn knot_bytes(outline: &Path) -> usize {
    let contours = outline.contours.iter();
    contours
        .map(|contour| size_of_val(&contour.knots[..]))
        .sum()
}
