//! Reads the line that says when a cue starts and ends.

use reelwright_spec::limits::MAX_FRAME;
use reelwright_util::FrameRate;
use std::ops::Range;

pub(super) const ARROW: &str = "-->";
/// What people and their word processors make an arrow of.
const ARROW_CHARACTERS: [char; 5] = ['-', '–', '—', '>', '→'];

pub(super) struct Timing {
    start_ms: u64,
    end_ms: u64,
    /// Whether a position or another setting follows the times.
    pub has_settings: bool,
}

impl Timing {
    /// Reads `start --> end`. A mistyped arrow will do between times that are written in full,
    /// since `10:30 -> 11:30` may well be something that is said.
    pub fn parse(line: &str) -> Option<Timing> {
        let (start, rest) = line.split_at(line.find(ARROW_CHARACTERS)?);
        let after_arrow =
            rest.trim_start_matches(|each: char| ARROW_CHARACTERS.contains(&each) || each == ' ');
        let mut words = after_arrow.split_whitespace();
        let start = start.trim();
        let end = words.next()?;
        let is_in_full = is_full_time_code(start) && is_full_time_code(end);
        if !(rest.starts_with(ARROW) || is_in_full) {
            return None;
        }

        let timing = Timing {
            start_ms: parse_timestamp_ms(start)?,
            end_ms: parse_timestamp_ms(end)?,
            has_settings: words.next().is_some(),
        };
        (timing.start_ms <= timing.end_ms).then_some(timing)
    }

    /// The frames that begin within its time. There is always one, so that the words are seen.
    pub fn frames(&self, rate: FrameRate) -> Range<u32> {
        let start = first_frame_from(self.start_ms, rate);
        start..first_frame_from(self.end_ms, rate).max(start + 1)
    }
}

/// Whether a line that [`Timing::parse`] refuses was meant as a timing line all the same.
pub(super) fn is_mistyped_timing(line: &str) -> bool {
    let is_in_time_code = |each: char| each.is_ascii_digit() || ":;.,".contains(each);
    let numbers = || line.split(|each| !is_in_time_code(each));
    let clock_count = numbers().filter(|each| is_clock(each)).count();
    let has_full_time_code = numbers().any(is_full_time_code);
    let has_letters = line.contains(char::is_alphabetic);

    (line.contains(ARROW) && (has_full_time_code || (clock_count > 0 && !has_letters)))
        || (has_full_time_code && (clock_count > 1 || !has_letters) && !line.contains('<'))
}

fn is_clock(text: &str) -> bool {
    text.starts_with(|each: char| each.is_ascii_digit()) && text.trim_end_matches(':').contains(':')
}

/// Whether it has minutes, seconds and a fraction of a second, each in full.
fn is_full_time_code(text: &str) -> bool {
    let fields = Vec::from_iter(text.split([':', ';', '.', ',']));
    let is_number = |field: &&str| parse_digits(field).is_some();
    let has_enough = fields.len() > 3 || (fields.len() == 3 && fields[2].len() == 3);
    text.contains(':') && has_enough && fields.iter().all(is_number)
}

/// Reads `[HH:]MM:SS[.mmm]`, with a point or a comma. A colon will do before three digits, but two
/// digits after one count frames, at a rate that is not known.
pub(super) fn parse_timestamp_ms(text: &str) -> Option<u64> {
    let after_colon = text.rsplit_once(':').filter(|(_, last)| last.len() == 3);
    let (clock, fraction) = (text.split_once(['.', ',']).or(after_colon)).unwrap_or((text, "0"));
    if !(2..=3).contains(&clock.split(':').count()) {
        return None;
    }

    let mut seconds = 0;
    for part in clock.split(':') {
        seconds = seconds * 60 + parse_digits(part)?;
    }
    let padded_fraction = format!("{fraction:0<3}");
    Some(seconds * 1000 + parse_digits(padded_fraction.get(..3)?)?)
}

/// Unlike `str::parse`, refuses a leading `+`.
fn parse_digits(digits: &str) -> Option<u64> {
    if digits.starts_with('+') {
        return None;
    }
    digits.parse::<u32>().ok().map(u64::from)
}

/// The first frame that begins at or after a time.
fn first_frame_from(time_ms: u64, rate: FrameRate) -> u32 {
    // Times were rounded to a millisecond, so one that is within that of a frame's start means
    // that frame.
    let earliest_ms = u128::from(time_ms.saturating_sub(1));
    let frame = (earliest_ms * u128::from(rate.frames)).div_ceil(1000 * u128::from(rate.seconds));
    frame.min(MAX_FRAME.into()) as u32
}
