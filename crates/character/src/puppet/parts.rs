//! A drawing as it is kept for posing: views of the body and of the head, each in parts.

use super::role::{Limb, Lips, Segment};
use super::shapes::{Bounds, Leaf};
use glam::Vec2;
use reelwright_draw::Path;
use reelwright_util::Srgba;
use std::collections::BTreeMap;

/// Three joints: a limb's, from the trunk outward, or the hips, the waist and the neck.
pub type Chain = [Vec2; 3];

/// Neighbouring shapes of one limb, of the trunk or of the head, which are shaded as one.
pub struct Part {
    pub segment: Segment,
    pub order: usize,
    pub leaves: Vec<(Segment, Leaf)>,
    /// The outlines of what each segment of the part covers.
    pub silhouettes: Vec<(Segment, Vec<Vec<Vec2>>)>,
    /// The width of the band of shadow along its side.
    pub roundness_m: f32,
}

/// The joints of a body as it was drawn.
#[derive(Clone, Debug)]
pub struct Joints {
    pub trunk: Chain,
    pub half_width_m: f32,
    /// In the order of [`Limb::ALL`].
    pub limbs: [Option<LimbJoints>; 4],
}

#[derive(Clone, Copy, Debug)]
pub struct LimbJoints {
    pub chain: Chain,
    pub radius_m: f32,
    /// From the last joint to the middle of the hand or the foot.
    pub end_m: Vec2,
}

impl Joints {
    pub fn limb(&self, limb: Limb) -> Option<&LimbJoints> {
        self.limbs[limb.index()].as_ref()
    }
}

pub struct BodyView {
    /// The way that it faces: 0 is the viewer, and 90 the picture's right.
    pub yaw_deg: f32,
    pub joints: Joints,
    pub parts: Vec<Part>,
}

pub struct HeadView {
    pub yaw_deg: f32,
    pub pivot_m: Vec2,
    /// The face, without what hangs or stands out from it.
    pub face: Bounds,
    pub features: Features,
    pub parts: Vec<Part>,
}

#[derive(Default)]
pub struct Features {
    pub brows: [Option<Bounds>; 2],
    pub eyes: [Option<Eye>; 2],
    pub nose: Option<Bounds>,
    pub mouth: Option<Mouth>,
}

pub struct Eye {
    pub bounds: Bounds,
    /// `None` for an eye that is one dot or one picture.
    pub pupil: Option<Pupil>,
    pub has_blink: bool,
    pub has_top_lid: bool,
    pub line: Line,
}

pub struct Pupil {
    /// How far it can move each way.
    pub range_m: Vec2,
    /// The white of the eye.
    pub within: Option<Path>,
}

pub struct Mouth {
    pub shapes: BTreeMap<Lips, Bounds>,
    /// The shape that shows when no other does.
    pub resting: Lips,
    /// The heights of the resting shape's corners, and of its top and bottom in the middle.
    pub corners_y_m: f32,
    pub middle_y_m: [f32; 2],
    pub line: Line,
}

/// The line in which a feature is drawn.
#[derive(Clone, Copy)]
pub struct Line {
    pub color: Srgba,
    pub width_m: f32,
}
