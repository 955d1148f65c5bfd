//! Helpers for testing file formats against other people's programs: running the Node scripts in
//! `tests/outside`, playing a file in Rive's own runtime, measuring how far its pictures are from
//! ours, and damaging files.

use crate::support::{repository, try_load_in};
use crate::work_folder::{CommandOutput, WorkFolder};
use glam::Vec4;
use image::RgbaImage;
use reelwright::{Diagnostics, Overrides};
use reelwright_player::Player;
use reelwright_util::Seed;
use serde_json::{Value, json};

/// Runs one of the scripts in `tests/outside`, and parses the last line that it prints.
pub fn run_node_script(folder: &WorkFolder, script: &str, argument: &str) -> Value {
    let path = repository().join("tests/outside").join(script);
    let printed = CommandOutput::of(folder.command("node").arg(path).arg(argument)).ok();
    serde_json::from_str(printed.lines().last().unwrap()).unwrap()
}

/// Loads a job whose files are in `folder`.
pub fn load_at(folder: &WorkFolder, job: &Value) -> Result<Player, Diagnostics> {
    try_load_in(&folder.path(""), job, &Overrides::default())
}

/// A request for Rive's runtime to draw a file at some times.
pub struct RivePlayback<'a> {
    pub file: &'a str,
    pub size_px: [u32; 2],
    pub times_sec: Vec<f64>,
    /// The names of the nodes whose transforms are wanted.
    pub nodes: &'a [&'a str],
    /// Whether the file has feathers (blurred edges), which only the WebGL runtime draws.
    pub has_feathers: bool,
}

impl<'a> RivePlayback<'a> {
    /// Asks for the middle of each of `frames`, at 24 frames a second.
    pub fn new(file: &'a str, size_px: [u32; 2], frames: impl IntoIterator<Item = u32>) -> Self {
        let middle_sec = |frame| (f64::from(frame) + 0.5) / 24.0;
        Self {
            file,
            size_px,
            times_sec: frames.into_iter().map(middle_sec).collect(),
            nodes: &[],
            has_feathers: false,
        }
    }

    /// The request as `rive.js` takes it.
    fn to_json(&self) -> Value {
        json!({
            "file": self.file,
            "runtime": if self.has_feathers { "webgl2" } else { "canvas" },
            "width": self.size_px[0],
            "height": self.size_px[1],
            "timesSec": self.times_sec,
            "nodes": self.nodes
        })
    }
}

/// A node's x and y in pixels, its rotation in radians, and its scale.
pub type NodeTransform = [f32; 4];

/// What Rive's runtime made of a file at one time.
pub struct RiveFrame {
    pub picture: RgbaImage,
    /// One for each of [`RivePlayback::nodes`].
    pub transforms: Vec<NodeTransform>,
}

/// Plays files in Rive's runtime. For each playback, returns a frame for each of its times.
pub fn play_in_rive(folder: &WorkFolder, playbacks: &[RivePlayback]) -> Vec<Vec<RiveFrame>> {
    let request: Value = playbacks.iter().map(RivePlayback::to_json).collect();
    let reply = run_node_script(folder, "rive.js", &request.to_string());
    let reply: Vec<Vec<Vec<NodeTransform>>> = serde_json::from_value(reply).unwrap();

    let mut played = Vec::new();
    for (playback, transforms_by_time) in playbacks.iter().zip(reply) {
        let mut frames = Vec::new();
        for (index, transforms) in transforms_by_time.into_iter().enumerate() {
            let path = folder.path(&format!("{}.{index}.png", playback.file));
            let picture = image::open(path).unwrap().into_rgba8();
            frames.push(RiveFrame {
                picture,
                transforms,
            });
        }
        played.push(frames);
    }
    played
}

/// How far two pictures differ at each pixel, in 8-bit levels of the channel that differs most.
/// The pictures are first premultiplied and blurred over 3×3 pixels, which forgives two renderers
/// for antialiasing an edge in different ways.
pub struct BlurredDifference {
    width: usize,
    levels: Vec<f32>,
}

impl BlurredDifference {
    pub fn between(first: &RgbaImage, second: &RgbaImage) -> Self {
        assert_eq!(first.dimensions(), second.dimensions());

        let mut levels = Vec::new();
        for (x, y, _) in first.enumerate_pixels() {
            let mut sum = Vec4::ZERO;
            for neighbour in 0..9 {
                let x = i64::from(x) + neighbour % 3 - 1;
                let y = i64::from(y) + neighbour / 3 - 1;
                sum += premultiplied_at(first, x, y) - premultiplied_at(second, x, y);
            }
            levels.push(sum.abs().max_element() / 9.0);
        }
        Self {
            width: first.width() as usize,
            levels,
        }
    }

    /// The fraction of all pixels that differ by at most `max_levels`.
    pub fn fraction_within(&self, max_levels: f32) -> f32 {
        self.fraction_within_rect([0.0, 0.0, 1e6, 1e6], max_levels)
    }

    /// The fraction of the pixels of a rectangle that differ by at most `max_levels`.
    pub fn fraction_within_rect(&self, [x, y, width, height]: [f32; 4], max_levels: f32) -> f32 {
        let rows = self
            .levels
            .chunks(self.width)
            .take((y + height) as usize)
            .skip(y as usize);
        let inside: Vec<f32> = rows
            .flat_map(|row| row.iter().take((x + width) as usize).skip(x as usize))
            .copied()
            .collect();
        let close = inside.iter().filter(|&&level| level <= max_levels).count();
        close as f32 / inside.len() as f32
    }

    /// Whether every pixel of some 5×5 block is far off. Antialiasing cannot cause that, so it
    /// means that a shape is wrong or missing.
    pub fn has_wrong_block(&self) -> bool {
        (0..self.levels.len()).any(|corner| self.is_wrong_block(corner))
    }

    fn is_wrong_block(&self, corner: usize) -> bool {
        const SIDE_PX: usize = 5;
        const FAR_LEVELS: f32 = 32.0;

        (0..SIDE_PX * SIDE_PX).all(|step| {
            let index = corner + step / SIDE_PX * self.width + step % SIDE_PX;
            self.levels
                .get(index)
                .is_some_and(|&level| level > FAR_LEVELS)
        })
    }
}

/// A pixel with its colour multiplied by its alpha. Outside the picture, the nearest is taken.
fn premultiplied_at(picture: &RgbaImage, x: i64, y: i64) -> Vec4 {
    let x = x.clamp(0, i64::from(picture.width()) - 1) as u32;
    let y = y.clamp(0, i64::from(picture.height()) - 1) as u32;
    let pixel = Vec4::from(picture[(x, y)].0.map(f32::from));
    (pixel.truncate() * pixel.w / 255.0).extend(pixel.w)
}

/// Damaged copies of a file, the same on every run. Of each four, the first is cut short, and the
/// others have one, two and three bytes changed.
pub fn damaged(file: &[u8], count: u32) -> impl Iterator<Item = Vec<u8>> {
    (0..count).map(move |case| damaged_copy(file, case))
}

fn damaged_copy(file: &[u8], case: u32) -> Vec<u8> {
    let random_index = |draw: u32| (Seed(case).at(draw).unit() * (file.len() - 1) as f32) as usize;
    let change_count = case % 4;
    if change_count == 0 {
        return file[..random_index(0)].to_vec();
    }

    let mut copy = file.to_vec();
    for change in 0..change_count {
        let index = random_index(change);
        let old = copy[index];
        let choices = [0, 255, 127, b'9', old ^ 1, old.wrapping_add(2), old ^ 64];
        copy[index] = choices[random_index(change + 9) % choices.len()];
    }
    copy
}
