//! Characters on four legs.

use super::stage::{Stage, differing_pixels};
use crate::support::{actor, in_world};
use glam::Vec3;
use reelwright_character::{Joint, Side};
use serde_json::json;

const PAWS: [Joint; 4] = [
    Joint::Foot(Side::Left),
    Joint::Foot(Side::Right),
    Joint::Hand(Side::Left),
    Joint::Hand(Side::Right),
];

/// For each frame in the middle of a journey, where each paw is.
fn paws_m(name: &str, gait: &str, speed_mps: f32) -> Vec<[Vec3; 4]> {
    let path =
        json!([{"frame": 0, "value": [0, 0, 0]}, {"frame": 144, "value": [6.0 * speed_mps, 0, 0]}]);
    let gaits = json!([{"id": gait, "startFrame": 0, "frames": 144}]);
    let stage =
        Stage::of_library(name).acting(json!({"positionM": path, "facingDeg": 90, "gaits": gaits}));

    let player = stage.load();
    let at = |frame| {
        let (state, pose) = actor(&player, 0, frame);
        PAWS.map(|paw| in_world(&state, pose.joint_m(paw)))
    };
    (40..100).map(at).collect()
}

#[test]
fn each_paw_is_planted_for_part_of_every_gait() {
    for (name, scale) in [("dog", 1.0), ("cat", 0.6)] {
        for (gait, speed_mps, min_share) in
            [("walk", 0.5, 0.45), ("trot", 1.3, 0.2), ("run", 3.0, 0.08)]
        {
            let frames = paws_m(name, gait, speed_mps * scale);
            for paw in 0..4 {
                let is_still = |it: &&[[Vec3; 4]]| it[0][paw].distance(it[1][paw]) < 0.002;
                let share = frames.windows(2).filter(is_still).count() as f32 / frames.len() as f32;
                assert!(share > min_share, "{name}, {gait}, paw {paw}: {share}");
                assert!(frames.iter().all(|paws| paws[paw].y > 0.0));
            }
        }
    }
}

#[test]
fn a_trot_moves_diagonal_paws_together() {
    let frames = paws_m("dog", "trot", 1.3);
    let disagreement_m = |one: usize, other: usize| {
        let steps = frames
            .windows(2)
            .map(|it| [one, other].map(|paw| it[1][paw].x - it[0][paw].x));
        steps.map(|[one, other]| (one - other).abs()).sum::<f32>()
    };

    assert!(4.0 * disagreement_m(0, 3) < disagreement_m(0, 2));
}

#[test]
fn every_choice_of_an_animal_changes_its_picture() {
    let drawn = |animal| {
        let character = json!({"rig": {"template": "quadruped_toon.v1"}, "animal": animal});
        Stage::new(character)
            .looking_at([0.0, 0.35, 0.0], 1.2)
            .acting(json!({"facingDeg": 55}))
            .draw(0)
    };
    let mut choices = vec![
        json!({"length": 1.3}),
        json!({"legs": 0.7}),
        json!({"headSize": 1.2}),
        json!({"whiskers": true}),
        json!({"collar": true}),
    ];
    choices.extend(["pointed", "round", "long"].map(|it| json!({"ears": it})));
    choices.extend(["short", "long"].map(|it| json!({"muzzle": it})));
    choices.extend(["long", "bushy", "curled", "stub"].map(|it| json!({"tail": it})));
    let markings = "blaze chest socks tail_tip saddle spots stripes ears eye_patch".split(' ');
    choices.extend(markings.map(|it| json!({"markings": ["muzzle", it]})));
    let plain = drawn(json!({}));

    for choice in choices {
        assert!(
            differing_pixels(&plain, &drawn(choice.clone())) > 20,
            "{choice}"
        );
    }
}
