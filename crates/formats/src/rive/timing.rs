//! Works out which frame a Rive animation has reached at a time, from its speed and its looping.
//!
//! Frames here are the animation's own, at its own rate, and may be fractional.

use super::error::LoadError;
use super::format::Record;
use super::names::{Key, choice};

/// Times are rounded to one of this many steps in a frame. Otherwise a time that should fall just
/// on a keyframe could come a rounding error short of it, and show the value before.
const STEPS_PER_FRAME: f64 = 4096.0;

/// What Rive assumes where a file does not say.
const DEFAULT_FPS: u32 = 60;
const DEFAULT_DURATION_FRAMES: u32 = 60;

#[derive(Debug)]
pub(super) struct Timing {
    /// Negative if the animation plays backward, from its last frame.
    frames_per_sec: f64,
    first_frame: f64,
    length_frames: f64,
    repeat: Repeat,
    whole_frames_only: bool,
}

#[derive(Debug)]
enum Repeat {
    Once,
    Loop,
    /// Forward and backward by turns.
    PingPong,
}

impl Timing {
    /// The timing in an animation's record. `looping`, if given, overrides whether it repeats.
    pub fn new(animation: &Record, looping: Option<bool>) -> Result<Timing, LoadError> {
        let whole = |key, default| f64::from(animation.whole(key).unwrap_or(default));
        let is_set = |key| animation.whole(key) == Some(1);

        let speed = animation.number(Key::SPEED).unwrap_or(1.0);
        let frames_per_sec = whole(Key::FPS, DEFAULT_FPS) * f64::from(speed);
        if !frames_per_sec.is_finite() {
            return Err(LoadError::SpeedNotFinite);
        }

        // A work area is the only part of the timeline that plays.
        let frames = if is_set(Key::HAS_WORK_AREA) {
            whole(Key::WORK_START, 0)..whole(Key::WORK_END, 0)
        } else {
            0.0..whole(Key::DURATION, DEFAULT_DURATION_FRAMES)
        };
        let repeat = match (looping, animation.whole(Key::LOOP).unwrap_or(choice::ONCE)) {
            (Some(false), _) | (None, choice::ONCE) => Repeat::Once,
            (_, choice::PING_PONG) => Repeat::PingPong,
            _ => Repeat::Loop,
        };

        Ok(Timing {
            frames_per_sec,
            first_frame: frames.start,
            length_frames: (frames.end - frames.start).max(0.0),
            repeat,
            whole_frames_only: is_set(Key::QUANTIZE),
        })
    }

    /// The frame that shows this long after the animation starts.
    pub fn frame_at(&self, time_sec: f64) -> f32 {
        let steps = (time_sec * self.frames_per_sec.abs() * STEPS_PER_FRAME).round();
        let elapsed = steps / STEPS_PER_FRAME;

        let length = self.length_frames;
        let mut offset = match self.repeat {
            _ if length == 0.0 => 0.0,
            Repeat::Once => elapsed.clamp(0.0, length),
            Repeat::Loop => elapsed.rem_euclid(length),
            Repeat::PingPong => length - (elapsed.rem_euclid(2.0 * length) - length).abs(),
        };
        if self.frames_per_sec < 0.0 {
            offset = length - offset;
        }

        let frame = self.first_frame + offset;
        if self.whole_frames_only {
            frame.floor() as f32
        } else {
            frame as f32
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rive::names::Kind;

    /// The frame after 1.25 seconds, which at the default rate is 75 frames.
    fn frame(animation: &Record, looping: Option<bool>) -> f32 {
        Timing::new(animation, looping).unwrap().frame_at(1.25)
    }

    #[test]
    fn an_animation_stops_repeats_or_turns_back_at_its_end() {
        let once = Record::new(Kind::ANIMATION);
        assert_eq!(frame(&once, None), 60.0);
        assert_eq!(frame(&once, Some(true)), 15.0);

        let ping_pong = once.with(Key::LOOP, choice::PING_PONG);
        assert_eq!(frame(&ping_pong, None), 45.0);
        assert_eq!(frame(&ping_pong, Some(false)), 60.0);
    }

    #[test]
    fn a_negative_speed_starts_from_the_end_of_the_work_area() {
        let backward = Record::new(Kind::ANIMATION)
            .with(Key::SPEED, -0.5)
            .with(Key::HAS_WORK_AREA, true)
            .with(Key::WORK_START, 10)
            .with(Key::WORK_END, 100);
        assert_eq!(frame(&backward, None), 62.5);
        assert_eq!(frame(&backward.with(Key::QUANTIZE, true), None), 62.0);
    }
}
