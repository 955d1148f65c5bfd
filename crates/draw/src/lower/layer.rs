//! The result of lowering, which is all that back ends see: layers of batched polygons.

use super::corner::Corner;
use super::paint::{DrawState, Paint};
use crate::camera::Camera;
use crate::frame::{Post, TargetName};
use crate::indirect::{BakedLight, Chart};
use crate::light::{CelLook, Lights};
use reelwright_util::{Digest, PremulRgba, SizePx};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// For each target that has been drawn so far, the index of its layer.
pub(super) type TargetLayers = BTreeMap<TargetName, usize>;

/// One picture to draw, with four samples in each pixel. The last layer of a frame is the output,
/// and the others are read by later ones.
///
/// A layer from a 3D view uses depth and never clips. A layer from vector art does the reverse.
#[derive(Debug)]
pub struct Layer {
    pub size: SizePx,
    pub background: PremulRgba,
    /// The camera and the lights. Vector art has none.
    pub lighting: Option<Lighting>,
    /// Whether it is a depth-normal buffer, in which each pixel takes its first sample and not the
    /// mean of all four.
    pub is_depth_normals: bool,
    /// The corners of every polygon in turn. All lie within the layer.
    pub corners: Vec<Corner>,
    /// How many corners each polygon has.
    pub(super) corner_counts: Vec<u32>,
    /// In drawing order.
    pub batches: Vec<Batch>,
    /// Effects to apply after drawing, and before any later layer reads this one.
    pub post: Option<Post>,
    /// The target that this layer draws. It is `None` for an intermediate picture, such as a
    /// translucent group.
    pub name: Option<TargetName>,
    /// A digest of all that decides its picture before `post`.
    pub digest: Digest,
}

impl Layer {
    /// A batch's corners, and how many of them each of its polygons has.
    #[inline]
    pub fn geometry(&self, batch: &Batch) -> (&[Corner], &[u32]) {
        let corners = &self.corners[batch.corners.clone()];
        let counts = &self.corner_counts[batch.polygons.clone()];
        (corners, counts)
    }

    /// A batch's polygons, which may wind either way.
    ///
    /// Each is convex or is a [strip](super::strips), but may not quite be so now that its corners
    /// are snapped. What it covers is defined by its [`triangles`](super::triangles).
    pub fn polygons(&self, batch: &Batch) -> impl Iterator<Item = &[Corner]> {
        let (mut corners, counts) = self.geometry(batch);
        counts
            .iter()
            .filter_map(move |&count| corners.split_off(..count as usize))
    }
}

/// The inputs of cel shading that a whole layer shares.
#[derive(Debug)]
pub struct Lighting {
    pub camera: Camera,
    pub lights: Lights,
    pub look: CelLook,
}

impl Lighting {
    /// For a layer that needs a camera but is not lit.
    pub(super) fn camera_only(camera: Camera) -> Lighting {
        Lighting {
            camera,
            lights: Lights::default(),
            look: CelLook::default(),
        }
    }
}

/// Consecutive polygons of a layer that are drawn in the same way.
#[derive(Debug)]
pub struct Batch {
    pub paint: Paint,
    pub state: DrawState,
    /// For a cel paint, its lightmap and the chart in it that covers these polygons.
    pub lightmap: Option<Arc<(BakedLight, Chart)>>,
    /// For a cel paint, the indices of the layers that hold the depth-normal buffer and the screen
    /// light, in that order.
    pub screen_light: Option<[u32; 2]>,
    /// Its range in [`Layer::corners`].
    pub(super) corners: Range<usize>,
    /// Its range in `Layer::corner_counts`.
    pub(super) polygons: Range<usize>,
}

impl Batch {
    /// The indices of the earlier layers that it reads.
    pub fn sources(&self) -> impl Iterator<Item = usize> {
        let of_paint = match self.paint {
            Paint::Layer { index, .. } | Paint::Card { index, .. } => [Some(index), None],
            Paint::ScreenLightSearch {
                depth_normals,
                bounce,
                ..
            } => [Some(depth_normals), bounce.map(|(_, colors)| colors)],
            Paint::ScreenLightBlur {
                depth_normals,
                noisy,
            } => [Some(depth_normals), Some(noisy)],
            _ => [None, None],
        };
        let of_screen_light = self
            .screen_light
            .into_iter()
            .flatten()
            .map(|index| index as usize);
        of_paint.into_iter().flatten().chain(of_screen_light)
    }
}
