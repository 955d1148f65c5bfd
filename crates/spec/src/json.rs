//! JSON as a tree that remembers where each value was written, so that a message can point at it.

use crate::json_size::{Counts, TooDeep};
use crate::{Code, Diagnostic, limits};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use std::ops::Range;

/// People type comments and trailing commas. Anything looser is more likely to be a mistake.
const DIALECT: ParseOptions = ParseOptions {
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

/// A value, and the bytes of the text that it was parsed from.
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
    /// In the order written. A key that is given twice is there twice.
    Object(Vec<Member>),
}

pub struct Member {
    pub key: String,
    pub key_span: Range<usize>,
    pub value: Node,
}

/// Parses a file's text. Messages call the file `name`.
///
/// Text that is past a limit is refused before any of the tree is built.
pub fn parse(name: &str, text: &str) -> Result<Node, Box<Diagnostic>> {
    let refuse =
        |problem: Diagnostic, span: Range<usize>| Err(problem.placed(name, text, span).into());
    match Counts::of(text) {
        Ok(counts) => {
            if let Some(problem) = counts.past_limit("") {
                return refuse(problem, 0..1);
            }
        }
        Err(TooDeep { offset }) => {
            let message = format!("this is nested over {} deep", limits::NESTING);
            return refuse(
                Diagnostic::new(Code::TooLarge, "", message),
                offset..offset + 1,
            );
        }
    }

    match jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &DIALECT) {
        Ok(parsed) => match parsed.value {
            Some(root) => Ok(root.into()),
            None => {
                let message = "the file is empty; expected a JSON object";
                refuse(Diagnostic::new(Code::Syntax, "", message), 0..0)
            }
        },
        Err(error) => {
            let message = format!("this is not JSON: {}", error.kind());
            let span = error.range().start..error.range().end;
            refuse(Diagnostic::new(Code::Syntax, "", message), span)
        }
    }
}

/// Whether the first thing in some text, after any comments, is the start of an object.
pub(crate) fn starts_as_object(text: &str) -> bool {
    let mut rest = text.trim_start();
    loop {
        let comment_end = match rest.get(..2) {
            Some("//") => "\n",
            Some("/*") => "*/",
            _ => return rest.starts_with('{'),
        };
        let after_comment = rest.split_once(comment_end).unwrap_or_default().1;
        rest = after_comment.trim_start();
    }
}

impl From<ast::Value<'_>> for Node {
    fn from(value: ast::Value) -> Node {
        let span = value.start()..value.end();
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
                Json::Object(object.properties.into_iter().map(Member::from).collect())
            }
        };
        Node { span, json }
    }
}

impl From<ast::ObjectProp<'_>> for Member {
    fn from(property: ast::ObjectProp) -> Member {
        Member {
            key_span: property.name.start()..property.name.end(),
            key: property.name.into_string(),
            value: property.value.into(),
        }
    }
}

impl Node {
    /// The member with this key, or the item with this index.
    pub fn child(&self, step: &str) -> Option<&Node> {
        match &self.json {
            Json::Array(items) => items.get(step.parse::<usize>().ok()?),
            Json::Object(members) => {
                let member = members.iter().find(|member| member.key == step)?;
                Some(&member.value)
            }
            _ => None,
        }
    }
}

impl Json {
    /// The value in a few words, for "expected …, found …".
    pub(crate) fn describe(&self) -> String {
        const QUOTED_BYTES: usize = 60;
        /// Larger numbers are written with an exponent.
        const MAX_PLAIN_NUMBER: f64 = 1e15;

        match self {
            Json::Null => "null".into(),
            Json::Bool(value) => value.to_string(),
            Json::Number(value) if value.abs() < MAX_PLAIN_NUMBER => value.to_string(),
            Json::Number(value) => format!("{value:e}"),
            Json::Text(text) => format!("{:?}", &text[..text.floor_char_boundary(QUOTED_BYTES)]),
            Json::Array(items) => format!("a list of {}", items.len()),
            Json::Object(_) => "an object".into(),
        }
    }
}
