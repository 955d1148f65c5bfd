//! Blend modes, which vector art and 3D items share.

/// How a source colour is combined with the backdrop, the colour already beneath it.
///
/// Both are premultiplied sRGB in 0..1, and each formula applies to all four channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Blend {
    /// `source`, which must have full alpha.
    Opaque,
    /// `source + backdrop × (1 − source alpha)`.
    Alpha,
    /// `source + backdrop`.
    Add,
    /// `backdrop × (source + 1 − source alpha)`. The backdrop's alpha is unchanged, so a shadow
    /// darkens what it falls on and leaves transparent pixels transparent.
    Multiply,
    /// `source + backdrop × (1 − source)`.
    Screen,
}
