//! Embeds images in a Rive file as *assets*, each only once, however many objects show it.

use crate::embedded_png;
use crate::riv::image::ImageSource;
use glam::Vec2;
use reelwright_formats::rive::format::Record;
use reelwright_formats::rive::names::{Key, Kind};
use reelwright_util::Digest;
use std::collections::BTreeMap;

/// An image that is in the file.
#[derive(Clone, Copy)]
pub(super) struct ImageAsset {
    /// The index among the file's assets, by which objects refer to the image.
    pub index: u32,
    pub size_px: Vec2,
}

#[derive(Default)]
pub(super) struct Assets {
    /// The assets' records, already encoded.
    pub bytes: Vec<u8>,
    asset_by_digest: BTreeMap<Digest, ImageAsset>,
}

impl Assets {
    /// The asset for an image, which is made and embedded if it is new.
    pub fn image(&mut self, source: &ImageSource) -> ImageAsset {
        if let Some(&known) = self.asset_by_digest.get(&source.digest) {
            return known;
        }

        let picture = source.to_picture();
        let index = self.asset_by_digest.len() as u32;
        let size_px = Vec2::new(picture.size.width as f32, picture.size.height as f32);
        Record::new(Kind::IMAGE_ASSET)
            .with(Key::ASSET_NAME, format!("{index}.png").as_str())
            .with(Key::ASSET_ID, index + 1)
            .with(Key::ASSET_WIDTH, size_px.x)
            .with(Key::ASSET_HEIGHT, size_px.y)
            .write(&mut self.bytes);
        Record::new(Kind::ASSET_CONTENTS)
            .with(Key::CONTENTS, embedded_png::encode(&picture).as_slice())
            .write(&mut self.bytes);

        let asset = ImageAsset { index, size_px };
        self.asset_by_digest.insert(source.digest, asset);
        asset
    }
}
