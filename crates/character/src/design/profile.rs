//! The middle line of a face as it is seen from the side: the brow, the lips and the chin, and the
//! wedge that an open mouth cuts into them.
//!
//! Lengths are in heads. A *relief* is a distance ahead of the bare skull.

use super::face::FaceLayout;
use super::span::Span;
use reelwright_util::math::{eased_through, lerp};

/// The profile comes out, and then the mouth is cut, over these sines of the angle to the viewer.
const RELIEF_VIEW: Span = Span::new(0.72, 0.94);
const CUT_VIEW: Span = Span::new(0.93, 0.992);
/// How much faster both fade as the head turns away from the viewer.
const HIDDEN_FROM_BEHIND: f32 = 0.3;

/// How far above the eye line the brow's ridge is, and where it has faded into the forehead.
const BROW_HEIGHT: f32 = 0.12;
const FOREHEAD_HEIGHT: f32 = 0.34;
/// How far each lip's fullest point is from the opening.
const LIP_HALF_HEIGHT: f32 = 0.025;
/// What full lips add to the relief of each.
const FULL_LIPS: f32 = 0.02;
/// The relief where closed lips meet, as a share of the lower lip's.
const PARTING_SHARE: f32 = 0.35;
/// The dent and the point of the chin, as shares of the way from the lower lip to the skull's end.
const DENT_AT: f32 = 0.3;
const CHIN_AT: f32 = 0.72;

/// The wedge is this share of the opening deep, within these limits. It is measured from the skull.
const CUT_DEPTH_SHARE: f32 = 0.42;
const CUT_DEPTH: Span = Span::new(0.0, 0.12);
/// A mouth that is less open than this is not cut.
const MIN_CUT_OPENING: f32 = 0.07;

/// One face's profile, for one viewer.
pub struct Profile {
    /// `[height, relief]`, from the chin up.
    keys: [[f32; 2]; 10],
    /// How much of the relief this viewer is shown, from 0 to 1.
    pub weight: f32,
    pub cut: Option<MouthCut>,
}

/// The wedge of an open mouth.
#[derive(Clone, Copy)]
pub struct MouthCut {
    /// The heights of the lower lip and of the upper.
    pub heights: Span,
    /// The relief of its point, which is negative.
    pub relief: f32,
}

impl Profile {
    pub fn new(face: &FaceLayout) -> Profile {
        let head = face.rig();
        let rig = head.profile;
        let mouth = &face.pose.face.mouth;
        let lips = Span::new(head.mouth_line - mouth.below, head.mouth_line + mouth.above);
        let fullness = FULL_LIPS * face.figure.head.lips;

        let jaw = Span::new(lips.from - LIP_HALF_HEIGHT, face.skull.extent().from);
        let mut keys = [
            [jaw.to, 0.0],
            [jaw.lerp(CHIN_AT), rig.chin],
            [jaw.lerp(DENT_AT), 0.0],
            [jaw.from, rig.lower_lip + fullness],
            [lips.lerp(0.5), rig.lower_lip * PARTING_SHARE],
            [lips.to + LIP_HALF_HEIGHT, rig.upper_lip + fullness],
            [head.nose_line, 0.0],
            [head.eye_line, 0.0],
            [head.eye_line + BROW_HEIGHT, rig.brow],
            [head.eye_line + FOREHEAD_HEIGHT, 0.0],
        ];
        // A rig may put its features in any order.
        keys.sort_by(|one, other| one[0].total_cmp(&other[0]));

        // From behind, the cheek hides the middle of the face.
        let side_on =
            face.toward_viewer.x.abs() + face.toward_viewer.z.min(0.0) * HIDDEN_FROM_BEHIND;
        let cut_weight = CUT_VIEW.smoothstep(side_on);
        let depth = (lips.length() * CUT_DEPTH_SHARE).clamp(CUT_DEPTH.from, CUT_DEPTH.to);
        let cut = MouthCut {
            heights: lips,
            relief: lerp(rig.lower_lip, -depth, cut_weight),
        };
        Profile {
            keys,
            weight: RELIEF_VIEW.smoothstep(side_on),
            cut: (cut_weight > 0.0 && lips.length() >= MIN_CUT_OPENING).then_some(cut),
        }
    }

    /// The heights between which there is any relief.
    pub fn heights(&self) -> Span {
        Span::new(self.keys[0][0], self.keys[self.keys.len() - 1][0])
    }

    /// The relief at a height, with the mouth uncut.
    pub fn relief(&self, height: f32) -> f32 {
        eased_through(&self.keys, height) * self.weight
    }

    /// The relief at a height, with the wedge taken out.
    pub fn cut_relief(&self, height: f32) -> f32 {
        let relief = self.relief(height);
        self.cut.map_or(relief, |cut| {
            // The point of the wedge is rounded, as the corner of a mouth is.
            let from_middle = 2.0 * cut.heights.ramp(height) - 1.0;
            lerp(cut.relief.min(relief), relief, from_middle * from_middle)
        })
    }
}
