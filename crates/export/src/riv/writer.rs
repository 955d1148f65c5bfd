//! Collects flattened frames in order, and writes them as one Rive file.

use super::encode;
use super::flatten::FlatFrame;
use super::loss::Loss;
use super::tolerance::Tolerance;
use super::track::Tracker;
use reelwright_draw::ItemId;
use reelwright_util::{FrameRate, HeapBytes, SizePx};
use std::collections::{BTreeMap, BTreeSet};

/// A Rive file in the making. Give it each frame in order, and then write it.
pub struct RiveWriter {
    tolerance: Tolerance,
    tracker: Tracker,
    losses: BTreeSet<Loss>,
}

impl RiveWriter {
    /// `tolerance` must be the one that the frames are flattened with.
    pub fn new(tolerance: Tolerance) -> RiveWriter {
        RiveWriter {
            tolerance,
            tracker: Tracker::default(),
            losses: BTreeSet::new(),
        }
    }

    /// Adds the next frame.
    pub fn add(&mut self, frame: FlatFrame) {
        self.tracker.add_frame(frame.shapes, self.tolerance);
        self.losses.extend(frame.losses);
    }

    /// The effects that the frames so far use, and that Rive cannot show.
    pub fn losses(&self) -> &BTreeSet<Loss> {
        &self.losses
    }

    /// The bytes of the file. Its artboard and its animation are both called `name`. Each shape
    /// whose id is in `shape_names` gets that name, by which a Rive runtime can find it.
    pub fn write(
        &self,
        name: &str,
        size: SizePx,
        rate: FrameRate,
        shape_names: &BTreeMap<ItemId, &str>,
    ) -> Vec<u8> {
        let settings = encode::FileSettings {
            name,
            size,
            rate,
            shape_names,
            tolerance: self.tolerance,
        };
        encode::write_file(&self.tracker, &settings)
    }
}

impl HeapBytes for RiveWriter {
    fn heap_bytes(&self) -> usize {
        self.tracker.heap_bytes()
    }
}
