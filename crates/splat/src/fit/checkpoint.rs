//! A fit in progress, as bytes. One that is resumed ends exactly as if it had never stopped.
//!
//! All is in little-endian words: the step, the first count and the count; the rows, the moments and the tallies; and
//! a SHA-256 of all that and of a key.

use super::{Fit, Settings, Tally};
use reelwright_formats::splat::Cloud;
use reelwright_util::{Digest, Digester};

fn seal(key: Digest, body: &[u8]) -> [u8; 32] {
    let mut digester = Digester::default();
    digester.value(key.0).list(body);
    digester.finish().0
}

impl Fit {
    /// `key` stands for the pictures and the settings.
    pub fn to_bytes(&self, key: Digest) -> Vec<u8> {
        let counts = [
            self.step,
            self.first_count as u32,
            self.cloud.count() as u32,
        ];
        let (rows, moments) = (
            bytemuck::cast_slice(&self.cloud.values),
            bytemuck::cast_slice(&self.moments),
        );
        let lists: [&[u32]; 4] = [&counts, rows, moments, bytemuck::cast_slice(&self.tallies)];
        let mut bytes: Vec<_> = lists
            .into_iter()
            .flatten()
            .flat_map(|word| word.to_le_bytes())
            .collect();
        bytes.extend(seal(key, &bytes));
        bytes
    }

    /// None if the bytes are damaged, or were saved with another key.
    pub fn from_bytes(bytes: &[u8], key: Digest, settings: Settings) -> Option<Fit> {
        let (body, _) = bytes
            .split_last_chunk()
            .filter(|(body, own)| **own == seal(key, body))?;
        let words: Vec<_> = body
            .as_chunks()
            .0
            .iter()
            .map(|word| u32::from_le_bytes(*word))
            .collect();
        let (&[step, first_count, count], mut rest) = words.split_first_chunk()?;
        let (mut cloud, count) = (Cloud::new(settings.sh_degree as usize), count as usize);
        cloud.values = bytemuck::cast_slice(rest.split_off(..count * cloud.row_floats())?).into();
        let moments = bytemuck::cast_slice(rest.split_off(..2 * cloud.values.len())?).into();
        let tallies: &[Tally] = bytemuck::try_cast_slice(rest).ok()?;
        let fit = Fit {
            cloud,
            step,
            settings,
            moments,
            tallies: tallies.into(),
            first_count: first_count as usize,
        };
        (tallies.len() == count).then_some(fit)
    }
}
