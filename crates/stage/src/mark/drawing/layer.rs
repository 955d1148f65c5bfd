//! The surface that a damage mark (a crack, scorch, dent or stain) is drawn on, and the layers of
//! flat colour that make up the mark's drawing.

use reelwright_draw::Region;
use reelwright_util::Srgba;

/// How far an edge that catches the light is from its surface's colour toward white.
const HIGHLIGHT_WHITENESS: f32 = 0.35;

/// The surface that a mark is drawn on.
pub(crate) struct Substrate {
    pub color: Srgba,
    /// The colour of the outlines that the style draws on this surface.
    pub ink: Srgba,
    /// Whether the surface is like a wall, so that soot rises up it and liquid runs down it.
    pub is_upright: bool,
    pub is_glass: bool,
}

impl Substrate {
    /// The colour of an edge of the surface that catches the light.
    pub(super) fn highlight(&self) -> Srgba {
        self.color.mix(Srgba::WHITE, HIGHLIGHT_WHITENESS)
    }
}

/// How a layer of a mark is coloured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shading {
    /// It darkens what is under it, and so keeps that surface's light and shadows.
    Multiply(Srgba),
    /// It covers what is under it, and is lit as a surface is. With an `emissive` of 1 it ignores
    /// the light, as ink does.
    Surface { color: Srgba, emissive: f32 },
}

/// A region of one colour. Later layers are drawn over earlier ones.
pub(crate) struct Layer {
    pub region: Region,
    pub shading: Shading,
}

impl Layer {
    /// A layer that darkens what is under it.
    pub(super) fn multiply(region: Region, color: Srgba) -> Layer {
        Layer {
            region,
            shading: Shading::Multiply(color),
        }
    }

    /// A layer that takes light and shadows.
    pub(super) fn lit(region: Region, color: Srgba) -> Layer {
        Layer::glowing(region, color, 0.0)
    }

    /// A layer that has the same colour in any light.
    pub(super) fn ink(region: Region, color: Srgba) -> Layer {
        Layer::glowing(region, color, 1.0)
    }

    /// A layer that keeps the fraction `emissive` of its colour in the dark.
    pub(super) fn glowing(region: Region, color: Srgba, emissive: f32) -> Layer {
        Layer {
            region,
            shading: Shading::Surface { color, emissive },
        }
    }
}
