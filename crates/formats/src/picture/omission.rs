//! What an image file has that its picture does not show.

use reelwright_spec::{Code, Diagnostic};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    /// HTML, or other content that is not SVG.
    ForeignObject,
    Animation,
    Script,
    UnreadableImage,
    /// An ICC profile that cannot be applied.
    ColorProfile,
    /// A colour in an SVG file that cannot be read, as it is written.
    Color(String),
    /// Text asks for this font, and allows no other.
    Font(String),
    /// No font has a glyph for these characters.
    Glyphs(String),
    /// A puppet's layer has this blend mode, which the draw list lacks.
    BlendMode(String),
    /// A mask or a filter on a group of many of a puppet's layers.
    EffectOnLayers,
}

impl Omission {
    /// The warning about the file called `name`, which the field at the JSON Pointer `path` names.
    pub fn warning(&self, name: &str, path: &str) -> Diagnostic {
        const OUTLINE_THE_TEXT: &str = "convert its text to paths, in the program that made it";

        let (what, help) = match self {
            Omission::ForeignObject => ("a `foreignObject` is left out".into(), OUTLINE_THE_TEXT),
            Omission::Animation => (
                "animation is left out".into(),
                "an SVG is a still picture; a Rive, GIF, WebP or APNG file can move",
            ),
            Omission::Script => ("a script is not run".into(), "remove the script"),
            Omission::UnreadableImage => (
                "an embedded image cannot be read, and is left out".into(),
                "embed it as PNG, JPEG, WebP, GIF or SVG",
            ),
            Omission::ColorProfile => (
                "the colour profile cannot be applied, so colours may be off".into(),
                "export it in sRGB",
            ),
            Omission::Color(value) => (
                format!("the colour {value:?} cannot be read, and is left out"),
                "write it as `#rrggbb`",
            ),
            Omission::Font(family) => (
                format!("text in {family:?} is set in the built-in font"),
                OUTLINE_THE_TEXT,
            ),
            Omission::BlendMode(mode) => (
                format!("the blend mode `{mode}` is drawn as `normal`"),
                "use `multiply` or `screen`, or paint the colour itself",
            ),
            Omission::EffectOnLayers => (
                "a mask or a filter on a group of many layers is left out".into(),
                "put it on the shapes within one part of the body",
            ),
            Omission::Glyphs(letters) => (
                format!("no font has a glyph for {letters:?}"),
                "add a font that has, to `documents.fonts`",
            ),
        };
        let code = match self {
            Omission::Glyphs(_) => Code::MissingGlyph,
            _ => Code::Unsupported,
        };
        Diagnostic::new(code, path, format!("in `{name}`, {what}")).with_help(help)
    }
}
