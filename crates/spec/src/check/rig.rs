//! Checks that the parts of a rig agree with one another, and that each has what its drawing needs.
//!
//! A *rig* holds the proportions, motion and artwork that characters share. It is checked after it
//! is merged over its base rig. A fault may therefore be in an inherited value, and is then
//! reported at the nearest value that is in the job's own text.

use crate::doc::GarmentKind;
use crate::doc::rig::{
    DetailKind, GarmentDesign, GarmentDetail, Hairstyle, Rig, RigBody, RigHead, Stride,
};
use crate::{Code, Diagnostic, Report, pointer};
use serde::Serialize;

/// How far a cross-section's skinning weights may be from adding up to 1.
const WEIGHT_TOLERANCE: f32 = 0.01;
/// The fewest points that make a line, and a filled outline.
const MIN_LINE_POINTS: usize = 2;
const MIN_OUTLINE_POINTS: usize = 3;

/// Checks a merged rig's body, head, gaits, hairstyles and garments.
pub fn rig(rig: &Rig, path: &str, report: &mut Report) {
    let mut place = Place {
        path: path.into(),
        report,
    };

    body(&rig.body, place.at("body"));
    head(&rig.head, place.at("head"));
    for (gait, style) in &rig.motion.gaits {
        stride(&style.stride, place.at("motion/gaits").entry(gait));
    }
    stride(&rig.motion.shuffle, place.at("motion/shuffle"));
    for (hair, style) in &rig.hair {
        hairstyle(style, place.at("hair").entry(hair));
    }
    for (kind, design) in &rig.wardrobe.garments {
        garment(*kind, design, place.at("wardrobe/garments").entry(kind));
    }
}

/// A value in the rig, and the report that takes its faults.
struct Place<'a> {
    path: String,
    report: &'a mut Report,
}

impl Place<'_> {
    /// The value at a path relative to this one.
    fn at(&mut self, relative: &str) -> Place<'_> {
        Place {
            path: format!("{}/{relative}", self.path),
            report: self.report,
        }
    }

    /// The entry of this map whose key is the JSON name of an enum variant.
    fn entry(mut self, key: &impl Serialize) -> Self {
        let word = serde_json::to_value(key).unwrap_or_default();
        self.path = pointer::child(&self.path, word.as_str().unwrap_or_default());
        self
    }

    /// Whether loading has already reported this value, or one inside it, and substituted a
    /// stand-in.
    fn overlaps_repair(&self) -> bool {
        self.report.overlaps_repair(&self.path)
    }

    fn require(self, is_met: bool, message: impl Into<String>) {
        if !is_met && !self.overlaps_repair() {
            let problem = Diagnostic::new(Code::InvalidValue, self.path, message);
            self.report.error(problem);
        }
    }

    fn require_points(self, count: usize, min_count: usize, what: &str) {
        let message = format!("{what} needs at least {min_count} points, and has {count}");
        self.require(count >= min_count, message);
    }

    /// Warns of a field of this object that is given, though nothing would use it.
    fn warn_if_unused(&mut self, field: &str, is_given: bool, is_used: bool, user: &str) {
        if is_given && !is_used {
            let message = format!("`{field}` changes nothing on {user}");
            let path = pointer::child(&self.path, field);
            self.report.no_effect(path, message);
        }
    }
}

/// Checks the `stations`, which are the heights of the trunk's cross-sections, and that each build
/// has a cross-section for every station.
fn body(body: &RigBody, mut place: Place) {
    let message = "the body's `waistAt` must not be above its `chestAt`";
    place
        .at("waistAt")
        .require(body.waist_at <= body.chest_at, message);
    if place.at("stations").overlaps_repair() {
        return;
    }

    let stations = &body.stations;
    let is_rising = stations.is_sorted_by(|lower, upper| lower.at < upper.at);
    let message = "each of the `stations` must be above the one before";
    place.at("stations").require(is_rising, message);
    let covers_trunk = stations[0].at <= 0.0 && stations[stations.len() - 1].at >= 1.0;
    let message = "the `stations` must reach from the hips at 0 to the neck at 1";
    place.at("stations").require(covers_trunk, message);
    for (index, station) in stations.iter().enumerate() {
        let total: f32 = station.weights.iter().sum();
        place.at(&format!("stations/{index}/weights")).require(
            (total - 1.0).abs() <= WEIGHT_TOLERANCE,
            format!("the weights add up to {total:.2}, and must add up to 1"),
        );
    }

    for (build, physique) in &body.builds {
        let mut build = place.at("builds").entry(build);
        let message = format!(
            "`{}` has {} rows of `trunk`, and needs one for each of the {} `stations`",
            last_key(&build.path),
            physique.trunk.len(),
            stations.len()
        );
        let is_complete = physique.trunk.len() == stations.len();
        build.at("trunk").require(is_complete, message);

        for (index, section) in physique.trunk.iter().enumerate() {
            build.at(&format!("trunk/{index}")).require(
                section.x > 0.0 && section.y > 0.0,
                "the half width and the half depth must be above 0",
            );
        }
    }
}

fn head(head: &RigHead, mut place: Place) {
    if place.at("sections").overlaps_repair() {
        return;
    }

    let sections = &head.sections;
    let is_rising = sections.is_sorted_by(|lower, upper| lower.height < upper.height);
    let message = "each of the `sections` must be above the one before";
    place.at("sections").require(is_rising, message);

    // The scalp is made from the upper sections alone, and the jaw from the lower.
    let lower_count = sections.iter().filter(|row| row.height < 0.0).count();
    place.at("sections").require(
        lower_count >= 2 && sections.len() - lower_count >= 2,
        "the head needs two `sections` below height 0, and two at or above it",
    );
    for (index, section) in sections.iter().enumerate() {
        place
            .at(&format!("sections/{index}"))
            .require(section.half_depth > 0.0, "the half depth must be above 0");
    }

    for (shape, half_widths) in &head.shapes {
        let shape = place.at("shapes").entry(shape);
        let message = format!(
            "the shape `{}` has {} widths, and needs one for each of the {} `sections`",
            last_key(&shape.path),
            half_widths.len(),
            sections.len()
        );
        shape.require(half_widths.len() == sections.len(), message);
    }
}

fn stride(stride: &Stride, mut place: Place) {
    let message = "the shortest step must come first";
    place.at("step").require(stride.step.is_sorted(), message);
}

fn hairstyle(style: &Hairstyle, mut place: Place) {
    if style.mass.is_empty() {
        let user = "hair that has no `mass`";
        let mut field = |key, is_given| place.warn_if_unused(key, is_given, false, user);
        field("hairline", !style.hairline.is_empty());
        field("tufts", !style.tufts.is_empty());
        field("tails", !style.tails.is_empty());
        field("curlRadius", style.curl_radius > 0.0);
        field("strands", !style.strands.is_empty());
    } else {
        let count = style.hairline.len();
        place
            .at("hairline")
            .require_points(count, MIN_LINE_POINTS, "the `hairline` of hair");
    }
}

fn garment(kind: GarmentKind, design: &GarmentDesign, mut place: Place) {
    let is_on_trunk = kind.is_on_trunk();
    let has_length = kind.has_legs() || kind.has_skirt();
    let has_details = is_on_trunk || kind.is_hat();
    let has_emblem = kind.is_top() || kind.is_hat();

    let name = last_key(&place.path).to_owned();
    let mut field = |key, is_given, is_used| place.warn_if_unused(key, is_given, is_used, &name);
    field("sleeves", design.sleeves.is_some(), kind.is_top());
    field("legs", design.legs.is_some(), has_length);
    field("pockets", design.pockets, has_details);
    field("span", design.span != [0.0; 2], is_on_trunk);
    field("thickness", design.thickness > 0.0, is_on_trunk);
    field("neckline", !design.neckline.is_empty(), is_on_trunk);
    field("opening", !design.opening.is_empty(), kind.is_top());
    field("details", !design.details.is_empty(), has_details);
    field("panels", !design.panels.is_empty(), is_on_trunk);
    field("solids", !design.solids.is_empty(), is_on_trunk);
    field("crown", !design.crown.is_empty(), kind.is_hat());
    field("brim", !design.brim.is_empty(), kind.is_hat());
    field("bobble", design.bobble.is_some(), kind.is_hat());
    field("edge", !design.edge.is_empty(), kind.is_hat());
    field("emblem", design.emblem.radius > 0.0, has_emblem);

    if is_on_trunk {
        span(design.span, place.at("span"));
    }
    for (key, half_outline) in [("neckline", &design.neckline), ("opening", &design.opening)] {
        if !half_outline.is_empty() {
            let count = half_outline.len();
            place
                .at(key)
                .require_points(count, MIN_OUTLINE_POINTS, "an outline");
        }
    }
    for (index, panel) in design.panels.iter().enumerate() {
        let points = place.at(&format!("panels/{index}/points"));
        points.require_points(panel.points.len(), MIN_OUTLINE_POINTS, "a panel");
    }
    for (index, solid) in design.solids.iter().enumerate() {
        let ellipsoids = place.at(&format!("solids/{index}/ellipsoids"));
        ellipsoids.require(
            !solid.ellipsoids.is_empty(),
            "a solid needs at least one ellipsoid",
        );
    }
    if kind.is_hat() {
        let message = "a hat needs at least one ellipsoid in its `crown`";
        place.at("crown").require(!design.crown.is_empty(), message);
        place
            .at("edge")
            .require_points(design.edge.len(), MIN_LINE_POINTS, "the `edge` of a hat");
    }
    for (index, item) in design.details.iter().enumerate() {
        detail(item, place.at(&format!("details/{index}")));
    }
}

fn detail(detail: &GarmentDetail, mut place: Place) {
    if place.overlaps_repair() {
        return;
    }

    let point_count = detail.points.len();
    let used_key = match detail.kind {
        DetailKind::Patch => {
            let points = place.at("points");
            points.require_points(point_count, MIN_OUTLINE_POINTS, "a patch");
            "points"
        }
        DetailKind::Seam | DetailKind::Fold => {
            let points = place.at("points");
            points.require_points(point_count, MIN_LINE_POINTS, "a seam or a fold");
            "points"
        }
        DetailKind::Buttons => {
            let message = "this kind of detail needs at least one of `buttons`";
            let has_buttons = !detail.buttons.is_empty();
            place.at("buttons").require(has_buttons, message);
            "buttons"
        }
        DetailKind::Band | DetailKind::Ribbing => {
            span(detail.span, place.at("span"));
            "span"
        }
    };

    for (key, is_given) in [
        ("points", point_count > 0),
        ("buttons", !detail.buttons.is_empty()),
        ("span", detail.span != [0.0; 2]),
    ] {
        place.warn_if_unused(key, is_given, key == used_key, "this kind of detail");
    }
}

fn span([lower, upper]: [f32; 2], place: Place) {
    let message = "`span` must go from a lower place to a higher one";
    place.require(lower < upper, message);
}

fn last_key(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::{JobFiles, Memory};
    use crate::load::{self, JobInput};
    use serde_json::{Value, json};

    /// The paths of the errors, and of the warnings, in a rig with these changes to the default.
    fn faults(mut changes: Value) -> (Vec<String>, Vec<String>) {
        changes["id"] = "mine".into();
        let mut report = Report::default();
        rig(&serde_json::from_value(changes).unwrap(), "", &mut report);

        let paths = |list: Vec<Diagnostic>| list.into_iter().map(|fault| fault.path).collect();
        let problems = report.problems();
        (paths(problems.errors), paths(problems.warnings))
    }

    #[test]
    fn the_librarys_rigs_load_as_a_jobs_own_with_no_faults() {
        for id in Rig::library_ids() {
            let text = json!({"documents": {"rigs": [format!("library:{id}")]}}).to_string();
            let input = JobInput::Text {
                text: &text,
                folder: "".as_ref(),
            };
            let mut report = Report::default();
            let written = load::job(input, &mut JobFiles::new(&Memory::default()), &mut report);
            let loaded = &written.unwrap().job.documents.rigs[0];
            rig(loaded, "/documents/rigs/0", &mut report);

            assert_eq!(report.problems().render(false), "");
            assert_eq!(json!(loaded), json!(Rig::library(id)));
        }
    }

    #[test]
    fn tables_must_have_a_row_for_each_cross_section() {
        let (errors, _) = faults(json!({
            "body": {"builds": {"slim": {"trunk": vec![[0.1, 0.1, 0.0]; 3]}}},
            "head": {"shapes": {"pear": [0.1, 0.4, 0.1]}},
        }));

        assert_eq!(errors, ["/body/builds/slim/trunk", "/head/shapes/pear"]);
    }

    #[test]
    fn a_range_must_run_upward() {
        let (errors, _) = faults(json!({"motion": {"gaits": {"run": {"step": [1.0, 0.5]}}}}));

        assert_eq!(errors, ["/motion/gaits/run/step"]);
    }

    #[test]
    fn a_hat_needs_a_crown_and_an_edge_and_has_no_use_for_sleeves() {
        let cap = json!({"crown": [], "edge": [], "sleeves": "long"});
        let (errors, warnings) = faults(json!({"wardrobe": {"garments": {"cap": cap}}}));

        let expected = ["crown", "edge"].map(|key| format!("/wardrobe/garments/cap/{key}"));
        assert_eq!(errors, expected);
        assert_eq!(warnings, ["/wardrobe/garments/cap/sleeves"]);
    }
}
