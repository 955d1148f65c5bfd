//! Sorts the shapes of frame after frame into tracks, and keeps the tracks in one stacking order.
//!
//! A *track* is one Rive object that lasts for several frames. Objects in the file never change
//! places, so one order of all the tracks must give the right order on every frame.

use super::history::Track;
use super::matching::match_shapes;
use crate::riv::shape::Shape;
use crate::riv::tolerance::Tolerance;
use reelwright_util::HeapBytes;

/// The tracks of all the frames so far.
#[derive(Default)]
pub(in crate::riv) struct Tracker {
    /// In the order that they began.
    pub tracks: Vec<Track>,
    pub frame_count: u32,
    /// The painted tracks form a linked list from the bottom up, so that a new one can go anywhere.
    /// This is its start, and `track_above` holds each track's link.
    bottom_track: Option<usize>,
    track_above: Vec<Option<usize>>,
    /// The track of each shape of the latest frame.
    latest_tracks: Vec<usize>,
    heap_bytes: usize,
}

impl Tracker {
    /// Adds the next frame's shapes, which go from the bottom up.
    pub fn add_frame(&mut self, shapes: Vec<Shape>, tolerance: Tolerance) {
        let previous = self.latest_tracks.iter().map(|&track| &self.tracks[track]);
        let matches = match_shapes(&shapes, previous, tolerance);

        let mut track_by_shape = Vec::<usize>::with_capacity(shapes.len());
        let mut painted_below = None;
        for (shape, found) in shapes.into_iter().zip(matches) {
            let is_painted = !shape.paints.is_empty();
            let clips: Vec<_> = shape.clips.iter().map(|&i| track_by_shape[i]).collect();

            // An object's list of clips cannot be keyed, so a track ends when its clips do.
            let found = found.map(|found| (self.latest_tracks[found.slot], found.continuation));
            let track = match found {
                Some((track, continuation)) if self.tracks[track].clips == clips => {
                    self.heap_bytes -= self.tracks[track].heap_bytes();
                    self.tracks[track].extend(shape, continuation);
                    track
                }
                _ => self.begin_track(shape, clips, painted_below),
            };
            self.heap_bytes += self.tracks[track].heap_bytes();

            if is_painted {
                painted_below = Some(track);
            }
            track_by_shape.push(track);
        }

        self.latest_tracks = track_by_shape;
        self.frame_count += 1;
    }

    /// The indices of the tracks that have paints, from the bottom up.
    pub fn painted_tracks(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(self.bottom_track, |&track| self.track_above[track])
    }

    /// Starts a track just above the track `below`, or at the very bottom, and returns its index.
    fn begin_track(&mut self, shape: Shape, clips: Vec<usize>, below: Option<usize>) -> usize {
        let track = self.tracks.len();
        let above = match below {
            _ if shape.paints.is_empty() => None,
            Some(below) => self.track_above[below].replace(track),
            None => self.bottom_track.replace(track),
        };

        self.track_above.push(above);
        self.tracks.push(Track::new(shape, clips, self.frame_count));
        self.heap_bytes += size_of::<Track>();
        track
    }
}

impl HeapBytes for Tracker {
    fn heap_bytes(&self) -> usize {
        self.heap_bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::riv::paint::Paint;
    use glam::Vec2;
    use reelwright_draw::{ItemId, Path};
    use reelwright_util::Srgba;

    const TOLERANCE: Tolerance = Tolerance { px: 0.5 };

    fn square(name: &str, left_px: f32) -> Shape {
        let outline = Path::rectangle(Vec2::X * left_px, Vec2::X * left_px + 10.0);
        Shape::new(
            ItemId::named(name),
            outline,
            vec![Paint::solid(Srgba::WHITE)],
        )
    }

    #[test]
    fn a_shape_that_slides_is_one_rigid_track() {
        let mut tracker = Tracker::default();
        for left_px in [0.0, 3.0, 6.0] {
            tracker.add_frame(vec![square("box", left_px)], TOLERANCE);
        }

        assert_eq!(tracker.tracks.len(), 1);
        assert!(tracker.tracks[0].is_rigid);
        let last_fit = tracker.tracks[0].latest().from_first_outline;
        assert_eq!(last_fit.translation_px, Vec2::X * 6.0);
    }

    #[test]
    fn a_shape_that_comes_to_the_front_gets_a_new_track_there() {
        let mut tracker = Tracker::default();
        for names in [["a", "b", "c"], ["b", "c", "a"]] {
            tracker.add_frame(names.map(|name| square(name, 0.0)).into(), TOLERANCE);
        }

        assert_eq!(Vec::from_iter(tracker.painted_tracks()), [0, 1, 2, 3]);
        assert_eq!(tracker.tracks[0].end_frame(), 1);
        assert_eq!(tracker.tracks[3].id, ItemId::named("a"));
    }
}
