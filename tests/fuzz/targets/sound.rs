//! Measures a sound file and then plays it. `symphonia` parses most of it, but the sizes of a WAV,
//! the edit list of an MP4 and the timing of packets are read here.

use crate::target::Target;
use reelwright_formats::audio::{Scrutiny, SoundReader, measure};
use reelwright_util::{Blob, FrameRate};

pub(super) const TARGET: Target = Target {
    name: "sound",
    run,
    seeds,
    keywords: "RIFF RF64 ds64 data fmt LIST FORM AIFF COMM SSND OggS fLaC Xing Info LAME elst mdat",
    mutation: None,
};

const RATE: FrameRate = FrameRate {
    frames: 24,
    seconds: 1,
};
/// A few bytes can stand for hours of silence, which would only be slow to play.
const MAX_PLAYED_FRAMES: u64 = 2400;

fn run(input: &[u8]) -> bool {
    let file = Blob::new(input.to_vec());
    let Ok(measured) = measure(file.clone(), RATE, Scrutiny::Start) else {
        return false;
    };
    if measured.length_frames > MAX_PLAYED_FRAMES {
        return true;
    }

    const PROMISE: &str = "a file that has been measured plays";
    let mut reader = SoundReader::new(file).expect(PROMISE);
    let mut samples = Vec::new();
    while reader.read_into(&mut samples).expect(PROMISE) || reader.start_next_section() {
        assert!(samples.as_flattened().iter().all(|level| level.is_finite()));
        samples.clear();
    }
    true
}

fn seeds() -> Vec<Vec<u8>> {
    let mp3 = include_bytes!("../../sounds/tone.mp3");
    let ogg = include_bytes!("../../sounds/tone.ogg");
    vec![
        include_bytes!("../../sounds/tone.wav").into(),
        include_bytes!("../../sounds/tone.flac").into(),
        include_bytes!("../../sounds/tone.m4a").into(),
        mp3.repeat(2),
        ogg.repeat(2),
    ]
}
