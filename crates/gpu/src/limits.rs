//! Compares a frame with a device's limits before it is sent, so that one that is too large is
//! refused in plain words and leaves the device usable.

use crate::error::Shortage;
use crate::frame_data::{DrawCall, FrameData};
use crate::paint::Source;
use crate::readback::stride_bytes;
use reelwright_draw::Texture;
use reelwright_draw::lower::Layer;
use reelwright_util::SizePx;

/// Checks every texture and buffer that drawing `layers`, from which `data` was built, would make.
pub fn check(
    limits: &wgpu::Limits,
    output_size: SizePx,
    layers: &[Layer],
    data: &FrameData,
) -> Result<(), Shortage> {
    // The output comes first, since its size is the one that the user chose.
    check_texture(limits, output_size)?;
    for (layer, layer_data) in layers.iter().zip(&data.layers) {
        check_texture(limits, layer_data.target_size)?;

        let grade_table = layer.post.as_ref().and_then(|post| post.grade.as_deref());
        let images = layer_data.draw_calls.iter().flat_map(images_of);
        for image in images.chain(grade_table) {
            check_texture(limits, image.picture().size)?;
        }
    }

    let readback_bytes = stride_bytes(output_size) as usize * output_size.height as usize;
    check_buffer(readback_bytes, limits.max_buffer_size)?;
    check_buffer(size_of_val(&data.vertices[..]), limits.max_buffer_size)?;
    check_buffer(size_of_val(&data.indices[..]), limits.max_buffer_size)?;
    check_buffer(
        size_of_val(&data.charts[..]),
        limits.max_storage_buffer_binding_size,
    )
}

fn images_of(call: &DrawCall) -> impl Iterator<Item = &Texture> {
    let source = match &call.source {
        Some(Source::Image(image)) => Some(&**image),
        _ => None,
    };
    let atlas = call.indirect.lightmap_atlas.as_deref();
    source.into_iter().chain(atlas)
}

fn check_texture(limits: &wgpu::Limits, size: SizePx) -> Result<(), Shortage> {
    let limit_px = limits.max_texture_dimension_2d;
    if size.width.max(size.height) > limit_px {
        return Err(Shortage::TextureSide { size, limit_px });
    }
    Ok(())
}

fn check_buffer(bytes: usize, limit_bytes: u64) -> Result<(), Shortage> {
    let bytes = bytes as u64;
    if bytes > limit_bytes {
        return Err(Shortage::BufferSize { bytes, limit_bytes });
    }
    Ok(())
}
