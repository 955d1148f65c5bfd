//! Builds jobs and draws them.

use glam::Vec3;
use image::RgbaImage;
use proptest::test_runner::{Config, RngSeed};
use reelwright::script::Registry;
use reelwright::{Backend, Diagnostic, Diagnostics, Overrides};
use reelwright_character::{ActorState, Pose};
use reelwright_compile::{Scenes, SolvedScene};
use reelwright_draw::{Frame, Pass, Picture};
use reelwright_fx::{Event, Particle};
use reelwright_motion::sample::PosedActor;
use reelwright_player::Player;
use reelwright_render::Renderer;
use reelwright_spec::files::Disk;
use reelwright_spec::load::JobInput;
use reelwright_util::SizePx;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub static CPU: LazyLock<Renderer> = LazyLock::new(|| Renderer::open(Backend::Cpu).unwrap());
pub static WGPU: LazyLock<Renderer> = LazyLock::new(|| {
    Renderer::open(Backend::Wgpu)
        .expect("these tests need a graphics adapter: `.ci/test` installs one")
});

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Loads a job whose relative paths resolve against `folder`, and solves all of its scenes.
pub fn try_load_in(
    folder: &Path,
    job: &Value,
    overrides: &Overrides,
) -> Result<Player, Diagnostics> {
    if let Some(dir) = std::env::var_os("DUMP_JOBS").filter(|_| folder == repository()) {
        let text = job.to_string();
        std::fs::write(
            Path::new(&dir).join(format!(
                "job-{}.json",
                reelwright_util::Digest::of(text.as_bytes())
            )),
            text,
        )
        .unwrap();
    }
    let input = JobInput::Text {
        text: &job.to_string(),
        folder,
    };
    let show = reelwright_compile::load(input, overrides, &Registry::default(), &Disk)?;
    show.check(Scenes::All)?;
    Ok(Player::new(show))
}

pub fn try_load(job: &Value, overrides: &Overrides) -> Result<Player, Diagnostics> {
    try_load_in(&repository(), job, overrides)
}

/// What tests ask of a loaded job, apart from its pictures.
pub trait Probe {
    fn warnings(&self) -> Vec<Diagnostic>;
    /// The actors of the scene at a frame.
    fn actors(&self, frame: u32) -> Vec<PosedActor>;
    /// The particles of each effect that is playing at a frame, emitter by emitter.
    fn particles(&self, frame: u32) -> Vec<Vec<Particle>>;
}

impl Probe for Player {
    fn warnings(&self) -> Vec<Diagnostic> {
        self.show().check(Scenes::All).unwrap()
    }

    fn actors(&self, frame: u32) -> Vec<PosedActor> {
        scene_at(self, frame).sampler().posed_actors(frame)
    }

    fn particles(&self, frame: u32) -> Vec<Vec<Particle>> {
        let of_event = |event: &Event| -> Vec<_> {
            let emitters = event.effect.emitters.iter().enumerate();
            let with_particles = emitters.filter(|(_, emitter)| emitter.kind.has_particles());
            with_particles
                .map(|(index, _)| event.particles(index))
                .collect()
        };
        scene_at(self, frame)
            .sampler()
            .map_effects(frame, of_event)
            .concat()
    }
}

fn scene_at(player: &Player, frame: u32) -> SolvedScene<'_> {
    let show = player.show();
    show.solved_scene(show.scene_index_at(frame)).unwrap()
}

/// Loads a job that must have no errors.
pub fn load_with(job: &Value, overrides: &Overrides) -> Player {
    let loaded = try_load(job, overrides);
    loaded.unwrap_or_else(|problems| panic!("{}", problems.render(false)))
}

/// The errors in a job that must have some.
pub fn errors_in(job: &Value) -> Vec<reelwright::Diagnostic> {
    try_load(job, &Overrides::default())
        .err()
        .expect("the job loads")
        .errors
}

pub fn load_warned(job: &Value) -> Player {
    load_with(job, &Overrides::default())
}

/// Loads a job that must have no warnings either.
pub fn load(job: &Value) -> Player {
    let player = load_warned(job);
    assert_eq!(
        player
            .warnings()
            .iter()
            .map(|warning| &warning.message)
            .collect::<Vec<_>>(),
        [""; 0]
    );
    player
}

pub fn night_watch() -> Value {
    show("night_watch")
}

/// A bundled show, at 640×360.
pub fn show(name: &str) -> Value {
    let mut job: Value =
        serde_json::from_str(reelwright_library::text("shows", name).unwrap()).unwrap();
    job["output"] = json!({"width": 640, "height": 360});
    job
}

/// Ten seconds on a bare floor at 640×360, with the whole library cast and `plain` to choose from.
pub fn studio(actors: Value) -> Value {
    let cast = reelwright_library::names("characters")
        .into_iter()
        .map(|name| json!(format!("library:{name}")));
    json!({
        "output": {"width": 640, "height": 360},
        "documents": {
            "style": {},
            "characters": cast.chain([json!({"id": "plain"})]).collect::<Vec<_>>(),
            "props": ["library:mug"],
            "sets": [{
                "id": "studio", "backdrop": {"kind": "color", "color": "#cfdde0"},
                "elements": [{"id": "floor", "piece": "prim.box", "positionM": [0, -0.05, 0], "sizeM": [40, 0.1, 8],
                    "color": "#d8c8a8"}]
            }],
            "timeline": {"durationFrames": 240, "scenes": [{"id": "one", "set": "studio", "actors": actors,
                "shots": [{"id": "wide", "camera": {}}]}]}
        }
    })
}

/// A small episode on the CPU, in which no two frames are alike.
pub fn episode(frames: u32) -> Value {
    let mut job = studio(json!([]));
    (job["backend"], job["output"]) = (json!("cpu"), json!({"width": 96, "height": 54}));
    (
        job["documents"]["style"],
        job["documents"]["timeline"]["durationFrames"],
    ) = (json!({"post": {"grain": 0.1}}), json!(frames));
    job
}

/// The inner half sizes of [`closed_room`].
pub const ROOM_M: Vec3 = Vec3::new(2.0, 1.25, 1.5);

/// Six walls round the origin, in the order +X, -X, +Y, -Y, +Z, -Z, turned together about Y. There is no ink.
pub fn closed_room(colors: [&str; 6], yaw_deg: f32, emissive: f32, lighting: Value) -> Value {
    let wall = |(index, color): (usize, &str)| {
        let (mut position_m, mut size_m) = (Vec3::ZERO, ROOM_M * 2.0 + 0.4);
        (position_m[index / 2], size_m[index / 2]) =
            ((ROOM_M[index / 2] + 0.1) * [1.0, -1.0][index % 2], 0.2);
        let position_m = glam::Quat::from_rotation_y(yaw_deg.to_radians()) * position_m;
        json!({"id": format!("wall{index}"), "piece": "prim.box", "positionM": position_m, "sizeM": size_m, "yawDeg": yaw_deg,
            "color": color, "emissive": emissive})
    };
    let mut job = studio(json!([]));
    job["documents"]["style"] =
        json!({"line": {"setWeightPx1080": 0}, "post": {"grain": 0, "vignette": 0}});
    job["documents"]["sets"][0] = json!({"id": "studio", "lighting": [lighting], "elements": colors.into_iter().enumerate().map(wall).collect::<Vec<_>>()});
    aim(&mut job, [0.0, 0.0, 1.2], [0.0; 3], 24.0);
    job
}

/// The pixel of a picture that shows a point.
pub fn pixel_at(picture: &RgbaImage, frame: &Frame, point_m: Vec3) -> [i32; 4] {
    let view = frame.passes.iter().rev().find_map(|pass| {
        if let Pass::View { view, .. } = pass {
            Some(view)
        } else {
            None
        }
    });
    let pixel = view.unwrap().camera.pixel_of(point_m).unwrap();
    picture[(pixel.x as u32, pixel.y as u32)].0.map(i32::from)
}

pub fn scene(job: &mut Value) -> &mut Value {
    &mut job["documents"]["timeline"]["scenes"][0]
}

pub fn add_element(job: &mut Value, element: Value) {
    job["documents"]["sets"][0]["elements"]
        .as_array_mut()
        .unwrap()
        .push(element);
}

pub fn aim(job: &mut Value, position_m: [f32; 3], look_at_m: [f32; 3], lens_mm: f32) {
    scene(job)["shots"][0]["camera"] =
        json!({"positionM": position_m, "lookAtM": look_at_m, "lensMm": lens_mm});
}

pub fn draw_on(renderer: &Renderer, frame: &Frame) -> RgbaImage {
    let mut picture = Picture::clear(SizePx::new(0, 0));
    renderer.draw(frame, &mut picture).unwrap();
    let samples = picture
        .pixels
        .iter()
        .flat_map(|pixel| pixel.straight().0)
        .collect();
    RgbaImage::from_raw(picture.size.width, picture.size.height, samples).unwrap()
}

pub fn draw(job: &Value, frame: u32) -> RgbaImage {
    draw_on(&CPU, &load(job).evaluate(frame).unwrap())
}

pub fn inspect(player: &Player, frame: u32) -> Value {
    serde_json::to_value(player.inspect(frame).unwrap()).unwrap()
}

/// The state and the pose of the actor with this place in its scene.
pub fn actor(player: &Player, index: usize, frame: u32) -> (ActorState, Pose) {
    let PosedActor { state, pose } = player.actors(frame).swap_remove(index);
    (state, pose)
}

pub fn in_world(state: &ActorState, point_m: Vec3) -> Vec3 {
    state.world_from_character().transform_point3(point_m)
}

/// The same cases on every run. They are made from seeds, which there is no sense in shrinking.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    }
}

/// Whether files that tests compare against should be written anew instead.
pub fn updating() -> bool {
    std::env::var_os("REELWRIGHT_UPDATE").is_some()
}
