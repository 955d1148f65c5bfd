//! Checks the limits on geometry that multiplies as it is built: an outline that crosses itself,
//! and decals that are cut to the triangles of a model.

use crate::assets::ElementList;
use reelwright_spec::{Code, Diagnostic, Report, limits};
use reelwright_stage::{Assets, count_crossings, triangles_under_decals};
use std::collections::BTreeSet;

/// Checks the elements of one set or prop, whose files are in `assets`.
pub(super) fn check(list: ElementList, assets: &Assets, report: &mut Report) {
    if let Some(problem) = tangled_profile(list).or_else(|| costly_decal(list, assets)) {
        report.error(problem);
    }
}

fn tangled_profile(list: ElementList) -> Option<Diagnostic> {
    let limit = limits::PROFILE_CROSSINGS;
    let mut counted = BTreeSet::new();
    let mut crossings = 0;
    for (element, path) in list.with_paths() {
        let profile = element.params.profile.as_ref();
        let Some(profile) = profile.filter(|profile| counted.insert(profile.as_str())) else {
            continue;
        };
        crossings += count_crossings(profile.outlines(), limit - crossings);
        if crossings > limit {
            let message = format!("outlines cross here more often than the limit of {limit}");
            let problem =
                Diagnostic::new(Code::TooLarge, format!("{path}/params/profile"), message);
            return Some(problem.with_help("unite the path's shapes, in the program that drew it"));
        }
    }
    None
}

fn costly_decal(list: ElementList, assets: &Assets) -> Option<Diagnostic> {
    let limit = limits::DECAL_TRIANGLES;
    let mut triangles = 0;
    for (index, (element, path)) in list.with_paths().enumerate() {
        triangles += triangles_under_decals(element, index, assets);
        if triangles > limit {
            let message =
                format!("this comes to {triangles} triangles under decals; the limit is {limit}");
            let problem = Diagnostic::new(Code::TooLarge, format!("{path}/decals"), message);
            return Some(problem.with_help("use fewer or smaller decals, or decimate the model"));
        }
    }
    None
}
