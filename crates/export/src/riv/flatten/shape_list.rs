//! The list of one frame's shapes while it is being built, from the bottom up.
//!
//! A shape refers to the shapes that clip it by their indices in this list. The list keeps itself
//! short: it leaves out what cannot be seen, and lets one shape serve twice where it can.

use crate::riv::paint::Paint;
use crate::riv::shape::Shape;
use crate::riv::tolerance::Tolerance;
use glam::Vec2;

pub(super) struct ShapeList {
    pub shapes: Vec<Shape>,
    pub frame_size_px: Vec2,
    pub tolerance: Tolerance,
}

impl ShapeList {
    pub fn new(frame_size_px: Vec2, tolerance: Tolerance) -> ShapeList {
        ShapeList {
            shapes: Vec::new(),
            frame_size_px,
            tolerance,
        }
    }

    /// Puts a shape on top, clipped by the shapes with the indices `clips`, and returns its index.
    pub fn push(&mut self, mut shape: Shape, clips: &[usize]) -> usize {
        shape.clips = clips.to_vec();
        self.shapes.push(shape);
        self.shapes.len() - 1
    }

    /// The index of a shape to clip by. A drawing often paints an outline and then clips to it, and
    /// in that case the painted shape serves.
    pub fn push_clip(&mut self, clip: Shape) -> usize {
        match self.shapes.last() {
            Some(last) if have_same_outline(last, &clip) && !last.is_image() => {
                self.shapes.len() - 1
            }
            _ => self.push(clip, &[]),
        }
    }

    /// Puts a shape with one paint on top, unless none of it would show.
    pub fn push_if_visible(&mut self, mut shape: Shape, clips: &[usize]) {
        if !self.is_in_frame(&shape) || self.is_clipped_away(&shape, clips) {
            return;
        }

        // Drawings ink a path by stroking it and then filling it. One shape can have both paints.
        if let Some(last) = self.shapes.last_mut()
            && last.id == shape.id
            && have_same_outline(last, &shape)
            && last.clips == clips
            && matches!(last.paints[..], [Paint::Stroke { .. }])
            && !shape.is_image()
        {
            last.paints.append(&mut shape.paints);
        } else {
            self.push(shape, clips);
        }
    }

    fn is_in_frame(&self, shape: &Shape) -> bool {
        let Some((min_px, max_px)) = shape.outline_px().bounds() else {
            return false;
        };
        let margin_px = shape.paints[0].stroke_width_px().unwrap_or(0.0);
        (max_px - min_px).is_finite()
            && max_px.min_element() > -margin_px
            && min_px.cmplt(self.frame_size_px + margin_px).all()
    }

    /// Whether a path lies wholly outside one of its clips.
    fn is_clipped_away(&self, shape: &Shape, clips: &[usize]) -> bool {
        if shape.is_image() || clips.is_empty() {
            return false;
        }
        let tolerance_px = self.tolerance.simplifying_px();
        let painted = shape.painted_region(&shape.paints[0], tolerance_px);
        clips.iter().any(|&clip| {
            let inside = self.shapes[clip].clip_region(tolerance_px);
            painted.intersection(&inside).is_empty()
        })
    }
}

fn have_same_outline(first: &Shape, second: &Shape) -> bool {
    first.transform == second.transform && first.outline == second.outline
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_draw::{ItemId, Path};
    use reelwright_util::Srgba;

    fn square(min_px: f32, paint: Paint) -> Shape {
        let outline = Path::rectangle(Vec2::splat(min_px), Vec2::splat(min_px + 10.0));
        Shape::new(ItemId::named("square"), outline, vec![paint])
    }

    #[test]
    fn a_stroke_a_fill_and_a_clip_share_one_shape_and_what_cannot_show_is_left_out() {
        let fill = Paint::solid(Srgba::WHITE);
        let stroke = Paint::Stroke {
            width_px: 2.0,
            color: Srgba::BLACK,
        };
        let mut list = ShapeList::new(Vec2::splat(100.0), Tolerance { px: 1.0 });

        list.push_if_visible(square(0.0, stroke), &[]);
        list.push_if_visible(square(0.0, fill.clone()), &[]);
        let clip = list.push_clip(square(0.0, fill.clone()));
        list.push_if_visible(square(50.0, fill.clone()), &[clip]);
        list.push_if_visible(square(200.0, fill), &[]);

        assert_eq!(list.shapes.len(), 1);
        assert_eq!(list.shapes[0].paints.len(), 2);
    }
}
