//! Follows marks from frame to frame. A run of them that one shape can play is a track, and all tracks have one order.

use super::mark::{Change, Mark, Paint, Placement};
use super::outline::{correspond, fit, is_straight};
use super::{Loss, Still, Tolerance};
use glam::Vec2;
use reelwright_draw::art::Brush;
use reelwright_draw::{Blend, ItemId, Path};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// How many of the nearest tracks are tried for each mark.
const TRIES: usize = 3;
/// An outline with more corners than this is cheaper to thin and draw anew than to key.
const MOST_SLIDING_CORNERS: usize = 48;

pub struct Reel {
    pub(super) tolerance: Tolerance,
    pub(super) tracks: Vec<Track>,
    /// The lowest painted track. Each has the one over it.
    pub(super) bottom: Option<usize>,
    pub(super) frames: u32,
    /// The track of each mark of the last frame.
    last: Vec<usize>,
    losses: BTreeSet<Loss>,
    weight: usize,
}

pub(super) struct Track {
    pub key: ItemId,
    pub blend: Blend,
    pub clips: Vec<usize>,
    pub over: Option<usize>,
    pub first_frame: u32,
    /// One for each frame of its life.
    pub samples: Vec<Sample>,
    /// Whether every sample is the first one's outline, placed; and if not, its corners are keyed.
    pub is_rigid: bool,
    keeps_its_corners: bool,
}

pub(super) struct Sample {
    pub outline: Arc<Path>,
    pub placement: Placement,
    /// What takes the track's first outline to this one, while it is rigid.
    pub fitted: Placement,
    pub paints: Arc<[Paint]>,
}

impl Track {
    fn latest(&self) -> &Sample {
        &self.samples[self.samples.len() - 1]
    }

    fn is_like(&self, mark: &Mark) -> bool {
        let paints = &self.latest().paints;
        (self.blend, self.clips.len(), paints.len())
            == (mark.blend, mark.clips.len(), mark.paints.len())
            && paints
                .iter()
                .zip(&mark.paints)
                .all(|(own, other)| own.is_like(other))
    }

    fn fit(&self, mark: &Mark, tolerance: Tolerance) -> Option<Placement> {
        let (first, is_mesh) = (
            &self.samples[0],
            matches!(mark.paints[..], [Paint::Picture { .. }]),
        );
        // A gradient's ends are in the shape's own space, and would be moved with it.
        let is_free = |paint: &Paint| {
            !matches!(
                paint,
                Paint::Fill {
                    brush: Brush::Gradient { .. },
                    ..
                }
            )
        };
        if !self.is_rigid || *first.outline == mark.outline {
            return self.is_rigid.then_some(Placement::NONE);
        }
        (first.placement.only_shifts()
            && mark.placement.only_shifts()
            && mark.paints.iter().all(is_free))
        .then(|| {
            fit(
                &first.outline,
                &mark.outline,
                self.latest().fitted,
                tolerance.reuse_px(),
                is_mesh,
            )
        })?
    }

    fn can_slide_to(&self, mark: &Mark) -> bool {
        let corners = || {
            mark.outline
                .contours
                .iter()
                .map(|contour| contour.knots.len())
                .sum::<usize>()
        };
        match mark.change {
            Change::Redrawn => false,
            Change::Endures => true,
            Change::Slides => {
                self.keeps_its_corners
                    && correspond(&self.latest().outline, &mark.outline)
                    && corners() <= MOST_SLIDING_CORNERS
                    && mark
                        .outline
                        .contours
                        .iter()
                        .all(|contour| contour.closed && is_straight(contour))
            }
        }
    }
}

impl Reel {
    pub fn new(tolerance: Tolerance) -> Reel {
        Reel {
            tolerance,
            tracks: Vec::new(),
            bottom: None,
            frames: 0,
            last: Vec::new(),
            losses: BTreeSet::new(),
            weight: 0,
        }
    }

    pub fn losses(&self) -> &BTreeSet<Loss> {
        &self.losses
    }

    /// About how many bytes it holds.
    pub fn weight(&self) -> usize {
        self.weight
    }

    /// Adds the next frame.
    pub fn add(&mut self, Still { marks, mut losses }: Still) {
        let mut matches = self.matches(&marks);
        // Tracks never change places, so of those that would, the fewest are ended.
        let painted: Vec<_> = (0..marks.len())
            .filter(|&at| !marks[at].paints.is_empty() && matches[at].is_some())
            .collect();
        let kept = longest_rising(
            &painted
                .iter()
                .map(|&at| matches[at].map(|found| found.0))
                .collect::<Vec<_>>(),
        );
        painted
            .iter()
            .zip(kept)
            .filter(|(_, is_kept)| !is_kept)
            .for_each(|(&at, _)| matches[at] = None);

        let (mut now, mut under) = (Vec::<usize>::with_capacity(marks.len()), None);
        for (mark, found) in marks.into_iter().zip(matches) {
            let (clips, is_painted): (Vec<_>, _) = (
                mark.clips.iter().map(|&clip| now[clip]).collect(),
                !mark.paints.is_empty(),
            );
            let found = found
                .map(|(place, fitted)| (self.last[place], fitted))
                .filter(|found| self.tracks[found.0].clips == clips);
            let track = match found {
                Some((track, fitted)) => self.carry_on(track, mark, fitted),
                None => self.begin(mark, clips, under),
            };
            under = if is_painted { Some(track) } else { under };
            now.push(track);
        }
        self.losses.append(&mut losses);
        (self.last, self.frames) = (now, self.frames + 1);
    }

    /// For each mark, the place of one in the last frame that it carries on, and the fit if it is rigid.
    fn matches(&self, marks: &[Mark]) -> Vec<Option<(usize, Option<Placement>)>> {
        let mut free = BTreeMap::<ItemId, Vec<(usize, (Vec2, Vec2))>>::new();
        for (place, track) in self
            .last
            .iter()
            .map(|&track| &self.tracks[track])
            .enumerate()
        {
            free.entry(track.key)
                .or_default()
                .push((place, track.latest().outline.bounds().unwrap_or_default()));
        }
        let found = |mark: &Mark| {
            let (free, (least, most)) = (
                free.get_mut(&mark.key)?,
                mark.outline.bounds().unwrap_or_default(),
            );
            let track = |at: usize| &self.tracks[self.last[free[at].0]];
            let apart_px = |at: usize| free[at].1.0.distance(least) + free[at].1.1.distance(most);
            let mut near: Vec<_> = (0..free.len())
                .filter(|&at| track(at).is_like(mark))
                .map(|at| (apart_px(at), at))
                .collect();
            near.sort_by(|a, b| a.0.total_cmp(&b.0));
            let rigid = near
                .iter()
                .take(TRIES)
                .find_map(|&(_, at)| Some((at, Some(track(at).fit(mark, self.tolerance)?))));
            let (at, fitted) = rigid.or_else(|| {
                near.first()
                    .filter(|near| track(near.1).can_slide_to(mark))
                    .map(|near| (near.1, None))
            })?;
            Some((free.remove(at).0, fitted))
        };
        marks.iter().map(found).collect()
    }

    fn begin(&mut self, mark: Mark, clips: Vec<usize>, under: Option<usize>) -> usize {
        let (
            index,
            Mark {
                key,
                outline,
                placement,
                paints,
                blend,
                ..
            },
        ) = (self.tracks.len(), mark);
        let over = match under {
            _ if paints.is_empty() => None,
            Some(under) => self.tracks[under].over.replace(index),
            None => self.bottom.replace(index),
        };
        self.weight += size_of::<Track>() + size_of::<Sample>() + weight_of(&outline);
        let samples = vec![Sample {
            outline: outline.into(),
            placement,
            fitted: Placement::NONE,
            paints: paints.into(),
        }];
        self.tracks.push(Track {
            key,
            blend,
            clips,
            over,
            first_frame: self.frames,
            samples,
            is_rigid: true,
            keeps_its_corners: true,
        });
        index
    }

    fn carry_on(
        &mut self,
        index: usize,
        Mark {
            outline,
            placement,
            paints,
            change,
            ..
        }: Mark,
        fitted: Option<Placement>,
    ) -> usize {
        let track = &mut self.tracks[index];
        track.is_rigid &= fitted.is_some();
        track.keeps_its_corners &= correspond(&track.latest().outline, &outline);
        let latest = track.latest();
        let paints = if *latest.paints == *paints {
            latest.paints.clone()
        } else {
            paints.into()
        };
        let outline = if *latest.outline == outline {
            latest.outline.clone()
        } else {
            outline.into()
        };
        // An outline that can never be keyed is wanted only until the next frame.
        if (change == Change::Redrawn || (change == Change::Slides && !track.keeps_its_corners))
            && track.samples.len() > 1
        {
            let (first, count) = (track.samples[0].outline.clone(), track.samples.len());
            track.samples[count - 1].outline = first;
        } else if Arc::strong_count(&outline) == 1 {
            self.weight += weight_of(&outline);
        }
        self.weight += size_of::<Sample>();
        track.samples.push(Sample {
            outline,
            placement,
            fitted: fitted.unwrap_or(Placement::NONE),
            paints,
        });
        index
    }
}

fn weight_of(outline: &Path) -> usize {
    outline
        .contours
        .iter()
        .map(|contour| size_of_val(&contour.knots[..]))
        .sum()
}

/// Which values belong to a longest run of them that rises.
fn longest_rising<T: Ord>(values: &[T]) -> Vec<bool> {
    let (mut ends, mut before, mut kept) =
        (Vec::<usize>::new(), Vec::new(), vec![false; values.len()]);
    for (at, value) in values.iter().enumerate() {
        let length = ends.partition_point(|&end| values[end] < *value);
        before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        ends.splice(length..ends.len().min(length + 1), [at]);
    }
    std::iter::successors(ends.last().copied(), |&at| before[at]).for_each(|at| kept[at] = true);
    kept
}
