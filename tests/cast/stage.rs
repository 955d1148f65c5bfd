//! One character, with its own files, alone before a plain backdrop.

use crate::outside::load_at;
use crate::support::{CPU, draw_on, scene, studio};
use crate::work_folder::WorkFolder;
use glam::Vec2;
use image::RgbaImage;
use reelwright_player::Player;
use reelwright_spec::Diagnostic;
use serde_json::{Value, json};

pub struct Stage {
    pub folder: WorkFolder,
    pub job: Value,
}

impl Stage {
    /// The character's id becomes `me`. It stands still, flatly lit, and is seen from the front.
    pub fn new(mut character: Value) -> Stage {
        character["id"] = json!("me");
        let mut job = studio(json!([{"id": "me", "acting": 0}]));
        job["output"] = json!({"width": 400, "height": 400});
        job["documents"]["characters"] = json!([character]);
        let stage = Stage {
            folder: WorkFolder::with_empty_job(),
            job,
        };
        stage.looking_at([0.0, 0.9, 0.0], 2.2)
    }

    /// A copy of a library character.
    pub fn of_library(name: &str) -> Stage {
        let text = reelwright_library::text("characters", name).unwrap();
        Stage::new(serde_json::from_str(text).unwrap())
    }

    /// Shows a square of this size about a point, with almost no perspective.
    pub fn looking_at(mut self, [x, y, z]: [f32; 3], size_m: f32) -> Stage {
        let camera =
            json!({"positionM": [x, y, 10], "lookAtM": [x, y, z], "lensMm": 360.0 / size_m});
        scene(&mut self.job)["shots"][0]["camera"] = camera;
        self
    }

    /// Sets fields of the actor.
    pub fn acting(mut self, fields: Value) -> Stage {
        for (key, value) in fields.as_object().unwrap() {
            scene(&mut self.job)["actors"][0][key] = value.clone();
        }
        self
    }

    pub fn with_file(self, name: &str, contents: impl AsRef<[u8]>) -> Stage {
        self.folder.write(name, contents);
        self
    }

    pub fn load(&self) -> Player {
        load_at(&self.folder, &self.job).unwrap()
    }

    pub fn draw(&self, frame: u32) -> RgbaImage {
        picture(&self.load(), frame)
    }

    pub fn only_error(&self) -> Diagnostic {
        let mut errors = load_at(&self.folder, &self.job)
            .err()
            .expect("an error")
            .errors;
        assert_eq!(errors.len(), 1, "{errors:?}");
        errors.remove(0)
    }

    /// What `validate` prints.
    pub fn validated(&self, flags: &str) -> String {
        self.folder.write("job.json", self.job.to_string());
        self.folder
            .run(format!("validate job.json {flags}").trim_end())
            .ok()
    }
}

pub fn picture(player: &Player, frame: u32) -> RgbaImage {
    draw_on(&CPU, &player.evaluate(frame).unwrap())
}

pub fn differing_pixels(one: &RgbaImage, other: &RgbaImage) -> usize {
    let is_far = |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| {
        a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 24)
    };
    one.pixels().zip(other.pixels()).filter(is_far).count()
}

/// A colour that no light can make into another: each channel is full or nothing.
pub type Hue = [bool; 3];
pub const RED: Hue = [true, false, false];
pub const GREEN: Hue = [false, true, false];
pub const BLUE: Hue = [false, false, true];
pub const MAGENTA: Hue = [true, false, true];
pub const CYAN: Hue = [false, true, true];

pub fn pixels_of(picture: &RgbaImage, hue: Hue) -> Vec<Vec2> {
    let has_hue = |pixel: &image::Rgba<u8>| {
        let mut channels = pixel.0.iter().zip(hue);
        channels.all(|(level, is_on)| if is_on { *level > 110 } else { *level < 50 })
    };
    let found = picture
        .enumerate_pixels()
        .filter(|(_, _, pixel)| has_hue(pixel));
    found
        .map(|(x, y, _)| Vec2::new(x as f32, y as f32))
        .collect()
}

pub fn centre_of(picture: &RgbaImage, hue: Hue) -> Vec2 {
    let pixels = pixels_of(picture, hue);
    assert!(!pixels.is_empty(), "no pixel is {hue:?}");
    pixels.iter().sum::<Vec2>() / pixels.len() as f32
}
