//! When each scene starts, when each line is spoken, and how long the episode is.

use super::moment::{EntryId, Moment, entries_of};
use super::order::{Cycle, Due, MomentFrames, Outcome, Solver};
use super::rules::{self, CuePlace, CueReader, NaturalLengths};
use super::window::Window;
use crate::paths;
use reelwright_spec::cue::{Cue, Edge};
use reelwright_spec::doc::Timeline;
use reelwright_spec::limits::MAX_FRAME;
use reelwright_spec::{Code, Diagnostic, Report};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The resolved timing of an episode. Scenes are indexed in the order written.
///
/// A frame that could not be worked out gets a placeholder, and is marked in the report as
/// repaired, which suppresses follow-on errors.
pub(crate) struct Schedule {
    pub duration_frames: u32,
    scene_starts: Vec<u32>,
    starts_in_order: BTreeSet<u32>,
    /// One for each scene.
    windows: Vec<Option<Window>>,
    entries: BTreeMap<EntryId, Range<u32>>,
    reader: CueReader,
    frames: MomentFrames,
}

impl Schedule {
    /// `director` says how long each action takes.
    pub fn new(
        timeline: &Timeline,
        natural: &NaturalLengths,
        mut director: impl FnMut(Due, &mut Report) -> Outcome,
        report: &mut Report,
    ) -> Schedule {
        let reader = CueReader::new(timeline);
        let rules = rules::of_timeline(timeline, &reader, natural, report);
        let entries = entries_of(timeline);
        let actions = entries
            .iter()
            .filter(|entry| entry.line.is_none())
            .map(|entry| entry.id)
            .collect();
        // A faulty cue is reported when its own field is compiled.
        let rule_of = |cue: &Cue, scene| {
            reader.rule(
                cue,
                CuePlace {
                    path: "",
                    scene: Some(scene),
                    sets: None,
                },
                &mut Report::default(),
            )
        };
        let (frames, cycles) =
            Solver::new(&rules, &actions).solve(rule_of, &mut |due| director(due, report));
        for cycle in &cycles {
            report.error(cycle_error(cycle, timeline));
        }

        let mut scene_starts = Vec::new();
        for index in 0..timeline.scenes.len() {
            let start = Moment::Scene(index, Edge::Start);
            scene_starts.push(in_range(
                frames.get(start),
                Quantity::Frame,
                &start.path(),
                report,
            ));
        }

        let mut frames_by_entry = BTreeMap::new();
        for id in entries.iter().map(|entry| entry.id) {
            let start = Moment::Entry(id, Edge::Start);
            let end = Moment::Entry(id, Edge::End);
            let length = frames
                .get(end)
                .zip(frames.get(start))
                .map(|(end, start)| end - start);
            let start_frame = in_range(frames.get(start), Quantity::Frame, &start.path(), report);
            let length_frames = in_range(length, Quantity::Length, &end.path(), report);
            frames_by_entry.insert(id, start_frame..start_frame + length_frames);
        }

        let mut schedule = Schedule {
            duration_frames: 0,
            starts_in_order: scene_starts.iter().copied().collect(),
            scene_starts,
            windows: Vec::new(),
            entries: frames_by_entry,
            reader,
            frames,
        };
        let duration = schedule.find_duration(timeline, report);
        schedule.warn_of_overruled_lengths(timeline, duration, report);
        schedule.duration_frames = in_range(duration, Quantity::Length, paths::DURATION, report);
        schedule.windows = schedule.find_windows(timeline, report);
        schedule
    }

    /// The frames on which a scene is seen. There is no window if the scene is never shown, or if
    /// an error leaves its frames in doubt, since either has been reported.
    pub fn window(&self, scene: usize) -> Option<Window> {
        self.windows[scene]
    }

    fn find_windows(&self, timeline: &Timeline, report: &Report) -> Vec<Option<Window>> {
        let mut windows = vec![None; timeline.scenes.len()];
        let is_in_doubt =
            |index| report.is_within_repair(&Moment::Scene(index, Edge::Start).path());
        if report.is_within_repair(paths::DURATION)
            || self.starts_in_order.len() < windows.len()
            || (0..windows.len()).any(is_in_doubt)
        {
            return windows;
        }

        let mut overlap_frames = 0;
        for index in self.scenes_in_order().into_iter().rev() {
            let frames = self.scene_frames(index);
            if frames.is_empty() {
                continue;
            }
            windows[index] = Some(Window {
                noun: "scene",
                start_frame: frames.start,
                end_frame: frames.end,
                overlap_frames,
            });
            let opening_shot = timeline.scenes[index].shots.list().first();
            let way_in = opening_shot.and_then(|shot| shot.transition.as_ref());
            overlap_frames = way_in.map_or(0, |way_in| way_in.length());
        }
        windows
    }

    pub fn scene_starts(&self) -> &[u32] {
        &self.scene_starts
    }

    /// The scenes in the order in which they start.
    pub fn scenes_in_order(&self) -> Vec<usize> {
        let mut scenes: Vec<_> = (0..self.scene_starts.len()).collect();
        scenes.sort_by_key(|&scene| self.scene_starts[scene]);
        scenes
    }

    /// A scene lasts until the next one starts. It has no frames if the episode ends first.
    pub fn scene_frames(&self, scene: usize) -> Range<u32> {
        let start = self.scene_starts[scene];
        let next_start = self.starts_in_order.range(start + 1..).next();
        start..next_start.map_or(self.duration_frames, |&next| next.min(self.duration_frames))
    }

    pub fn entry_frames(&self, id: EntryId) -> Range<u32> {
        self.entries[&id].clone()
    }

    /// The frame of a cue in a scene, if it has one. It reports nothing.
    pub fn known_frame(&self, cue: &Cue, scene: usize) -> Option<u32> {
        self.frame_of(cue, Some(scene), "", &mut Report::default())?
            .try_into()
            .ok()
    }

    /// The frame that a cue at `path` comes to, before its range is checked.
    pub(super) fn frame_of(
        &self,
        cue: &Cue,
        scene: Option<usize>,
        path: &str,
        report: &mut Report,
    ) -> Option<i64> {
        let place = CuePlace {
            path,
            scene,
            sets: None,
        };
        self.frames.of_rule(&self.reader.rule(cue, place, report)?)
    }

    fn find_duration(&self, timeline: &Timeline, report: &mut Report) -> Option<i64> {
        match &timeline.duration_frames {
            Some(cue) => self.frame_of(cue, None, paths::DURATION, report),
            None => {
                let last_scene = timeline.scenes.len().checked_sub(1)?;
                self.frames.get(Moment::Scene(last_scene, Edge::End))
            }
        }
    }

    fn warn_of_overruled_lengths(
        &self,
        timeline: &Timeline,
        duration: Option<i64>,
        report: &mut Report,
    ) {
        for (index, scene) in timeline.scenes.iter().enumerate() {
            let end = Moment::Scene(index, Edge::End);
            let next_frame = if index + 1 < timeline.scenes.len() {
                self.frames.get(Moment::Scene(index + 1, Edge::Start))
            } else {
                duration
            };
            if scene.frames.is_some()
                && let Some((end_frame, next_frame)) = self.frames.get(end).zip(next_frame)
                && end_frame != next_frame
            {
                let message = format!(
                    "this scene would end on frame {end_frame}, but what follows it is set to \
                     frame {next_frame}"
                );
                report.no_effect(end.path(), message);
            }
        }
    }
}

/// What a number of frames stands for.
#[derive(Clone, Copy)]
pub(super) enum Quantity {
    /// A frame, or a length that may be 0.
    Frame,
    /// A length of 1 or more.
    Length,
}

/// Checks the number for the field at `path`. If it is unknown or out of range, this returns the
/// minimum allowed, and suppresses further errors about the field.
pub(super) fn in_range(
    frames: Option<i64>,
    quantity: Quantity,
    path: &str,
    report: &mut Report,
) -> u32 {
    let least = match quantity {
        Quantity::Frame => 0,
        Quantity::Length => 1,
    };
    if let Some(frames) = frames {
        if let Ok(frames) = u32::try_from(frames)
            && (least..=MAX_FRAME).contains(&frames)
        {
            return frames;
        }
        let message = match quantity {
            Quantity::Frame => format!("this comes to frame {frames}"),
            Quantity::Length => format!("this comes to a length of {frames} frames"),
        };
        let help = format!(
            "it must be from {least} to {MAX_FRAME}; a cue given as a length is the moment of \
             the end"
        );
        report.error(Diagnostic::new(Code::InvalidValue, path, message).with_help(help));
    }
    report.mark_repaired(path);
    least
}

fn cycle_error(cycle: &Cycle, timeline: &Timeline) -> Diagnostic {
    let round_trip = cycle.iter().chain(&cycle[..1]);
    let names: Vec<_> = round_trip.map(|moment| moment.name(timeline)).collect();
    let message = format!("these cues wait for one another: {}", names.join(" → "));

    // A line's start is always written, so the fault is shown there if the cycle has one.
    let line_start = cycle
        .iter()
        .find(|moment| matches!(moment, Moment::Entry(_, Edge::Start)));
    let shown = line_start.unwrap_or(&cycle[0]);
    Diagnostic::new(Code::Cycle, shown.path(), message)
        .with_help("give one of them a frame number, or tie it to an earlier line")
}
