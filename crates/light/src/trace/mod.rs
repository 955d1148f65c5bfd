//! Traces rays against the solids of a set, and chooses directions to trace them in.

mod facets;
mod sampling;
mod tracer;

pub(crate) use facets::Facet;
pub(crate) use sampling::{cosine_weighted, low_discrepancy};
pub(crate) use tracer::LIFT_M;
pub use tracer::{Hit, Tracer};
