//! Saves a fit in progress as bytes. A fit that is resumed ends exactly as if it had never stopped.
//!
//! A checkpoint is a run of 32-bit little-endian words, followed by a checksum:
//!
//! | part | holds |
//! | --- | --- |
//! | header | the steps taken, the number of splats at the start, and the number now |
//! | parameters | one row of floats for each splat |
//! | moments | two rows for each splat, which are the optimiser's running means |
//! | histories | one [`SplatHistory`] for each splat |
//! | checksum | a SHA-256 of the caller's key and of all the above |
//!
//! The *key* is a digest of the photographs and the settings. It is not stored, but a checkpoint
//! that was saved under another key fails its checksum.

use super::adam::MOMENTS_PER_PARAMETER;
use super::history::SplatHistory;
use super::settings::Settings;
use super::training::Fit;
use bytemuck::cast_slice;
use reelwright_formats::splat::Cloud;
use reelwright_util::{Digest, Digester};

impl Fit {
    /// Writes a checkpoint. `key` must stand for the photographs and the settings.
    pub fn to_bytes(&self, key: Digest) -> Vec<u8> {
        let header = [
            self.step,
            self.initial_count as u32,
            self.cloud.count() as u32,
        ];
        let parts: [&[u32]; 4] = [
            &header,
            cast_slice(&self.cloud.values),
            cast_slice(&self.moments),
            cast_slice(&self.histories),
        ];

        let words = parts.into_iter().flatten();
        let mut bytes: Vec<_> = words.flat_map(|word| word.to_le_bytes()).collect();
        bytes.extend(checksum(key, &bytes));
        bytes
    }

    /// Reads a checkpoint. It is `None` if the bytes are damaged, or were saved with another key.
    pub fn from_bytes(bytes: &[u8], key: Digest, settings: Settings) -> Option<Fit> {
        let (body, stored_checksum) = bytes.split_last_chunk()?;
        if *stored_checksum != checksum(key, body) {
            return None;
        }

        let (words, _) = body.as_chunks();
        let words: Vec<_> = words.iter().copied().map(u32::from_le_bytes).collect();
        let (&[step, initial_count, count], rest) = words.split_first_chunk()?;

        let mut cloud = Cloud::new(settings.sh_degree as usize);
        let (parameters, rest) = rest.split_at_checked(count as usize * cloud.row_floats())?;
        let (moments, rest) = rest.split_at_checked(MOMENTS_PER_PARAMETER * parameters.len())?;
        let histories: &[SplatHistory] = bytemuck::try_cast_slice(rest).ok()?;
        if histories.len() != count as usize {
            return None;
        }

        cloud.values = cast_slice(parameters).to_vec();
        Some(Fit {
            cloud,
            step,
            settings,
            moments: cast_slice(moments).to_vec(),
            histories: histories.to_vec(),
            initial_count: initial_count as usize,
        })
    }
}

fn checksum(key: Digest, body: &[u8]) -> [u8; 32] {
    let mut digester = Digester::sha256();
    digester.value(key.0).list(body);
    digester.finish().0
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec3;
    use reelwright_formats::splat::Form;

    const SETTINGS: Settings = Settings {
        steps: 10,
        max_splats: 10,
        sh_degree: 0,
        seed: 0,
        max_width: 32,
        hold_out: 0,
    };

    #[test]
    fn a_checkpoint_has_its_documented_layout_and_opens_only_with_its_key() {
        let mut cloud = Cloud::new(0);
        cloud.push(Form::round(Vec3::ONE, 1.0, 0.5), &[]);
        let mut fit = Fit::new(cloud, SETTINGS);
        fit.step = 7;
        let key = Digest::of(b"photographs");

        let bytes = fit.to_bytes(key);

        // A row has 14 floats at degree 0, and a history has 3 words.
        assert_eq!(bytes.len(), 4 * (3 + 14 + 2 * 14 + 3) + 32);
        assert_eq!(bytes[..12], [7, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]);
        let resumed = Fit::from_bytes(&bytes, key, SETTINGS).unwrap();
        assert_eq!(resumed.to_bytes(key), bytes);
        assert!(Fit::from_bytes(&bytes, Digest::of(b"others"), SETTINGS).is_none());
    }
}
