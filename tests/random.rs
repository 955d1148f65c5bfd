//! Character documents that are made from a number, and that between them use all that the format
//! can describe.
//!
//! Each choice draws on a seed with a name of its own, so adding one does not change the others.

use reelwright_util::Seed;
use serde_json::{Value, json};

const CLOTH_COLORS: [&str; 12] = [
    "#c8503c", "#e0a030", "#3f8f7a", "#3a68a8", "#7a5aa0", "#efe6d2", "#4a4258", "#8a9a5a",
    "#d87aa0", "#7a5440", "#5ab0c8", "#2f4a3e",
];

/// A costume takes one choice from each of these lists, which run from the innermost. A choice is
/// any number of kinds of garment, and is repeated to make it likelier.
const COSTUME_CHOICES: [&[&str]; 7] = [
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

/// A character such as might be cast in a show.
pub fn character(index: u32) -> Value {
    let seed = Seed(index);
    // 0 is a small child, and 1 is an adult, as a third of them are.
    let maturity = seed.named("age").range(0.0, 1.5).min(1.0);

    json!({
        "id": index.to_string(),
        "body": body(seed, maturity),
        "head": head(seed, maturity),
        "costume": costume(seed),
        "palette": palette(seed),
    })
}

/// The same character, with a body and eyes at the limits of what is allowed. The lowest four bits
/// of `index` choose which limits.
pub fn oddity(index: u32) -> Value {
    let limit = |bit: u32, limits: [f32; 2]| limits[(index >> bit & 1) as usize];

    let mut character = character(index);
    character["body"]["heightCm"] = json!(limit(0, [40.0, 400.0]));
    character["body"]["headsTall"] = json!(limit(1, [2.0, 9.0]));
    character["body"]["hunch"] = json!(limit(2, [0.0, 1.0]));
    character["body"]["shoulders"] = json!(limit(3, [0.8, 1.6]));
    character["head"]["eyeSize"] = json!(limit(0, [0.6, 1.5]));
    character["head"]["eyeLine"] = json!(limit(3, [-0.12, 0.08]));
    character
}

fn pick<'a>(seed: Seed, choices: &[&'a str]) -> &'a str {
    choices[(seed.unit() * choices.len() as f32) as usize]
}

fn body(seed: Seed, maturity: f32) -> Value {
    json!({
        "heightCm": 110.0 + maturity * seed.named("height").range(45.0, 85.0),
        "headsTall": 3.0 + maturity * seed.named("heads").range(0.8, 2.8),
        "build": pick(seed.named("build"), &["slim", "average", "stocky", "round"]),
        // Two in three have no hunch.
        "hunch": seed.named("hunch").range(-2.0, 1.0).max(0.0) * maturity,
    })
}

fn head(seed: Seed, maturity: f32) -> Value {
    let hairstyles = [
        "bald", "short", "bob", "bun", "ponytail", "curly", "spiky", "long",
    ];
    let facial_hair = if maturity < 0.8 {
        "none"
    } else {
        pick(
            seed.named("beard"),
            &["none", "none", "walrus", "beard", "stubble"],
        )
    };

    json!({
        "shape": pick(seed.named("shape"), &["round", "oval", "square", "pear"]),
        "hair": pick(seed.named("hair"), &hairstyles),
        "facialHair": facial_hair,
        "nose": pick(seed.named("nose"), &["button", "round", "pointed", "hooked", "broad"]),
        "eyes": pick(seed.named("eyes"), &["round", "wide", "almond", "hooded", "small", "dot"]),
        "eyeSize": seed.named("eye size").range(0.8, 1.25),
        "brows": pick(seed.named("brows"), &["thin", "plain", "bushy", "block"]),
        "mouthWidth": seed.named("mouth").range(0.7, 1.5),
        "lips": seed.named("lips").range(-1.0, 1.0).max(0.0),
        "chin": pick(seed.named("chin"), &["plain", "receding", "pointed", "jutting"]),
        "age": seed.named("lines").unit() * maturity,
    })
}

fn palette(seed: Seed) -> Value {
    let skin_colors = ["#f6d5bc", "#eab48e", "#d19a6a", "#a86e48", "#7c4c32"];
    let hair_colors = ["#2a2230", "#5a3524", "#b8542a", "#e0bc60", "#cfcdd6"];
    let iris_colors = ["#4f7a55", "#4a6f9a", "#5a3620"];

    json!({
        "skin": pick(seed.named("skin"), &skin_colors),
        "hair": pick(seed.named("hair colour"), &hair_colors),
        "iris": pick(seed.named("iris"), &iris_colors),
    })
}

fn costume(seed: Seed) -> Vec<Value> {
    let mut garments = Vec::new();
    for (layer, choices) in (0..).zip(COSTUME_CHOICES) {
        let kinds = pick(seed.named("costume").at(layer), choices);
        for kind in kinds.split_whitespace() {
            garments.push(garment(seed.named(kind), kind));
        }
    }
    garments
}

/// A garment, with some of the details that its kind can have.
fn garment(seed: Seed, kind: &str) -> Value {
    let is_top = ["shirt", "sweater", "jacket", "coat", "dress", "coveralls"].contains(&kind);
    let has_length = ["coat", "dress", "coveralls", "trousers", "shorts", "skirt"].contains(&kind);
    let is_cloth = is_top || has_length;
    let has = |detail: &str, odds: f32| seed.named(detail).named("chance").unit() < odds;
    let choose = |detail: &str, choices: &[&str]| json!(pick(seed.named(detail), choices));

    let mut garment = json!({"kind": kind, "color": choose("color", &CLOTH_COLORS)});
    if has("trim", 0.35) {
        garment["trim"] = choose("trim", &CLOTH_COLORS);
    }
    if is_top && has("sleeves", 0.6) {
        let lengths = ["none", "short", "rolled", "three_quarter", "long"];
        garment["sleeves"] = choose("sleeves", &lengths);
    }
    if has_length && has("legs", 0.5) {
        garment["legs"] = choose("legs", &["short", "cropped", "long"]);
    }
    if ["jacket", "coat"].contains(&kind) {
        garment["open"] = json!(has("open", 0.6));
    }
    if is_cloth && has("pockets", 0.3) {
        garment["pockets"] = json!(true);
    }
    if is_cloth && has("pattern", 0.2) {
        garment["pattern"] = choose("pattern", &["stripes", "pinstripes", "checks", "dots"]);
    }
    if is_top && has("emblem", 0.2) {
        garment["emblem"] = choose("emblem", &["star", "bolt", "heart", "ring"]);
    }
    if is_cloth && has("wear", 0.2) {
        garment["wear"] = json!(seed.named("wear").unit());
    }
    garment
}
