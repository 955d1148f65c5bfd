//! One overlay layer over its whole lifetime, from the `draw` op that creates it to whatever
//! removes it: when it exists, how its values move, and how it is placed in the frame.
//!
//! An *op* is one instruction in the timeline's list of overlays. A *channel* is one value that can
//! be animated, such as the opacity, and a *target* is a new value for a channel.

use crate::content::Content;
use crate::op::TimedOp;
use crate::tween::{Channel, Target, Tweens, Values, targets};
use glam::{Affine2, Vec2};
use reelwright_draw::art::{Group, Node};
use reelwright_draw::{Blend, ItemId};
use reelwright_spec::Diagnostic;
use reelwright_spec::doc::LayerBlend;
use reelwright_util::{Ease, SizePx};
use std::ops::Range;

/// The end of a layer that nothing removes.
const NEVER: u32 = u32::MAX;

/// A layer that falls short of the frame's edge by less than this still covers the frame, since the
/// gap is only rounding.
const COVER_TOLERANCE_PX: f32 = 0.05;

/// A named rectangle of content over the picture, with all of its animation.
pub struct Layer {
    pub name: String,
    /// The frames on which it exists.
    pub frames: Range<u32>,
    pub content: Content,
    pub blend: LayerBlend,
    pub tweens: Tweens,
    /// The channels of the `animate` whose `thenErase` has set `frames.end`, if one has.
    erasing_channels: Vec<Channel>,
}

impl Layer {
    /// The layer that a `draw` op creates.
    pub fn new(draw: &TimedOp, content: Content) -> Layer {
        let mut layer = Layer {
            name: draw.layer_name().into(),
            frames: draw.frame..NEVER,
            content,
            blend: draw.written.content.blend.unwrap_or_default(),
            tweens: Tweens::default(),
            erasing_channels: Vec::new(),
        };
        layer.set(targets(&draw.written.values), draw.frame);
        layer
    }

    /// Changes some values at once.
    pub fn set(&mut self, targets: impl Iterator<Item = Target>, frame: u32) {
        self.animate(targets, frame..frame, Ease::Linear);
    }

    /// Moves some values to their targets over `frames`.
    pub fn animate(
        &mut self,
        targets: impl Iterator<Item = Target>,
        frames: Range<u32>,
        ease: Ease,
    ) {
        for target in targets {
            // An `animate` that is interrupted never arrives, and so does not erase the layer.
            if self.erasing_channels.contains(&target.channel) {
                self.frames.end = NEVER;
                self.erasing_channels.clear();
            }
            self.tweens.start(target, frames.clone(), ease);
        }
    }

    /// Ends the layer on the frame when an `animate` reaches `targets`, unless it is due to end
    /// sooner. A later change to any of the same channels cancels this.
    pub fn erase_on_arrival(&mut self, targets: impl Iterator<Item = Target>, arrival_frame: u32) {
        if arrival_frame < self.frames.end {
            self.frames.end = arrival_frame;
            self.erasing_channels = targets.map(|target| target.channel).collect();
        }
    }

    /// To be called once every op has been applied. Returns the warnings about its text.
    pub fn finish(&mut self) -> Vec<Diagnostic> {
        let Content::Text(text) = &mut self.content else {
            return Vec::new();
        };
        text.text_box.moves = self.tweens.moves(self.frames.start);

        // A rectangle may grow from nothing, or shrink to it.
        let first = self.tweens.values_at(self.frames.start);
        let last = self.tweens.values_at(self.frames.end);
        let width_of = |values: &Values| values.rect[2];
        let widest = if width_of(&last) > width_of(&first) {
            last
        } else {
            first
        };
        text.check(&widest)
    }

    /// Whether, on its first frame, the layer hides everything under it.
    pub fn covers_frame(&self, frame_size: SizePx) -> bool {
        let values = self.tweens.values_at(self.frames.start);
        let is_opaque =
            values.alpha == 1.0 && values.tint.0.alpha() == 1.0 && self.blend == LayerBlend::Normal;
        if !is_opaque {
            return false;
        }

        // The opaque part is a rectangle. It covers the frame if it contains the frame's corners,
        // which is easiest to test with its rotation undone.
        let rect = values.rect_px(frame_size);
        let half_size_px =
            self.content.opaque_size_px(rect.size) * values.scale / 2.0 + COVER_TOLERANCE_PX;
        let unrotate = Affine2::from_angle(-values.rotation_deg.to_radians());

        frame_corners_px(frame_size).into_iter().all(|corner_px| {
            let from_centre_px = unrotate.transform_vector2(corner_px - rect.centre);
            from_centre_px.abs().cmple(half_size_px).all()
        })
    }

    /// The layer as vector art in the frame's pixels, or `None` if it is invisible on this frame.
    pub fn draw(&self, frame: u32, frame_size: SizePx) -> Option<Node> {
        let values = self.tweens.values_at(frame);
        let is_visible = values.alpha > 0.0 && values.scale > 0.0;
        if !is_visible {
            return None;
        }

        let rect = values.rect_px(frame_size);
        let frame_from_layer = Affine2::from_scale_angle_translation(
            Vec2::splat(values.scale),
            values.rotation_deg.to_radians(),
            rect.centre,
        );
        let corners_px = frame_corners_px(frame_size)
            .map(|corner_px| frame_from_layer.inverse().transform_point2(corner_px));
        let seen_px = [
            corners_px.into_iter().fold(Vec2::MAX, Vec2::min),
            corners_px.into_iter().fold(Vec2::MIN, Vec2::max),
        ];
        let id = ItemId::named("overlay").child(&self.name);
        let content = self.content.draw(id, frame, &values, rect.size, seen_px)?;

        let blend = match self.blend {
            LayerBlend::Normal => Blend::Alpha,
            LayerBlend::Add => Blend::Add,
            LayerBlend::Multiply => Blend::Multiply,
            LayerBlend::Screen => Blend::Screen,
        };
        Some(Node::Group(Group {
            parent_from_group: frame_from_layer * content.parent_from_group,
            opacity: values.alpha,
            blend,
            ..content
        }))
    }
}

fn frame_corners_px(frame_size: SizePx) -> [Vec2; 4] {
    let frame_px = Vec2::new(frame_size.width as f32, frame_size.height as f32);
    [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| corner * frame_px)
}
