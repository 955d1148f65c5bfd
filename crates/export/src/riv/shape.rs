//! A shape: what Rive draws as one object, as it is on one frame.
//!
//! A shape has an outline in its own space, a transform from there to pixels, and some paints.

use super::paint::Paint;
use super::transform::Transform;
use reelwright_draw::art::FillRule;
use reelwright_draw::stroke::StrokeStyle;
use reelwright_draw::{Blend, ItemId, Path, Region};

/// The tolerance for flattening a path that has no curves, where any value gives the same points.
const NO_CURVES: f32 = 1.0;

/// One path or one image on one frame.
#[derive(Clone)]
pub(super) struct Shape {
    /// The item or group of the draw list that it came from. Only a shape with the same id can
    /// continue this one on the next frame.
    pub id: ItemId,
    pub outline: Path,
    pub transform: Transform,
    /// From the bottom up. A shape with none is never seen, and serves only to clip others.
    pub paints: Vec<Paint>,
    pub blend: Blend,
    /// It shows only inside the shapes that have these indices in its frame's list.
    pub clips: Vec<usize>,
    pub morphing: Morphing,
}

/// Whether a shape's vertices may be keyed when its outline changes in a way that no transform can
/// give. Otherwise the object ends, and a new object shows the new outline.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Morphing {
    /// For drawings. They change in jumps, so keys would cost more than a new outline.
    Never,
    /// For the faces of a 3D view, whose corners move smoothly with the camera.
    WhileCornersMatch,
    /// For the clip around a *card*, a character's flat drawing in a 3D view. Replacing the clip
    /// would force every shape that it clips to be replaced too.
    Always,
}

impl Shape {
    /// A shape whose outline is in pixels, and that nothing clips.
    pub fn new(id: ItemId, outline: Path, paints: Vec<Paint>) -> Shape {
        Shape {
            id,
            outline,
            transform: Transform::IDENTITY,
            paints,
            blend: Blend::Alpha,
            clips: Vec::new(),
            morphing: Morphing::Never,
        }
    }

    /// A shape that only clips others.
    pub fn unpainted(id: ItemId, outline: Path) -> Shape {
        Shape::new(id, outline, Vec::new())
    }

    pub fn is_image(&self) -> bool {
        matches!(self.paints[..], [Paint::Image { .. }])
    }

    /// Its outline after its transform.
    pub fn outline_px(&self) -> Path {
        let px_from_own = self.transform.to_affine();
        let outline = self.outline.clone();
        outline.mapped(|point| px_from_own.transform_point2(point))
    }

    /// The pixels that it lets through when it is used as a clip.
    pub fn clip_region(&self, tolerance_px: f32) -> Region {
        let polygons = self.outline_px().flattened(tolerance_px);
        Region::from_outlines(&polygons, FillRule::NonZero)
    }

    /// The pixels that one of its paints covers, before any clipping.
    pub fn painted_region(&self, paint: &Paint, tolerance_px: f32) -> Region {
        let outline = self.outline_px();
        match paint {
            Paint::Fill { rule, .. } => {
                Region::from_outlines(&outline.flattened(tolerance_px), *rule)
            }
            Paint::Stroke { width_px, .. } => {
                let stroke = StrokeStyle::round(*width_px).outline(&outline, tolerance_px);
                Region::from_outlines(&stroke.flattened(NO_CURVES), FillRule::NonZero)
            }
            Paint::Image { mesh: None, .. } => {
                Region::from_outlines(&outline.flattened(NO_CURVES), FillRule::NonZero)
            }
            Paint::Image {
                mesh: Some(mesh), ..
            } => {
                let vertex = |&index: &u32| outline.contours[0].knots[index as usize].point;
                let triangle = |indices: &[u32]| {
                    Region::from_simple_outline(indices.iter().map(vertex).collect())
                };
                Region::union_of(mesh.indices.chunks(3).map(triangle))
            }
        }
    }
}
