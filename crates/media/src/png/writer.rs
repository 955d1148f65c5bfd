//! A fast PNG encoder whose bytes depend on the pixels alone.
//!
//! The stock encoders are slower on a grainy frame, and cannot share one picture among threads.
//! This one splits the rows into *bands*, and compresses each on the current rayon pool as a
//! deflate block of its own. All use one Huffman code, fitted to a sample of the rows.

use super::deflate::{BlockWriter, Codebook, Histogram};
use crate::samples::{channel_count, convert_pixels};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use reelwright_draw::Picture;
use simd_adler32::Adler32;
use std::ops::Range;

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// Declares deflate with a 32 KB window, at its fastest level.
const ZLIB_HEADER: [u8; 2] = [0x78, 0x01];
/// The PNG filter that stores each byte as its difference from the one above.
const FILTER_UP: u8 = 2;
const COLOR_TYPE_RGB: u8 = 2;
const COLOR_TYPE_RGBA: u8 = 6;
/// A chunk's length, type and CRC.
const CHUNK_OVERHEAD_BYTES: usize = 12;
/// More than the signature and the chunks that are not bands take.
const FIXED_BYTES: usize = 128;

const BAND_ROWS: usize = 128;
/// The Huffman code is fitted to one row in this many.
const SAMPLED_ROW_STEP: usize = 29;

/// A PNG encoder that keeps its buffers from one picture to the next.
#[derive(Default)]
pub struct PngWriter {
    bands: Vec<Vec<u8>>,
}

impl PngWriter {
    /// Replaces the contents of `file` with a PNG of `picture`: RGB, or RGBA with straight alpha.
    pub fn write(&mut self, picture: &Picture, has_alpha: bool, file: &mut Vec<u8>) {
        let rows = Scanlines {
            picture,
            has_alpha,
            level: Level::new(),
        };
        let codebook = rows.fit_codebook();

        file.clear();
        file.extend(SIGNATURE);
        write_chunk(file, b"IHDR", &header(picture, has_alpha));
        write_chunk(file, b"sRGB", &[0]);

        // Bands are taken a few at a time, so that they reach the file while in the CPU's cache.
        let band_count = rows.count().div_ceil(BAND_ROWS);
        let bands_at_once = rayon::current_num_threads();
        let mut adler = 1;
        for first in (0..band_count).step_by(bands_at_once) {
            let count = bands_at_once.min(band_count - first);
            self.bands.resize(self.bands.len().max(count), Vec::new());
            let bands = &mut self.bands[..count];
            let checksums: Vec<BandChecksum> = (bands.par_iter_mut().enumerate())
                .map(|(index, band)| rows.compress_band(first + index, &codebook, band))
                .collect();
            adler = checksums.into_iter().fold(adler, append_adler);

            // Growing by doubling could take nearly twice the memory that the file needs.
            let band_bytes = bands.iter().map(|band| band.len() + CHUNK_OVERHEAD_BYTES);
            file.reserve_exact(band_bytes.sum::<usize>() + FIXED_BYTES);
            for band in bands {
                write_chunk(file, b"IDAT", band);
            }
        }
        write_chunk(file, b"IDAT", &adler.to_be_bytes());
        write_chunk(file, b"IEND", &[]);
    }
}

/// A picture, seen as PNG's filtered rows.
struct Scanlines<'a> {
    picture: &'a Picture,
    has_alpha: bool,
    level: Level,
}

impl Scanlines<'_> {
    fn count(&self) -> usize {
        self.picture.size.height as usize
    }

    /// A row's length, with the byte that names its filter.
    fn row_bytes(&self) -> usize {
        1 + self.picture.size.width as usize * channel_count(self.has_alpha)
    }

    fn fit_codebook(&self) -> Codebook {
        let mut histogram = Histogram::new();
        let first = SAMPLED_ROW_STEP.min(self.count()) / 2;
        for y in (first..self.count()).step_by(SAMPLED_ROW_STEP) {
            let rows = y..y + 1;
            dispatch!(self.level, simd => self.filter(simd, rows, #[inline(always)] |row| {
                histogram.add_row(simd, row);
            }));
        }
        Codebook::new(&histogram)
    }

    fn compress_band(&self, index: usize, codes: &Codebook, band: &mut Vec<u8>) -> BandChecksum {
        let rows = index * BAND_ROWS..self.count().min((index + 1) * BAND_ROWS);
        band.clear();
        if index == 0 {
            band.extend(ZLIB_HEADER);
        }

        let mut adler = Adler32::new();
        let mut block = BlockWriter::begin(codes, self.row_bytes(), band);
        dispatch!(self.level, simd => self.filter(simd, rows.clone(), #[inline(always)] |row| {
            adler.write(row);
            block.add_row(simd, row);
        }));
        block.end(rows.end == self.count());

        BandChecksum {
            adler: adler.finish(),
            length: rows.len() * self.row_bytes(),
        }
    }

    /// Gives `visit` each of `rows` after the Up filter.
    #[inline(always)]
    fn filter<S: Simd>(&self, simd: S, rows: Range<usize>, mut visit: impl FnMut(&[u8])) {
        let width = self.picture.size.width as usize;
        let mut above = vec![0; self.row_bytes() - 1];
        let mut current = vec![0; self.row_bytes() - 1];
        let mut filtered = vec![FILTER_UP; self.row_bytes()];

        // The row before the first is converted only to be subtracted.
        for y in rows.start.saturating_sub(1)..rows.end {
            let pixels = &self.picture.pixels[y * width..][..width];
            convert_pixels(simd, pixels, self.has_alpha, &mut current);
            if y >= rows.start {
                for ((out, sample), above) in filtered[1..].iter_mut().zip(&current).zip(&above) {
                    *out = sample.wrapping_sub(*above);
                }
                visit(&filtered);
            }
            std::mem::swap(&mut above, &mut current);
        }
    }
}

/// The Adler-32 and the length of a band before it is compressed.
struct BandChecksum {
    adler: u32,
    length: usize,
}

/// The Adler-32 of a stream whose checksum was `adler`, once a band is appended.
///
/// The low half is 1 plus the sum of the bytes, and the high half sums the low half after each
/// byte. So the earlier bytes add their sum once to the band's low half, and `length` times to its
/// high half.
fn append_adler(adler: u32, band: BandChecksum) -> u32 {
    const MODULUS: u64 = 65521;
    let earlier_sum = u64::from(adler & 0xffff) + MODULUS - 1;
    let low = earlier_sum + u64::from(band.adler & 0xffff);
    let high = u64::from((adler >> 16) + (band.adler >> 16)) + earlier_sum * band.length as u64;
    ((high % MODULUS) << 16 | (low % MODULUS)) as u32
}

fn header(picture: &Picture, has_alpha: bool) -> Vec<u8> {
    let color_type = if has_alpha {
        COLOR_TYPE_RGBA
    } else {
        COLOR_TYPE_RGB
    };
    let mut header = Vec::new();
    header.extend(picture.size.width.to_be_bytes());
    header.extend(picture.size.height.to_be_bytes());
    // Eight bits a sample; then PNG's only compression and filter methods, and no interlacing.
    header.extend([8, color_type, 0, 0, 0]);
    header
}

fn write_chunk(file: &mut Vec<u8>, chunk_type: &[u8; 4], contents: &[u8]) {
    file.extend((contents.len() as u32).to_be_bytes());
    let checked_from = file.len();
    file.extend(chunk_type);
    file.extend_from_slice(contents);
    file.extend(crc32fast::hash(&file[checked_from..]).to_be_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_util::{PremulRgba, Seed, SizePx};

    /// Decodes with the checksums checked, which the decoder does not do by default.
    fn decode_strictly(file: &[u8]) -> Vec<u8> {
        let mut options = png::DecodeOptions::default();
        options.set_ignore_checksums(false);
        let decoder = png::Decoder::new_with_options(std::io::Cursor::new(file), options);
        let mut reader = decoder.read_info().unwrap();
        let mut samples = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut samples).unwrap();
        reader.finish().unwrap();
        samples
    }

    /// Flat colour, with a share of its pixels random.
    fn speckled(size: SizePx, noisy_share: f32) -> Picture {
        let pixel = |index| {
            let seed = Seed(size.width).at(index);
            if seed.at(0).unit() >= noisy_share {
                return PremulRgba([9, 0, 7, 255]);
            }
            let [r, g, b, a] = seed.at(1).0.to_le_bytes();
            PremulRgba([r.min(a), g.min(a), b.min(a), a])
        };
        let pixels = (0..size.area() as u32).map(pixel).collect();
        Picture { size, pixels }
    }

    #[test]
    fn another_decoder_reads_back_grain_of_any_strength() {
        let size = SizePx::new(333, 70);
        for levels in [2, 9, 17, 40] {
            let level = |index| (Seed(levels).at(index).0 % levels) as u8;
            let pixels = (0..size.area() as u32).map(|index| PremulRgba([level(index), 7, 9, 255]));
            let pixels: Vec<_> = pixels.collect();
            let rgb: Vec<u8> = pixels.iter().flat_map(|p| p.0[..3].to_vec()).collect();
            let mut file = Vec::new();
            PngWriter::default().write(&Picture { size, pixels }, false, &mut file);
            assert!(decode_strictly(&file) == rgb, "{levels}");
        }
    }

    #[test]
    fn another_decoder_reads_back_noise_runs_and_both_at_any_size() {
        let mut writer = PngWriter::default();
        let mut file = Vec::new();
        let widths = [1, 2, 5, 11, 97, 700, 1400];
        let heights = [1, 300, 128, 129, 40, 31, 3];
        for (width, height) in widths.into_iter().zip(heights) {
            for noisy_share in [0.0, 0.003, 0.1, 1.0] {
                let picture = speckled(SizePx::new(width, height), noisy_share);
                let pixels = picture.pixels.iter();

                let rgb: Vec<u8> = pixels.clone().flat_map(|p| p.0[..3].to_vec()).collect();
                writer.write(&picture, false, &mut file);
                assert!(decode_strictly(&file) == rgb, "{width}, {noisy_share}");

                let rgba: Vec<u8> = pixels.flat_map(|pixel| pixel.straight().0).collect();
                writer.write(&picture, true, &mut file);
                assert!(decode_strictly(&file) == rgba, "{width}, {noisy_share}");
            }
        }
    }
}
