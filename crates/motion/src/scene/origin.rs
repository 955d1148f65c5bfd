//! Ties a part of a scene back to the document that it came from, for warnings about it.

use reelwright_spec::doc::Allowance;

/// Where something was written, and which warnings its author turned off there.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// A JSON pointer into the job.
    pub path: String,
    pub allow: Vec<Allowance>,
}
