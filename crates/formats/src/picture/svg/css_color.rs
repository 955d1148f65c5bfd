//! The colours of newer CSS, such as `color(display-p3 …)` and `oklch(…)`, which `usvg` would draw
//! black.

use color::Srgb;
use std::borrow::Cow;

const COLOR_PROPERTIES: [&str; 6] = [
    "fill",
    "stroke",
    "color",
    "stop-color",
    "flood-color",
    "lighting-color",
];

/// A property's value, with a colour that `usvg` cannot read as one in sRGB that it can.
///
/// It is `None` for a colour that cannot be read at all. CSS drops such a declaration, so that the
/// one before it stands.
pub(super) fn readable<'a>(property: &str, value: &'a str) -> Option<Cow<'a, str>> {
    if !COLOR_PROPERTIES.contains(&property) || svgtypes::Paint::from_str(value).is_ok() {
        return Some(value.into());
    }
    let parsed = color::parse_color(value.trim()).ok()?;
    let [red, green, blue, alpha] = parsed.to_alpha_color::<Srgb>().to_rgba8().to_u8_array();
    Some(format!("#{red:02x}{green:02x}{blue:02x}{alpha:02x}").into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_colour_that_usvg_cannot_read_is_changed() {
        let fill = |value| readable("fill", value);
        assert_eq!(fill("url(#a) red").unwrap(), "url(#a) red");
        assert_eq!(fill("color(srgb 1 0 0 / 0.2)").unwrap(), "#ff000033");
        assert_eq!(fill("var(--ink)"), None);
    }
}
