//! What an SVG file has that its picture does not show.

use super::element::is_svg_element;
use reelwright_spec::{Code, Diagnostic};
use roxmltree::Document;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    /// HTML, or other content that is not SVG.
    ForeignObject,
    Animation,
    Script,
    UnreadableImage,
    /// Text asks for this font, and allows no other.
    Font(String),
    /// The font has no glyph for these characters.
    Glyphs(String),
}

impl Omission {
    /// Those that the names of a document's elements give away.
    pub(super) fn of_elements(document: &Document) -> Vec<Omission> {
        let mut omissions = Vec::new();
        for node in document.descendants().filter(|&node| is_svg_element(node)) {
            // In a `switch`, the element that follows is drawn in its place.
            let has_fallback = node.next_sibling_element().is_some()
                && node
                    .parent()
                    .is_some_and(|each| each.has_tag_name("switch"));
            omissions.extend(match node.tag_name().name() {
                "foreignObject" if !has_fallback => Some(Omission::ForeignObject),
                "animate" | "animateMotion" | "animateTransform" | "set" => {
                    Some(Omission::Animation)
                }
                "style" if node.text().is_some_and(|css| css.contains("@keyframes")) => {
                    Some(Omission::Animation)
                }
                "script" => Some(Omission::Script),
                _ => None,
            });
        }
        omissions
    }

    /// The warning about the file called `name`, which the field at the JSON Pointer `path` names.
    pub fn warning(&self, name: &str, path: &str) -> Diagnostic {
        const OUTLINE_THE_TEXT: &str = "convert its text to paths, in the program that made it";

        let (what, help) = match self {
            Omission::ForeignObject => ("a `foreignObject` is left out".into(), OUTLINE_THE_TEXT),
            Omission::Animation => (
                "animation is left out".into(),
                "an SVG is a still picture; a Rive file can move",
            ),
            Omission::Script => ("a script is not run".into(), "remove the script"),
            Omission::UnreadableImage => (
                "an embedded image cannot be read, and is left out".into(),
                "embed it as PNG, JPEG, WebP, GIF or SVG",
            ),
            Omission::Font(family) => (
                format!("text in {family:?} is set in the built-in font"),
                OUTLINE_THE_TEXT,
            ),
            Omission::Glyphs(letters) => (
                format!("the built-in font has no glyph for {letters:?}"),
                OUTLINE_THE_TEXT,
            ),
        };
        let code = match self {
            Omission::Glyphs(_) => Code::MissingGlyph,
            _ => Code::Unsupported,
        };
        Diagnostic::new(code, path, format!("in `{name}`, {what}")).with_help(help)
    }
}
