//! What an actor does at one frame without being asked: the part of its state that comes from its
//! persona, its feelings, the phrases of the dialogue and the camera.
//!
//! Like the rest of the state, it says nothing of how the body is built. The rig's `acting` has the
//! poses. Each pose has a *lead*: the side whose hand and foot play its main part.

use crate::pose::Side;
use glam::Vec3;
use reelwright_spec::doc::Emotion;
use reelwright_util::math::eased_through;
use serde::Serialize;

/// Animators time a move in frames of film, whatever the rate of the episode.
pub const FILM_FRAME_SEC: f32 = 1.0 / 24.0;

/// The automatic acting at one frame. By default there is none.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Acting {
    /// Scales all of it, from 0 to 1.
    pub amount: f32,
    /// The lead of the way that the character stands at ease.
    pub stance_lead: Side,
    /// 0 has the weight on the right leg, and 1 on the left.
    pub weight_on_left: f32,
    /// The feeling that the body is leaving, and the one that it is taking up.
    pub feelings: [Feeling; 2],
    /// The share of the time from the one to the other that has passed. It is not eased.
    pub feeling_t: f32,
    /// The time since a take began, while it lasts. A *take* is the start that a surprise gives.
    pub take_sec: Option<f32>,
    /// The phrase whose pose is being left, and the one whose pose is being taken up.
    pub phrases: [Option<Phrase>; 2],
    /// As `feeling_t`, for the phrases.
    pub phrase_t: f32,
    /// Falls below 0 as the head lifts before a phrase's accent, and rises to 1 on the accent.
    pub accent: f32,
    /// 1 in speech between accents, when the mouth does not open fully.
    pub unaccented: f32,
    /// A listener's nod, from 0 to 1, and its tilt of the head to the left, from -1 to 1.
    pub listening_nod: f32,
    pub listening_tilt: f32,
    /// Whether a speaker's eyes have left the listener, as they do at the start of a line.
    pub glances_away: bool,
    /// How far the body will turn to the left in the next few frames. The head goes first.
    pub coming_turn_deg: f32,
    /// Rises to 1 and falls again as the actor comes to a stop, and as it lands on a seat.
    pub stopping: f32,
    pub landing: f32,
    /// The level direction to the camera. It is zero if the pose is not for any camera.
    pub toward_camera: Vec3,
    /// 1 for an actor who faces another, and so is turned a little toward the camera.
    pub faces_partner: f32,
}

impl Acting {
    /// The acting of someone who only stands, and feels an emotion in full.
    pub fn feeling(emotion: Emotion) -> Acting {
        let feeling = Feeling {
            emotion,
            intensity: 1.0,
            ..Feeling::default()
        };
        Acting {
            amount: 1.0,
            feelings: [feeling; 2],
            ..Acting::default()
        }
    }
}

/// An emotion, as the body shows it.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Feeling {
    pub emotion: Emotion,
    pub intensity: f32,
    pub lead: Side,
    /// Rises to 1 once the feeling has lasted a while, and the body eases.
    pub relaxed: f32,
}

/// A spoken phrase, as the body shows it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Phrase {
    /// An index into the rig's `phrases`.
    pub pose: usize,
    pub lead: Side,
    /// Whether the speaker leans in, or back.
    pub leans_in: bool,
    pub tone: Tone,
}

/// What the end of a phrase makes of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Statement,
    Question,
    Exclamation,
}

/// How far each part of a take has gone at one moment. Each is 1 at its greatest.
#[derive(Clone, Copy, Debug, Default)]
pub struct TakeShares {
    pub crouch: f32,
    /// It dips below 0 as the body settles.
    pub stretch: f32,
    /// The hat and the hair, which land after the body.
    pub lift: f32,
}

impl TakeShares {
    /// When the body springs up from its crouch, and when all is still again.
    pub const SPRING_SEC: f32 = 4.0 * FILM_FRAME_SEC;
    pub const LENGTH_SEC: f32 = 16.0 * FILM_FRAME_SEC;

    /// Each curve's keys, as `[film frame, share]`.
    const CROUCH: [[f32; 2]; 4] = [[0.0, 0.0], [3.0, 1.0], [4.0, 1.0], [6.0, 0.0]];
    const STRETCH: [[f32; 2]; 5] = [
        [4.0, 0.0],
        [6.5, 1.0],
        [8.0, 1.0],
        [12.0, -0.15],
        [16.0, 0.0],
    ];
    const LIFT: [[f32; 2]; 4] = [[5.0, 0.0], [8.0, 1.0], [12.0, 1.0], [16.0, 0.0]];

    pub fn of(acting: &Acting) -> TakeShares {
        let frame = acting.take_sec.unwrap_or(0.0) / FILM_FRAME_SEC;
        TakeShares {
            crouch: eased_through(&Self::CROUCH, frame) * acting.amount,
            stretch: eased_through(&Self::STRETCH, frame) * acting.amount,
            lift: eased_through(&Self::LIFT, frame) * acting.amount,
        }
    }
}
