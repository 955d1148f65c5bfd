//! Lists of frames, such as `0-47x2,60`.

use std::fmt;
use std::str::FromStr;

/// Frames to render: `12`, `0-47` or `0..47` (both ends included), `0-47x2`, or several of them joined by commas.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrameList(Vec<Run>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Run {
    first: u32,
    last: u32,
    step: u32,
}

impl FrameList {
    /// Every frame from `first` to `last`.
    #[doc(hidden)]
    pub fn through(first: u32, last: u32) -> FrameList {
        FrameList(vec![Run {
            first,
            last,
            step: 1,
        }])
    }

    /// These frames, if there are any, in as few runs as their order allows.
    pub fn of(frames: impl IntoIterator<Item = u32>) -> Option<FrameList> {
        let mut runs: Vec<Run> = Vec::new();
        for frame in frames {
            match &mut runs[..] {
                [.., run] if run.last.checked_add(run.step) == Some(frame) => run.last = frame,
                // It takes three frames to make a step.
                [.., before, run]
                    if [&before, &run].map(|run| run.first == run.last) == [true; 2]
                        && before.first < run.first
                        && frame.checked_sub(run.first) == Some(run.first - before.first) =>
                {
                    (before.last, before.step) = (frame, frame - run.first);
                    runs.pop();
                }
                _ => runs.push(Run {
                    first: frame,
                    last: frame,
                    step: 1,
                }),
            }
        }
        (!runs.is_empty()).then_some(FrameList(runs))
    }

    /// Its frames if an episode could have them all, and otherwise just the last, for the error to name.
    pub(crate) fn within_limit(&self) -> Vec<u32> {
        if self.last() > crate::limits::MAX_FRAME {
            vec![self.last()]
        } else {
            self.to_vec()
        }
    }

    /// The highest frame in the list.
    pub fn last(&self) -> u32 {
        self.0
            .iter()
            .map(|run| run.last - (run.last - run.first) % run.step)
            .max()
            .unwrap_or(0)
    }

    /// The frames in rising order, each once.
    pub fn to_vec(&self) -> Vec<u32> {
        let mut runs = self.0.clone();
        // A list may name the same run any number of times.
        runs.sort_by_key(|run| (run.first, run.last, run.step));
        runs.dedup();
        let mut frames = std::collections::BTreeSet::new();
        runs.iter()
            .for_each(|run| frames.extend((run.first..=run.last).step_by(run.step as usize)));
        frames.into_iter().collect()
    }
}

impl FromStr for FrameList {
    type Err = String;

    fn from_str(text: &str) -> Result<FrameList, String> {
        text.split(',')
            .map(|run| parse_run(run.trim()))
            .collect::<Result<_, _>>()
            .map(FrameList)
    }
}

fn parse_run(text: &str) -> Result<Run, String> {
    if text.contains(':') {
        let fix = text.replace(':', "x");
        return Err(format!(
            "`{text}` means different frames to different farm engines; for a step, write `{fix}`"
        ));
    }
    let number = |part: &str| {
        part.trim()
            .trim_end_matches(".0")
            .parse::<u32>()
            .map_err(|_| {
                format!("`{text}` is not a frame list such as `12`, `0-47` or `0-47x2,60`")
            })
    };
    let (range, step) = text.split_once(['x', 'X']).unwrap_or((text, "1"));
    let (first, last) = range
        .split_once("..")
        .or_else(|| range.split_once('-'))
        .unwrap_or((range, range));
    match (number(first)?, number(last)?, number(step)?) {
        (_, _, 0) => Err(format!("`{text}` has a step of 0; the least is 1")),
        (first, last, _) if last < first => {
            Err(format!("`{text}` runs backwards; write `{last}-{first}`"))
        }
        (first, last, step) => Ok(Run { first, last, step }),
    }
}

impl fmt::Display for FrameList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let runs = self.0.iter().map(|&Run { first, last, step }| match step {
            _ if first == last => first.to_string(),
            1 => format!("{first}-{last}"),
            _ => format!("{first}-{last}x{step}"),
        });
        f.write_str(&runs.collect::<Vec<_>>().join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::FrameList;

    #[test]
    fn reads_every_form() {
        let list: FrameList = "12, 0-2,2..4,20-25x2".parse().unwrap();
        assert_eq!(
            (list.to_vec(), list.last()),
            (vec![0, 1, 2, 3, 4, 12, 20, 22, 24], 24)
        );
    }

    #[test]
    fn frames_are_written_in_runs_that_read_back() {
        let frames = vec![0, 1, 2, 5, 10, 15, 20, 21, 30, 31];
        let written = FrameList::of(frames.clone()).unwrap().to_string();
        assert_eq!(
            (
                written.as_str(),
                written.parse::<FrameList>().unwrap().to_vec()
            ),
            ("0-2,5-20x5,21,30-31", frames)
        );
    }

    #[test]
    fn refuses_what_is_ambiguous_or_empty() {
        assert!(
            "0-47:2"
                .parse::<FrameList>()
                .unwrap_err()
                .contains("`0-47x2`")
        );
        for bad in ["", "5-1", "0-9x0", "-3", "1,,2", "1.5"] {
            assert!(bad.parse::<FrameList>().is_err(), "{bad}");
        }
    }
}
