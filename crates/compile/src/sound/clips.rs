//! Lists all that is heard in an episode.

use super::files::SoundFiles;
use super::voices::Voices;
use crate::paths;
use crate::timing::{Cues, Schedule, lines_of};
use reelwright_sound::Clip;
use reelwright_spec::Report;
use reelwright_spec::doc::{Sound, Timeline};
use reelwright_spec::files::JobFiles;
use reelwright_spec::limits::MAX_FRAME;

/// The clips in mixing order. There are none unless `sounds` keeps the files' contents.
///
/// The timeline's sounds come first, and then each scene's sounds and its actors' lines.
pub(crate) fn clips(
    timeline: &Timeline,
    schedule: &Schedule,
    voices: &Voices,
    sounds: &mut SoundFiles,
    files: &mut JobFiles,
    report: &mut Report,
) -> Vec<Clip> {
    let mut lines_by_scene = vec![Vec::new(); timeline.scenes.len()];
    for (id, line) in lines_of(timeline) {
        lines_by_scene[id.scene].push((id, line));
    }

    let mut clips = placed(
        &timeline.audio,
        Cues::on_timeline(schedule),
        schedule.duration_frames,
        paths::TIMELINE,
        sounds,
        files,
        report,
    );
    for scene in schedule.scenes_in_order() {
        let cues = Cues::in_scene(schedule, scene);
        clips.extend(placed(
            &timeline.scenes[scene].audio,
            cues,
            schedule.duration_frames,
            &paths::scene(scene),
            sounds,
            files,
            report,
        ));

        let lines = &mut lines_by_scene[scene];
        lines.sort_by_key(|&(id, _)| (id.actor, schedule.entry_frames(id).start));
        for &(id, line) in &*lines {
            let Some(recording) = voices.recording(id) else {
                continue;
            };
            if let Some((name, file)) = line.audio.clone().zip(recording.contents.clone()) {
                let frames = schedule.entry_frames(id);
                let end_frame = frames.end.min(schedule.duration_frames);
                clips.push(Clip {
                    name,
                    file,
                    start_frame: frames.start,
                    frames: recording.cut_to(end_frame.saturating_sub(frames.start)),
                    gain_db: line.gain_db,
                });
            }
        }
    }
    clips
}

/// The clips of one `audio` list. `owner_path` is the JSON Pointer of its timeline or scene.
fn placed(
    written: &[Sound],
    cues: Cues,
    episode_frames: u32,
    owner_path: &str,
    sounds: &mut SoundFiles,
    files: &mut JobFiles,
    report: &mut Report,
) -> Vec<Clip> {
    let mut clips = Vec::new();
    for (index, sound) in written.iter().enumerate() {
        let path = format!("{owner_path}/audio/{index}");
        let timing = cues.timing(
            sound.start_frame.as_ref(),
            sound.frames.as_ref(),
            &path,
            report,
        );
        let Some(read) = sounds.get(&sound.file, &format!("{path}/file"), files, report) else {
            continue;
        };
        let own_frames = read.length_frames.min(MAX_FRAME.into()) as u32;
        let length_frames = own_frames.min(timing.length_frames.unwrap_or(own_frames));
        let frames = timing.start_frame..timing.start_frame + length_frames;
        cues.check_heard(&frames, &path, report);

        let room_frames = frames.end.min(episode_frames).saturating_sub(frames.start);
        if let Some(file) = read.contents.clone() {
            clips.push(Clip {
                name: sound.file.clone(),
                file,
                start_frame: timing.start_frame,
                frames: read.cut_to(room_frames),
                gain_db: sound.gain_db,
            });
        }
    }
    clips
}
