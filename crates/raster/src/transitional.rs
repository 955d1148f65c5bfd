//! Old names, kept until their users have moved.

#[deprecated = "use RetainedLayers"]
pub type Held = crate::retained::RetainedLayers;
