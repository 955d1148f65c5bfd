//! A frame is a pure function of the job: it does not depend on the frames that came before it, on
//! the number of threads, or on the CPU's instruction set.
//!
//! A frame's *digest* is a hash of its draw list, so frames with one digest have the same pixels.

use crate::support::{CPU, Probe, WGPU, draw_on, load, night_watch, show, studio};
use rayon::ThreadPoolBuilder;
use reelwright_character::ActorState;
use reelwright_draw::Picture;
use reelwright_player::Player;
use reelwright_raster::Rasterizer;
use reelwright_render::golden::Goldens;
use reelwright_render::{Budget, Renderer, Retained};
use reelwright_util::{Cache, Digest, SizePx};
use serde_json::json;

fn digest_at(player: &Player, frame: u32) -> Digest {
    player.evaluate(frame).unwrap().digest()
}

#[test]
fn a_frame_alone_is_the_frame_after_all_before_it_on_any_threads_and_instruction_set() {
    let mut job = night_watch();
    job["documents"]["style"] = json!("library:storybook");
    let in_sequence = load(&job);

    // To save time, only every ninth frame is played after the first stretch.
    for (from, frame, step) in [(0, 25, 1), (25, 115, 9), (115, 208, 9)] {
        for earlier in (from..frame).step_by(step) {
            in_sequence.evaluate(earlier).unwrap();
        }
        let expected = draw_on(&CPU, &in_sequence.evaluate(frame).unwrap());

        for rasterizer in Rasterizer::available() {
            for threads in [1, 2] {
                let renderer = Renderer::Cpu(rasterizer);
                let pool = ThreadPoolBuilder::new()
                    .num_threads(threads)
                    .build()
                    .unwrap();

                let alone =
                    pool.install(|| draw_on(&renderer, &load(&job).evaluate(frame).unwrap()));

                assert!(
                    alone == expected,
                    "frame {frame} differs with {} on {threads} threads",
                    rasterizer.instruction_set()
                );
            }
        }
    }
}

#[test]
fn transitions_effects_marks_light_finishes_and_figures_are_the_same_on_any_instruction_set() {
    let prefixes = [
        "fx_",
        "mark_",
        "transition_",
        "finish_",
        "figure_post",
        "light_",
    ];
    let goldens = Goldens::load(&crate::goldens::suite(), Budget::default()).unwrap();

    for (index, name) in goldens.names().enumerate() {
        if !prefixes.iter().any(|prefix| name.starts_with(prefix)) {
            continue;
        }

        let mut pictures = Rasterizer::available()
            .into_iter()
            .map(|rasterizer| goldens.draw(index, &Renderer::Cpu(rasterizer)).unwrap());

        let first = pictures.next().unwrap();
        assert!(pictures.all(|picture| picture == first), "{name}");
    }
}

/// The frames on both sides of each cut, and three more a little way into each shot.
fn frames_around_cuts(player: &Player) -> Vec<u32> {
    let mut frames = Vec::new();
    for shot in player.show().scenes().flat_map(|scene| &scene.shots) {
        for offset in [-1, 0, 1, 12, 13, 14] {
            frames.push(shot.frames.start.saturating_add_signed(offset));
        }
    }
    frames
}

/// The CPU back end keeps some layers of a frame, and does not draw them again if the next frame
/// has the same ones.
#[test]
fn what_the_cpu_holds_from_the_frame_before_changes_no_pixel() {
    assert_retained_layers_change_no_pixel(&CPU);
}

#[test]
fn what_a_gpu_holds_from_the_frame_before_changes_no_pixel() {
    assert_retained_layers_change_no_pixel(&WGPU);
}

fn assert_retained_layers_change_no_pixel(renderer: &Renderer) {
    let job = show("lighthouse");
    let forward = load(&job);
    let frames = frames_around_cuts(&forward);

    // The reference is asked backward, so that its caches hold other things.
    let backward = load(&job);
    let mut references = Vec::new();
    for &frame in frames.iter().rev() {
        references.push(draw_on(renderer, &backward.evaluate(frame).unwrap()));
    }
    references.reverse();

    let no_cache = Cache::new(0);
    let mut retained = Retained::default();
    let mut picture = Picture::transparent(SizePx::new(0, 0));
    let mut reused_count = 0;
    for (frame, reference) in frames.into_iter().zip(references) {
        let draw_list = forward.evaluate(frame).unwrap();
        // A layer that is retained has nothing to draw.
        let layers = retained.lower(&draw_list);
        reused_count += layers
            .iter()
            .filter(|layer| layer.batches.is_empty())
            .count();

        renderer
            .draw(&draw_list, &no_cache, &mut retained, &mut picture)
            .unwrap();

        let samples = picture.pixels.iter().flat_map(|pixel| pixel.straight().0);
        assert!(samples.eq(reference.into_raw()), "frame {frame}");
    }
    assert!(reused_count > 10, "only {reused_count} layers were reused");
}

#[test]
fn the_cold_open_is_the_same_played_forward_and_backward() {
    let forward = load(&show("lighthouse"));
    let backward = load(&show("lighthouse"));

    // Each scene is tried just after its start, where a transition shows two scenes at once, and
    // again a little later.
    let mut played = Vec::new();
    for scene in forward.show().scenes() {
        for offset in [3, 31] {
            let frame = scene.frames.start + offset;
            played.push((frame, digest_at(&forward, frame)));
        }
    }

    for (frame, digest) in played.into_iter().rev() {
        assert_eq!(digest_at(&backward, frame), digest, "frame {frame}");
    }
}

#[test]
fn frames_are_the_same_in_any_order_across_more_scenes_than_are_kept() {
    let path = json!([{"frame": 0, "value": [-2, 0, 0]}, {"frame": 200, "value": [2, 0, 0]}]);
    let mut job = studio(json!([{"id": "pip", "positionM": path}]));
    for index in 1..7 {
        let id = json!(format!("s{index}"));

        let sets = job["documents"]["sets"].as_array_mut().unwrap();
        let mut set = sets[0].clone();
        set["id"] = id.clone();
        set["elements"][0]["sizeM"][2] = json!(index);
        sets.push(set);

        let scenes = job["documents"]["timeline"]["scenes"]
            .as_array_mut()
            .unwrap();
        let mut scene = scenes[0].clone();
        scene["id"] = id.clone();
        scene["set"] = id;
        scene["startFrame"] = json!(index * 30);
        scenes.push(scene);
    }
    let player = load(&job);

    for frame in [200, 5, 170, 35, 140, 65, 95, 5, 200] {
        let alone = digest_at(&load(&job), frame);
        assert_eq!(digest_at(&player, frame), alone, "frame {frame}");
    }
}

/// The state of each actor as JSON, without the number of the frame.
fn actor_states(player: &Player, frame: u32) -> Vec<String> {
    let mut states = Vec::new();
    for actor in player.actors(frame) {
        let state = ActorState {
            frame: 0,
            ..actor.state
        };
        states.push(serde_json::to_string(&state).unwrap());
    }
    states
}

/// Animation *on twos* holds each drawing for two frames.
#[test]
fn on_twos_each_pair_of_frames_has_one_actor_state() {
    let player = load(&night_watch());

    for frame in (0..262).step_by(2) {
        let states = actor_states(&player, frame);
        assert_eq!(states, actor_states(&player, frame + 1), "frame {frame}");
        assert_ne!(states, actor_states(&player, frame + 2), "frame {frame}");
    }
}

#[test]
fn a_held_drawing_under_a_still_camera_has_one_digest() {
    let player = load(&night_watch());

    assert_eq!(digest_at(&player, 160), digest_at(&player, 161));
    assert_ne!(digest_at(&player, 160), digest_at(&player, 162));
}
