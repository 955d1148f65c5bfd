//! Signatures that other crates have yet to move from.

use crate::model::{Model, ModelError, ModelFile};
use crate::{Artwork, Lettering};
use reelwright_draw::Picture;
use reelwright_util::{Blob, Cache, Srgba};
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

impl Model {
    pub fn read(
        file: &reelwright_spec::model_file::ModelFile,
        pixels: &mut u64,
    ) -> Result<Model, ModelError> {
        let linked = file.linked.iter();
        let file = ModelFile {
            main: Blob::new(file.bytes.to_vec()),
            linked: linked
                .map(|(uri, bytes)| (uri.clone(), Blob::new(bytes.to_vec())))
                .collect(),
        };
        Model::decode(&file, pixels, &CACHE)
    }
}
