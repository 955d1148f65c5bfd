//! Advice for someone who has mistyped a name.

/// The most close matches that are offered, and the most names that are listed if no name is close.
const MAX_SUGGESTED: usize = 3;
const MAX_LISTED: usize = 40;

/// Longer names are compared by their start, since the cost of comparing grows as the square.
const COMPARED_CHARS: usize = 64;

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
    let edits = strsim::damerau_levenshtein(written, choice);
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
    use super::suggest;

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
