//! Baked light, against answers that are known another way.

use crate::desk::{Desk, hashes};
use crate::support::*;
use glam::Vec3;
use reelwright_draw::indirect::Chart;
use reelwright_light::{Radiance, Recipe, Site, Workshop};
use reelwright_stage::{Assets, Layout, Moves, Selection};
use reelwright_util::{Seed, Srgba};
use serde_json::{Value, json};
use std::sync::Arc;

const PAINTS: [&str; 6] = [
    "#e8b0a0", "#a8e0b0", "#f0f0f0", "#d0c8b8", "#b8c0e8", "#e0e0c0",
];
const LAMP_M: Vec3 = Vec3::new(0.7, 0.5, -0.3);
const LAMP_RADIUS_M: f32 = 5.0;

fn lamplit() -> Value {
    json!({"id": "lamp", "key": {"energy": 0}, "practicals": [{"positionM": LAMP_M, "radiusM": LAMP_RADIUS_M}]})
}

fn recipe(job: &Value, settings: Value, is_timed: bool) -> Recipe {
    let player = load(job);
    let set = &player.show().sets[0].description;
    let at_rest = Arc::new(Layout::new(&set.elements, &Assets::default())).place(&Moves::new());
    Recipe::new(
        set,
        &at_rest,
        &Selection::default(),
        &set.lighting[0],
        &serde_json::from_value(settings).unwrap(),
        is_timed,
    )
}

fn baked(job: &Value, settings: Value, radius_m: f32) -> Radiance {
    Radiance::new(
        &recipe(job, settings, false),
        radius_m,
        &Workshop::default(),
    )
}

fn is_indoors(site: &Site) -> bool {
    site.area_m2 > 0.0 && site.point_m.abs().cmplt(ROOM_M).all()
}

/// Over the area of the chosen texels.
fn mean(radiance: &Radiance, lights: &[Vec3], is_chosen: impl Fn(&Site) -> bool) -> Vec3 {
    let chosen = radiance
        .sites()
        .iter()
        .zip(lights)
        .filter(|(site, _)| is_chosen(site));
    let sum: glam::DVec4 = chosen
        .map(|(site, light)| (light.extend(1.0) * site.area_m2).as_dvec4())
        .sum();
    (sum.truncate() / sum.w).as_vec3()
}

fn error(found: Vec3, expected: Vec3) -> f32 {
    (found / expected - 1.0).abs().max_element()
}

fn furnished(mut job: Value, paint: Value) -> Value {
    for mut element in [
        json!({"id": "ball", "piece": "prim.sphere", "positionM": [-1, -0.3, 0.4], "sizeM": [0.9, 0.7, 0.9]}),
        json!({"id": "drum", "piece": "prim.cylinder", "positionM": [1.2, -0.85, 0.6], "sizeM": [0.6, 0.8, 0.6]}),
        json!({"id": "hoop", "piece": "prim.ring", "positionM": [0, 0.2, -0.8], "sizeM": [1.2, 1.2, 0.3], "yawDeg": 30,
            "params": {"innerDiameter": 0.7}}),
    ] {
        element
            .as_object_mut()
            .unwrap()
            .extend(paint.as_object().unwrap().clone());
        add_element(&mut job, element);
    }
    job
}

#[test]
fn halving_the_radius_moves_light_and_leaves_its_mean() {
    let job = furnished(closed_room(PAINTS, 0.0, 0.0, lamplit()), json!({}));
    let bakes = [0.8, 0.4, 0.2, 0.01]
        .map(|radius_m| baked(&job, json!({"photons": 30_000, "texelM": 0.15}), radius_m));
    for pair in bakes.windows(2) {
        let [wide, narrow] = [&pair[0], &pair[1]].map(Radiance::bounce);
        assert!(
            error(
                mean(&pair[0], &wide, |_| true),
                mean(&pair[1], &narrow, |_| true)
            ) < 1e-6
        );
        assert!(
            wide.iter()
                .zip(&narrow)
                .filter(|(a, b)| error(**a, **b) > 0.01)
                .count()
                > 1000
        );
    }
}

#[test]
fn a_point_comes_back_from_its_texel_on_a_turned_and_stretched_box() {
    let mut job = studio(json!([]));
    let (size_m, centre_m) = (Vec3::new(3.0, 0.7, 1.9), Vec3::new(1.0, 2.0, -0.5));
    job["documents"]["sets"][0]["lighting"] = json!([lamplit()]);
    job["documents"]["sets"][0]["elements"][0] = json!({"id": "box", "piece": "prim.box", "positionM": centre_m, "sizeM": size_m, "yawDeg": 33, "params": {"tiltDeg": 21}});
    let radiance = baked(&job, json!({"photons": 1}), 0.5);
    let charts: Vec<_> = radiance.charts().map(|(chart, _)| *chart).collect();
    let turn = glam::Quat::from_rotation_y(33f32.to_radians())
        * glam::Quat::from_rotation_x(21f32.to_radians());
    for (face, shares) in (0..6).flat_map(|face| {
        [
            [0.0, 0.0],
            [0.5, 0.5],
            [-0.5, 0.2],
            [0.31, -0.47],
            [-0.1, 0.4],
        ]
        .map(|at| (face, at))
    }) {
        let (axis, mut own) = (face / 2, Vec3::ZERO);
        (own[axis], own[(axis + 1) % 3], own[(axis + 2) % 3]) =
            ([0.5, -0.5][face % 2], shares[0], shares[1]);
        let (point_m, normal) = (
            centre_m + turn * (own * size_m),
            turn * (Vec3::AXES[axis] * own[axis] * 2.0),
        );
        let chart = Chart::choose(&charts, point_m, normal).unwrap();
        let (texel, middle_m) = (
            chart.texel_of(point_m),
            centre_m + normal * size_m[axis] / 2.0,
        );
        let back_m = chart.point_m(texel, middle_m, normal);
        assert!(
            back_m.distance(point_m) < 1e-5,
            "{point_m} came back as {back_m}"
        );
        assert!(((chart.texel_of(back_m) - texel) / chart.last).length() < 1e-5);
    }
    // And what was traced for a texel was traced there.
    for (chart, sites) in radiance.charts() {
        let columns = chart.last.x as usize + 1;
        let own =
            |texel: usize| glam::Vec2::new((texel % columns) as f32, (texel / columns) as f32);
        assert!(
            sites
                .iter()
                .enumerate()
                .all(|(texel, site)| chart.texel_of(site.point_m).abs_diff_eq(own(texel), 0.251))
        );
    }
}

/// Paths from one wall back toward the lamp, in a room that is solved without the tracer. The light at each depth.
fn backward(wall: usize, paths: u32) -> [Vec3; 6] {
    let inward = |wall: usize| Vec3::AXES[wall / 2] * [-1.0, 1.0][wall % 2];
    let (paints, mut sums) = (
        PAINTS.map(|paint| Srgba::parse(paint).unwrap().linear()),
        [glam::DVec3::ZERO; 6],
    );
    for path in 0..paths {
        let mut draws = (0..).map(|draw| Seed(77).at(path).at(draw).range(-1.0, 1.0));
        let mut any = || Vec3::from([0; 3].map(|_| draws.next().unwrap()));
        let (mut point_m, mut normal, mut kept) = (any() * ROOM_M, inward(wall), Vec3::ONE);
        point_m[wall / 2] = -normal[wall / 2] * ROOM_M[wall / 2];
        for sum in &mut sums {
            // A normal plus a point on the unit sphere leans as a matt surface's light does.
            let ball = std::iter::repeat_with(&mut any)
                .find(|point| point.length() < 1.0)
                .unwrap();
            let way = (normal + ball.normalize()).normalize();
            let gaps_m = (ROOM_M * way.signum() - point_m) / way;
            let met = 2 * gaps_m.min_position() + usize::from(way[gaps_m.min_position()] < 0.0);
            (point_m, normal, kept) = (
                point_m + way * gaps_m.min_element(),
                inward(met),
                kept * paints[met],
            );
            let (to_lamp, distance_m) = (LAMP_M - point_m).normalize_and_length();
            *sum += (kept
                * (1.0 - distance_m / LAMP_RADIUS_M)
                * (2.5 * to_lamp.dot(normal)).clamp(0.0, 1.0))
            .as_dvec3();
        }
    }
    sums.map(|sum| (sum / f64::from(paths)).as_vec3())
}

#[test]
fn photons_and_backward_paths_agree_at_each_depth() {
    let (job, walls) = (closed_room(PAINTS, 0.0, 0.0, lamplit()), [1, 3]);
    let (expected, mut so_far) = (walls.map(|wall| backward(wall, 100_000)), [Vec3::ZERO; 2]);
    for depth in 1..=6 {
        let radiance = baked(
            &job,
            json!({"photons": 400_000, "bounces": depth, "texelM": 0.1}),
            0.3,
        );
        for (index, wall) in walls.into_iter().enumerate() {
            let total = mean(&radiance, &radiance.bounce(), |site| {
                is_indoors(site) && site.surface as usize == wall
            });
            // This depth's own light is compared, which earlier ones cannot hide an error in.
            let own = total - std::mem::replace(&mut so_far[index], total);
            assert!(
                error(own, expected[index][depth - 1]) < 0.02,
                "wall {wall}, depth {depth}: {own}, {}",
                expected[index][depth - 1]
            );
        }
    }
}

#[test]
fn a_closed_furnace_has_the_sum_of_its_series_on_every_kind_of_face() {
    let (paint, glow, bounces) = ("#ffe0b0", 0.3, 5);
    let room = closed_room(
        [paint; 6],
        0.0,
        glow,
        json!({"id": "dark", "key": {"energy": 0}}),
    );
    let job = furnished(room, json!({"color": paint, "emissive": glow}));
    let radiance = baked(
        &job,
        json!({"photons": 400_000, "bounces": bounces, "texelM": 0.08}),
        0.6,
    );
    let (albedo, lights) = (Srgba::parse(paint).unwrap().linear(), radiance.whole());
    let expected = (0..bounces).fold(Vec3::ZERO, |light, _| {
        albedo * (glow + (1.0 - glow) * light)
    });
    assert!(error(mean(&radiance, &lights, is_indoors), expected) < 0.005);
    for surface in 0..9 {
        let own = mean(&radiance, &lights, |site| {
            is_indoors(site) && site.surface == surface
        });
        assert!(
            error(own, expected) < 0.03,
            "surface {surface}: {own}, {expected}"
        );
    }
    // The kernel is cut in half at a wall's edge, which must not darken it.
    let is_at_edge = |site: &Site| {
        is_indoors(site)
            && (ROOM_M - site.point_m.abs())
                .cmplt(Vec3::splat(0.08))
                .bitmask()
                .count_ones()
                > 1
    };
    assert!(error(mean(&radiance, &lights, is_at_edge), expected) < 0.03);
}

#[test]
fn slices_of_time_add_up_to_the_whole_and_the_first_is_the_lamps_own_light() {
    let mut lighting = lamplit();
    lighting["key"] = json!({"energy": 0.4, "shadows": false});
    let job = furnished(closed_room(PAINTS, 0.0, 0.0, lighting), json!({}));
    let radiance = Radiance::new(
        &recipe(&job, json!({"photons": 20_000, "texelM": 0.15}), true),
        0.5,
        &Workshop::default(),
    );
    let mut sums = vec![Vec3::ZERO; radiance.sites().len()];
    for slice in (-1..50).map(|step| radiance.slice(0.7 + 2.0 * step as f32, 2.0)) {
        sums.iter_mut()
            .zip(slice)
            .for_each(|(sum, light)| *sum += light);
    }
    assert!(
        sums.iter()
            .zip(radiance.whole())
            .all(|(sum, whole)| sum.abs_diff_eq(whole, 1e-4))
    );
    assert!(mean(&radiance, &sums, is_indoors).min_element() > 0.3);

    let radiance = Radiance::new(
        &recipe(
            &closed_room(PAINTS, 0.0, 0.0, lamplit()),
            json!({"bounces": 0}),
            true,
        ),
        0.5,
        &Workshop::default(),
    );
    let lit = radiance
        .sites()
        .iter()
        .zip(radiance.slice(5.0, 0.2))
        .filter(|(_, light)| light.x > 0.0);
    let paths_m: Vec<_> = lit.map(|(site, _)| site.point_m.distance(LAMP_M)).collect();
    assert!(paths_m.len() > 100 && paths_m.iter().all(|path_m| (path_m - 1.499).abs() < 0.061));
}

#[test]
fn a_bake_is_the_same_on_any_number_of_threads() {
    let recipe = recipe(
        &furnished(closed_room(PAINTS, 20.0, 0.0, lamplit()), json!({})),
        json!({"photons": 150_000, "texelM": 0.2}),
        false,
    );
    let [one, five] = [1, 5].map(|threads| {
        Radiance::new(
            &recipe,
            0.5,
            &Workshop {
                store: None,
                threads,
            },
        )
        .whole()
    });
    assert!(one == five);
}

fn with_post(passes: Value) -> Value {
    let mut job = closed_room(["#c0c0c0"; 6], 0.0, 0.0, lamplit());
    add_element(
        &mut job,
        json!({"id": "post", "piece": "prim.box", "positionM": [0.35, 0.25, -0.9], "sizeM": [0.3, 0.3, 0.1]}),
    );
    scene(&mut job)["passes"] = passes;
    aim(&mut job, [-1.2, 0.0, 1.2], [0.0, 0.0, -1.5], 24.0);
    job
}

#[test]
fn a_lamp_casts_a_shadow_where_it_should_and_a_moving_one_stays_live() {
    let darkening = |job: &Value| {
        let frame = load(job).evaluate(0).unwrap();
        let picture = draw_on(&CPU, &frame);
        pixel_at(&picture, &frame, Vec3::new(0.0, -0.6, -1.5))[1]
            - pixel_at(&picture, &frame, Vec3::new(0.0, 0.0, -1.5))[1]
    };
    let mut job = with_post(json!({"lightmap": {"photons": 20_000, "smooth": true, "cavity": 0}}));
    assert!(
        darkening(&with_post(json!({}))) <= 0 && darkening(&job) > 15,
        "{}",
        darkening(&job)
    );
    add_element(
        &mut job,
        json!({"id": "hook", "piece": "prim.box", "sizeM": [0.01, 0.01, 0.01], "scripts": [{"name": "flicker"}]}),
    );
    job["documents"]["sets"][0]["lighting"][0]["practicals"][0]["parent"] = json!("hook");
    assert!(darkening(&job) <= 0);
    let player = load(&job);
    assert_ne!(
        draw_on(&CPU, &player.evaluate(0).unwrap()),
        draw_on(&CPU, &player.evaluate(8).unwrap())
    );
    assert_eq!(player.work_counts().bakes, 1);
}

#[test]
fn bands_give_a_few_tones_and_smooth_gives_many() {
    let tones = |smooth: bool| {
        let picture = draw(
            &with_post(
                json!({"lightmap": {"photons": 1, "bounces": 0, "cavity": 0, "smooth": smooth}}),
            ),
            0,
        );
        let mut counts = [0; 256];
        picture
            .pixels()
            .for_each(|pixel| counts[usize::from(pixel[1])] += 1);
        counts.sort_unstable();
        counts.iter().rev().take(10).sum::<u32>() * 100 / (640 * 360)
    };
    assert!(
        tones(false) > 65 && tones(true) < 45,
        "{} and {}",
        tones(false),
        tones(true)
    );
}

#[test]
fn chunks_share_a_bake_on_disk_and_a_damaged_one_is_made_again() {
    let mut job =
        with_post(json!({"lightInFlight": {}, "lightmap": {"photons": 5000, "texelM": 0.2}}));
    job["output"] = json!({"width": 96, "height": 54});
    let desk = Desk::with(&job);
    let render = |flags: &str| desk.result(&format!("render job.json --backend cpu {flags}"));
    let bakes = || -> Vec<_> {
        let paths = desk
            .path("out/.reelwright")
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path());
        paths
            .filter(|path| path.extension().is_some_and(|ending| ending == "bake"))
            .collect()
    };
    render("--frames 10");
    let [bake] = &bakes()[..] else {
        panic!("{:?}", bakes())
    };
    // A bake that was made again would be a new file, and would leave this other name for the old one behind.
    std::fs::hard_link(bake, desk.path("first")).unwrap();
    let is_first = || std::os::unix::fs::MetadataExt::nlink(&bake.metadata().unwrap()) == 2;
    assert_eq!(
        hashes(&render("--frames 20")),
        hashes(&render("--frames 20 --out clean"))
    );
    assert!(is_first());
    let whole = std::fs::read(bake).unwrap();
    let mut damaged = whole.clone();
    damaged[whole.len() / 2] ^= 64;
    std::fs::write(bake, damaged).unwrap();
    assert_eq!(
        hashes(&render("--frames 30")),
        hashes(&render("--frames 30 --out other"))
    );
    assert!(!is_first() && std::fs::read(bake).unwrap() == whole);
    job["documents"]["sets"][0]["elements"][0]["color"] = json!("#f00");
    desk.write("job.json", job.to_string());
    render("--frames 10");
    assert_eq!(bakes().len(), 2);
}
