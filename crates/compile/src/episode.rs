//! Compiles a job's timeline.

use crate::actions::Director;
use crate::catalog::Catalog;
use crate::scene::{self, SceneDraft};
use crate::sound::{self, SoundFiles, Voices};
use crate::timing::NaturalLengths;
use crate::timing::Schedule;
use crate::{overlay_ops, variant_cameras};
use reelwright_motion::scene::Settings;
use reelwright_overlay::TimedOp;
use reelwright_sound::Clip;
use reelwright_spec::Report;
use reelwright_spec::doc::{Job, Output, film_rate};
use reelwright_spec::files::JobFiles;
use reelwright_util::Cache;
use reelwright_util::FrameRate;

pub(crate) struct CompiledEpisode {
    pub rate: FrameRate,
    pub duration_frames: u32,
    /// In the order in which they start.
    pub scenes: Vec<SceneDraft>,
    pub overlay_ops: Vec<TimedOp>,
    pub sounds: Vec<Clip>,
}

/// Resolves the timeline's timing, and compiles its scenes, overlays and sounds.
///
/// A job with no timeline gives an empty episode of one frame.
pub(crate) fn compile(
    job: &Job,
    variant: Option<&str>,
    output: &Output,
    catalog: &Catalog,
    cache: &Cache,
    files: &mut JobFiles,
    report: &mut Report,
) -> CompiledEpisode {
    let timeline = job.documents.timeline.as_ref();
    let variant_cameras = variant_cameras::find_all(&job.variants, variant, timeline, report);
    let Some(timeline) = timeline else {
        return CompiledEpisode {
            rate: film_rate().0,
            duration_frames: 1,
            scenes: Vec::new(),
            overlay_ops: Vec::new(),
            sounds: Vec::new(),
        };
    };

    // Lines are as long as their recordings, so those are read before anything is timed.
    let rate = timeline.fps.0;
    let is_sound_mixed = output
        .movie
        .as_ref()
        .is_some_and(|movie| movie.container().has_sound());
    let mut sound_files = SoundFiles::new(timeline, is_sound_mixed, files, report);
    let voices = Voices::read(timeline, &mut sound_files, files, report);

    let style = &job.documents.style;
    let settings = Settings {
        rate,
        steps: style.timing.clone(),
        squash: style.squash,
        size: output.size(),
    };
    let natural = NaturalLengths {
        of_line: &|id, line| voices.natural_frames(id, line),
        of_gesture: &|id| {
            Some((catalog.gestures.unlisted(id)?.duration_sec * rate.hz()).round() as u32)
        },
    };
    let mut director = Director::new(timeline, catalog, &settings, cache, report);
    let schedule = Schedule::new(
        timeline,
        &natural,
        |due, report| director.direct(due, report),
        report,
    );
    let planned = director.finish(&schedule, report);

    let episode = scene::Episode {
        timeline,
        schedule: &schedule,
        voices: &voices,
        catalog,
        settings,
        shading: style.shading.model,
        variant_cameras: &variant_cameras,
    };
    CompiledEpisode {
        rate,
        duration_frames: schedule.duration_frames,
        scenes: scene::draft_all(&episode, planned, report),
        overlay_ops: overlay_ops::in_order(
            timeline,
            &schedule,
            &job.variants,
            variant,
            files,
            report,
        ),
        sounds: sound::clips(
            timeline,
            &schedule,
            &voices,
            &mut sound_files,
            files,
            report,
        ),
    }
}
