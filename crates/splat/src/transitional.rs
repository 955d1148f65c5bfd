//! Old names, kept until their users have moved to the new ones.

#[deprecated = "use PinholeCamera"]
pub type Eye = crate::camera::PinholeCamera;

#[deprecated = "use ProjectedSplat"]
pub type Spot = crate::projection::ProjectedSplat;
