//! Where a layer's text goes, and how much room it has there.

use super::fit::Room;
use crate::tween::Values;
use glam::{BVec2, Vec2};
use reelwright_spec::doc::{Align, VerticalAlign};
use reelwright_util::SizePx;

/// Text that does not fit is shrunk, but not below this size, at which it can still be read.
pub const MIN_SIZE_PX1080: f32 = 16.0;
/// The fractions of the frame's width and height that such text keeps clear on each side.
const FRAME_MARGIN: Vec2 = Vec2::new(0.03, 0.02);
/// A rectangle that is only this far outside the frame is inside it, but for rounding.
const MAX_OVERHANG_PX: f32 = 0.5;

pub struct TextBox {
    pub frame_size: SizePx,
    /// Whether the layer ever moves across, and whether it moves up or down, as credits do.
    pub moves: BVec2,
    /// The font's size, before any shrinking.
    pub em_px: f32,
    pub line_spacing_em: f32,
    /// The fraction of the spare width that goes left of a line, and of the spare height that goes
    /// above the text. 0.5 centres it.
    pub alignment: Vec2,
    /// The fractions of the rectangle's width and height that are kept clear on each side.
    pub margin: Vec2,
}

impl TextBox {
    /// The layer's rectangle, without its margins.
    pub fn size_px(&self, values: &Values) -> Vec2 {
        values.rect_px(self.frame_size).size * (1.0 - 2.0 * self.margin)
    }

    pub fn room(&self, values: &Values) -> Room {
        let box_px = self.size_px(values);
        let frame_width_px = self.frame_size.width as f32;
        let mut word_px = box_px.x.min(self.room_in_frame_px(values, 0));
        if box_px.x <= frame_width_px {
            word_px = word_px.min(frame_width_px * (1.0 - 2.0 * FRAME_MARGIN.x));
        }

        let height_px = self.room_in_frame_px(values, 1);
        // A rectangle that is too low for even one line only says where the text goes.
        let preferred_height_px = if self.moves.y {
            height_px
        } else {
            box_px.y.max(self.em_px).min(height_px)
        };
        Room {
            width_em: box_px.x / self.em_px,
            word_em: word_px / self.em_px,
            height_em: height_px / self.em_px,
            preferred_height_em: preferred_height_px / self.em_px,
            line_spacing_em: self.line_spacing_em,
            min_scale: (self.frame_size.px_from_px1080(MIN_SIZE_PX1080) / self.em_px).min(1.0),
        }
    }

    /// How far the text may extend along an axis, 0 for across or 1 for down, and stay in the
    /// frame.
    ///
    /// A layer that moves along the axis, or that is placed partly outside the frame, is meant to
    /// be cut off, and has no limit.
    fn room_in_frame_px(&self, values: &Values, axis: usize) -> f32 {
        let frame_px = [self.frame_size.width, self.frame_size.height][axis] as f32;
        let box_px = self.size_px(values)[axis];
        let centre_px = values.rect_px(self.frame_size).centre[axis];
        let overhang_px = (centre_px - frame_px / 2.0).abs() - (frame_px - box_px) / 2.0;
        if self.moves.test(axis) || overhang_px > MAX_OVERHANG_PX {
            return f32::INFINITY;
        }

        // Text spreads both ways from one place in its box, which its alignment gives.
        let share_before = self.alignment[axis];
        let anchor_px = centre_px + box_px * (share_before - 0.5);
        let margin_px = frame_px * FRAME_MARGIN[axis];
        let sides = [
            (anchor_px, share_before),
            (frame_px - anchor_px, 1.0 - share_before),
        ];
        let spreading = sides.into_iter().filter(|&(_, share)| share > 0.0);
        let limits_px = spreading.map(|(side_px, share)| (side_px - margin_px) / share);
        limits_px.fold(f32::INFINITY, f32::min)
    }
}

pub fn alignment_fractions(horizontal: Align, vertical: VerticalAlign) -> Vec2 {
    let x = match horizontal {
        Align::Left => 0.0,
        Align::Center => 0.5,
        Align::Right => 1.0,
    };
    let y = match vertical {
        VerticalAlign::Top => 0.0,
        VerticalAlign::Middle => 0.5,
        VerticalAlign::Bottom => 1.0,
    };
    Vec2::new(x, y)
}
