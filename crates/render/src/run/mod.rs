//! The two kinds of *run*, each of which ends by writing `result.json`.
//!
//! [`render`] draws a job's pictures, or some of them, into its output folder. [`merge`] draws
//! nothing: it joins the work of several renders that shared a folder, and makes the movie.
//!
//! A run's pictures are known by their *index* in the list that `Player::subjects` gives.

mod context;
mod duplicates;
mod earlier_file;
mod evaluation;
mod frame_search;
mod merge;
mod picture_worker;
mod reconcile;
mod render;
mod supervise;
mod tally;

pub use merge::merge;
pub use render::{check_folder, render};
