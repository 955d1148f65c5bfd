//! The order of letters, the fonts that they come from, and text that is too large for its place.

use super::font_file::{bar_tables, font_file, words};
use super::jobs::*;
use crate::support::{add_element, inspect, show};
use crate::work_folder::WorkFolder;
use image::RgbaImage;
use serde_json::{Value, json};

const YARN: &str = "We rowed out at dusk, with one oar and a borrowed lamp. By midnight the mist \
                    was so thick that the dog lost his own tail. Nobody spoke, and at dawn we \
                    drifted back to the very same steps.";

/// The most ink in each run of columns or rows that have any.
fn peaks(ink_counts: impl Iterator<Item = usize>) -> Vec<usize> {
    let counts = Vec::from_iter(ink_counts);
    let runs = counts.split(|&count| count == 0);
    runs.filter_map(|run| run.iter().copied().max()).collect()
}

fn row_count(picture: &RgbaImage) -> usize {
    let inked = picture
        .rows()
        .map(|row| row.filter(|pixel| pixel.0 != BACKDROP).count());
    peaks(inked).len()
}

/// The letters of a font of bars that a picture shows, from left to right.
fn letters_in(picture: &RgbaImage, letters: &str) -> String {
    const PX_PER_STEP: usize = 9;
    let height_at = |x| {
        (0..picture.height())
            .filter(|&y| picture[(x, y)][0] > 140)
            .count()
    };
    let heights = peaks((0..picture.width()).map(height_at)).into_iter();
    let letter_of = |height: usize| {
        letters
            .chars()
            .nth((height + PX_PER_STEP / 2) / PX_PER_STEP - 1)
    };
    heights.filter_map(letter_of).collect()
}

fn in_bars(text: &str, letters: &str) -> String {
    let folder = folder_with("bars.ttf", font_file(bar_tables(letters)));
    let job = with_layer(json!({"text": text, "font": "bars.ttf", "sizePx1080": 360}));
    letters_in(&picture(&load_clean(&folder, &job), 0), letters)
}

fn tall(mut job: Value) -> Value {
    job["output"] = json!({"width": 270, "height": 480});
    job
}

#[test]
fn a_number_keeps_its_order_in_right_to_left_text() {
    assert_eq!(in_bars("אב 123", "123אב"), "123בא");
}

#[test]
fn a_vowel_sign_stands_before_its_consonant_even_after_latin() {
    assert_eq!(in_bars("A कि", "Aकि"), "Aिक");
}

#[test]
fn a_job_adds_a_font_for_its_titles_its_decals_and_its_svg_text() {
    let folder = folder_with("bars.ttf", font_file(bar_tables("猫")));
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 9"><text y="8" fill="red">猫</text></svg>"#;
    folder.write("a.svg", svg);
    let mut on_decal = plain();
    let decal = json!({"text": "猫"});
    add_element(
        &mut on_decal,
        json!({"id": "sign", "piece": "prim.box", "decals": [decal]}),
    );
    let on_layers = [json!({"text": "A猫"}), json!({"image": "a.svg"})].map(with_layer);

    for mut job in on_layers.into_iter().chain([on_decal]) {
        assert_warns(&folder, &job, "`documents.fonts`");
        job["documents"]["fonts"] = json!(["bars.ttf"]);
        assert!(row_count(&picture(&load_clean(&folder, &job), 0)) > 0);
    }
}

#[test]
fn the_default_draws_cyrillic_greek_and_music_notes_and_so_does_an_svg() {
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 160 90"><text y="40">Выход ♫</text></svg>"#;
    let folder = folder_with("a.svg", svg);
    folder.write(
        "a.srt",
        "1\n00:00:00,000 --> 00:00:01,000\n♪ Έξοδος, выход ♪",
    );
    for content in [json!({"image": "a.svg"}), json!({"subtitles": "a.srt"})] {
        assert!(row_count(&picture(&load_clean(&folder, &with_layer(content)), 0)) > 0);
    }
}

#[test]
fn a_font_of_colour_layers_or_of_bitmaps_is_named() {
    let job = with_layer(json!({"text": "A", "font": "a.ttf"}));

    // Glyph 1 is one layer, which is glyph 2 in the palette's first colour.
    let mut layered = bar_tables("AB");
    layered.push((b"COLR", words(&[0, 1, 0, 14, 0, 20, 1, 1, 0, 1, 2, 0])));
    layered.push((b"CPAL", words(&[0, 1, 1, 1, 0, 14, 0, 0, 0xffff])));
    assert_warns(
        &folder_with("a.ttf", font_file(layered)),
        &job,
        "colour glyphs for \"A\"",
    );

    // There is one size of bitmap, whose record is 48 bytes.
    let mut bitmaps = bar_tables("A");
    bitmaps.retain(|(tag, _)| !matches!(*tag, b"glyf" | b"loca"));
    bitmaps.push((b"CBLC", [words(&[3, 0, 0, 1]), vec![0; 48]].concat()));
    bitmaps.push((b"CBDT", words(&[3, 0])));
    assert_refused(
        &folder_with("a.ttf", font_file(bitmaps)),
        &job,
        "only bitmaps",
    );
}

#[test]
fn a_line_is_as_long_with_its_accents_apart_as_composed() {
    let frames_of = |text: &str| {
        let job = with_line(json!({"text": text}));
        load_clean(&WorkFolder::with_empty_job(), &job)
            .show()
            .duration_frames
    };
    assert_eq!(
        frames_of("Où est l’été passé ?"),
        frames_of("Ou\u{300} est l’e\u{301}te\u{301} passe\u{301} ?")
    );
}

#[test]
fn a_title_shrinks_to_keep_its_word_whole_and_inside_a_tall_frame() {
    let job = tall(with_layer(
        json!({"text": "THUNDERHEAD", "sizePx1080": 150}),
    ));
    let drawn = picture(&load_clean(&WorkFolder::with_empty_job(), &job), 0);

    assert_eq!(row_count(&drawn), 1);
    let [left, _, right, _] = ink_bounds(&drawn);
    assert!((5..20).contains(&left) && (250..265).contains(&right));
}

#[test]
fn the_lighthouses_own_title_is_whole_in_a_tall_frame() {
    let ops = show("lighthouse")["documents"]["timeline"]["scenes"][0]["overlays"].take();
    let has_title = |op: &&Value| {
        op["text"]
            .as_str()
            .is_some_and(|text| text.contains("Lighthouse"))
    };
    let title = ops.as_array().unwrap().iter().find(has_title).unwrap();
    let content =
        json!({"text": "Lighthouse", "rect": title["rect"], "sizePx1080": title["sizePx1080"]});

    let player = load_clean(&WorkFolder::with_empty_job(), &tall(with_layer(content)));
    assert_eq!(row_count(&picture(&player, 0)), 1);
}

#[test]
fn a_title_that_would_run_off_the_frame_shrinks_unless_it_rolls() {
    let text = "ONE\nTWO\nTHREE\nFOUR\nFIVE\nSIX";
    let mut job = with_layer(json!({"text": text, "sizePx1080": 200, "rect": [0, 0.6, 1, 0.3]}));
    let folder = WorkFolder::with_empty_job();
    let still = picture(&load_clean(&folder, &job), 0);
    assert_eq!(row_count(&still), 6);
    let [_, top, _, bottom] = ink_bounds(&still);
    assert!(top >= 108 && bottom <= 162);

    let roll = json!({"op": "animate", "layer": "a", "to": {"position": [0, -1]}, "frames": 70});
    job["documents"]["timeline"]["overlays"]
        .as_array_mut()
        .unwrap()
        .push(roll);
    assert!(row_count(&picture(&load_clean(&folder, &job), 0)) < 6);
}

#[test]
fn a_title_that_cannot_fit_is_named() {
    let job = with_layer(json!({"text": "M".repeat(300)}));
    assert_warns(&WorkFolder::with_empty_job(), &job, "does not fit");
}

#[test]
fn a_long_line_is_shown_in_parts_at_the_foot_of_the_frame_and_loses_no_word() {
    let mut job = tall(with_line(json!({"text": YARN})));
    job["documents"]["timeline"]["overlays"] =
        json!([{"op": "draw", "layer": "a", "subtitles": "speech"}]);
    let player = load_clean(&WorkFolder::with_empty_job(), &job);

    let mut parts: Vec<String> = Vec::new();
    for frame in player.show().dialogue()[0].frames.clone().step_by(4) {
        let part = inspect(&player, frame)["layers"][0]["text"]
            .as_str()
            .unwrap()
            .to_owned();
        if parts.last() != Some(&part) {
            // Two rows, and the margin under them.
            assert!(ink_bounds(&picture(&player, frame))[1] > 400, "{part}");
            parts.push(part);
        }
    }
    assert_eq!(parts.join(" "), YARN);
}
