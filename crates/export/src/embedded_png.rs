//! Encodes the textures that Rive and glTF files embed.

use reelwright_draw::Picture;

/// A picture as an 8-bit RGBA PNG. Both formats expect straight alpha, not premultiplied.
pub(crate) fn encode(picture: &Picture) -> Vec<u8> {
    let pixels = picture.pixels.iter();
    let samples: Vec<_> = pixels.flat_map(|pixel| pixel.straight().0).collect();

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, picture.size.width, picture.size.height);
    encoder.set_color(png::ColorType::Rgba);
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&samples))
        .expect("a texture is never empty, and writing to memory cannot fail");
    file
}
