//! Compares the sizes that a WAV, AIFF or Ogg file states with the bytes that it has.
//!
//! A file that is *cut short* has lost its end, as when a copy is interrupted. One that is
//! *unfinished* has all of its sound, but was written by a program that never went back to fill in
//! the sizes, as when it wrote to a pipe.

/// RF64 and BW64 are WAV with room for larger sizes.
const SIGNATURES: [&[u8]; 3] = [b"RIFF", b"RF64", b"BW64"];
/// A RIFF chunk starts with four letters, and then its size as four bytes.
const CHUNK_HEADER_BYTES: usize = 8;
const SIZE_FIELD_BYTES: usize = 4;
/// The first chunk of a WAV file follows `RIFF`, the file's size, and `WAVE`.
const FIRST_CHUNK_OFFSET: usize = 12;
/// The chunks of tags that may follow the sound.
const TAG_CHUNKS: [&[u8]; 3] = [b"LIST", b"id3 ", b"ID3 "];
/// Besides 0, programs write the largest signed or unsigned size in place of one that they do not
/// know, or a little less, so that it is a whole number of samples.
const PLACEHOLDER_SIZES: [u64; 3] = [1 << 31, 1 << 32, u64::MAX];
const PLACEHOLDER_SLACK_BYTES: u64 = 1 << 16;
/// Fewer bytes than this after the stated end of the sound are taken for padding.
const MIN_UNCOUNTED_BYTES: usize = 4096;
/// The format chunk starts with this if it has a channel mask, which is at these bytes.
const EXTENSIBLE_FORMAT: [u8; 2] = [0xfe, 0xff];
const CHANNEL_MASK_BYTES: std::ops::Range<usize> = 20..24;

/// An Ogg page's header ends with its number of segments. Their lengths follow, a byte for each.
const PAGE_HEADER_BYTES: usize = 27;

/// Whether a WAV, AIFF or Ogg file ends before its own sizes say that it does.
pub(super) fn is_cut_short(file: &[u8]) -> bool {
    match Chunk::of_samples(file) {
        Some(data) => data.stated_bytes > data.rest.len() as u64 && !data.is_unfinished(),
        None => ends_within_aiff_form(file) || ends_within_ogg_page(file),
    }
}

/// If the file is an unfinished WAV or is RF64, a plain WAV header to use in place of its own.
pub(super) fn finished_header(file: &[u8]) -> Option<Vec<u8>> {
    let data = Chunk::of_samples(file)?;
    let data_bytes = if data.is_unfinished() {
        data.rest.len() as u64
    } else if file.starts_with(b"RIFF") {
        return None;
    } else {
        data.stated_bytes
    };

    let mut header = file[..file.len() - data.rest.len()].to_vec();
    header[..4].copy_from_slice(b"RIFF");
    let riff_bytes = (file.len() - CHUNK_HEADER_BYTES) as u64;
    for (field_end, size) in [(CHUNK_HEADER_BYTES, riff_bytes), (header.len(), data_bytes)] {
        let size = u32::try_from(size).unwrap_or(u32::MAX);
        header[field_end - SIZE_FIELD_BYTES..field_end].copy_from_slice(&size.to_le_bytes());
    }
    Some(header)
}

/// Whether a WAV file says which speaker each of its channels is for.
pub(super) fn has_channel_mask(file: &[u8]) -> bool {
    let format = Chunk::named(file, b"fmt ").map_or(&[][..], |chunk| chunk.rest);
    let mask = format.get(CHANNEL_MASK_BYTES);
    format.starts_with(&EXTENSIBLE_FORMAT) && mask.is_some_and(|mask| mask != [0; 4])
}

/// A chunk of a WAV file.
struct Chunk<'a> {
    stated_bytes: u64,
    /// All that follows the chunk's header.
    rest: &'a [u8],
}

impl<'a> Chunk<'a> {
    fn named(file: &'a [u8], wanted: &[u8; 4]) -> Option<Chunk<'a>> {
        let mut chunks = file.get(FIRST_CHUNK_OFFSET..)?;
        if !SIGNATURES.iter().any(|name| file.starts_with(name)) {
            return None;
        }
        loop {
            let (name, rest) = chunks.split_first_chunk()?;
            let (size, rest) = rest.split_first_chunk()?;
            let stated_bytes = u64::from(u32::from_le_bytes(*size));
            if name == wanted {
                return Some(Chunk { stated_bytes, rest });
            }
            // Each chunk is padded to an even length.
            chunks = rest.get((stated_bytes as usize).next_multiple_of(2)..)?;
        }
    }

    /// RF64 gives this chunk's size in the chunk `ds64`, after the file's own.
    fn of_samples(file: &'a [u8]) -> Option<Chunk<'a>> {
        let mut data = Chunk::named(file, b"data")?;
        if let Some(sizes) = Chunk::named(file, b"ds64")
            && data.stated_bytes == u64::from(u32::MAX)
        {
            data.stated_bytes = u64::from_le_bytes(*sizes.rest.get(8..)?.first_chunk()?);
        }
        Some(data)
    }

    fn is_unfinished(&self) -> bool {
        let Some(after) = self.rest.get(self.stated_bytes as usize..) else {
            let is_near = |size: &u64| size.abs_diff(self.stated_bytes) <= PLACEHOLDER_SLACK_BYTES;
            return PLACEHOLDER_SIZES.iter().any(is_near);
        };
        if self.stated_bytes == 0 {
            return !TAG_CHUNKS.iter().any(|name| after.starts_with(name));
        }

        // A recorder that was stopped by force leaves more sound after the size that it last wrote.
        let is_name = |letters: &[u8]| letters.iter().all(u8::is_ascii_alphanumeric);
        let is_more_sound = || {
            let has_tag = after[..4].windows(3).any(is_name);
            !has_tag && after.iter().any(|&byte| byte != 0)
        };
        after.len() >= MIN_UNCOUNTED_BYTES && is_more_sound()
    }
}

/// An AIFF file is one chunk, called `FORM`, whose size is big-endian. A last byte of padding is
/// often left off.
fn ends_within_aiff_form(file: &[u8]) -> bool {
    let form = file
        .strip_prefix(b"FORM")
        .and_then(<[u8]>::split_first_chunk);
    form.is_some_and(|(size, rest)| u32::from_be_bytes(*size) as usize > rest.len() + 1)
}

fn ends_within_ogg_page(file: &[u8]) -> bool {
    let mut pages = file;
    while pages.starts_with(b"OggS") {
        match after_ogg_page(pages) {
            Some(rest) => pages = rest,
            None => return true,
        }
    }
    false
}

fn after_ogg_page(pages: &[u8]) -> Option<&[u8]> {
    let ([.., segment_count], rest) = pages.split_first_chunk::<PAGE_HEADER_BYTES>()?;
    let (segment_lengths, rest) = rest.split_at_checked(usize::from(*segment_count))?;
    let body_bytes: usize = segment_lengths.iter().copied().map(usize::from).sum();
    rest.get(body_bytes..)
}
