//! What the schema cannot say about characters: which garments have a use for which details.

use super::report::Report;
use crate::doc::{Documents, Garment};
use crate::{Code, Diagnostic};

pub(super) fn check(documents: &Documents, report: &mut Report) {
    for (index, character) in documents.characters.iter().enumerate() {
        let path = format!("/documents/characters/{index}");
        for (index, garment) in character.costume.iter().enumerate() {
            check_garment(garment, &format!("{path}/costume/{index}"), report);
        }
    }
}

fn check_garment(garment: &Garment, path: &str, report: &mut Report) {
    let kind = garment.kind;
    let details = [
        ("sleeves", garment.sleeves.is_some(), kind.is_top()),
        (
            "legs",
            garment.legs.is_some(),
            kind.has_legs() || kind.has_skirt(),
        ),
        ("open", garment.open.is_some(), kind.is_top()),
        ("pockets", garment.pockets.is_some(), kind.is_cloth()),
        ("pattern", garment.pattern.is_some(), kind.is_cloth()),
        ("wear", garment.wear.is_some(), kind.is_cloth()),
        (
            "emblem",
            garment.emblem.is_some(),
            kind.is_top() || kind.is_hat(),
        ),
    ];
    for (field, ..) in details
        .into_iter()
        .filter(|(_, given, used)| *given && !used)
    {
        if !report.is_replaced(&format!("{path}/kind")) {
            let message = format!(
                "`{field}` changes nothing on {}",
                format!("{kind:?}").to_lowercase()
            );
            report.warning(Diagnostic::new(
                Code::NoEffect,
                format!("{path}/{field}"),
                message,
            ));
        }
    }
}
