//! The part of a rig that is particular to four legs.
//!
//! Here a *leg* is the height of the shoulder joints, and the *body* is the distance from those to
//! the hip joints.

use std::collections::BTreeMap;

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::schema::{ListOf, Offset, Share, inherits_keys, keyed_by};
use super::shapes::Ellipsoid;
use crate::doc::actor::{Gait, Posture};
use crate::doc::animal::{Ears, Muzzle, Tail};
use crate::value::Color;

/// The body and the gaits of an animal. A *leg* is the height of its shoulder joints.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct RigQuadruped {
    /// The length of a leg, in heads.
    #[schemars(range(min = 0.4, max = 4))]
    pub leg: f32,
    /// The distance from the shoulder joints to the hip joints, in heads.
    #[schemars(range(min = 0.5, max = 5))]
    pub body: f32,
    /// The middle of the head, as `[left, up, forward]` in heads from between the shoulders.
    #[schemars(with = "Offset")]
    pub head_at: Vec3,
    /// The radii of the chest, the waist and the haunches, in heads.
    #[schemars(inner(range(min = 0.1, max = 1.5)))]
    pub trunk: [f32; 3],
    /// The radius of a lower leg, in heads.
    #[schemars(range(min = 0.03, max = 0.4))]
    pub leg_radius: f32,
    /// How the body is held in each posture.
    #[schemars(schema_with = "keyed_by::<Posture, AnimalPosture>")]
    pub postures: BTreeMap<Posture, AnimalPosture>,
    /// For each gait, when the left hind, right hind, left fore and right fore paws land, as shares
    /// of a cycle.
    #[schemars(schema_with = "keyed_by::<Gait, [Share; 4]>")]
    pub footfalls: BTreeMap<Gait, [f32; 4]>,
    /// The speed from which it trots, in legs a second.
    #[schemars(range(min = 0.1, max = 20))]
    pub trot_legs_per_sec: f32,
    /// Each left ear, in head space: a chain of ellipsoids from its root to its tip.
    #[schemars(schema_with = "keyed_by::<Ears, ListOf<Ellipsoid, 2, 8>>")]
    pub ears: BTreeMap<Ears, Vec<Ellipsoid>>,
    /// The muzzles that a character's `animal.muzzle` names.
    #[schemars(schema_with = "keyed_by::<Muzzle, MuzzleShape>")]
    pub muzzles: BTreeMap<Muzzle, MuzzleShape>,
    /// The tails that a character's `animal.tail` names.
    #[schemars(schema_with = "keyed_by::<Tail, TailShape>")]
    pub tails: BTreeMap<Tail, TailShape>,
    /// The colours of a character whose palette lacks them.
    pub colors: AnimalColors,
}

/// How an animal's body is held.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct AnimalPosture {
    /// The heights of the hips and of the shoulders, where 1 is standing and 0 is on the floor.
    #[schemars(inner(range(min = 0, max = 1.1)))]
    pub heights: [f32; 2],
    /// How far the hind paws are ahead of the hips, and the forepaws of the shoulders, in legs.
    #[schemars(inner(range(min = -1, max = 1)))]
    pub paws: [f32; 2],
    /// How far the neck is lowered.
    #[schemars(range(min = -45, max = 90))]
    pub neck_deg: f32,
}

/// An animal's muzzle, in head space.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = inherits_keys)]
pub struct MuzzleShape {
    /// Where it leaves the skull.
    pub root: Ellipsoid,
    /// Its far end.
    pub tip: Ellipsoid,
    /// The nose.
    pub nose: Ellipsoid,
}

/// An animal's tail.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct TailShape {
    /// Its length, in heads.
    #[schemars(range(min = 0.05, max = 4))]
    pub length: f32,
    /// Its radius at even steps from its root to its tip, in heads.
    #[schemars(length(min = 2, max = 16), inner(range(min = 0.005, max = 0.6)))]
    pub radii: Vec<f32>,
    /// How far above level it leaves the body.
    #[schemars(range(min = -90, max = 90))]
    pub rise_deg: f32,
    /// How much further it has curled up by its tip.
    #[schemars(range(min = -360, max = 360))]
    pub curl_deg: f32,
}

/// The colours of an animal.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = inherits_keys)]
pub struct AnimalColors {
    /// Its coat.
    pub fur: Color,
    /// Its pale markings.
    pub pale: Color,
    /// Its dark markings.
    pub dark: Color,
    /// Its nose.
    pub nose: Color,
    /// Its collar.
    pub collar: Color,
}
