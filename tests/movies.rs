//! Movies, with their sound and subtitles, as ffmpeg reads them back.
//!
//! Sound is mixed at 48,000 samples a second. The broadcast rate, 29.97 frames a second, is exactly
//! 30000/1001.

use crate::support::*;
use crate::work_folder::WorkFolder;
use reelwright::{Code, RenderResult, Status};
use reelwright_util::{Digest, libm};
use serde_json::{Value, json};
use std::f64::consts::TAU;

/// Runs `ffmpeg` or `ffprobe`, and returns its standard output.
pub fn run_tool(folder: &WorkFolder, program: &str, arguments: &str) -> Vec<u8> {
    let mut command = folder.command(program);
    command.args(["-v", "error"]).args(arguments.split(' '));
    let output = command
        .output()
        .expect("these tests need ffmpeg: `.ci/test` installs it");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

/// What ffprobe says of the video stream of a movie in `out`.
fn video_stream(folder: &WorkFolder, movie: &str) -> Value {
    let arguments = format!("-count_frames -select_streams v -show_streams -of json out/{movie}");
    let printed = run_tool(folder, "ffprobe", &arguments);
    serde_json::from_slice::<Value>(&printed).unwrap()["streams"][0].take()
}

/// All the frames of a movie in `out`, as raw bytes in one of ffmpeg's pixel formats.
fn decode_video(folder: &WorkFolder, movie: &str, pixel_format: &str) -> Vec<u8> {
    let arguments =
        format!("-i out/{movie} -vsync passthrough -f rawvideo -pix_fmt {pixel_format} -");
    run_tool(folder, "ffmpeg", &arguments)
}

/// The samples of the left channel of a movie in `out`.
pub fn decode_sound(folder: &WorkFolder, movie: &str) -> Vec<f32> {
    let bytes = run_tool(folder, "ffmpeg", &format!("-i out/{movie} -vn -f f32le -"));
    let (interleaved, _) = bytes.as_chunks::<4>();
    let left = interleaved.iter().step_by(2);
    left.map(|sample| f32::from_le_bytes(*sample)).collect()
}

fn index_of_loudest(samples: &[f32]) -> usize {
    let indices = 0..samples.len();
    indices
        .max_by(|&i, &j| samples[i].abs().total_cmp(&samples[j].abs()))
        .unwrap()
}

/// A mono, 16-bit WAV file.
pub fn wav_file(rate_hz: u32, samples: impl Iterator<Item = f32>) -> Vec<u8> {
    let data: Vec<u8> = samples
        .flat_map(|sample| ((sample * 32768.0) as i16).to_le_bytes())
        .collect();
    let data_bytes = data.len() as u32;

    let mut file = b"RIFF".to_vec();
    file.extend((data_bytes + 36).to_le_bytes());
    file.extend(b"WAVEfmt ");
    file.extend(16u32.to_le_bytes()); // The length of this chunk.
    file.extend(1u16.to_le_bytes()); // PCM.
    file.extend(1u16.to_le_bytes()); // Channels.
    file.extend(rate_hz.to_le_bytes());
    file.extend((rate_hz * 2).to_le_bytes()); // Bytes a second.
    file.extend(2u16.to_le_bytes()); // Bytes a sample.
    file.extend(16u16.to_le_bytes()); // Bits a sample.
    file.extend(b"data");
    file.extend(data_bytes.to_le_bytes());
    file.extend(data);
    file
}

/// A WAV file of one sample at half of full scale, and then silence.
fn click_file() -> Vec<u8> {
    wav_file(
        48_000,
        (0..480).map(|index| if index == 0 { 0.5 } else { 0.0 }),
    )
}

/// An endless 1 kHz sine wave at half of full scale.
pub fn tone(rate_hz: u32) -> impl Iterator<Item = f32> {
    (0..).map(move |index| {
        let phase_rad = f64::from(index) * TAU * 1000.0 / f64::from(rate_hz);
        libm::sin(phase_rad) as f32 / 2.0
    })
}

/// A job whose frames are plain red squares, at the broadcast rate.
fn red_job(frames: u32, side_px: u32) -> Value {
    json!({
        "backend": "cpu",
        "output": {"width": side_px, "height": side_px},
        "documents": {
            "characters": [{"id": "plain", "name": "A <b>"}],
            "sets": [{"id": "red", "backdrop": {"kind": "color", "color": "#ff0000"}}],
            "timeline": {
                "fps": 29.97,
                "durationFrames": frames,
                "scenes": [{"id": "one", "set": "red", "shots": [{"id": "a"}]}]
            }
        }
    })
}

#[test]
fn a_lossless_movie_decodes_to_the_pngs_with_or_without_alpha() {
    let cases = [
        ("ep.mkv", false),
        ("ep.mkv", true),
        ("ep.apng", false),
        ("ep.apng", true),
    ];
    for (name, transparent) in cases {
        let mut job = studio(json!([{"id": "pip", "gestures": [{"id": "wave", "startFrame": 0}]}]));
        job["output"] =
            json!({"width": 161, "height": 91, "transparent": transparent, "movie": name});
        job["documents"]["sets"][0]["backdrop"] = Value::Null;
        job["documents"]["timeline"]["durationFrames"] = json!(9);
        let folder = WorkFolder::with(&job);

        let result = folder.result("render job.json --backend cpu --threads 3");

        let (movie, frames) = result.outputs.split_last().unwrap();
        let mut png_samples = Vec::new();
        for frame in frames {
            let picture = image::open(folder.path("out").join(&frame.path)).unwrap();
            png_samples.extend(picture.into_rgba8().into_raw());
        }
        let movie_samples = decode_video(&folder, &movie.path, "rgba");
        assert!(
            movie_samples == png_samples,
            "{name}, transparent: {transparent}"
        );

        let movie_bytes = folder.read(&format!("out/{}", movie.path));
        assert_eq!(movie.sha256, Digest::of(&movie_bytes).to_string());
    }
}

/// The Y, Cb and Cr of the first pixel of a 32×32 movie, in 8 bits.
fn first_pixel_ycbcr(folder: &WorkFolder, movie: &str) -> [u8; 3] {
    const PIXELS: usize = 32 * 32;

    if movie.ends_with(".mov") {
        // ProRes has three whole planes, with ten bits in two bytes for each sample.
        let bytes = decode_video(folder, movie, "yuv444p10le");
        let (samples, _) = bytes.as_chunks::<2>();
        [0, 1, 2].map(|plane| ((u16::from_le_bytes(samples[plane * PIXELS]) + 2) / 4) as u8)
    } else {
        // Each chroma plane is a quarter of the size of the luma plane.
        let samples = decode_video(folder, movie, "yuv420p");
        [0, PIXELS, PIXELS + PIXELS / 4].map(|start| samples[start])
    }
}

#[test]
fn n_frames_give_n_at_the_exact_rate_in_tagged_bt709() {
    const RED_IN_BT709: [u8; 3] = [63, 102, 240];
    let folder = WorkFolder::with(&red_job(31, 32));

    for extension in ["mp4", "mov", "webm", "mkv", "apng", "gif"] {
        let movie = format!("ep.{extension}");
        folder.result(&format!("render job.json --no-png --movie {movie}"));

        let stream = video_stream(&folder, &movie);
        assert_eq!(stream["nb_read_frames"], "31", "{movie}");
        match extension {
            "gif" => {} // It has no rate, only the delays that are checked below.
            "apng" => assert_eq!(stream["avg_frame_rate"], "30000/1001", "{stream}"),
            _ => assert_eq!(stream["r_frame_rate"], "30000/1001", "{movie}: {stream}"),
        }

        if matches!(extension, "mp4" | "mov" | "webm") {
            assert_eq!(first_pixel_ycbcr(&folder, &movie), RED_IN_BT709, "{movie}");
            for tag in ["color_space", "color_primaries", "color_transfer"] {
                assert_eq!(stream[tag], "bt709", "{movie}: {tag}");
            }
            assert_eq!(stream["color_range"], "tv", "{movie}");
        } else {
            let samples = decode_video(&folder, &movie, "rgb24");
            assert_eq!(samples[..3], [255, 0, 0], "{movie}");
        }
    }
    assert_eq!(
        folder.files("out").join(" "),
        "ep.apng ep.gif ep.mkv ep.mov ep.mp4 ep.webm result.json"
    );

    // A GIF counts in hundredths of a second, and 31 frames take 1.034 seconds.
    let arguments = "-show_entries packet=duration -of csv=p=0 out/ep.gif";
    let delays = String::from_utf8(run_tool(&folder, "ffprobe", arguments)).unwrap();
    let total: u32 = delays
        .lines()
        .map(|delay| delay.parse::<u32>().unwrap())
        .sum();
    assert_eq!(total, 103);
}

#[test]
fn prores_and_gif_keep_alpha() {
    let mut job = red_job(2, 32);
    job["output"]["transparent"] = json!(true);
    job["documents"]["sets"][0]["backdrop"]["color"] = json!("#ff000040");
    let folder = WorkFolder::with(&job);

    // A GIF's pixel is either opaque or clear.
    for (movie, expected_alpha) in [("ep.mov", 64), ("ep.gif", 0)] {
        folder.result(&format!("render job.json --no-png --movie {movie}"));

        let alpha = decode_video(&folder, movie, "rgba")[3];
        assert!(alpha.abs_diff(expected_alpha) <= 1, "{movie}");
    }
    assert_eq!(video_stream(&folder, "ep.mov")["profile"], "4444");
}

#[test]
fn a_click_lands_on_its_frame_ten_minutes_into_a_broadcast_rate_episode() {
    let mut job = red_job(17_990, 2);
    job["documents"]["timeline"]["audio"] = json!([{"file": "click.wav", "startFrame": 17_982}]);
    let folder = WorkFolder::with(&job);
    folder.write("click.wav", click_file());

    folder.result("render job.json --no-png --movie ep.mkv");

    // A frame is 48,000 × 1001/30000 = 1601.6 samples, and the click is 17,982 frames in.
    let whole = decode_sound(&folder, "ep.mkv");
    assert_eq!(index_of_loudest(&whole), 28_799_971);
    assert_eq!(whole[28_799_971], 0.5);
    assert_eq!(whole.len(), 28_812_784);
    assert_eq!(video_stream(&folder, "ep.mkv")["nb_read_frames"], "17990");

    // In a movie of these frames alone, the click is three frames in.
    for (extension, tolerance_samples) in [("mkv", 0), ("mov", 0), ("mp4", 0), ("webm", 1)] {
        let flags = format!("--no-png --movie ep.{extension} --frames 17979-17985");
        folder.result(&format!("render job.json {flags}"));

        let part = decode_sound(&folder, &format!("ep_17979-17985.{extension}"));
        let click = index_of_loudest(&part);
        assert!(
            click.abs_diff(4805) <= tolerance_samples,
            "{extension}: {click}"
        );
    }
    let stream = video_stream(&folder, "ep.mkv");
    assert_eq!(
        stream["nb_read_frames"], "17990",
        "a part leaves the whole alone"
    );
}

#[test]
fn speech_and_music_are_mixed_at_their_gains_and_a_part_has_just_its_own_samples() {
    // A gain of -6.0206 dB halves a sound. At 24 frames a second, a frame is 2,000 samples.
    let mut job = red_job(60, 2);
    job["documents"]["timeline"]["fps"] = json!(24);
    scene(&mut job)["audio"] =
        json!([{"file": "tone.wav", "gainDb": -6.0206, "frames": "hi.start+20"}]);
    scene(&mut job)["actors"] = json!([{
        "id": "plain",
        "speech": [{"id": "hi", "startFrame": 12, "audio": "click.wav", "gainDb": -6.0206}]
    }]);
    let folder = WorkFolder::with(&job);
    folder.write("tone.wav", wav_file(44_100, tone(44_100).take(88_200)));
    folder.write("click.wav", click_file());

    folder.result("render job.json --no-png --movie ep.mkv");

    // The first samples are skipped, since resampling smooths the tone's sudden start.
    let whole = decode_sound(&folder, "ep.mkv");
    let mut worst_error = 0.0f32;
    for (index, (mixed, tone)) in whole.iter().zip(tone(48_000)).enumerate().skip(40) {
        // The music fades over the 240 samples before its cut.
        let music = tone / 2.0 * ((63_999.0 - index as f32) / 240.0).clamp(0.0, 1.0);
        let speech = if index == 24_000 { 0.25 } else { 0.0 };
        worst_error = worst_error.max((mixed - (music + speech)).abs());
    }
    assert_eq!(whole.len(), 120_000);
    assert!(worst_error < 1e-4, "{worst_error}");

    let result = folder.result("render job.json --no-png --movie ep.mkv --frames 10-19,30-34");
    let part = decode_sound(&folder, &result.outputs[0].path);
    assert!(part == [&whole[20_000..40_000], &whole[60_000..70_000]].concat());
}

#[test]
fn every_kind_of_sound_file_starts_on_its_frame() {
    for file in ["sound.wav", "sound.flac", "sound.ogg", "sound.mp3"] {
        let mut job = red_job(10, 2);
        job["documents"]["timeline"]["audio"] = json!([{"file": file, "startFrame": 5}]);
        let folder = WorkFolder::with(&job);
        let original = repository().join("tests/sounds/tone.wav");
        std::fs::copy(original, folder.path("tone.wav")).unwrap();
        // Like LAME, ffmpeg records an MP3's padding in the file, so a reader can leave it out.
        run_tool(&folder, "ffmpeg", &format!("-i tone.wav -ar 44100 {file}"));

        folder.result("render job.json --no-png --movie ep.mkv");

        // Frame 5 starts at sample 8,008, and the sound must begin within a millisecond of it.
        let samples = decode_sound(&folder, "ep.mkv");
        let start = samples
            .iter()
            .position(|sample| sample.abs() > 0.02)
            .unwrap();
        assert!((8008..8008 + 48).contains(&start), "{file}: {start}");
    }
}

#[test]
fn speech_is_written_as_web_vtt_that_stays_text() {
    let mut job = red_job(90, 2);
    scene(&mut job)["actors"] = json!([{"id": "plain", "speech": [
        {"startFrame": 60, "frames": 99, "text": "Bye"},
        {"startFrame": 3, "frames": 30, "text": "1 --> 2 & <i>\n\nNOTE"}
    ]}]);
    let folder = WorkFolder::with(&job);

    folder.result("render job.json --no-png --movie ep.apng");
    folder.result("render job.json --no-png --movie ep.apng --frames 45-74");

    assert_eq!(
        folder.read_text("out/ep.vtt"),
        "WEBVTT\n\n\
         00:00:00.100 --> 00:00:01.101\n<v A &lt;b&gt;>1 --&gt; 2 &amp; &lt;i&gt;\nNOTE\n\n\
         00:00:02.002 --> 00:00:03.003\n<v A &lt;b&gt;>Bye\n"
    );
    assert_eq!(
        folder.read_text("out/ep_45-74.vtt"),
        "WEBVTT\n\n00:00:00.501 --> 00:00:01.001\n<v A &lt;b&gt;>Bye\n"
    );
}

#[test]
fn a_movie_that_cannot_be_made_is_refused_before_any_frame() {
    let folder = WorkFolder::with(&red_job(3, 33));

    // An MP4 needs an even width and height.
    folder
        .run("render job.json --movie ep.mp4")
        .assert_refused("use 34x34");
    assert!(!folder.path("out").exists());
    assert_eq!(folder.run("render job.json --no-png").status, 2);
    assert_eq!(folder.run("render job.json --movie ep.avi").status, 2);

    let path_without_ffmpeg = folder.path("nowhere");
    let mkv = folder.run_with_path("render job.json --movie ep.mkv", &path_without_ffmpeg);
    assert_eq!(mkv.status, 3, "{}", mkv.err);
    mkv.assert_says("not on the PATH");
    assert_eq!(folder.files("out"), ["result.json"]);

    let gif = folder.run_with_path("render job.json --movie ep.gif", &path_without_ffmpeg);
    assert_eq!(gif.status, 0);
}

/// Puts an `ffmpeg` in the folder that starts its output file, runs `read_input`, and fails.
#[cfg(unix)]
fn install_failing_ffmpeg(folder: &WorkFolder, read_input: &str) {
    let script = format!(
        r#"#!/bin/sh
[ "$2" = -encoders ] && echo ' V ffv1' && exit
for last; do :; done
echo half > "${{last#file:}}"
{read_input}
echo 'out of cheese' >&2
exit 1
"#
    );
    // Another process makes the executable. If this one did, a child that another test forked
    // meanwhile would inherit the open file, and a file that is open for writing cannot be run.
    folder.write("script", script);
    folder.shell("install script ffmpeg").ok();
}

#[cfg(unix)]
#[test]
fn a_failed_encode_leaves_no_movie_and_keeps_the_last_good_one() {
    // The encoder fails either before it reads any frame, or after it has read them all.
    for read_input in ["", "/bin/cat > /dev/null"] {
        let folder = WorkFolder::with(&red_job(20, 256));
        install_failing_ffmpeg(&folder, read_input);
        folder.write("out/ep.mkv", "good");

        let arguments = "render job.json --no-png --movie ep.mkv --force --json --threads 3";
        let run = folder.run_with_path(arguments, &folder.path(""));

        let result: RenderResult = run.json();
        assert_eq!(run.status, 3);
        assert_eq!(result.status, Status::Failed);
        assert_eq!(result.errors[0].code, Code::Encoder);
        assert_eq!(result.outputs.len(), 0);
        run.assert_says("out of cheese");
        assert_eq!(folder.files("out"), ["ep.mkv", "result.json"]);
        assert_eq!(folder.read_text("out/ep.mkv"), "good");
    }
}

#[test]
fn odd_names_reach_ffmpeg_as_text() {
    let mut job = red_job(2, 2);
    job["output"] = json!({
        "width": 2, "height": 2, "png": false, "dir": "-a: 100% '$x'", "movie": "é %d.MKV"
    });
    let folder = WorkFolder::with(&job);

    folder.result("render job.json");

    assert_eq!(folder.files("-a: 100% '$x'"), ["result.json", "é %d.MKV"]);
}
