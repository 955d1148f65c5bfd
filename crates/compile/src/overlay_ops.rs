//! Times a job's overlay ops, and reads the files that they name.
//!
//! Overlays are 2D layers over the picture, such as titles and subtitles. An *op* is one entry of
//! an `overlays` list: a timed instruction for a layer.

use crate::timing::{Cues, Schedule, lines_of};
use crate::{named_files, paths};
use reelwright_formats::subtitles::{self, Subtitle};
use reelwright_overlay::TimedOp;
use reelwright_spec::doc::{Overlay, Timeline, Variant};
use reelwright_spec::files::{FileKind, JobFiles};
use reelwright_spec::{Code, Diagnostic, Report, check, limits};
use reelwright_util::{Blob, FrameRate};
use std::collections::BTreeMap;

/// In place of a file of subtitles, this word stands for the text of the dialogue.
const SPEECH: &str = "speech";

/// The ops in the order in which they apply. On one frame, the scenes' ops come before the
/// timeline's.
///
/// Every variant's ops are checked, and those of `chosen_variant` take the place of the timeline's.
pub(crate) fn in_order(
    timeline: &Timeline,
    schedule: &Schedule,
    variants: &BTreeMap<String, Variant>,
    chosen_variant: Option<&str>,
    files: &mut JobFiles,
    report: &mut Report,
) -> Vec<TimedOp> {
    let mut reader = Reader {
        timeline,
        schedule,
        files,
        report,
        subtitle_count: 0,
    };
    let on_timeline = Cues::on_timeline(schedule);
    let mut episode_ops = reader.list(&timeline.overlays, on_timeline, paths::TIMELINE);

    let mut ops = Vec::new();
    for scene in schedule.scenes_in_order() {
        let cues = Cues::in_scene(schedule, scene);
        ops.extend(reader.list(&timeline.scenes[scene].overlays, cues, &paths::scene(scene)));
    }
    for (name, variant) in variants {
        if let Some(written) = &variant.overlays {
            let variant_ops = reader.list(written, on_timeline, &paths::variant(name));
            if chosen_variant == Some(name) {
                episode_ops = variant_ops;
            }
        }
    }

    ops.extend(episode_ops);
    ops.sort_by_key(|op| op.frame);
    ops
}

struct Reader<'a, 'f> {
    timeline: &'a Timeline,
    schedule: &'a Schedule,
    files: &'a mut JobFiles<'f>,
    report: &'a mut Report,
    subtitle_count: usize,
}

impl Reader<'_, '_> {
    /// `owner_path` is that of the timeline, the scene or the variant whose `overlays` these are.
    fn list(&mut self, written: &[Overlay], cues: Cues, owner_path: &str) -> Vec<TimedOp> {
        let mut ops = Vec::new();
        for (index, op) in written.iter().enumerate() {
            let path = format!("{owner_path}/overlays/{index}");
            let timing = cues.op_timing(op.frame.as_ref(), op.frames.as_ref(), &path, self.report);
            check::overlay(op, &path, self.report);
            ops.push(TimedOp {
                written: op.clone(),
                frame: timing.start_frame,
                length_frames: timing.length_frames,
                file: self.artwork(op, &path),
                subtitles: self.subtitles(op, timing.start_frame, &format!("{path}/subtitles")),
                path,
            });
        }
        ops
    }

    fn artwork(&mut self, op: &Overlay, path: &str) -> Option<Blob> {
        let content = &op.content;
        let named = [
            ("image", &content.image),
            ("rive", &content.playback.rive),
            ("font", &content.font),
        ];
        let (key, written) = named
            .into_iter()
            .find_map(|(key, written)| Some((key, written.as_ref()?)))?;
        named_files::bytes(
            written,
            FileKind::Artwork,
            &format!("{path}/{key}"),
            self.files,
            self.report,
        )
    }

    /// The op's subtitles, if it names any. The times in a subtitle file count from `start_frame`.
    fn subtitles(&mut self, op: &Overlay, start_frame: u32, path: &str) -> Option<Vec<Subtitle>> {
        let written = op.content.subtitles.as_ref()?;
        if self.subtitle_count > limits::SUBTITLES {
            return None;
        }

        let lines = if written.eq_ignore_ascii_case(SPEECH) {
            self.dialogue()
        } else {
            self.subtitle_file(written, start_frame, path)?
        };

        self.subtitle_count += lines.len();
        let has_long_line = lines
            .iter()
            .any(|line| line.text.len() > limits::LAYER_TEXT_BYTES);
        if self.subtitle_count > limits::SUBTITLES || has_long_line {
            let message = format!(
                "the limits are {} subtitles in a job, and {} bytes in one",
                limits::SUBTITLES,
                limits::LAYER_TEXT_BYTES
            );
            self.report
                .error(Diagnostic::new(Code::TooLarge, path, message));
        }
        Some(lines)
    }

    fn subtitle_file(
        &mut self,
        written: &str,
        start_frame: u32,
        path: &str,
    ) -> Option<Vec<Subtitle>> {
        let file = named_files::text(written, FileKind::Subtitles, path, self.files, self.report)?;
        let rate = self.timeline.fps.0;
        let mut parsed = file.parse(path, self.report, |name, text| {
            subtitles::parse(name, text, rate)
        })?;
        parsed
            .subtitles
            .retain(|subtitle| !subtitle.text.is_empty());
        for Subtitle { frames, .. } in &mut parsed.subtitles {
            *frames = frames.start + start_frame..frames.end + start_frame;
        }

        let name = &file.name;
        let mut warn = |code, message: String, help: &str| {
            let warning = Diagnostic::new(code, path, message);
            self.report.warning(warning.with_help(help));
        };
        if let Some(line) = parsed.first_styled_line {
            let message =
                format!("the styles and positions in `{name}`, from line {line}, are left out");
            let help = "give the layer a `font`, a `color` and a `rect` instead";
            warn(Code::Unsupported, message, help);
        }
        if let Some(line) = parsed.first_untimed_line {
            let message = format!("line {line} of `{name}` is before any cue, and is left out");
            warn(
                Code::NoEffect,
                message,
                "give it a start and an end, or remove it",
            );
        }
        let end_frame = self.schedule.duration_frames;
        if start_frame < end_frame
            && let Some(message) = unshown_cues(&parsed.subtitles, name, end_frame, rate)
        {
            let help = "the file's times count from this op's `frame`; a video editor may start \
                        them at 01:00:00";
            warn(Code::NoEffect, message, help);
        }
        Some(parsed.subtitles)
    }

    fn dialogue(&self) -> Vec<Subtitle> {
        let mut subtitles = Vec::new();
        for (id, line) in lines_of(self.timeline) {
            let text = line.text.trim();
            if !text.is_empty() {
                subtitles.push(Subtitle {
                    frames: self.schedule.entry_frames(id),
                    text: text.into(),
                });
            }
        }
        subtitles
    }
}

/// Says which of a file's cues start after the episode's end, if any do or there are none at all.
fn unshown_cues(cues: &[Subtitle], name: &str, end_frame: u32, rate: FrameRate) -> Option<String> {
    let starts = cues.iter().map(|cue| cue.frames.start);
    let late = starts.filter(|&start| start >= end_frame);
    let Some(first_late) = late.clone().min() else {
        return cues.is_empty().then(|| format!("`{name}` has no cues"));
    };
    let first_sec = rate.seconds_in(first_late);
    let end_sec = rate.seconds_in(end_frame);
    let subject = match late.count() {
        all if all == cues.len() => {
            format!("none of the cues in `{name}` falls within the episode")
        }
        some => format!(
            "the episode ends before {some} of the {} cues in `{name}`",
            cues.len()
        ),
    };
    Some(format!(
        "{subject}: it ends at {end_sec:.1} s, and the first that is missed starts at {first_sec:.1} s"
    ))
}
