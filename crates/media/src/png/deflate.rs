//! A deflate encoder (RFC 1951) for the filtered rows of cartoons.
//!
//! PNG's row filter turns flat colour into runs of zeros, and film grain into small random bytes.
//! So this encoder uses Huffman codes and run-length coding of zeros, with no LZ77 search for other
//! matches.

use super::huffman::{self, Bits};

/// With codes this short, two of them and their total length fit 32 bits, and four fit one write.
const MAX_CODE_BITS: u32 = 13;
/// Where the total length starts in an entry of a [`PairTable`].
const PAIR_LENGTH_SHIFT: u32 = 2 * MAX_CODE_BITS;

/// Deflate's alphabet has the 256 bytes, then the end of a block, then 29 lengths of repeats.
const SYMBOL_COUNT: usize = 286;
const END_OF_BLOCK: usize = 256;
const MIN_REPEAT: usize = 3;
const MAX_REPEAT: usize = 258;
/// The code for a distance of one byte, the only distance that is used.
const DISTANCE_ONE: Bits = Bits::new(0, 1);

/// Zeros are looked for in chunks of this many. Shorter runs are not worth a mispredicted branch.
const ZERO_CHUNK: usize = 32;

/// The joined codes of every two bytes, indexed by the second and then the first.
///
/// Rows are padded: a power of two apart, the common pairs would compete for a few cache lines.
type PairTable = [[u32; 256 + 16]; 256];

/// A piece of a row.
enum Token<'a> {
    Literals(&'a [u8]),
    /// The previous byte, this many more times.
    Repeat(usize),
}

#[inline(always)]
fn tokenize(row: &[u8], mut emit: impl FnMut(Token)) {
    let (chunks, _) = row.as_chunks::<ZERO_CHUNK>();
    let is_zero = |chunk: &[u8; ZERO_CHUNK]| *chunk == [0; ZERO_CHUNK];

    let mut next_chunk = 0;
    let mut emitted = 0;
    while let Some(offset) = chunks[next_chunk..].iter().position(is_zero) {
        let first_chunk = next_chunk + offset;
        let zero_chunks = chunks[first_chunk..]
            .iter()
            .take_while(|c| is_zero(c))
            .count();
        next_chunk = first_chunk + zero_chunks;

        // The first zero goes out as a literal, for the rest to repeat.
        emit(Token::Literals(&row[emitted..=first_chunk * ZERO_CHUNK]));
        let mut zeros_left = zero_chunks * ZERO_CHUNK - 1;
        while zeros_left >= MIN_REPEAT {
            let length = zeros_left.min(MAX_REPEAT);
            emit(Token::Repeat(length));
            zeros_left -= length;
        }
        emitted = next_chunk * ZERO_CHUNK - zeros_left;
    }
    emit(Token::Literals(&row[emitted..]));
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

    pub fn add_row(&mut self, row: &[u8]) {
        tokenize(row, |token| match token {
            Token::Literals(bytes) => {
                for &byte in bytes {
                    self.counts[usize::from(byte)] += 1;
                }
            }
            Token::Repeat(length) => {
                let (symbol, _) = length_symbol(length);
                self.counts[symbol] += 1;
            }
        });
    }
}

/// Huffman codes that are fitted to a histogram, but can encode any row.
pub struct Codebook {
    symbols: Vec<Bits>,
    pairs: Box<PairTable>,
}

impl Codebook {
    pub fn new(histogram: &Histogram) -> Codebook {
        let symbols = huffman::codes_for_counts(&histogram.counts, MAX_CODE_BITS);

        let mut pairs = bytemuck::zeroed_box::<PairTable>();
        for (row, second) in pairs.iter_mut().zip(&symbols) {
            for (entry, first) in row.iter_mut().zip(&symbols) {
                let both = first.then(*second);
                *entry = both.value as u32 | both.count << PAIR_LENGTH_SHIFT;
            }
        }
        Codebook { symbols, pairs }
    }
}

#[inline(always)]
fn pair_code(pairs: &PairTable, first: u8, second: u8) -> Bits {
    let entry = pairs[usize::from(second)][usize::from(first)];
    Bits {
        value: (entry & ((1 << PAIR_LENGTH_SHIFT) - 1)).into(),
        count: entry >> PAIR_LENGTH_SHIFT,
    }
}

/// A position in a buffer of bits.
#[derive(Clone, Copy, Default)]
struct Cursor {
    whole_bytes: usize,
    /// The bits after those, fewer than eight.
    pending: Bits,
}

impl Cursor {
    /// Appends at most 56 bits. It always stores eight bytes, which avoids a branch.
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

    /// The inner loop. It takes the cursor by value, so that it stays in registers.
    #[inline(always)]
    fn put_quads(mut self, buffer: &mut [u8], pairs: &PairTable, quads: &[[u8; 4]]) -> Cursor {
        for &[a, b, c, d] in quads {
            self.put(buffer, pair_code(pairs, a, b).then(pair_code(pairs, c, d)));
        }
        self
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
    pub fn add_row(&mut self, row: &[u8]) {
        let Codebook { symbols, pairs } = self.codebook;
        let scratch = &mut self.scratch[..];
        let mut cursor = self.cursor;
        tokenize(
            row,
            #[inline(always)]
            |token| match token {
                Token::Literals(bytes) => {
                    let (quads, rest) = bytes.as_chunks();
                    cursor = cursor.put_quads(scratch, pairs, quads);
                    let rest = rest.iter().map(|&byte| symbols[usize::from(byte)]);
                    cursor.put(scratch, rest.fold(Bits::default(), Bits::then));
                }
                Token::Repeat(length) => {
                    let (symbol, extra) = length_symbol(length);
                    cursor.put(scratch, symbols[symbol].then(extra).then(DISTANCE_ONE));
                }
            },
        );
        self.cursor = cursor;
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
