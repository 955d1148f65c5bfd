//! Movies, read back with ffmpeg.

use crate::desk::Desk;
use crate::support::*;
use reelwright::{Code, RenderResult, Status};
use reelwright_util::{Digest, libm};
use serde_json::{Value, json};
use std::process::Command;

const ENDINGS: [&str; 6] = ["mp4", "mov", "webm", "mkv", "apng", "gif"];

fn tool(desk: &Desk, program: &str, arguments: &str) -> Vec<u8> {
    let output = Command::new(program)
        .args(["-v", "error"])
        .args(arguments.split(' '))
        .current_dir(desk.path(""))
        .output();
    let output = output.expect("these tests need ffmpeg: `.ci/test` installs it");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

fn probe(desk: &Desk, file: &str) -> Value {
    let said = tool(
        desk,
        "ffprobe",
        &format!("-count_frames -select_streams v -show_streams -of json out/{file}"),
    );
    serde_json::from_slice::<Value>(&said).unwrap()["streams"][0].take()
}

fn decoded(desk: &Desk, file: &str, pixel_format: &str) -> Vec<u8> {
    tool(
        desk,
        "ffmpeg",
        &format!("-i out/{file} -vsync passthrough -f rawvideo -pix_fmt {pixel_format} -"),
    )
}

/// The left channel.
fn heard(desk: &Desk, file: &str) -> Vec<f32> {
    let bytes = tool(desk, "ffmpeg", &format!("-i out/{file} -vn -f f32le -"));
    bytes
        .as_chunks::<4>()
        .0
        .iter()
        .step_by(2)
        .map(|sample| f32::from_le_bytes(*sample))
        .collect()
}

fn loudest(samples: &[f32]) -> usize {
    (0..samples.len())
        .max_by(|&a, &b| samples[a].abs().total_cmp(&samples[b].abs()))
        .unwrap()
}

fn write_wav(desk: &Desk, name: &str, rate_hz: u32, samples: impl Iterator<Item = f32>) {
    let data: Vec<u8> = samples
        .flat_map(|sample| ((sample * 32768.0) as i16).to_le_bytes())
        .collect();
    let words = |words: &[u32]| {
        words
            .iter()
            .flat_map(|word| word.to_le_bytes())
            .collect::<Vec<_>>()
    };
    let (size, format) = (
        data.len() as u32,
        words(&[16, 0x1_0001, rate_hz, rate_hz * 2, 0x10_0002]),
    );
    std::fs::write(
        desk.path(name),
        [
            b"RIFF",
            &words(&[size + 36])[..],
            b"WAVEfmt ",
            &format,
            b"data",
            &words(&[size]),
            &data,
        ]
        .concat(),
    )
    .unwrap();
}

fn click() -> impl Iterator<Item = f32> {
    (0..480).map(|index| if index == 0 { 0.5 } else { 0.0 })
}

/// A plain red picture at 29.97 frames a second.
fn red(frames: u32, side: u32) -> Value {
    json!({"backend": "cpu", "output": {"width": side, "height": side}, "documents": {
        "characters": [{"id": "plain", "name": "A <b>"}],
        "sets": [{"id": "red", "backdrop": {"kind": "color", "color": "#ff0000"}}],
        "timeline": {"fps": 29.97, "durationFrames": frames, "scenes": [{"id": "one", "set": "red", "shots": [{"id": "a"}]}]}
    }})
}

#[test]
fn a_lossless_movie_decodes_to_the_pngs_with_or_without_alpha() {
    for (ending, transparent) in [
        ("mkv", false),
        ("mkv", true),
        ("apng", false),
        ("apng", true),
    ] {
        let mut job = studio(json!([{"id": "pip", "gestures": [{"id": "wave", "startFrame": 0}]}]));
        job["output"] = json!({"width": 161, "height": 91, "transparent": transparent, "movie": format!("ep.{ending}")});
        (
            job["documents"]["sets"][0]["backdrop"],
            job["documents"]["timeline"]["durationFrames"],
        ) = (Value::Null, json!(9));
        let desk = Desk::with(&job);
        let result = desk.result("render job.json --backend cpu --threads 3");
        let (movie, frames) = result.outputs.split_last().unwrap();
        let pngs = frames.iter().flat_map(|frame| {
            image::open(desk.path("out").join(&frame.path))
                .unwrap()
                .into_rgba8()
                .into_raw()
        });
        assert!(
            decoded(&desk, &movie.path, "rgba") == pngs.collect::<Vec<_>>(),
            "{ending}, transparent: {transparent}"
        );
        assert_eq!(
            movie.sha256,
            Digest::of(&std::fs::read(desk.path("out").join(&movie.path)).unwrap()).to_string()
        );
    }
}

#[test]
fn n_frames_give_n_at_the_exact_rate_in_tagged_bt709() {
    let desk = Desk::with(&red(31, 32));
    for ending in ENDINGS {
        let file = format!("ep.{ending}");
        desk.result(&format!("render job.json --no-png --movie {file}"));
        let stream = probe(&desk, &file);
        assert_eq!(stream["nb_read_frames"], "31", "{ending}");
        let rate = &stream[if ending == "apng" {
            "avg_frame_rate"
        } else {
            "r_frame_rate"
        }];
        assert!(
            ending == "gif" || rate == "30000/1001",
            "{ending}: {stream}"
        );
        let (format, expected) = match ending {
            "mp4" | "webm" => ("yuv420p", [63, 102, 240]),
            "mov" => ("yuv444p10le", [63, 102, 240]),
            _ => {
                assert_eq!(decoded(&desk, &file, "rgb24")[..3], [255, 0, 0], "{ending}");
                continue;
            }
        };
        let samples = decoded(&desk, &file, format);
        let ten_bit = |plane: usize| {
            ((u16::from_le_bytes([samples[plane * 2048], samples[plane * 2048 + 1]]) + 2) / 4) as u8
        };
        assert_eq!(
            if ending == "mov" {
                [0, 1, 2].map(ten_bit)
            } else {
                [0, 1024, 1280].map(|at| samples[at])
            },
            expected,
            "{ending}"
        );
        assert_eq!(
            [
                "color_space",
                "color_primaries",
                "color_transfer",
                "color_range"
            ]
            .map(|tag| &stream[tag]),
            ["bt709", "bt709", "bt709", "tv"],
            "{ending}"
        );
    }
    assert_eq!(
        desk.files("out").join(" "),
        "ep.apng ep.gif ep.mkv ep.mov ep.mp4 ep.webm result.json"
    );
    // A GIF counts in hundredths of a second, and 31 frames take 1.034 seconds.
    let delays = String::from_utf8(tool(
        &desk,
        "ffprobe",
        "-show_entries packet=duration -of csv=p=0 out/ep.gif",
    ))
    .unwrap();
    assert_eq!(
        delays
            .lines()
            .map(|delay| delay.parse::<u32>().unwrap())
            .sum::<u32>(),
        103
    );
}

#[test]
fn prores_and_gif_keep_alpha() {
    let mut job = red(2, 32);
    (
        job["output"]["transparent"],
        job["documents"]["sets"][0]["backdrop"]["color"],
    ) = (json!(true), json!("#ff000040"));
    let desk = Desk::with(&job);
    for (file, alpha) in [("ep.mov", 64), ("ep.gif", 0)] {
        desk.result(&format!("render job.json --no-png --movie {file}"));
        assert!(
            decoded(&desk, file, "rgba")[3].abs_diff(alpha) <= 1,
            "{file}"
        );
    }
    assert_eq!(probe(&desk, "ep.mov")["profile"], "4444");
}

#[test]
fn a_click_lands_on_its_frame_ten_minutes_into_a_broadcast_rate_episode() {
    let mut job = red(17_990, 2);
    job["documents"]["timeline"]["audio"] = json!([{"file": "click.wav", "startFrame": 17_982}]);
    let desk = Desk::with(&job);
    write_wav(&desk, "click.wav", 48_000, click());
    desk.result("render job.json --no-png --movie ep.mkv");
    let whole = heard(&desk, "ep.mkv");
    // 17,982 frames of 1001/30000 seconds, at 48,000 samples a second.
    assert_eq!(
        (loudest(&whole), whole[28_799_971], whole.len()),
        (28_799_971, 0.5, 28_812_784)
    );
    assert_eq!(probe(&desk, "ep.mkv")["nb_read_frames"], "17990");

    for ending in ["mkv", "mov", "mp4", "webm"] {
        desk.result(&format!(
            "render job.json --no-png --movie ep.{ending} --frames 17979-17985"
        ));
        let part = heard(&desk, &format!("ep_17979-17985.{ending}"));
        assert!(
            loudest(&part).abs_diff(4805) <= usize::from(ending == "webm"),
            "{ending}: {}",
            loudest(&part)
        );
    }
    assert_eq!(
        probe(&desk, "ep.mkv")["nb_read_frames"],
        "17990",
        "a part leaves the whole alone"
    );
}

#[test]
fn speech_and_music_are_mixed_at_their_gains_and_a_part_has_just_its_own_samples() {
    let mut job = red(60, 2);
    job["documents"]["timeline"]["fps"] = json!(24);
    scene(&mut job)["audio"] =
        json!([{"file": "tone.wav", "gainDb": -6.0206, "frames": "hi.start+20"}]);
    scene(&mut job)["actors"] = json!([{"id": "plain", "speech": [{"id": "hi", "startFrame": 12, "audio": "click.wav", "gainDb": -6.0206}]}]);
    let desk = Desk::with(&job);
    let tone = |rate_hz: u32| {
        (0..).map(move |index| {
            libm::sin(f64::from(index) * std::f64::consts::TAU * 1000.0 / f64::from(rate_hz)) as f32
                / 2.0
        })
    };
    write_wav(&desk, "tone.wav", 44_100, tone(44_100).take(88_200));
    write_wav(&desk, "click.wav", 48_000, click());
    desk.result("render job.json --no-png --movie ep.mkv");
    let whole = heard(&desk, "ep.mkv");
    let expected = tone(48_000)
        .enumerate()
        .map(|(at, tone)| tone / 2.0 * f32::from(at < 64_000) + 0.25 * f32::from(at == 24_000));
    let worst = whole
        .iter()
        .zip(expected)
        .skip(40)
        .map(|(heard, expected)| (heard - expected).abs())
        .fold(0.0, f32::max);
    assert!(whole.len() == 120_000 && worst < 1e-4, "{worst}");

    let result = desk.result("render job.json --no-png --movie ep.mkv --frames 10-19,30-34");
    assert!(
        heard(&desk, &result.outputs[0].path)
            == [&whole[20_000..40_000], &whole[60_000..70_000]].concat()
    );

    scene(&mut job)["audio"][0]["gainDb"] = json!(12);
    std::fs::write(desk.path("job.json"), job.to_string()).unwrap();
    assert_eq!(
        desk.result("render job.json --no-png --movie ep.mkv")
            .warnings[0]
            .code,
        Code::Clipped
    );
}

#[test]
fn every_kind_of_sound_file_starts_on_its_frame() {
    let starts = ["wav", "flac", "ogg", "mp3"].map(|ending| {
        let mut job = red(10, 2);
        job["documents"]["timeline"]["audio"] =
            json!([{"file": format!("sound.{ending}"), "startFrame": 5}]);
        let desk = Desk::with(&job);
        // ffmpeg records an MP3 encoder's padding in the file, as LAME does, so that a reader can leave it out.
        std::fs::copy(
            repository().join("tests/sounds/tone.wav"),
            desk.path("tone.wav"),
        )
        .unwrap();
        tool(
            &desk,
            "ffmpeg",
            &format!("-i tone.wav -ar 44100 sound.{ending}"),
        );
        desk.result("render job.json --no-png --movie ep.mkv");
        heard(&desk, "ep.mkv")
            .iter()
            .position(|sample| sample.abs() > 0.02)
            .unwrap()
    });
    assert!(
        starts.iter().all(|start| (8008..8008 + 48).contains(start)),
        "{starts:?}"
    );
}

#[test]
fn speech_is_written_as_web_vtt_that_stays_text() {
    let mut job = red(90, 2);
    scene(&mut job)["actors"] = json!([{"id": "plain", "speech": [
        {"startFrame": 60, "frames": 99, "text": "Bye"}, {"startFrame": 3, "frames": 30, "text": "1 --> 2 & <i>\n\nNOTE"}]}]);
    let desk = Desk::with(&job);
    desk.result("render job.json --no-png --movie ep.apng");
    desk.result("render job.json --no-png --movie ep.apng --frames 45-74");
    let text = |name: &str| std::fs::read_to_string(desk.path("out").join(name)).unwrap();
    let first = "00:00:00.100 --> 00:00:01.101\n<v A &lt;b&gt;>1 --&gt; 2 &amp; &lt;i&gt;\nNOTE";
    assert_eq!(
        text("ep.vtt"),
        format!("WEBVTT\n\n{first}\n\n00:00:02.002 --> 00:00:03.003\n<v A &lt;b&gt;>Bye\n")
    );
    assert_eq!(
        text("ep_45-74.vtt"),
        "WEBVTT\n\n00:00:00.501 --> 00:00:01.001\n<v A &lt;b&gt;>Bye\n"
    );
}

#[test]
fn a_movie_that_cannot_be_made_is_refused_before_any_frame() {
    let desk = Desk::with(&red(3, 33));
    let odd = desk.run("render job.json --movie ep.mp4");
    assert!(
        odd.status == 2 && odd.err.contains("use 34x34") && !desk.path("out").exists(),
        "{}",
        odd.err
    );
    assert_eq!(
        ["render job.json --no-png", "render job.json --movie ep.avi"]
            .map(|arguments| desk.run(arguments).status),
        [2; 2]
    );

    let missing = desk.run_with_path("render job.json --movie ep.mkv", &desk.path("nowhere"));
    assert!(
        missing.status == 3 && missing.err.contains("not on the PATH"),
        "{}",
        missing.err
    );
    assert_eq!(desk.files("out"), ["result.json"]);
    assert_eq!(
        desk.run_with_path("render job.json --movie ep.gif", &desk.path("nowhere"))
            .status,
        0
    );
}

#[cfg(unix)]
#[test]
fn a_failed_encode_leaves_no_movie_and_keeps_the_last_good_one() {
    use std::os::unix::fs::PermissionsExt;
    for reading in ["", "/bin/cat > /dev/null"] {
        let desk = Desk::with(&red(20, 256));
        let script = format!(
            "#!/bin/sh\n[ \"$2\" = -encoders ] && echo ' V ffv1' && exit\nfor last; do :; done\necho half > \"${{last#file:}}\"\n{reading}\necho 'out of cheese' >&2\nexit 1\n"
        );
        // Written by another process, since one forked from this while the file was open would keep it from being run.
        assert!(
            Command::new("sh")
                .args(["-c", "printf %s \"$1\" > ffmpeg", "sh", &script])
                .current_dir(desk.path(""))
                .status()
                .unwrap()
                .success()
        );
        std::fs::set_permissions(desk.path("ffmpeg"), std::fs::Permissions::from_mode(0o755))
            .unwrap();
        std::fs::create_dir(desk.path("out")).unwrap();
        std::fs::write(desk.path("out/ep.mkv"), "good").unwrap();
        let ran = desk.run_with_path(
            "render job.json --no-png --movie ep.mkv --json --threads 3",
            &desk.path(""),
        );
        let result: RenderResult = serde_json::from_str(&ran.out).unwrap();
        assert_eq!(
            (
                ran.status,
                result.status,
                result.errors[0].code,
                result.outputs.len()
            ),
            (3, Status::Failed, Code::Encoder, 0)
        );
        assert!(ran.err.contains("out of cheese"), "{}", ran.err);
        assert_eq!(
            (
                desk.files("out").join(" "),
                std::fs::read(desk.path("out/ep.mkv")).unwrap()
            ),
            ("ep.mkv result.json".into(), b"good".into())
        );
    }
}

#[test]
fn odd_names_reach_ffmpeg_as_text() {
    let mut job = red(2, 2);
    job["output"] =
        json!({"width": 2, "height": 2, "png": false, "dir": "-a: 100% '$x'", "movie": "é %d.MKV"});
    let desk = Desk::with(&job);
    desk.result("render job.json");
    assert_eq!(desk.files("-a: 100% '$x'"), ["result.json", "é %d.MKV"]);
}
