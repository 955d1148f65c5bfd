//! Checks that each of a character's garments is worn, and that its fields apply to its kind.

use crate::Report;
use crate::doc::rig::{DrawnAs, Rig};
use crate::doc::{Animal, Body, Head, default_costume};
use crate::doc::{Character, Garment, GarmentKind};
use crate::{Code, Diagnostic, limits, pointer};

/// Warns of each garment or field that has no effect, such as a second hat, or `sleeves` on a hat.
pub fn character(character: &Character, rig: &Rig, path: &str, report: &mut Report) {
    own_file(character, rig, path, report);
    for field in unused_fields(character, rig) {
        let message = format!(
            "`{}` changes nothing on the rig `{}`",
            field.replace('/', "."),
            rig.id
        );
        report.no_effect(format!("{path}/{field}"), message);
    }
    costume(&character.costume, &format!("{path}/costume"), report);
    outfits(character, path, report);
}

fn own_file(character: &Character, rig: &Rig, path: &str, report: &mut Report) {
    let example = match rig.drawn_as {
        DrawnAs::Puppet => "me.svg",
        DrawnAs::Model => "me.vrm",
        DrawnAs::Card | DrawnAs::Figure => return,
    };
    if character.rig.file.is_none() && !report.is_within_repair(&format!("{path}/rig/file")) {
        let message = format!("the rig `{}` needs a `file`", rig.id);
        let problem = Diagnostic::new(Code::MissingField, format!("{path}/rig"), message);
        report.error(problem.with_help(format!("add `\"file\": \"{example}\"`")));
    }
}

/// The fields that are given, and that this kind of rig has no use for.
fn unused_fields(character: &Character, rig: &Rig) -> Vec<&'static str> {
    let Character {
        body, rig: choice, ..
    } = character;
    let is_puppet = rig.drawn_as == DrawnAs::Puppet;
    let is_model = rig.drawn_as == DrawnAs::Model;
    let is_designed = !is_puppet && !is_model;
    let is_animal = is_designed && rig.quadruped.is_some();
    let is_person = is_designed && !is_animal;
    let usual = Body::default();
    let head = &character.head;
    let plain = Head::default();
    let fields = [
        ("rig/file", choice.file.is_some(), !is_designed),
        ("rig/hide", !choice.hide.is_empty(), !is_designed),
        ("rig/layers", !choice.layers.is_empty(), is_puppet),
        ("rig/bones", !choice.bones.is_empty(), is_model),
        ("rig/clips", !choice.clips.is_empty(), is_model),
        ("body/build", body.build != usual.build, is_designed),
        (
            "body/headsTall",
            body.heads_tall != usual.heads_tall,
            is_person,
        ),
        (
            "body/shoulders",
            body.shoulders != usual.shoulders,
            is_person,
        ),
        ("head", *head != plain, is_designed),
        ("head/hair", head.hair != plain.hair, !is_animal),
        (
            "head/facialHair",
            head.facial_hair != plain.facial_hair,
            !is_animal,
        ),
        ("head/nose", head.nose != plain.nose, !is_animal),
        (
            "head/mouthWidth",
            head.mouth_width != plain.mouth_width,
            !is_animal,
        ),
        ("head/lips", head.lips != plain.lips, !is_animal),
        ("head/chin", head.chin != plain.chin, !is_animal),
        ("head/age", head.age != plain.age, !is_animal),
        ("palette", !character.palette.is_empty(), is_designed),
        ("costume", character.costume != default_costume(), is_person),
        ("outfits", !character.outfits.is_empty(), is_person),
        ("art", !character.art.is_empty(), is_person),
        ("animal", character.animal != Animal::default(), is_animal),
    ];
    let unused = fields
        .into_iter()
        .filter(|(_, is_given, is_used)| *is_given && !is_used);
    unused.map(|(field, ..)| field).collect()
}

fn outfits(character: &Character, path: &str, report: &mut Report) {
    let outfits_path = format!("{path}/outfits");
    let count = character.outfits.len();
    if count > limits::OUTFITS {
        let message = format!(
            "there are {count} outfits; the limit is {}",
            limits::OUTFITS
        );
        return report.error(Diagnostic::new(Code::TooLarge, outfits_path, message));
    }
    for (name, garments) in &character.outfits {
        costume(garments, &pointer::child(&outfits_path, name), report);
    }
    let names = || character.costumes().map(|(name, _)| name);
    for (art_index, art) in character.art.iter().enumerate() {
        for (index, name) in art.outfits.iter().flatten().enumerate() {
            if !names().any(|own| own == name) {
                let path = format!("{path}/art/{art_index}/outfits/{index}");
                let message = format!("there is no outfit `{name}`");
                report.unknown_name(
                    Diagnostic::new(Code::UnknownReference, path, message),
                    name,
                    names,
                );
            }
        }
    }
}

fn costume(garments: &[Garment], path: &str, report: &mut Report) {
    for (index, garment) in garments.iter().enumerate() {
        let path = format!("{path}/{index}");
        if report.is_within_repair(&format!("{path}/kind")) {
            continue;
        }
        let kind = format!("{:?}", garment.kind)
            .to_lowercase()
            .replace("tshirt", "t_shirt");
        let mut later = garments[index + 1..].iter();
        if later.any(|other| replaces(other.kind, garment.kind)) {
            let message = format!("a later garment is worn in place of the {kind}");
            report.no_effect(path.clone(), message);
        }
        for field in unused_details(garment) {
            let message = format!("`{field}` changes nothing on {kind}");
            report.no_effect(format!("{path}/{field}"), message);
        }
    }
}

/// Whether only one of two garments can be worn.
fn replaces(outer: GarmentKind, inner: GarmentKind) -> bool {
    use GarmentKind::{Glasses, Gloves, Goggles};
    (outer.is_hat() && inner.is_hat())
        || (outer.is_footwear() && inner.is_footwear())
        || (outer == inner && matches!(inner, Glasses | Gloves | Goggles))
}

/// The JSON keys that are set on a garment, and that its kind ignores.
fn unused_details(garment: &Garment) -> Vec<&'static str> {
    let kind = garment.kind;
    let mut unused = Vec::new();
    let mut detail = |field, is_given: bool, is_used: bool| {
        if is_given && !is_used {
            unused.push(field);
        }
    };

    detail("sleeves", garment.sleeves.is_some(), kind.is_top());
    detail(
        "legs",
        garment.legs.is_some(),
        kind.has_legs() || kind.has_skirt(),
    );
    detail("open", garment.open.is_some(), kind.is_top());
    detail("pockets", garment.pockets.is_some(), kind.is_cloth());
    detail("pattern", garment.pattern.is_some(), kind.is_cloth());
    detail("wear", garment.wear.is_some(), kind.is_cloth());
    detail(
        "emblem",
        garment.emblem.is_some(),
        kind.is_top() || kind.is_hat(),
    );
    unused
}
