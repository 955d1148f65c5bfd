//! Builds the dependency graph of a timeline's timing: a [`Rule`] for each start and end of a
//! scene, a line of dialogue or an action.
//!
//! A *cue* is a time as a document gives it: a frame number, or text such as `hello.end+2`.

use super::moment::{Entry, EntryId, Moment, Offset, Rule, entries_of};
use crate::paths;
use reelwright_spec::cue::{Cue, Edge};
use reelwright_spec::diagnostic::Adviser;
use reelwright_spec::doc::{Timeline, Words};
use reelwright_spec::track::Track;
use reelwright_spec::{Code, Diagnostic, Report};
use std::collections::BTreeMap;

/// A scene with no length of its own goes on for this long after its last line or action.
const SCENE_TAIL_SEC: f32 = 0.5;

/// What is needed to read a cue: the ids of the lines and the actions, and which scenes count their
/// own frames.
pub(super) struct CueReader {
    lines_by_id: BTreeMap<String, Vec<EntryId>>,
    has_local_frames: Vec<bool>,
}

/// Where a cue is written.
#[derive(Clone, Copy)]
pub(super) struct CuePlace<'a> {
    pub path: &'a str,
    /// `None` for a cue on the timeline itself.
    pub scene: Option<usize>,
    /// For messages: the name of the moment that the cue defines, such as `hello.start`.
    pub sets: Option<&'a str>,
}

impl CueReader {
    pub fn new(timeline: &Timeline) -> CueReader {
        let mut lines_by_id = BTreeMap::<String, Vec<EntryId>>::new();
        for entry in entries_of(timeline) {
            if let Some(name) = entry.name {
                lines_by_id.entry(name.clone()).or_default().push(entry.id);
            }
        }
        CueReader {
            lines_by_id,
            has_local_frames: timeline
                .scenes
                .iter()
                .map(|scene| scene.local_frames)
                .collect(),
        }
    }

    /// The rule that a cue stands for. `None` if the cue is invalid, which has been reported.
    pub fn rule(&self, cue: &Cue, place: CuePlace, report: &mut Report) -> Option<Rule> {
        if report.is_within_repair(place.path) {
            return None;
        }
        match cue {
            Cue::Frame(frame) => match place.scene.filter(|&scene| self.has_local_frames[scene]) {
                Some(scene) => Some(Rule::after(
                    Moment::Scene(scene, Edge::Start),
                    (*frame).into(),
                )),
                None => Some(Rule::fixed(*frame)),
            },
            Cue::Line {
                id,
                edge,
                offset_frames,
            } => {
                let found = self.find_line(id, cue, place, &mut report.adviser);
                let Some(line) = report.ok(found) else {
                    report.mark_repaired(place.path);
                    return None;
                };
                Some(Rule::after(Moment::Entry(line, *edge), *offset_frames))
            }
        }
    }

    /// The line with this id. A line in the cue's own scene takes precedence over those elsewhere.
    fn find_line(
        &self,
        id: &str,
        cue: &Cue,
        place: CuePlace,
        adviser: &mut Adviser,
    ) -> Result<EntryId, Box<Diagnostic>> {
        let Some(named) = self.lines_by_id.get(id) else {
            let waiting = place
                .sets
                .map_or(String::new(), |name| format!("{name} → "));
            let message =
                format!("no line of dialogue or action has the id `{id}`: {waiting}{cue}");
            let problem = Diagnostic::new(Code::UnknownReference, place.path, message);
            let advice = adviser.suggest(id, || self.lines_by_id.keys());
            return Err(problem.with_advice(advice).into());
        };
        let mut candidates = named.clone();
        if named.iter().any(|line| Some(line.scene) == place.scene) {
            candidates.retain(|line| Some(line.scene) == place.scene);
        }
        if let [only] = candidates[..] {
            return Ok(only);
        }
        let message = format!("several lines or actions have the id `{id}`");
        let problem = Diagnostic::new(Code::Duplicate, place.path, message);
        Err(problem.with_help("give each its own").into())
    }

    /// The rule for an end. A number is a length from `start`, and a line's cue is the end itself.
    fn end_rule(
        &self,
        length: &Cue,
        start: Moment,
        place: CuePlace,
        report: &mut Report,
    ) -> Option<Rule> {
        match length {
            Cue::Frame(frames) => Some(Rule::after(start, (*frames).into())),
            Cue::Line { .. } => self.rule(length, place, report),
        }
    }
}

/// The lengths, in frames, of what is written with none.
pub(crate) struct NaturalLengths<'a> {
    pub of_line: &'a dyn Fn(EntryId, &Words) -> Option<u32>,
    /// By the gesture's id.
    pub of_gesture: &'a dyn Fn(&str) -> Option<u32>,
}

/// The rule of every start and end that has one. That of an action's end only says what it waits
/// for.
pub(super) fn of_timeline(
    timeline: &Timeline,
    reader: &CueReader,
    natural: &NaturalLengths,
    report: &mut Report,
) -> BTreeMap<Moment, Rule> {
    let mut rules = BTreeMap::new();
    let mut line_ends = vec![Vec::new(); timeline.scenes.len()];
    for entry in entries_of(timeline) {
        line_ends[entry.id.scene].push(Moment::Entry(entry.id, Edge::End));
        rules.extend(of_entry(&entry, reader, natural, report));
    }

    for (index, line_ends) in line_ends.into_iter().enumerate() {
        if let Some(rule) = scene_start(timeline, index, reader, report) {
            rules.insert(Moment::Scene(index, Edge::Start), rule);
        }
        if let Some(rule) = scene_end(timeline, index, line_ends, natural, reader, report) {
            rules.insert(Moment::Scene(index, Edge::End), rule);
        }
    }
    rules
}

fn of_entry(
    entry: &Entry,
    reader: &CueReader,
    natural: &NaturalLengths,
    report: &mut Report,
) -> Vec<(Moment, Rule)> {
    let id = entry.id;
    let start = Moment::Entry(id, Edge::Start);
    let end = Moment::Entry(id, Edge::End);
    let mut rule_of = |cue: &Cue, edge: Edge| {
        let name = entry.name.map(|name| format!("{name}.{edge}"));
        let place = CuePlace {
            path: &Moment::Entry(id, edge).path(),
            scene: Some(id.scene),
            sets: name.as_deref(),
        };
        match edge {
            Edge::Start => reader.rule(cue, place, report),
            Edge::End => reader.end_rule(cue, start, place, report),
        }
    };

    let before = match id.index.checked_sub(1) {
        Some(index) => Moment::Entry(EntryId { index, ..id }, Edge::End),
        None => Moment::Scene(id.scene, Edge::Start),
    };
    let start_rule = entry.start.map_or(Some(Rule::after(before, 0)), |cue| {
        rule_of(cue, Edge::Start)
    });
    let mut rules = vec![(start, start_rule)];
    if let Some(line) = entry.line {
        let length = entry
            .length
            .cloned()
            .or_else(|| (natural.of_line)(id, line).map(Cue::Frame));
        rules.push((end, length.and_then(|cue| rule_of(&cue, Edge::End))));
    } else {
        rules.push((end, Some(Rule::after(start, 0))));
        if let Some(cue @ Cue::Line { .. }) = entry.length {
            rules.push((Moment::Deadline(id), rule_of(cue, Edge::End)));
        }
    }
    rules
        .into_iter()
        .filter_map(|(moment, rule)| Some((moment, rule?)))
        .collect()
}

fn scene_start(
    timeline: &Timeline,
    index: usize,
    reader: &CueReader,
    report: &mut Report,
) -> Option<Rule> {
    let place = CuePlace {
        path: &Moment::Scene(index, Edge::Start).path(),
        scene: Some(index),
        sets: None,
    };
    match &timeline.scenes[index].start_frame {
        // Even a scene with local frames gives its own start in the episode's.
        Some(Cue::Frame(frame)) => Some(Rule::fixed(*frame)),
        Some(cue) => reader.rule(cue, place, report),
        None if report.is_within_repair(place.path) => None,
        None if index == 0 => Some(Rule::fixed(0)),
        None => Some(Rule::after(Moment::Scene(index - 1, Edge::End), 0)),
    }
}

fn scene_end(
    timeline: &Timeline,
    index: usize,
    line_ends: Vec<Moment>,
    natural: &NaturalLengths,
    reader: &CueReader,
    report: &mut Report,
) -> Option<Rule> {
    let place = CuePlace {
        path: &Moment::Scene(index, Edge::End).path(),
        scene: Some(index),
        sets: None,
    };
    if let Some(length) = &timeline.scenes[index].frames {
        return reader.end_rule(length, Moment::Scene(index, Edge::Start), place, report);
    }

    let next_scene = timeline.scenes.get(index + 1);
    let what_follows = next_scene.map_or(&timeline.duration_frames, |next| &next.start_frame);
    if what_follows.is_some() || report.is_within_repair(place.path) {
        return None;
    }
    if !line_ends.is_empty() {
        let tail_frames = (SCENE_TAIL_SEC * timeline.fps.0.hz()).round() as i64;
        let mut offsets = arrivals(timeline, index, reader, report);
        offsets.extend(gesture_ends(timeline, index, natural, reader, report));
        // What is timed from another scene does not count, since that scene may wait for this one.
        offsets.retain(|offset| offset.after.is_none_or(|moment| moment.scene() == index));

        offsets.extend(line_ends.into_iter().map(|line_end| Offset {
            after: Some(line_end),
            frames: tail_frames,
        }));
        return Some(Rule(offsets));
    }

    let next_start_path = Moment::Scene(index + 1, Edge::Start).path();
    if !report.is_within_repair(paths::DURATION) && !report.is_within_repair(&next_start_path) {
        let help = match next_scene {
            Some(_) => "give it `frames`, or the next scene a `startFrame`",
            None => "give it `frames`, or the timeline `durationFrames`",
        };
        let message = "nothing says how long this scene is";
        report.error(
            Diagnostic::new(Code::MissingField, paths::scene(index), message).with_help(help),
        );
    }
    None
}

/// The frames on which a scene's actors reach the places that they walk to.
fn arrivals(
    timeline: &Timeline,
    index: usize,
    reader: &CueReader,
    report: &mut Report,
) -> Vec<Offset> {
    let mut offsets = Vec::new();
    for (actor_index, actor) in timeline.scenes[index].actors.iter().enumerate() {
        let Some(Track::Keys(keys)) = &actor.position_m else {
            continue;
        };
        let track_path = format!("{}/actors/{actor_index}/positionM", paths::scene(index));
        for (key_index, key) in keys.iter().enumerate() {
            // Keys may be written in any order, so either neighbour may be the one before.
            let mut neighbours = keys
                .iter()
                .take(key_index + 2)
                .skip(key_index.saturating_sub(1));
            if neighbours.all(|other| other.value.0 == key.value.0) {
                continue;
            }
            let place = CuePlace {
                path: &format!("{track_path}/{key_index}/frame"),
                scene: Some(index),
                sets: None,
            };
            let rule = reader.rule(&key.frame, place, report);
            offsets.extend(rule.into_iter().flat_map(|rule| rule.0));
        }
    }
    offsets
}

/// The frames on which a scene's gestures end. One that is given `frames` does not count, since
/// that may be a pose that is held for as long as the scene lasts.
fn gesture_ends(
    timeline: &Timeline,
    index: usize,
    natural: &NaturalLengths,
    reader: &CueReader,
    report: &mut Report,
) -> Vec<Offset> {
    let mut offsets = Vec::new();
    for (actor_index, actor) in timeline.scenes[index].actors.iter().enumerate() {
        for (cue_index, cue) in actor.gestures.iter().enumerate() {
            let Some(length_frames) =
                (natural.of_gesture)(&cue.id).filter(|_| cue.frames.is_none())
            else {
                continue;
            };
            let place = CuePlace {
                path: &format!(
                    "{}/actors/{actor_index}/gestures/{cue_index}/startFrame",
                    paths::scene(index)
                ),
                scene: Some(index),
                sets: None,
            };
            let starts = reader
                .rule(&cue.start_frame, place, report)
                .into_iter()
                .flat_map(|rule| rule.0);
            offsets.extend(starts.map(|start| Offset {
                frames: start.frames + i64::from(length_frames),
                ..start
            }));
        }
    }
    offsets
}
