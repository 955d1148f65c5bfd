//! Divides a long subtitle into *parts* of about two rows, which are shown one after another.
//!
//! Of all the ways to divide it, the cheapest is taken. A part costs more the emptier it is, and
//! more if it ends in the middle of a sentence.

use reelwright_text::Word;
use reelwright_util::HeapBytes;

const ROWS_IN_PART: usize = 2;
/// A subtitle may have this many rows if its author broke every one of them.
const MAX_WRITTEN_ROWS: usize = 3;

/// The cost of one more part, and of ending one after a clause and after any other word. A part
/// that is wholly empty would cost 1 more.
const PART_COST: f32 = 0.2;
const CLAUSE_END_COST: f32 = 0.15;
const MID_CLAUSE_COST: f32 = 0.9;

const SENTENCE_ENDS: &str = ".!?…。！？؟।♪";
const CLAUSE_ENDS: &str = ",;:—–、，；：،";
const CLOSING_MARKS: [char; 8] = ['"', '\'', '”', '’', '»', ')', ']', '」'];

pub struct Parts {
    /// Each with the frame on which it appears, counted from the subtitle's first.
    timed: Vec<(u32, String)>,
}

impl Parts {
    /// Divides some words that are shown for `frames`, in rows of `width_em`. There are no more
    /// than `max_parts`, which is from 1 to `frames`, so a hurried subtitle has taller ones.
    pub fn new(words: &[Word], width_em: f32, frames: u32, max_parts: u32) -> Parts {
        let ends = part_ends(words, width_em, max_parts as usize);

        // Each part has one frame, and a share of the others by its number of letters.
        let letters_in = |words: &[Word]| -> u64 {
            let counts = words.iter().map(|word| word.text.chars().count() as u64);
            counts.sum()
        };
        let all_letters = letters_in(words).max(1);
        let spare_frames = u64::from(frames) - ends.len() as u64;
        let mut timed = Vec::new();
        let mut start = 0;
        let mut letters_before = 0;
        for end in ends {
            let part = &words[start..end];
            let frame = timed.len() as u64 + spare_frames * letters_before / all_letters;
            let text = String::from_iter(part.iter().map(|word| word.text.as_str()));
            timed.push((frame as u32, text.trim_end().to_owned()));
            letters_before += letters_in(part);
            start = end;
        }
        Parts { timed }
    }

    /// The part that shows this many frames after the subtitle's first.
    pub fn at(&self, frame: u32) -> &str {
        let begun = self.timed.partition_point(|&(start, _)| start <= frame);
        &self.timed[begun - 1].1
    }
}

impl HeapBytes for Parts {
    fn heap_bytes(&self) -> usize {
        let text_bytes: usize = self.timed.iter().map(|(_, text)| text.len()).sum();
        size_of_val(&self.timed[..]) + text_bytes
    }
}

/// The index of the word after each part.
fn part_ends(words: &[Word], width_em: f32, max_parts: usize) -> Vec<usize> {
    let all_rows = rows_after_each(words, width_em)
        .last()
        .map_or(0, |(rows, _)| rows);
    let written_rows = words.iter().filter(|word| ends_row(word)).count();
    let is_short = all_rows <= written_rows.clamp(ROWS_IN_PART, MAX_WRITTEN_ROWS);

    let mut max_rows = ROWS_IN_PART.max(all_rows.div_ceil(max_parts));
    while !is_short && max_rows < all_rows {
        let ends = cheapest_ends(words, width_em, max_rows);
        if ends.len() <= max_parts {
            return ends;
        }
        max_rows += max_rows.div_ceil(2);
    }
    vec![words.len()]
}

fn ends_row(word: &Word) -> bool {
    word.text.ends_with('\n')
}

/// As words are wrapped one by one, how many rows they have, and the width of the last.
fn rows_after_each(words: &[Word], width_em: f32) -> impl Iterator<Item = (usize, f32)> {
    let mut rows = 0;
    let mut filled_em = f32::INFINITY;
    words.iter().map(move |word| {
        if filled_em + word.width_em > width_em {
            rows += 1;
            filled_em = 0.0;
        }
        let last_row_em = filled_em + word.width_em;
        filled_em = if ends_row(word) {
            f32::INFINITY
        } else {
            last_row_em + word.space_em
        };
        (rows, last_row_em)
    })
}

/// The cheapest ends for parts of at most `max_rows`, by dynamic programming.
fn cheapest_ends(words: &[Word], width_em: f32, max_rows: usize) -> Vec<usize> {
    let end_costs = Vec::from_iter(words.iter().map(cost_of_ending_after));
    // For the words from each index on, the least cost, and where their first part then ends.
    let mut best = vec![(0.0, words.len()); words.len() + 1];
    for start in (0..words.len()).rev() {
        best[start].0 = f32::INFINITY;
        let wrapped = rows_after_each(&words[start..], width_em);
        let fitting = wrapped.take_while(|&(rows, _)| rows <= max_rows);
        for (end, (rows, last_row_em)) in (start + 1..).zip(fitting) {
            let filled_rows = (rows - 1) as f32 + (last_row_em / width_em).min(1.0);
            let emptiness = 1.0 - filled_rows / max_rows as f32;
            let cost = PART_COST + emptiness * emptiness + end_costs[end - 1] + best[end].0;
            if cost < best[start].0 {
                best[start] = (cost, end);
            }
        }
    }
    let next_end = |&end: &usize| (end < words.len()).then(|| best[end].1);
    std::iter::successors(Some(best[0].1), next_end).collect()
}

fn cost_of_ending_after(word: &Word) -> f32 {
    let bare = word.text.trim_end().trim_end_matches(CLOSING_MARKS);
    let ends_with = |marks: &str| bare.ends_with(|last| marks.contains(last));
    if ends_with(SENTENCE_ENDS) {
        0.0
    } else if ends_with(CLAUSE_ENDS) || ends_row(word) {
        CLAUSE_END_COST
    } else {
        MID_CLAUSE_COST
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_text::FontList;

    const LINE: &str = "We left before dawn. By noon the fog was so thick, we lost the kettle.";

    fn parts(text: &str, frames: u32, max_parts: u32) -> Vec<(u32, String)> {
        Parts::new(&FontList::bundled().words(text), 8.0, frames, max_parts).timed
    }

    #[test]
    fn a_long_line_is_divided_at_its_pauses_and_timed_by_its_letters() {
        let expected = [
            (0, "We left before dawn."),
            (21, "By noon the fog was so thick,"),
            (50, "we lost the kettle."),
        ];
        let expected = expected.map(|(frame, text)| (frame, text.to_owned()));
        assert_eq!(parts(LINE, 71, 9), expected);
    }

    #[test]
    fn a_hurried_line_has_taller_parts_and_loses_no_word() {
        for frames in 1..4 {
            let (starts, texts): (Vec<_>, Vec<_>) = parts(LINE, frames, frames).into_iter().unzip();
            assert!(starts.is_sorted_by(|one, next| one < next) && starts.len() <= frames as usize);
            assert_eq!(texts.join(" "), LINE);
        }
    }

    #[test]
    fn three_rows_that_were_written_so_stay_together() {
        assert_eq!(parts("One.\nTwo.\nThree.", 99, 9).len(), 1);
    }
}
