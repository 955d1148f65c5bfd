//! Adds vector art on a card to a frame: the passes that render it into offscreen targets, and the
//! items that copy those targets into the main pass.
//!
//! The *card* is the camera-facing billboard that a character's drawing is shown on.
//!
//! A target covers only the pixels of the frame that the art may touch. Its *texels* line up with
//! those pixels, so the art is never resampled.

use super::billboard;
use super::placement::Card;
use crate::posed::Shown;
use glam::{IVec2, Mat3, Vec2};
use reelwright_draw::art::{Art, Group};
use reelwright_draw::frame::TargetPlacement;
use reelwright_draw::{Depth, Item, ItemId, Material, Pass, TargetName};
use reelwright_util::SizePx;
use std::sync::Arc;

/// Art that would need a larger target than this is split into tiles.
const MAX_TARGET_SIDE: i32 = 4096;
/// The border that a target leaves round the art, for antialiasing.
const BORDER_PX: f32 = 1.0;

/// How large a card is in the frame, and how finely it is rendered.
#[derive(Clone, Copy)]
pub struct Sampling {
    pub px_per_m: f32,
    /// The supersampling factor, a whole number. Above 1, the art is drawn larger and averaged
    /// down.
    pub texels_per_px: f32,
}

impl Sampling {
    pub fn texels_per_m(self) -> f32 {
        self.px_per_m * self.texels_per_px
    }
}

/// Vector art in metres on a card, and the depth at which it is shown.
pub struct CardArt {
    pub id: ItemId,
    pub root: Arc<Group>,
    /// The lower left and upper right corners of a rectangle that holds it.
    pub bounds_m: (Vec2, Vec2),
    /// The depth test divides its distance from the camera by this.
    pub depth_bias_scale: f32,
}

/// Adds a pass and an item to `shown` for each tile of the art that is in the frame.
pub fn add(card: &Card, art: CardArt, sampling: Sampling, shown: &mut Shown) {
    let Some((min_px, max_px)) = card.bounds_px(art.bounds_m) else {
        return;
    };
    let in_frame = |corner_px: Vec2| corner_px.clamp(Vec2::ZERO, card.frame_size_px()).as_ivec2();
    let min_px = in_frame(min_px.floor() - BORDER_PX);
    let max_px = in_frame(max_px.ceil() + BORDER_PX);

    let mesh = Arc::new(billboard::mesh(card, art.bounds_m, art.depth_bias_scale));
    let texels_per_px = sampling.texels_per_px as u32;
    let tile_side_px = MAX_TARGET_SIDE / texels_per_px as i32;

    for (index, origin_px) in tile_origins_px(min_px, max_px, tile_side_px).enumerate() {
        let id = art.id.child("tile").nth(index);
        let target = TargetName::Card(id);
        let size = (max_px - origin_px)
            .min(IVec2::splat(tile_side_px))
            .as_uvec2()
            * texels_per_px;
        let target_from_frame = Mat3::from_scale(Vec2::splat(sampling.texels_per_px))
            * Mat3::from_translation(-origin_px.as_vec2());
        shown.passes.push(Pass::Art {
            target,
            art: Art {
                size: SizePx::new(size.x, size.y),
                target_from_art: (target_from_frame.as_dmat3() * card.frame_from_card()).as_mat3(),
                px_per_unit: sampling.texels_per_m(),
                root: art.root.clone(),
            },
        });

        let placement = TargetPlacement {
            origin_px,
            texels_per_px,
        };
        shown.items.push(Item {
            world_from_mesh: card.world_from_card,
            two_sided: true,
            depth: Depth {
                bias_scale: art.depth_bias_scale,
                ..Depth::SOLID
            },
            ..Item::new(id, mesh.clone(), Material::Card { target, placement })
        });
    }
}

/// The top left corners of the square tiles that cover a rectangle, row by row.
fn tile_origins_px(min_px: IVec2, max_px: IVec2, side_px: i32) -> impl Iterator<Item = IVec2> {
    let starts = move |from: i32, to: i32| (from..to).step_by(side_px as usize);
    starts(min_px.y, max_px.y)
        .flat_map(move |y| starts(min_px.x, max_px.x).map(move |x| IVec2::new(x, y)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rectangle_one_pixel_too_wide_takes_a_second_tile() {
        let origins_px: Vec<_> = tile_origins_px(IVec2::ONE, IVec2::new(12, 11), 10).collect();
        assert_eq!(origins_px, [IVec2::new(1, 1), IVec2::new(11, 1)]);
    }

    #[test]
    fn an_empty_rectangle_takes_no_tile() {
        assert_eq!(
            tile_origins_px(IVec2::ONE, IVec2::new(1, 50), 10).count(),
            0
        );
    }
}
