//! Mixes any number of channels down to left and right, by the speaker that each is for.
//!
//! The gains are those of ITU-R BS.775: the centre and the surrounds go in at -3 dB, and the
//! low-frequency channel is left out.

use std::f32::consts::FRAC_1_SQRT_2;
use symphonia::core::audio::{ChannelLabel, Channels, Position, layouts};

const LEFT: [f32; 2] = [1.0, 0.0];
const RIGHT: [f32; 2] = [0.0, 1.0];
const BOTH: [f32; 2] = [1.0, 1.0];
const NEITHER: [f32; 2] = [0.0, 0.0];

/// The left and right gains of each channel. Unless `is_layout_stated`, the positions in `channels`
/// are only a guess from their number.
pub(super) fn gains(channels: &Channels, is_layout_stated: bool) -> Vec<[f32; 2]> {
    match (channels, channels.count()) {
        (_, 1) => vec![BOTH],
        (_, 4) if !is_layout_stated => gains(&layouts::CHANNEL_LAYOUT_4P0_QUAD, true),
        (_, 5) if !is_layout_stated => gains(&layouts::CHANNEL_LAYOUT_5P0, true),
        (Channels::Positioned(positions), _) => positions.iter().map(gains_at).collect(),
        (Channels::Custom(labels), _) => labels.iter().enumerate().map(gains_of_label).collect(),
        (Channels::Ambisonic(_), count) => (0..count).map(ambisonic_gains).collect(),
        (_, count) => (0..count).map(discrete_gains).collect(),
    }
}

/// Mixes one sample of each channel. A number that is not finite becomes silence.
pub(super) fn mix(samples: &[f32], gains: &[[f32; 2]]) -> [f32; 2] {
    let mut sum = [0.0; 2];
    for (sample, [left, right]) in samples.iter().zip(gains) {
        if sample.is_finite() {
            sum[0] += sample * left;
            sum[1] += sample * right;
        }
    }
    sum.map(|level| if level.is_finite() { level } else { 0.0 })
}

fn gains_of_label((index, label): (usize, &ChannelLabel)) -> [f32; 2] {
    match *label {
        ChannelLabel::Positioned(position) => gains_at(position),
        ChannelLabel::Ambisonic(_) | ChannelLabel::AmbisonicBFormat(_) => ambisonic_gains(index),
        _ => discrete_gains(index),
    }
}

/// The first channel of an ambisonic recording is the sound from all sides.
fn ambisonic_gains(index: usize) -> [f32; 2] {
    if index == 0 { BOTH } else { NEITHER }
}

/// Channels that are for no speaker are taken as stereo pairs.
fn discrete_gains(index: usize) -> [f32; 2] {
    [LEFT, RIGHT][index % 2]
}

fn gains_at(position: Position) -> [f32; 2] {
    use Position as P;

    let front_left = P::FRONT_LEFT | P::FRONT_LEFT_CENTER | P::FRONT_LEFT_WIDE;
    let front_right = P::FRONT_RIGHT | P::FRONT_RIGHT_CENTER | P::FRONT_RIGHT_WIDE;
    let top_left = P::TOP_FRONT_LEFT | P::TOP_SIDE_LEFT | P::TOP_REAR_LEFT;
    let top_right = P::TOP_FRONT_RIGHT | P::TOP_SIDE_RIGHT | P::TOP_REAR_RIGHT;
    let other_left = P::REAR_LEFT | P::SIDE_LEFT | P::BOTTOM_FRONT_LEFT | top_left;
    let other_right = P::REAR_RIGHT | P::SIDE_RIGHT | P::BOTTOM_FRONT_RIGHT | top_right;
    let groups = [
        (front_left, LEFT),
        (front_right, RIGHT),
        (P::FRONT_CENTER, [FRAC_1_SQRT_2; 2]),
        (P::LFE1 | P::LFE2, NEITHER),
        (other_left, [FRAC_1_SQRT_2, 0.0]),
        (other_right, [0.0, FRAC_1_SQRT_2]),
    ];

    // A surround in the middle is shared between the two sides' surrounds, at -3 dB again.
    let group = groups.iter().find(|(group, _)| group.contains(position));
    group.map_or([0.5; 2], |&(_, gains)| gains)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_channel_goes_by_its_speaker() {
        let gain = FRAC_1_SQRT_2;
        let mixed = |layout, samples: &[f32]| mix(samples, &gains(&layout, true));
        let surround = [0.0, 0.0, 1.0, 9.0, 0.0, 1.0];
        assert_eq!(
            mixed(layouts::CHANNEL_LAYOUT_5P1, &surround),
            [gain, 2.0 * gain]
        );
        assert_eq!(mixed(layouts::CHANNEL_LAYOUT_2P1, &[1.0, 0.0, 9.0]), LEFT);
        assert_eq!(
            mixed(layouts::CHANNEL_LAYOUT_STEREO, &[f32::NAN, 1.0]),
            RIGHT
        );
    }

    #[test]
    fn four_channels_with_no_stated_layout_are_quadraphonic() {
        let gains = gains(&layouts::CHANNEL_LAYOUT_3P1, false);
        assert_eq!(gains[2..], [[FRAC_1_SQRT_2, 0.0], [0.0, FRAC_1_SQRT_2]]);
    }
}
