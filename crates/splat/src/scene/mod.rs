//! Draws *scans*, which are clouds of splats, among the other things in a view, so that each hides
//! the other where it is nearer.
//!
//! The back ends know nothing of splats. Each tile's splats are blended here into a few *slices*,
//! which are divided at the depths of whatever else is in that tile. A slice is a small textured
//! square that faces the camera, so a back end's own depth test settles each sample, even at the
//! edge of a character that is cut out by a mask. A tile with nothing else in it has one slice.
//!
//! [`ProjectedScans`] does the whole job. It finds the depths of the view's items
//! (`item_depths`), chooses where to divide each tile (`cuts`), blends the slices (`slices`) with
//! any shadows on them (`shadow`), and packs them into textures (`atlas`).

mod atlas;
mod cuts;
mod item_depths;
mod projected;
mod shadow;
mod slices;

pub use projected::ProjectedScans;
pub use shadow::Shadow;
