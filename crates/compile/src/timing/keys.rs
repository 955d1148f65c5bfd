//! Gives frame numbers to lists of keys: tracks, and blend keys.
//!
//! Each `path` is the JSON Pointer of the list, at which its problems are reported.

use super::cues::Cues;
use super::window::KeyKind;
use reelwright_motion::keys::{BlendKey, Blends, Key, Track};
use reelwright_spec::cue::Cue;
use reelwright_spec::track::{self as written, Blended};
use reelwright_spec::{Code, Diagnostic, Report};
use reelwright_util::Ease;
use std::collections::BTreeMap;

impl Cues<'_> {
    /// The frames of the keys in the list at `path`. No two may be the same.
    pub fn key_frames<'c>(
        self,
        cues: impl Iterator<Item = &'c Cue>,
        kind: KeyKind,
        path: &str,
        report: &mut Report,
    ) -> Vec<u32> {
        let mut frames = Vec::new();
        let mut first_key_at = BTreeMap::new();
        let mut last_key: Option<(&Cue, u32)> = None;
        for (index, cue) in cues.enumerate() {
            let frame_path = format!("{path}/{index}/frame");
            let frame = self.frame(cue, &frame_path, report);
            frames.push(frame);
            if report.is_within_repair(&frame_path) {
                continue;
            }
            if let Some(before) = last_key.replace((cue, frame)) {
                check_order(before, (cue, frame), &frame_path, report);
            }
            let first = *first_key_at.entry(frame).or_insert(index);
            if first != index {
                let message = format!("key {first} of this list also falls on frame {frame}");
                let help = match cue {
                    Cue::Frame(_) => "give each its own `frame`",
                    Cue::Line { .. } => "move one of them, as in \"hello.end+1\"",
                };
                report.error(Diagnostic::new(Code::Duplicate, frame_path, message).with_help(help));
            }
        }
        if let Some(window) = self.window {
            window.check_keys(&Vec::from_iter(first_key_at), kind, path, report);
        }
        frames
    }

    /// Times a track of whether something shows, whose keys take effect on their own frames.
    pub fn visibility(
        self,
        track: &written::Track<bool>,
        path: &str,
        report: &mut Report,
    ) -> Track<bool> {
        self.track_of_kind(track, KeyKind::Stepped, path, report, |shows, _, _| *shows)
    }

    /// Times a track, and converts its values.
    pub fn track<T, U>(
        self,
        track: &written::Track<T>,
        path: &str,
        report: &mut Report,
        convert: impl Fn(&T) -> U,
    ) -> Track<U> {
        self.checked_track(track, path, report, |value, _, _| convert(value))
    }

    /// Times a track. `convert` is given each value and its path, so that it can report on it.
    pub fn checked_track<T, U>(
        self,
        track: &written::Track<T>,
        path: &str,
        report: &mut Report,
        convert: impl FnMut(&T, &str, &mut Report) -> U,
    ) -> Track<U> {
        let kind = match track {
            written::Track::Keys(keys) if jumps_at_every_key(keys) => KeyKind::Stepped,
            _ => KeyKind::Interpolated,
        };
        self.track_of_kind(track, kind, path, report, convert)
    }

    /// The same for a track whose values cannot be blended.
    pub fn stepped_track<T, U>(
        self,
        track: &written::Track<T>,
        path: &str,
        report: &mut Report,
        convert: impl FnMut(&T, &str, &mut Report) -> U,
    ) -> Track<U> {
        self.track_of_kind(track, KeyKind::Stepped, path, report, convert)
    }

    fn track_of_kind<T, U>(
        self,
        track: &written::Track<T>,
        kind: KeyKind,
        path: &str,
        report: &mut Report,
        mut convert: impl FnMut(&T, &str, &mut Report) -> U,
    ) -> Track<U> {
        let written_keys = match track {
            written::Track::Bare(value) => return Track::constant(convert(value, path, report)),
            written::Track::Keys(keys) => keys,
        };
        let cues = written_keys.iter().map(|key| &key.frame);
        let frames = self.key_frames(cues, kind, path, report);
        let mut keys = Vec::new();
        for (index, (key, frame)) in written_keys.iter().zip(frames).enumerate() {
            keys.push(Key {
                frame,
                value: convert(&key.value, &format!("{path}/{index}/value"), report),
                ease: key.ease.0,
            });
        }
        Track::from_keys(keys).expect("the schema asks for at least one key")
    }

    /// Times a list of blend keys. `convert` is given what each changes to, and the key's path.
    pub fn blends<T: Blended, U>(
        self,
        blends: &written::Blends<T>,
        path: &str,
        report: &mut Report,
        mut convert: impl FnMut(&T, &str, &mut Report) -> U,
    ) -> Blends<U> {
        let written_keys = match blends {
            written::Blends::Keys(keys) => keys,
            written::Blends::Bare(bare) => {
                let to = convert(&T::from(bare.clone()), path, report);
                return Blends::from_keys(vec![BlendKey {
                    frame: 0,
                    blend_frames: 0,
                    to,
                }]);
            }
        };
        let cues = written_keys.iter().map(|key| &key.frame);
        let frames = self.key_frames(cues, KeyKind::Stepped, path, report);
        let mut keys = Vec::new();
        for (index, (key, frame)) in written_keys.iter().zip(frames).enumerate() {
            keys.push(BlendKey {
                frame,
                blend_frames: key.blend_frames,
                to: convert(&key.to, &format!("{path}/{index}"), report),
            });
        }
        Blends::from_keys(keys)
    }
}

/// The last key's ease does not count, since no move follows it.
fn jumps_at_every_key<T>(keys: &[written::Key<T>]) -> bool {
    let mut earlier_keys = keys.iter().rev().skip(1);
    earlier_keys.all(|key| key.ease.0 == Ease::Hold)
}

/// Warns if a key falls before the one that is written before it, because a line or an action has
/// changed its length. Keys that count from one moment keep their order, and may be listed in any.
fn check_order(
    (earlier_cue, earlier_frame): (&Cue, u32),
    (cue, frame): (&Cue, u32),
    path: &str,
    report: &mut Report,
) {
    let origin = |cue: &Cue| match cue {
        Cue::Frame(_) => None,
        Cue::Line { id, edge, .. } => Some((id.clone(), *edge)),
    };
    if frame < earlier_frame && origin(cue) != origin(earlier_cue) {
        let message = format!(
            "`{cue}` comes to frame {frame}, before the key that is written ahead of it: \
             `{earlier_cue}` is frame {earlier_frame}"
        );
        let help = "keys play in the order of their frames; change the cues, or \
                    write the keys in that order";
        report.warning(Diagnostic::new(Code::KeysReordered, path, message).with_help(help));
    }
}
