//! Turns a 3D view into flat shapes, since Rive has no depth buffer and no shaders.
//!
//! It starts from the same screen-space polygons that the back ends draw, and has two steps:
//!
//! 1. Hidden-surface removal. The polygons (`facets`) are compared in pairs (`overlaps`), put in an
//!    order for painting (`paint_order`), and cut wherever no order could be right (`visibility`).
//! 2. Shading. What shows of each polygon (`patch`) is coloured by its material (`parts`). Lit
//!    surfaces are cut along the edges of their bands of light (`bands`, `cel`), vertex colours
//!    become gradients (`vertex_colors`), and textures become meshes of images (`image_meshes`).

mod bands;
mod cel;
mod facets;
mod image_meshes;
mod overlaps;
mod paint_order;
mod parts;
mod patch;
mod vertex_colors;
mod visibility;

pub(super) use parts::{ViewPart, flatten};
