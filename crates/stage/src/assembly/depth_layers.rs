//! Decides which of several things in one plane is in front.
//!
//! Faces that share a plane are at the same depth, and would flicker (z-fighting). So each item has
//! a depth *layer*, and of two in one plane the higher layer wins. Solids that share a plane are
//! given rising *ranks*. Each rank has two layers, one for its faces and one for the shadows on
//! them. Decals and damage marks come above all the ranks.

use reelwright_draw::Depth;

/// How many solids can be stacked in one plane and keep their order.
pub(super) const RANKS: u8 = 7;

/// For decals, screens and damage marks, and the shadows on them.
pub(crate) const DECAL_DEPTH: Depth = Depth {
    layer: 2 * RANKS,
    ..Depth::SOLID
};

/// The depth layer above all of a set's own, for the shadows that actors cast on the ground.
pub const GROUND_SHADOW_LAYER: u8 = DECAL_DEPTH.layer + 1;

/// For the faces of a solid of this rank.
pub(super) fn face_depth(rank: u8) -> Depth {
    Depth {
        layer: 2 * rank,
        ..Depth::SOLID
    }
}

/// For the shadows on a solid of this rank.
pub(crate) fn shadow_depth(rank: u8) -> Depth {
    Depth {
        layer: 2 * rank + 1,
        ..Depth::SOLID
    }
}
