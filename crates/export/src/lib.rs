//! Writes draw lists as a Rive animation, and a scene as glTF. Nothing here rasterises.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

pub mod gltf;
pub mod riv;

use reelwright_draw::Picture;

/// A texture as both formats embed it: a PNG with straight alpha.
fn embedded(picture: &Picture) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, picture.size.width, picture.size.height);
    encoder.set_color(png::ColorType::Rgba);
    let samples: Vec<_> = picture
        .pixels
        .iter()
        .flat_map(|pixel| pixel.straight().0)
        .collect();
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&samples));
    written.expect("a texture has a size, and memory takes any write");
    file
}
