//! Signatures that other crates have yet to move from.

use crate::error::GpuError;
use crate::gpu::Gpu;
use reelwright_draw::Picture;
use reelwright_draw::lower::Layer;
use reelwright_util::Cache;
use std::sync::LazyLock;

impl Gpu {
    #[deprecated = "use draw_frame, with the job's cache"]
    pub fn draw(&self, layers: &[Layer], picture: &mut Picture) -> Result<(), GpuError> {
        static CACHE: LazyLock<Cache> = LazyLock::new(Cache::default);
        CACHE.start_frame(2);
        self.draw_frame(layers, &CACHE, picture)
    }
}
