//! Uploads the images that a frame reads, such as decals, lightmaps and a colour grade's table, to
//! the graphics device. They are kept in the shared cache, so that each is uploaded only once for
//! all the frames that show it.

use crate::bindings::Bindings;
use crate::texture::DeviceTexture;
use reelwright_draw::{Picture, Texture};
use reelwright_util::{Cache, Digest, Digester, Keep, SizePx};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

/// How many devices this process has opened.
static DEVICES_OPENED: AtomicU64 = AtomicU64::new(0);

/// The images on one device.
pub struct Images {
    bindings: Bindings,
    queue: wgpu::Queue,
    /// Goes into each cache key, since a cache may outlive a device or be shared by two, and a
    /// texture is of use only to the device that made it.
    device_number: u64,
    /// The images of the frame that is being recorded, by digest. Even if the cache keeps nothing,
    /// an image that many draw calls read is uploaded only once.
    in_frame: BTreeMap<Digest, DeviceTexture>,
    /// One transparent texel. Every binding must hold a texture, even if the shader ignores it.
    pub placeholder: DeviceTexture,
}

impl Images {
    pub fn new(bindings: &Bindings, queue: &wgpu::Queue) -> Images {
        let transparent = Picture::transparent(SizePx::new(1, 1));
        Images {
            bindings: bindings.clone(),
            queue: queue.clone(),
            device_number: DEVICES_OPENED.fetch_add(1, Ordering::Relaxed),
            in_frame: BTreeMap::new(),
            placeholder: DeviceTexture::upload(bindings, queue, &transparent),
        }
    }

    /// The device's copy of an image.
    pub fn get(&mut self, image: &Texture, cache: &Cache) -> DeviceTexture {
        if let Some(texture) = self.in_frame.get(&image.digest()) {
            return texture.clone();
        }

        let mut key = Digester::default();
        key.value(self.device_number).value(image.digest().0);
        let upload = || DeviceTexture::upload(&self.bindings, &self.queue, image.picture());
        let cached = cache.get_or_make(key.finish(), Keep::NextFrame, upload);

        let texture = DeviceTexture::clone(&cached);
        self.in_frame.insert(image.digest(), texture.clone());
        texture
    }

    /// Lets go of the frame's images. wgpu keeps each alive until the device has finished with it.
    pub fn end_frame(&mut self) {
        self.in_frame.clear();
    }
}
