//! Reads small WAV files. Other formats are tested on files that ffmpeg makes, in `tests/files`.

use super::{AudioError, Scrutiny, SoundReader, measure};
use reelwright_util::{Blob, FrameRate};

const RATE: FrameRate = FrameRate {
    frames: 24,
    seconds: 1,
};

/// A WAV file of one channel of 16-bit samples.
fn wav(rate_hz: u32, samples: &[i16]) -> Blob {
    let data_bytes = 2 * samples.len() as u32;
    let mut file = b"RIFF".to_vec();
    file.extend((36 + data_bytes).to_le_bytes());
    // A format chunk of 16 bytes, for PCM in one channel.
    file.extend(b"WAVEfmt \x10\0\0\0\x01\0\x01\0");
    file.extend(rate_hz.to_le_bytes());
    file.extend((2 * rate_hz).to_le_bytes());
    file.extend(b"\x02\0\x10\0data");
    file.extend(data_bytes.to_le_bytes());
    file.extend(samples.iter().flat_map(|sample| sample.to_le_bytes()));
    Blob::new(file)
}

fn length_frames(file: Blob, rate: FrameRate) -> Result<u64, AudioError> {
    Ok(measure(file, rate, Scrutiny::Whole)?.length_frames)
}

#[test]
fn mono_plays_on_both_sides() {
    let mut reader = SoundReader::new(wav(8000, &[16_384, -32_768])).unwrap();
    let mut samples = Vec::new();
    while reader.read_into(&mut samples).unwrap() {}
    assert_eq!(reader.rate_hz, 8000);
    assert_eq!(samples, [[0.5, 0.5], [-1.0, -1.0]]);
}

#[test]
fn a_length_is_rounded_up_to_whole_frames() {
    assert_eq!(length_frames(wav(8000, &[0; 8000]), RATE).unwrap(), 24);
    assert_eq!(length_frames(wav(8000, &[0; 8001]), RATE).unwrap(), 25);
}

#[test]
fn a_wav_that_has_lost_its_end_is_refused_and_an_unfinished_one_plays() {
    const SIZE_FIELDS: [usize; 2] = [4, 40];
    let whole = wav(8000, &[1; 8000]);
    let cut = length_frames(Blob::new(whole[..4000].to_vec()), RATE);
    assert!(matches!(cut, Err(AudioError::CutShort)));

    for placeholder in [0, 0x7fff_f000, u32::MAX] {
        let mut file = whole.to_vec();
        for offset in SIZE_FIELDS {
            file[offset..offset + 4].copy_from_slice(&placeholder.to_le_bytes());
        }
        assert_eq!(length_frames(Blob::new(file), RATE).unwrap(), 24);
    }
}

#[test]
fn unusable_files_are_refused() {
    let error = |file| length_frames(file, RATE).unwrap_err();
    let text = Blob::new(b"not a sound".to_vec());
    assert!(matches!(error(text), AudioError::Unreadable(_)));
    assert!(matches!(error(wav(8000, &[])), AudioError::NoSound));
    assert!(matches!(error(wav(500, &[0])), AudioError::SampleRate));
}

#[test]
fn sound_that_was_recorded_after_the_header_was_last_written_plays() {
    let mut file = wav(8000, &[1; 1000]).to_vec();
    file.extend([1, 0].repeat(7000));
    assert_eq!(length_frames(Blob::new(file), RATE).unwrap(), 24);
}

#[test]
fn a_tag_or_padding_after_the_sound_is_not_played() {
    for ending in [b"LIST", b"ID3\x04", &[0; 4]] {
        let mut file = wav(8000, &[1; 8000]).to_vec();
        file.extend(ending);
        file.extend([0; 5000]);
        assert_eq!(length_frames(Blob::new(file), RATE).unwrap(), 24);
    }
}
