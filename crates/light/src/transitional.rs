//! Former names, kept until their users have moved.

#[deprecated = "use BakeOptions"]
pub type Workshop<'a> = crate::BakeOptions<'a>;
