//! Old names, kept until their users have moved to the new ones.

#[deprecated = "use PinholeCamera"]
pub type Eye = crate::camera::PinholeCamera;

#[deprecated = "use ProjectedSplat"]
pub type Spot = crate::projection::ProjectedSplat;

#[deprecated = "use statistics"]
pub mod census {
    pub use crate::statistics::{CloudStatistics as Census, Shape};
}
