//! From cue files and text to the mouth on each drawing.
//!
//! A *viseme* is a mouth shape, lettered as by the Rhubarb lip sync tool: `A` is the closed lips of
//! m, b and p, `C` and `D` are open vowels, `F` is puckered, and `X` is at rest. A *drawing* is a
//! pose that is held for one or more frames.

use crate::support::{actor, load, seeded, studio};
use proptest::prelude::*;
use reelwright_formats::lip_sync::MouthCue;
use reelwright_motion::plan::shape_per_drawing;
use reelwright_spec::doc::Viseme::{A, C, D, F, X};
use serde_json::json;
use std::collections::BTreeSet;

#[test]
fn a_cue_file_starts_with_its_line_and_sets_its_length() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "0.00\tA\n0.25\tD\n0.50\tF\n0.75\tX\n").unwrap();
    let line = json!({"startFrame": 10, "lipSync": file.path()});
    let player = load(&studio(json!([{"id": "plain", "speech": [line]}])));

    let states = [9, 10, 15, 16, 22, 27, 28].map(|frame| actor(&player, 0, frame).0);

    let visemes = states.each_ref().map(|state| state.viseme);
    let is_speaking = states.each_ref().map(|state| state.speaking);
    assert_eq!(visemes, [X, A, A, D, F, F, X]);
    assert_eq!(is_speaking, [false, true, true, true, true, true, false]);
}

#[test]
fn text_alone_moves_the_mouth_and_marks_stresses() {
    let line = json!({"startFrame": 0, "frames": 48, "text": "Maybe follow my cooking, Bob!"});
    let player = load(&studio(json!([{"id": "plain", "speech": [line]}])));

    let states: Vec<_> = (0..48).map(|frame| actor(&player, 0, frame).0).collect();

    let visemes: BTreeSet<_> = states.iter().map(|state| state.viseme).collect();
    assert!(visemes.len() >= 7, "{visemes:?}");
    assert_eq!(states[0].viseme, A);
    let stresses = states
        .iter()
        .filter(|state| state.speaking_intensity == 1.0);
    // The line is one phrase, and so has one accent.
    assert_eq!(stresses.count(), 1);
}

/// The cues for a run of syllables such as "ema". Each is given as the lengths in frames of its
/// first vowel, its closed lips and its last vowel.
fn cues_for(syllables: &[(f64, f64, f64)]) -> Vec<MouthCue> {
    let mut cues = Vec::new();
    let mut start_frames = 0.0;
    for &(lead, closure, vowel) in syllables {
        for (shape, length_frames) in [(C, lead), (A, closure), (D, vowel)] {
            cues.push(MouthCue {
                start_frames,
                shape,
            });
            start_frames += length_frames;
        }
    }
    cues.push(MouthCue {
        start_frames,
        shape: X,
    });
    cues
}

proptest! {
    #![proptest_config(seeded(200))]

    /// Each closure, however brief, is followed by a sound long enough to spare a drawing.
    #[test]
    fn no_closure_is_dropped(
        syllables in prop::collection::vec((0.1..3.0, 0.1..3.0, 4.0..7.0), 1..12),
        first_drawing_frames in -1.0..=0.0,
    ) {
        let mut shown = shape_per_drawing(&cues_for(&syllables), first_drawing_frames, 2, 100);

        shown.dedup();
        let closures = shown.iter().filter(|shape| **shape == A).count();
        prop_assert_eq!(closures, syllables.len());
    }
}
