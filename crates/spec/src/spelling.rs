//! Mouth shapes for a line that has only its text.

use crate::doc::Viseme;
use crate::lip_sync::MouthCue;

/// The time that one beat of spelt-out text takes. A vowel is two beats and a consonant one.
const BEAT_SEC: f64 = 0.052;

/// Cues guessed from spelling, fitted to `frames` if that is given. The rules are for English; a letter that they do
/// not know still moves the mouth.
pub fn cues(text: &str, frames: Option<u32>, frames_per_sec: f32) -> Vec<MouthCue> {
    use Viseme::*;
    let letters: Vec<char> = text.to_lowercase().chars().collect();
    let mut sounds: Vec<(Viseme, f64)> = Vec::new();
    for (index, &letter) in letters.iter().enumerate() {
        let near = |offset: isize| {
            letters
                .get(index.wrapping_add_signed(offset))
                .copied()
                .unwrap_or(' ')
        };
        let sound = match (near(-1), letter, near(1)) {
            ('o', 'o' | 'u' | 'w', _) | ('e', 'e' | 'a', _) | (_, 'h' | '\'' | '’', _) => {
                continue;
            }
            (_, 'e', after)
                if !after.is_alphabetic()
                    && near(-1).is_alphabetic()
                    && near(-3).is_alphabetic() =>
            {
                continue;
            }
            (_, 'o', 'o' | 'u' | 'w') | (_, 'u', _) => (F, 2.0),
            (_, 'e', 'e' | 'a') => (B, 2.0),
            (_, 'p', 'h') | (_, 'f' | 'v', _) => (G, 1.3),
            (_, 'm' | 'b' | 'p', _) => (A, 1.3),
            (_, 'a', _) => (D, 2.2),
            (_, 'e' | 'i' | 'y', _) => (C, 1.8),
            (_, 'o', _) => (E, 2.2),
            (_, 'w' | 'q', _) => (F, 1.2),
            (_, 'l', _) => (H, 1.2),
            (_, '.' | '!' | '?' | '…' | '。', _) => (X, 5.0),
            (_, ',' | ';' | ':' | '—' | '、', _) => (X, 3.0),
            (_, 'a'..='z', _) => (B, 1.0),
            (_, other, _) if other.is_alphanumeric() => {
                ([C, B, D, E][(other as usize + index) % 4], 2.5)
            }
            _ => continue,
        };
        match sounds.last_mut() {
            Some(last) if last.0 == sound.0 => last.1 += sound.1 / 3.0,
            _ => sounds.push(sound),
        }
    }
    sounds.pop_if(|last| last.0 == X);
    if let (true, Some(frames)) = (sounds.is_empty(), frames) {
        // A line with a length and no words is chatter.
        let beats =
            (f64::from(frames) / f64::from(frames_per_sec) / BEAT_SEC / 2.0).ceil() as usize;
        sounds.extend(
            [B, D, C, A, E, B, C, F]
                .into_iter()
                .cycle()
                .take(beats)
                .map(|shape| (shape, 2.0)),
        );
    }
    let beats: f64 = sounds.iter().map(|sound| sound.1).sum();
    let frames_per_beat = frames.map_or(BEAT_SEC * f64::from(frames_per_sec), |frames| {
        f64::from(frames) / beats.max(1.0)
    });
    let mut elapsed = 0.0;
    let cue = |(shape, beats): (Viseme, f64)| {
        elapsed += beats;
        MouthCue {
            start_frames: (elapsed - beats) * frames_per_beat,
            shape,
        }
    };
    sounds.into_iter().chain([(X, 0.0)]).map(cue).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use Viseme::*;

    #[test]
    fn text_is_spelt_out_and_fitted() {
        let cues = cues("My soup.", Some(20), 24.0);
        assert_eq!(
            cues.iter().map(|cue| cue.shape).collect::<Vec<_>>(),
            [A, C, B, F, A, X]
        );
        assert!((cues[5].start_frames - 20.0).abs() < 1e-9);
    }

    #[test]
    fn any_script_moves_the_mouth() {
        assert!(cues("こんにちは", None, 24.0).len() > 3);
    }
}
