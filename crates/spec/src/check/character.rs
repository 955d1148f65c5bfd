//! Checks that the fields given for each of a character's garments apply to that kind of garment.

use crate::Report;
use crate::doc::{Character, Garment};

/// Warns of each garment field that has no effect, such as `sleeves` on a hat.
pub fn character(character: &Character, path: &str, report: &mut Report) {
    for (index, garment) in character.costume.iter().enumerate() {
        let path = format!("{path}/costume/{index}");
        if report.is_within_repair(&format!("{path}/kind")) {
            continue;
        }
        for field in unused_details(garment) {
            let kind = format!("{:?}", garment.kind).to_lowercase();
            let message = format!("`{field}` changes nothing on {kind}");
            report.no_effect(format!("{path}/{field}"), message);
        }
    }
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
