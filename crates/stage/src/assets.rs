//! The decoded files that the elements of one set or prop name: models, scans and decals' artwork.
//!
//! An *element* is one object of a set or a prop. This crate opens no file. Whoever loads a job
//! fills in an [`Assets`] for each list of elements, and an element is known by its index in that
//! list.

use reelwright_formats::model::Model;
use reelwright_formats::rive::Artboard;
use reelwright_formats::splat::Cloud;
use reelwright_formats::{Artwork, Sequence};
use reelwright_util::{Digest, Digester, Srgba};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What a decal shows. A decal is a picture laid on one side of an element.
#[derive(Clone)]
pub enum DecalArt {
    /// Lettering, or an image, which may be animated.
    Picture(Arc<Sequence<Artwork>>),
    /// A Rive animation, which plays over a plain `backing` colour.
    Screen {
        artboard: Arc<Artboard>,
        backing: Srgba,
    },
}

impl DecalArt {
    /// Its width over its height.
    pub(crate) fn aspect(&self) -> f32 {
        match self {
            DecalArt::Picture(frames) => frames.first().aspect,
            DecalArt::Screen { artboard, .. } => artboard.size.x / artboard.size.y,
        }
    }
}

/// The decoded files of one list of elements, by element index.
#[derive(Clone, Default)]
pub struct Assets {
    models: BTreeMap<usize, Arc<Model>>,
    /// Each with the digest of its file.
    clouds: BTreeMap<usize, (Arc<Cloud>, Digest)>,
    decals: BTreeMap<usize, Vec<DecalArt>>,
    /// The digests of each element's files, in the order in which they were added.
    file_digests: BTreeMap<usize, Vec<[u8; 32]>>,
}

impl Assets {
    /// Gives a `model` element its glTF model.
    pub fn add_model(&mut self, element: usize, model: Arc<Model>, file_digest: Digest) {
        self.models.insert(element, model);
        self.add_file(element, file_digest);
    }

    /// Gives a `scan` element its cloud of Gaussian splats.
    pub fn add_cloud(&mut self, element: usize, cloud: Arc<Cloud>, file_digest: Digest) {
        self.clouds.insert(element, (cloud, file_digest));
        self.add_file(element, file_digest);
    }

    /// Gives the next of an element's decals its art, with the digests of the files and the fonts
    /// that it was made from.
    pub fn add_decal(&mut self, element: usize, art: DecalArt, sources: &[Digest]) {
        self.decals.entry(element).or_default().push(art);
        for &digest in sources {
            self.add_file(element, digest);
        }
    }

    /// A digest of the contents of every file, and which element names it.
    pub fn files_digest(&self) -> Digest {
        let mut digester = Digester::default();
        for (&element, digests) in &self.file_digests {
            digester.value(element as u64).list(digests);
        }
        digester.finish()
    }

    /// Whether any decal shows an image that has more than one frame.
    pub fn has_animated_images(&self) -> bool {
        let mut arts = self.decals.values().flatten();
        arts.any(|art| matches!(art, DecalArt::Picture(frames) if frames.frame_count() > 1))
    }

    pub(crate) fn model(&self, element: usize) -> Option<&Arc<Model>> {
        self.models.get(&element)
    }

    /// The digests of an element's files.
    pub(crate) fn file_digests(&self, element: usize) -> &[[u8; 32]] {
        self.file_digests.get(&element).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn cloud(&self, element: usize) -> Option<(Arc<Cloud>, Digest)> {
        self.clouds.get(&element).cloned()
    }

    /// The art of an element's decals, in their order.
    pub(crate) fn decals(&self, element: usize) -> &[DecalArt] {
        self.decals.get(&element).map_or(&[], Vec::as_slice)
    }

    fn add_file(&mut self, element: usize, digest: Digest) {
        self.file_digests.entry(element).or_default().push(digest.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn digest_with(element: usize, contents: &[u8]) -> Digest {
        let mut assets = Assets::default();
        assets.add_file(element, Digest::of(contents));
        assets.files_digest()
    }

    #[test]
    fn the_digest_covers_a_files_contents_and_its_element() {
        assert_eq!(digest_with(0, b"chair"), digest_with(0, b"chair"));
        assert_ne!(digest_with(0, b"chair"), digest_with(0, b"table"));
        assert_ne!(digest_with(0, b"chair"), digest_with(1, b"chair"));
    }
}
