//! Changes of costume, and the user's own art on a body.

use super::stage::*;
use serde_json::{Value, json};

const RIGS: [&str; 2] = ["biped_toon.v1", "biped_3d.v1"];
/// Its left half is red, and its right half green.
const BADGE: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2">
    <rect width="1" height="2" fill="#f00"/><rect x="1" width="1" height="2" fill="#0f0"/></svg>"##;

fn wearing(rig: &str, art: Value) -> Stage {
    let outfits = json!({"party": [{"kind": "hoodie", "color": "#ff00ff"}]});
    let character = json!({"rig": {"template": rig}, "outfits": outfits, "art": [art]});
    Stage::new(character).with_file("badge.svg", BADGE)
}

#[test]
fn art_goes_round_with_the_body_and_reads_the_right_way() {
    for rig in RIGS {
        let seen = |on: &str, deg: i32| {
            wearing(rig, json!({"file": "badge.svg", "on": on}))
                .acting(json!({"facingDeg": deg}))
                .draw(0)
        };
        for (on, deg) in [
            ("chest", 0),
            ("face", 0),
            ("head", 0),
            ("hips", 0),
            ("back", 180),
        ] {
            let picture = seen(on, deg);
            assert!(
                centre_of(&picture, RED).x < centre_of(&picture, GREEN).x,
                "{rig}, {on}"
            );
        }
        for (on, deg) in [("left_hand", -90), ("right_hand", 90)] {
            assert!(pixels_of(&seen(on, deg), GREEN).len() > 5, "{rig}, {on}");
        }
        let [front, turned, back] = [0, 45, 180].map(|deg| seen("chest", deg));
        assert!(
            centre_of(&turned, RED).x > centre_of(&front, RED).x + 10.0,
            "{rig}"
        );
        assert!(
            pixels_of(&turned, GREEN).len() < pixels_of(&front, GREEN).len(),
            "{rig}"
        );
        let bare = Stage::new(json!({"rig": {"template": rig}})).acting(json!({"facingDeg": 180}));
        assert_eq!(differing_pixels(&back, &bare.draw(0)), 0, "{rig}");
    }
}

#[test]
fn an_outfit_changes_on_its_key_and_takes_its_own_art() {
    for rig in RIGS {
        let keys = json!([{"frame": 0, "value": "default"}, {"frame": 10, "value": "party"}]);
        let stage = wearing(rig, json!({"file": "badge.svg", "outfits": ["default"]}));
        let stage = stage.acting(json!({"outfit": keys}));
        stage.validated("--strict");

        // One run draws both, so a drawing that was kept from the first would show in the second.
        stage.folder.run("render job.json --frames 9-10").ok();

        let shown = [9, 10].map(|frame| {
            let path = stage.folder.path(&format!("out/frame_{frame:06}.png"));
            let picture = image::open(path).unwrap().into_rgba8();
            [GREEN, MAGENTA].map(|hue| pixels_of(&picture, hue).len() > 50)
        });
        assert_eq!(shown, [[true, false], [false, true]], "{rig}");
    }
}

#[test]
fn an_outfit_that_is_not_there_is_named_with_the_nearest() {
    let badge = json!({"file": "badge.svg"});
    let on_actor = wearing(RIGS[0], badge).acting(json!({"outfit": "parti"}));
    let on_art = wearing(RIGS[0], json!({"file": "badge.svg", "outfits": ["parti"]}));

    for error in [on_actor, on_art].map(|stage| stage.only_error()) {
        assert!(error.message.contains("no outfit `parti`"), "{error:?}");
        assert!(error.help.unwrap().contains("`party`"));
    }
}

#[test]
fn each_garment_shows_on_cards_and_figures() {
    let garments = [
        ("t_shirt", 0),
        ("hoodie", 0),
        ("apron", 0),
        ("waistcoat", 0),
        ("tie", 0),
        ("scarf", 0),
        ("cape", 180),
        ("backpack", 180),
    ];
    for rig in RIGS {
        for (kind, deg) in garments {
            let costume = json!([{"kind": "shirt"}, {"kind": kind, "color": "#ff00ff"}]);
            let stage = Stage::new(json!({"rig": {"template": rig}, "costume": costume}));

            let picture = stage.acting(json!({"facingDeg": deg})).draw(0);

            assert!(pixels_of(&picture, MAGENTA).len() > 150, "{rig}, {kind}");
        }
    }
}
