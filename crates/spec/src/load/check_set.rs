//! What the schema cannot say about sets: parents, and the parameters of each piece.

use super::Ids;
use super::report::Report;
use crate::doc::{Documents, Element, Glass, LightingPreset, Opening, Set};
use crate::value::Piece;
use crate::{Code, Diagnostic};
use std::collections::BTreeMap;

pub(super) fn check(documents: &Documents, report: &mut Report) {
    for (index, set) in documents.sets.iter().enumerate() {
        let path = format!("/documents/sets/{index}");
        check_shell(set, &path, report);
        check_elements(&set.elements, &format!("{path}/elements"), report);
        let ids = Ids::new(
            "element",
            &format!("{path}/elements"),
            set.elements.iter().map(|element| &element.id),
            report,
        );
        for (index, preset) in set.lighting.iter().enumerate() {
            let path = format!("{path}/lighting/{index}");
            check_directions(preset, &path, report);
            for (index, lamp) in preset.practicals.iter().enumerate() {
                lamp.parent.iter().for_each(|parent| {
                    ids.require(parent, format!("{path}/practicals/{index}/parent"), report)
                });
            }
        }
    }
    for (index, prop) in documents.props.iter().enumerate() {
        let path = format!("/documents/props/{index}/elements");
        check_elements(&prop.elements, &path, report);
        for (index, _) in prop
            .elements
            .iter()
            .enumerate()
            .filter(|(_, element)| element.is_living())
        {
            let message = "scripts and lifetimes are for a set's elements, and a prop's stay still";
            report.warning(Diagnostic::new(
                Code::NoEffect,
                format!("{path}/{index}/scripts"),
                message,
            ));
        }
        for (index, _) in prop
            .elements
            .iter()
            .enumerate()
            .filter(|(_, element)| element.piece == Piece::Scan)
        {
            let problem = Diagnostic::new(
                Code::InvalidValue,
                format!("{path}/{index}/piece"),
                "a prop cannot be a scan",
            );
            report.error(
                problem.with_help("make it an element of the set, where a track can move it"),
            );
        }
        for (index, _) in prop
            .elements
            .iter()
            .enumerate()
            .filter(|(_, element)| element.glass.is_some())
        {
            let problem = Diagnostic::new(
                Code::NoEffect,
                format!("{path}/{index}/glass"),
                "only a set's elements can be glass",
            );
            report.warning(problem.with_help("an `opacity` below 1 lets a prop be seen through"));
        }
    }
}

fn check_shell(set: &Set, path: &str, report: &mut Report) {
    let bounds_path = format!("{path}/bounds");
    if set
        .bounds
        .as_ref()
        .is_some_and(|b| b.min_x >= b.max_x || b.min_z >= b.max_z)
        && !report.is_repaired(&bounds_path)
    {
        report.error(Diagnostic::new(
            Code::InvalidValue,
            bounds_path,
            "expected `minX` below `maxX`, and `minZ` below `maxZ`",
        ));
    }
    if set.ceiling_m.is_some() && !set.is_interior() {
        report.warning(Diagnostic::new(
            Code::NoEffect,
            format!("{path}/ceilingM"),
            "an exterior set has no ceiling",
        ));
    }
}

fn check_directions(preset: &LightingPreset, path: &str, report: &mut Report) {
    let fill = preset.fill.as_ref().and_then(|fill| fill.direction);
    for (light, direction) in [
        ("key", Some(preset.key.direction)),
        ("fill", fill),
        ("rim", preset.rim.direction),
    ] {
        if direction.is_some_and(|direction| direction.0.try_normalize().is_none()) {
            let problem = Diagnostic::new(
                Code::InvalidValue,
                format!("{path}/{light}/direction"),
                "this direction has no length",
            );
            report.error(
                problem.with_help("give the way the light travels, such as [0.4, -0.7, -0.6]"),
            );
        }
    }
}

fn check_elements(elements: &[Element], path: &str, report: &mut Report) {
    let ids = Ids::new(
        "element",
        path,
        elements.iter().map(|element| &element.id),
        report,
    );
    for (index, element) in elements.iter().enumerate() {
        let path = element.path(path, index);
        if let Some(parent) = &element.parent {
            ids.require(parent, format!("{path}/parent"), report);
        }
        if element.lead_sec != 0.0 && element.scripts.is_empty() && element.origin.is_none() {
            report.warning(Diagnostic::new(
                Code::NoEffect,
                format!("{path}/leadSec"),
                "this element has no scripts",
            ));
        }
        if element
            .glass
            .is_some_and(|glass| glass.bounces != Glass::default().bounces)
            && !element.is_glass_ball()
        {
            let message = "only a ball has bounces, and this is not a round `prim.sphere`";
            report.warning(Diagnostic::new(
                Code::NoEffect,
                format!("{path}/glass/bounces"),
                message,
            ));
        }
        if element.glass.is_some() && element.emissive.share() > 0.0 && element.trim.is_none() {
            report.warning(Diagnostic::new(
                Code::NoEffect,
                format!("{path}/emissive"),
                "glass gives no light of its own",
            ));
        }
        if !report.is_replaced(&format!("{path}/piece")) {
            check_piece(element, &path, report);
        }
    }
    check_parent_cycles(elements, path, report);
}

fn check_parent_cycles(elements: &[Element], path: &str, report: &mut Report) {
    let index_of: BTreeMap<_, _> = elements
        .iter()
        .enumerate()
        .map(|(index, element)| (&element.id, index))
        .collect();
    let mut cleared = vec![false; elements.len()];
    for start in 0..elements.len() {
        let mut chain = Vec::new();
        let mut next = Some(start);
        while let Some(index) = next.filter(|&index| !cleared[index]) {
            cleared[index] = true;
            chain.push(index);
            next = elements[index]
                .parent
                .as_ref()
                .and_then(|parent| index_of.get(parent))
                .copied();
        }
        if let Some(first) = chain.iter().position(|&index| Some(index) == next) {
            let names: Vec<_> = chain[first..]
                .iter()
                .chain([&chain[first]])
                .map(|&i| elements[i].id.as_str())
                .collect();
            let message = format!(
                "these elements are their own parents: {}",
                names.join(" → ")
            );
            let problem = Diagnostic::new(
                Code::Cycle,
                elements[chain[first]].path(path, chain[first]) + "/parent",
                message,
            );
            report.error(problem.with_help("remove one `parent`"));
        }
    }
}

fn check_piece(element: &Element, path: &str, report: &mut Report) {
    let (piece, params) = (&element.piece, &element.params);
    if let Piece::Placeholder(name) = piece {
        let message =
            format!("this version cannot build `{name}`, and draws a magenta box in its place");
        return report.warning(Diagnostic::new(
            Code::UnsupportedPiece,
            format!("{path}/piece"),
            message,
        ));
    }
    let has_opening = params.opening != Opening::default();
    let uses: [(&str, bool, &[Piece]); 13] = [
        (
            "params/file",
            params.file.is_some(),
            &[Piece::Model, Piece::Scan],
        ),
        ("params/up", params.up.is_some(), &[Piece::Scan]),
        ("params/scale", params.scale.is_some(), &[Piece::Scan]),
        ("params/crop", params.crop.is_some(), &[Piece::Scan]),
        ("params/fit", params.fit.is_some(), &[Piece::Model]),
        ("params/axis", params.axis.is_some(), &[Piece::Cylinder]),
        (
            "params/innerDiameter",
            params.inner_diameter.is_some(),
            &[Piece::Ring],
        ),
        ("params/rivets", params.rivets.is_some(), &[Piece::Ring]),
        (
            "params/profile",
            params.profile.is_some(),
            &[Piece::Extrude],
        ),
        ("params/fitProfile", params.fit_profile, &[Piece::Extrude]),
        ("params/opening", has_opening, &[Piece::Panel]),
        (
            "params/openings",
            !params.openings.is_empty(),
            &[Piece::Panel],
        ),
        (
            "trim",
            element.trim.is_some(),
            &[Piece::Extrude, Piece::Ring, Piece::Panel],
        ),
    ];
    for (field, _, users) in uses
        .into_iter()
        .filter(|(_, given, users)| *given && !users.contains(piece))
    {
        let users: Vec<_> = users.iter().map(|user| format!("`{user}`")).collect();
        let message = format!(
            "`{piece}` has no use for `{}`",
            field.trim_start_matches("params/")
        );
        let problem = Diagnostic::new(Code::NoEffect, format!("{path}/{field}"), message);
        report.warning(problem.with_help(format!("it is for {}", users.join(", "))));
    }
    if report.is_repaired(&format!("{path}/params")) || report.is_repaired(&format!("{path}/sizeM"))
    {
        return;
    }
    let outer_m = element.size_m.0.truncate().max_element();
    match piece {
        Piece::Extrude if params.profile.is_none() => {
            let problem = Diagnostic::new(
                Code::MissingField,
                format!("{path}/params"),
                "`prim.extrude` needs `params.profile`",
            );
            report.error(
                problem.with_help(
                    "give its side view as SVG path data, such as \"M0 0 H0.5 V0.8 H0 Z\"",
                ),
            );
        }
        Piece::Model | Piece::Scan if params.file.is_none() => {
            let problem = Diagnostic::new(
                Code::MissingField,
                format!("{path}/params"),
                format!("`{piece}` needs `params.file`"),
            );
            report.error(problem.with_help("give a path from this document's folder"));
        }
        Piece::Scan => check_scan(element, path, report),
        Piece::Ring
            if params
                .inner_diameter
                .is_some_and(|inner_m| inner_m >= outer_m) =>
        {
            let message = format!("expected less than the ring's outer diameter, {outer_m}");
            report.error(Diagnostic::new(
                Code::InvalidValue,
                format!("{path}/params/innerDiameter"),
                message,
            ));
        }
        Piece::Panel => {
            let listed = params
                .openings
                .iter()
                .enumerate()
                .map(|(i, opening)| (format!("{path}/params/openings/{i}"), opening));
            let openings = has_opening
                .then(|| (format!("{path}/params"), &params.opening))
                .into_iter()
                .chain(listed);
            for (path, _) in openings.filter(|(_, opening)| opening.outline_m().is_none()) {
                let problem = Diagnostic::new(Code::MissingField, path, "this opening has no size");
                report.error(problem.with_help(
                    "a circle needs `openingDiameter`; a rect, `openingWidth` and `openingHeight`",
                ));
            }
        }
        _ => {}
    }
}

fn check_scan(element: &Element, path: &str, report: &mut Report) {
    let unused = [
        (
            "sizeM",
            element.size_m.0 != glam::Vec3::ONE,
            "size it with `params.scale`, and trim it with `params.crop`",
        ),
        (
            "emissive",
            element.emissive.share() > 0.0,
            "a scan always shows in the light that it was taken in",
        ),
        (
            "glass",
            element.glass.is_some(),
            "an `opacity` below 1 lets it be seen through",
        ),
        (
            "decals",
            !element.decals.is_empty(),
            "put them on a thin `prim.box` in front of it",
        ),
    ];
    for (key, _, help) in unused.into_iter().filter(|field| field.1) {
        let message = format!("`splat.file` has no use for `{key}`");
        report.warning(
            Diagnostic::new(Code::NoEffect, format!("{path}/{key}"), message).with_help(help),
        );
    }
    if element
        .params
        .crop
        .is_some_and(|crop| crop.min_m.0.cmpge(crop.max_m.0).any())
    {
        let message = "expected `minM` below `maxM` on every axis";
        report.error(Diagnostic::new(
            Code::InvalidValue,
            format!("{path}/params/crop"),
            message,
        ));
    }
}
