//! The values of a layer that can be animated, and the way that each of them takes.

use glam::{Vec2, Vec4};
use reelwright_spec::doc::LayerValues;
use reelwright_spec::value::Color;
use reelwright_util::{Ease, Srgba};
use serde::Serialize;
use std::ops::Range;

/// A layer's values on one frame.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Values {
    pub alpha: f32,
    pub rect: [f32; 4],
    pub scale: f32,
    pub rotation_deg: f32,
    pub tint: Color,
}

/// A value that moves by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Channel {
    Alpha,
    Position,
    Size,
    Scale,
    Rotation,
    Tint,
}

/// The channels that an op names, each with its value in as many numbers as it needs.
pub fn targets(values: &LayerValues) -> impl Iterator<Item = (Channel, Vec4)> + use<> {
    let (pair, rect) = (|x, y| Vec4::new(x, y, 0.0, 0.0), values.rect);
    let all = [
        (Channel::Alpha, values.alpha.map(Vec4::splat)),
        (
            Channel::Position,
            values
                .position
                .or(rect.map(|[x, y, ..]| [x, y]))
                .map(|[x, y]| pair(x, y)),
        ),
        (
            Channel::Size,
            rect.map(|[.., width, height]| pair(width, height)),
        ),
        (Channel::Scale, values.scale.map(Vec4::splat)),
        (Channel::Rotation, values.rotation_deg.map(Vec4::splat)),
        (
            Channel::Tint,
            values.tint.map(|tint| tint.0.0.map(f32::from).into()),
        ),
    ];
    all.into_iter()
        .filter_map(|(channel, value)| Some((channel, value?)))
}

struct Tween {
    /// It has arrived on the frame after the last of these.
    frames: Range<u32>,
    from: Vec4,
    to: Vec4,
    ease: Ease,
}

/// For each channel, its tweens in the order in which they start. Each takes over from the one before.
#[derive(Default)]
pub struct Tweens([Vec<Tween>; 6]);

impl Tweens {
    /// Starts a channel from wherever it is. With no frames, it is there at once.
    pub fn start(&mut self, (channel, to): (Channel, Vec4), frames: Range<u32>, ease: Ease) {
        let from = self.value(channel, frames.start);
        self.0[channel as usize].push(Tween {
            frames,
            from,
            to,
            ease,
        });
    }

    fn in_force(tweens: &[Tween], frame: u32) -> Option<&Tween> {
        tweens[..tweens.partition_point(|tween| tween.frames.start <= frame)].last()
    }

    /// It is held to its range, which an ease that overshoots would leave.
    fn value(&self, channel: Channel, frame: u32) -> Vec4 {
        let (default, least, most) = match channel {
            Channel::Alpha => (1.0, 0.0, 1.0),
            Channel::Position | Channel::Rotation => (0.0, f32::MIN, f32::MAX),
            Channel::Size | Channel::Scale => (1.0, 0.0, f32::MAX),
            Channel::Tint => (255.0, 0.0, 255.0),
        };
        match Tweens::in_force(&self.0[channel as usize], frame) {
            None => Vec4::splat(default),
            Some(tween) if frame >= tween.frames.end => tween.to,
            Some(Tween {
                frames,
                from,
                to,
                ease,
            }) => {
                let share = ease.apply((frame - frames.start) as f32 / frames.len() as f32);
                (from + (to - from) * share).clamp(Vec4::splat(least), Vec4::splat(most))
            }
        }
    }

    pub fn at(&self, frame: u32) -> Values {
        let [position, size, tint] = [Channel::Position, Channel::Size, Channel::Tint]
            .map(|channel| self.value(channel, frame));
        Values {
            alpha: self.value(Channel::Alpha, frame).x,
            rect: [position.x, position.y, size.x, size.y],
            scale: self.value(Channel::Scale, frame).x,
            rotation_deg: self.value(Channel::Rotation, frame).x,
            tint: Color(Srgba(tint.to_array().map(|channel| (channel + 0.5) as u8))),
        }
    }

    pub fn is_moving(&self, frame: u32) -> bool {
        self.0
            .iter()
            .filter_map(|tweens| Tweens::in_force(tweens, frame))
            .any(|tween| tween.frames.contains(&frame))
    }
}

impl Values {
    /// The middle of its rectangle, and its size, in a frame of this size.
    pub fn rect_px(&self, frame_px: Vec2) -> (Vec2, Vec2) {
        let [x, y, width, height] = self.rect;
        (
            Vec2::new(x + width / 2.0, y + height / 2.0) * frame_px,
            Vec2::new(width, height) * frame_px,
        )
    }

    pub fn tinted(&self, color: Srgba) -> Srgba {
        color.times(self.tint.0)
    }
}
