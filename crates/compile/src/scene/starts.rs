//! Checks the start frames of an episode's scenes, or of a scene's shots: the first must start with
//! the whole, and no two may be equal.

use reelwright_spec::{Code, Diagnostic, Report};
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Copy)]
pub(super) enum Parts {
    ScenesOfEpisode,
    ShotsOfScene,
}

/// Returns whether all `starts` are known and distinct. `frames` is the range that the parts must
/// cover, and `path` is the JSON Pointer of their list.
pub(super) fn check(
    parts: Parts,
    starts: &[u32],
    frames: Range<u32>,
    path: &str,
    report: &mut Report,
) -> bool {
    let (part, whole) = match parts {
        Parts::ScenesOfEpisode => ("scene", "episode"),
        Parts::ShotsOfScene => ("shot", "scene"),
    };
    let path_of = |index: usize| format!("{path}/{index}/startFrame");
    if (0..starts.len()).any(|index| report.is_within_repair(&path_of(index))) {
        return false;
    }

    let mut first_part_at = BTreeMap::new();
    for (index, &start) in starts.iter().enumerate() {
        let first = *first_part_at.entry(start).or_insert(index);
        if first != index {
            let message = format!("{part} {first} of this list already starts on frame {start}");
            let problem = Diagnostic::new(Code::Duplicate, path_of(index), message);
            report.error(problem.with_help("give each its own `startFrame`"));
        } else if start >= frames.end {
            let message = format!(
                "this {part} is never shown: the {whole} ends on frame {}",
                frames.end - 1
            );
            report.no_effect(path_of(index), message);
        }
    }

    if let Some((&start, &index)) = first_part_at.first_key_value()
        && start != frames.start
    {
        let message = format!(
            "the first {part} starts on frame {start}, but the {whole} on frame {}",
            frames.start
        );
        let help = format!(
            "write {}; frames count from 0 over the whole episode",
            frames.start
        );
        report.error(Diagnostic::new(Code::InvalidValue, path_of(index), message).with_help(help));
    }
    first_part_at.len() == starts.len()
}
