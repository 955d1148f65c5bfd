//! Old paths, kept until their users have moved.

/// Use [`crate::stroke`].
pub mod nib {
    pub use crate::stroke::{Cap, Join, Nib};
}
