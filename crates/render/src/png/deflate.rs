//! Deflate (RFC 1951) for filtered cartoons: Huffman codes and runs of zeros, with no search for other repeats.

use super::huffman::{self, Bits};

/// Two codes and their count of bits then fit 32 bits, and four codes one write of 64.
const LONGEST_CODE: u32 = 13;
const COUNT_SHIFT: u32 = 2 * LONGEST_CODE;
const END_OF_BLOCK: usize = 256;
const SYMBOLS: usize = 286;
const SHORTEST_REPEAT: usize = 3;
const LONGEST_REPEAT: usize = 258;
/// Zeros are looked for this many at a time. Shorter runs are not worth a branch that is hard to predict.
const CHUNK: usize = 32;

/// The rows are longer than they need be: were they a power of two apart, the common pairs would all want the same few
/// lines of the cache.
type Pairs = [[u32; 256 + 16]; 256];

/// A stretch of a row.
enum Stretch<'a> {
    Bytes(&'a [u8]),
    /// The byte before, this many times more.
    Repeat(usize),
}

#[inline(always)]
fn stretches(row: &[u8], mut each: impl FnMut(Stretch)) {
    let (chunks, mut next, mut written) = (row.as_chunks::<CHUNK>().0, 0, 0);
    let is_blank = |chunk: &[u8; CHUNK]| *chunk == [0; CHUNK];
    while let Some(first) = chunks[next..]
        .iter()
        .position(is_blank)
        .map(|offset| next + offset)
    {
        next = first
            + chunks[first..]
                .iter()
                .take_while(|chunk| is_blank(chunk))
                .count();
        each(Stretch::Bytes(&row[written..=first * CHUNK]));
        let mut left = (next - first) * CHUNK - 1;
        while left >= SHORTEST_REPEAT {
            each(Stretch::Repeat(left.min(LONGEST_REPEAT)));
            left -= left.min(LONGEST_REPEAT);
        }
        written = next * CHUNK - left;
    }
    each(Stretch::Bytes(&row[written..]));
}

/// A repeat's symbol, and the bits that follow it.
fn length_symbol(length: usize) -> (usize, Bits) {
    let past = length - SHORTEST_REPEAT;
    let extra = (past | 4).ilog2() - 2;
    match length {
        LONGEST_REPEAT => (SYMBOLS - 1, Bits::default()),
        _ => (
            END_OF_BLOCK + 1 + 4 * extra as usize + (past >> extra),
            Bits::new(past % (1 << extra), extra),
        ),
    }
}

/// How often each symbol occurs in some rows.
pub struct Census([u64; SYMBOLS]);

impl Census {
    pub fn new() -> Census {
        Census([0; SYMBOLS])
    }

    pub fn add(&mut self, row: &[u8]) {
        stretches(row, |stretch| match stretch {
            Stretch::Bytes(bytes) => bytes
                .iter()
                .for_each(|&byte| self.0[usize::from(byte)] += 1),
            Stretch::Repeat(length) => self.0[length_symbol(length).0] += 1,
        });
    }
}

/// A code that suits some rows, and can say any others.
pub struct Code {
    symbols: Vec<Bits>,
    /// For each two bytes, both of their codes, and above those their count of bits.
    pairs: Box<Pairs>,
}

impl Code {
    pub fn new(census: &Census) -> Code {
        let (symbols, mut pairs) = (
            huffman::codes(&census.0, LONGEST_CODE),
            bytemuck::zeroed_box::<Pairs>(),
        );
        for (pairs, second) in pairs.iter_mut().zip(&symbols) {
            for (pair, first) in pairs.iter_mut().zip(&symbols) {
                let both = first.then(*second);
                *pair = both.value as u32 | both.count << COUNT_SHIFT;
            }
        }
        Code { symbols, pairs }
    }
}

#[inline(always)]
fn pair(pairs: &Pairs, first: u8, second: u8) -> Bits {
    let packed = pairs[usize::from(second)][usize::from(first)];
    Bits {
        value: (packed & ((1 << COUNT_SHIFT) - 1)).into(),
        count: packed >> COUNT_SHIFT,
    }
}

/// One block of a stream. It ends on a byte, so that blocks can be made side by side and then joined.
pub struct Block<'a> {
    code: &'a Code,
    bytes: &'a mut Vec<u8>,
    /// Less than a byte, which is not yet in `bytes`.
    pending: Bits,
    /// Room for any one row.
    room: Vec<u8>,
}

/// Writes bits, which with those pending must fit 64, at a place in `room`.
#[inline(always)]
fn put(room: &mut [u8], (place, pending): &mut (usize, Bits), bits: Bits) {
    let all = pending.then(bits);
    room[*place..][..8].copy_from_slice(&all.value.to_le_bytes());
    (*place, *pending) = (
        *place + all.count as usize / 8,
        Bits {
            value: all.value >> (all.count & !7),
            count: all.count % 8,
        },
    );
}

/// The inner loop, which has all that it works on by value, and so in registers.
#[inline(always)]
fn put_fours(
    room: &mut [u8],
    mut at: (usize, Bits),
    pairs: &Pairs,
    fours: &[[u8; 4]],
) -> (usize, Bits) {
    for &[a, b, c, d] in fours {
        put(room, &mut at, pair(pairs, a, b).then(pair(pairs, c, d)));
    }
    at
}

impl<'a> Block<'a> {
    pub fn begin(code: &'a Code, row_bytes: usize, bytes: &'a mut Vec<u8>) -> Block<'a> {
        /// It is not the last, and has codes of its own: every symbol's, two distances', and all 19 of code lengths.
        const KIND: [(usize, u32); 5] =
            [(0, 1), (2, 2), (SYMBOLS - 257, 5), (2 - 1, 5), (19 - 4, 4)];
        let mut block = Block {
            code,
            bytes,
            pending: Bits::default(),
            room: vec![0; 2 * (row_bytes + SYMBOLS)],
        };
        // The three symbols that repeat a length come first and are unused, and each of the 16 lengths takes four bits.
        let (of_lengths, length_codes) = (
            (0..19).map(|place| (if place < 3 { 0 } else { 4 }, 3)),
            huffman::canonical(&[4; 16]),
        );
        block.write(
            KIND.into_iter()
                .chain(of_lengths)
                .map(|(value, count)| Bits::new(value, count)),
        );
        block.write(
            code.symbols
                .iter()
                .map(|symbol| symbol.count)
                .chain([1, 1])
                .map(|length| length_codes[length as usize]),
        );
        block
    }

    fn write(&mut self, all: impl IntoIterator<Item = Bits>) {
        let mut at = (0, self.pending);
        all.into_iter()
            .for_each(|bits| put(&mut self.room, &mut at, bits));
        self.bytes.extend_from_slice(&self.room[..at.0]);
        self.pending = at.1;
    }

    #[inline(always)]
    pub fn add(&mut self, row: &[u8]) {
        /// The code for a distance of one byte.
        const ONE_BACK: Bits = Bits { value: 0, count: 1 };
        let (code, room, mut at) = (self.code, &mut self.room[..], (0, self.pending));
        stretches(
            row,
            #[inline(always)]
            |stretch| match stretch {
                Stretch::Bytes(bytes) => {
                    let (fours, rest) = bytes.as_chunks();
                    at = put_fours(room, at, &code.pairs, fours);
                    put(
                        room,
                        &mut at,
                        rest.iter().fold(Bits::default(), |bits, &byte| {
                            bits.then(code.symbols[usize::from(byte)])
                        }),
                    );
                }
                Stretch::Repeat(length) => {
                    let (symbol, extra) = length_symbol(length);
                    put(
                        room,
                        &mut at,
                        code.symbols[symbol].then(extra).then(ONE_BACK),
                    );
                }
            },
        );
        self.bytes.extend_from_slice(&room[..at.0]);
        self.pending = at.1;
    }

    /// Follows it with an empty stored block, which is how deflate gets to a byte's edge.
    pub fn end(mut self, is_last: bool) {
        self.write([
            self.code.symbols[END_OF_BLOCK],
            Bits::new(is_last.into(), 3),
            Bits::new(0, 7),
        ]);
        self.bytes.extend([0, 0, 0xff, 0xff]);
    }
}
