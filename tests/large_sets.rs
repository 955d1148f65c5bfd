//! Large sets cost what they show: like shapes share a mesh, detail follows size on screen, what is
//! out of frame is left out, and the work on a heap is bounded. The tests count meshes and faces,
//! which time and memory follow.

use crate::support::*;
use glam::{Vec2, Vec3};
use image::RgbaImage;
use image::imageops::crop_imm;
use reelwright_draw::{Item, Material, Pass};
use reelwright_player::Player;
use reelwright_util::math::sin_deg;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::f32::consts::TAU;

/// The faces of a sphere 1 m wide in full detail, and of one that is a few pixels wide.
const FULL_SPHERE_FACES: usize = 2048;
const FAR_SPHERE_FACES: usize = 32;

/// A job at 320×180 whose set has only these elements, seen from the front.
fn job_of(elements: impl IntoIterator<Item = Value>) -> Value {
    let mut job = studio(json!([]));
    job["output"] = json!({"width": 320, "height": 180});
    *set_elements(&mut job) = elements.into_iter().collect();
    aim(&mut job, [0.0, 1.0, 6.0], [0.0, 1.0, 0.0], 35.0);
    job
}

/// Elements 1 m wide and 1.5 m apart, in a square at this `z_m`. None of them casts a shadow.
fn wall(piece: &str, side: usize, z_m: f32) -> Vec<Value> {
    let offset_m = |step: usize| 1.5 * (step as f32 - side as f32 / 2.0);
    let element = |index: usize| {
        json!({
            "id": format!("e{index}"), "piece": piece, "castsShadow": false,
            "positionM": [offset_m(index % side), offset_m(index / side), z_m],
        })
    };
    (0..side * side).map(element).collect()
}

/// The same job, with enough spheres behind its camera to make its set a large one.
fn made_large(mut job: Value) -> Value {
    set_elements(&mut job).extend(wall("prim.sphere", 11, 100.0));
    job
}

fn items_at(player: &Player, frame: u32) -> Vec<Item> {
    let items_of = |pass| match pass {
        Pass::View { view, .. } => view.items,
        _ => Vec::new(),
    };
    let passes = player.evaluate(frame).unwrap().passes;
    passes.into_iter().flat_map(items_of).collect()
}

/// What the first frame of a job draws.
#[derive(Debug, Default)]
struct Counts {
    solids: usize,
    different_meshes: usize,
    faces: usize,
    shadow_faces: usize,
    /// The pairs of solids that have a line where they meet.
    joints: usize,
}

fn count(job: &Value) -> Counts {
    let mut counts = Counts::default();
    let mut meshes = BTreeSet::new();
    for item in items_at(&load_warned(job), 0) {
        let faces = item.mesh.faces().len();
        match item.material {
            Material::Cel(surface) if surface.key_share == 0.0 => counts.shadow_faces += faces,
            Material::Cel(_) => {
                counts.solids += 1;
                counts.faces += faces;
                meshes.insert(std::sync::Arc::as_ptr(&item.mesh));
            }
            _ => counts.joints += usize::from(faces == 0),
        }
    }
    counts.different_meshes = meshes.len();
    counts
}

/// The mean difference between two pictures' channels, out of 255.
fn mean_difference(one: &RgbaImage, other: &RgbaImage) -> f32 {
    let pairs = one.as_raw().iter().zip(other.as_raw());
    let sum: u32 = pairs.map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
    sum as f32 / one.as_raw().len() as f32
}

#[test]
fn like_shapes_share_one_mesh_whatever_their_colours() {
    let mut spheres = wall("prim.sphere", 3, -9.0);
    for (index, sphere) in spheres.iter_mut().enumerate() {
        sphere["color"] = json!(format!("#{index}08080"));
    }
    let counts = count(&job_of(spheres));
    assert_eq!(counts.different_meshes, 1);
    assert_eq!(counts.faces, 9 * FULL_SPHERE_FACES);
}

#[test]
fn far_spheres_have_few_faces_even_if_no_two_are_alike() {
    let mut spheres = wall("prim.sphere", 55, -165.0);
    let counts = count(&job_of(spheres.clone()));
    assert_eq!(counts.different_meshes, 1);
    assert_eq!(counts.faces, 55 * 55 * FAR_SPHERE_FACES);

    for (index, sphere) in spheres.iter_mut().enumerate() {
        sphere["sizeM"] = json!([1.0, 1.0 - index as f32 * 1e-4, 1.0]);
    }
    assert_eq!(count(&job_of(spheres)).faces, 55 * 55 * FAR_SPHERE_FACES);
}

#[test]
fn rivets_are_thinned_only_once_they_run_together() {
    let rings_at = |z_m| {
        let mut rings = wall("prim.ring", 3, z_m);
        for ring in &mut rings {
            ring["sizeM"] = json!([1, 1, 0.1]);
            ring["params"] = json!({"rivets": 256});
        }
        count(&job_of(rings))
    };
    assert_eq!(rings_at(-5.0).solids, 9 * (1 + 256));
    assert_eq!(rings_at(-40.0).solids, 9 * (1 + 64));
    assert!(rings_at(-40.0).faces < 9 * 1000);
}

/// A floor with a sphere, a cylinder and a ring on it, the camera this far from them.
fn still_life(distance_m: f32) -> Value {
    let mut job = job_of([
        json!({"id": "floor", "piece": "prim.box", "positionM": [0, -0.5, 0], "sizeM": [9, 1, 9]}),
        json!({"id": "ball", "piece": "prim.sphere", "positionM": [0, 0.4, 0], "color": "#d04030"}),
        json!({"id": "post", "piece": "prim.cylinder", "positionM": [0.8, 0.5, 0]}),
        json!({"id": "hoop", "piece": "prim.ring", "positionM": [-0.8, 0.5, 0], "trim": "#ffffff",
               "sizeM": [1, 1, 0.1], "params": {"rivets": 8}}),
    ]);
    aim(&mut job, [0.0, 0.9, distance_m], [0.0, 0.5, 0.0], 35.0);
    job
}

#[test]
fn a_close_up_in_a_large_set_is_the_same_as_in_a_small_one() {
    let job = still_life(0.9);
    assert!(draw(&made_large(job.clone()), 0) == draw(&job, 0));
}

#[test]
fn less_detail_does_not_show() {
    for distance_m in [10.0, 30.0] {
        let small = still_life(distance_m);
        let large = made_large(small.clone());
        assert!(count(&large).faces < count(&small).faces / 2);
        let difference = mean_difference(&draw(&large, 0), &draw(&small, 0));
        assert!(difference < 0.05, "{difference}");
    }
}

#[test]
fn what_is_out_of_frame_is_left_out_but_still_casts_its_shadow() {
    let floor = json!({"id": "floor", "piece": "prim.box", "sizeM": [9, 0.1, 9]});
    let moon = json!({"id": "moon", "piece": "prim.sphere", "positionM": [0, 30, 0]});
    let mut job = made_large(job_of([floor, moon]));
    job["documents"]["sets"][0]["lighting"] =
        json!([{"id": "noon", "key": {"direction": [0, -1, 0]}}]);

    let counts = count(&job);
    assert_eq!(counts.solids, 1);
    assert_eq!(counts.shadow_faces, 1);

    let frame = load(&job).evaluate(0).unwrap();
    let picture = draw_on(&CPU, &frame);
    let red_at = |x_m| pixel_at(&picture, &frame, Vec3::new(x_m, 0.05, 0.0))[0];
    assert!(red_at(0.0) + 30 < red_at(1.0));
}

#[test]
fn a_moving_camera_has_a_large_set_built_once_a_second_in_any_order() {
    let mut job = made_large(still_life(4.0));
    scene(&mut job)["shots"][0]["camera"]["positionM"] =
        json!([{"frame": 0, "value": [0, 1, 30]}, {"frame": 47, "value": [0, 1, 2]}]);

    let player = load(&job);
    let digests: Vec<_> = (0..48)
        .map(|at| player.evaluate(at).unwrap().digest())
        .collect();
    assert_eq!(player.work_counts().stages, 2);
    for frame in [30, 5] {
        assert_eq!(
            load(&job).evaluate(frame).unwrap().digest(),
            digests[frame as usize]
        );
    }
}

#[test]
fn many_props_together_are_drawn_as_a_large_set_is() {
    let mut job = job_of([]);
    job["documents"]["props"] = json!([{"id": "beads", "elements": wall("prim.sphere", 4, 0.0)}]);
    let placed = |index: i32| {
        let z_m = if index < 10 { -200 } else { 200 };
        json!({"id": format!("p{index}"), "prop": "beads", "positionM": [index * 7, 0, z_m]})
    };
    scene(&mut job)["props"] = (0..20).map(placed).collect();

    let counts = count(&job);
    assert_eq!(counts.different_meshes, 1);
    assert_eq!(counts.faces, 10 * 16 * FAR_SPHERE_FACES);
}

/// Boxes that all cross one another.
fn heap(count: usize) -> Value {
    job_of((0..count).map(|index| {
        let offsets_m = [1.1, 2.3, 3.7].map(|rate| 0.2 * sin_deg(index as f32 * rate * 57.0));
        json!({
            "id": format!("e{index}"), "piece": "prim.box", "yawDeg": index as f32 * 137.508 % 360.0,
            "positionM": Vec3::from(offsets_m) + Vec3::Y,
        })
    }))
}

#[test]
fn a_small_heap_has_every_line_and_a_large_one_a_bounded_number() {
    assert_eq!(count(&heap(100)).joints, 100 * 99 / 2);

    // Every pair would be 499,500 joints, and about a million patches of shadow.
    let counts = count(&heap(1000));
    assert_eq!(counts.solids, 1000);
    assert!((10_000..40_000).contains(&counts.joints), "{counts:?}");
    assert!((1000..300_000).contains(&counts.shadow_faces), "{counts:?}");
}

/// A wheel on a floor, with a tooth at every other point of its outline.
fn cog(points: usize) -> Value {
    let point = |index: usize| {
        let radius_m = [1.0, 0.9][index % 2];
        let at_m = Vec2::from_angle(TAU * index as f32 / points as f32) * radius_m;
        format!("{} {}", at_m.x, 1.0 + at_m.y)
    };
    let profile = format!("M{}Z", Vec::from_iter((0..points).map(point)).join("L"));
    let mut job = job_of([
        json!({"id": "floor", "piece": "prim.box", "sizeM": [9, 0.1, 9], "positionM": [0, -0.1, 0]}),
        json!({"id": "cog", "piece": "prim.extrude", "sizeM": [0.2, 2, 2], "yawDeg": 70,
               "params": {"profile": profile}}),
    ]);
    aim(&mut job, [0.0, 2.5, 6.0], [0.0, 1.0, 0.0], 35.0);
    job
}

#[test]
fn the_shadows_of_a_cog_grow_no_faster_than_its_teeth_and_are_whole_on_the_floor() {
    // With 20,000 points, each lit face has hundreds of teeth between it and the light.
    let jobs = [2000, 20_000].map(cog);
    let counts = jobs.each_ref().map(|job| count(job).shadow_faces);
    assert!(counts[1] <= 15 * counts[0], "{counts:?}");

    // The tip of the shadow is right of the cog.
    let tip_of_shadow = |job| crop_imm(&draw(&job, 0), 165, 100, 40, 40).to_image();
    let [coarse, fine] = jobs.map(tip_of_shadow);
    let difference = mean_difference(&coarse, &fine);
    assert!(difference < 0.5, "{difference}");
}

#[test]
fn when_a_view_would_have_too_many_faces_the_foreground_keeps_its_detail() {
    let mut rings = wall("prim.ring", 15, -30.0);
    for ring in &mut rings {
        ring["params"] = json!({"rivets": 256});
    }
    rings.push(json!({"id": "near", "piece": "prim.sphere", "positionM": [0, 1, 2]}));
    let mut job = job_of(rings);
    job["output"] = json!({"width": 1920, "height": 1080});
    job["documents"]["style"] = json!({"line": {"setWeightPx1080": 0}});
    job["documents"]["sets"][0]["lighting"] = json!([{"id": "dull", "key": {"shadows": false}}]);

    let items = items_at(&load(&job), 0);
    let faces = || items.iter().map(|item| item.mesh.faces().len());
    assert!(faces().sum::<usize>() < 1_200_000);
    assert_eq!(faces().max(), Some(FULL_SPHERE_FACES));
}
