//! What has been made of the files that sets and props name.

use reelwright_formats::Artwork;
use reelwright_formats::model::Model;
use reelwright_formats::rive::Film;
use reelwright_formats::splat::Cloud;
use reelwright_util::{Digest, Srgba};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Gallery {
    /// By the place where the decal is written.
    pub posters: BTreeMap<String, Poster>,
    /// By the digest of their files.
    pub models: BTreeMap<Digest, Model>,
    pub clouds: BTreeMap<Digest, Arc<Cloud>>,
}

/// What a decal shows.
#[derive(Clone)]
pub enum Poster {
    Still(Arc<Artwork>),
    /// With the colour behind it.
    Playing(Arc<Film>, Srgba),
}

impl Poster {
    /// Its width over its height.
    pub(crate) fn aspect(&self) -> f32 {
        match self {
            Poster::Still(artwork) => artwork.aspect,
            Poster::Playing(film, _) => film.size.x / film.size.y,
        }
    }

    /// Drops what can be made again.
    pub fn let_go(&self) {
        if let Poster::Still(artwork) = self {
            artwork.let_go();
        }
    }
}
