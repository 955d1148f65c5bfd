//! The plane geometry that the Rive exporter needs: cutting convex polygons ([`convex`]), merging
//! them into outlines with few corners ([`outline`]), and telling when one outline is another that
//! has been transformed ([`fit`]).

mod centring;
pub(super) mod convex;
pub(super) mod fit;
pub(super) mod outline;
