//! Paints polygons that have a colour at each corner, such as skies and soft shadows.
//!
//! Rive cannot interpolate colours between corners. So each such polygon gets the linear gradient
//! that is most like it. A *patch* is what shows of one polygon, and here its four interpolated
//! values are a premultiplied colour.

use super::patch::{Patch, expanded_silhouette, silhouette};
use crate::riv::paint::Paint;
use crate::riv::shape::Shape;
use crate::riv::tolerance::Tolerance;
use glam::{DVec2, Vec4};
use reelwright_draw::art::{Brush, GradientShape};
use reelwright_draw::lower::Corner;
use reelwright_draw::{Blend, Item};
use reelwright_util::{PremulRgba, Srgba};

/// Opaque neighbours overlap by this, so that what is behind them cannot show along their joint.
const OVERLAP_PX: f32 = 0.7;

/// The step over which the colour's rate of change is measured.
const DIFFERENCE_STEP_PX: f64 = 1.0 / 8.0;

/// A gradient's end has no reliable hue if the middle is this many times as opaque.
const FAINT_END_RATIO: f32 = 4.0;

/// A polygon's colour, if all its corners have the same.
pub(super) fn uniform_color(polygon: &[Corner]) -> Option<PremulRgba> {
    let color_of = |corner: &Corner| rounded_color(corner.varying / corner.inverse_w);
    let mut colors = polygon.iter().map(color_of);
    let first = colors.next()?;
    colors.all(|color| color == first).then_some(first)
}

/// The shape for some patches of one uniform colour, or for a single patch whose colour varies.
pub(super) fn shape(item: &Item, patches: &[Patch], tolerance: Tolerance) -> Shape {
    if let Some(color) = uniform_color(&patches[0].corners) {
        let paint = Paint::solid(color.straight());
        return Shape::new(item.id, silhouette(patches, tolerance), vec![paint]);
    }

    let axis = GradientAxis::across(&patches[0]);
    let (outline, stops) = if item.blend == Blend::Opaque {
        let outline = expanded_silhouette(patches, OVERLAP_PX, tolerance);
        (outline, axis.opaque_stops())
    } else {
        (silhouette(patches, tolerance), axis.transparent_stops())
    };
    let paint = Paint::fill(Brush::Gradient {
        shape: GradientShape::Linear,
        from: axis.from_px.as_vec2(),
        to: axis.to_px.as_vec2(),
        stops,
    });
    Shape::new(item.id, outline, vec![paint])
}

/// A line across a patch, along which its colour changes fastest.
struct GradientAxis<'a> {
    patch: &'a Patch<'a>,
    from_px: DVec2,
    to_px: DVec2,
}

impl<'a> GradientAxis<'a> {
    /// The axis passes through the polygon's middle, and is just long enough to span it.
    fn across(patch: &'a Patch) -> GradientAxis<'a> {
        let corners_px = patch.corners.iter().map(Corner::position_px);
        let middle_px = corners_px.clone().sum::<DVec2>() / patch.corners.len() as f64;
        let direction = steepest_direction(patch, middle_px);

        let offsets_px = corners_px.map(|corner_px| (corner_px - middle_px).dot(direction));
        GradientAxis {
            patch,
            from_px: middle_px + direction * offsets_px.clone().fold(0.0, f64::min),
            to_px: middle_px + direction * offsets_px.fold(0.0, f64::max),
        }
    }

    /// The colour at a position along the axis, from 0 to 1.
    fn color_at(&self, position: f32) -> Srgba {
        let point_px = self.from_px.lerp(self.to_px, position.into());
        rounded_color(self.patch.varyings(point_px)).straight()
    }

    fn opaque_stops(&self) -> Vec<(f32, Srgba)> {
        let stop = |position| (position, self.color_at(position).opaque());
        [0.0, 1.0].map(stop).into()
    }

    /// Rive interpolates straight colours, not premultiplied ones. An end that is nearly
    /// transparent would tint the gradient with a hue that it does not show, so it takes the
    /// middle's hue.
    fn transparent_stops(&self) -> Vec<(f32, Srgba)> {
        let middle = self.color_at(0.5);
        let stop = |position| {
            let mut color = self.color_at(position);
            if color.alpha() * FAINT_END_RATIO < middle.alpha() {
                color.0[..3].copy_from_slice(&middle.0[..3]);
            }
            (position, color)
        };
        [0.0, 0.5, 1.0].map(stop).into()
    }
}

/// The direction of the gradient of whichever channel changes fastest at a point.
fn steepest_direction(patch: &Patch, point_px: DVec2) -> DVec2 {
    let color = patch.varyings(point_px);
    let change_in_x = patch.varyings(point_px + DVec2::X * DIFFERENCE_STEP_PX) - color;
    let change_in_y = patch.varyings(point_px + DVec2::Y * DIFFERENCE_STEP_PX) - color;

    let gradient = |i: usize| DVec2::new(change_in_x[i].into(), change_in_y[i].into());
    let gradients = (0..4).map(gradient);
    let steepest = gradients.max_by(|first, second| first.length().total_cmp(&second.length()));
    steepest.unwrap_or_default().normalize_or(DVec2::X)
}

/// Rounds a premultiplied colour to eight bits, with no channel above its alpha.
fn rounded_color(color: Vec4) -> PremulRgba {
    let channels = color.min(Vec4::splat(color.w)).to_array();
    PremulRgba(channels.map(|channel| (channel * 255.0 + 0.5) as u8))
}
