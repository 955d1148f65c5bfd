//! Lays out a whole Rive file: its images, its one artboard, and its one animation.
//!
//! Each *track*, a shape that lasts for some frames, becomes one object on the artboard. Objects
//! exist for the whole animation, so a track with a shorter life is put in a group whose opacity is
//! keyed on and off. Neighbouring tracks share a group if they have the same frames and the same
//! clips.

use super::artboard::{Artboard, Keyframe, ObjectId};
use super::assets::Assets;
use super::keyframes::Interpolation;
use super::object;
use crate::riv::tolerance::Tolerance;
use crate::riv::track::{Track, Tracker};
use reelwright_draw::ItemId;
use reelwright_formats::rive::format::{self, Field, Record};
use reelwright_formats::rive::names::{Key, Kind, choice};
use reelwright_util::{FrameRate, SizePx};
use std::collections::BTreeMap;

/// What a file needs besides its tracks.
pub(in crate::riv) struct FileSettings<'a> {
    /// The name of both the artboard and the animation.
    pub name: &'a str,
    pub size: SizePx,
    pub rate: FrameRate,
    /// Names for the objects whose tracks have these ids.
    pub shape_names: &'a BTreeMap<ItemId, &'a str>,
    pub tolerance: Tolerance,
}

/// The bytes of the file.
pub(in crate::riv) fn write_file(tracker: &Tracker, settings: &FileSettings) -> Vec<u8> {
    let mut builder = FileBuilder {
        tracker,
        tolerance: settings.tolerance,
        artboard: Artboard::new(settings.name, settings.size),
        assets: Assets::default(),
        object_by_track: vec![None; tracker.tracks.len()],
        unlinked_clips: Vec::new(),
    };
    builder.add_painted_tracks();
    builder.link_clips();
    builder.name_objects(settings.shape_names);

    let mut file = format::header();
    Record::new(Kind::BACKBOARD).write(&mut file);
    file.append(&mut builder.assets.bytes);
    let animation = animation_record(settings, tracker.frame_count);
    builder.artboard.write(&animation, &mut file);
    file
}

fn animation_record(settings: &FileSettings, frame_count: u32) -> Record {
    // Rive's frame rates are whole numbers, so the playback speed corrects for a rate such as
    // 23.976.
    let whole_fps = settings.rate.hz().round().max(1.0);
    Record::new(Kind::ANIMATION)
        .with(Key::ANIMATION_NAME, settings.name)
        .with(Key::FPS, whole_fps as u32)
        .with(Key::DURATION, frame_count)
        .with(Key::SPEED, settings.rate.hz() / whole_fps)
        .with(Key::LOOP, choice::LOOP)
        // Between two frames there is no right picture to show, so time moves in whole frames.
        .with(Key::QUANTIZE, true)
}

struct FileBuilder<'a> {
    tracker: &'a Tracker,
    tolerance: Tolerance,
    artboard: Artboard,
    assets: Assets,
    object_by_track: Vec<Option<ObjectId>>,
    unlinked_clips: Vec<UnlinkedClip>,
}

/// A clipping object that does not yet name the shape that it clips by, since that shape may come
/// later in the file.
struct UnlinkedClip {
    object: ObjectId,
    source_track: usize,
}

impl FileBuilder<'_> {
    fn add_painted_tracks(&mut self) {
        // Rive draws the first object in a file on top.
        let mut top_down: Vec<_> = self.tracker.painted_tracks().collect();
        top_down.reverse();

        let tracks = &self.tracker.tracks;
        for neighbours in top_down.chunk_by(|&i, &j| can_share_group(&tracks[i], &tracks[j])) {
            let parent = self.add_group_for(&tracks[neighbours[0]]);
            for &track in neighbours {
                self.add_track(track, parent);
            }
        }
    }

    /// Adds a group that shows on a track's frames and has its clips. A track that lasts throughout
    /// and has no clips needs no group, and gets the artboard.
    fn add_group_for(&mut self, track: &Track) -> ObjectId {
        let frame_count = self.tracker.frame_count;
        if track.samples.len() as u32 == frame_count && track.clips.is_empty() {
            return ObjectId::ARTBOARD;
        }

        let artboard = &mut self.artboard;
        let group = artboard.add(Record::new(Kind::NODE), ObjectId::ARTBOARD);
        artboard.set_keyframes(group, Key::OPACITY, opacity_keyframes(track, frame_count));
        for &source_track in &track.clips {
            self.unlinked_clips.push(UnlinkedClip {
                object: artboard.add(Record::new(Kind::CLIP), group),
                source_track,
            });
        }
        group
    }

    fn add_track(&mut self, index: usize, parent: ObjectId) -> ObjectId {
        let track = &self.tracker.tracks[index];
        let object = object::write(
            track,
            parent,
            self.tolerance,
            &mut self.artboard,
            &mut self.assets,
        );
        self.object_by_track[index] = Some(object);
        object
    }

    /// Points each clip at its shape. A shape with no paints is written only now, if it is used.
    fn link_clips(&mut self) {
        for clip in std::mem::take(&mut self.unlinked_clips) {
            let source = match self.object_by_track[clip.source_track] {
                Some(object) => object,
                None => self.add_track(clip.source_track, ObjectId::ARTBOARD),
            };
            self.artboard.set(clip.object, Key::CLIP_SOURCE, source.0);
        }
    }

    fn name_objects(&mut self, names: &BTreeMap<ItemId, &str>) {
        for (track, object) in self.tracker.tracks.iter().zip(&self.object_by_track) {
            if let Some(object) = object
                && let Some(name) = names.get(&track.id)
            {
                self.artboard.set(*object, Key::NAME, *name);
            }
        }
    }
}

fn can_share_group(first: &Track, second: &Track) -> bool {
    first.first_frame == second.first_frame
        && first.end_frame() == second.end_frame()
        && first.clips == second.clips
}

/// An opacity that is 1 on a track's frames, and 0 before and after them.
fn opacity_keyframes(track: &Track, frame_count: u32) -> Vec<Keyframe> {
    let held = |frame: u32, opacity: f32| Keyframe {
        frame,
        interpolation: Interpolation::Hold,
        value: Field::Number(opacity),
    };

    let mut keyframes = Vec::new();
    if track.first_frame > 0 {
        keyframes.push(held(0, 0.0));
    }
    keyframes.push(held(track.first_frame, 1.0));
    if track.end_frame() < frame_count {
        keyframes.push(held(track.end_frame(), 0.0));
    }
    keyframes
}
