//! Finds the part of an MP4 track that is meant to be heard, which `symphonia` does not apply.
//!
//! An AAC encoder adds a *delay* before the sound, and padding after it. Apple's programs record
//! them in the tag `iTunSMPB`, and others in the track's *edit list*. An MP4 file is a tree of
//! *boxes*, each of which is its size, four letters, and its contents.

use std::ops::Range;
use symphonia::core::formats::FormatReader;
use symphonia::core::meta::RawValue;

/// Box sizes that stand for something else.
const SIZE_TO_END: u32 = 0;
const SIZE_IN_64_BITS: u32 = 1;

/// Whether a file is MP4, and ends within its sound or its index.
pub(super) fn is_cut_short(file: &[u8]) -> bool {
    let is_mp4 = matches!(boxes(file).next(), Some((b"ftyp", _)));
    is_mp4 && matches!(boxes(file).last(), Some((b"mdat" | b"moov", None)))
}

/// The samples of a track that are heard, if the file says. The range ends at `u64::MAX` if only
/// the delay is known.
pub(super) fn heard_samples(
    file: &[u8],
    container: &mut dyn FormatReader,
    track_id: u32,
    rate_hz: u32,
) -> Option<Range<u64>> {
    let (delay, length) =
        from_itunes_tag(container).or_else(|| from_edit_list(file, track_id, rate_hz))?;
    Some(match length {
        0 => delay..u64::MAX,
        _ => delay..delay.saturating_add(length),
    })
}

/// The tag is hexadecimal numbers: one that is unused, the delay, the padding and the length.
fn from_itunes_tag(container: &mut dyn FormatReader) -> Option<(u64, u64)> {
    let metadata = container.metadata();
    let mut tags = metadata.current()?.media.tags.iter();
    let tag = tags.find(|tag| tag.raw.key.ends_with("iTunSMPB"))?;
    let RawValue::String(text) = &tag.raw.value else {
        return None;
    };
    let number = |index| u64::from_str_radix(text.split_whitespace().nth(index)?, 16).ok();
    Some((number(1)?, number(3)?))
}

/// The delay and the length, in samples, of the first edit that has sound.
fn from_edit_list(file: &[u8], track_id: u32, rate_hz: u32) -> Option<(u64, u64)> {
    let movie = child(file, b"moov")?;
    let has_id = |track: &&[u8]| child(track, b"tkhd").and_then(after_dates) == Some(track_id);
    let track = children(movie, b"trak").find(has_id)?;
    let movie_hz = after_dates(child(movie, b"mvhd")?)?;
    let media_hz = after_dates(child(child(track, b"mdia")?, b"mdhd")?)?;

    let list = child(child(track, b"edts")?, b"elst")?;
    let field_bytes = field_bytes(list)?;
    // The entries follow the version, the flags and a count. Each is a length, a start and a speed.
    let entries = list.get(8..)?.chunks_exact(2 * field_bytes + 4);
    // A start of -1 marks an edit that is only a pause.
    let mut edits = entries.filter(|entry| entry[field_bytes] != 0xff);
    let edit = edits.next()?;
    let is_only_edit = edits.next().is_none();

    let in_samples = |field: &[u8], ticks_hz: u32| {
        let ticks = (field.iter()).fold(0, |number, &byte| number << 8 | u128::from(byte));
        u64::try_from((ticks * u128::from(rate_hz)).checked_div(ticks_hz.into())?).ok()
    };
    let delay = in_samples(&edit[field_bytes..2 * field_bytes], media_hz)?;
    let length = in_samples(&edit[..field_bytes], movie_hz)?;
    Some((delay, if is_only_edit { length } else { 0 }))
}

/// The size of a time in a box, which depends on the version in its first byte.
fn field_bytes(contents: &[u8]) -> Option<usize> {
    Some(if *contents.first()? == 0 { 4 } else { 8 })
}

/// The number after a header box's version, flags and two dates: a track's id, or a time scale.
fn after_dates(header: &[u8]) -> Option<u32> {
    let rest = header.get(4 + 2 * field_bytes(header)?..)?;
    Some(u32::from_be_bytes(*rest.first_chunk()?))
}

fn child<'a>(parent: &'a [u8], name: &[u8; 4]) -> Option<&'a [u8]> {
    children(parent, name).next()
}

/// The contents of each whole box of some name.
fn children<'a>(parent: &'a [u8], name: &[u8; 4]) -> impl Iterator<Item = &'a [u8]> {
    boxes(parent).filter_map(move |(own_name, contents)| contents.filter(|_| own_name == name))
}

/// The name and the contents of each box. A box that runs past its parent has none, and is the
/// last.
fn boxes(mut parent: &[u8]) -> impl Iterator<Item = (&[u8; 4], Option<&[u8]>)> {
    std::iter::from_fn(move || {
        let (size, rest) = parent.split_first_chunk()?;
        let (name, mut rest) = rest.split_first_chunk()?;
        let box_bytes = match u32::from_be_bytes(*size) {
            SIZE_TO_END => parent.len(),
            SIZE_IN_64_BITS => {
                let (size, contents) = rest.split_first_chunk()?;
                rest = contents;
                u64::from_be_bytes(*size) as usize
            }
            size => size as usize,
        };
        let contents = parent.get(parent.len() - rest.len()..box_bytes);
        parent = contents.map_or(&[], |_| &parent[box_bytes..]);
        Some((name, contents))
    })
}
