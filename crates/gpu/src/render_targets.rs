//! A pool of the textures that layers are drawn into. Creating a texture is slow, and one frame
//! usually needs the same ones as the last.
//!
//! These are scratch space and not cached results: every pass clears its targets. Frames that are
//! in flight together can share them, because the device runs its queue in order.

use crate::bindings::Bindings;
use crate::texture::{COLOR_FORMAT, DepthStencil, DeviceTexture, MSAA_SAMPLES};
use reelwright_util::{HeapBytes, SizePx};
use std::collections::BTreeMap;
use wgpu::TextureUsages;

/// A texture is dropped when more frames than this in a row have not used it.
const MAX_IDLE_FRAMES: u32 = 3;

/// The most memory that is kept in textures which the latest frame did not use.
const MAX_IDLE_BYTES: usize = 512 << 20;

/// What a render target is for. The pool has at most one texture for each role and size.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The samples of whichever layer is being drawn.
    MultisampledColor,
    /// The depth or stencil buffer of whichever layer is being drawn.
    DepthStencil(DepthStencil),
    /// The picture of the layer with this index, with each pixel's samples averaged, unless that
    /// layer is retained.
    Resolved(usize),
    /// That picture after its post effects.
    PostProcessed(usize),
}

struct Entry {
    texture: DeviceTexture,
    /// How many frames have started since the last one that used it.
    idle_frames: u32,
}

/// The pool of render targets of one device.
pub struct RenderTargets {
    bindings: Bindings,
    entries: BTreeMap<(Role, SizePx), Entry>,
}

impl RenderTargets {
    pub fn new(bindings: &Bindings) -> RenderTargets {
        RenderTargets {
            bindings: bindings.clone(),
            entries: BTreeMap::new(),
        }
    }

    /// Counts every texture as idle for one more frame, until [`RenderTargets::get`] returns it.
    pub fn start_frame(&mut self) {
        for entry in self.entries.values_mut() {
            entry.idle_frames += 1;
        }
    }

    /// The texture for this role and size. It holds whatever was last drawn into it.
    pub fn get(&mut self, role: Role, size: SizePx) -> DeviceTexture {
        let entry = self.entries.entry((role, size)).or_insert_with(|| Entry {
            texture: create(&self.bindings, role, size),
            idle_frames: 0,
        });
        entry.idle_frames = 0;
        entry.texture.clone()
    }

    /// Drops the textures that have been idle longest, until the rest are within both limits.
    pub fn end_frame(&mut self) {
        for max_idle_frames in (0..=MAX_IDLE_FRAMES).rev() {
            self.entries
                .retain(|_, entry| entry.idle_frames <= max_idle_frames);
            if self.idle_bytes() <= MAX_IDLE_BYTES {
                break;
            }
        }
    }

    fn idle_bytes(&self) -> usize {
        let idle = self.entries.values().filter(|entry| entry.idle_frames > 0);
        idle.map(|entry| entry.texture.heap_bytes()).sum()
    }
}

fn create(bindings: &Bindings, role: Role, size: SizePx) -> DeviceTexture {
    let drawn = TextureUsages::RENDER_ATTACHMENT;
    match role {
        Role::MultisampledColor => {
            DeviceTexture::new(bindings, size, COLOR_FORMAT, MSAA_SAMPLES, drawn)
        }
        Role::DepthStencil(kind) => {
            DeviceTexture::new(bindings, size, kind.format(), kind.sample_count(), drawn)
        }
        Role::Resolved(_) | Role::PostProcessed(_) => create_picture(bindings, size),
    }
}

/// A target for a layer's picture. A later layer may read it, or it may be copied out as the
/// finished frame.
pub fn create_picture(bindings: &Bindings, size: SizePx) -> DeviceTexture {
    let usage =
        TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
    DeviceTexture::new(bindings, size, COLOR_FORMAT, 1, usage)
}
