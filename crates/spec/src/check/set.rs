//! Checks a set's own fields: its floor plan, its ceiling and its lights' directions.

use crate::doc::{LightingPreset, Set};
use crate::{Code, Diagnostic, Report};

/// Checks everything in a set except its elements (its shapes), since scripts may still add
/// elements.
pub fn set(set: &Set, path: &str, report: &mut Report) {
    let bounds_path = format!("{path}/bounds");
    if let Some(bounds) = &set.bounds
        && (bounds.min_x >= bounds.max_x || bounds.min_z >= bounds.max_z)
        && !report.overlaps_repair(&bounds_path)
    {
        let message = "expected `minX` below `maxX`, and `minZ` below `maxZ`";
        report.error(Diagnostic::new(Code::InvalidValue, bounds_path, message));
    }
    if set.ceiling_m.is_some() && !set.is_interior() {
        report.no_effect(format!("{path}/ceilingM"), "an exterior set has no ceiling");
    }
    for (index, preset) in set.lighting.iter().enumerate() {
        check_directions(preset, &format!("{path}/lighting/{index}"), report);
    }
}

fn check_directions(preset: &LightingPreset, path: &str, report: &mut Report) {
    let directions = [
        ("key", Some(preset.key.direction)),
        ("fill", preset.fill.as_ref().and_then(|fill| fill.direction)),
        ("rim", preset.rim.direction),
    ];
    for (light, direction) in directions {
        if direction.is_some_and(|direction| direction.0.try_normalize().is_none()) {
            let path = format!("{path}/{light}/direction");
            let problem = Diagnostic::new(Code::InvalidValue, path, "this direction has no length");
            let help = "give the way the light travels, such as [0.4, -0.7, -0.6]";
            report.error(problem.with_help(help));
        }
    }
}
