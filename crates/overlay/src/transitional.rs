//! Names that other crates have yet to move from.

#[deprecated = "use LayerReport"]
pub type Resolved = crate::overlays::LayerReport;
