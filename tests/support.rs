//! Helpers that many tests share: jobs to start from, ways to edit and load them, and ways to draw
//! and examine their frames, all without running the `reelwright` command.
//!
//! A job is built as JSON, as a user would write it. World space is in metres, with +Y up.

use glam::{Quat, Vec3};
use image::RgbaImage;
use proptest::test_runner::{Config, RngSeed};
use reelwright::script::Registry;
use reelwright::{Backend, Diagnostic, Diagnostics, Overrides};
use reelwright_character::{ActorState, Pose};
use reelwright_compile::{Scenes, SolvedScene};
use reelwright_draw::{Frame, Pass};
use reelwright_fx::{Event, Particle};
use reelwright_motion::sample::PosedActor;
use reelwright_player::Player;
use reelwright_render::Renderer;
use reelwright_spec::files::Disk;
use reelwright_spec::load::JobInput;
use reelwright_util::Cache;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The software rasteriser, whose pictures are the reference.
pub static CPU: LazyLock<Renderer> = LazyLock::new(|| Renderer::open(Backend::Cpu).unwrap());

/// The GPU back end. All tests share one device, since opening several at once can crash a driver.
pub static WGPU: LazyLock<Renderer> = LazyLock::new(|| {
    Renderer::open(Backend::Wgpu)
        .expect("these tests need a graphics adapter: `.ci/test` installs one")
});

/// The root of the checkout.
pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Loads a job whose relative paths resolve against `folder`, and solves all of its scenes.
pub fn try_load_in(
    folder: &Path,
    job: &Value,
    overrides: &Overrides,
) -> Result<Player, Diagnostics> {
    let text = job.to_string();
    let input = JobInput::Text {
        text: &text,
        folder,
    };
    let show = reelwright_compile::load(input, overrides, &Registry::default(), &Disk)?;
    show.check(Scenes::All)?;
    Ok(Player::new(show))
}

/// Loads a job whose relative paths resolve against the root of the checkout.
pub fn try_load(job: &Value, overrides: &Overrides) -> Result<Player, Diagnostics> {
    try_load_in(&repository(), job, overrides)
}

/// Loads a job that must have no errors, with overrides such as the command line gives.
pub fn load_with(job: &Value, overrides: &Overrides) -> Player {
    try_load(job, overrides).unwrap_or_else(|problems| panic!("{}", problems.render(false)))
}

/// Loads a job that must have no errors, but may have warnings.
pub fn load_warned(job: &Value) -> Player {
    load_with(job, &Overrides::default())
}

/// Loads a job that must have neither errors nor warnings.
pub fn load(job: &Value) -> Player {
    let player = load_warned(job);
    let warnings = player.warnings();
    let messages: Vec<_> = warnings.iter().map(|warning| &warning.message).collect();
    assert!(messages.is_empty(), "the job has warnings: {messages:?}");
    player
}

/// The errors in a job that must have some.
pub fn errors_in(job: &Value) -> Vec<Diagnostic> {
    match try_load(job, &Overrides::default()) {
        Ok(_) => panic!("the job loads"),
        Err(problems) => problems.errors,
    }
}

/// What tests ask of a loaded job, apart from its pictures.
pub trait Probe {
    /// The warnings about the job and all of its scenes.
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
        scene_at(self, frame).sampler().pose(frame).unwrap().actors
    }

    fn particles(&self, frame: u32) -> Vec<Vec<Particle>> {
        let scene = scene_at(self, frame);
        scene
            .sampler()
            .map_effects(frame, particles_by_emitter)
            .concat()
    }
}

fn scene_at(player: &Player, frame: u32) -> SolvedScene<'_> {
    let show = player.show();
    show.solved_scene(show.scene_index_at(frame)).unwrap()
}

fn particles_by_emitter(event: &Event) -> Vec<Vec<Particle>> {
    let emitters = event.effect.emitters.iter().enumerate();
    emitters
        .filter(|(_, emitter)| emitter.kind.has_particles())
        .map(|(index, _)| event.particles(index))
        .collect()
}

/// The job of one of the library's shows, at 640×360.
pub fn show(name: &str) -> Value {
    let text = reelwright_library::text("shows", name).unwrap();
    let mut job: Value = serde_json::from_str(text).unwrap();
    job["output"] = json!({"width": 640, "height": 360});
    job
}

/// The library's show `night_watch`, at 640×360.
pub fn night_watch() -> Value {
    show("night_watch")
}

/// A job of ten seconds on a bare floor at 640×360, in one scene with one shot. `actors` may be
/// any of the library's characters, or `plain`, who has every default.
pub fn studio(actors: Value) -> Value {
    let mut characters = Vec::new();
    for name in reelwright_library::names("characters") {
        characters.push(json!(format!("library:{name}")));
    }
    characters.push(json!({"id": "plain"}));

    json!({
        "output": {"width": 640, "height": 360},
        "documents": {
            "style": {},
            "characters": characters,
            "props": ["library:mug"],
            "sets": [{
                "id": "studio",
                "backdrop": {"kind": "color", "color": "#cfdde0"},
                "elements": [{
                    "id": "floor", "piece": "prim.box",
                    "positionM": [0, -0.05, 0], "sizeM": [40, 0.1, 8], "color": "#d8c8a8"
                }]
            }],
            "timeline": {
                "durationFrames": 240,
                "scenes": [{
                    "id": "one", "set": "studio", "actors": actors,
                    "shots": [{"id": "wide", "camera": {}}]
                }]
            }
        }
    })
}

/// A job that is quick to render on the CPU. Film grain makes each of its frames unique.
pub fn episode(frames: u32) -> Value {
    let mut job = studio(json!([]));
    job["backend"] = json!("cpu");
    job["output"] = json!({"width": 96, "height": 54});
    job["documents"]["style"] = json!({"post": {"grain": 0.1}});
    job["documents"]["timeline"]["durationFrames"] = json!(frames);
    job
}

/// The distance from the middle of [`closed_room`] to the inside of its walls, along each axis.
pub const ROOM_M: Vec3 = Vec3::new(2.0, 1.25, 1.5);

/// A job whose camera is inside six walls round the origin, with no outlines, grain or vignette.
/// `colors` are in the order +X, -X, +Y, -Y, +Z, -Z, and the whole room is turned about Y.
pub fn closed_room(colors: [&str; 6], yaw_deg: f32, emissive: f32, lighting: Value) -> Value {
    const THICKNESS_M: f32 = 0.2;

    let world_from_room = Quat::from_rotation_y(yaw_deg.to_radians());
    let mut walls = Vec::new();
    for (index, color) in colors.into_iter().enumerate() {
        let axis = index / 2;
        let sign = [1.0, -1.0][index % 2];
        let mut position_m = Vec3::ZERO;
        position_m[axis] = (ROOM_M[axis] + THICKNESS_M / 2.0) * sign;

        // The walls overlap at the corners, so that no light leaks through.
        let mut size_m = ROOM_M * 2.0 + 2.0 * THICKNESS_M;
        size_m[axis] = THICKNESS_M;

        walls.push(json!({
            "id": format!("wall{index}"), "piece": "prim.box",
            "positionM": world_from_room * position_m, "sizeM": size_m, "yawDeg": yaw_deg,
            "color": color, "emissive": emissive
        }));
    }

    let mut job = studio(json!([]));
    job["documents"]["style"] =
        json!({"line": {"setWeightPx1080": 0}, "post": {"grain": 0, "vignette": 0}});
    job["documents"]["sets"][0] =
        json!({"id": "studio", "lighting": [lighting], "elements": walls});
    aim(&mut job, [0.0, 0.0, 1.2], [0.0; 3], 24.0);
    job
}

/// The first scene of a job, to edit.
pub fn scene(job: &mut Value) -> &mut Value {
    &mut job["documents"]["timeline"]["scenes"][0]
}

/// The elements of a job's first set, to edit.
pub fn set_elements(job: &mut Value) -> &mut Vec<Value> {
    job["documents"]["sets"][0]["elements"]
        .as_array_mut()
        .unwrap()
}

/// Adds an element to a job's first set.
pub fn add_element(job: &mut Value, element: Value) {
    set_elements(job).push(element);
}

/// Gives a job's first shot a fixed camera.
pub fn aim(job: &mut Value, position_m: [f32; 3], look_at_m: [f32; 3], lens_mm: f32) {
    scene(job)["shots"][0]["camera"] =
        json!({"positionM": position_m, "lookAtM": look_at_m, "lensMm": lens_mm});
}

/// Draws a frame with no cache. The picture's alpha is straight, as in a PNG.
pub fn draw_on(renderer: &Renderer, frame: &Frame) -> RgbaImage {
    let picture = renderer.picture_of(frame, &Cache::new(0)).unwrap();
    let samples = picture
        .pixels
        .iter()
        .flat_map(|pixel| pixel.straight().0)
        .collect();
    RgbaImage::from_raw(picture.size.width, picture.size.height, samples).unwrap()
}

/// Loads a job that must have no warnings, and draws one frame of it on the CPU.
pub fn draw(job: &Value, frame: u32) -> RgbaImage {
    draw_on(&CPU, &load(job).evaluate(frame).unwrap())
}

/// The RGBA of the pixel that shows a point of the world, through the frame's last 3D view.
pub fn pixel_at(picture: &RgbaImage, frame: &Frame, point_m: Vec3) -> [i32; 4] {
    let last_view = frame.passes.iter().rev().find_map(|pass| match pass {
        Pass::View { view, .. } => Some(view),
        _ => None,
    });
    let pixel = last_view.unwrap().camera.pixel_of(point_m).unwrap();
    picture[(pixel.x as u32, pixel.y as u32)].0.map(i32::from)
}

/// What `reelwright inspect` would print for a frame.
pub fn inspect(player: &Player, frame: u32) -> Value {
    serde_json::to_value(player.inspect(frame).unwrap()).unwrap()
}

/// The state and the pose of the actor with this index in its scene.
pub fn actor(player: &Player, index: usize, frame: u32) -> (ActorState, Pose) {
    let PosedActor { state, pose, .. } = player.actors(frame).swap_remove(index);
    (state, pose)
}

/// Takes a point from an actor's own space, in which poses are given, to the world.
pub fn in_world(state: &ActorState, point_m: Vec3) -> Vec3 {
    state.world_from_character().transform_point3(point_m)
}

/// Has `proptest` try the same cases on every run. Cases are made from random seeds, and a smaller
/// seed is no simpler, so a failing one is not shrunk.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    }
}

/// Whether `REELWRIGHT_UPDATE` is set, which asks tests to rewrite the files they compare against.
pub fn updating() -> bool {
    std::env::var_os("REELWRIGHT_UPDATE").is_some()
}
