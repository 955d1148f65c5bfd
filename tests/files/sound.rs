//! Sound files that ffmpeg makes, and lip-sync files that do not fit their takes.

use super::jobs::*;
use crate::movies::{decode_sound, run_tool, wav_file};
use crate::outside::load_at;
use crate::support::Probe;
use crate::work_folder::WorkFolder;
use serde_json::{Value, json};

const SAMPLES_PER_SEC: f32 = 48_000.0;
/// A second of a tone at half of full scale.
const TONE: &str = "-f lavfi -i aevalsrc=0.5*sin(2*PI*440*t):d=1:s=48000";

/// The file that ffmpeg writes. `arguments` end with its name.
fn encoded(arguments: &str) -> Vec<u8> {
    let folder = WorkFolder::with_empty_job();
    let piped = run_tool(&folder, "ffmpeg", arguments);
    match arguments.rsplit(' ').next().unwrap() {
        "-" => piped,
        name => folder.read(name),
    }
}

/// Four seconds of the sound `take`, for a movie.
fn music_job() -> Value {
    let mut job = plain();
    job["output"] = json!({"width": 16, "height": 16, "movie": "a.mkv", "png": false});
    job["documents"]["timeline"]["durationFrames"] = json!(96);
    job["documents"]["timeline"]["audio"] = json!([{"file": "take"}]);
    job
}

/// The left and the right channels of a file's mix, and the messages of the job's warnings.
fn mix_and_warnings(file: &[u8]) -> ([Vec<f32>; 2], Vec<String>) {
    let player = load_at(&folder_with("take", file), &music_job()).unwrap();
    let show = player.show();
    let all_frames = 0..show.duration_frames;
    let mut bytes = Vec::new();
    reelwright_sound::mix(&show.sounds, &[all_frames], show.rate, &mut bytes).unwrap();

    let level = |&[low, middle, high]: &[u8; 3]| {
        i32::from_le_bytes([0, low, middle, high]) as f32 / i32::MAX as f32
    };
    let (samples, _) = bytes.as_chunks();
    let channels = [0, 1].map(|side| samples.iter().skip(side).step_by(2).map(level).collect());
    let warnings = player.warnings().into_iter();
    (channels, warnings.map(|warning| warning.message).collect())
}

#[track_caller]
fn mix_of(file: &[u8]) -> [Vec<f32>; 2] {
    let (channels, warnings) = mix_and_warnings(file);
    assert_eq!(warnings, [""; 0]);
    channels
}

/// When a channel is first loud, and when it last is.
fn loud_sec(samples: &[f32]) -> [f32; 2] {
    let is_loud = |sample: &f32| sample.abs() > 0.1;
    let ends = [
        samples.iter().position(is_loud),
        samples.iter().rposition(is_loud),
    ];
    ends.map(|index| index.unwrap() as f32 / SAMPLES_PER_SEC)
}

fn peak(samples: &[f32]) -> f32 {
    samples
        .iter()
        .fold(0.0, |peak, sample| sample.abs().max(peak))
}

fn length_frames(file: &[u8]) -> u32 {
    let job = with_line(json!({"audio": "take", "text": "Hello"}));
    let player = load_clean(&folder_with("take", file), &job);
    player.show().dialogue()[0].frames.len() as u32
}

#[test]
fn a_second_in_any_format_starts_at_once_and_lasts_24_frames() {
    let formats = [
        "a.m4a",
        "-ar 44100 a.m4a",
        "-ar 96000 a.m4a",
        "-c:a alac a.m4a",
        "-c:a aac a.mov",
        "a.aiff",
        "-c:a pcm_s24be a.aiff",
        "a.flac",
        "a.mp3",
        "-ar 22050 a.mp3",
        "a.ogg",
        "-rf64 always a.wav",
        "-c:a pcm_mulaw a.wav",
        "-f wav -",
        "-rf64 always -f wav -",
    ];
    for format in formats {
        let file = encoded(&format!("{TONE} {format}"));
        assert_eq!(length_frames(&file), 24, "{format}");
        let [start_sec, end_sec] = loud_sec(&mix_of(&file)[0]);
        assert!(start_sec < 0.002, "{format} starts at {start_sec}");
        assert!((end_sec - 1.0).abs() < 0.002, "{format} ends at {end_sec}");
    }
}

#[test]
fn adpcm_plays() {
    for codec in ["adpcm_ms", "adpcm_ima_wav"] {
        let [left, _] = mix_of(&encoded(&format!("{TONE} -c:a {codec} a.wav")));
        let [start_sec, end_sec] = loud_sec(&left);
        assert!(
            start_sec < 0.002 && (end_sec - 1.0).abs() < 0.005,
            "{codec}: {end_sec}"
        );
    }
}

#[test]
fn a_wav_whose_size_is_zero_plays_to_its_end() {
    let mut file = wav_file(8000, std::iter::repeat_n(0.5, 8000));
    file[40..44].fill(0);
    assert_eq!(length_frames(&file), 24);
}

#[test]
fn an_mp3_with_no_header_plays_past_the_length_that_its_first_frames_suggest() {
    let noise_then_tone =
        r"aevalsrc=if(lt(t\,0.5)\,random(0)-0.5\,0.5*sin(2*PI*440*t)):d=3:s=48000";
    let file = encoded(&format!(
        "-f lavfi -i {noise_then_tone} -q:a 2 -write_xing 0 a.mp3"
    ));
    let [_, end_sec] = loud_sec(&mix_of(&file)[0]);
    assert!((3.0..3.05).contains(&end_sec), "{end_sec}");
}

#[test]
fn joined_files_play_one_after_another_whatever_their_rates_and_channels() {
    for format in ["a.mp3", "a.ogg"] {
        for change in ["-ac 1", "-ar 32000 -ac 2"] {
            let first = encoded(&format!("{TONE} {format}"));
            let file = [first, encoded(&format!("{TONE} {change} {format}"))].concat();
            let [left, _] = mix_of(&file);

            let [_, end_sec] = loud_sec(&left);
            assert!(
                (1.99..2.06).contains(&end_sec),
                "{change} {format}: {end_sec}"
            );
            let second_part = left[60_000..84_000].windows(2);
            let cycles = second_part.filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0);
            assert!(cycles.count().abs_diff(220) <= 1, "{change} {format}");
        }
    }
}

#[test]
fn a_damaged_packet_is_named_and_what_follows_keeps_its_time() {
    // At this bit rate a frame has 384 bytes. Its side information follows a header of four.
    let mut mp3 = encoded(&format!("{TONE} -b:a 128k -id3v2_version 0 a.mp3"));
    mp3[20 * 384 + 6..][..15].fill(0xff);
    let mut flac = encoded(&format!("{TONE} a.flac"));
    let in_late_frame = flac.len() * 3 / 4;
    flac[in_late_frame] ^= 0xff;

    // A block of this ADPCM has 1024 bytes, and starts with the index of one of seven predictors.
    let mut adpcm = encoded(&format!("{TONE} -c:a adpcm_ms a.wav"));
    let late_block = adpcm.len() - 10 * 1024;
    adpcm[late_block] = 0xff;
    let (_, warnings) = mix_and_warnings(&adpcm);
    assert!(warnings[0].contains("is damaged at 0."), "{warnings:?}");

    for file in [mp3, flac] {
        let ([left, _], warnings) = mix_and_warnings(&file);
        assert!(warnings[0].contains("is damaged at 0."), "{warnings:?}");
        assert!((loud_sec(&left)[1] - 1.0).abs() < 0.002);
    }
}

#[test]
fn channels_go_by_their_mask() {
    let cases = [
        ("0|0|0.5|0:c=3.1", [0.354, 0.354]),
        ("0.5|0|0.5:c=2.1", [0.5, 0.0]),
        ("0|0|0|0.5:c=quad", [0.0, 0.354]),
        ("0|0|0|0.5:c=4.0", [0.25, 0.25]),
    ];
    for (channels, expected) in cases {
        let mix = mix_of(&encoded(&format!(
            "-f lavfi -i aevalsrc={channels}:d=0.1:s=48000 a.wav"
        )));
        for (samples, expected) in mix.iter().zip(expected) {
            assert!((peak(samples) - expected).abs() < 0.001, "{channels}");
        }
    }
}

#[test]
fn a_codec_that_is_not_read_is_named() {
    for (format, name) in [("a.opus", "Opus"), ("-c:a ac3 a.mp4", "Dolby Digital")] {
        let folder = folder_with("take", encoded(&format!("{TONE} {format}")));
        assert_refused(&folder, &music_job(), &format!("coded as {name}"));
    }
}

#[test]
fn a_file_that_has_lost_its_end_is_refused() {
    for format in ["a.aiff", "-movflags faststart a.m4a", "-rf64 always a.wav"] {
        let file = encoded(&format!("{TONE} {format}"));
        let folder = folder_with("take", &file[..file.len() / 2]);
        assert_refused(&folder, &music_job(), "cut short");
    }
}

#[test]
fn neither_a_cut_nor_the_episodes_end_pops() {
    for (frames, heard_frames) in [(7, 7), (99, 12)] {
        let mut job = music_job();
        job["documents"]["timeline"]["durationFrames"] = json!(12);
        job["documents"]["timeline"]["audio"][0]["frames"] = json!(frames);
        let folder = WorkFolder::with(&job);
        folder.write("take", wav_file(48_000, std::iter::repeat_n(0.5, 48_000)));
        folder.run("render job.json").ok();

        let mut samples = decode_sound(&folder, "a.mkv");
        samples.push(0.0);
        assert!(
            samples
                .windows(2)
                .all(|pair| (pair[0] - pair[1]).abs() < 0.01)
        );
        assert_eq!(samples[heard_frames * 2000 - 480], 0.5);
    }
}

#[test]
fn cues_that_outlast_their_take_are_named() {
    let folder = folder_with("take", wav_file(8000, std::iter::repeat_n(0.1, 24_000)));
    folder.write("mouth.dat", "MohoSwitch1\n1 rest\n7 MBP\n76 AI\n88 rest\n");
    let line = |fps: u32| json!({"audio": "take", "lipSync": "mouth.dat", "lipSyncFps": fps});

    assert_warns(&folder, &with_line(line(24)), "`lipSyncFps`");
    load_clean(&folder, &with_line(line(30)));
}

#[test]
fn a_papagayo_project_is_named() {
    let folder = folder_with("mouth.pgo", "lipsync version 1\ntake.wav\n24\n24\n1\n");
    let job = with_line(json!({"lipSync": "mouth.pgo"}));
    assert_refused(&folder, &job, "a Papagayo project; export");
}
