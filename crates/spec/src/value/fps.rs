//! Frame rates, written as a number or as a ratio.

use crate::parse_error::ParseError;
use reelwright_util::FrameRate;
use std::fmt;
use std::str::FromStr;

const FASTEST_HZ: u32 = 1000;
/// Broadcast video runs at these rates divided by 1.001. People write the results rounded, as
/// 23.976, 23.98 or 29.97, and mean the exact ratio.
const BROADCAST_BASES_HZ: [f64; 5] = [24.0, 30.0, 48.0, 60.0, 120.0];
const BROADCAST_ROUNDING_HZ: f64 = 0.005;

/// A frame rate, kept as an exact ratio.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fps(pub FrameRate);

impl FromStr for Fps {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Fps, ParseError> {
        let is_in_range = |rate: &FrameRate| {
            rate.seconds > 0 && (1..=FASTEST_HZ).contains(&(rate.frames / rate.seconds))
        };
        let Some(rate) = parse_rate(text).filter(is_in_range) else {
            return Err(ParseError::new(format!(
                "expected a rate from 1 to {FASTEST_HZ}, such as 24 or \"24000/1001\", \
                 found `{text}`"
            )));
        };
        if rate.frames.is_multiple_of(rate.seconds) {
            return Ok(Fps(FrameRate {
                frames: rate.frames / rate.seconds,
                seconds: 1,
            }));
        }
        Ok(Fps(rate))
    }
}

fn parse_rate(text: &str) -> Option<FrameRate> {
    if let Some((frames, seconds)) = text.split_once('/') {
        return Some(FrameRate {
            frames: frames.trim().parse().ok()?,
            seconds: seconds.trim().parse().ok()?,
        });
    }
    let hz: f64 = text.trim().parse().ok()?;
    let whole_hz = hz.round();
    if BROADCAST_BASES_HZ.contains(&whole_hz)
        && (hz - whole_hz / 1.001).abs() < BROADCAST_ROUNDING_HZ
    {
        return Some(FrameRate {
            frames: whole_hz as u32 * 1000,
            seconds: 1001,
        });
    }
    Some(FrameRate {
        frames: (hz * 1000.0).round() as u32,
        seconds: 1000,
    })
}

impl fmt::Display for Fps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.0.frames, self.0.seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn broadcast_rates_are_exact() {
        let rate = |text: &str| text.parse::<Fps>().map(|fps| (fps.0.frames, fps.0.seconds));
        assert_eq!(rate("24"), Ok((24, 1)));
        assert_eq!(rate("29.97"), Ok((30_000, 1001)));
        assert_eq!(rate("23.98"), rate("24000/1001"));
        assert_eq!(rate("12.5"), Ok((12_500, 1000)));
        for bad in ["0", "24/0", "-24", "NaN", "1e99", "fast"] {
            assert!(rate(bad).is_err(), "{bad}");
        }
    }
}
