//! What the header of an MP3 frame says. An MP3 file is only a run of frames, so two files that
//! were joined may differ in their sample rates and their channels.

/// MPEG-1's sample rates, by their index. MPEG-2 halves them, and MPEG-2.5 halves them again.
const MPEG1_RATES_HZ: [u32; 3] = [44_100, 48_000, 32_000];
/// A frame of MPEG-1 has two granules, and one of a later version has one.
const GRANULE_SAMPLES: u64 = 576;
const MONO_MODE: u8 = 0b11;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct FrameHeader {
    pub rate_hz: u32,
    pub samples: u64,
    is_mono: bool,
}

impl FrameHeader {
    pub fn of(frame: &[u8]) -> Option<FrameHeader> {
        let &[_sync, version_byte, rate_byte, mode_byte] = frame.first_chunk()?;
        let (rate_divisor, granules) = match (version_byte >> 3) & 0b11 {
            0b11 => (1, 2),
            0b10 => (2, 1),
            _ => (4, 1),
        };
        let rate_index = usize::from((rate_byte >> 2) & 0b11);
        Some(FrameHeader {
            rate_hz: MPEG1_RATES_HZ.get(rate_index)? / rate_divisor,
            samples: granules * GRANULE_SAMPLES,
            is_mono: mode_byte >> 6 == MONO_MODE,
        })
    }
}
