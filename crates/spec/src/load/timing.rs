//! Turns cues, local frames and scenes that follow one another into plain frame numbers.
//!
//! It works on the clean JSON, before the types are read, so that no type behind the loader has to know of cues.

use super::files;
use super::report::{Report, below};
use crate::cue::{Cue, Edge};
use crate::diagnostic::suggest;
use crate::value::{Fps, MAX_FRAME};
use crate::{Code, Diagnostic, spelling};
use reelwright_util::FrameRate;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

const TIMELINE: &str = "/documents/timeline";
/// Stands for the scene of what is written on the timeline itself.
const NO_SCENE: usize = usize::MAX;
/// A scene with no length of its own goes on for this long after its last line.
const TAIL_SEC: f32 = 0.5;

/// A frame that others may depend on: the latest of some such frames, or 0, plus an offset.
struct Mark {
    name: String,
    /// Where it is written.
    path: String,
    /// None if it is known to be wrong.
    rule: Option<(Vec<usize>, i64)>,
}

/// Scene `n` has marks `2n` and `2n + 1` for its start and its end. Those of the lines follow, in pairs too.
struct Clock<'a> {
    report: &'a mut Report,
    marks: Vec<Mark>,
    /// For each line's id, the scene and the first mark of each line that has it.
    lines: BTreeMap<String, Vec<(usize, usize)>>,
    /// For each scene, whether its numbers count from its own start.
    local: Vec<bool>,
    frames: Vec<Option<i64>>,
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn cue_in(value: &Value) -> Option<Cue> {
    value
        .as_u64()
        .map(|frame| Cue::Frame(frame as u32))
        .or_else(|| value.as_str()?.parse().ok())
}

/// The place in the timeline, as scene and shot, of each shot that a variant's key may mean.
pub(super) fn shots_named<'a>(
    key: &str,
    shots: impl Iterator<Item = (&'a str, Vec<&'a str>)>,
) -> Vec<(usize, usize)> {
    let in_scene = |(scene, (scene_id, ids)): (usize, (&str, Vec<&str>))| {
        let named = ids.iter().position(|id| {
            *id == key
                || key
                    .strip_prefix(scene_id)
                    .and_then(|rest| rest.strip_prefix('/'))
                    == Some(id)
        });
        named.map(|shot| (scene, shot))
    };
    shots.enumerate().filter_map(in_scene).collect()
}

pub(super) fn resolve(job: &mut Value, report: &mut Report) {
    let Some(timeline) = job.pointer(TIMELINE) else {
        return;
    };
    let rate = Fps::deserialize(&timeline["fps"])
        .unwrap_or(crate::doc::film_rate())
        .0;
    let scenes = list(&timeline["scenes"]);
    let local = scenes
        .iter()
        .map(|scene| scene["localFrames"] == true)
        .collect();
    let mut clock = Clock {
        report,
        marks: Vec::new(),
        lines: BTreeMap::new(),
        local,
        frames: Vec::new(),
    };
    let line_paths = clock.mark_out(timeline, rate);
    clock.work_out();

    let ids = || {
        scenes.iter().map(|scene| {
            (
                scene["id"].as_str().unwrap_or(""),
                list(&scene["shots"])
                    .iter()
                    .filter_map(|shot| shot["id"].as_str())
                    .collect(),
            )
        })
    };
    // What lies outside the scenes and has frames in it, each with the scene whose frames it counts in.
    let mut outside: Vec<_> = ["audio", "overlays"]
        .map(|key| (below(TIMELINE, key), NO_SCENE))
        .into();
    for (name, variant) in job["variants"].as_object().into_iter().flatten() {
        outside.push((below(&below("/variants", name), "overlays"), NO_SCENE));
        for key in variant["shots"]
            .as_object()
            .into_iter()
            .flat_map(|shots| shots.keys())
        {
            let scene = shots_named(key, ids()).first().map_or(0, |shot| shot.0);
            outside.push((
                below(&below(&below("/variants", name), "shots"), key),
                scene,
            ));
        }
    }
    let scene_count = scenes.len();
    let duration = clock.duration(timeline);
    job["documents"]["timeline"]["durationFrames"] = duration.into();
    for (path, scene) in outside {
        job.pointer_mut(&path)
            .into_iter()
            .for_each(|part| clock.rewrite(part, &path, scene));
    }
    for scene in 0..scene_count {
        let path = format!("{TIMELINE}/scenes/{scene}");
        let Some(Value::Object(members)) = job.pointer_mut(&path) else {
            continue;
        };
        members.remove("frames");
        members.remove("startFrame");
        members
            .iter_mut()
            .for_each(|(key, value)| clock.rewrite(value, &below(&path, key), scene));
        members.insert(
            "startFrame".into(),
            clock
                .settled(clock.frames[2 * scene], &below(&path, "startFrame"), 0)
                .into(),
        );
    }
    for (path, mark) in line_paths {
        let length = clock.frames[mark + 1]
            .zip(clock.frames[mark])
            .map(|(end, start)| end - start);
        let length = clock.settled(length, &below(&path, "frames"), 1);
        job.pointer_mut(&path)
            .into_iter()
            .for_each(|line| line["frames"] = length.into());
    }
}

impl Clock<'_> {
    /// Makes the marks, and returns each line's place and first mark.
    fn mark_out(&mut self, timeline: &Value, rate: FrameRate) -> Vec<(String, usize)> {
        let scenes = list(&timeline["scenes"]);
        let mut lines = Vec::new();
        for (scene_index, scene) in scenes.iter().enumerate() {
            for (actor_index, actor) in list(&scene["actors"]).iter().enumerate() {
                for (index, line) in list(&actor["speech"]).iter().enumerate() {
                    let mark = 2 * (scenes.len() + lines.len());
                    line["id"].as_str().into_iter().for_each(|id| {
                        self.lines
                            .entry(id.into())
                            .or_default()
                            .push((scene_index, mark))
                    });
                    lines.push((
                        format!(
                            "{TIMELINE}/scenes/{scene_index}/actors/{actor_index}/speech/{index}"
                        ),
                        mark,
                        scene_index,
                        line,
                    ));
                }
            }
        }
        for (index, scene) in scenes.iter().enumerate() {
            let path = format!("{TIMELINE}/scenes/{index}");
            let start = match cue_in(&scene["startFrame"]) {
                Some(Cue::Frame(frame)) => Some((Vec::new(), frame.into())),
                Some(cue) => self.rule(&cue, &below(&path, "startFrame"), index),
                None if self.report.is_replaced(&below(&path, "startFrame")) => None,
                None => Some(((2 * index).checked_sub(1).into_iter().collect(), 0)),
            };
            let own_lines: Vec<_> = lines
                .iter()
                .filter(|line| line.2 == index)
                .map(|line| line.1 + 1)
                .collect();
            let is_needed = scenes
                .get(index + 1)
                .map_or(timeline["durationFrames"].is_null(), |next| {
                    next["startFrame"].is_null()
                });
            let end = match cue_in(&scene["frames"]) {
                Some(length) => self.end_rule(&length, 2 * index, &below(&path, "frames"), index),
                None if !is_needed || self.report.is_replaced(&below(&path, "frames")) => None,
                None if !own_lines.is_empty() => {
                    Some((own_lines, (TAIL_SEC * rate.hz()).round() as i64))
                }
                None => {
                    let next = if index + 1 < scenes.len() {
                        "the next scene a `startFrame`"
                    } else {
                        "the timeline `durationFrames`"
                    };
                    let problem = Diagnostic::new(
                        Code::MissingField,
                        &path,
                        "nothing says how long this scene is",
                    );
                    let echo = [
                        format!("{TIMELINE}/durationFrames"),
                        format!("{TIMELINE}/scenes/{}/startFrame", index + 1),
                    ];
                    if !echo.iter().any(|path| self.report.is_replaced(path)) {
                        self.report
                            .error(problem.with_help(format!("give it `frames`, or {next}")));
                    }
                    None
                }
            };
            self.add_pair(
                &format!("scene {}", scene["id"].as_str().unwrap_or("")),
                &path,
                [start, end],
            );
        }
        for (path, mark, scene, line) in &lines {
            let start = cue_in(&line["startFrame"])
                .filter(|_| !self.report.is_replaced(&below(path, "startFrame")));
            let start = start.and_then(|cue| self.rule(&cue, &below(path, "startFrame"), *scene));
            let natural = self.natural_length(line, path, rate);
            let end = cue_in(&line["frames"])
                .or(natural.map(Cue::Frame))
                .and_then(|length| self.end_rule(&length, *mark, &below(path, "frames"), *scene));
            self.add_pair(line["id"].as_str().unwrap_or("a line"), path, [start, end]);
        }
        lines.into_iter().map(|line| (line.0, line.1)).collect()
    }

    fn add_pair(&mut self, name: &str, path: &str, rules: [Option<(Vec<usize>, i64)>; 2]) {
        let marks = [(Edge::Start, "startFrame"), (Edge::End, "frames")]
            .into_iter()
            .zip(rules);
        self.marks.extend(marks.map(|((edge, key), rule)| Mark {
            name: format!("{name}.{edge}"),
            path: below(path, key),
            rule,
        }));
    }

    /// A line is as long as its audio, else its cues, else its text.
    fn natural_length(&mut self, line: &Value, path: &str, rate: FrameRate) -> Option<u32> {
        let frames = if let Some(file) = line["audio"].as_str() {
            files::audio_frames(file, rate, &below(path, "audio"), self.report)? as f64
        } else if let Some(file) = line["lipSync"].as_str() {
            let dat_rate = Fps::deserialize(&line["lipSyncFps"])
                .unwrap_or(crate::doc::film_rate())
                .0;
            // A fault in it is reported when it is read for its shapes.
            files::mouth_cues(file, dat_rate, rate, path, self.report)
                .ok()?
                .last()
                .map_or(0.0, |end| end.start_frames)
        } else {
            spelling::cues(line["text"].as_str().unwrap_or(""), None, rate.hz())
                .last()
                .map_or(0.0, |end| end.start_frames)
        };
        Some((frames.ceil() as u32).clamp(1, MAX_FRAME))
    }

    fn end_rule(
        &mut self,
        length: &Cue,
        start_mark: usize,
        path: &str,
        scene: usize,
    ) -> Option<(Vec<usize>, i64)> {
        match length {
            Cue::Frame(frames) => Some((vec![start_mark], (*frames).into())),
            cue => self.rule(cue, path, scene),
        }
    }

    /// What a frame written in a scene depends on. A line of that scene is meant before one of the same id elsewhere.
    fn rule(&mut self, cue: &Cue, path: &str, scene: usize) -> Option<(Vec<usize>, i64)> {
        let (id, edge, offset_frames) = match cue {
            Cue::Frame(frame) => {
                return Some((
                    (self.local.get(scene) == Some(&true))
                        .then(|| 2 * scene)
                        .into_iter()
                        .collect(),
                    (*frame).into(),
                ));
            }
            Cue::Line {
                id,
                edge,
                offset_frames,
            } => (id, edge, offset_frames),
        };
        let named = self.lines.get(id).map_or(&[][..], Vec::as_slice);
        let near: Vec<_> = named
            .iter()
            .filter(|line| line.0 == scene)
            .copied()
            .collect();
        let problem = match if near.is_empty() { named } else { &near } {
            [(_, mark)] => return Some((vec![mark + *edge as usize], *offset_frames)),
            [] => {
                let waiting = self
                    .name_of(path)
                    .map_or(String::new(), |name| format!("{name} → "));
                let message = format!("no line of dialogue has the id `{id}`: {waiting}{cue}");
                Diagnostic::new(Code::UnknownReference, path, message)
                    .with_help(suggest(id, self.lines.keys()))
            }
            _ => Diagnostic::new(
                Code::Duplicate,
                path,
                format!("several lines have the id `{id}`"),
            )
            .with_help("give each its own"),
        };
        self.report.error(problem);
        self.report.mark_repaired(path);
        None
    }

    /// The name of the line's mark that is about to be made from what is written at `path`.
    fn name_of(&self, path: &str) -> Option<String> {
        let id = self
            .lines
            .iter()
            .find(|(_, lines)| lines.iter().any(|line| line.1 == self.marks.len()))?
            .0;
        Some(format!(
            "{id}.{}",
            if path.ends_with("/frames") {
                Edge::End
            } else {
                Edge::Start
            }
        ))
    }

    /// Works out every mark, each after those that it depends on. A chain may be thousands long, so nothing recurses.
    fn work_out(&mut self) {
        self.frames = vec![None; self.marks.len()];
        let (mut done, mut open) = (vec![false; self.marks.len()], vec![false; self.marks.len()]);
        for first in 0..self.marks.len() {
            let mut chain = vec![first];
            while let Some(&mark) = chain.last() {
                open[mark] = true;
                let needs = self.marks[mark].rule.iter().flat_map(|rule| &rule.0);
                match needs
                    .copied()
                    .find(|&needed| !done[needed])
                    .filter(|_| !done[mark])
                {
                    Some(needed) if !open[needed] => {
                        chain.push(needed);
                        continue;
                    }
                    Some(needed) => self.report_cycle(
                        &chain[chain.iter().position(|&link| link == needed).unwrap_or(0)..],
                    ),
                    None if !done[mark] => {
                        self.frames[mark] = self.marks[mark]
                            .rule
                            .as_ref()
                            .and_then(|rule| self.frame_of(rule))
                    }
                    None => {}
                }
                (done[mark], open[mark]) = (true, false);
                chain.pop();
            }
        }
    }

    fn frame_of(&self, (needs, offset): &(Vec<usize>, i64)) -> Option<i64> {
        let frames: Option<Vec<_>> = needs.iter().map(|&needed| self.frames[needed]).collect();
        Some(frames?.into_iter().max().unwrap_or(0) + offset)
    }

    fn report_cycle(&mut self, cycle: &[usize]) {
        let names: Vec<_> = cycle
            .iter()
            .chain(&cycle[..1])
            .map(|&mark| self.marks[mark].name.as_str())
            .collect();
        // A line's start is always written, so the fault is shown there if the cycle has one.
        let shown = cycle
            .iter()
            .find(|&&mark| mark % 2 == 0 && mark >= 2 * self.local.len())
            .unwrap_or(&cycle[0]);
        let problem = Diagnostic::new(
            Code::Cycle,
            &self.marks[*shown].path,
            format!("these cues wait for one another: {}", names.join(" → ")),
        );
        self.report.error(
            problem.with_help("give one of them a frame number, or tie it to an earlier line"),
        );
    }

    /// The number to write at `path`. One that could not be worked out has a stand-in, about which nothing more is said.
    fn settled(&mut self, frames: Option<i64>, path: &str, least: i64) -> i64 {
        if let Some(frames) = frames {
            if (least..=MAX_FRAME.into()).contains(&frames) {
                return frames;
            }
            let what = if least == 0 {
                format!("frame {frames}")
            } else {
                format!("a length of {frames} frames")
            };
            let problem =
                Diagnostic::new(Code::InvalidValue, path, format!("this comes to {what}"));
            self.report.error(problem.with_help(format!(
                "it must be from {least} to {MAX_FRAME}; a cue given as a length is the moment of the end"
            )));
        }
        self.report.mark_repaired(path);
        least
    }

    fn duration(&mut self, timeline: &Value) -> i64 {
        let (path, scenes) = (
            format!("{TIMELINE}/durationFrames"),
            list(&timeline["scenes"]),
        );
        let duration = match cue_in(&timeline["durationFrames"]) {
            Some(cue) => self
                .rule(&cue, &path, NO_SCENE)
                .and_then(|rule| self.frame_of(&rule)),
            None => (2 * scenes.len())
                .checked_sub(1)
                .and_then(|last| self.frames[last]),
        };
        for (index, _) in scenes
            .iter()
            .enumerate()
            .filter(|(_, scene)| !scene["frames"].is_null())
        {
            let next = if index + 1 < scenes.len() {
                self.frames[2 * index + 2]
            } else {
                duration
            };
            if let Some((end, next)) = self.frames[2 * index + 1]
                .zip(next)
                .filter(|(end, next)| end != next)
            {
                let message = format!(
                    "this scene would end on frame {end}, but what follows it is set to frame {next}"
                );
                self.report.warning(Diagnostic::new(
                    Code::NoEffect,
                    &self.marks[2 * index + 1].path,
                    message,
                ));
            }
        }
        self.settled(duration, &path, 1)
    }

    /// Puts a number in the place of every frame within `value`.
    fn rewrite(&mut self, value: &mut Value, path: &str, scene: usize) {
        match value {
            Value::Array(items) => {
                // Any number of overlay ops may share a frame.
                let were_cues = items
                    .iter()
                    .any(|item| item["frame"].is_string() && item["op"].is_null());
                items
                    .iter_mut()
                    .enumerate()
                    .for_each(|(index, item)| self.rewrite(item, &below(path, index), scene));
                if were_cues {
                    self.check_keys_differ(items, path);
                }
            }
            Value::Object(members) => {
                members
                    .iter_mut()
                    .for_each(|(key, member)| self.rewrite(member, &below(path, key), scene));
                let mut start = if scene == NO_SCENE {
                    Some(0)
                } else {
                    self.frames.get(2 * scene).copied().flatten()
                };
                for key in ["frame", "startFrame", "frames"] {
                    let Some(cue) = members.get(key).and_then(cue_in) else {
                        continue;
                    };
                    let path = below(path, key);
                    let frame = match (key, &cue) {
                        ("frames", Cue::Frame(frames)) => Some(i64::from(*frames)),
                        _ if self.report.is_replaced(&path) => None,
                        _ => self
                            .rule(&cue, &path, scene)
                            .and_then(|rule| self.frame_of(&rule)),
                    };
                    let is_end = key == "frames" && !matches!(cue, Cue::Frame(_));
                    let number = if is_end {
                        frame.zip(start).map(|(end, start)| end - start)
                    } else {
                        frame
                    };
                    // A transition, which has no start of its own, may last no frames.
                    members[key] = self
                        .settled(
                            number,
                            &path,
                            i64::from(key == "frames" && members.contains_key("startFrame")),
                        )
                        .into();
                    start = frame;
                }
            }
            _ => {}
        }
    }

    fn check_keys_differ(&mut self, keys: &[Value], path: &str) {
        let mut first_at = BTreeMap::new();
        for (index, frame) in keys
            .iter()
            .enumerate()
            .filter_map(|(index, key)| Some((index, key["frame"].as_u64()?)))
        {
            let path = format!("{path}/{index}/frame");
            if !self.report.is_replaced(&path) && *first_at.entry(frame).or_insert(index) != index {
                let problem = Diagnostic::new(
                    Code::Duplicate,
                    path,
                    format!(
                        "key {} of this list also falls on frame {frame}",
                        first_at[&frame]
                    ),
                );
                self.report
                    .error(problem.with_help("move one of them, as in \"hello.end+1\""));
            }
        }
    }
}
