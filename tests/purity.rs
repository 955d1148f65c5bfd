//! A frame is a pure function of the job.

use crate::support::*;
use reelwright_raster::Rasterizer;
use reelwright_render::Renderer;
use serde_json::json;

#[test]
fn a_frame_alone_is_the_frame_after_all_before_it_on_any_threads_and_instruction_set() {
    let mut job = night_watch();
    job["documents"]["style"] = json!("library:storybook");
    let in_sequence = load(&job);
    let mut next = 0;
    for frame in [25, 115, 208] {
        (next..frame)
            .step_by(if frame < 100 { 1 } else { 9 })
            .for_each(|earlier| _ = in_sequence.evaluate(earlier).unwrap());
        next = frame;
        let expected = draw_on(&CPU, &in_sequence.evaluate(frame).unwrap());
        for (rasterizer, threads) in Rasterizer::available()
            .into_iter()
            .flat_map(|rasterizer| [(rasterizer, 1), (rasterizer, 2)])
        {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            let alone = pool.install(|| {
                draw_on(
                    &Renderer::Cpu(rasterizer),
                    &load(&job).evaluate(frame).unwrap(),
                )
            });
            assert!(
                alone == expected,
                "frame {frame} differs with {} on {threads} threads",
                rasterizer.instruction_set()
            );
        }
    }
}

#[test]
fn transitions_effects_marks_light_finishes_and_figures_are_the_same_on_any_instruction_set() {
    let goldens = reelwright_render::golden::Goldens::load(&crate::goldens::suite(), Default::default()).unwrap();
    let is_wanted = |name: &str| {
        [
            "fx_",
            "mark_",
            "transition_",
            "finish_",
            "figure_post",
            "light_",
        ]
        .iter()
        .any(|kind| name.starts_with(kind))
    };
    for (index, name) in goldens
        .names()
        .enumerate()
        .filter(|(_, name)| is_wanted(name))
    {
        let mut pictures = Rasterizer::available()
            .into_iter()
            .map(|rasterizer| goldens.draw(index, &Renderer::Cpu(rasterizer)).unwrap());
        let first = pictures.next().unwrap();
        assert!(pictures.all(|picture| picture == first), "{name}");
    }
}

#[test]
fn what_is_held_from_the_frame_before_changes_no_pixel() {
    use reelwright_draw::lower::lower;
    let (job, mut held, mut left_empty) =
        (show("lighthouse"), reelwright_raster::Held::default(), 0);
    let ([playing, fresh], mut picture) = (
        [0; 2].map(|_| load(&job)),
        reelwright_draw::Picture::clear(reelwright_util::SizePx::new(0, 0)),
    );
    // Across each cut, and then a little into the shot. The other player is asked backward, so it keeps other things.
    let shots = playing.show().scenes().flat_map(|scene| &scene.shots);
    let frames: Vec<_> = shots
        .flat_map(|shot| [0, 1, 2, 13, 14, 15].map(|offset| (shot.frames.start + offset).max(1) - 1))
        .collect();
    let alone: Vec<_> = frames
        .iter()
        .rev()
        .map(|&frame| draw_on(&CPU, &fresh.evaluate(frame).unwrap()))
        .collect();
    for (&frame, alone) in frames.iter().zip(alone.iter().rev()) {
        let layers = lower(&playing.evaluate(frame).unwrap(), |name, digest| {
            held.has(name, digest)
        });
        left_empty += layers
            .iter()
            .filter(|layer| layer.name.is_some_and(|name| held.has(name, layer.digest)))
            .count();
        CPU.draw_layers(&layers, &mut held, &mut picture).unwrap();
        assert!(
            picture
                .pixels
                .iter()
                .flat_map(|pixel| pixel.straight().0)
                .eq(alone.as_raw().iter().copied()),
            "frame {frame}"
        );
    }
    assert!(left_empty > 10, "only {left_empty} layers were held");
}

#[test]
fn the_cold_open_is_the_same_played_forward_and_backward() {
    let [forward, backward] = [0; 2].map(|_| load(&show("lighthouse")));
    // Each scene just after its start, where a transition has two stages, and a little later.
    let frames: Vec<_> = forward.show().scenes()
        .flat_map(|scene| [3, 31].map(|offset| scene.frames.start + offset))
        .collect();
    let digests: Vec<_> = frames
        .iter()
        .map(|&frame| forward.evaluate(frame).unwrap().digest())
        .collect();
    for (&frame, digest) in frames.iter().zip(digests).rev() {
        assert_eq!(
            backward.evaluate(frame).unwrap().digest(),
            digest,
            "frame {frame}"
        );
    }
}

#[test]
fn frames_are_the_same_in_any_order_across_more_scenes_than_are_kept() {
    let mut job = studio(
        json!([{"id": "pip", "positionM": [{"frame": 0, "value": [-2, 0, 0]}, {"frame": 200, "value": [2, 0, 0]}]}]),
    );
    let (first_scene, first_set) = (scene(&mut job).clone(), job["documents"]["sets"][0].clone());
    for index in 1..7 {
        let (mut scene, mut set) = (first_scene.clone(), first_set.clone());
        (scene["id"], scene["set"], scene["startFrame"]) = (
            json!(format!("s{index}")),
            json!(format!("s{index}")),
            json!(index * 30),
        );
        (set["id"], set["elements"][0]["sizeM"][2]) = (json!(format!("s{index}")), json!(index));
        job["documents"]["timeline"]["scenes"]
            .as_array_mut()
            .unwrap()
            .push(scene);
        job["documents"]["sets"].as_array_mut().unwrap().push(set);
    }
    let player = load(&job);
    for frame in [200, 5, 170, 35, 140, 65, 95, 5, 200] {
        assert_eq!(
            player.evaluate(frame).unwrap().digest(),
            load(&job).evaluate(frame).unwrap().digest(),
            "frame {frame}"
        );
    }
}

#[test]
fn on_twos_each_pair_of_frames_has_one_actor_state() {
    let player = load(&night_watch());
    let actors = |frame: u32| -> Vec<_> {
        let states = player
            .actors(frame)
            .into_iter()
            .map(|actor| reelwright_character::ActorState { frame: 0, ..actor.state });
        states
            .map(|state| serde_json::to_string(&state).unwrap())
            .collect()
    };
    for frame in (0..262).step_by(2) {
        assert_eq!(actors(frame), actors(frame + 1), "frame {frame}");
        assert_ne!(actors(frame), actors(frame + 2), "frame {frame}");
    }
}

#[test]
fn a_held_drawing_under_a_still_camera_has_one_digest() {
    let player = load(&night_watch());
    assert_eq!(
        player.evaluate(160).unwrap().digest(),
        player.evaluate(161).unwrap().digest()
    );
    assert_ne!(
        player.evaluate(160).unwrap().digest(),
        player.evaluate(162).unwrap().digest()
    );
}
