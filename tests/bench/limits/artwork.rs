//! Jobs with many decals, or with large images or Rive files.

use super::base::{job_of_square, pad_file, parts_of, words};
use super::case::Case;
use super::overlays::job_of_layers;
use anyhow::Result;
use reelwright_formats::rive::format::{Record, header};
use reelwright_formats::rive::names::{Key, Kind};
use reelwright_spec::limits;
use reelwright_util::Srgba;
use serde_json::{Value, json};
use std::fs::File;
use std::path::Path;

/// Decals keep an image of this size whole, so it costs them the most for its pixels.
const KEPT_SIDE_PX: u64 = 2048;
const LETTERS_PER_DECAL: u64 = 1000;

/// A star has two vertices for each of its points.
const STAR_POINTS: u32 = 500;

pub fn cases() -> Vec<Case> {
    let [one_image, all_images] = limits::IMAGE_PIXELS;
    let on_decals = |pixels, folder: &Path| Ok(job_of_decals(images(pixels, folder)?));
    let on_layers = |pixels, folder: &Path| Ok(job_of_layers(images(pixels, folder)?));
    vec![
        Case::new("decals", limits::ARTWORKS as u64, "decals", signs).limit(),
        Case::new("lettering", limits::LETTERING_BYTES, "bytes", lettering).limit(),
        Case::with_files("artwork-bytes", limits::ARTWORK_BYTES, "bytes", long_file).limit(),
        Case::with_files("image", one_image, "pixels", large_image).limit(),
        Case::with_files("decal-images", all_images, "pixels", on_decals).limit(),
        Case::with_files("layer-images", all_images, "pixels", on_layers).limit(),
        Case::with_files("svg-nesting", limits::SVG_NESTING as u64, "deep", deep_svg).limit(),
        Case::with_files(
            "rive-fields",
            limits::RIVE_FIELDS as u64,
            "fields",
            rive_fields,
        )
        .limit(),
        Case::with_files("rive-points", limits::RIVE_POINTS, "points", rive_points).limit(),
    ]
}

/// A box for each decal.
fn job_of_decals(decals: Vec<Value>) -> Value {
    let element = |index| json!({"piece": "prim.box", "decals": [decals[index as usize]]});
    job_of_square(decals.len() as u64, element)
}

fn signs(count: u64) -> Value {
    job_of_decals(Vec::from_iter(
        (0..count).map(|index| json!({"text": format!("No. {index}")})),
    ))
}

fn lettering(bytes: u64) -> Value {
    let notice = |(index, bytes)| {
        let text = words(bytes).replace(". ", ".\n");
        json!({"text": text, "color": format!("#{index:06x}")})
    };
    job_of_decals(
        parts_of(bytes, LETTERS_PER_DECAL)
            .enumerate()
            .map(notice)
            .collect(),
    )
}

/// Writes a PNG of one grey.
pub fn write_png(path: &Path, width: u64, height: u64, grey: u8) -> Result<()> {
    let mut encoder = png::Encoder::new(File::create(path)?, width as u32, height as u32);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.set_compression(png::Compression::Fast);
    let pixels = vec![grey; (width * height) as usize];
    Ok(encoder.write_header()?.write_image_data(&pixels)?)
}

fn long_file(bytes: u64, folder: &Path) -> Result<Value> {
    write_png(&folder.join("long.png"), 64, 64, 0)?;
    pad_file(&folder.join("long.png"), bytes)?;
    Ok(job_of_decals(vec![json!({"image": "long.png"})]))
}

fn large_image(pixels: u64, folder: &Path) -> Result<Value> {
    let width = pixels.isqrt();
    write_png(&folder.join("large.png"), width, pixels.div_ceil(width), 0)?;
    Ok(job_of_layers([json!({"image": "large.png"})]))
}

/// Writes different images, and returns the content of a decal or a layer for each.
fn images(pixels: u64, folder: &Path) -> Result<Vec<Value>> {
    let mut contents = Vec::new();
    for (index, pixels) in parts_of(pixels, KEPT_SIDE_PX * KEPT_SIDE_PX).enumerate() {
        let name = format!("{index}.png");
        write_png(
            &folder.join(&name),
            KEPT_SIDE_PX,
            pixels.div_ceil(KEPT_SIDE_PX),
            index as u8,
        )?;
        contents.push(json!({"image": name}));
    }
    Ok(contents)
}

fn deep_svg(depth: u64, folder: &Path) -> Result<Value> {
    // The `svg` element and the circle are a level each.
    let groups = depth as usize - 2;
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{}{}{}</svg>"#,
        "<g>".repeat(groups),
        r#"<circle r="9"/>"#,
        "</g>".repeat(groups)
    );
    std::fs::write(folder.join("deep.svg"), svg)?;
    Ok(job_of_decals(vec![json!({"image": "deep.svg"})]))
}

/// The artboard is one object with two fields. Its components are numbered from 1.
fn job_of_rive(components: impl Iterator<Item = Record>, folder: &Path) -> Result<Value> {
    let artboard = Record::new(Kind::ARTBOARD)
        .with(Key::BOARD_WIDTH, 100.0)
        .with(Key::BOARD_HEIGHT, 100.0);
    let mut file = header();
    for record in [artboard].into_iter().chain(components) {
        record.write(&mut file);
    }
    std::fs::write(folder.join("art.riv"), file)?;
    Ok(job_of_layers([json!({"rive": "art.riv"})]))
}

/// Objects with no fields, which cost the most memory for their count.
fn rive_fields(count: u64, folder: &Path) -> Result<Value> {
    job_of_rive((3..count).map(|_| Record::new(Kind::NODE)), folder)
}

/// Filled stars, and then empty nodes to make up the count.
fn rive_points(count: u64, folder: &Path) -> Result<Value> {
    // A star's four components and its vertices count once, and once more for its fill.
    const POINTS_PER_STAR: u64 = 2 * (3 + 2 * STAR_POINTS as u64);
    // The artboard counts too.
    let room = count - 1;

    let star = |index: u64| {
        let shape = 1 + 4 * index as u32;
        let child = |parent: u32, kind| Record::new(kind).with(Key::PARENT, parent);
        [
            child(0, Kind::SHAPE)
                .with(Key::X, (index % 100) as f32)
                .with(Key::Y, 50.0),
            child(shape, Kind::STAR)
                .with(Key::POINTS, STAR_POINTS)
                .with(Key::WIDTH, 40.0)
                .with(Key::HEIGHT, 40.0),
            child(shape, Kind::FILL),
            child(shape + 2, Kind::SOLID_COLOR).with(Key::COLOR, Srgba::rgb(0xffc040)),
        ]
    };
    let stars = (0..room / POINTS_PER_STAR).flat_map(star);
    let nodes = (0..room % POINTS_PER_STAR).map(|_| Record::new(Kind::NODE));
    job_of_rive(stars.chain(nodes), folder)
}
