//! Signatures that other crates have yet to move from.

use crate::{Artwork, Lettering};
use reelwright_draw::Picture;
use reelwright_util::{Cache, Srgba};
use std::sync::LazyLock;

pub(crate) static CACHE: LazyLock<Cache> = LazyLock::new(Cache::default);

impl Artwork {
    pub fn new(picture: Picture, tint: Srgba) -> Artwork {
        Artwork::from_picture(picture, tint, &CACHE)
    }

    pub fn within(picture: Picture, longest_px: u32) -> Artwork {
        Artwork::from_picture_within(picture, longest_px, &CACHE)
    }

    pub fn lettered(lettering: Lettering, color: Srgba) -> Artwork {
        Artwork::from_lettering(lettering, color, &CACHE)
    }

    pub fn let_go(&self) {}
}
