//! Builds small Rive files for the unit tests.

use super::artboard::Artboard;
use super::format::{Record, header};
use super::load::{Usage, load};
use super::names::{Key, Kind};
use reelwright_spec::doc::Playback;
use reelwright_util::Cache;

pub(super) fn square_artboard(side: f32) -> Record {
    Record::new(Kind::ARTBOARD)
        .with(Key::BOARD_WIDTH, side)
        .with(Key::BOARD_HEIGHT, side)
}

pub(super) fn child_of(parent: u32, kind: Kind) -> Record {
    Record::new(kind).with(Key::PARENT, parent)
}

pub(super) fn file_of(records: &[Record]) -> Vec<u8> {
    let mut file = header();
    for record in records {
        record.write(&mut file);
    }
    file
}

/// An artboard 100 units square that holds these components. The first of them has the index 1.
pub(super) fn artboard_of(components: &[Record]) -> Artboard {
    let file = file_of(&[&[square_artboard(100.0)], components].concat());
    let loaded = load(
        &Playback::default(),
        &file,
        &mut Usage::default(),
        &Cache::new(0),
    );
    loaded.unwrap().artboard
}
