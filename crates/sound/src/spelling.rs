//! Guesses lip sync from the spelling of a line that has no recording.
//!
//! Each letter becomes a *viseme*, or mouth shape, that is held for some *beats*: about two for a
//! vowel and one for a consonant. The visemes are Rhubarb Lip Sync's:
//!
//! | viseme | mouth | as in |
//! | --- | --- | --- |
//! | A | closed | M, B, P |
//! | B | teeth together | most consonants, "ee" |
//! | C | open | "eh" |
//! | D | wide open | "ah" |
//! | E | rounded | "aw" |
//! | F | puckered | "oo", W |
//! | G | teeth on the lower lip | F, V |
//! | H | tongue raised | L |
//! | X | at rest | a pause |

use reelwright_formats::lip_sync::MouthCue;
use reelwright_spec::doc::Viseme;
use unicode_normalization::UnicodeNormalization;

/// The length of a beat at a natural pace.
const BEAT_SEC: f64 = 0.052;
/// When a viseme repeats, the two holds merge, and the second's beats are divided by this.
const REPEAT_DIVISOR: f64 = 3.0;

/// Digits, and letters outside the English alphabet, take one of these.
const SYLLABLE_VISEMES: [Viseme; 4] = [Viseme::C, Viseme::B, Viseme::D, Viseme::E];

/// A line that has a length but no words cycles through these visemes, holding each for
/// `CHATTER_BEATS`.
const CHATTER_VISEMES: [Viseme; 8] = {
    use Viseme::{A, B, C, D, E, F};
    [B, D, C, A, E, B, C, F]
};
const CHATTER_BEATS: f64 = 2.0;

/// A mouth shape, and how long it is held.
#[derive(Clone, Copy)]
struct Hold {
    viseme: Viseme,
    beats: f64,
}

/// The mouth cues for `text`, ending at rest. They are stretched to `frames` if that is given.
///
/// The rules are for English, but any other letter still moves the mouth.
pub fn cues(text: &str, frames: Option<u32>, frames_per_sec: f32) -> Vec<MouthCue> {
    let mut holds = spell_out(text);
    if let Some(frames) = frames
        && holds.is_empty()
    {
        holds = chatter(f64::from(frames) / f64::from(frames_per_sec));
    }

    let total_beats: f64 = holds.iter().map(|hold| hold.beats).sum();
    let frames_per_beat = match frames {
        Some(frames) => f64::from(frames) / total_beats.max(1.0),
        None => BEAT_SEC * f64::from(frames_per_sec),
    };
    holds.push(Hold {
        viseme: Viseme::X,
        beats: 0.0,
    });

    let mut cues = Vec::with_capacity(holds.len());
    let mut end_beats = 0.0;
    for hold in holds {
        end_beats += hold.beats;
        cues.push(MouthCue {
            start_frames: (end_beats - hold.beats) * frames_per_beat,
            shape: hold.viseme,
        });
    }
    cues
}

/// The holds for a text, with repeated visemes merged and no pause at the end.
fn spell_out(text: &str) -> Vec<Hold> {
    let letters: Vec<char> = text.to_lowercase().nfc().collect();

    let mut holds: Vec<Hold> = Vec::new();
    for hold in (0..letters.len()).filter_map(|index| pronounce(&letters, index)) {
        match holds.last_mut() {
            Some(last) if last.viseme == hold.viseme => last.beats += hold.beats / REPEAT_DIVISOR,
            _ => holds.push(hold),
        }
    }
    holds.pop_if(|last| last.viseme == Viseme::X);
    holds
}

/// The hold for one letter of a lower-case text, or `None` if the letter is silent.
fn pronounce(letters: &[char], index: usize) -> Option<Hold> {
    use Viseme::{A, B, C, D, E, F, G, H, X};

    let letter_at = |offset: isize| {
        let neighbour = letters.get(index.wrapping_add_signed(offset));
        neighbour.copied().unwrap_or(' ')
    };
    // The E of "make" is silent, but that of "the" or "be" is the word's only vowel.
    let ends_long_word = !letter_at(1).is_alphabetic()
        && letter_at(-1).is_alphabetic()
        && letter_at(-3).is_alphabetic();

    // The first rule that matches the previous letter, this one and the next one applies.
    let (viseme, beats) = match (letter_at(-1), letters[index], letter_at(1)) {
        // A pair of vowels is sounded at its first letter.
        ('o', 'o' | 'u' | 'w', _) | ('e', 'e' | 'a', _) => return None,
        (_, 'h' | '\'' | '’', _) => return None,
        (_, 'e', _) if ends_long_word => return None,

        (_, 'o', 'o' | 'u' | 'w') | (_, 'u', _) => (F, 2.0),
        (_, 'e', 'e' | 'a') => (B, 2.0),
        (_, 'p', 'h') | (_, 'f' | 'v', _) => (G, 1.3),
        (_, 'm' | 'b' | 'p', _) => (A, 1.3),
        (_, 'a', _) => (D, 2.2),
        (_, 'e' | 'i' | 'y', _) => (C, 1.8),
        (_, 'o', _) => (E, 2.2),
        (_, 'w' | 'q', _) => (F, 1.2),
        (_, 'l', _) => (H, 1.2),
        (_, 'a'..='z', _) => (B, 1.0),

        (_, '.' | '!' | '?' | '…' | '。', _) => (X, 5.0),
        (_, ',' | ';' | ':' | '—' | '、', _) => (X, 3.0),

        // Adding the index makes a repeated character change the mouth too.
        (_, other, _) if other.is_alphanumeric() => {
            let choice = (other as usize + index) % SYLLABLE_VISEMES.len();
            (SYLLABLE_VISEMES[choice], 2.5)
        }
        _ => return None,
    };
    Some(Hold { viseme, beats })
}

/// Wordless talk that lasts at least `duration_sec` at a natural pace.
fn chatter(duration_sec: f64) -> Vec<Hold> {
    let count = (duration_sec / BEAT_SEC / CHATTER_BEATS).ceil() as usize;
    let visemes = CHATTER_VISEMES.into_iter().cycle().take(count);
    let hold = |viseme| Hold {
        viseme,
        beats: CHATTER_BEATS,
    };
    visemes.map(hold).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use Viseme::{A, B, C, D, F, X};

    fn visemes(cues: &[MouthCue]) -> Vec<Viseme> {
        cues.iter().map(|cue| cue.shape).collect()
    }

    #[test]
    fn text_is_spelt_out_and_fitted() {
        let cues = cues("My soup.", Some(20), 24.0);
        assert_eq!(visemes(&cues), [A, C, B, F, A, X]);
        assert!((cues[5].start_frames - 20.0).abs() < 1e-9);
    }

    #[test]
    fn a_final_e_is_silent_only_in_a_long_word() {
        assert_eq!(visemes(&cues("make", None, 24.0)), [A, D, B, X]);
        assert_eq!(visemes(&cues("be", None, 24.0)), [A, C, X]);
    }

    #[test]
    fn any_script_moves_the_mouth() {
        assert!(cues("こんにちは", None, 24.0).len() > 3);
    }

    #[test]
    fn a_line_with_no_words_chatters_only_if_it_has_a_length() {
        assert_eq!(visemes(&cues("", None, 24.0)), [X]);
        assert_eq!(visemes(&cues("", Some(6), 24.0)), [B, D, C, X]);
    }
}
