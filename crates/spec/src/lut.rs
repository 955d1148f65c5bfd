//! `.cube` lookup tables, in the Iridas dialect and in Resolve's.

use crate::{Code, Diagnostic};
use glam::{UVec3, Vec3};
use std::ops::Range;

const LARGEST_1D: usize = 65_536;
const LARGEST_3D: usize = 256;

/// A curve for each channel, a cube, or the curves and then the cube.
#[derive(Debug, Default)]
pub struct Lut {
    pub curves: Option<Table>,
    pub cube: Option<Table>,
}

/// In a cube, red changes fastest.
#[derive(Debug)]
pub struct Table {
    side: usize,
    domain: [Vec3; 2],
    rows: Vec<Vec3>,
}

impl Table {
    /// The entry at or before a colour, and the share of the way to the next.
    fn place(&self, color: Vec3) -> (UVec3, Vec3) {
        let last = (self.side - 1) as f32;
        let place = ((color - self.domain[0]) / (self.domain[1] - self.domain[0]))
            .clamp(Vec3::ZERO, Vec3::ONE)
            * last;
        let first = place.floor().min(Vec3::splat(last - 1.0));
        (first.as_uvec3(), place - first)
    }

    /// Reads it as a curve for each channel.
    pub fn along_curves(&self, color: Vec3) -> Vec3 {
        let (first, share) = self.place(color);
        let row = |step: usize| {
            Vec3::from([0, 1, 2].map(|channel| self.rows[first[channel] as usize + step][channel]))
        };
        row(0) + (row(1) - row(0)) * share
    }

    /// Reads it as a cube, between the four corners of a tetrahedron, which keeps greys grey.
    pub fn in_cube(&self, color: Vec3) -> Vec3 {
        let ((first, share), strides) = (self.place(color), [1, self.side, self.side * self.side]);
        let mut index: usize = [0, 1, 2]
            .map(|axis| first[axis] as usize * strides[axis])
            .iter()
            .sum();
        let mut axes = [0, 1, 2];
        axes.sort_by(|&a, &b| share[b].total_cmp(&share[a]));
        axes.into_iter().fold(self.rows[index], |sum, axis| {
            index += strides[axis];
            sum + (self.rows[index] - self.rows[index - strides[axis]]) * share[axis]
        })
    }
}

/// What the keywords have said so far, of the curves and of the cube.
struct Header {
    sides: [Option<usize>; 2],
    domains: [[Vec3; 2]; 2],
}

impl Header {
    fn row_counts(&self) -> [usize; 2] {
        [
            self.sides[0].unwrap_or(0),
            self.sides[1].map_or(0, |side| side * side * side),
        ]
    }

    fn read(&mut self, keyword: &str, rest: &str) -> Result<(), String> {
        let table = usize::from(keyword.starts_with("LUT_3D"));
        match keyword {
            "LUT_1D_SIZE" | "LUT_3D_SIZE" => {
                let largest = [LARGEST_1D, LARGEST_3D][table];
                let side = rest
                    .trim()
                    .parse()
                    .ok()
                    .filter(|side| (2..=largest).contains(side));
                let side = side.ok_or(format!("expected a size from 2 to {largest}"))?;
                if self.sides[table].replace(side).is_some() {
                    return Err(format!("`{keyword}` is given twice"));
                }
            }
            "LUT_1D_INPUT_RANGE" | "LUT_3D_INPUT_RANGE" => {
                self.domains[table] = numbers(rest)
                    .ok_or("expected two numbers")?
                    .map(Vec3::splat);
            }
            "DOMAIN_MIN" | "DOMAIN_MAX" => {
                let end = Vec3::from(numbers(rest).ok_or("expected three numbers")?);
                self.domains
                    .iter_mut()
                    .for_each(|domain| domain[usize::from(keyword == "DOMAIN_MAX")] = end);
            }
            "TITLE" => {}
            "LUT_IN_VIDEO_RANGE" | "LUT_OUT_VIDEO_RANGE" => {
                return Err(
                    "a table for video levels cannot be used; export it for data levels".into(),
                );
            }
            _ => {
                return Err(format!(
                    "expected a row of three numbers or a keyword, found `{keyword}`"
                ));
            }
        }
        Ok(())
    }
}

/// Numbers apart by spaces or semicolons, with a point or a comma for the decimal mark.
fn numbers<const N: usize>(text: &str) -> Option<[f32; N]> {
    let number = |word: &str| {
        word.replace(',', ".")
            .parse()
            .ok()
            .filter(|number: &f32| number.abs() <= 1e9)
    };
    let words = text
        .split(|mark: char| mark.is_whitespace() || mark == ';')
        .filter(|word| !word.is_empty());
    words
        .map(|word| word.trim_end_matches(','))
        .take(N + 1)
        .map(number)
        .collect::<Option<Vec<_>>>()?
        .try_into()
        .ok()
}

/// A spreadsheet's row of column names.
fn is_heading(line: &str) -> bool {
    let letters: String = line
        .chars()
        .filter(|letter| letter.is_alphanumeric())
        .take(16)
        .collect();
    ["rgb", "redgreenblue"]
        .iter()
        .any(|heading| heading.eq_ignore_ascii_case(&letters))
}

/// Reads the text of the file `name`.
pub fn parse(name: &str, text: &str) -> Result<Lut, Box<Diagnostic>> {
    let fault = |message: String, span: Range<usize>| {
        Diagnostic::new(Code::Syntax, "", message).placed(name, text, span)
    };
    let mut header = Header {
        sides: [None; 2],
        domains: [[Vec3::ZERO, Vec3::ONE]; 2],
    };
    let (mut rows, mut span, mut last_span) = (Vec::new(), 0..0, 0..0);
    for line in text.split_inclusive(['\n', '\r']) {
        span = span.end..span.end + line.len();
        let line = line.split('#').next().unwrap_or_default().trim();
        let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let read = match numbers(line) {
            _ if line.trim_matches([';', ',']).is_empty()
                || rows.is_empty() && is_heading(line) =>
            {
                continue;
            }
            Some(_) if header.sides == [None; 2] => {
                Err("expected `LUT_3D_SIZE` or `LUT_1D_SIZE` before the rows".into())
            }
            Some(_) if rows.len() >= header.row_counts().iter().sum() => Err(format!(
                "this is one row more than the {} that the size calls for",
                rows.len()
            )),
            Some(row) => {
                rows.push(Vec3::from(row));
                Ok(())
            }
            None if !first.starts_with(char::is_alphabetic) => {
                Err("expected a row of three numbers".into())
            }
            None => header.read(&first.to_uppercase(), rest),
        };
        read.map_err(|message| fault(message, span.clone()))?;
        last_span = span.clone();
    }
    let [curve_rows, cube_rows] = header.row_counts();
    let problem = if header.sides == [None; 2] {
        "this is not a `.cube` file: it has no `LUT_3D_SIZE` or `LUT_1D_SIZE`".into()
    } else if rows.len() < curve_rows + cube_rows {
        format!(
            "the file ends after {} of its {} rows",
            rows.len(),
            curve_rows + cube_rows
        )
    } else if !header
        .domains
        .iter()
        .all(|[least, most]| least.cmplt(*most).all())
    {
        "the least input of a table must be below its greatest".into()
    } else {
        let table = |index: usize, rows| {
            Some(Table {
                side: header.sides[index]?,
                domain: header.domains[index],
                rows,
            })
        };
        let cube = table(1, rows.split_off(curve_rows));
        return Ok(Lut {
            curves: table(0, rows),
            cube,
        });
    };
    Err(fault(problem, last_span).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Turns red, green and blue into green, blue and red.
    const ROTATE: &str = "0 0 0\n0 0 1\n1 0 0\n1 0 1\n0 1 0\n0 1 1\n1 1 0\n1 1 1\n";

    #[test]
    fn an_iridas_cube_has_red_fastest_and_a_domain_for_each_channel() {
        let lut = parse(
            "a",
            &format!("TITLE \"a\"\r\nLUT_3D_SIZE 2\nDOMAIN_MAX 1 2 4\n# note\n\n{ROTATE}"),
        )
        .unwrap();
        assert_eq!(
            lut.cube.unwrap().in_cube(Vec3::new(0.75, 1.0, 1.0)),
            Vec3::new(0.5, 0.25, 0.75)
        );
    }

    #[test]
    fn a_resolve_file_has_its_shaper_first() {
        let header =
            "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE -1 1\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4\n";
        let lut = parse("a", &format!("{header}0 0 0\n2,0 4,0 8,0\n{ROTATE}")).unwrap();
        assert_eq!(
            lut.cube
                .unwrap()
                .in_cube(lut.curves.unwrap().along_curves(Vec3::ZERO)),
            Vec3::new(0.5, 1.0, 0.25)
        );
    }

    #[test]
    fn a_fault_names_its_line() {
        let line = |text: &str| parse("a", text).unwrap_err().line.unwrap();
        assert_eq!(line("LUT_1D_SIZE 2\n0 0 0\n1 1\n1 1 1"), 3);
        assert_eq!(line("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n1 1 1"), 4);
        assert_eq!(line("LUT_1D_SIZE 3\n0 0 0\n1 1 1\n"), 3);
        assert_eq!(line("#\nLUT_3D_SIZE 9999"), 2);
        assert_eq!(line("LUT_1D_SIZE 2\n0 0 0\nNaN 1 1"), 3);
        assert_eq!([line("0 0 0"), line("")], [1, 1]);
    }
}
