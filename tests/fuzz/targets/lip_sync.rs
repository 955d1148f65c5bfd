//! Parses a lip-sync file: Rhubarb's TSV, JSON or XML, or Papagayo's DAT.

use crate::target::{Target, accepted, texts};
use reelwright_formats::lip_sync;
use reelwright_util::FrameRate;

pub(super) const TARGET: Target = Target {
    name: "lip_sync",
    run,
    seeds,
    keywords: r#"MohoSwitch1 MBP etc AI WQ FV rest "mouthCues" "metadata" "start" "end" "value"
        <rhubarbResult> <mouthCue </mouthCue> <![CDATA[ ]]> <!-- --> <!DOCTYPE <? ?> &#10; \ud83c
        /* */ //"#,
    mutation: None,
};

const RATE: FrameRate = FrameRate {
    frames: 24,
    seconds: 1,
};

fn run(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let Some(cues) = accepted(lip_sync::parse("cues", &text, RATE, RATE)) else {
        return false;
    };

    assert!(cues.iter().all(|cue| cue.start_frames.is_finite()));
    assert!(cues.is_sorted_by(|first, second| first.start_frames < second.start_frames));
    true
}

fn seeds() -> Vec<Vec<u8>> {
    texts(&[
        "0.00\tX\n0.05\tD\n0.27\tC\n1.5\tX\n",
        "time;shape\r\n0,00;a\r\n\r\n\"0,20\",\"e\"\r\n4.10,x",
        "MohoSwitch1\n-1 rest\n0 MBP\n42 E\n3 O\n",
        r#"{"metadata": {"duration": 1}, "mouthCues": [{"start": 0, "end": 0.3, "value": "A"},
            {"start": "0.20", "end": "4.10", "value": "E"}]}"#,
        r#"<?xml version="1.0"?><rhubarbResult><!-- a note --><mouthCues>
            <mouthCue start="0.00" end="0.20">A</mouthCue>
            <mouthCue start='0.30' end='4.10'>E</mouthCue></mouthCues></rhubarbResult>"#,
    ])
}
