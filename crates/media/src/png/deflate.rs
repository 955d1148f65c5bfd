//! A deflate encoder (RFC 1951) for the filtered rows of cartoons.
//!
//! PNG's row filter turns flat colour into runs of zeros, and film grain into small random bytes.
//! So this encoder uses Huffman codes and run-length coding, with no LZ77 search for other matches.
//!
//! A row is taken in *chunks* of 64 bytes, and a chunk in *groups* of eight. A chunk or a group
//! that only repeats the byte before it is written as a repeat. The codes of all a chunk's groups
//! are looked up and joined at once, in vectors.

use super::huffman::{self, Bits};
use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64, u32x16, u64x8};

/// The most bits that can be written at once, and the longest code, of which four fit in those.
const MAX_WRITE_BITS: u32 = 56;
const MAX_CODE_BITS: u32 = MAX_WRITE_BITS / 4;

/// Deflate's alphabet has the 256 bytes, then the end of a block, then 29 lengths of repeats.
const SYMBOL_COUNT: usize = 286;
const END_OF_BLOCK: usize = 256;
const MIN_REPEAT: usize = 3;
const MAX_REPEAT: usize = 258;
/// The code for a distance of one byte, the only distance that is used.
const DISTANCE_ONE: Bits = Bits::new(0, 1);

const CHUNK_BYTES: usize = 64;
const GROUP_BYTES: usize = 8;
/// Vectors look up the bytes from this far below zero to one less above it.
const TABLE_REACH: u8 = 16;
/// The length that vectors give to any other byte, and to one whose code does not fit a byte. It
/// makes its group too long for one write. Four times it still fits a byte.
const TOO_LONG: u8 = MAX_WRITE_BITS as u8 + 1;

/// What takes the pieces of a row.
trait Tokens {
    fn literals(&mut self, bytes: &[u8]);
    /// The previous byte, this many more times.
    fn repeat(&mut self, length: usize);
    /// A chunk that is not one repeat. `shifted` has the byte before each of its own.
    fn chunk<S: Simd>(&mut self, bytes: u8x64<S>, shifted: u8x64<S>);
}

#[inline(always)]
fn tokenize<S: Simd>(simd: S, row: &[u8], tokens: &mut impl Tokens) {
    tokens.literals(&row[..1]);
    let (chunks, rest) = row[1..].as_chunks::<CHUNK_BYTES>();
    let (shifted_chunks, _) = row.as_chunks::<CHUNK_BYTES>();

    let mut run_length = 0;
    for (chunk, shifted) in chunks.iter().zip(shifted_chunks) {
        let chunk = u8x64::simd_from(simd, *chunk);
        let shifted = u8x64::simd_from(simd, *shifted);
        if chunk.simd_eq(shifted).all_true() {
            run_length += CHUNK_BYTES;
        } else {
            emit_run(std::mem::take(&mut run_length), tokens);
            tokens.chunk(chunk, shifted);
        }
    }
    emit_run(run_length, tokens);
    tokens.literals(rest);
}

/// Splits a run of whole chunks into repeats that deflate can express.
#[inline(always)]
fn emit_run(mut length: usize, tokens: &mut impl Tokens) {
    while length > MAX_REPEAT {
        let part = MAX_REPEAT.min(length - MIN_REPEAT);
        tokens.repeat(part);
        length -= part;
    }
    if length > 0 {
        tokens.repeat(length);
    }
}

/// The symbol for a repeat's length, and the extra bits that follow it (RFC 1951, 3.2.5).
fn length_symbol(length: usize) -> (usize, Bits) {
    if length == MAX_REPEAT {
        return (SYMBOL_COUNT - 1, Bits::default());
    }
    // The first eight symbols have no extra bits, and each four after them have one more.
    let excess = length - MIN_REPEAT;
    let extra_count = (excess | 4).ilog2() - 2;
    let symbol = END_OF_BLOCK + 1 + 4 * extra_count as usize + (excess >> extra_count);
    (symbol, Bits::new(excess % (1 << extra_count), extra_count))
}

/// How often each symbol occurs in some rows.
pub struct Histogram {
    counts: [u64; SYMBOL_COUNT],
}

impl Histogram {
    pub fn new() -> Histogram {
        Histogram {
            counts: [0; SYMBOL_COUNT],
        }
    }

    #[inline(always)]
    pub fn add_row<S: Simd>(&mut self, simd: S, row: &[u8]) {
        tokenize(simd, row, self);
    }
}

impl Tokens for Histogram {
    #[inline(always)]
    fn literals(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.counts[usize::from(byte)] += 1;
        }
    }

    #[inline(always)]
    fn repeat(&mut self, length: usize) {
        let (symbol, _) = length_symbol(length);
        self.counts[symbol] += 1;
    }

    #[inline(always)]
    fn chunk<S: Simd>(&mut self, bytes: u8x64<S>, shifted: u8x64<S>) {
        let [groups, shifted] =
            [bytes, shifted].map(|bytes| bytes.bitcast::<u64x8<S>>().to_array());
        for (group, shifted) in groups.into_iter().zip(shifted) {
            if group == shifted {
                self.repeat(GROUP_BYTES);
            } else {
                self.literals(&group.to_le_bytes());
            }
        }
    }
}

/// A value for each byte from 0 up, and for each from `-TABLE_REACH` up.
type ByteTable = [[u8; TABLE_REACH as usize]; 2];

/// Huffman codes that are fitted to a histogram, but can encode any row.
pub struct Codebook {
    symbols: [Bits; SYMBOL_COUNT],
    small_codes: ByteTable,
    small_lengths: ByteTable,
    /// The code of a group that only repeats the byte before it.
    repeated_group: Bits,
}

impl Codebook {
    pub fn new(histogram: &Histogram) -> Codebook {
        let codes = huffman::codes_for_counts(&histogram.counts, MAX_CODE_BITS);
        let table = |entry: fn(Bits) -> u8| {
            let firsts = [0, TABLE_REACH.wrapping_neg()];
            firsts
                .map(|first| std::array::from_fn(|index| entry(codes[usize::from(first) + index])))
        };
        let mut codebook = Codebook {
            symbols: std::array::from_fn(|symbol| codes[symbol]),
            small_codes: table(|code| code.value as u8),
            small_lengths: table(|code| match code.count {
                ..=u8::BITS => code.count as u8,
                _ => TOO_LONG,
            }),
            repeated_group: Bits::default(),
        };
        codebook.repeated_group = codebook.repeat_code(GROUP_BYTES);
        codebook
    }

    #[inline(always)]
    fn repeat_code(&self, length: usize) -> Bits {
        let (symbol, extra) = length_symbol(length);
        self.symbols[symbol].then(extra).then(DISTANCE_ONE)
    }

    /// The joined codes of each group of a chunk, and their lengths. A group whose length is over
    /// [`MAX_WRITE_BITS`] has no valid code.
    #[inline(always)]
    fn group_codes<S: Simd>(&self, bytes: u8x64<S>, shifted: u8x64<S>) -> [u64x8<S>; 2] {
        let simd = bytes.simd;
        let is_small = (bytes + TABLE_REACH).simd_lt(2 * TABLE_REACH);
        let lengths = look_up(&self.small_lengths, bytes);
        let lengths = is_small.select(lengths, u8x64::splat(simd, TOO_LONG));
        let codes = look_up(&self.small_codes, bytes).bitcast::<u32x16<S>>();

        // Within each four bytes, the product sums the lengths up to and including each byte.
        let ends = lengths.bitcast::<u32x16<S>>() * 0x0101_0101;
        let mut joined = codes & 0xff;
        for byte in 1..4 {
            joined |= ((codes >> (8 * byte)) & 0xff) << ((ends >> (8 * (byte - 1))) & 31);
        }

        let halves = joined.bitcast::<u64x8<S>>();
        let half_lengths = (ends >> 24).bitcast::<u64x8<S>>();
        let first_lengths = half_lengths & 0xff;
        let codes = halves & u64::from(u32::MAX) | (halves >> 32) << (first_lengths & 63);
        let lengths = first_lengths + (half_lengths >> 32);

        let repeats = bytes
            .bitcast::<u64x8<S>>()
            .simd_eq(shifted.bitcast::<u64x8<S>>());
        let repeat = self.repeated_group;
        [
            repeats.select(u64x8::splat(simd, repeat.value), codes),
            repeats.select(u64x8::splat(simd, repeat.count.into()), lengths),
        ]
    }
}

/// Each byte's entry in a table, if the byte is within its reach.
#[inline(always)]
fn look_up<S: Simd>(table: &ByteTable, bytes: u8x64<S>) -> u8x64<S> {
    let indices = bytes & (TABLE_REACH - 1);
    let positive = u8x64::block_splat(u8x16::simd_from(bytes.simd, table[0]));
    let negative = u8x64::block_splat(u8x16::simd_from(bytes.simd, table[1]));
    bytes.simd_lt(TABLE_REACH).select(
        positive.swizzle_dyn_within_blocks(indices),
        negative.swizzle_dyn_within_blocks(indices),
    )
}

/// A position in a buffer of bits.
#[derive(Clone, Copy, Default)]
struct Cursor {
    whole_bytes: usize,
    /// The bits after those, fewer than eight.
    pending: Bits,
}

impl Cursor {
    /// Appends at most [`MAX_WRITE_BITS`]. It always stores eight bytes, which avoids a branch.
    #[inline(always)]
    fn put(&mut self, buffer: &mut [u8], bits: Bits) {
        let all = self.pending.then(bits);
        buffer[self.whole_bytes..][..8].copy_from_slice(&all.value.to_le_bytes());
        self.whole_bytes += all.count as usize / 8;
        self.pending = Bits {
            value: all.value >> (all.count & !7),
            count: all.count % 8,
        };
    }
}

/// Writes the codes of one row. It has its own copy of the cursor, so that that stays in registers.
struct RowWriter<'a> {
    codebook: &'a Codebook,
    buffer: &'a mut [u8],
    cursor: Cursor,
}

impl Tokens for RowWriter<'_> {
    #[inline(always)]
    fn literals(&mut self, bytes: &[u8]) {
        for quad in bytes.chunks((MAX_WRITE_BITS / MAX_CODE_BITS) as usize) {
            let codes = quad
                .iter()
                .map(|&byte| self.codebook.symbols[usize::from(byte)]);
            self.cursor
                .put(self.buffer, codes.fold(Bits::default(), Bits::then));
        }
    }

    #[inline(always)]
    fn repeat(&mut self, length: usize) {
        self.cursor
            .put(self.buffer, self.codebook.repeat_code(length));
    }

    #[inline(always)]
    fn chunk<S: Simd>(&mut self, bytes: u8x64<S>, shifted: u8x64<S>) {
        let [codes, lengths] = self.codebook.group_codes(bytes, shifted);
        let codes = codes.to_array();
        let lengths = lengths.to_array();
        let groups = bytes.bitcast::<u64x8<S>>().to_array();
        for index in 0..CHUNK_BYTES / GROUP_BYTES {
            let code = Bits {
                value: codes[index],
                count: lengths[index] as u32,
            };
            if code.count <= MAX_WRITE_BITS {
                self.cursor.put(self.buffer, code);
            } else {
                self.literals(&groups[index].to_le_bytes());
            }
        }
    }
}

/// Writes one deflate block. It ends on a byte boundary, so blocks made in parallel can be joined.
pub struct BlockWriter<'a> {
    codebook: &'a Codebook,
    output: &'a mut Vec<u8>,
    /// Large enough for the header or for any one row, after which it is flushed to `output`.
    scratch: Vec<u8>,
    cursor: Cursor,
}

impl<'a> BlockWriter<'a> {
    pub fn begin(codebook: &'a Codebook, row_bytes: usize, output: &'a mut Vec<u8>) -> Self {
        let mut block = BlockWriter {
            codebook,
            output,
            scratch: vec![0; 2 * (row_bytes + SYMBOL_COUNT)],
            cursor: Cursor::default(),
        };
        block.put_header();
        block
    }

    /// The header of a block with dynamic Huffman codes (RFC 1951, 3.2.7).
    fn put_header(&mut self) {
        self.put(Bits::new(0, 1)); // BFINAL: another block follows.
        self.put(Bits::new(2, 2)); // BTYPE: dynamic codes.
        self.put(Bits::new(SYMBOL_COUNT - 257, 5)); // HLIT: every symbol has a code.
        self.put(Bits::new(2 - 1, 5)); // HDIST: two distances do.
        self.put(Bits::new(19 - 4, 4)); // HCLEN: all 19 code-length symbols are listed.

        // The code lengths are themselves coded. The three symbols for runs of lengths are listed
        // first and are unused, and each of the 16 lengths takes four bits.
        for index in 0..19 {
            self.put(Bits::new(if index < 3 { 0 } else { 4 }, 3));
        }
        let length_codes = huffman::canonical_codes(&[4; 16]);
        let symbol_lengths = self.codebook.symbols.iter().map(|code| code.count);
        for length in symbol_lengths.chain([DISTANCE_ONE.count; 2]) {
            self.put(length_codes[length as usize]);
        }
        self.flush();
    }

    #[inline(always)]
    pub fn add_row<S: Simd>(&mut self, simd: S, row: &[u8]) {
        let mut writer = RowWriter {
            codebook: self.codebook,
            buffer: &mut self.scratch,
            cursor: self.cursor,
        };
        tokenize(simd, row, &mut writer);
        self.cursor = writer.cursor;
        self.flush();
    }

    /// Ends the block, and reaches a byte boundary by following it with an empty stored block.
    pub fn end(mut self, ends_stream: bool) {
        self.put(self.codebook.symbols[END_OF_BLOCK]);
        self.put(Bits::new(ends_stream.into(), 3)); // BFINAL, and BTYPE: stored.
        self.put(Bits::new(0, 7)); // Fills the last byte. What is left pending is dropped.
        self.flush();
        self.output.extend([0, 0, 0xff, 0xff]); // A length of 0, and its complement.
    }

    fn put(&mut self, bits: Bits) {
        self.cursor.put(&mut self.scratch, bits);
    }

    #[inline(always)]
    fn flush(&mut self) {
        self.output
            .extend_from_slice(&self.scratch[..self.cursor.whole_bytes]);
        self.cursor.whole_bytes = 0;
    }
}
