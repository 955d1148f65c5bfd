//! Cuts the key light's shadows out of the geometry.
//!
//! There is no shadow map. A shadow is a polygon that is laid on the face that it falls on, and
//! shaded without the key. So its edge is exact at any distance, is antialiased like every other
//! edge, and asks nothing of a back end.

mod casters;
mod cut;
mod occluders;
mod shadows;

pub(crate) use casters::Casters;
pub use occluders::Occluders;
pub(crate) use shadows::Shadows;
