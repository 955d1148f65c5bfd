//! Fades or blends a group of shapes as if they were one picture.
//!
//! Rive fades each shape by itself, so in a faded group the lower shapes would show through the
//! upper ones. To prevent that, whatever an opaque shape hides is first cut out of the shapes under
//! it. No two then overlap, and fading each is the same as fading all.

use super::shape_list::ShapeList;
use crate::riv::geometry::outline::clean_path;
use crate::riv::paint::Paint;
use crate::riv::shape::Shape;
use crate::riv::tolerance::Tolerance;
use glam::Vec2;
use reelwright_draw::{Blend, Path, Region};
use std::collections::BTreeMap;

/// Gives an opacity and a blend mode to the group of shapes from index `first` to the end.
pub(super) fn apply(list: &mut ShapeList, first: usize, opacity: f32, blend: Blend) {
    if opacity == 1.0 && is_normal(blend) {
        return;
    }

    let group = &list.shapes[first..];
    let paint_count: usize = group.iter().map(|shape| shape.paints.len()).sum();
    if paint_count > 1 {
        remove_overlaps(list, first);
    }

    for shape in &mut list.shapes[first..] {
        for paint in &mut shape.paints {
            paint.fade(opacity);
        }
        if !is_normal(blend) {
            shape.blend = blend;
        }
    }
}

/// Whether a blend mode simply lays one colour over another.
fn is_normal(blend: Blend) -> bool {
    matches!(blend, Blend::Alpha | Blend::Opaque)
}

/// Replaces the shapes from index `first` on with the visible part of each of their paints.
fn remove_overlaps(list: &mut ShapeList, first: usize) {
    let group = list.shapes.split_off(first);
    for part in visible_parts(&group, first, list.tolerance)
        .into_iter()
        .rev()
    {
        let VisiblePart { shape, paint, .. } = part;

        // Clips from within the group have been cut into the outline. The others still apply.
        let mut clips = shape.clips.clone();
        clips.retain(|&clip| clip < first);

        let replacement = if let Some(color) = paint.solid_color() {
            Shape {
                blend: shape.blend,
                morphing: shape.morphing,
                ..Shape::new(shape.id, part.outline_px, vec![Paint::solid(color)])
            }
        } else {
            // A gradient or an image is tied to its shape's own space. So that shape stays as it
            // is, and is clipped to the visible part.
            let clip = Shape::unpainted(shape.id.child("seen"), part.outline_px);
            clips.push(list.push(clip, &[]));
            Shape {
                paints: vec![paint.clone()],
                ..shape.clone()
            }
        };
        list.push(replacement, &clips);
    }
}

/// What shows of one paint of one shape.
struct VisiblePart<'a> {
    shape: &'a Shape,
    paint: &'a Paint,
    outline_px: Path,
}

/// The parts of a group that show, from the top down. `first` is the index of its first shape in
/// the frame's list.
fn visible_parts(group: &[Shape], first: usize, tolerance: Tolerance) -> Vec<VisiblePart<'_>> {
    let tolerance_px = tolerance.merging_px();
    let inner_clips = inner_clip_regions(group, first, tolerance_px);

    let mut opaque_above = OpaqueRegions::default();
    let mut parts = Vec::new();
    for shape in group.iter().rev() {
        for paint in shape.paints.iter().rev() {
            let mut painted = shape.painted_region(paint, tolerance_px);
            for clip in shape.clips.iter().filter_map(|clip| inner_clips.get(clip)) {
                painted = painted.intersection(clip);
            }
            let Some(painted) = BoundedRegion::new(painted) else {
                continue;
            };

            let visible = opaque_above.cut_out_of(&painted);
            if !visible.is_empty() && paint.is_opaque() && is_normal(shape.blend) {
                opaque_above.0.push(painted);
            }

            let outline_px = clean_path(&visible, tolerance);
            if !outline_px.contours.is_empty() {
                parts.push(VisiblePart {
                    shape,
                    paint,
                    outline_px,
                });
            }
        }
    }
    parts
}

/// The region of each of the group's own shapes that is used as a clip, by its index in the frame.
fn inner_clip_regions(group: &[Shape], first: usize, tolerance_px: f32) -> BTreeMap<usize, Region> {
    let mut regions = BTreeMap::new();
    for &clip in group.iter().flat_map(|shape| &shape.clips) {
        if clip >= first {
            let region = || group[clip - first].clip_region(tolerance_px);
            regions.entry(clip).or_insert_with(region);
        }
    }
    regions
}

/// A region that is not empty, with its bounding box.
struct BoundedRegion {
    region: Region,
    min_px: Vec2,
    max_px: Vec2,
}

impl BoundedRegion {
    fn new(region: Region) -> Option<BoundedRegion> {
        let (min_px, max_px) = region.bounds()?;
        Some(BoundedRegion {
            region,
            min_px,
            max_px,
        })
    }

    fn may_overlap(&self, other: &BoundedRegion) -> bool {
        self.min_px.cmplt(other.max_px).all() && other.min_px.cmplt(self.max_px).all()
    }
}

/// The regions that hide whatever is under them.
#[derive(Default)]
struct OpaqueRegions(Vec<BoundedRegion>);

impl OpaqueRegions {
    fn cut_out_of(&self, under: &BoundedRegion) -> Region {
        let nearby = self.0.iter().filter(|opaque| opaque.may_overlap(under));
        let hidden = Region::unmerged_union_of(nearby.map(|opaque| opaque.region.clone()));
        under.region.difference(&hidden)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_draw::ItemId;
    use reelwright_util::Srgba;

    #[test]
    fn a_faded_group_loses_what_its_top_shape_hid() {
        let mut list = ShapeList::new(Vec2::splat(100.0), Tolerance { px: 1.0 });
        for min_px in [0.0, 4.0] {
            let square = Path::rectangle(Vec2::splat(min_px), Vec2::splat(min_px + 8.0));
            let paints = vec![Paint::solid(Srgba::WHITE)];
            list.push(Shape::new(ItemId::named("square"), square, paints), &[]);
        }

        apply(&mut list, 0, 0.2, Blend::Alpha);

        let area = |index: usize| list.shapes[index].clip_region(1.0).area();
        assert_eq!([area(0), area(1)], [64.0 - 16.0, 64.0]);
        let faded = Some(Srgba([255, 255, 255, 51]));
        assert_eq!(list.shapes[0].paints[0].solid_color(), faded);
    }
}
