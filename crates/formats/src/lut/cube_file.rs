//! Parses `.cube` files, in both the Iridas (Adobe) dialect and DaVinci Resolve's.
//!
//! A file is keywords, such as `LUT_3D_SIZE 33`, and then a row of three numbers for each entry.
//! Resolve may put a 1D table (a "shaper") ahead of the 3D one. Files that have been through a
//! spreadsheet are read too: they have headings, semicolons and decimal commas.

use super::table::{Domain, Lut, Table};
use crate::lines::lines;
use glam::Vec3;
use reelwright_spec::{Code, Diagnostic};
use std::ops::Range;

/// The largest sizes that the Iridas specification allows.
const MAX_SIZE_1D: usize = 65_536;
const MAX_SIZE_3D: usize = 256;

/// A number beyond this is refused, so that interpolation cannot overflow.
const MAX_MAGNITUDE: f32 = 1e9;

/// In video range, black and white are the ten-bit codes 64 and 940.
const VIDEO_BLACK: f32 = 64.0 / 1023.0;
const VIDEO_WHITE: f32 = 940.0 / 1023.0;

#[derive(Debug, thiserror::Error)]
enum CubeError {
    #[error("expected a size from 2 to {max}")]
    BadSize { max: usize },
    #[error("`{0}` is given twice")]
    RepeatedKeyword(String),
    #[error("expected two numbers")]
    BadInputRange,
    #[error("expected three numbers")]
    BadDomain,
    #[error("expected a row of three numbers or a keyword, found `{0}`")]
    UnknownKeyword(String),
    #[error("expected a row of three numbers")]
    BadRow,
    #[error("expected `LUT_3D_SIZE` or `LUT_1D_SIZE` before the rows")]
    RowBeforeSize,
    #[error("this is one row more than the {expected} that the size calls for")]
    TooManyRows { expected: usize },
    #[error("the file ends after {found} of its {expected} rows")]
    TooFewRows { found: usize, expected: usize },
    #[error("this is not a `.cube` file: it has no `LUT_3D_SIZE` or `LUT_1D_SIZE`")]
    NoSize,
    #[error("the least input of a table must be below its greatest")]
    EmptyDomain,
}

/// Reads the text of a `.cube` file. Diagnostics call the file `name`.
pub fn parse(name: &str, text: &str) -> Result<Lut, Box<Diagnostic>> {
    let report = |error: CubeError, span: Range<usize>| {
        Box::new(Diagnostic::new(Code::Syntax, "", error.to_string()).placed(name, text, span))
    };

    let mut parser = Parser::default();
    let mut last_span = 0..0;
    for line in lines(text, &['\n', '\r']) {
        let content = line.text.split('#').next().unwrap_or_default().trim();
        if parser.ignores(content) {
            continue;
        }
        if let Err(error) = parser.read_line(content) {
            return Err(report(error, line.span));
        }
        last_span = line.span;
    }
    parser.finish().map_err(|error| report(error, last_span))
}

/// What has been read so far.
#[derive(Default)]
struct Parser {
    curves: TableHeader,
    cube: TableHeader,
    /// The rows of the 1D table, then those of the 3D table.
    rows: Vec<Vec3>,
    takes_video_range: bool,
    gives_video_range: bool,
}

impl Parser {
    fn ignores(&self, line: &str) -> bool {
        let is_blank = line.trim_matches([';', ',']).is_empty();
        is_blank || (self.rows.is_empty() && is_column_heading(line))
    }

    fn read_line(&mut self, line: &str) -> Result<(), CubeError> {
        if let Some(row) = numbers(line) {
            return self.push_row(Vec3::from(row));
        }
        let (keyword, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        if !keyword.starts_with(char::is_alphabetic) {
            return Err(CubeError::BadRow);
        }
        self.read_keyword(&keyword.to_uppercase(), arguments)
    }

    fn push_row(&mut self, row: Vec3) -> Result<(), CubeError> {
        let expected = self.expected_rows().ok_or(CubeError::RowBeforeSize)?;
        if self.rows.len() >= expected {
            return Err(CubeError::TooManyRows { expected });
        }
        self.rows.push(row);
        Ok(())
    }

    fn read_keyword(&mut self, keyword: &str, arguments: &str) -> Result<(), CubeError> {
        match keyword {
            "LUT_1D_SIZE" => self.curves.read_size(keyword, arguments, MAX_SIZE_1D)?,
            "LUT_3D_SIZE" => self.cube.read_size(keyword, arguments, MAX_SIZE_3D)?,
            "LUT_1D_INPUT_RANGE" => self.curves.read_input_range(arguments)?,
            "LUT_3D_INPUT_RANGE" => self.cube.read_input_range(arguments)?,
            "DOMAIN_MIN" => {
                let min = Vec3::from(numbers(arguments).ok_or(CubeError::BadDomain)?);
                self.curves.domain.min = min;
                self.cube.domain.min = min;
            }
            "DOMAIN_MAX" => {
                let max = Vec3::from(numbers(arguments).ok_or(CubeError::BadDomain)?);
                self.curves.domain.max = max;
                self.cube.domain.max = max;
            }
            "TITLE" => {}
            "LUT_IN_VIDEO_RANGE" => self.takes_video_range = true,
            "LUT_OUT_VIDEO_RANGE" => self.gives_video_range = true,
            _ => return Err(CubeError::UnknownKeyword(keyword.into())),
        }
        Ok(())
    }

    /// The rows of both tables together, or `None` while neither has a size.
    fn expected_rows(&self) -> Option<usize> {
        let curve_rows = self.curves.size.unwrap_or(0);
        let cube_rows = self.cube.size.map_or(0, |size| size.pow(3));
        Some(curve_rows + cube_rows).filter(|&rows| rows > 0)
    }

    fn finish(mut self) -> Result<Lut, CubeError> {
        let expected = self.expected_rows().ok_or(CubeError::NoSize)?;
        let found = self.rows.len();
        if found < expected {
            return Err(CubeError::TooFewRows { found, expected });
        }
        for Domain { min, max } in [self.curves.domain, self.cube.domain] {
            if !min.cmplt(max).all() {
                return Err(CubeError::EmptyDomain);
            }
        }

        let cube_rows = self.rows.split_off(self.curves.size.unwrap_or(0));
        let mut lut = Lut {
            curves: self.curves.into_table(self.rows),
            cube: self.cube.into_table(cube_rows),
        };
        if self.takes_video_range
            && let Some(first) = lut.curves.as_mut().or(lut.cube.as_mut())
        {
            first.domain.min = full_from_video_range(first.domain.min);
            first.domain.max = full_from_video_range(first.domain.max);
        }
        if self.gives_video_range
            && let Some(last) = lut.cube.as_mut().or(lut.curves.as_mut())
        {
            for entry in &mut last.entries {
                *entry = full_from_video_range(*entry);
            }
        }
        Ok(lut)
    }
}

fn full_from_video_range(color: Vec3) -> Vec3 {
    (color - VIDEO_BLACK) / (VIDEO_WHITE - VIDEO_BLACK)
}

/// What the keywords have said about one table. It has no size if the file lacks that table.
#[derive(Default)]
struct TableHeader {
    size: Option<usize>,
    domain: Domain,
}

impl TableHeader {
    fn read_size(&mut self, keyword: &str, arguments: &str, max: usize) -> Result<(), CubeError> {
        let size = match arguments.trim().parse() {
            Ok(size) if (2..=max).contains(&size) => size,
            _ => return Err(CubeError::BadSize { max }),
        };
        if self.size.is_some() {
            return Err(CubeError::RepeatedKeyword(keyword.into()));
        }
        self.size = Some(size);
        Ok(())
    }

    fn read_input_range(&mut self, arguments: &str) -> Result<(), CubeError> {
        let [min, max] = numbers(arguments).ok_or(CubeError::BadInputRange)?;
        self.domain = Domain {
            min: Vec3::splat(min),
            max: Vec3::splat(max),
        };
        Ok(())
    }

    fn into_table(self, entries: Vec<Vec3>) -> Option<Table> {
        Some(Table {
            size: self.size?,
            domain: self.domain,
            entries,
        })
    }
}

/// Exactly `N` numbers, separated by spaces or semicolons.
fn numbers<const N: usize>(text: &str) -> Option<[f32; N]> {
    let mut words = text
        .split(|character: char| character.is_whitespace() || character == ';')
        .filter(|word| !word.is_empty());

    let mut numbers = [0.0; N];
    for slot in &mut numbers {
        *slot = number(words.next()?)?;
    }
    words.next().is_none().then_some(numbers)
}

/// A comma after the digits is a separator, and one among them is a decimal mark.
fn number(word: &str) -> Option<f32> {
    let number: f32 = word.trim_end_matches(',').replace(',', ".").parse().ok()?;
    (number.abs() <= MAX_MAGNITUDE).then_some(number)
}

/// Whether a line is a spreadsheet's row of column names, such as `R;G;B`.
fn is_column_heading(line: &str) -> bool {
    ["rgb", "redgreenblue"].iter().any(|heading| {
        line.chars()
            .filter(|character| character.is_alphanumeric())
            .map(|letter| letter.to_ascii_lowercase())
            .eq(heading.chars())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rows of a cube that turns red, green and blue into green, blue and red.
    const ROTATE: &str = "0 0 0\n0 0 1\n1 0 0\n1 0 1\n0 1 0\n0 1 1\n1 1 0\n1 1 1\n";

    #[test]
    fn an_iridas_cube_has_red_fastest_and_a_domain_for_each_channel() {
        let text = format!("TITLE \"a\"\r\nLUT_3D_SIZE 2\nDOMAIN_MAX 1 2 4\n# note\n\n{ROTATE}");
        let cube = parse("a", &text).unwrap().cube.unwrap();
        assert_eq!(
            cube.sample_3d(Vec3::new(0.75, 1.0, 1.0)),
            Vec3::new(0.5, 0.25, 0.75)
        );
    }

    #[test]
    fn a_resolve_file_has_its_shaper_first() {
        let header =
            "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE -1 1\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4\n";
        let lut = parse("a", &format!("{header}0 0 0\n2,0 4,0 8,0\n{ROTATE}")).unwrap();
        let shaped = lut.curves.unwrap().sample_1d(Vec3::ZERO);
        assert_eq!(
            lut.cube.unwrap().sample_3d(shaped),
            Vec3::new(0.5, 1.0, 0.25)
        );
    }

    #[test]
    fn a_table_for_video_range_takes_and_gives_full_range() {
        let looked_up = |flags: &str, level: f32| {
            let lut = parse("a", &format!("LUT_1D_SIZE 2\n{flags}\n0 0 0\n1 1 1")).unwrap();
            (lut.curves.unwrap().sample_1d(Vec3::splat(level)).x * 1023.0).round()
        };
        assert_eq!(looked_up("LUT_IN_VIDEO_RANGE", 0.0), 64.0);
        assert_eq!(looked_up("LUT_IN_VIDEO_RANGE", 1.0), 940.0);
        assert_eq!(looked_up("LUT_OUT_VIDEO_RANGE", VIDEO_WHITE), 1023.0);
        let both = "LUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE";
        assert_eq!(looked_up(both, 0.25), 256.0);
    }

    #[test]
    fn a_file_saved_by_a_spreadsheet_is_read() {
        let lut = parse("a", "lut_1d_size 2\nRed;Green;Blue\n;;\n0;0;0\n0,5;1, 2").unwrap();
        let brightest = lut.curves.unwrap().sample_1d(Vec3::ONE);
        assert_eq!(brightest, Vec3::new(0.5, 1.0, 2.0));
    }

    #[test]
    fn each_error_names_its_line() {
        let cases = [
            (
                "LUT_1D_SIZE 2\n0 0 0\n1 1\n1 1 1",
                3,
                "row of three numbers",
            ),
            ("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n1 1 1", 4, "more than the 2"),
            ("LUT_1D_SIZE 3\n0 0 0\n1 1 1\n", 3, "after 2 of its 3 rows"),
            ("#\nLUT_3D_SIZE 9999", 2, "from 2 to 256"),
            ("LUT_1D_SIZE 2\n0 0 0\nNaN 1 1", 3, "found `NAN`"),
            ("LUT_1D_SIZE 2\nLUT_1D_SIZE 2", 2, "given twice"),
            ("LUT_1D_INPUT_RANGE 0", 1, "two numbers"),
            ("DOMAIN_MIN 0 0 0 0", 1, "expected three numbers"),
            ("LUT_1D_SIZE 2\nDOMAIN_MIN 0 1 0\n0 0 0\n1 1 1", 4, "least"),
            ("0 0 0", 1, "before the rows"),
            ("", 1, "not a `.cube` file"),
        ];
        for (text, line, words) in cases {
            let error = parse("a", text).unwrap_err();
            assert_eq!(error.line, Some(line), "{text}");
            assert!(error.message.contains(words), "{}", error.message);
        }
    }
}
