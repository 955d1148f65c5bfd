//! Writes small TrueType fonts. Each glyph is a bar, taller than the one before, so that the order
//! of some letters can be read from a picture.

/// An OpenType table's tag and its contents.
pub type Table = (&'static [u8; 4], Vec<u8>);

const UNITS_PER_EM: u16 = 1000;
const ADVANCE: u16 = 400;
const BAR_SIDES: [u16; 2] = [100, 300];
const HEIGHT_STEP: u16 = 150;

/// Big-endian 16-bit numbers. One of 32 bits is written as two.
pub fn words(numbers: &[u16]) -> Vec<u8> {
    numbers
        .iter()
        .flat_map(|number| number.to_be_bytes())
        .collect()
}

/// The tables of a font with a glyph for each of `letters`, which are in the order of their codes.
pub fn bar_tables(letters: &str) -> Vec<Table> {
    let [left, right] = BAR_SIDES;
    let glyph_count = letters.chars().count() as u16 + 1;
    // Glyph 0 is for missing letters, and is empty.
    let mut outlines = Vec::new();
    let mut half_offsets = vec![0, 0];
    let mut groups = Vec::new();
    for (glyph, letter) in (1..).zip(letters.chars()) {
        let height = glyph * HEIGHT_STEP;
        // One contour, its box, its last point, no instructions, and four points on the curve.
        outlines.extend(words(&[1, left, 0, right, height, 3, 0, 0x0101, 0x0101]));
        outlines.extend(words(&[left, 0, right - left, 0]));
        outlines.extend(words(&[0, height, 0, height.wrapping_neg()]));
        half_offsets.push(outlines.len() as u16 / 2);
        groups.extend([0, letter as u16, 0, letter as u16, 0, glyph]);
    }

    // One subtable, for all of Unicode, in format 12.
    let subtable_bytes = 16 + 2 * groups.len() as u16;
    let map_header = [
        0,
        1,
        3,
        10,
        0,
        12,
        12,
        0,
        0,
        subtable_bytes,
        0,
        0,
        0,
        glyph_count - 1,
    ];
    let mut head = [0; 27];
    head[0] = 1;
    head[9] = UNITS_PER_EM;
    let mut horizontal_header = [0; 18];
    horizontal_header[0] = 1;
    horizontal_header[17] = glyph_count;
    let mut profile = [16; 16];
    profile[..3].copy_from_slice(&[1, 0, glyph_count]);

    vec![
        (b"cmap", [words(&map_header), words(&groups)].concat()),
        (b"glyf", outlines),
        (b"head", words(&head)),
        (b"hhea", words(&horizontal_header)),
        (b"hmtx", words(&[ADVANCE, left]).repeat(glyph_count.into())),
        (b"loca", words(&half_offsets)),
        (b"maxp", words(&profile)),
        (b"name", words(&[0, 0, 6])),
    ]
}

pub fn font_file(mut tables: Vec<Table>) -> Vec<u8> {
    tables.sort();
    let mut directory = words(&[1, 0, tables.len() as u16, 0, 0, 0]);
    let first_offset = directory.len() + 16 * tables.len();
    let mut contents = Vec::new();
    for (tag, table) in tables {
        let offset = first_offset + contents.len();
        directory.extend(tag);
        directory.extend(words(&[0, 0, 0, offset as u16, 0, table.len() as u16]));
        contents.extend(table);
        contents.resize(contents.len().next_multiple_of(4), 0);
    }
    [directory, contents].concat()
}
