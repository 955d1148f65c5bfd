//! Decodes an image file that may be SVG, which is rasterised once, at artwork's largest size.

use super::bitmap;
use super::canvas::{Canvas, largest_size_px};
use super::error::{MAX_SVG_NESTING, PictureError};
use glam::Vec2;
use reelwright_draw::Picture;
use reelwright_util::markup;
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};
use std::sync::OnceLock;
use tiny_skia::Transform;

/// Decodes a PNG, JPEG, WebP or SVG file, telling which from its contents.
///
/// A photograph is turned upright. All text in an SVG file is set in `font`.
pub fn decode_picture(bytes: &[u8], font: &'static [u8]) -> Result<Picture, PictureError> {
    if let Ok(format) = image::guess_format(bytes) {
        return bitmap::decode_upright(bytes, format);
    }
    if markup::nested_past(bytes, MAX_SVG_NESTING).is_some() {
        return Err(PictureError::TooDeep);
    }
    if !bytes.windows(4).any(|window| window == b"<svg") {
        return Err(PictureError::UnknownFormat);
    }
    Ok(rasterize(&parse(bytes, font)?))
}

fn parse(bytes: &[u8], font: &'static [u8]) -> Result<Tree, PictureError> {
    let font = SingleFont(font);
    let first_link = OnceLock::new();
    let mut resolvers = Resolvers {
        font: &font,
        ..Resolvers::default()
    };
    // A linked file could change the picture without changing the job's hash, so none is read.
    resolvers.image_href.resolve_string = Box::new(|link, _, _| {
        first_link.get_or_init(|| link.to_string());
        None
    });

    let tree = Tree::from_data(bytes, &Options::default(), &resolvers)?;
    match first_link.get() {
        Some(link) => Err(PictureError::LinkedImage(link.clone())),
        None => Ok(tree),
    }
}

fn rasterize(tree: &Tree) -> Picture {
    let size = Vec2::new(tree.size().width(), tree.size().height());
    let mut canvas = Canvas::new(size, largest_size_px(size));
    let px_from_svg = Transform::from_scale(canvas.px_per_unit.x, canvas.px_per_unit.y);
    resvg::render(tree, px_from_svg, &mut canvas.pixmap.as_mut());
    canvas.into_picture()
}

/// Answers every request for a font with one font file, since machines differ in what they have.
struct SingleFont(&'static [u8]);

impl FontResolver for SingleFont {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(self.0, 0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_util::{PremulRgba, SizePx};

    fn decode_svg(body: &str) -> Result<Picture, PictureError> {
        let start = r#"<svg xmlns="http://www.w3.org/2000/svg" width="64" height="1">"#;
        decode_picture(format!("{start}{body}</svg>").as_bytes(), &[])
    }

    #[test]
    fn a_drawing_is_scaled_to_the_longest_side() {
        let picture = decode_svg(r#"<rect width="32" height="1" fill="red"/>"#).unwrap();
        assert_eq!(picture.size, SizePx::new(2048, 32));
        assert_eq!(picture.pixels[1023], PremulRgba([255, 0, 0, 255]));
        assert_eq!(picture.pixels[1024], PremulRgba::CLEAR);
    }

    #[test]
    fn unusable_files_are_refused() {
        let linked = decode_svg(r#"<image href="a.png" width="1" height="1"/>"#);
        assert!(matches!(linked, Err(PictureError::LinkedImage(link)) if link == "a.png"));
        assert!(matches!(decode_svg("<g>"), Err(PictureError::Svg(_))));

        let deep = decode_svg(&"<g>".repeat(MAX_SVG_NESTING));
        assert!(matches!(deep, Err(PictureError::TooDeep)));

        let text = decode_picture(b"hello", &[]);
        assert!(matches!(text, Err(PictureError::UnknownFormat)));
    }
}
