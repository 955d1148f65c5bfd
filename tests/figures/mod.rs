//! The 3D figure: where its surfaces are, and what they look like.

mod geometry;
mod jobs;
mod pictures;
mod surfaces;
