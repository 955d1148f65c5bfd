//! The pixels that a vector drawing, such as an SVG file or lettering, is rasterised into.

use glam::{UVec2, Vec2};
use reelwright_draw::Picture;
use reelwright_util::{PremulRgba, SizePx};
use tiny_skia::Pixmap;

/// The longest side of any artwork, which bounds the memory that one piece takes.
pub const MAX_SIDE_PX: u32 = 2048;

/// The largest size in pixels that has the shape of a drawing `size` units across.
pub fn largest_size_px(size: Vec2) -> SizePx {
    let size_px = (size / size.max_element() * MAX_SIDE_PX as f32)
        .round()
        .as_uvec2()
        .max(UVec2::ONE);
    SizePx::new(size_px.x, size_px.y)
}

/// A pixmap that a drawing fills exactly.
pub struct Canvas {
    pub pixmap: Pixmap,
    pub px_per_unit: Vec2,
}

impl Canvas {
    /// A transparent canvas for a drawing `size` units across.
    pub fn new(size: Vec2, size_px: SizePx) -> Canvas {
        let SizePx { width, height } = size_px;
        Canvas {
            pixmap: Pixmap::new(width, height).expect("each side is from 1 to `MAX_SIDE_PX`"),
            px_per_unit: UVec2::new(width, height).as_vec2() / size,
        }
    }

    pub fn into_picture(self) -> Picture {
        let (pixels, _) = self.pixmap.data().as_chunks();
        Picture {
            size: SizePx::new(self.pixmap.width(), self.pixmap.height()),
            pixels: pixels.iter().copied().map(PremulRgba).collect(),
        }
    }
}
