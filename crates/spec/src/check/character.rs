//! Checks that each of a character's garments is worn, and that its fields apply to its kind.

use crate::Report;
use crate::doc::{Character, Garment, GarmentKind};

/// Warns of each garment or field that has no effect, such as a second hat, or `sleeves` on a hat.
pub fn character(character: &Character, path: &str, report: &mut Report) {
    for (index, garment) in character.costume.iter().enumerate() {
        let path = format!("{path}/costume/{index}");
        if report.is_within_repair(&format!("{path}/kind")) {
            continue;
        }
        let kind = format!("{:?}", garment.kind).to_lowercase();
        let mut later = character.costume[index + 1..].iter();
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
