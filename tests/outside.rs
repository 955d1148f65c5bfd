//! Other people's readers, and how near to ours their pictures must be.

use crate::desk::{Desk, Ran};
use crate::support::repository;
use image::RgbaImage;
use reelwright::{Diagnostics, Overrides};
use reelwright_player::Player;
use serde_json::{Value, json};

/// Runs one of the scripts in `tests/outside`, and reads what it prints.
pub fn node(desk: &Desk, script: &str, argument: &str) -> Value {
    let printed = Ran::of(
        desk.command("node")
            .arg(repository().join("tests/outside").join(script))
            .arg(argument),
    )
    .ok();
    serde_json::from_str(printed.lines().last().unwrap()).unwrap()
}

/// Loads a job whose files are on a desk.
pub fn load_at(desk: &Desk, job: &Value) -> Result<Player, Diagnostics> {
    crate::support::try_load_in(&desk.path(""), job, &Overrides::default())
}

/// A file for Rive's runtime to play.
pub struct Screening<'a> {
    pub file: &'a str,
    pub size: [u32; 2],
    pub times_sec: Vec<f64>,
    pub nodes: &'a [&'a str],
    pub has_feathers: bool,
}

impl<'a> Screening<'a> {
    /// At the middle of each frame, at 24 a second.
    pub fn of(
        file: &'a str,
        size: [u32; 2],
        frames: impl IntoIterator<Item = u32>,
    ) -> Screening<'a> {
        let times_sec = frames
            .into_iter()
            .map(|frame| (f64::from(frame) + 0.5) / 24.0)
            .collect();
        Screening {
            file,
            size,
            times_sec,
            nodes: &[],
            has_feathers: false,
        }
    }
}

/// For each screening and each of its times: the picture, and each node's x, y, rotation and scale.
pub fn play(desk: &Desk, screenings: &[Screening]) -> Vec<Vec<(RgbaImage, Vec<[f32; 4]>)>> {
    let request = |Screening {
                       file,
                       size,
                       times_sec,
                       nodes,
                       has_feathers,
                   }: &Screening| {
        let runtime = if *has_feathers { "webgl2" } else { "canvas" };
        json!({"file": file, "runtime": runtime, "width": size[0], "height": size[1], "timesSec": times_sec, "nodes": nodes})
    };
    let places = node(
        desk,
        "rive.js",
        &Value::from_iter(screenings.iter().map(request)).to_string(),
    );
    let places: Vec<Vec<Vec<[f32; 4]>>> = serde_json::from_value(places).unwrap();
    let played = |(screening, places): (&Screening, Vec<_>)| {
        let picture = |index: usize| {
            image::open(desk.path(&format!("{}.{index}.png", screening.file)))
                .unwrap()
                .into_rgba8()
        };
        (0..).map(picture).take(places.len()).zip(places).collect()
    };
    screenings.iter().zip(places).map(played).collect()
}

/// How far two pictures differ at each pixel, premultiplied and after a 3×3 blur.
pub struct Gaps {
    width: usize,
    levels: Vec<f32>,
}

impl Gaps {
    pub fn between(a: &RgbaImage, b: &RgbaImage) -> Gaps {
        assert_eq!(a.dimensions(), b.dimensions());
        let premultiplied = |picture: &RgbaImage, x: i64, y: i64| {
            let at = (
                x.clamp(0, i64::from(a.width()) - 1) as u32,
                y.clamp(0, i64::from(a.height()) - 1) as u32,
            );
            let pixel = glam::Vec4::from(picture[at].0.map(f32::from));
            (pixel.truncate() * pixel.w / 255.0).extend(pixel.w)
        };
        let level = |(x, y, _): (u32, u32, _)| {
            let around =
                (0..9).map(|step| (i64::from(x) + step % 3 - 1, i64::from(y) + step / 3 - 1));
            around
                .map(|(x, y)| premultiplied(a, x, y) - premultiplied(b, x, y))
                .sum::<glam::Vec4>()
                .abs()
                .max_element()
                / 9.0
        };
        Gaps {
            width: a.width() as usize,
            levels: a.enumerate_pixels().map(level).collect(),
        }
    }

    /// The share of the pixels in `[x, y, width, height]` that are within some levels.
    pub fn share_in(&self, [x, y, width, height]: [f32; 4], levels: f32) -> f32 {
        let rows = self
            .levels
            .chunks(self.width)
            .take((y + height) as usize)
            .skip(y as usize);
        let inside: Vec<_> = rows
            .flat_map(|row| row.iter().take((x + width) as usize).skip(x as usize))
            .collect();
        inside.iter().filter(|&&&gap| gap <= levels).count() as f32 / inside.len() as f32
    }

    pub fn share(&self, levels: f32) -> f32 {
        self.share_in([0.0, 0.0, 1e6, 1e6], levels)
    }

    /// Whether some 5×5 block is far off throughout, as no edge that is only antialiased otherwise can be.
    pub fn has_blot(&self) -> bool {
        let is_far = |at: usize| self.levels.get(at).is_some_and(|&gap| gap > 32.0);
        (0..self.levels.len())
            .any(|corner| (0..25).all(|step| is_far(corner + step / 5 * self.width + step % 5)))
    }
}

/// Damaged copies of a file: cut short, or with a few bytes changed.
pub fn damaged(file: &[u8], count: u32) -> impl Iterator<Item = Vec<u8>> {
    (0..count).map(move |case| {
        let (seed, mut copy) = (reelwright_util::Seed(case), file.to_vec());
        let place = |draw: u32| (seed.at(draw).unit() * (file.len() - 1) as f32) as usize;
        for change in 0..case % 4 {
            let old = copy[place(change)];
            copy[place(change)] =
                [0, 255, 127, b'9', old ^ 1, old.wrapping_add(2), old ^ 64][place(change + 9) % 7];
        }
        copy.truncate(if case % 4 == 0 { place(0) } else { file.len() });
        copy
    })
}
