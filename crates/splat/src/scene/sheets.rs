//! Packs slices into textures, and sets each one up as a square on the pixel grid.

use super::slices::Slice;
use crate::tiles::TILE_PX;
use glam::{Affine3A, UVec2, Vec2};
use rayon::prelude::*;
use reelwright_draw::camera::NEAR_M;
use reelwright_draw::mesh::Vertex;
use reelwright_draw::{Blend, Camera, Item, ItemId, Material, MeshBuilder, Picture, Texture};
use reelwright_util::SizePx;

/// A sheet is at most this many slices across and down.
const SHEET_SLICES: usize = 64;

/// Each slice comes with its tile's origin in pixels, and they are drawn in this order.
pub(super) fn items(slices: &[(Vec2, &Slice)], round: usize, camera: &Camera) -> Vec<Item> {
    let sheets = slices.par_chunks(SHEET_SLICES * SHEET_SLICES).enumerate();
    sheets
        .map(|(number, slices)| {
            sheet(
                ItemId::named("scans").nth(round).nth(number),
                slices,
                camera,
            )
        })
        .collect()
}

fn sheet(id: ItemId, slices: &[(Vec2, &Slice)], camera: &Camera) -> Item {
    let [width, height] = [
        slices.len().min(SHEET_SLICES),
        slices.len().div_ceil(SHEET_SLICES),
    ]
    .map(|n| n * TILE_PX);
    let size = UVec2::new(width as u32, height as u32);
    let (mut picture, mut mesh) = (
        Picture::clear(SizePx::new(size.x, size.y)),
        MeshBuilder::default(),
    );
    let ray_from_pixel = camera.ray_from_pixel();
    for (place, &(origin_px, slice)) in slices.iter().enumerate() {
        let (left, top) = (
            place % SHEET_SLICES * TILE_PX,
            place / SHEET_SLICES * TILE_PX,
        );
        for (row, pixels) in slice.pixels.chunks_exact(TILE_PX).enumerate() {
            picture.pixels[(top + row) * width + left..][..TILE_PX].copy_from_slice(pixels);
        }
        let distance_m = (1.0 / slice.nearness).max(NEAR_M * 1.01);
        let corner = |corner: Vec2| Vertex {
            uv: (Vec2::new(left as f32, top as f32) + corner * TILE_PX as f32) / size.as_vec2(),
            ..Vertex::at(
                ray_from_pixel * (origin_px + corner * TILE_PX as f32).extend(1.0) * distance_m,
            )
        };
        mesh.face(
            [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X].map(corner),
            -camera.forward,
            false,
        );
    }
    let item = Item::new(
        id,
        mesh.build().into(),
        Material::Splats(Texture::new(picture).into()),
    );
    // Corners are offsets from the camera, so they land on the grid however far it is from the origin.
    Item {
        world_from_mesh: Affine3A::from_translation(camera.position_m),
        ..item.blended(Blend::Alpha)
    }
}
