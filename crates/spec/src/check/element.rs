//! Checks one element of a set or a prop: the parameters of its piece, its glass and its decals.
//!
//! An *element* is one shape in a set or a prop. Its *piece* says what kind of shape, such as
//! `prim.box`, a glTF model or a *scan* (Gaussian splats). A *decal* is an image, text or Rive
//! animation laid on its surface.
//!
//! A value is *repaired* if loading found it invalid and substituted a valid stand-in. Checks skip
//! such values, so that one mistake is reported once.

use crate::doc::{Decal, Element, Glass, Opening};
use crate::value::Piece;
use crate::{Code, Diagnostic, Report};
use glam::Vec3;

/// Checks an element of a set. `is_written` is false for one that a script has added.
pub fn element(element: &Element, is_written: bool, path: &str, report: &mut Report) {
    // A script that adds copies of an element sets `leadSec` (a time offset for the copy's scripts)
    // on all of them, even those with no scripts.
    if is_written && element.lead_sec != 0.0 && element.scripts.is_empty() {
        report.no_effect(format!("{path}/leadSec"), "this element has no scripts");
    }
    if let Some(glass) = element.glass {
        check_glass(element, glass, path, report);
    }
    if !report.is_within_repair(&format!("{path}/piece")) {
        check_piece(element, path, report);
    }
    for (index, decal) in element.decals.iter().enumerate() {
        check_decal(decal, &format!("{path}/decals/{index}"), report);
    }
}

/// Checks an element of a prop. Unlike a set's, it cannot have scripts or a lifetime, or be a scan
/// or glass.
pub fn prop_element(written: &Element, path: &str, report: &mut Report) {
    element(written, true, path, report);
    if written.is_living() {
        let message = "scripts and lifetimes are for a set's elements, and a prop's stay still";
        report.no_effect(format!("{path}/scripts"), message);
    }
    if written.piece == Piece::Scan {
        let path = format!("{path}/piece");
        let problem = Diagnostic::new(Code::InvalidValue, path, "a prop cannot be a scan");
        report.error(problem.with_help("make it an element of the set, where a track can move it"));
    }
    if written.glass.is_some() {
        let message = "only a set's elements can be glass";
        let problem = Diagnostic::new(Code::NoEffect, format!("{path}/glass"), message);
        report.warning(problem.with_help("an `opacity` below 1 lets a prop be seen through"));
    }
}

fn check_glass(element: &Element, glass: Glass, path: &str, report: &mut Report) {
    if glass.bounces != Glass::default().bounces && !element.is_glass_ball() {
        let message = "only a ball has bounces, and this is not a round `prim.sphere`";
        report.no_effect(format!("{path}/glass/bounces"), message);
    }
    // The parts in the `trim` colour stay opaque, and can glow.
    if element.emissive.share() > 0.0 && element.trim.is_none() {
        report.no_effect(
            format!("{path}/emissive"),
            "glass gives no light of its own",
        );
    }
}

fn check_piece(element: &Element, path: &str, report: &mut Report) {
    let piece = &element.piece;
    if let Piece::Kit(id) = piece {
        let message =
            format!("there is no kit `{id}` for this, and a magenta box is drawn in its place");
        let advice = report
            .adviser
            .suggest(id, || reelwright_library::names("kits"));
        let problem = Diagnostic::new(Code::UnsupportedPiece, format!("{path}/piece"), message);
        return report.warning(problem.with_advice(advice));
    }
    check_fields_are_used(element, path, report);

    let params = &element.params;
    let params_path = format!("{path}/params");
    if report.overlaps_repair(&params_path) || report.overlaps_repair(&format!("{path}/sizeM")) {
        return;
    }
    let missing = |key: &str| {
        let message = format!("`{piece}` needs `params.{key}`");
        Diagnostic::new(Code::MissingField, &params_path, message)
    };
    match piece {
        Piece::Extrude if params.profile.is_none() => {
            let help = "give its side view as SVG path data, such as \"M0 0 H0.5 V0.8 H0 Z\"";
            report.error(missing("profile").with_help(help));
        }
        Piece::Model | Piece::Scan if params.file.is_none() => {
            report.error(missing("file").with_help("give a path from this document's folder"));
        }
        Piece::Scan => check_scan(element, path, report),
        Piece::Group => check_group(element, path, report),
        Piece::Ring => check_ring(element, &params_path, report),
        Piece::Panel => {
            if params.opening != Opening::default() {
                check_opening(&params.opening, params_path.clone(), report);
            }
            for (index, opening) in params.openings.iter().enumerate() {
                check_opening(opening, format!("{params_path}/openings/{index}"), report);
            }
        }
        _ => {}
    }
}

/// Warns of each field that is given but is only for other pieces.
fn check_fields_are_used(element: &Element, path: &str, report: &mut Report) {
    use Piece::{Cylinder, Extrude, Model, Panel, Ring, Scan};

    let mut only_for = |field: &str, is_given: bool, users: &[Piece]| {
        if !is_given || users.contains(&element.piece) {
            return;
        }
        let key = field.trim_start_matches("params/");
        let message = format!("`{}` has no use for `{key}`", element.piece);
        let users: Vec<_> = users.iter().map(|user| format!("`{user}`")).collect();
        let problem = Diagnostic::new(Code::NoEffect, format!("{path}/{field}"), message);
        report.warning(problem.with_help(format!("it is for {}", users.join(", "))));
    };

    let params = &element.params;
    only_for("params/file", params.file.is_some(), &[Model, Scan]);
    only_for("params/up", params.up.is_some(), &[Scan]);
    only_for("params/scale", params.scale.is_some(), &[Scan]);
    only_for("params/crop", params.crop.is_some(), &[Scan]);
    only_for("params/fit", params.fit.is_some(), &[Model]);
    only_for("params/axis", params.axis.is_some(), &[Cylinder]);
    only_for(
        "params/innerDiameter",
        params.inner_diameter.is_some(),
        &[Ring],
    );
    only_for("params/rivets", params.rivets.is_some(), &[Ring]);
    only_for("params/profile", params.profile.is_some(), &[Extrude]);
    only_for("params/fitProfile", params.fit_profile, &[Extrude]);
    only_for(
        "params/opening",
        params.opening != Opening::default(),
        &[Panel],
    );
    only_for("params/openings", !params.openings.is_empty(), &[Panel]);
    only_for("trim", element.trim.is_some(), &[Extrude, Ring, Panel]);
    if element.accent.is_some() {
        let message = format!("`{}` has no use for `accent`", element.piece);
        report.no_effect(format!("{path}/accent"), message);
    }
}

fn check_group(group: &Element, path: &str, report: &mut Report) {
    let fields = [
        ("color", group.own_color().is_some()),
        ("opacity", group.opacity < 1.0),
        ("emissive", group.emissive.share() > 0.0),
        ("glass", group.glass.is_some()),
        ("decals", !group.decals.is_empty()),
    ];
    for (key, _) in fields.into_iter().filter(|(_, is_given)| *is_given) {
        report.no_effect(
            format!("{path}/{key}"),
            format!("this piece has no use for `{key}`"),
        );
    }
}

fn check_ring(ring: &Element, params_path: &str, report: &mut Report) {
    let outer_m = ring.size_m().truncate().max_element();
    if ring
        .params
        .inner_diameter
        .is_some_and(|inner_m| inner_m >= outer_m)
    {
        let message = format!("expected less than the ring's outer diameter, {outer_m}");
        let path = format!("{params_path}/innerDiameter");
        report.error(Diagnostic::new(Code::InvalidValue, path, message));
    }
}

fn check_opening(opening: &Opening, path: String, report: &mut Report) {
    if opening.outline_m().is_none() {
        let help = "a circle needs `openingDiameter`; a rect, `openingWidth` and `openingHeight`";
        let problem = Diagnostic::new(Code::MissingField, path, "this opening has no size");
        report.error(problem.with_help(help));
    }
}

fn check_scan(scan: &Element, path: &str, report: &mut Report) {
    let mut unused = |key: &str, help: &str| {
        let message = format!("`splat.file` has no use for `{key}`");
        let problem = Diagnostic::new(Code::NoEffect, format!("{path}/{key}"), message);
        report.warning(problem.with_help(help));
    };
    if scan.size_m() != Vec3::ONE {
        unused(
            "sizeM",
            "size it with `params.scale`, and trim it with `params.crop`",
        );
    }
    if scan.emissive.share() > 0.0 {
        unused(
            "emissive",
            "a scan always shows in the light that it was taken in",
        );
    }
    if scan.glass.is_some() {
        unused("glass", "an `opacity` below 1 lets it be seen through");
    }
    if !scan.decals.is_empty() {
        unused("decals", "put them on a thin `prim.box` in front of it");
    }

    if let Some(crop) = scan.params.crop
        && crop.min_m.0.cmpge(crop.max_m.0).any()
    {
        let message = "expected `minM` below `maxM` on every axis";
        report.error(Diagnostic::new(
            Code::InvalidValue,
            format!("{path}/params/crop"),
            message,
        ));
    }
}

fn check_decal(decal: &Decal, path: &str, report: &mut Report) {
    let sources = [&decal.image, &decal.text, &decal.playback.rive];
    if sources.into_iter().flatten().count() != 1 && !report.overlaps_repair(path) {
        let message = "a decal needs one of `image`, `text` and `rive`, and no more";
        report.error(Diagnostic::new(Code::InvalidValue, path, message));
    } else if decal.text.is_none() && decal.font.is_some() {
        report.no_effect(format!("{path}/font"), "only `text` has a use for a font");
    }

    if decal.playback.rive.is_none() {
        for key in decal.playback.given_settings() {
            report.no_effect(format!("{path}/{key}"), "this decal has no `rive` file");
        }
    }
    if let Some([_, _, width, height]) = decal.rect
        && (width <= 0.0 || height <= 0.0)
    {
        let message = "expected `[x, y, width, height]`, with a width and a height above 0";
        report.error(Diagnostic::new(
            Code::InvalidValue,
            format!("{path}/rect"),
            message,
        ));
    }
}
