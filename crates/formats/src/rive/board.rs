//! Picks an artboard out of a file's records, and checks it once so that no frame of it can fail.

use super::Film;
use super::animation::{self, Track};
use super::format::{self, Field, Record};
use super::names::{Key, Kind, choice};
use crate::Artwork;
use glam::Vec2;
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::doc::Playback;
use reelwright_spec::limits;
use reelwright_util::Srgba;
use std::collections::BTreeSet;

/// The most sides of a polygon, or points of a star.
pub(super) const MOST_POINTS: u32 = 500;

#[derive(Debug)]
pub(super) struct Part {
    pub record: Record,
    pub parent: usize,
    pub children: Vec<usize>,
    pub tracks: Vec<Track>,
}

/// What a job's films have used of the limits.
#[derive(Default)]
pub(super) struct Spent {
    fields: usize,
    pixels: u64,
}

pub(super) enum Refusal {
    Damaged(String),
    Unknown {
        key: &'static str,
        wanted: String,
        help: String,
    },
}

impl From<String> for Refusal {
    fn from(reason: String) -> Refusal {
        Refusal::Damaged(reason)
    }
}

/// The stretch of records that starts with the one of some kind and name, or the first of that kind, and ends at the next.
fn section<'a>(
    records: &'a [Record],
    (kind, name_key): (Kind, Key),
    (key, wanted): (&'static str, &Option<String>),
) -> Result<Option<&'a [Record]>, Refusal> {
    let starts = || {
        records
            .iter()
            .enumerate()
            .filter(|(_, record)| record.kind == kind)
    };
    match (
        starts().find(|(_, record)| {
            wanted
                .as_ref()
                .is_none_or(|name| *name == record.text(name_key))
        }),
        wanted,
    ) {
        (None, Some(wanted)) => {
            let help = suggest(wanted, starts().map(|(_, record)| record.text(name_key)));
            Err(Refusal::Unknown {
                key,
                wanted: wanted.clone(),
                help,
            })
        }
        (found, _) => Ok(found.map(|(start, _)| {
            &records[start
                ..starts()
                    .map(|other| other.0)
                    .find(|&other| other > start)
                    .unwrap_or(records.len())]
        })),
    }
}

/// The film, and the names of what it leaves out.
pub(super) fn load(
    playback: &Playback,
    file: &[u8],
    spent: &mut Spent,
) -> Result<(Film, BTreeSet<String>), Refusal> {
    let records = format::read(file, &mut spent.fields)?;
    let board = section(
        &records,
        (Kind::ARTBOARD, Key::NAME),
        ("artboard", &playback.artboard),
    )?;
    let board = board.ok_or_else(|| "it has no artboard".to_owned())?;
    let is_sound =
        |field: &(Key, Field)| !matches!(field.1, Field::Number(number) if !number.is_finite());
    let is_drawn = |record: &&Record| record.kind.unsupported().is_none();
    let size = Vec2::from(
        [Key::BOARD_WIDTH, Key::BOARD_HEIGHT].map(|key| board[0].number(key).unwrap_or(0.0)),
    );
    if !board
        .iter()
        .filter(is_drawn)
        .flat_map(|record| &record.fields)
        .all(is_sound)
    {
        return Err("it holds a number that is not finite".to_owned().into());
    } else if size.min_element() < 0.001 || size.max_element() > 1e6 {
        return Err(format!("its artboard is {} by {}; give it a size", size.x, size.y).into());
    }

    let is_timeline =
        |record: &Record| matches!(record.kind, Kind::ANIMATION | Kind::STATE_MACHINE);
    let (own, timelines) =
        board.split_at(board.iter().position(is_timeline).unwrap_or(board.len()));
    let numbered = own.iter().filter(|record| !record.kind.is_binding());
    let numbered = numbered.chain(
        timelines
            .iter()
            .filter(|record| record.kind.is_interpolator()),
    );
    let mut parts = family(numbered)?;
    let played = section(
        timelines,
        (Kind::ANIMATION, Key::ANIMATION_NAME),
        ("animation", &playback.animation),
    )?;
    let timing = played
        .map(|records| animation::attach(records, playback.looping, &mut parts))
        .transpose()?;

    let machines = timelines
        .iter()
        .filter(|record| record.kind == Kind::STATE_MACHINE);
    let mut unsupported: BTreeSet<_> = own
        .iter()
        .chain(machines)
        .filter_map(|record| record.kind.unsupported())
        .collect();
    let is_foreign = |blend: u32| {
        ![
            choice::BLEND_NORMAL,
            choice::BLEND_SCREEN,
            choice::BLEND_MULTIPLY,
            choice::BLEND_INHERITED,
        ]
        .contains(&blend)
    };
    if own
        .iter()
        .flat_map(|record| [record.whole(Key::BLEND), record.whole(Key::PAINT_BLEND)])
        .flatten()
        .any(is_foreign)
    {
        unsupported.insert("blend modes other than screen and multiply".into());
    }
    let images = images(&records, own, &mut spent.pixels, &mut unsupported)?;
    check_work(&parts)?;
    Ok((
        Film {
            size,
            parts,
            timing,
            images,
        },
        unsupported,
    ))
}

fn family<'a>(records: impl Iterator<Item = &'a Record>) -> Result<Vec<Part>, String> {
    let part = |record: &Record| {
        let parent = record.whole(Key::PARENT).unwrap_or(0) as usize;
        Part {
            record: record.clone(),
            parent,
            children: Vec::new(),
            tracks: Vec::new(),
        }
    };
    let mut parts: Vec<_> = records.map(part).collect();
    for index in 1..parts.len() {
        let mut line = std::iter::successors(Some(index), |&index| {
            parts.get(index).map(|part| part.parent)
        });
        if line
            .by_ref()
            .take(limits::NESTING)
            .all(|ancestor| ancestor != 0)
        {
            return Err(format!(
                "its object {index} has no parent, is its own, or is over {} deep",
                limits::NESTING
            ));
        }
        let parent = parts[index].parent;
        parts[parent].children.push(index);
    }
    Ok(parts)
}

/// Decodes the assets that the artboard shows.
fn images(
    records: &[Record],
    own: &[Record],
    pixels: &mut u64,
    unsupported: &mut BTreeSet<String>,
) -> Result<Vec<Option<(Artwork, Vec2)>>, String> {
    let shown = own.iter().filter(|record| record.kind == Kind::IMAGE);
    let shown: BTreeSet<_> = shown
        .filter_map(|image| image.whole(Key::IMAGE_ASSET))
        .collect();
    let mut images = Vec::new();
    for (place, asset) in records
        .iter()
        .enumerate()
        .filter(|(_, record)| record.kind.is_asset())
    {
        let contents = records
            .get(place + 1)
            .filter(|next| next.kind == Kind::ASSET_CONTENTS);
        let image = match contents.map(|contents| contents.bytes(Key::CONTENTS)) {
            _ if !shown.contains(&(images.len() as u32)) => None,
            None => {
                unsupported.insert("images that are not embedded".into());
                None
            }
            Some(bytes) => {
                let picture = crate::embedded_picture(bytes, pixels).map_err(|reason| {
                    format!("its image `{}`: {reason}", asset.text(Key::ASSET_NAME))
                })?;
                let size = Vec2::new(picture.size.width as f32, picture.size.height as f32);
                Some((Artwork::new(picture, Srgba::WHITE), size))
            }
        };
        images.push(image);
    }
    Ok(images)
}

/// A clip or a paint multiplies the points under it, so a small file could ask for endless work on each frame.
fn check_work(parts: &[Part]) -> Result<(), String> {
    /// What blurring one shape costs, in points.
    const FEATHER_POINTS: u64 = 5000;
    let lineage = |index: usize| {
        std::iter::successors(Some(index), |&index| {
            (index != 0).then(|| parts[index].parent)
        })
    };
    let (mut points, mut drawables) = (vec![0u64; parts.len()], vec![0u64; parts.len()]);
    for (index, part) in parts.iter().enumerate() {
        let own = match part.record.kind {
            Kind::POLYGON | Kind::STAR if !part.tracks.is_empty() => 2 * MOST_POINTS,
            Kind::POLYGON | Kind::STAR => {
                2 * part.record.whole(Key::POINTS).unwrap_or(5).min(MOST_POINTS)
            }
            Kind::MESH => part.record.bytes(Key::TRIANGLES).len() as u32,
            _ => 1,
        };
        for ancestor in lineage(index) {
            points[ancestor] += u64::from(own);
            drawables[ancestor] += u64::from(part.record.kind.is_drawable());
        }
    }
    let work = |part: &Part| match part.record.kind {
        Kind::FILL | Kind::STROKE if part.parent != 0 => points[part.parent],
        Kind::CLIP => {
            let source = part
                .record
                .whole(Key::CLIP_SOURCE)
                .and_then(|source| points.get(source as usize));
            source.unwrap_or(&1).saturating_mul(drawables[part.parent])
        }
        Kind::FEATHER => FEATHER_POINTS,
        _ => 0,
    };
    let total = parts.iter().map(work).fold(points[0], u64::saturating_add);
    if total > limits::RIVE_POINTS {
        return Err(format!(
            "it comes to {total} points to paint and clip; the limit is {}",
            limits::RIVE_POINTS
        ));
    }
    Ok(())
}
