//! Compares the sizes that a WAV or an Ogg file states with the bytes that it has.
//!
//! A file that is *cut short* has lost its end, as when a copy is interrupted. One that is
//! *unfinished* has all of its sound, but was written by a program that never went back to fill in
//! the sizes, as when it wrote to a pipe.

/// A RIFF chunk starts with four letters, and then its size as four bytes.
const CHUNK_HEADER_BYTES: usize = 8;
const SIZE_FIELD_BYTES: usize = 4;
/// The first chunk of a WAV file follows `RIFF`, the file's size, and `WAVE`.
const FIRST_CHUNK_OFFSET: usize = 12;
/// The chunks of tags that may follow the sound.
const TAG_CHUNKS: [&[u8]; 3] = [b"LIST", b"id3 ", b"ID3 "];
/// Besides 0, programs write the largest signed or unsigned size in place of one that they do not
/// know, or a little less, so that it is a whole number of samples.
const PLACEHOLDER_SIZES: [u32; 2] = [1 << 31, u32::MAX];
const PLACEHOLDER_SLACK_BYTES: u32 = 1 << 16;

/// An Ogg page's header ends with its number of segments. Their lengths follow, a byte for each.
const PAGE_HEADER_BYTES: usize = 27;

/// Whether a WAV or an Ogg file ends before its own sizes say that it does.
pub(super) fn is_cut_short(file: &[u8]) -> bool {
    match DataChunk::of(file) {
        Some(data) => data.stated_bytes as usize > data.rest.len() && !data.is_unfinished(),
        None => ends_within_ogg_page(file),
    }
}

/// If the file is an unfinished WAV, its header with the sizes filled in.
pub(super) fn finished_header(file: &[u8]) -> Option<Vec<u8>> {
    let data = DataChunk::of(file).filter(DataChunk::is_unfinished)?;
    let mut header = file[..file.len() - data.rest.len()].to_vec();
    for field_end in [CHUNK_HEADER_BYTES, header.len()] {
        let size = u32::try_from(file.len() - field_end).unwrap_or(u32::MAX);
        header[field_end - SIZE_FIELD_BYTES..field_end].copy_from_slice(&size.to_le_bytes());
    }
    Some(header)
}

/// The chunk of a WAV file that holds its samples.
struct DataChunk<'a> {
    stated_bytes: u32,
    /// All that follows the chunk's header.
    rest: &'a [u8],
}

impl DataChunk<'_> {
    fn of(file: &[u8]) -> Option<DataChunk<'_>> {
        let mut chunks = file.get(FIRST_CHUNK_OFFSET..)?;
        if !file.starts_with(b"RIFF") {
            return None;
        }
        loop {
            let (name, rest) = chunks.split_first_chunk()?;
            let (size, rest) = rest.split_first_chunk()?;
            let stated_bytes = u32::from_le_bytes(*size);
            if name == b"data" {
                return Some(DataChunk { stated_bytes, rest });
            }
            // Each chunk is padded to an even length.
            chunks = rest.get((stated_bytes as usize).next_multiple_of(2)..)?;
        }
    }

    fn is_unfinished(&self) -> bool {
        if self.stated_bytes == 0 {
            return !TAG_CHUNKS.iter().any(|name| self.rest.starts_with(name));
        }
        let is_near = |size: &u32| size.abs_diff(self.stated_bytes) <= PLACEHOLDER_SLACK_BYTES;
        self.stated_bytes as usize > self.rest.len() && PLACEHOLDER_SIZES.iter().any(is_near)
    }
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
