//! Pictures as PNG files. The bytes depend on the pixels alone.

use reelwright_draw::Picture;
use std::io::Write;

/// Writes `picture` over `file`: RGB, or RGBA with straight alpha.
pub fn png(picture: &Picture, transparent: bool, samples: &mut Vec<u8>, file: &mut Vec<u8>) {
    if transparent {
        samples.clear();
        samples.extend(picture.pixels.iter().flat_map(|pixel| pixel.straight().0));
    } else {
        samples.resize(picture.pixels.len() * 3, 0);
        for (rgb, pixel) in samples.as_chunks_mut::<3>().0.iter_mut().zip(&picture.pixels) {
            *rgb = [pixel.0[0], pixel.0[1], pixel.0[2]];
        }
    }
    file.clear();
    write(picture, transparent, samples, file).expect("the samples fit the header, and memory takes any write");
}

fn write(picture: &Picture, transparent: bool, samples: &[u8], file: impl Write) -> Result<(), png::EncodingError> {
    let mut encoder = png::Encoder::new(file, picture.size.width, picture.size.height);
    encoder.set_color(if transparent { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_deflate_compression(png::DeflateCompression::FdeflateUltraFast);
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(samples)?;
    writer.finish()
}
