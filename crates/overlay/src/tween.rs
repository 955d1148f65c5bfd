//! Animates an overlay layer's opacity, rectangle, scale, rotation and tint.
//!
//! Each of these is a *channel*, which moves independently of the others. A *tween* takes one
//! channel from the value that it has to a target, over a range of frames. Every channel's value is
//! held in a `Vec4`, of which it uses as many components as it needs.

use glam::{BVec2, Vec2, Vec4, Vec4Swizzles};
use reelwright_spec::doc::LayerValues;
use reelwright_spec::value::Color;
use reelwright_util::{Ease, SizePx, Srgba};
use serde::Serialize;
use std::ops::Range;

/// A layer's values on one frame.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Values {
    pub alpha: f32,
    /// `[x, y, width, height]` as fractions of the frame, from its top left corner.
    pub rect: [f32; 4],
    /// About the centre of `rect`.
    pub scale: f32,
    /// Clockwise, about the centre of `rect`.
    pub rotation_deg: f32,
    /// Multiplies the layer's colours.
    pub tint: Color,
}

/// A layer's rectangle in the frame's pixels, before it is scaled or rotated.
pub struct RectPx {
    pub centre: Vec2,
    pub size: Vec2,
}

impl Values {
    pub fn rect_px(&self, frame_size: SizePx) -> RectPx {
        let frame_px = Vec2::new(frame_size.width as f32, frame_size.height as f32);
        let [x, y, width, height] = self.rect;
        RectPx {
            centre: Vec2::new(x + width / 2.0, y + height / 2.0) * frame_px,
            size: Vec2::new(width, height) * frame_px,
        }
    }
}

/// A property of a layer that can be animated by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Channel {
    Alpha,
    Position,
    Size,
    Scale,
    Rotation,
    /// Red, green, blue and alpha, each from 0 to 255.
    Tint,
}

const CHANNEL_COUNT: usize = Channel::Tint as usize + 1;

impl Channel {
    /// The value before any op has set it: an opaque, untinted layer that fills the frame.
    fn default_value(self) -> Vec4 {
        Vec4::splat(match self {
            Channel::Position | Channel::Rotation => 0.0,
            Channel::Alpha | Channel::Size | Channel::Scale => 1.0,
            Channel::Tint => 255.0,
        })
    }

    /// Limits a value to the channel's range, which an ease that overshoots would leave.
    fn clamp(self, value: Vec4) -> Vec4 {
        let (min, max) = match self {
            Channel::Alpha => (0.0, 1.0),
            Channel::Position | Channel::Rotation => (f32::MIN, f32::MAX),
            Channel::Size | Channel::Scale => (0.0, f32::MAX),
            Channel::Tint => (0.0, 255.0),
        };
        value.clamp(Vec4::splat(min), Vec4::splat(max))
    }
}

/// The value that an op gives to one channel.
#[derive(Clone, Copy)]
pub struct Target {
    pub channel: Channel,
    value: Vec4,
}

/// A target for each channel that `values` mentions.
pub fn targets(values: &LayerValues) -> impl Iterator<Item = Target> + use<> {
    let from_pair = |[x, y]: [f32; 2]| Vec4::new(x, y, 0.0, 0.0);
    let from_color = |Color(Srgba(bytes))| Vec4::from(bytes.map(f32::from));

    // `rect` sets two channels, and `position` overrides the first of them.
    let position = values.position.or(values.rect.map(|[x, y, ..]| [x, y]));
    let size = values.rect.map(|[.., width, height]| [width, height]);

    let by_channel = [
        (Channel::Alpha, values.alpha.map(Vec4::splat)),
        (Channel::Position, position.map(from_pair)),
        (Channel::Size, size.map(from_pair)),
        (Channel::Scale, values.scale.map(Vec4::splat)),
        (Channel::Rotation, values.rotation_deg.map(Vec4::splat)),
        (Channel::Tint, values.tint.map(from_color)),
    ];
    by_channel
        .into_iter()
        .filter_map(|(channel, value)| value.map(|value| Target { channel, value }))
}

struct Tween {
    /// The value is `from` on `frames.start`, and `to` from `frames.end` on.
    frames: Range<u32>,
    from: Vec4,
    to: Vec4,
    ease: Ease,
}

/// All the tweens of one layer.
#[derive(Default)]
pub struct Tweens {
    /// In the order in which they start. Each interrupts the one before it.
    by_channel: [Vec<Tween>; CHANNEL_COUNT],
}

impl Tweens {
    /// Moves a channel from wherever it is to a target. If `frames` is empty, it jumps there.
    /// Calls must come in order of `frames.start`.
    pub fn start(&mut self, target: Target, frames: Range<u32>, ease: Ease) {
        let from = self.channel_at(target.channel, frames.start);
        self.by_channel[target.channel as usize].push(Tween {
            frames,
            from,
            to: target.value,
            ease,
        });
    }

    pub fn values_at(&self, frame: u32) -> Values {
        let position = self.channel_at(Channel::Position, frame);
        let size = self.channel_at(Channel::Size, frame);
        let tint = self.channel_at(Channel::Tint, frame);

        Values {
            alpha: self.channel_at(Channel::Alpha, frame).x,
            rect: [position.x, position.y, size.x, size.y],
            scale: self.channel_at(Channel::Scale, frame).x,
            rotation_deg: self.channel_at(Channel::Rotation, frame).x,
            tint: Color(Srgba(tint.to_array().map(|value| (value + 0.5) as u8))),
        }
    }

    /// Along each axis, whether the rectangle ever leaves the position that it has on
    /// `first_frame`.
    pub fn moves(&self, first_frame: u32) -> BVec2 {
        let first = self.channel_at(Channel::Position, first_frame).xy();
        let tweens = self.by_channel[Channel::Position as usize].iter();
        let later = tweens.filter(|tween| tween.frames.end > first_frame);
        later.fold(BVec2::FALSE, |moves, tween| {
            moves | tween.to.xy().cmpne(first)
        })
    }

    /// Whether any channel has yet to reach its target.
    pub fn is_animating(&self, frame: u32) -> bool {
        self.by_channel
            .iter()
            .filter_map(|tweens| last_started(tweens, frame))
            .any(|tween| tween.frames.contains(&frame))
    }

    fn channel_at(&self, channel: Channel, frame: u32) -> Vec4 {
        let Some(tween) = last_started(&self.by_channel[channel as usize], frame) else {
            return channel.default_value();
        };
        if frame >= tween.frames.end {
            return tween.to;
        }

        let elapsed = (frame - tween.frames.start) as f32 / tween.frames.len() as f32;
        channel.clamp(tween.from + (tween.to - tween.from) * tween.ease.apply(elapsed))
    }
}

/// The tween that controls a channel on a frame.
fn last_started(tweens: &[Tween], frame: u32) -> Option<&Tween> {
    let started = tweens.partition_point(|tween| tween.frames.start <= frame);
    tweens[..started].last()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scale(value: f32) -> Target {
        Target {
            channel: Channel::Scale,
            value: Vec4::splat(value),
        }
    }

    #[test]
    fn a_tween_that_interrupts_another_starts_from_where_that_had_got_to() {
        let mut tweens = Tweens::default();
        tweens.start(scale(5.0), 0..8, Ease::Linear);
        tweens.start(scale(1.0), 4..8, Ease::Linear);

        let scales = [0, 2, 4, 6, 8].map(|frame| tweens.values_at(frame).scale);
        assert_eq!(scales, [1.0, 2.0, 3.0, 2.0, 1.0]);
        assert!(tweens.is_animating(7));
        assert!(!tweens.is_animating(8));
    }
}
