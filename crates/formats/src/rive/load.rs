//! Picks one artboard and one animation out of a Rive file, and checks them.
//!
//! A file is a flat list of records. Its assets come first, and then each artboard (a scene) in
//! turn: the artboard's own record, its components, and its animations and state machines.
//! Everything that could go wrong is found here, so that drawing a frame cannot fail.

use super::animation::attach_tracks;
use super::artboard::{Artboard, EmbeddedImage};
use super::component::build_tree;
use super::cost::check_cost;
use super::error::LoadError;
use super::format::{self, Record};
use super::names::{Key, Kind, choice};
use super::timing::Timing;
use crate::Artwork;
use crate::picture::bitmap;
use glam::Vec2;
use reelwright_spec::doc::Playback;
use reelwright_util::{Cache, Srgba};
use std::collections::BTreeSet;

/// The range of an artboard's width and height, in its own units.
const MIN_SIDE: f32 = 0.001;
const MAX_SIDE: f32 = 1e6;

const PLAYED_BLEND_MODES: [u32; 4] = [
    choice::BLEND_NORMAL,
    choice::BLEND_SCREEN,
    choice::BLEND_MULTIPLY,
    choice::BLEND_INHERITED,
];

/// How much of the limits a job's Rive files have used between them.
#[derive(Default)]
pub(super) struct Usage {
    fields: usize,
    pixels: u64,
}

pub(super) struct Loaded {
    pub artboard: Artboard,
    /// The names of the features that the artboard uses and that this player ignores.
    pub unsupported: BTreeSet<String>,
}

/// Reads the artboard and the animation that `playback` names from the bytes of a `.riv` file, and
/// adds their size to `usage`.
pub(super) fn load(
    playback: &Playback,
    file: &[u8],
    usage: &mut Usage,
    cache: &Cache,
) -> Result<Loaded, LoadError> {
    let file_records = format::read(file, &mut usage.fields)?;
    let records = ARTBOARDS
        .find(&file_records, playback.artboard.as_deref())?
        .ok_or(LoadError::NoArtboard)?;
    check_finite(records)?;
    let size = artboard_size(&records[0])?;

    let first_timeline = records
        .iter()
        .position(|record| matches!(record.kind, Kind::ANIMATION | Kind::STATE_MACHINE));
    let (scene, timelines) = records.split_at(first_timeline.unwrap_or(records.len()));

    // Indices count the interpolators that are stored among the timelines, and skip data bindings.
    let indexed = scene.iter().filter(|record| !record.kind.is_binding());
    let interpolators = timelines
        .iter()
        .filter(|record| record.kind.is_interpolator());
    let mut components = build_tree(indexed.chain(interpolators))?;

    let mut timing = None;
    if let Some(animation) = ANIMATIONS.find(timelines, playback.animation.as_deref())? {
        attach_tracks(animation, &mut components)?;
        timing = Some(Timing::new(&animation[0], playback.looping)?);
    }

    let mut unsupported = unsupported_features(scene, timelines);
    let mut images = Vec::new();
    for asset in assets(&file_records, scene) {
        images.push(match asset.contents {
            Some(bytes) if asset.is_shown => {
                Some(decode_image(asset.record, bytes, &mut usage.pixels, cache)?)
            }
            None if asset.is_shown => {
                unsupported.insert("images that are not embedded".into());
                None
            }
            _ => None,
        });
    }

    check_cost(&components)?;
    let feathers = scene.iter().filter(|record| record.kind == Kind::FEATHER);
    let artboard = Artboard {
        size,
        feather_count: feathers.count(),
        components,
        timing,
        images,
    };
    Ok(Loaded {
        artboard,
        unsupported,
    })
}

/// A kind of section that a job can choose by name. A section is a run of records that starts with
/// one of that kind, and ends before the next.
struct Sections {
    kind: Kind,
    name_key: Key,
    /// The field of the job that gives the name.
    job_field: &'static str,
}

const ARTBOARDS: Sections = Sections {
    kind: Kind::ARTBOARD,
    name_key: Key::NAME,
    job_field: "artboard",
};

const ANIMATIONS: Sections = Sections {
    kind: Kind::ANIMATION,
    name_key: Key::ANIMATION_NAME,
    job_field: "animation",
};

impl Sections {
    /// The section with this name, which must exist; or, with no name, the first if there is one.
    fn find<'a>(
        &self,
        records: &'a [Record],
        name: Option<&str>,
    ) -> Result<Option<&'a [Record]>, LoadError> {
        let sections = || {
            let runs = records.chunk_by(|_, next| next.kind != self.kind);
            runs.filter(|run| run[0].kind == self.kind)
        };
        let Some(name) = name else {
            return Ok(sections().next());
        };

        let name_of = |section: &[Record]| section[0].text(self.name_key);
        match sections().find(|section| name_of(section) == name) {
            Some(section) => Ok(Some(section)),
            None => Err(LoadError::UnknownName {
                job_field: self.job_field,
                name: name.to_owned(),
                choices: sections().map(name_of).collect(),
            }),
        }
    }
}

/// Objects that are not played are not checked, since their numbers are never used.
fn check_finite(records: &[Record]) -> Result<(), LoadError> {
    for record in records.iter().filter(|record| record.kind.is_supported()) {
        if !record.fields.iter().all(|(_, value)| value.is_finite()) {
            return Err(LoadError::FieldNotFinite);
        }
    }
    Ok(())
}

fn artboard_size(artboard: &Record) -> Result<Vec2, LoadError> {
    let width = artboard.number(Key::BOARD_WIDTH).unwrap_or(0.0);
    let height = artboard.number(Key::BOARD_HEIGHT).unwrap_or(0.0);
    if width.min(height) < MIN_SIDE || width.max(height) > MAX_SIDE {
        return Err(LoadError::ArtboardSize { width, height });
    }
    Ok(Vec2::new(width, height))
}

fn unsupported_features(scene: &[Record], timelines: &[Record]) -> BTreeSet<String> {
    let mut features = BTreeSet::new();
    for record in scene {
        if !record.kind.is_supported() {
            features.insert(record.kind.feature_name());
        }
        let blend_modes = [record.whole(Key::BLEND), record.whole(Key::PAINT_BLEND)];
        for mode in blend_modes.into_iter().flatten() {
            if !PLAYED_BLEND_MODES.contains(&mode) {
                features.insert("blend modes other than screen and multiply".into());
            }
        }
    }
    if timelines
        .iter()
        .any(|record| record.kind == Kind::STATE_MACHINE)
    {
        features.insert(Kind::STATE_MACHINE.feature_name());
    }
    features
}

/// An image, a font or a sound that a file's artboards share.
struct Asset<'a> {
    record: &'a Record,
    /// Its own file, if that is embedded.
    contents: Option<&'a [u8]>,
    /// Whether an image in the chosen artboard shows it.
    is_shown: bool,
}

/// Every asset of a file. An image names its asset by an index into these.
fn assets<'a>(file_records: &'a [Record], scene: &[Record]) -> Vec<Asset<'a>> {
    let shown: BTreeSet<u32> = scene
        .iter()
        .filter(|record| record.kind == Kind::IMAGE)
        .filter_map(|image| image.whole(Key::IMAGE_ASSET))
        .collect();

    let mut assets = Vec::new();
    for (index, record) in file_records.iter().enumerate() {
        if record.kind.is_asset() {
            let next = file_records.get(index + 1);
            let contents = next.filter(|next| next.kind == Kind::ASSET_CONTENTS);
            assets.push(Asset {
                record,
                contents: contents.map(|contents| contents.bytes(Key::CONTENTS)),
                is_shown: shown.contains(&(assets.len() as u32)),
            });
        }
    }
    assets
}

fn decode_image(
    asset: &Record,
    bytes: &[u8],
    pixels_used: &mut u64,
    cache: &Cache,
) -> Result<EmbeddedImage, LoadError> {
    let decoded = bitmap::decode_as_shown(bytes, pixels_used, bitmap::premultiplied);
    let decoded = decoded.map_err(|reason| LoadError::Image {
        name: asset.text(Key::ASSET_NAME),
        reason,
    })?;
    let picture = decoded.frames.into_first();
    Ok(EmbeddedImage {
        size_px: Vec2::new(picture.size.width as f32, picture.size.height as f32),
        artwork: Artwork::from_picture(picture, Srgba::WHITE, cache),
    })
}
