//! Makes WAV files in memory, for the tests.

use reelwright_util::Blob;

/// A mono, 16-bit PCM WAV file.
pub fn mono_wav(rate_hz: u32, samples: &[i16]) -> Blob {
    let data_bytes = 2 * samples.len() as u32;

    let mut file = b"RIFF".to_vec();
    file.extend((36 + data_bytes).to_le_bytes());
    file.extend(b"WAVEfmt ");
    file.extend(16u32.to_le_bytes()); // The length of this chunk.
    file.extend(1u16.to_le_bytes()); // Integer PCM.
    file.extend(1u16.to_le_bytes()); // Channels.
    file.extend(rate_hz.to_le_bytes());
    file.extend((2 * rate_hz).to_le_bytes()); // Bytes a second.
    file.extend(2u16.to_le_bytes()); // Bytes a sample.
    file.extend(16u16.to_le_bytes()); // Bits a sample.
    file.extend(b"data");
    file.extend(data_bytes.to_le_bytes());
    file.extend(samples.iter().flat_map(|sample| sample.to_le_bytes()));
    Blob::new(file)
}
