//! An actor: one character's part in a scene.

use super::origin::Origin;
use super::target::Target;
use crate::keys::{Blends, Key, Track};
use glam::Vec3;
use reelwright_character::Figure;
use reelwright_formats::lip_sync::MouthCue;
use reelwright_spec::doc::Verb;
use reelwright_spec::doc::{
    ExpressionCue, Gait, Gesture, Hand, LookWith, MessCue, Posture, Viseme,
};
use reelwright_stage::PlacedElement;
use reelwright_util::Seed;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub struct Actor {
    pub id: String,
    pub origin: Origin,
    pub figure: Arc<Figure>,
    /// The same figure, in what it wears at each frame.
    pub outfit: Track<Arc<Figure>>,
    /// Times its blinks, breaths and fidgets.
    pub seed: Seed,
    /// How much it acts without being asked, in 0..1.
    pub acting: f32,
    pub visible: Track<bool>,
    /// The point on the floor under the hips.
    pub position_m: Track<Vec3>,
    /// How far the floor is above that, where the actor glides over steps.
    pub floor_offset_m: Track<f32>,
    /// 0 faces +Z and 90 faces +X. With `None`, the actor faces its direction of travel.
    pub facing_deg: Option<Track<f32>>,
    pub posture: Blends<PostureCue>,
    pub expression: Blends<ExpressionCue>,
    pub look: Blends<LookCue>,
    /// Looks that interrupt those. They are in order, and do not overlap.
    pub glances: Vec<Glance>,
    /// Soot, mud or the like on the face.
    pub mess: Blends<MessCue>,
    pub gestures: Vec<GestureCue>,
    pub gaits: Vec<GaitSpell>,
    /// In the order in which they start.
    pub lines: Vec<Line>,
    /// Mouth shapes in frame order. If there are any, those of `lines` are not used.
    pub visemes: Vec<Key<Viseme>>,
    pub floats: Vec<Float>,
    pub holds: Vec<Hold>,
    /// The actions that its keys were made from, in the order written.
    pub actions: Vec<ActionSpan>,
}

/// The value of a posture key.
#[derive(Clone, Copy, Debug)]
pub struct PostureCue {
    pub posture: Posture,
    /// A seat or a bed, on whose top the hips rest.
    pub seat: Option<Target>,
    /// Where on an element the hips rest, in its own space. By default they take the nearest place.
    pub place_m: Option<Vec3>,
}

impl PostureCue {
    /// The point of `seat` that an actor who stands at `near_m` rests on.
    pub fn point_on_m(&self, seat: &PlacedElement, near_m: Vec3) -> Vec3 {
        /// The hips rest at least this far in from the edge of a seat.
        const INSET_M: f32 = 0.18;
        match self.place_m {
            Some(place_m) => seat.world_from_element.transform_point3(place_m),
            None => seat.nearest_on_top_m(near_m, INSET_M),
        }
    }
}

/// The value of a look key.
#[derive(Clone, Copy, Debug)]
pub struct LookCue {
    /// With `None`, the actor looks straight ahead.
    pub target: Option<Target>,
    /// How much of the body turns.
    pub with: LookWith,
}

/// Frames on which an actor looks at something that it is busy with.
#[derive(Clone, Debug)]
pub struct Glance {
    pub frames: Range<u32>,
    pub target: Target,
}

/// When an action happens.
#[derive(Clone, Debug)]
pub struct ActionSpan {
    pub id: Option<String>,
    pub verb: Verb,
    pub frames: Range<u32>,
}

/// One performance of a gesture.
#[derive(Clone, Debug)]
pub struct GestureCue {
    pub origin: Origin,
    pub gesture: Arc<Gesture>,
    pub frames: Range<u32>,
    /// The hand that leads, if the cue names one.
    pub hand: Option<Hand>,
    /// How far toward the gesture's poses the body goes, in 0..1.
    pub intensity: f32,
    /// What it points at or touches. In a paired gesture, the partner.
    pub target: Option<Target>,
}

/// Frames on which the actor uses a given gait, whatever its speed.
#[derive(Clone, Debug)]
pub struct GaitSpell {
    pub gait: Gait,
    pub frames: Range<u32>,
}

/// A line of dialogue.
#[derive(Clone, Debug)]
pub struct Line {
    /// The name by which a time such as `hello.end` refers to the line.
    pub id: Option<String>,
    pub origin: Origin,
    pub frames: Range<u32>,
    pub text: String,
    /// The mouth's shapes, timed from the line's start. The last cue only marks the end.
    pub mouth_cues: Arc<[MouthCue]>,
}

/// Frames that the actor spends off the floor. It lands on the frame after the last.
#[derive(Clone, Debug)]
pub struct Float {
    pub frames: Range<u32>,
    pub height_m: f32,
}

/// Frames on which the actor carries a prop.
#[derive(Clone, Debug)]
pub struct Hold {
    pub origin: Origin,
    /// An index into the scene's props.
    pub prop: usize,
    pub hand: Hand,
    /// The hand reaches the prop on this frame.
    pub first_frame: u32,
    /// The hand leaves the prop after this frame.
    pub last_frame: u32,
    /// Where the prop is put down. With `None`, it goes back where it was.
    pub release_to: Option<Target>,
    /// False for a prop that is in the hand already as the scene opens.
    pub is_picked_up: bool,
    /// How it gets to `release_to`, if it is dropped or thrown.
    pub flight: Option<Flight>,
}

/// A prop's fall through the air, which starts on the last frame of a hold.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    /// Where its base is as it leaves the hand.
    pub from_m: Vec3,
    pub length_frames: u32,
    /// Whether it is thrown, and so leaves a hand that is moving fast.
    pub is_thrown: bool,
}
