//! A picture of the user's own that a character wears.

use crate::appearance::Loaded;
use crate::figure::Figure;
use glam::Vec2;
use reelwright_formats::{Artwork, Sequence};
use reelwright_spec::doc::{ArtPlace, ArtSize, WornArt};
use reelwright_util::Digest;
use std::sync::Arc;

/// The default size of a picture: in heads on the head and the face, in widths of the chest on the
/// trunk, and in hands on a hand.
const HEAD_SIZE: f32 = 0.26;
const FACE_SIZE: f32 = 0.8;
const CHEST_SIZE: f32 = 0.5;
const BACK_SIZE: f32 = 0.62;
const HIPS_SIZE: f32 = 0.3;
const HAND_SIZE: f32 = 0.34;
const CHEST_AT: f32 = 0.6;

#[derive(Clone, Debug)]
pub struct WornPicture {
    pub(crate) frames: Loaded<Sequence<Artwork>>,
    pub(crate) on: ArtPlace,
    size: Option<ArtSize>,
    pub(crate) offset_m: Vec2,
}

impl WornPicture {
    /// `digest` covers all that `frames` were made from.
    pub fn new(art: &WornArt, frames: Arc<Sequence<Artwork>>, digest: Digest) -> WornPicture {
        WornPicture {
            frames: Loaded {
                value: frames,
                digest,
            },
            on: art.on,
            size: art.size_m,
            offset_m: art.offset_m.into(),
        }
    }

    pub(crate) fn size_m(&self, figure: &Figure) -> Vec2 {
        let chest_m = 2.0 * figure.section_m(CHEST_AT).x;
        let within_m = match (self.size, self.on) {
            (Some(ArtSize::Within(size_m)), _) => Vec2::from(size_m),
            (Some(ArtSize::LongerSide(side_m)), _) => Vec2::splat(side_m),
            (None, ArtPlace::Head) => Vec2::splat(figure.head_m * HEAD_SIZE),
            (None, ArtPlace::Face) => Vec2::splat(figure.head_m * FACE_SIZE),
            (None, ArtPlace::Chest) => Vec2::splat(chest_m * CHEST_SIZE),
            (None, ArtPlace::Back) => Vec2::splat(chest_m * BACK_SIZE),
            (None, ArtPlace::Hips) => Vec2::splat(chest_m * HIPS_SIZE),
            (None, ArtPlace::LeftHand | ArtPlace::RightHand) => {
                Vec2::splat(figure.hand_m * HAND_SIZE)
            }
        };
        let shape = Vec2::new(self.frames.value.first().aspect, 1.0);
        shape * (within_m / shape).min_element()
    }
}
