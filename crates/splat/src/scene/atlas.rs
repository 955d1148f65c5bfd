//! Turns slices of splats into items that a back end can draw.
//!
//! A *slice* is a picture the size of one tile, to be shown at some depth. Many are packed into one
//! texture, an *atlas*. Each is mapped onto a billboard: a square that faces the camera and covers
//! exactly its own tile, so that every texel lands on one pixel.

use super::slices::Slice;
use crate::tiles::grid::TILE_PX;
use glam::{Affine3A, Vec2};
use rayon::prelude::*;
use reelwright_draw::camera::NEAR_M;
use reelwright_draw::mesh::Vertex;
use reelwright_draw::{Blend, Camera, Item, ItemId, Material, MeshBuilder, Picture, Texture};
use reelwright_util::SizePx;

/// An atlas holds at most this many slices across, and as many down.
const SLICES_PER_SIDE: usize = 64;

/// Squares are kept just beyond the near plane, which would clip them.
const MIN_DEPTH_M: f32 = NEAR_M * 1.01;

/// A square's corners, anticlockwise as the camera sees them.
const UNIT_SQUARE: [Vec2; 4] = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];

/// A slice, with the top left corner of its tile in the picture.
#[derive(Clone, Copy)]
pub(super) struct PlacedSlice<'a> {
    pub origin_px: Vec2,
    pub slice: &'a Slice,
}

/// Items that draw the slices in the order given. `group` keeps their ids distinct from those of
/// other calls.
pub(super) fn items(slices: &[PlacedSlice], group: usize, camera: &Camera) -> Vec<Item> {
    let group_id = ItemId::named("scans").nth(group);
    slices
        .par_chunks(SLICES_PER_SIDE * SLICES_PER_SIDE)
        .enumerate()
        .map(|(index, slices)| atlas_item(group_id.nth(index), slices, camera))
        .collect()
}

fn atlas_item(id: ItemId, slices: &[PlacedSlice], camera: &Camera) -> Item {
    let width = slices.len().min(SLICES_PER_SIDE) * TILE_PX;
    let height = slices.len().div_ceil(SLICES_PER_SIDE) * TILE_PX;
    let atlas_size_px = Vec2::new(width as f32, height as f32);
    let ray_from_pixel = camera.ray_from_pixel();

    let mut atlas = Picture::transparent(SizePx::new(width as u32, height as u32));
    let mut mesh = MeshBuilder::default();
    for (index, &PlacedSlice { origin_px, slice }) in slices.iter().enumerate() {
        let left = index % SLICES_PER_SIDE * TILE_PX;
        let top = index / SLICES_PER_SIDE * TILE_PX;
        for (row, pixels) in slice.pixels.chunks_exact(TILE_PX).enumerate() {
            atlas.pixels[(top + row) * width + left..][..TILE_PX].copy_from_slice(pixels);
        }

        let depth_m = (1.0 / slice.inverse_depth).max(MIN_DEPTH_M);
        let corners = UNIT_SQUARE.map(|corner| {
            let offset_px = corner * TILE_PX as f32;
            Vertex {
                uv: (Vec2::new(left as f32, top as f32) + offset_px) / atlas_size_px,
                ..Vertex::at(ray_from_pixel * (origin_px + offset_px).extend(1.0) * depth_m)
            }
        });
        mesh.face(corners, -camera.forward, false);
    }

    let material = Material::Splats(Texture::new(atlas).into());
    Item {
        // The corners are offsets from the camera, so they keep their precision and land on the
        // pixel grid however far the camera is from the world's origin.
        world_from_mesh: Affine3A::from_translation(camera.position_m),
        ..Item::new(id, mesh.build().into(), material).blended(Blend::Alpha)
    }
}
