//! Advice for someone who has mistyped a name.

/// The most close matches that are offered, and the most names that are listed if no name is close.
const MAX_SUGGESTED: usize = 3;
const MAX_LISTED: usize = 40;

/// Longer names are compared by their start, since the cost of comparing grows as the square.
const COMPARED_CHARS: usize = 64;

/// The most edits by which a mistyped key differs from the key that was meant.
const MAX_SLIP_EDITS: usize = 2;

/// The work that an [`Adviser`] may do, in cells of the table that an edit distance fills. It comes
/// to about a tenth of a second.
const ADVICE_CELLS: usize = 30_000_000;
/// The fixed cost of comparing two names, in the same unit.
const CELLS_PER_COMPARISON: usize = 200;

/// Gives advice on the unknown names of one job, until it has done a fixed amount of work.
///
/// Each piece of advice compares a name with all that exist. A job can have thousands of both, and
/// must still be refused at once, so only its first mistakes get advice.
#[derive(Clone, Default)]
pub struct Adviser {
    spent_cells: usize,
}

impl Adviser {
    /// As [`suggest`]. `choices` is called only if there is to be advice.
    pub fn suggest<I>(&mut self, written: &str, choices: impl FnOnce() -> I) -> Option<String>
    where
        I: IntoIterator<Item: AsRef<str>>,
    {
        Some(suggest(written, self.afford(written, choices)?))
    }

    /// As [`did_you_mean`]. `choices` is called only if there may be advice.
    pub fn did_you_mean<I>(&mut self, written: &str, choices: impl FnOnce() -> I) -> Option<String>
    where
        I: IntoIterator<Item: AsRef<str>>,
    {
        did_you_mean(written, self.afford(written, choices)?)
    }

    /// Lists the choices and counts the work of comparing them, unless too much has been done.
    fn afford<I>(&mut self, written: &str, choices: impl FnOnce() -> I) -> Option<Vec<I::Item>>
    where
        I: IntoIterator<Item: AsRef<str>>,
    {
        if self.spent_cells >= ADVICE_CELLS {
            return None;
        }
        let choices = Vec::from_iter(choices());
        let compared = |name: &str| name.len().min(COMPARED_CHARS);
        for choice in &choices {
            let cells = compared(written) * compared(choice.as_ref());
            self.spent_cells += cells + CELLS_PER_COMPARISON;
        }
        Some(choices)
    }
}

/// The number of edits between two keys, if `written` is near enough to `known` to be a slip.
///
/// Two edits turn any very short word into any other, so at least half of the letters must remain.
pub(crate) fn slip_edits(written: &str, known: &str) -> Option<usize> {
    let written = simplified(written);
    let known = simplified(known);
    let written_letters = written.chars().count();
    if written_letters.abs_diff(known.len()) > MAX_SLIP_EDITS {
        return None;
    }
    let edits = strsim::osa_distance(&written, &known);
    let is_near = edits <= MAX_SLIP_EDITS && 2 * edits <= written_letters.max(known.len());
    is_near.then_some(edits)
}

/// Advice for someone who wrote `written` where one of `choices` belongs: the likely ones, or else
/// a list of them.
pub fn suggest<S: AsRef<str>>(written: &str, choices: impl IntoIterator<Item = S>) -> String {
    let choices: Vec<S> = choices.into_iter().collect();
    if choices.is_empty() {
        return "none is defined".into();
    }
    did_you_mean(written, &choices).unwrap_or_else(|| {
        let listed: Vec<_> = choices.iter().take(MAX_LISTED).map(quoted).collect();
        let more = if choices.len() > MAX_LISTED {
            ", …"
        } else {
            ""
        };
        format!("choose from {}{more}", listed.join(", "))
    })
}

/// Offers the choices that are nearest to `written`, if any is near enough to be a typo.
pub fn did_you_mean<S: AsRef<str>>(
    written: &str,
    choices: impl IntoIterator<Item = S>,
) -> Option<String> {
    let written = simplified(written);
    let near: Vec<(usize, S)> = choices
        .into_iter()
        .filter_map(|choice| Some((distance(&written, &simplified(choice.as_ref()))?, choice)))
        .collect();

    let min_distance = near.iter().map(|(distance, _)| *distance).min()?;
    let nearest: Vec<_> = near
        .iter()
        .filter(|(distance, _)| *distance == min_distance)
        .take(MAX_SUGGESTED)
        .map(|(_, choice)| quoted(choice))
        .collect();
    Some(format!("did you mean {}?", nearest.join(" or ")))
}

/// A name without its case and separators, so that `position_m` is the same as `positionM`.
fn simplified(name: &str) -> String {
    let letters = name.chars().take(COMPARED_CHARS);
    let kept: String = letters.filter(|letter| !"_- ".contains(*letter)).collect();
    kept.to_lowercase()
}

/// The edit distance between two names, capped at 2, or `None` if one is not a likely typo for the
/// other.
fn distance(written: &str, choice: &str) -> Option<usize> {
    const MIN_SUBSTRING_BYTES: usize = 3;
    let edits = strsim::osa_distance(written, choice);
    let is_misspelt = edits <= (written.len() / 3).max(1);
    // A unit or a prefix left off is as likely a typo as two wrong letters.
    let is_substring = written.len().min(choice.len()) >= MIN_SUBSTRING_BYTES
        && (choice.contains(written) || written.contains(choice));
    (is_misspelt || is_substring).then_some(edits.min(2))
}

fn quoted(name: &impl AsRef<str>) -> String {
    format!("`{}`", name.as_ref())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_is_within_two_edits_and_keeps_half_of_its_letters() {
        assert_eq!(slip_edits("widht", "width"), Some(1));
        assert_eq!(slip_edits("wdt", "width"), Some(2));
        assert_eq!(slip_edits("POSITION_M", "positionM"), Some(0));
        assert_eq!(slip_edits("di", "id"), Some(1));
        for (written, known) in [("wd", "width"), ("by", "id"), ("foo", "fps")] {
            assert_eq!(slip_edits(written, known), None, "{written}");
        }
    }

    #[test]
    fn advice_stops_once_its_work_is_done_and_the_choices_are_then_not_listed() {
        let mut adviser = Adviser::default();
        let enough = ADVICE_CELLS / CELLS_PER_COMPARISON;
        let first = adviser.suggest("b", || vec!["a"; enough]);
        assert!(first.is_some());
        let unlisted = || -> [&str; 0] { panic!("the choices were listed") };
        assert_eq!(adviser.suggest("b", unlisted), None);
    }

    #[test]
    fn suggests_slips_and_missing_units_but_not_strangers() {
        let keys = ["positionM", "sizeM", "color", "yawDeg"];
        assert_eq!(suggest("colour", keys), "did you mean `color`?");
        assert_eq!(suggest("yaw", keys), "did you mean `yawDeg`?");
        assert_eq!(suggest("position_m", keys), "did you mean `positionM`?");
        assert_eq!(
            suggest("flavor", keys),
            "choose from `positionM`, `sizeM`, `color`, `yawDeg`"
        );
    }
}
