//! Lists of frames, such as `0-47x2,60`.

use crate::limits::MAX_FRAME;
use crate::parse_error::ParseError;
use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

/// Frames to render, written as runs joined by commas.
///
/// A run is one frame, `12`; a range with both ends included, `0-47` or `0..47`; or a range with a
/// step, `0-47x2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrameList(Vec<Run>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
                // Two lone frames and this one become a run, if they are evenly spaced.
                [.., first, second] if are_evenly_spaced(*first, *second, frame) => {
                    first.step = frame - second.first;
                    first.last = frame;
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

    /// The frames in rising order. If the highest is over [`MAX_FRAME`], returns only that frame,
    /// for the caller's error to name, since listing them all could exhaust memory.
    pub(crate) fn within_limit(&self) -> Vec<u32> {
        if self.last() > MAX_FRAME {
            vec![self.last()]
        } else {
            self.to_vec()
        }
    }

    /// The highest frame in the list.
    pub fn last(&self) -> u32 {
        // A run's step may carry it past its written end.
        let last_of = |run: &Run| run.last - (run.last - run.first) % run.step;
        self.0.iter().map(last_of).max().unwrap_or(0)
    }

    /// The frames in rising order, each once.
    pub fn to_vec(&self) -> Vec<u32> {
        // A list may name one long run any number of times.
        let different_runs: BTreeSet<_> = self.0.iter().collect();
        let mut frames = BTreeSet::new();
        for run in different_runs {
            frames.extend((run.first..=run.last).step_by(run.step as usize));
        }
        frames.into_iter().collect()
    }
}

fn are_evenly_spaced(first: Run, second: Run, third_frame: u32) -> bool {
    let are_lone_frames = first.first == first.last && second.first == second.last;
    are_lone_frames
        && first.first < second.first
        && third_frame.checked_sub(second.first) == Some(second.first - first.first)
}

impl FromStr for FrameList {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<FrameList, ParseError> {
        let runs = text.split(',').map(|run| parse_run(run.trim()));
        Ok(FrameList(runs.collect::<Result<_, _>>()?))
    }
}

fn parse_run(text: &str) -> Result<Run, ParseError> {
    let error = |fault: &str| ParseError::new(format!("`{text}` {fault}"));
    if text.contains(':') {
        let fix = text.replace(':', "x");
        return Err(error(&format!(
            "means different frames to different farm engines; for a step, write `{fix}`"
        )));
    }

    let (range, step) = text.split_once(['x', 'X']).unwrap_or((text, "1"));
    let (first, last) = range
        .split_once("..")
        .or_else(|| range.split_once('-'))
        .unwrap_or((range, range));
    let number = |part: &str| {
        let parsed = part.trim().trim_end_matches(".0").parse::<u32>();
        parsed.map_err(|_| error("is not a frame list such as `12`, `0-47` or `0-47x2,60`"))
    };
    let run = Run {
        first: number(first)?,
        last: number(last)?,
        step: number(step)?,
    };

    if run.step == 0 {
        return Err(error("has a step of 0; the least is 1"));
    }
    if run.last < run.first {
        return Err(error(&format!(
            "runs backwards; write `{}-{}`",
            run.last, run.first
        )));
    }
    Ok(run)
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
                .to_string()
                .contains("`0-47x2`")
        );
        for bad in ["", "5-1", "0-9x0", "-3", "1,,2", "1.5"] {
            assert!(bad.parse::<FrameList>().is_err(), "{bad}");
        }
    }
}
