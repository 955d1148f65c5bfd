//! Decodes an image file that may be SVG, which is rasterised once, at artwork's largest size.

use super::fonts::{self, FontFile, GivenFonts};
use super::rewrite::{self, Layers};
use super::undrawn::undrawn_elements;
use crate::picture::Omission;
use crate::picture::bitmap::{self, DecodedPicture};
use crate::picture::canvas::{Canvas, largest_size_px};
use crate::picture::error::PictureError;
use crate::sequence::Sequence;
use glam::Vec2;
use reelwright_draw::Picture;
use reelwright_spec::limits::SVG_NESTING;
use reelwright_util::markup;
use resvg::usvg::{self, ImageHrefResolver, ImageKind, Options, Resolvers, Tree};
use roxmltree::{Document, ParsingOptions};
use std::collections::BTreeSet;
use std::io::Cursor;
use std::sync::{Arc, OnceLock, mpsc};
use tiny_skia::Transform;

/// Decodes a PNG, JPEG, WebP, GIF or SVG file, telling which from its contents.
///
/// A photograph is turned upright, and its colours become sRGB. Each letter in an SVG file is set
/// in the first of `fonts` that has it.
pub fn decode_picture(bytes: &[u8], fonts: &[FontFile]) -> Result<DecodedPicture, PictureError> {
    if image::guess_format(bytes).is_ok() {
        return bitmap::decode_as_shown(bytes, &mut 0, bitmap::premultiplied);
    }

    let (text, omissions) = rewritten(bytes)?;
    let mut omissions = BTreeSet::from_iter(omissions);
    let frames = Sequence::still(rasterize(&parse(&text, fonts, &mut omissions)?));
    Ok(DecodedPicture { frames, omissions })
}

/// An SVG file as one that needs no trigonometry, and which of its elements will not be drawn.
fn rewritten(bytes: &[u8]) -> Result<(String, Vec<Omission>), PictureError> {
    let document = parse_xml(bytes)?;
    let rewritten = rewrite::without_trigonometry(&document, Layers::AsShown)?;
    let mut omissions = undrawn_elements(&document);
    omissions.extend(rewritten.unread_color.map(Omission::Color));
    Ok((rewritten.text, omissions))
}

pub(super) fn parse_xml(bytes: &[u8]) -> Result<Document<'_>, PictureError> {
    if markup::nested_past(bytes, SVG_NESTING).is_some() {
        return Err(PictureError::TooDeep);
    }
    if !bytes.windows(4).any(|window| window == b"<svg") {
        return Err(PictureError::UnknownFormat);
    }

    let text = str::from_utf8(bytes).map_err(|_| usvg::Error::NotAnUtf8Str)?;
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    Ok(Document::parse_with_options(text, options).map_err(usvg::Error::from)?)
}

pub(super) fn parse(
    text: &str,
    fonts: &[FontFile],
    omissions: &mut BTreeSet<Omission>,
) -> Result<Tree, PictureError> {
    let font = GivenFonts::new(fonts);
    let first_link = OnceLock::new();
    let (sender, embedded_omissions) = mpsc::channel();
    let mut resolvers = Resolvers {
        font: &font,
        ..Resolvers::default()
    };
    // A linked file could change the picture without changing the job's hash, so none is read.
    resolvers.image_href.resolve_string = Box::new(|link, _, _| {
        first_link.get_or_init(|| link.to_string());
        None
    });
    resolvers.image_href.resolve_data = Box::new(|media_type, bytes, options, resolvers| {
        let (image, omissions) = embedded_image(media_type, bytes, options, resolvers)
            .map_or((None, vec![Omission::UnreadableImage]), |(image, rest)| {
                (Some(image), rest)
            });
        sender.send(omissions).ok();
        image
    });

    let options = Options {
        font_family: fonts::FAMILY.into(),
        ..Options::default()
    };
    let tree = Tree::from_str(text, &options, &resolvers)?;
    if let Some(link) = first_link.get() {
        return Err(PictureError::LinkedImage(link.clone()));
    }
    omissions.extend(embedded_omissions.try_iter().flatten());
    omissions.extend(font.omissions());
    Ok(tree)
}

/// Loads an image from a `data:` URI. One that is itself SVG is rewritten, as its host was. A
/// bitmap is handed on as a plain PNG, since `resvg` ignores its orientation and its profile.
fn embedded_image(
    media_type: &str,
    bytes: Arc<Vec<u8>>,
    options: &Options,
    resolvers: &Resolvers,
) -> Option<(ImageKind, Vec<Omission>)> {
    let load = ImageHrefResolver::default_data_resolver();
    if image::guess_format(&bytes).is_ok() {
        let mut decoded = bitmap::decode_as_shown(&bytes, &mut 0, |image| image).ok()?;
        if decoded.frames.frame_count() > 1 {
            decoded.omissions.insert(Omission::Animation);
        }
        let mut file = Cursor::new(Vec::new());
        let first_frame = decoded.frames.first();
        first_frame
            .write_to(&mut file, image::ImageFormat::Png)
            .ok()?;
        let image = ImageKind::PNG(Arc::new(file.into_inner()));
        return Some((image, Vec::from_iter(decoded.omissions)));
    }
    let (text, omissions) = rewritten(&bytes).ok()?;
    let image = load(media_type, Arc::new(text.into_bytes()), options, resolvers)?;
    Some((image, omissions))
}

fn rasterize(tree: &Tree) -> Picture {
    let size = Vec2::new(tree.size().width(), tree.size().height());
    let mut canvas = Canvas::new(size, largest_size_px(size));
    let px_from_svg = Transform::from_scale(canvas.px_per_unit.x, canvas.px_per_unit.y);
    resvg::render(tree, px_from_svg, &mut canvas.pixmap.as_mut());
    canvas.into_picture()
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_util::{PremulRgba, SizePx};

    fn decode_svg(body: &str) -> Result<Picture, PictureError> {
        let start = r#"<svg xmlns="http://www.w3.org/2000/svg" width="64" height="1">"#;
        Ok(
            decode_picture(format!("{start}{body}</svg>").as_bytes(), &[])?
                .frames
                .into_first(),
        )
    }

    /// Each is drawn from the file as it is and as it is rewritten, and the two must agree.
    const DRAWINGS: [&str; 9] = [
        r#"<circle cx="50%" cy="40" r="20%"/><ellipse cx="20" cy="20" ry="4mm" fill="red"/>
           <g font-size="150%"><rect x="60" y="60" width="2em" height="30" rx="40" ry="1ex"/></g>
           <svg width="50%" height="40"><circle cx="50%" cy="99%" r="9" fill="blue"/></svg>"#,
        r#"<path d="M9 50a30 20 30 1 0 40 10A1 1 0 0 1 90 9Z m9 9c40-60 60 90 9 9s9-40 30 0
           q9 30 20 9t-9 20 oops" fill="tan" stroke="red" stroke-width="3"/>
           <path d="M10 10C90 90 10 90 90 10" fill="none" stroke="blue" stroke-dasharray="9 3"/>"#,
        r#"<style>circle {fill: red} .b {fill: blue !important} g > circle {transform: rotate(9)}
           path {fill: lime}</style><circle cx="20" cy="20" r="15"/>
           <g><circle class="b" style="fill: tan" cx="70" cy="50" r="15"/></g>"#,
        r##"<linearGradient id="g" gradientTransform="rotate(40 .5 .5)"><stop stop-color="red"/>
           <stop offset="1"/></linearGradient><rect width="50" height="30" fill="url(#g)"
           transform="translate(30) skewX(20) rotate(25, 9, 9) skewY(-9) scale(1 2)"/>"##,
        r##"<marker id="m" orient="auto-start-reverse" refY="1"><path d="M0 0 3 1 0 2"
           fill="context-stroke"/></marker><g style="marker: url(#m)" stroke="red" opacity=".8"
           stroke-width="4" stroke-linecap="round" fill="none"><polyline points="20 20 60 15 50 40"/>
           <path d="M15 60C30 90 40 50 55 70" transform="rotate(9)"/>
           <polygon points="70 55 90 60 75 85" marker-mid="none"/></g>"##,
        r##"<marker id="m" orient="1rad" markerUnits="userSpaceOnUse" markerWidth="20"
           markerHeight="9"><rect width="20" height="9" rx="3"/></marker>
           <line x1="9" y1="9" x2="60" y2="50" marker-start="url(#m)" marker-end="url(#m)"/>"##,
        r##"<marker id="m"><rect width="3" height="3"/></marker><defs><circle id="c" r="1em"/>
           <path id="p" d="M9 9Q50 60 60 9T90 50" fill="none"/></defs>
           <use href="#c" x="50" y="70" font-size="20"/><use href="#p" marker-mid="url(#m)"/>"##,
        r##"<clipPath id="c"><circle cx="50" cy="50" r="30"/></clipPath>
           <rect width="60" height="60" clip-path="url(#c)"/><circle r="-9"/><path d=""/>"##,
        r#"<image width="90" height="90" href="data:image/svg+xml,%3Csvg viewBox='0 0 2 2'
           xmlns='http://www.w3.org/2000/svg'%3E%3Ccircle r='1.5'/%3E%3C/svg%3E"/>"#,
    ];

    /// It is drawn large and then shrunk, since `tiny-skia` strokes only to a quarter of a pixel.
    fn draw_small(tree: &Tree) -> Vec<u8> {
        let mut pixmap = tiny_skia::Pixmap::new(800, 800).unwrap();
        resvg::render(tree, Transform::from_scale(8.0, 8.0), &mut pixmap.as_mut());
        let large = image::RgbaImage::from_raw(800, 800, pixmap.take()).unwrap();
        image::imageops::thumbnail(&large, 200, 200).into_raw()
    }

    #[test]
    fn rewriting_changes_nothing_but_the_antialiasing() {
        for body in DRAWINGS {
            let start = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">"#;
            let file = format!("{start}{body}</svg>");
            let original = Tree::from_str(&file, &Options::default(), &Resolvers::default());
            let original = draw_small(&original.unwrap());

            let (text, _) = rewritten(file.as_bytes()).unwrap();
            let ours = draw_small(&parse(&text, &[], &mut BTreeSet::new()).unwrap());

            assert!(original.contains(&204) || original.contains(&255), "{body}");
            let differences = original.iter().zip(ours).map(|(a, b)| a.abs_diff(b));
            let largest = differences.max().unwrap();
            assert!(largest < 100, "{largest}: {body}");
        }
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

        let deep = decode_svg(&"<g>".repeat(SVG_NESTING));
        assert!(matches!(deep, Err(PictureError::TooDeep)));

        let text = decode_picture(b"hello", &[]);
        assert!(matches!(text, Err(PictureError::UnknownFormat)));
    }
}
