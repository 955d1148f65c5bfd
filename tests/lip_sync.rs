//! From cue files and text to the mouth on each drawing.

use crate::support::*;
use proptest::prelude::*;

use reelwright_motion::plan::shape_per_drawing;
use reelwright_spec::doc::Viseme::{self, *};
use reelwright_formats::lip_sync::MouthCue;
use serde_json::json;

#[test]
fn a_cue_file_starts_with_its_line_and_sets_its_length() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "0.00\tA\n0.25\tD\n0.50\tF\n0.75\tX\n").unwrap();
    let player = load(&studio(
        json!([{"id": "plain", "speech": [{"startFrame": 10, "lipSync": file.path()}]}]),
    ));
    let states = [9, 10, 15, 16, 22, 27, 28].map(|frame| actor(&player, 0, frame).0);
    assert_eq!(
        states.each_ref().map(|state| state.viseme),
        [X, A, A, D, F, F, X]
    );
    assert_eq!(
        states.map(|state| state.speaking),
        [false, true, true, true, true, true, false]
    );
}

#[test]
fn text_alone_moves_the_mouth_and_marks_stresses() {
    let player = load(&studio(
        json!([{"id": "plain", "speech": [{"startFrame": 0, "frames": 48, "text": "Maybe follow my cooking, Bob!"}]}]),
    ));
    let states: Vec<_> = (0..48).map(|frame| actor(&player, 0, frame).0).collect();
    let shapes: std::collections::BTreeSet<_> = states.iter().map(|state| state.viseme).collect();
    assert!(shapes.len() >= 7 && states[0].viseme == A, "{shapes:?}");
    assert!(
        (2..=4).contains(
            &states
                .iter()
                .filter(|state| state.speaking_intensity == 1.0)
                .count()
        )
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    /// Each closure, however brief, is followed by a sound long enough to spare a drawing.
    #[test]
    fn no_closure_is_dropped(syllables in prop::collection::vec((0.1..3.0, 0.1..3.0, 4.0..7.0), 1..12), from in -1.0..=0.0) {
        let rows = syllables.iter().flat_map(|&(lead, closure, vowel)| [(C, lead), (A, closure), (D, vowel)]).chain([(X, 0.0)]);
        let cue = |elapsed: &mut f64, (shape, length): (Viseme, f64)| {
            Some(MouthCue { start_frames: std::mem::replace(elapsed, *elapsed + length), shape })
        };
        let cues: Vec<_> = rows.scan(0.0, cue).collect();
        let mut shown = shape_per_drawing(&cues, from, 2, 100);
        shown.dedup();
        prop_assert_eq!(shown.iter().filter(|shape| **shape == A).count(), syllables.len());
    }
}
