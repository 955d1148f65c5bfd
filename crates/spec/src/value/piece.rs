//! The names of the shapes that an element can have, such as `prim.box`.

use crate::parse_error::ParseError;
use crate::suggest::suggest;
use std::fmt;
use std::str::FromStr;

/// The name of a kit, such as a chair, follows this.
const KIT_PREFIX: &str = "kit.";

/// The shape of an element.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Box,
    Cylinder,
    Ring,
    /// A side view, pulled out to a width.
    Extrude,
    /// A slab with openings in it, such as a wall with a window.
    Panel,
    Sphere,
    /// A glTF file.
    Model,
    /// A file of Gaussian splats.
    Scan,
    /// A box that is not drawn, and that holds other elements.
    Group,
    /// A kit, by its id. It becomes a group of parts, or a magenta box if there is no such kit.
    Kit(String),
}

const NAMES: [(&str, Piece); 9] = [
    ("prim.box", Piece::Box),
    ("prim.cylinder", Piece::Cylinder),
    ("prim.ring", Piece::Ring),
    ("prim.extrude", Piece::Extrude),
    ("prim.panel", Piece::Panel),
    ("prim.sphere", Piece::Sphere),
    ("prim.group", Piece::Group),
    ("mesh.gltf", Piece::Model),
    ("splat.file", Piece::Scan),
];

impl FromStr for Piece {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Piece, ParseError> {
        let lower_case = text.to_lowercase();
        if let Some(id) = lower_case.strip_prefix(KIT_PREFIX) {
            return Ok(Piece::Kit(id.into()));
        }
        if let Some((_, piece)) = NAMES.into_iter().find(|(name, _)| *name == lower_case) {
            return Ok(piece);
        }
        let advice = suggest(text, NAMES.map(|(name, _)| name));
        Err(ParseError::new(format!("unknown piece `{text}`")).with_help(advice))
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Piece::Kit(id) = self {
            return write!(f, "{KIT_PREFIX}{id}");
        }
        let (name, _) = NAMES
            .into_iter()
            .find(|(_, piece)| piece == self)
            .ok_or(fmt::Error)?;
        f.write_str(name)
    }
}
