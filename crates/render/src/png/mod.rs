//! Writes PNGs. Their bytes depend on the pixels alone.
//!
//! The stock encoders are slower on a grainy frame, and cannot share one picture among threads.

mod deflate;
mod huffman;

use crate::encode::row_samples;
use deflate::{Block, Census, Code};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use reelwright_draw::Picture;
use simd_adler32::Adler32;
use std::ops::Range;

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// Deflate with a 32 KB window, at its fastest.
const ZLIB_HEADER: [u8; 2] = [0x78, 0x01];
/// Each byte is written as its difference from the one above.
const FILTER_UP: u8 = 2;
/// This many rows are compressed as one, on one thread.
const BAND_ROWS: usize = 128;
/// The code is fitted to one row in this many.
const CENSUS_EVERY: usize = 29;

/// Keeps its memory from one picture to the next.
#[derive(Default)]
pub struct PngWriter {
    bands: Vec<Vec<u8>>,
}

impl PngWriter {
    /// Writes `picture` over `file`: as RGB, or as RGBA with straight alpha.
    pub fn write(&mut self, picture: &Picture, transparent: bool, file: &mut Vec<u8>) {
        let (height, level, mut census) =
            (picture.size.height as usize, Level::new(), Census::new());
        for y in (CENSUS_EVERY.min(height) / 2..height).step_by(CENSUS_EVERY) {
            dispatch!(level, simd => filter(simd, picture, transparent, y..y + 1, |row| census.add(row)));
        }
        let (code, row_bytes) = (Code::new(&census), row_bytes(picture, transparent));
        self.bands.resize(height.div_ceil(BAND_ROWS), Vec::new());
        let compress = |(index, bytes): (usize, &mut Vec<u8>)| {
            let (rows, mut sum) = (
                index * BAND_ROWS..height.min((index + 1) * BAND_ROWS),
                Adler32::new(),
            );
            bytes.clear();
            bytes.extend(ZLIB_HEADER.iter().filter(|_| index == 0));
            let mut block = Block::begin(&code, row_bytes, bytes);
            dispatch!(level, simd => filter(simd, picture, transparent, rows.clone(), #[inline(always)] |row| {
                sum.write(row);
                block.add(row);
            }));
            block.end(rows.end == height);
            (sum.finish(), rows.len() * row_bytes)
        };
        let sums: Vec<_> = self
            .bands
            .par_iter_mut()
            .enumerate()
            .map(compress)
            .collect();

        file.clear();
        // Doubling would hold nearly twice the file. The rest is a few small chunks.
        file.reserve_exact(self.bands.iter().map(|band| band.len() + 12).sum::<usize>() + 128);
        file.extend(SIGNATURE);
        let size = [
            picture.size.width.to_be_bytes(),
            picture.size.height.to_be_bytes(),
        ];
        // Eight bits a sample, the colour type, and the only compression and filtering that there are, not interlaced.
        chunk(
            file,
            b"IHDR",
            &[
                size.as_flattened(),
                &[8, if transparent { 6 } else { 2 }, 0, 0, 0],
            ]
            .concat(),
        );
        chunk(file, b"sRGB", &[0]);
        self.bands
            .iter()
            .for_each(|band| chunk(file, b"IDAT", band));
        chunk(
            file,
            b"IDAT",
            &sums.into_iter().fold(1, joined_adler).to_be_bytes(),
        );
        chunk(file, b"IEND", &[]);
    }
}

/// With the byte that names its filter.
fn row_bytes(picture: &Picture, transparent: bool) -> usize {
    1 + picture.size.width as usize * if transparent { 4 } else { 3 }
}

#[inline(always)]
fn filter<S: Simd>(
    simd: S,
    picture: &Picture,
    transparent: bool,
    rows: Range<usize>,
    mut each: impl FnMut(&[u8]),
) {
    let (width, bytes) = (picture.size.width as usize, row_bytes(picture, transparent));
    let (mut above, mut samples, mut filtered) = (
        vec![0; bytes - 1],
        vec![0; bytes - 1],
        vec![FILTER_UP; bytes],
    );
    for y in rows.start.saturating_sub(1)..rows.end {
        row_samples(
            simd,
            &picture.pixels[y * width..][..width],
            transparent,
            &mut samples,
        );
        if y >= rows.start {
            for ((difference, sample), above) in filtered[1..].iter_mut().zip(&samples).zip(&above)
            {
                *difference = sample.wrapping_sub(*above);
            }
            each(&filtered);
        }
        std::mem::swap(&mut above, &mut samples);
    }
}

/// The Adler-32 of two stretches of bytes, from that of each and the length of the second.
fn joined_adler(first: u32, (second, length): (u32, usize)) -> u32 {
    const MODULUS: u64 = 65521;
    let [(low, high), (next_low, next_high)] =
        [first, second].map(|sum| (u64::from(sum & 0xffff), u64::from(sum >> 16)));
    let carried = low + MODULUS - 1;
    (((high + next_high + carried * length as u64) % MODULUS) << 16
        | ((carried + next_low) % MODULUS)) as u32
}

fn chunk(file: &mut Vec<u8>, kind: &[u8; 4], contents: &[u8]) {
    file.extend((contents.len() as u32).to_be_bytes());
    let start = file.len();
    file.extend(kind);
    file.extend_from_slice(contents);
    file.extend(crc32fast::hash(&file[start..]).to_be_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_util::{PremulRgba, Seed, SizePx};

    /// Read with every checksum checked, which the decoder does not do unless it is told to.
    fn decoded(file: &[u8]) -> Vec<u8> {
        let mut options = ::png::DecodeOptions::default();
        options.set_ignore_checksums(false);
        let mut reader = ::png::Decoder::new_with_options(std::io::Cursor::new(file), options)
            .read_info()
            .unwrap();
        let mut samples = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut samples).unwrap();
        reader.finish().unwrap();
        samples
    }

    #[test]
    fn another_decoder_reads_back_noise_runs_and_both_at_any_size() {
        let (mut writer, mut file, mut expected) = (PngWriter::default(), Vec::new(), Vec::new());
        let sizes = [
            (1, 1),
            (2, 300),
            (5, 128),
            (11, 129),
            (97, 40),
            (700, 31),
            (1400, 3),
        ];
        for ((width, height), noisy_share) in sizes
            .into_iter()
            .flat_map(|size| [0.0, 0.003, 0.1, 1.0].map(|share| (size, share)))
        {
            let pixel = |seed: Seed| {
                let [r, g, b, a] = if seed.at(0).unit() < noisy_share {
                    seed.at(1).0.to_le_bytes()
                } else {
                    [9, 0, 7, 255]
                };
                PremulRgba([r.min(a), g.min(a), b.min(a), a])
            };
            let pixels = (0..width * height)
                .map(|index| pixel(Seed(width).at(index)))
                .collect();
            let picture = Picture {
                size: SizePx::new(width, height),
                pixels,
            };
            for transparent in [false, true] {
                writer.write(&picture, transparent, &mut file);
                expected.clear();
                for pixel in &picture.pixels {
                    expected.extend(if transparent {
                        pixel.straight().0.to_vec()
                    } else {
                        pixel.0[..3].to_vec()
                    });
                }
                assert!(
                    decoded(&file) == expected,
                    "{width}x{height}, {noisy_share}, {transparent}"
                );
            }
        }
    }
}
