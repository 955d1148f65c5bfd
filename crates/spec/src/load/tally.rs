//! Counts what a job comes to once its includes are spread out, without building any of it.

use super::report::Report;
use super::source::{Json, Node, Source, read_text, resolve_path};
use crate::{Code, Diagnostic, limits};
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    bytes: u64,
    values: u64,
    elements: u64,
    includes: u64,
}

impl Tally {
    /// Skims JSON text. The error is the place at which it nests too deeply.
    pub fn of(text: &str) -> Result<Tally, usize> {
        let (mut tally, mut depth, mut at) = (
            Tally {
                bytes: text.len() as u64,
                values: 1,
                ..Tally::default()
            },
            0usize,
            0,
        );
        while let Some(rest) = text.as_bytes().get(at..).filter(|rest| !rest.is_empty()) {
            let past = |end: &str| {
                text[at + 2..]
                    .find(end)
                    .map_or(rest.len(), |length| length + 2 + end.len())
            };
            at += match rest {
                [b'"', inside @ ..] => {
                    let mut escaped = false;
                    let ends = |&byte: &u8| {
                        let is_plain = !escaped;
                        escaped = is_plain && byte == b'\\';
                        is_plain && byte == b'"'
                    };
                    tally.elements += u64::from(inside.starts_with(b"piece\""));
                    inside.iter().position(ends).unwrap_or(inside.len()) + 2
                }
                [b'/', b'/', ..] => past("\n"),
                [b'/', b'*', ..] => past("*/"),
                [b'[' | b'{', ..] if depth == limits::NESTING => return Err(at),
                [mark, ..] => {
                    depth = (depth + usize::from(b"[{".contains(mark)))
                        .saturating_sub(usize::from(b"]}".contains(mark)));
                    tally.values += u64::from(b"[{,".contains(mark));
                    1
                }
                [] => 1,
            };
        }
        Ok(tally)
    }

    fn add(&mut self, other: Tally) {
        (self.bytes, self.values) = (self.bytes + other.bytes, self.values + other.values);
        (self.elements, self.includes) = (self.elements + other.elements, self.includes + 1);
    }

    /// The limit that it is past, if there is one.
    pub fn excess(&self, path: &str) -> Option<Diagnostic> {
        let counts = [
            (self.bytes, limits::TEXT_BYTES, "bytes of text"),
            (self.values, limits::VALUES, "values"),
            (self.elements, limits::ELEMENTS, "elements"),
            (self.includes, limits::INCLUDES, "included documents"),
        ];
        let (count, limit, noun) = counts.into_iter().find(|(count, limit, _)| count > limit)?;
        let message = format!("this brings the job to {count} {noun}; the limit is {limit}");
        Some(
            Diagnostic::new(Code::TooLarge, path, message)
                .with_help("split the episode into several jobs"),
        )
    }
}

struct Counter {
    total: Tally,
    known: BTreeMap<std::path::PathBuf, Tally>,
}

type Outcome = Result<(), Box<Diagnostic>>;

impl Counter {
    /// A document that cannot be read counts for nothing here, and is reported when the job is read.
    fn add(&mut self, node: &Node, folder: &Path, shelf: &str, path: &str) -> Outcome {
        let Json::Text(written) = &node.json else {
            return Ok(());
        };
        let tally = match written.strip_prefix("library:") {
            Some(name) => reelwright_library::text(shelf, name)
                .and_then(|text| Tally::of(text).ok())
                .unwrap_or_default(),
            None => *self
                .known
                .entry(resolve_path(folder, written))
                .or_insert_with_key(|file| {
                    read_text(file, limits::TEXT_BYTES)
                        .ok()
                        .and_then(|text| Tally::of(&text).ok())
                        .unwrap_or_default()
                }),
        };
        self.total.add(tally);
        self.total
            .excess(path)
            .map_or(Ok(()), |problem| Err(problem.into()))
    }

    fn add_list(&mut self, parent: &Node, key: &str, folder: &Path, path: &str) -> Outcome {
        let Some(Json::Array(items)) = parent.child(key).map(|list| &list.json) else {
            return Ok(());
        };
        items.iter().enumerate().try_for_each(|(index, item)| {
            self.add(item, folder, key, &format!("{path}/{key}/{index}"))
        })
    }
}

pub(super) fn check(job: &Source, report: &mut Report) -> Outcome {
    const TIMELINE: &str = "/documents/timeline";
    let Some(documents) = job.root.child("documents") else {
        return Ok(());
    };
    let mut counter = Counter {
        total: Tally::of(&job.text).unwrap_or_default(),
        known: BTreeMap::new(),
    };
    for key in ["sets", "characters", "props", "gestures", "fx", "scripts"] {
        counter.add_list(documents, key, &job.folder, "/documents")?;
    }
    documents.child("style").map_or(Ok(()), |style| {
        counter.add(style, &job.folder, "styles", "/documents/style")
    })?;
    let Some(timeline) = documents.child("timeline") else {
        return Ok(());
    };
    counter.add(timeline, &job.folder, "timelines", TIMELINE)?;
    let Json::Text(written) = &timeline.json else {
        return counter.add_list(timeline, "scenes", &job.folder, TIMELINE);
    };
    let Ok(source) =
        Source::open(&resolve_path(&job.folder, written), TIMELINE).map(std::sync::Arc::new)
    else {
        return Ok(());
    };
    let counted = counter.add_list(&source.root, "scenes", &source.folder, TIMELINE);
    counted.inspect_err(|_| report.add_source(TIMELINE, source))
}

#[cfg(test)]
mod tests {
    use super::Tally;

    #[test]
    fn marks_in_texts_and_comments_are_not_counted() {
        let tally = Tally::of(r#"{"a[,\\": [1, "\",{"], /* [[, */ "piece": 2} // é,,"#).unwrap();
        assert_eq!((tally.values, tally.elements), (5, 1));
        assert_eq!(Tally::of(&"[".repeat(100)).err(), Some(64));
    }
}
