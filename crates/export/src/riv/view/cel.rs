//! Paints a cel-shaded surface as flat fills, with images for its texture or its lightmap.
//!
//! A *patch* is what shows of one polygon. Each is cut into pieces that have one *tone*, the light
//! within one band of the shading. Plain pieces of the same colour are merged into one shape. A
//! piece with a texture or a lightmap gets an image that has been coloured for its tone.

use super::bands::split_by_tone;
use super::image_meshes::ImageMeshes;
use super::patch::{Patch, silhouette};
use crate::riv::geometry::convex::Polygon;
use crate::riv::geometry::outline::{clean_path, merge};
use crate::riv::image::{ImageSource, LightmappedSurface};
use crate::riv::paint::Paint;
use crate::riv::shape::Shape;
use crate::riv::tolerance::Tolerance;
use glam::{Vec2, Vec4Swizzles};
use reelwright_draw::indirect::{BakedLight, Chart};
use reelwright_draw::{Blend, CelSurface, Item, Material, Region, Texture, View};
use reelwright_style::bands::Tone;
use reelwright_util::Srgba;
use reelwright_util::color::luminance;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Colours share a shape if no channel differs by more than this many levels of 255.
const SAME_COLOR_LEVELS: u8 = 2;

/// The shapes for some patches of one item, from the bottom up.
pub(super) fn shapes(
    item: &Item,
    surface: CelSurface,
    patches: &[Patch],
    view: &View,
    tolerance: Tolerance,
) -> Vec<Shape> {
    let mut painter = Painter {
        item,
        surface,
        view,
        pieces_by_color: BTreeMap::new(),
        meshes: ImageMeshes::new(tolerance),
    };
    for patch in patches {
        for (tone, piece) in split_by_tone(patch, surface, view) {
            painter.add_piece(patch, tone, piece);
        }
    }

    let fills = fills_from_darkest(painter.pieces_by_color);
    let mut shapes = fill_shapes(item, &fills, patches, tolerance);
    shapes.extend(painter.meshes.into_shapes(item.id));
    shapes
}

/// Sorts one item's pieces into flat fills and image meshes.
struct Painter<'a> {
    item: &'a Item,
    surface: CelSurface,
    view: &'a View,
    pieces_by_color: BTreeMap<[u8; 4], Vec<Polygon>>,
    meshes: ImageMeshes,
}

impl Painter<'_> {
    fn add_piece(&mut self, patch: &Patch, tone: Tone, piece: Polygon) {
        let color = tone.color(&self.surface, self.view.look.haze_color);
        let typical_color = match (&self.item.material, &patch.batch.lightmap) {
            (Material::Decal { texture, .. } | Material::Textured { texture, .. }, _) => {
                self.add_textured(patch, &piece, texture, color)
            }
            (_, Some(lightmap)) => self.add_lightmapped(patch, &piece, lightmap, tone),
            (_, None) => {
                self.pieces_by_color.entry(color.0).or_default().push(piece);
                return;
            }
        };

        // A Rive runtime may not antialias an image's edges, so an opaque one needs a flat fill
        // under it. The lowest fill covers the whole item, and needs no pieces of its own.
        if self.item.blend == Blend::Opaque && self.pieces_by_color.is_empty() {
            let backing = typical_color.opaque();
            self.pieces_by_color.insert(backing.0, Vec::new());
        }
    }

    /// Lays a texture on a piece, multiplied by `tint`. Returns the colour at its first corner.
    fn add_textured(
        &mut self,
        patch: &Patch,
        piece: &Polygon,
        texture: &Arc<Texture>,
        tint: Srgba,
    ) -> Srgba {
        let uv_at = |point_px| patch.varyings(point_px).xy();
        let image = ImageSource::tinted(texture, tint);
        self.meshes.add(&image, tint.alpha(), patch, piece, uv_at);

        let picture = texture.picture();
        let size_texels = Vec2::new(picture.size.width as f32, picture.size.height as f32);
        let texel = (uv_at(piece[0]) * size_texels).as_ivec2();
        tint.times(picture.pixel_clamped(texel.x, texel.y).straight())
    }

    /// Lays a chart of a lightmap on a piece. Returns the colour at the middle of the chart.
    fn add_lightmapped(
        &mut self,
        patch: &Patch,
        piece: &Polygon,
        lightmap: &Arc<(BakedLight, Chart)>,
        mut tone: Tone,
    ) -> Srgba {
        // The lightmap replaces the ambient light.
        tone.distant -= self.view.lights.ambient;
        let lit = LightmappedSurface {
            lightmap: lightmap.clone(),
            surface: self.surface,
            tone,
            haze_color: self.view.look.haze_color,
        };
        let middle_color = lit.color_at(Vec2::splat(0.5));

        let (_, chart) = &**lightmap;
        let uv_at = |point_px| {
            let texel = chart.texel_of(patch.position_m(&self.view.camera, point_px));
            (texel + 0.5) / (chart.last + 1.0)
        };
        let image = ImageSource::lightmapped(lit);
        self.meshes.add(&image, 1.0, patch, piece, uv_at);
        middle_color
    }
}

/// All the pieces of one colour.
struct Fill {
    color: Srgba,
    pieces: Vec<Polygon>,
}

/// Sorts the colours from the darkest to the brightest, and joins those that are nearly equal.
fn fills_from_darkest(pieces_by_color: BTreeMap<[u8; 4], Vec<Polygon>>) -> Vec<Fill> {
    let fill = |(channels, pieces)| Fill {
        color: Srgba(channels),
        pieces,
    };
    let mut fills: Vec<_> = pieces_by_color.into_iter().map(fill).collect();

    let brightness = |fill: &Fill| luminance(fill.color.linear());
    fills.sort_by(|first, second| brightness(first).total_cmp(&brightness(second)));
    fills.dedup_by(|next, kept| {
        let is_close = |i: usize| next.color.0[i].abs_diff(kept.color.0[i]) <= SAME_COLOR_LEVELS;
        let is_same_color = (0..4).all(is_close);
        if is_same_color {
            kept.pieces.append(&mut next.pieces);
        }
        is_same_color
    });
    fills
}

/// One shape for each fill, from the darkest up.
///
/// Shapes that only touch let the background show along their antialiased joints. So opaque fills
/// are stacked: each extends under all the brighter ones, and the darkest covers the whole item.
fn fill_shapes(item: &Item, fills: &[Fill], patches: &[Patch], tolerance: Tolerance) -> Vec<Shape> {
    let is_stacked = item.blend == Blend::Opaque || fills.len() == 1;

    let mut covered = Region::default();
    let mut shapes = Vec::new();
    for (rank, fill) in fills.iter().enumerate().rev() {
        let outline = if is_stacked && rank == 0 {
            silhouette(patches, tolerance)
        } else {
            let own = merge(&fill.pieces, tolerance.merging_px() / 2.0);
            covered = if is_stacked { covered.union(&own) } else { own };
            clean_path(&covered, tolerance)
        };
        let paint = Paint::solid(fill.color);
        shapes.push(Shape::new(item.id.nth(rank), outline, vec![paint]));
    }
    shapes.reverse();
    shapes
}
