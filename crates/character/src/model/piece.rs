//! One piece of a 3D figure: a surface of one colour, and all that is painted on it.
//!
//! *Marks* are decals, such as eyes and seams. Marks and regions are on the surface's *chart*, its
//! UV space: the surface slit down the back and laid flat.

use super::geometry::{Facets, Surface, Triangulator, Visibility};
use crate::design::mark::Mark;
use crate::design::part::Part;
use reelwright_draw::Region;
use reelwright_util::Srgba;

pub struct Piece {
    pub part: Part,
    pub surface: Surface,
    pub color: Srgba,
    /// The region that the surface is trimmed to, such as all that lies above a hairline. With
    /// `None` the whole surface is kept.
    pub kept_region: Option<Region>,
    /// The colour of its inside, if that can be seen.
    pub lining: Option<Srgba>,
    /// Marks that are shaded along with the surface.
    pub marks: Vec<Mark>,
    /// The shadows that other pieces cast on it.
    pub cast_shadows: Vec<Region>,
    /// Marks that are always fully lit, so that eyes and a mouth stay clear in any light.
    pub unshaded_marks: Vec<Mark>,
    /// Wrap lighting: this is added to the cosine between the normal and the main light, which
    /// carries the lit side further round and makes the shadow narrower.
    pub light_wrap: f32,
    /// Whether it has a highlight.
    pub is_glossy: bool,
    /// The width of the line round its silhouette, as a share of the style's.
    pub line_scale: f32,
    /// Whether it has any lines of its own.
    pub is_inked: bool,
    /// How far it is moved toward the viewer. It covers the same pixels, but hides more.
    pub depth_bias_m: f32,
}

impl Piece {
    /// A whole, plain, matt piece.
    pub fn new(part: Part, surface: Surface, color: Srgba) -> Piece {
        Piece {
            part,
            surface,
            color,
            kept_region: None,
            lining: None,
            marks: Vec::new(),
            cast_shadows: Vec::new(),
            unshaded_marks: Vec::new(),
            light_wrap: 0.0,
            is_glossy: false,
            line_scale: 1.0,
            is_inked: true,
            depth_bias_m: 0.0,
        }
    }

    /// What is left of the facets of its whole surface after trimming, if it is trimmed.
    pub fn trim<'a>(
        &self,
        whole: &Facets<'a>,
        triangulator: &mut Triangulator,
    ) -> Option<Facets<'a>> {
        let triangles = triangulator.triangles(self.kept_region.as_ref()?.outlines());
        Some(whole.within(&triangles, Visibility::FrontAndBack))
    }
}
