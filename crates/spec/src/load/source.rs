//! JSON files as trees that remember where each value was written.

use super::tally::Tally;
use crate::{Code, Diagnostic, limits};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// A parsed file.
pub(crate) struct Source {
    pub name: String,
    /// What relative paths in it resolve against.
    pub folder: PathBuf,
    pub text: String,
    pub root: Node,
}

pub struct Node {
    pub span: Range<usize>,
    pub json: Json,
}

pub enum Json {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    Array(Vec<Node>),
    Object(Vec<Member>),
}

pub struct Member {
    pub key: String,
    pub key_span: Range<usize>,
    pub value: Node,
}

impl Source {
    /// Reads and parses a file. `path` is where it stands in the job.
    pub fn open(file: &Path, path: &str) -> Result<Source, Box<Diagnostic>> {
        let text = read_text(file, limits::TEXT_BYTES)
            .map_err(|error| super::unreadable(file, &error, path))?;
        Source::parse(
            file.display().to_string(),
            file.parent().unwrap_or(Path::new("")).into(),
            text,
            path,
        )
    }

    /// Parses JSON, with comments and trailing commas allowed. `path` is where it stands in the job.
    pub fn parse(
        name: String,
        folder: PathBuf,
        text: String,
        path: &str,
    ) -> Result<Source, Box<Diagnostic>> {
        let excess = match Tally::of(&text) {
            Ok(tally) => tally.excess(path).map(|problem| (problem, 0)),
            Err(at) => Some((
                Diagnostic::new(
                    Code::TooLarge,
                    path,
                    format!("this is nested over {} deep", limits::NESTING),
                ),
                at,
            )),
        };
        if let Some((problem, at)) = excess {
            return Err(problem.placed(&name, &text, at..at + 1).into());
        }
        let options = ParseOptions {
            allow_comments: true,
            allow_trailing_commas: true,
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let (message, span) =
            match jsonc_parser::parse_to_ast(&text, &CollectOptions::default(), &options) {
                Ok(parsed) => match parsed.value.map(Node::from) {
                    Some(root) => {
                        return Ok(Source {
                            name,
                            folder,
                            text,
                            root,
                        });
                    }
                    None => ("the file is empty; expected a JSON object".into(), 0..0),
                },
                Err(error) => (
                    format!("this is not JSON: {}", error.kind()),
                    error.range().start..error.range().end,
                ),
            };
        Err(Diagnostic::new(Code::Syntax, path, message)
            .placed(&name, &text, span)
            .into())
    }
}

impl From<ast::Value<'_>> for Node {
    fn from(value: ast::Value) -> Node {
        let span = value.start()..value.end();
        let member = |prop: ast::ObjectProp| Member {
            key_span: prop.name.start()..prop.name.end(),
            key: prop.name.into_string(),
            value: prop.value.into(),
        };
        let json = match value {
            ast::Value::NullKeyword(_) => Json::Null,
            ast::Value::BooleanLit(literal) => Json::Bool(literal.value),
            ast::Value::NumberLit(literal) => {
                Json::Number(literal.value.parse().unwrap_or(f64::NAN))
            }
            ast::Value::StringLit(literal) => Json::Text(literal.value.into_owned()),
            ast::Value::Array(array) => {
                Json::Array(array.elements.into_iter().map(Node::from).collect())
            }
            ast::Value::Object(object) => {
                Json::Object(object.properties.into_iter().map(member).collect())
            }
        };
        Node { span, json }
    }
}

impl Node {
    /// The member or item that one step of a JSON Pointer names.
    pub fn child(&self, step: &str) -> Option<&Node> {
        match &self.json {
            Json::Array(items) => items.get(step.parse::<usize>().ok()?),
            Json::Object(members) => members
                .iter()
                .find(|member| member.key == step)
                .map(|member| &member.value),
            _ => None,
        }
    }

    /// The value in a few words, for "expected …, found …".
    pub fn describe(&self) -> String {
        match &self.json {
            Json::Null => "null".into(),
            Json::Bool(value) => value.to_string(),
            Json::Number(value) if value.abs() < 1e15 => value.to_string(),
            Json::Number(value) => format!("{value:e}"),
            Json::Text(text) => format!("{:?}", &text[..text.floor_char_boundary(60)]),
            Json::Array(items) => format!("a list of {}", items.len()),
            Json::Object(_) => "an object".into(),
        }
    }
}

/// A path as a document wrote it, resolved against that document's folder.
pub(crate) fn resolve_path(folder: &Path, written: &str) -> PathBuf {
    folder.join(written.replace('\\', "/"))
}

/// Reads a file that has no more than `most_bytes`.
pub(crate) fn read_bytes(path: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
    // A pipe or a device has no length to ask for.
    let length = file.metadata()?.len();
    bytes
        .try_reserve_exact(if length > most_bytes {
            0
        } else {
            length as usize
        })
        .map_err(io::Error::other)?;
    if length > most_bytes || file.take(most_bytes + 1).read_to_end(&mut bytes)? as u64 > most_bytes
    {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is past the limit of {most_bytes} bytes"),
        ));
    }
    Ok(bytes)
}

/// Reads a text file as editors save it: UTF-8 with or without a byte order mark, or UTF-16 with one.
pub(crate) fn read_text(path: &Path, most_bytes: u64) -> io::Result<String> {
    let bytes = read_bytes(path, most_bytes)?;
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16(
            &bytes
                .as_chunks()
                .0
                .iter()
                .map(|pair| unit(*pair))
                .collect::<Vec<_>>(),
        )
        .ok()
    };
    let text = match &bytes[..] {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8(rest.to_vec()).ok(),
    };
    text.ok_or_else(|| io::Error::other("it is not UTF-8 text; save it as UTF-8"))
}
