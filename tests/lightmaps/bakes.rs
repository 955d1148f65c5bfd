//! Baked light, against answers that are known another way.
//!
//! A *bake* traces photons through a set and stores their light in *texels*, small patches of its
//! surfaces. A *chart* is the grid of texels on one face. Each photon's light is spread over the
//! texels within a *radius* of where it lands.

use super::backward_paths::light_by_backward_paths;
use super::rooms::{LAMP_M, WALL_COLORS, furnished, lamplight, lamplit_room};
use crate::support::{ROOM_M, closed_room, load, studio};
use glam::{DVec4, Quat, Vec2, Vec3};
use reelwright_draw::indirect::Chart;
use reelwright_light::{BakeInput, BakeOptions, Irradiance, Texel};
use reelwright_stage::{Assets, Layout, Moves, Selection};
use reelwright_util::Srgba;
use serde_json::{Value, json};
use std::sync::Arc;

/// What a bake of the job's set starts from. A timed bake also keeps when each photon arrives.
fn bake_input(job: &Value, settings: Value, is_timed: bool) -> BakeInput {
    let player = load(job);
    let set = &player.show().sets[0].description;
    let layout = Arc::new(Layout::new(&set.elements, &Assets::default()));
    let at_rest = layout.place(&Moves::new());
    let settings = serde_json::from_value(settings).unwrap();
    BakeInput::new(
        set,
        &at_rest,
        &Selection::default(),
        &set.lighting[0],
        &settings,
        is_timed,
    )
}

fn bake(job: &Value, settings: Value, radius_m: f32) -> Irradiance {
    let input = bake_input(job, settings, false);
    Irradiance::new(&input, radius_m, &BakeOptions::default())
}

fn timed_bake(job: &Value, settings: Value) -> Irradiance {
    let input = bake_input(job, settings, true);
    Irradiance::new(&input, 0.5, &BakeOptions::default())
}

fn is_indoors(texel: &Texel) -> bool {
    texel.area_m2 > 0.0 && texel.point_m.abs().cmplt(ROOM_M).all()
}

/// The mean, by area, of the light on the chosen texels. `lights` has one entry for each texel.
fn mean_light(baked: &Irradiance, lights: &[Vec3], is_chosen: impl Fn(&Texel) -> bool) -> Vec3 {
    // The fourth component sums the area.
    let mut sum = DVec4::ZERO;
    for (texel, light) in baked.texels().iter().zip(lights) {
        if is_chosen(texel) {
            sum += (light.extend(1.0) * texel.area_m2).as_dvec4();
        }
    }
    (sum.truncate() / sum.w).as_vec3()
}

/// The relative error in the worst channel.
fn error(found: Vec3, expected: Vec3) -> f32 {
    (found / expected - 1.0).abs().max_element()
}

#[test]
fn halving_the_radius_moves_light_and_leaves_its_mean() {
    let job = furnished(lamplit_room(0.0), json!({}));
    let settings = json!({"photons": 30_000, "texelM": 0.15});

    let bakes = [0.8, 0.4, 0.2, 0.01].map(|radius_m| bake(&job, settings.clone(), radius_m));

    for pair in bakes.windows(2) {
        let wide = pair[0].bounce();
        let narrow = pair[1].bounce();
        let wide_mean = mean_light(&pair[0], &wide, |_| true);
        let narrow_mean = mean_light(&pair[1], &narrow, |_| true);
        assert!(error(wide_mean, narrow_mean) < 1e-6);

        let changed = (0..wide.len()).filter(|&texel| error(wide[texel], narrow[texel]) > 0.01);
        assert!(changed.count() > 1000);
    }
}

#[test]
fn a_point_comes_back_from_its_texel_on_a_turned_and_stretched_box() {
    let size_m = Vec3::new(3.0, 0.7, 1.9);
    let centre_m = Vec3::new(1.0, 2.0, -0.5);
    let world_from_box =
        Quat::from_rotation_y(33f32.to_radians()) * Quat::from_rotation_x(21f32.to_radians());
    let mut job = studio(json!([]));
    job["documents"]["sets"][0]["lighting"] = json!([lamplight()]);
    job["documents"]["sets"][0]["elements"][0] = json!({
        "id": "box", "piece": "prim.box", "positionM": centre_m, "sizeM": size_m,
        "yawDeg": 33, "params": {"tiltDeg": 21},
    });

    let baked = bake(&job, json!({"photons": 1}), 0.5);

    let charts: Vec<_> = baked.charts().map(|(chart, _)| *chart).collect();
    for face in 0..6 {
        let axis = face / 2;
        let sign = [1.0, -1.0][face % 2];
        let normal = world_from_box * (Vec3::AXES[axis] * sign);
        let face_middle_m = centre_m + normal * size_m[axis] / 2.0;

        for [across, along] in [
            [0.0, 0.0],
            [0.5, 0.5],
            [-0.5, 0.2],
            [0.31, -0.47],
            [-0.1, 0.4],
        ] {
            let mut in_unit_box = Vec3::ZERO;
            in_unit_box[axis] = sign / 2.0;
            in_unit_box[(axis + 1) % 3] = across;
            in_unit_box[(axis + 2) % 3] = along;
            let point_m = centre_m + world_from_box * (in_unit_box * size_m);

            let chart = Chart::choose(&charts, point_m, normal).unwrap();
            let in_chart = chart.texel_of(point_m);
            let back_m = chart.point_m(in_chart, face_middle_m, normal);

            assert!(
                back_m.distance(point_m) < 1e-5,
                "{point_m} came back as {back_m}"
            );
            assert!(((chart.texel_of(back_m) - in_chart) / chart.last).length() < 1e-5);
        }
    }

    // What was traced for each texel was traced at that texel's place in its chart.
    for (chart, texels) in baked.charts() {
        let columns = chart.last.x as usize + 1;
        for (index, texel) in texels.iter().enumerate() {
            let in_chart = Vec2::new((index % columns) as f32, (index / columns) as f32);
            assert!(chart.texel_of(texel.point_m).abs_diff_eq(in_chart, 0.251));
        }
    }
}

#[test]
fn photons_and_backward_paths_agree_at_each_depth() {
    let job = lamplit_room(0.0);
    let walls = [1, 3];
    let expected_lights = walls.map(|wall| light_by_backward_paths(wall, 100_000));

    let mut totals_so_far = [Vec3::ZERO; 2];
    for depth in 1..=6 {
        let baked = bake(
            &job,
            json!({"photons": 400_000, "bounces": depth, "texelM": 0.1}),
            0.3,
        );

        for (index, wall) in walls.into_iter().enumerate() {
            let is_on_wall = |texel: &Texel| is_indoors(texel) && texel.surface as usize == wall;
            let total = mean_light(&baked, &baked.bounce(), is_on_wall);

            // Only the light that this depth adds is compared, so that the brighter light of
            // earlier ones cannot hide an error.
            let added = total - totals_so_far[index];
            totals_so_far[index] = total;
            let expected = expected_lights[index][depth - 1];
            assert!(
                error(added, expected) < 0.02,
                "wall {wall}, depth {depth}: {added}, {expected}"
            );
        }
    }
}

/// Whether a texel is near two or more of the room's walls.
fn is_at_edge_of_wall(texel: &Texel) -> bool {
    let is_near_wall = (ROOM_M - texel.point_m.abs()).cmplt(Vec3::splat(0.08));
    is_indoors(texel) && is_near_wall.bitmask().count_ones() > 1
}

/// In a *furnace test* every surface has the same colour and glow, so that the light is the same
/// everywhere, whatever the shapes.
#[test]
fn a_closed_furnace_has_the_sum_of_its_series_on_every_kind_of_face() {
    let color = "#ffe0b0";
    let glow = 0.3;
    let bounces = 5;
    let no_light = json!({"id": "dark", "key": {"energy": 0}});
    let room = closed_room([color; 6], 0.0, glow, no_light);
    let job = furnished(room, json!({"color": color, "emissive": glow}));

    let baked = bake(
        &job,
        json!({"photons": 400_000, "bounces": bounces, "texelM": 0.08}),
        0.6,
    );

    // At each bounce a surface gives out its glow, and the rest of it reflects the light so far.
    let albedo = Srgba::parse(color).unwrap().linear();
    let mut expected = Vec3::ZERO;
    for _ in 0..bounces {
        expected = albedo * (glow + (1.0 - glow) * expected);
    }

    let lights = baked.whole();
    assert!(error(mean_light(&baked, &lights, is_indoors), expected) < 0.005);
    for surface in 0..9 {
        let is_on_surface = |texel: &Texel| is_indoors(texel) && texel.surface == surface;
        let found = mean_light(&baked, &lights, is_on_surface);
        assert!(
            error(found, expected) < 0.03,
            "surface {surface}: {found}, {expected}"
        );
    }
    // At a wall's edge, half of the radius is off the wall. That must not darken it.
    assert!(error(mean_light(&baked, &lights, is_at_edge_of_wall), expected) < 0.03);
}

/// A *slice* is the light that arrives at about one time, in nanoseconds after the lamps come on.
#[test]
fn slices_of_time_add_up_to_the_whole() {
    let mut lighting = lamplight();
    lighting["key"] = json!({"energy": 0.4, "shadows": false});
    let job = furnished(closed_room(WALL_COLORS, 0.0, 0.0, lighting), json!({}));
    let baked = timed_bake(&job, json!({"photons": 20_000, "texelM": 0.15}));

    let mut sums = vec![Vec3::ZERO; baked.texels().len()];
    for step in -1..50 {
        let slice = baked.slice(0.7 + 2.0 * step as f32, 2.0);
        for (sum, light) in sums.iter_mut().zip(slice) {
            *sum += light;
        }
    }

    for (sum, whole) in sums.iter().zip(baked.whole()) {
        assert!(sum.abs_diff_eq(whole, 1e-4), "{sum} is not {whole}");
    }
    assert!(mean_light(&baked, &sums, is_indoors).min_element() > 0.3);
}

#[test]
fn an_early_slice_of_time_is_the_lamps_own_light() {
    let baked = timed_bake(&lamplit_room(0.0), json!({"bounces": 0}));

    let slice = baked.slice(5.0, 0.2);

    // Light goes 1.499 m in 5 ns, and 0.06 m in 0.2 ns.
    let mut lit_count = 0;
    for (texel, light) in baked.texels().iter().zip(slice) {
        if light.x > 0.0 {
            assert!((texel.point_m.distance(LAMP_M) - 1.499).abs() < 0.061);
            lit_count += 1;
        }
    }
    assert!(lit_count > 100);
}

#[test]
fn a_bake_is_the_same_on_any_number_of_threads() {
    let job = furnished(lamplit_room(20.0), json!({}));
    let input = bake_input(&job, json!({"photons": 150_000, "texelM": 0.2}), false);

    let [on_one, on_five] = [1, 5].map(|threads| {
        let options = BakeOptions {
            store: None,
            threads,
        };
        Irradiance::new(&input, 0.5, &options).whole()
    });

    assert!(on_one == on_five);
}
