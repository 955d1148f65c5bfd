//! A linear animation: its keys, and the frame that it has reached at a time.

use super::board::Part;
use super::format::{Field, Record};
use super::names::{Key, Kind, choice};
use reelwright_util::Ease;
use reelwright_util::math::lerp;

/// Times are rounded to this share of a frame, so that a frame of the episode that falls on a key does not miss it.
const STEPS_PER_FRAME: f64 = 4096.0;

#[derive(Debug)]
pub(super) struct Timing {
    frames_per_sec: f64,
    first: f64,
    length: f64,
    repeat: Repeat,
    whole_frames_only: bool,
}

#[derive(Debug)]
enum Repeat {
    Once,
    Loop,
    PingPong,
}

impl Timing {
    pub fn frame_at(&self, time_sec: f64) -> f32 {
        let run =
            (time_sec * self.frames_per_sec.abs() * STEPS_PER_FRAME).round() / STEPS_PER_FRAME;
        let along = match self.repeat {
            _ if self.length == 0.0 => 0.0,
            Repeat::Once => run.clamp(0.0, self.length),
            Repeat::Loop => run.rem_euclid(self.length),
            Repeat::PingPong => {
                self.length - (run.rem_euclid(2.0 * self.length) - self.length).abs()
            }
        };
        let frame = self.first
            + if self.frames_per_sec < 0.0 {
                self.length - along
            } else {
                along
            };
        (if self.whole_frames_only {
            frame.floor()
        } else {
            frame
        }) as f32
    }
}

/// The keys of one field, in frame order.
#[derive(Debug)]
pub(super) struct Track {
    pub key: Key,
    keyframes: Vec<Keyframe>,
}

#[derive(Debug)]
struct Keyframe {
    frame: f32,
    value: Field,
    way: Way,
}

/// How a value goes on to the next key's.
#[derive(Clone, Copy, Debug)]
enum Way {
    Eased(Ease),
    /// A cubic Bézier whose handles are at shares of the time, and at values of the field itself.
    Curve([f32; 4]),
}

impl Track {
    pub fn at(&self, frame: f32) -> Option<Field> {
        let next = self
            .keyframes
            .partition_point(|keyframe| keyframe.frame <= frame);
        let from = self.keyframes.get(next.saturating_sub(1))?;
        let Some(to) = self.keyframes.get(next).filter(|_| next > 0) else {
            return Some(from.value.clone());
        };
        let share = (frame - from.frame) / (to.frame - from.frame);
        Some(match (from.way, &from.value, &to.value) {
            (Way::Eased(ease), Field::Number(a), Field::Number(b)) => {
                lerp(*a, *b, ease.apply(share)).into()
            }
            (Way::Eased(ease), Field::Color(a), Field::Color(b)) => {
                a.mix(*b, ease.apply(share)).into()
            }
            (Way::Curve([x1, y1, x2, y2]), Field::Number(a), Field::Number(b)) => {
                // Handles at thirds make the eased value the curve's own parameter.
                let t = Ease::Bezier([x1, 1.0 / 3.0, x2, 2.0 / 3.0]).apply(share);
                let middle = lerp(y1, y2, t);
                lerp(
                    lerp(lerp(*a, y1, t), middle, t),
                    lerp(middle, lerp(y2, *b, t), t),
                    t,
                )
                .into()
            }
            _ => from.value.clone(),
        })
    }
}

/// Gives each part its tracks. The records start with the animation's own.
pub(super) fn attach(
    records: &[Record],
    looping: Option<bool>,
    parts: &mut [Part],
) -> Result<Timing, String> {
    let (mut object, mut has_track) = (None, false);
    for record in records {
        let value_key = match record.kind {
            Kind::KEYED_OBJECT => {
                // As in Rive's runtimes, keys for an object that is not there are dropped.
                object = Some(record.whole(Key::OBJECT).unwrap_or(0) as usize)
                    .filter(|&object| object < parts.len());
                has_track = false;
                continue;
            }
            Kind::KEYED_PROPERTY => {
                const MOST_TRACKS: usize = 64;
                let Some(part) = object.map(|object| &mut parts[object]) else {
                    continue;
                };
                if part.tracks.len() == MOST_TRACKS {
                    return Err(format!("it keys over {MOST_TRACKS} fields of one object"));
                }
                let key = Key(record.whole(Key::PROPERTY).unwrap_or(0) as u16);
                part.tracks.push(Track {
                    key,
                    keyframes: Vec::new(),
                });
                has_track = true;
                continue;
            }
            Kind::NUMBER_KEYFRAME => (Key::NUMBER_VALUE, Field::Number(0.0)),
            Kind::COLOR_KEYFRAME => (
                Key::COLOR_VALUE,
                Field::Color(reelwright_util::Srgba([0; 4])),
            ),
            Kind::ID_KEYFRAME => (Key::ID_VALUE, Field::Whole(u32::MAX)),
            Kind::SWITCH_KEYFRAME => (Key::SWITCH_VALUE, Field::Whole(0)),
            Kind::WHOLE_KEYFRAME => (Key::WHOLE_VALUE, Field::Whole(0)),
            _ => continue,
        };
        let value = record.field(value_key.0).cloned().unwrap_or(value_key.1);
        if matches!(value, Field::Number(number) if !number.is_finite()) {
            return Err("it keys a number that is not finite".into());
        }
        let keyframe = Keyframe {
            frame: record.whole(Key::FRAME).unwrap_or(0) as f32,
            value,
            way: way(record, parts),
        };
        if let Some(track) = object
            .filter(|_| has_track)
            .and_then(|object| parts[object].tracks.last_mut())
        {
            track.keyframes.push(keyframe);
        }
    }
    for track in parts.iter_mut().flat_map(|part| &mut part.tracks) {
        track.keyframes.sort_by(|a, b| a.frame.total_cmp(&b.frame));
    }
    timing(&records[0], looping)
}

fn way(keyframe: &Record, parts: &[Part]) -> Way {
    let interpolator = keyframe
        .whole(Key::INTERPOLATOR)
        .and_then(|index| parts.get(index as usize));
    let handles = |curve: &Record| {
        let share = |key: Key, default: f32| curve.number(key).unwrap_or(default).clamp(0.0, 1.0);
        let value = |key: Key, default: f32| curve.number(key).unwrap_or(default);
        [
            share(Key::EASE_X1, 0.42),
            value(Key::EASE_Y1, 0.0),
            share(Key::EASE_X2, 0.58),
            value(Key::EASE_Y2, 1.0),
        ]
    };
    match (
        keyframe.whole(Key::INTERPOLATION).unwrap_or(choice::HOLD),
        interpolator.map(|part| &part.record),
    ) {
        (choice::HOLD, _) => Way::Eased(Ease::Hold),
        (_, Some(curve)) if curve.kind == Kind::CUBIC_EASE => {
            Way::Eased(Ease::Bezier(handles(curve)))
        }
        (_, Some(curve)) if curve.kind == Kind::CUBIC_VALUE => Way::Curve(handles(curve)),
        _ => Way::Eased(Ease::Linear),
    }
}

fn timing(animation: &Record, looping: Option<bool>) -> Result<Timing, String> {
    let whole = |key: Key, default: u32| f64::from(animation.whole(key).unwrap_or(default));
    let (first, last) = match animation.whole(Key::HAS_WORK_AREA) {
        Some(1) => (whole(Key::WORK_START, 0), whole(Key::WORK_END, 0)),
        _ => (0.0, whole(Key::DURATION, 60)),
    };
    let repeat = match (looping, animation.whole(Key::LOOP)) {
        (Some(false), _) | (None, None | Some(choice::ONCE)) => Repeat::Once,
        (_, Some(choice::PING_PONG)) => Repeat::PingPong,
        _ => Repeat::Loop,
    };
    let frames_per_sec =
        whole(Key::FPS, 60) * f64::from(animation.number(Key::SPEED).unwrap_or(1.0));
    let whole_frames_only = animation.whole(Key::QUANTIZE) == Some(1);
    let timing = Timing {
        frames_per_sec,
        first,
        length: (last - first).max(0.0),
        repeat,
        whole_frames_only,
    };
    frames_per_sec
        .is_finite()
        .then_some(timing)
        .ok_or_else(|| "its speed is not finite".into())
}
