//! An actor: a character's part in one scene.
//!
//! Its fields change over time in three ways. A [`Track`] eases from each key's value to the next.
//! In [`Blends`], each key starts a change from whatever came before. A plain list holds things
//! that each have their own start and length, such as gestures and lines of dialogue.

use super::action::Action;
use super::face::{ExpressionCue, LookCue, MessCue};
use super::hands::{GestureCue, Hold};
use super::movement::{Float, GaitCue, PostureCue};
use super::speech::{Speech, VisemeKey};
use crate::doc::Allowance;
use crate::doc::defaults::one;
use crate::track::{Blends, Track};
use crate::value::Reference;
use crate::value::{Facing, Xyz};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A character's part in one scene: where it goes, what it does and what it says. Footsteps,
/// blinks, breathing and small shifts of weight are added automatically.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Actor {
    /// The actor's name in this scene. Targets refer to it as `actor:ID`.
    pub id: String,
    /// The id of the character that it plays, from `documents.characters`. By default it is the
    /// actor's own `id`.
    pub character: Option<String>,
    /// The random seed for its blinks, breathing and fidgets. By default it is made from the
    /// timeline's `seed` and the actor's `id`.
    pub seed: Option<u32>,
    /// How much it acts without being asked: posing its body for its persona, its expression and
    /// each phrase that it speaks, reacting to others, and turning toward the camera. 0 turns all
    /// that off, along with the footwork of gestures.
    #[serde(default = "one")]
    #[schemars(range(min = 0, max = 1))]
    pub acting: f32,
    /// Whether the actor is drawn.
    #[serde(default = "always_visible")]
    pub visible: Track<bool>,
    /// The name of one of its character's `outfits`, which it wears from each key on. `default` is
    /// the character's `costume`, unless an outfit has that name.
    pub outfit: Option<Track<String>>,
    /// Where it stands: the point on the floor under its hips, as `[x, y, z]` in metres. If the
    /// point moves, the actor walks or runs. By default it is the origin, but in a scene that has
    /// `actions` or automatic shots, the actors gather in the middle of the set.
    pub position_m: Option<Track<Xyz>>,
    /// Where it is as the scene opens, in place of `positionM`: on a mark, on a seat or a bed, or
    /// beside anything else. With `seat`, it sits on the free seat that is nearest to the middle.
    pub at: Option<Reference>,
    /// What it does, said with verbs, one thing after another.
    #[serde(default)]
    pub actions: Vec<Action>,
    /// The way that its body faces, in degrees: 0 faces +Z and 90 faces +X. A key may hold a target
    /// instead, which the actor turns to from that frame and keeps facing. The default is `travel`:
    /// it faces the way that it goes, and stays so when it stops.
    pub facing_deg: Option<Track<Facing>>,
    /// Whether it stands, sits, crouches, leans or lies. By default it stands.
    #[serde(default)]
    pub posture: Blends<PostureCue>,
    /// What it feels, which shows in its face and its body. By default it is `neutral`.
    #[serde(default)]
    pub expression: Blends<ExpressionCue>,
    /// What it looks at. By default it looks at whoever it is talking with, or else straight ahead.
    #[serde(default)]
    pub look: Blends<LookCue>,
    /// The gestures that it makes with its hands and head, such as a wave or a nod.
    #[serde(default)]
    pub gestures: Vec<GestureCue>,
    /// The frames in which it must walk, trot, run or sneak. At other times an actor that moves
    /// takes the gait that its speed requires.
    #[serde(default)]
    pub gaits: Vec<GaitCue>,
    /// Its lines of dialogue.
    #[serde(default)]
    pub speech: Vec<Speech>,
    /// Mouth shapes for lip sync, chosen frame by frame. They replace any that come from `speech`,
    /// and are not retimed to the style's `characterStep`.
    #[serde(default)]
    #[schemars(extend("x-unique" = "frame"))]
    pub visemes: Vec<VisemeKey>,
    /// The times at which it floats above the floor.
    #[serde(default)]
    pub floats: Vec<Float>,
    /// The times at which it picks up a prop and carries it.
    #[serde(default)]
    pub holds: Vec<Hold>,
    /// Soot, mud, cream or the like on its face. The face is clean before the first key, which
    /// blends in like the others.
    #[serde(default)]
    pub mess: Blends<MessCue>,
    /// The codes of staging warnings to turn off for this actor, because the fault is intended.
    #[serde(default)]
    pub allow: Vec<Allowance>,
}

impl Actor {
    /// The id of the character that it plays.
    pub fn character_id(&self) -> &str {
        self.character.as_ref().unwrap_or(&self.id)
    }
}

fn always_visible() -> Track<bool> {
    Track::Bare(true)
}
