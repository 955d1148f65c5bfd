//! Fits a cloud of splats to photographs, by gradient descent.
//!
//! A fit starts from [`initial_cloud`], with one splat on each known point of the scene. Each step
//! of a [`Fit`] draws the cloud as one [`Photo`]'s camera sees it, finds the [`Gradient`] of the
//! difference between the two, and moves the splats by Adam. Now and then faded splats are dropped
//! and others are split. [`Scores`] judge the result by photographs that were held out.
//!
//! The photographs and the [`Settings`] decide every byte of the result.

mod adam;
mod blend_gradient;
mod checkpoint;
mod densify;
mod distortion;
mod gradient;
mod history;
mod photo;
mod projection_gradient;
mod scores;
mod settings;
mod start;
mod training;

pub use distortion::Distortion;
pub use gradient::Gradient;
pub use photo::Photo;
pub use scores::Scores;
pub use settings::Settings;
pub use start::{initial_cloud, random_points};
pub use training::Fit;
