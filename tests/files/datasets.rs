//! Nerfstudio folders, whose splits and masks are taken as Nerfstudio's own reader takes them.

use crate::work_folder::WorkFolder;
use image::{GrayImage, ImageBuffer, Luma, Rgb, RgbImage};
use serde_json::{Value, json};

/// Four red photographs, from cameras in a row.
fn dataset(change: impl FnOnce(&mut Value)) -> WorkFolder {
    let folder = WorkFolder::with_empty_job();
    std::fs::create_dir(folder.path("images")).unwrap();
    let mut frames = Vec::new();
    for index in 0..4 {
        let name = format!("images/{index}.png");
        let photograph = RgbImage::from_pixel(16, 16, Rgb([255, 0, 0]));
        photograph.save(folder.path(&name)).unwrap();
        let matrix = json!([
            [1, 0, 0, f64::from(index) / 4.0],
            [0, 1, 0, 0],
            [0, 0, 1, 3]
        ]);
        frames.push(json!({"file_path": name, "transform_matrix": matrix}));
    }
    let mut transforms = json!({"fl_x": 16, "frames": frames});
    change(&mut transforms);
    folder.write("transforms.json", transforms.to_string());
    folder
}

fn fit(folder: &WorkFolder) -> Vec<u8> {
    folder.run("splat train . --out fit.ply --steps 20").ok();
    folder.read("fit.ply")
}

fn with_masks(transforms: &mut Value) {
    for frame in transforms["frames"].as_array_mut().unwrap() {
        frame["mask_path"] = json!("mask.png");
    }
}

#[test]
fn the_names_in_a_split_are_compared_as_paths() {
    let folder = dataset(|transforms| {
        transforms["train_filenames"] = json!(["images/0.png", "./images/1.png", "images//2.png"]);
        transforms["test_filenames"] = json!(["./images/3.png"]);
    });
    let result: Value = folder
        .run("splat train . --out fit.ply --steps 1 --json")
        .json();
    assert_eq!(
        [&result["trainingViews"], &result["heldOutViews"]],
        [3, 1],
        "{result}"
    );
}

#[test]
fn a_split_that_names_no_frame_is_refused() {
    let folder = dataset(|transforms| transforms["val_filenames"] = json!(["images/9.png"]));
    folder
        .run("splat train . --out fit.ply")
        .assert_refused("`images/9.png`");
}

#[test]
fn too_many_pixels_are_refused_by_the_headers_alone() {
    let folder = dataset(|transforms| {
        transforms["frames"] = json!(vec![transforms["frames"][0].clone(); 2001]);
    });
    RgbImage::new(500, 500)
        .save(folder.path("images/0.png"))
        .unwrap();
    let whole = folder.read("images/0.png");
    folder.write("images/0.png", &whole[..100]);
    let output = folder.run("splat train . --out fit.ply --max-width 500");
    output.assert_refused("limit of 500000000 pixels");
}

#[test]
fn a_mask_keeps_every_pixel_that_is_not_zero() {
    let unmasked = fit(&dataset(|_| {}));

    let eight_bits = dataset(with_masks);
    GrayImage::from_pixel(16, 16, Luma([1]))
        .save(eight_bits.path("mask.png"))
        .unwrap();
    assert!(fit(&eight_bits) == unmasked);
    let sixteen_bits = dataset(with_masks);
    ImageBuffer::from_pixel(16, 16, Luma([1u16]))
        .save(sixteen_bits.path("mask.png"))
        .unwrap();
    assert!(fit(&sixteen_bits) == unmasked);

    let all_hidden = dataset(with_masks);
    GrayImage::new(16, 16)
        .save(all_hidden.path("mask.png"))
        .unwrap();
    all_hidden
        .run("splat train . --out fit.ply")
        .assert_refused("hide every pixel");
}
