//! Stand-ins for what an export needs of a show, until `Show` has methods of these names.

use reelwright_compile::Show;

pub trait ShowStandIns {
    fn timeline_id(&self) -> &str {
        ""
    }

    fn overlay_layers(&self) -> &[String] {
        &[]
    }

    fn has_overlays(&self, _scene_index: usize) -> bool {
        false
    }
}

impl ShowStandIns for Show {}
