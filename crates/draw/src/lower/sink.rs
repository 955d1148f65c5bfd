//! Takes convex polygons, and clips, snaps and batches them.

use super::{Batch, Corner, Layer, Lighting, Paint, SUBPIXELS, SURVEY_SAMPLE_PX, State};
use crate::camera::NEAR_M;
use crate::indirect::{Baked, Chart};
use glam::{DVec2, DVec3, IVec2, Vec4};
use reelwright_util::polygon::clip_into;
use reelwright_util::{Digest, PremulRgba, SizePx};
use std::sync::Arc;

/// Depth is this over the distance, which leaves room below 1 for bias at the near plane.
pub(super) const DEPTH_AT_ONE_METRE: f64 = NEAR_M as f64 / 2.0;

/// A corner before it is clipped and divided by `w`.
#[derive(Clone, Copy, Default)]
pub(super) struct Unclipped {
    /// `(x·w, y·w, w)`.
    pub projected: DVec3,
    pub varying: Vec4,
}

impl Unclipped {
    pub fn plain(projected: DVec3) -> Unclipped {
        Unclipped {
            projected,
            varying: Vec4::ZERO,
        }
    }

    fn mix(self, other: Unclipped, t: f64) -> Unclipped {
        let varying = self.varying.lerp(other.varying, t as f32);
        Unclipped {
            projected: self.projected.lerp(other.projected, t),
            varying,
        }
    }
}

/// Pulls a polygon forward in depth alone: `1/w` becomes `scale/w + offset`.
#[derive(Clone, Copy)]
pub(super) struct Bias {
    pub scale: f64,
    pub offset: f64,
}

impl Bias {
    pub const NONE: Bias = Bias {
        scale: 1.0,
        offset: 0.0,
    };
}

/// The four sides of a picture grown by `margin_px`. A projected point is inside where its dot product with each is
/// not negative.
pub(super) fn side_planes(size: SizePx, margin_px: f64) -> [DVec3; 4] {
    let (right, bottom) = (
        f64::from(size.width) + margin_px,
        f64::from(size.height) + margin_px,
    );
    [
        (1.0, 0.0, margin_px),
        (-1.0, 0.0, right),
        (0.0, 1.0, margin_px),
        (0.0, -1.0, bottom),
    ]
    .map(DVec3::from)
}

/// The part of a projected segment that is in front of the camera and within `planes`.
pub(super) fn clip_segment([mut a, mut b]: [DVec3; 2], planes: &[DVec3; 4]) -> Option<[DVec3; 2]> {
    let near = (DVec3::Z, f64::from(NEAR_M));
    for (plane, least) in [near].into_iter().chain(planes.map(|plane| (plane, 0.0))) {
        let (to_a, to_b) = (plane.dot(a) - least, plane.dot(b) - least);
        match (to_a >= 0.0, to_b >= 0.0) {
            (true, true) => {}
            (false, false) => return None,
            (true, false) => b = a.lerp(b, to_a / (to_a - to_b)),
            (false, true) => a = b.lerp(a, to_b / (to_b - to_a)),
        }
    }
    Some([a, b])
}

/// Most facets of a small round thing fall between a survey's samples.
fn may_hold_survey_sample(corners: &[Corner]) -> bool {
    let places = || {
        corners
            .iter()
            .map(|corner| corner.position - (SURVEY_SAMPLE_PX * SUBPIXELS as f32).as_ivec2())
    };
    let [least, most] = [
        places().fold(IVec2::MAX, IVec2::min) - 1,
        places().fold(IVec2::MIN, IVec2::max),
    ];
    (least >> SUBPIXELS.ilog2())
        .cmplt(most >> SUBPIXELS.ilog2())
        .all()
}

pub(super) struct Sink {
    size: SizePx,
    is_survey: bool,
    corners: Vec<Corner>,
    corner_counts: Vec<u32>,
    batches: Vec<Batch>,
    clipped: Vec<Unclipped>,
    spare: Vec<Unclipped>,
}

impl Sink {
    pub fn new(size: SizePx) -> Sink {
        Sink {
            size,
            is_survey: false,
            corners: vec![],
            corner_counts: vec![],
            batches: vec![],
            clipped: vec![],
            spare: vec![],
        }
    }

    pub fn for_survey(size: SizePx) -> Sink {
        Sink {
            is_survey: true,
            ..Sink::new(size)
        }
    }

    /// Starts the batch that later polygons join.
    pub fn begin(&mut self, paint: Paint, state: State) {
        self.batches.pop_if(|batch| batch.polygons.is_empty());
        let (corner, polygon) = (self.corners.len(), self.corner_counts.len());
        self.batches.push(Batch {
            paint,
            state,
            baked: None,
            gathered: None,
            corners: corner..corner,
            polygons: polygon..polygon,
        });
    }

    /// Gives the batch in progress its indirect light.
    pub fn light(&mut self, baked: Option<Arc<(Baked, Chart)>>, gathered: Option<[u32; 2]>) {
        if let Some(batch) = self.batches.last_mut() {
            (batch.baked, batch.gathered) = (baked, gathered);
        }
    }

    /// Adds a convex polygon whose corners are already in pixels.
    pub fn flat_polygon(&mut self, corners_px: impl IntoIterator<Item = DVec2>) {
        self.polygon(
            corners_px
                .into_iter()
                .map(|corner| Unclipped::plain(corner.extend(1.0))),
            Bias::NONE,
        );
    }

    /// Adds a convex polygon of either winding.
    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Unclipped>, bias: Bias) {
        self.clipped.clear();
        self.clipped.extend(corners);
        self.clip();
        let limit = DVec2::new(self.size.width.into(), self.size.height.into());
        let Some(batch) = self.batches.last_mut().filter(|_| self.clipped.len() > 2) else {
            return;
        };
        self.corners.extend(self.clipped.iter().map(|corner| {
            let inverse_w = 1.0 / corner.projected.z;
            let pixel = (corner.projected.truncate() * inverse_w).clamp(DVec2::ZERO, limit);
            Corner {
                position: (pixel * f64::from(SUBPIXELS) + 0.5).as_ivec2(),
                depth: ((inverse_w * bias.scale + bias.offset) * DEPTH_AT_ONE_METRE).clamp(0.0, 1.0)
                    as f32,
                inverse_w: inverse_w as f32,
                varying: corner.varying * inverse_w as f32,
            }
        }));
        let first = batch.corners.end;
        if self.is_survey && !may_hold_survey_sample(&self.corners[first..]) {
            return self.corners.truncate(first);
        }
        self.corner_counts.push(self.clipped.len() as u32);
        (batch.corners.end, batch.polygons.end) = (self.corners.len(), self.corner_counts.len());
    }

    /// Clips to the very edge of the picture, so that a GPU has nothing left to clip in a way of its own.
    fn clip(&mut self) {
        let (width, height, near) = (
            f64::from(self.size.width),
            f64::from(self.size.height),
            f64::from(NEAR_M),
        );
        let inside = |p: DVec3| {
            p.z >= near && p.x >= 0.0 && p.y >= 0.0 && p.x <= width * p.z && p.y <= height * p.z
        };
        if self.clipped.iter().all(|corner| inside(corner.projected)) {
            return;
        }
        if !self
            .clipped
            .iter()
            .all(|corner| corner.projected.is_finite())
        {
            return self.clipped.clear();
        }
        for (plane, least) in [(DVec3::Z, near)]
            .into_iter()
            .chain(side_planes(self.size, 0.0).map(|p| (p, 0.0)))
        {
            match self
                .clipped
                .iter()
                .filter(|corner| plane.dot(corner.projected) >= least)
                .count()
            {
                0 => return self.clipped.clear(),
                inside if inside == self.clipped.len() => continue,
                _ => {}
            }
            clip_into(
                &self.clipped,
                &mut self.spare,
                |corner| plane.dot(corner.projected) - least,
                Unclipped::mix,
            );
            std::mem::swap(&mut self.clipped, &mut self.spare);
        }
    }

    pub fn finish(mut self, background: PremulRgba, lighting: Option<Lighting>) -> Layer {
        self.batches.pop_if(|batch| batch.polygons.is_empty());
        // A frame's layers are all alive at once, and their corners are most of its memory after the pictures.
        self.corners.shrink_to_fit();
        let Sink {
            size,
            is_survey,
            corners,
            corner_counts,
            batches,
            ..
        } = self;
        Layer {
            size,
            background,
            lighting,
            is_survey,
            corners,
            corner_counts,
            batches,
            post: None,
            name: None,
            digest: Digest([0; 32]),
        }
    }
}
