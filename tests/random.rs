//! Characters made from a seed, over all that the format can describe.

use reelwright_util::Seed;
use serde_json::{Value, json};

fn pick<'a>(seed: Seed, choices: &[&'a str]) -> &'a str {
    choices[(seed.unit() * choices.len() as f32) as usize]
}

const CLOTH: [&str; 12] = [
    "#c8503c", "#e0a030", "#3f8f7a", "#3a68a8", "#7a5aa0", "#efe6d2", "#4a4258", "#8a9a5a",
    "#d87aa0", "#7a5440", "#5ab0c8", "#2f4a3e",
];

fn garment(seed: Seed, kind: &str) -> Value {
    let (of, chance) = (
        |name: &str| seed.named(name),
        |name: &str, odds: f32| seed.named(name).named("chance").unit() < odds,
    );
    let is_top = ["shirt", "sweater", "jacket", "coat", "dress", "coveralls"].contains(&kind);
    let has_length = ["coat", "dress", "coveralls", "trousers", "shorts", "skirt"].contains(&kind);
    let is_cloth = is_top || has_length;
    let details = [
        (
            "trim",
            chance("trim", 0.35),
            json!(pick(of("trim"), &CLOTH)),
        ),
        (
            "sleeves",
            is_top && chance("sleeves", 0.6),
            json!(pick(
                of("sleeves"),
                &["none", "short", "rolled", "three_quarter", "long"]
            )),
        ),
        (
            "legs",
            has_length && chance("legs", 0.5),
            json!(pick(of("legs"), &["short", "cropped", "long"])),
        ),
        (
            "open",
            ["jacket", "coat"].contains(&kind),
            json!(chance("open", 0.6)),
        ),
        ("pockets", is_cloth && chance("pockets", 0.3), json!(true)),
        (
            "pattern",
            is_cloth && chance("pattern", 0.2),
            json!(pick(
                of("pattern"),
                &["stripes", "pinstripes", "checks", "dots"]
            )),
        ),
        (
            "emblem",
            is_top && chance("emblem", 0.2),
            json!(pick(of("emblem"), &["star", "bolt", "heart", "ring"])),
        ),
        (
            "wear",
            is_cloth && chance("wear", 0.2),
            json!(of("wear").unit()),
        ),
    ];
    let mut garment = json!({"kind": kind, "color": pick(of("color"), &CLOTH)});
    details
        .into_iter()
        .filter(|detail| detail.1)
        .for_each(|(key, _, value)| garment[key] = value);
    garment
}

/// Someone who might be cast.
pub fn character(index: u32) -> Value {
    let of = |name: &str| Seed(index).named(name);
    let grown = of("age").range(0.0, 1.5).min(1.0);
    let layers: [&[&str]; 7] = [
        &[
            "shirt trousers",
            "sweater trousers",
            "shirt shorts",
            "skirt sweater",
            "shirt skirt",
            "dress",
            "coveralls",
            "trousers shirt",
        ],
        &["shoes", "shoes", "boots", "boots", ""],
        &["belt", "", ""],
        &["jacket", "coat", "", ""],
        &["gloves", "", "", "", ""],
        &["cap", "beanie", "hat", "helmet", "", "", "", "", "", ""],
        &["glasses", "goggles", "", "", "", ""],
    ];
    let kinds = layers
        .iter()
        .zip(0..)
        .flat_map(|(choices, layer)| pick(of("costume").at(layer), choices).split_whitespace());
    json!({
        "id": format!("{index}"),
        "body": {
            "heightCm": 110.0 + grown * of("height").range(45.0, 85.0),
            "headsTall": 3.0 + grown * of("heads").range(0.8, 2.8),
            "build": pick(of("build"), &["slim", "average", "stocky", "round"]),
            "hunch": of("hunch").range(-2.0, 1.0).max(0.0) * grown,
        },
        "head": {
            "shape": pick(of("shape"), &["round", "oval", "square", "pear"]),
            "hair": pick(of("hair"), &["bald", "short", "bob", "bun", "ponytail", "curly", "spiky", "long"]),
            "facialHair": if grown < 0.8 { "none" } else { pick(of("beard"), &["none", "none", "walrus", "beard", "stubble"]) },
            "nose": pick(of("nose"), &["button", "round", "pointed", "hooked", "broad"]),
            "eyes": pick(of("eyes"), &["round", "wide", "almond", "hooded", "small"]),
        },
        "costume": kinds.map(|kind| garment(of(kind), kind)).collect::<Vec<_>>(),
        "palette": {
            "skin": pick(of("skin"), &["#f6d5bc", "#eab48e", "#d19a6a", "#a86e48", "#7c4c32"]),
            "hair": pick(of("hair colour"), &["#2a2230", "#5a3524", "#b8542a", "#e0bc60", "#cfcdd6"]),
            "iris": pick(of("iris"), &["#4f7a55", "#4a6f9a", "#5a3620"]),
        },
    })
}

/// The same, with a body from the far corners of what is allowed.
pub fn oddity(index: u32) -> Value {
    let mut character = character(index);
    let corner = |bit: u32, ends: [f32; 2]| ends[(index >> bit & 1) as usize];
    character["body"]["heightCm"] = json!(corner(0, [40.0, 400.0]));
    character["body"]["headsTall"] = json!(corner(1, [2.0, 9.0]));
    character["body"]["hunch"] = json!(corner(2, [0.0, 1.0]));
    character
}
