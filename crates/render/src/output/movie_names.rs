//! Names the movie of a part of an episode, so that it replaces neither the movie of the whole nor
//! that of another part.

use reelwright_compile::Show;
use reelwright_spec::MovieName;
use reelwright_util::Digester;
use std::ops::Range;

/// How many hexadecimal digits tell apart two lists of frames that have the same ends.
const DIGEST_DIGITS: usize = 8;

/// The names of the movie of the show's frames, and of its captions.
pub fn of_run(movie: &MovieName, show: &Show) -> [String; 2] {
    movie.files(&suffix(&show.frames(), show.duration_frames))
}

/// Whether `name` is that of `movie` or of its captions, for the whole episode or for any part.
pub fn is_file_of(movie: &MovieName, name: &str) -> bool {
    movie.files("").iter().any(|whole| {
        let (stem, ending) = whole.split_at(whole.rfind('.').unwrap_or_default());
        let added = name
            .strip_prefix(stem)
            .and_then(|rest| rest.strip_suffix(ending));
        added.is_some_and(is_suffix)
    })
}

/// Whether [`suffix`] could have made this text.
fn is_suffix(text: &str) -> bool {
    let is_range = |range: &str| {
        let ends = range.split_once('-');
        ends.is_some_and(|(first, last)| first.parse::<u32>().and(last.parse::<u32>()).is_ok())
    };
    match text.split('_').collect::<Vec<_>>()[..] {
        [""] => true,
        ["", range] => is_range(range),
        ["", range, digest] => is_range(range) && digest.len() == DIGEST_DIGITS,
        _ => false,
    }
}

/// What is added to the stem of the movie's name. `frames` must be in rising order.
///
/// It is empty for the whole episode, `_10-19` for a range, and for example `_10-19_5f3a09c1` for
/// frames with gaps.
fn suffix(frames: &[u32], duration_frames: u32) -> String {
    let ([first, .., last] | [first @ last]) = frames else {
        return String::new();
    };
    if frames.len() == duration_frames as usize {
        return String::new();
    }
    if gapless_ranges(frames).len() == 1 {
        return format!("_{first}-{last}");
    }

    let mut digester = Digester::sha256();
    digester.list(frames);
    let digest = digester.finish().to_string();
    format!("_{first}-{last}_{}", &digest[..DIGEST_DIGITS])
}

/// Splits rising frames at their gaps.
pub fn gapless_ranges(frames: &[u32]) -> Vec<Range<u32>> {
    frames
        .chunk_by(|&frame, &next| frame + 1 == next)
        .map(|run| run[0]..run[run.len() - 1] + 1)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_of_an_episode_has_a_name_of_its_own() {
        assert_eq!(suffix(&[0, 1, 2, 3], 4), "");
        assert_eq!(suffix(&[1, 2], 4), "_1-2");
        assert_eq!(suffix(&[2], 4), "_2-2");

        let gapped = suffix(&[0, 1, 3], 4);
        assert!(gapped.starts_with("_0-3_"));
        assert_ne!(gapped, suffix(&[0, 2, 3], 4));
    }

    #[test]
    fn a_movie_knows_its_parts_from_other_movies() {
        let movie = "ep.mkv".parse().unwrap();
        for name in ["ep.mkv", "ep.vtt", "ep_1-2.mkv", "ep_0-3_5f3a09c1.vtt"] {
            assert!(is_file_of(&movie, name), "{name}");
        }
        for name in ["ep.mp4", "ep2.mkv", "ep_2.mkv", "ep_1-2_final.mkv"] {
            assert!(!is_file_of(&movie, name), "{name}");
        }
    }
}
