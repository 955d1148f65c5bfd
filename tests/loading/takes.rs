//! Sound files that are too loud together, are cut short, or change while a run is going.

use super::jobs::job_with;
use crate::movies::{decode_sound, run_tool, tone, wav_file};
use crate::work_folder::WorkFolder;
use reelwright::{Job, Overrides, RunOptions};
use serde_json::{Value, json};

const RATE_HZ: u32 = 48_000;

/// A job of a quarter of a second, whose movie plays these files together.
fn playing(files: &[&str]) -> Value {
    job_with(|job| {
        job["output"]["movie"] = json!("ep.mkv");
        let timeline = &mut job["documents"]["timeline"];
        timeline["durationFrames"] = json!(6);
        timeline["audio"] = files.iter().map(|file| json!({"file": file})).collect();
    })
}

/// A tone whose peaks are at `level`.
fn take(level: f32, seconds: usize) -> Vec<u8> {
    let samples = tone(RATE_HZ).map(|sample| 2.0 * level * sample);
    wav_file(RATE_HZ, samples.take(seconds * RATE_HZ as usize))
}

fn peak(samples: &[f32]) -> f32 {
    samples.iter().map(|level| level.abs()).fold(0.0, f32::max)
}

#[test]
fn a_loud_mix_is_turned_down_and_keeps_its_shape() {
    let folder = WorkFolder::with(&playing(&["take.wav", "take.wav"]));
    folder.write("take.wav", take(0.9, 1));

    folder.run("render job.json --strict").ok();

    let mixed = decode_sound(&folder, "ep.mkv");
    let level = peak(&mixed);
    assert!((0.95..0.99).contains(&level), "{level}");
    // The gain settles within the first hundredth of a second, and the episode's end fades it.
    let before_fade = &mixed[..mixed.len() - 240];
    for (mixed, tone) in before_fade.iter().zip(tone(RATE_HZ)).skip(480) {
        assert!((mixed - 2.0 * level * tone).abs() < 1e-3);
    }
}

#[test]
fn the_take_that_was_hashed_is_mixed_even_if_its_file_is_then_overwritten() {
    let folder = WorkFolder::with(&playing(&["take.wav"]));
    let mut long_take = take(0.25, 1);
    // Other chunks may follow the sound, and this one makes the file a large one.
    long_take.resize(64 << 20, 0);
    folder.write("take.wav", long_take);

    let job = Job::load(folder.path("job.json"), &Overrides::default()).unwrap();
    folder.write("take.wav", take(0.75, 1));
    job.run(&RunOptions::default()).unwrap();

    assert_eq!(peak(&decode_sound(&folder, "ep.mkv")), 0.25);
}

#[test]
fn a_take_that_is_cut_short_is_an_error_that_names_it() {
    let folder = WorkFolder::with_empty_job();
    folder.write("whole.wav", take(0.5, 2));
    for ending in ["wav", "flac", "ogg", "mp3"] {
        let name = format!("take.{ending}");
        run_tool(&folder, "ffmpeg", &format!("-i whole.wav {name}"));
        folder.write("job.json", playing(&[&name]).to_string());
        folder.run("validate job.json").ok();

        let whole = folder.read(&name);
        folder.write(&name, &whole[..whole.len() * 3 / 4]);
        let printed = folder.run("validate job.json");
        printed.assert_refused(&format!("`{name}`: it is cut short"));

        // Through a pipe, an encoder cannot go back to write the length.
        let piped = run_tool(&folder, "ffmpeg", &format!("-i whole.wav -f {ending} -"));
        folder.write(&name, piped);
        folder.run("validate job.json").ok();
    }
}
