//! Textures on the graphics device, and the formats in which layers are drawn.

use crate::bindings::Bindings;
use reelwright_draw::Picture;
use reelwright_util::{HeapBytes, SizePx};
use wgpu::{TextureFormat, TextureUsages};

/// The format of every picture. It is not an sRGB format, so that blending and the multisample
/// resolve work on encoded values, as they do on the CPU.
pub const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

/// The size of a texel, or of one sample, in every format that is used here.
pub const TEXEL_BYTES: u32 = 4;

/// The samples in each pixel of an antialiased layer.
pub const MSAA_SAMPLES: u32 = 4;

/// The depth or stencil buffer that decides which samples of a layer a polygon may touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DepthStencil {
    /// For a 3D view.
    Depth,
    /// For a 3D view that is not antialiased: the depth-normal buffer.
    SingleSampleDepth,
    /// For vector art. Each sample counts the clip paths that it is inside.
    Stencil,
}

impl DepthStencil {
    pub fn sample_count(self) -> u32 {
        match self {
            DepthStencil::Depth | DepthStencil::Stencil => MSAA_SAMPLES,
            DepthStencil::SingleSampleDepth => 1,
        }
    }

    pub fn format(self) -> TextureFormat {
        match self {
            DepthStencil::Depth | DepthStencil::SingleSampleDepth => TextureFormat::Depth32Float,
            DepthStencil::Stencil => TextureFormat::Depth24PlusStencil8,
        }
    }
}

/// A 2D texture with no mipmaps, and the handles through which passes use it. Clones share it.
#[derive(Clone)]
pub struct DeviceTexture {
    pub texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    /// Binds it for a shader to read. It is `None` for a texture that is only drawn into.
    pub bind_group: Option<wgpu::BindGroup>,
}

impl DeviceTexture {
    pub fn new(
        bindings: &Bindings,
        size: SizePx,
        format: TextureFormat,
        sample_count: u32,
        usage: TextureUsages,
    ) -> DeviceTexture {
        let texture = bindings.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: extent(size),
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });

        let view = texture.create_view(&wgpu::TextureViewDescriptor::default());
        let is_readable = usage.contains(TextureUsages::TEXTURE_BINDING);
        DeviceTexture {
            bind_group: is_readable.then(|| bindings.texture_group(&view)),
            texture,
            view,
        }
    }

    /// A texture for shaders to read. The picture is copied in before the next frame is drawn.
    pub fn upload(bindings: &Bindings, queue: &wgpu::Queue, picture: &Picture) -> DeviceTexture {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let uploaded = DeviceTexture::new(bindings, picture.size, COLOR_FORMAT, 1, usage);
        queue.write_texture(
            uploaded.texture.as_image_copy(),
            bytemuck::cast_slice(&picture.pixels),
            row_layout(picture.size.width * TEXEL_BYTES),
            uploaded.texture.size(),
        );
        uploaded
    }

    pub fn size(&self) -> SizePx {
        SizePx::new(self.texture.width(), self.texture.height())
    }
}

/// The memory is the device's. On an integrated GPU or a software adapter, that is main memory.
impl HeapBytes for DeviceTexture {
    fn heap_bytes(&self) -> usize {
        self.size().area() * (self.texture.sample_count() * TEXEL_BYTES) as usize
    }
}

pub fn extent(size: SizePx) -> wgpu::Extent3d {
    wgpu::Extent3d {
        width: size.width,
        height: size.height,
        depth_or_array_layers: 1,
    }
}

/// The layout of a picture in a buffer, whose rows start `stride_bytes` apart.
pub fn row_layout(stride_bytes: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(stride_bytes),
        rows_per_image: None,
    }
}
