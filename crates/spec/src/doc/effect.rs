//! Effects: what they are made of, and the events that play them.

use super::defaults::{one, white};
use crate::cue::{Cue, Length, Moment};
use crate::curve::{Curve, Spread};
use crate::track::Track;
use crate::value::{Color, EmitterKind, Target, Xyz};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The id of the effect that every job has.
pub const SPARKS: &str = "sparks.v1";

/// An effect. A scene plays it as `fx.ID`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Fx", title = "FxInstance")]
pub struct Effect {
    /// What events call it, after `fx.`.
    pub id: String,
    /// Mixed with each event's seed.
    #[serde(default)]
    pub seed: u32,
    /// How long its emitters run.
    #[serde(default = "one")]
    #[schemars(range(min = 0.01, max = 3600))]
    pub duration_sec: f32,
    /// Starts the emitters again every `durationSec`, for as long as the event lasts.
    #[serde(default, rename = "loop")]
    pub looping: bool,
    /// What it draws.
    #[serde(default)]
    #[schemars(length(max = 64))]
    pub emitters: Vec<Emitter>,
    /// A light that falls on the set and the cast.
    pub flash: Option<Flash>,
}

impl Effect {
    /// A bound on how many particles and shapes one playing of it has on any frame.
    pub fn most_at_once(&self) -> f32 {
        let emitters = self.emitters.iter();
        emitters.map(|emitter| emitter.most_at_once(self)).sum()
    }
}

/// A source of particles, or one glow, beam or shockwave. Curves run over a particle's life, or else over the emitter's span.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Emitter {
    /// A name for the reader.
    pub id: String,
    /// What it makes.
    pub kind: EmitterKind,
    /// How a particle is drawn; by default as suits the `kind`.
    pub sprite: Option<Sprite>,
    /// When it starts, from the start of the effect.
    #[schemars(range(min = 0, max = 3600))]
    pub start_sec: f32,
    /// Its span; by default to the end of the effect.
    #[schemars(range(min = 0.001, max = 3600))]
    pub duration_sec: Option<f32>,
    /// Particles a second: particle `i` is born at `startSec + i / rate`.
    #[schemars(range(min = 0, max = 100_000))]
    pub rate: f32,
    /// Particles that are all born at `startSec`. With no `rate` either, 12.
    #[schemars(range(max = 100_000))]
    pub burst: Option<u32>,
    /// Its middle, from the event's position.
    pub offset_m: Xyz,
    /// Where particles are born.
    pub shape: EmitterShape,
    /// The shape's width, height and depth. A disc lies level, and a line runs from corner to corner.
    pub shape_size_m: Xyz,
    /// Whether particles travel and end with the event, instead of being left where they were born.
    pub carried: bool,
    /// How long each particle lasts.
    pub life_sec: Spread,
    /// Each particle's speed at birth.
    pub speed_mps: Spread,
    /// The way that particles fly or a beam points; the axis of a shockwave.
    pub direction_m: Xyz,
    /// How far particles stray from that direction: 180 is every way.
    #[schemars(range(min = 0, max = 180))]
    pub spread_deg: f32,
    /// How quickly the air slows a particle: its speed falls by a factor of e in `1 / drag` seconds.
    #[schemars(range(min = 0, max = 100))]
    pub drag: f32,
    /// A pull downward, or upward if negative; or `[x, y, z]`.
    pub gravity_mps2: Gravity,
    /// The height in the world at which falling particles land; by default they fall for ever.
    pub floor_m: Option<f32>,
    /// The share of its speed that a particle keeps at each landing.
    #[schemars(range(min = 0, max = 0.9))]
    pub bounce: f32,
    /// How far particles wander from side to side.
    #[schemars(range(min = 0, max = 100))]
    pub sway_m: f32,
    /// How fast each particle turns; or how fast a beam sweeps about the vertical.
    pub spin_deg_per_sec: Spread,
    /// How many times longer a star or a drop is drawn at 4 m/s or more, as a trail behind it.
    #[schemars(range(min = 1, max = 200))]
    pub stretch: f32,
    /// The width of a particle, glow, beam or shockwave.
    pub size_m: Curve<f32>,
    /// Each particle's size is multiplied by this.
    pub scale: Spread,
    /// And by this at an intensity of 0.
    #[schemars(range(min = 0, max = 1))]
    pub scale_when_weak: f32,
    /// From 0 to 1.
    pub opacity: Curve<f32>,
    /// A ramp of colours; by default as suits the `kind`.
    pub color: Option<Curve<Color>>,
    /// Colours of which each particle takes one, in place of `color`.
    #[schemars(length(max = 64))]
    pub colors: Vec<Color>,
    /// How far a solid particle shows its own colour whatever the light, as fire does.
    #[schemars(range(min = 0, max = 1))]
    pub emissive: f32,
    /// A beam's length.
    #[schemars(range(min = 0, max = 10_000))]
    pub length_m: f32,
    /// How many times wider a beam is at its far end. One that widens fades out, as a searchlight does.
    #[schemars(range(min = 0, max = 1000))]
    pub flare: f32,
}

impl Default for Emitter {
    fn default() -> Emitter {
        Emitter {
            id: String::new(),
            kind: EmitterKind::Particles,
            sprite: None,
            start_sec: 0.0,
            duration_sec: None,
            rate: 0.0,
            burst: None,
            offset_m: Xyz::default(),
            shape: EmitterShape::Point,
            shape_size_m: Xyz::new(1.0, 1.0, 1.0),
            carried: false,
            life_sec: Spread::One(1.0),
            speed_mps: Spread::One(1.0),
            direction_m: Xyz(Vec3::Y),
            spread_deg: 30.0,
            drag: 0.0,
            gravity_mps2: Gravity::Down(0.0),
            floor_m: None,
            bounce: 0.35,
            sway_m: 0.0,
            spin_deg_per_sec: Spread::One(0.0),
            stretch: 1.0,
            size_m: Curve::Constant(0.1),
            scale: Spread::One(1.0),
            scale_when_weak: 1.0,
            opacity: Curve::Constant(1.0),
            color: None,
            colors: Vec::new(),
            emissive: 0.0,
            length_m: 3.0,
            flare: 1.0,
        }
    }
}

impl Emitter {
    pub fn drawn_as(&self) -> Sprite {
        self.sprite.unwrap_or(match self.kind {
            EmitterKind::Smoke | EmitterKind::Steam | EmitterKind::Dust => Sprite::Puff,
            EmitterKind::Debris => Sprite::Chunk,
            EmitterKind::Confetti => Sprite::Paper,
            EmitterKind::Rain => Sprite::Drop,
            EmitterKind::Bubbles => Sprite::Bubble,
            EmitterKind::Snow => Sprite::Flake,
            _ => Sprite::Star,
        })
    }

    pub fn burst_count(&self) -> u32 {
        self.burst.unwrap_or(if self.rate > 0.0 { 0 } else { 12 })
    }

    /// How long it runs in each cycle of an effect.
    pub fn span_sec(&self, effect: &Effect) -> f32 {
        self.duration_sec
            .unwrap_or(effect.duration_sec - self.start_sec)
            .max(0.0)
    }

    /// A bound on how many of its particles or shapes are worked out for one frame.
    pub fn most_at_once(&self, effect: &Effect) -> f32 {
        let life_sec = if self.kind.has_particles() {
            self.life_sec.most()
        } else {
            0.0
        };
        let cycles = |sec: f32| {
            if effect.looping {
                (sec / effect.duration_sec).ceil().max(1.0)
            } else {
                1.0
            }
        };
        let (span_sec, runs) = (
            self.span_sec(effect),
            cycles(self.span_sec(effect) + life_sec),
        );
        if !self.kind.has_particles() {
            return runs;
        }
        let steady = (self.rate * life_sec * cycles(span_sec)).min(self.rate * span_sec * runs);
        runs + self.burst_count() as f32 * cycles(life_sec) + steady
    }
}

/// How a particle is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Sprite {
    /// Four points of added light; with `stretch`, a comet.
    Star,
    /// A small, shaded cloud.
    Puff,
    /// An angular, inked lump.
    Chunk,
    /// A rounded, inked lump.
    Dot,
    /// A lump of several lobes, as popcorn is.
    Kernel,
    /// A slip of paper that tumbles.
    Paper,
    /// A clear ball with a rim and a glint.
    Bubble,
    /// A drop that points along its flight.
    Drop,
    /// A six-armed snowflake, or a speck when far off.
    Flake,
}

impl Sprite {
    pub fn can_stretch(self) -> bool {
        matches!(self, Sprite::Star | Sprite::Drop)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EmitterShape {
    Point,
    Sphere,
    Box,
    Disc,
    Line,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Gravity {
    Down(f32),
    Along(Xyz),
}

impl Gravity {
    pub fn mps2(self) -> Vec3 {
        match self {
            Gravity::Down(mps2) => Vec3::NEG_Y * mps2,
            Gravity::Along(mps2) => mps2.0,
        }
    }
}

/// A light that an effect gives.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Flash {
    /// The colour of the light.
    pub color: Color,
    /// A curve over its span; by default it dies away from 2.
    pub energy: Option<Curve<f32>>,
    /// It lights nothing further off than this.
    #[schemars(range(min = 0.01, max = 1000))]
    pub radius_m: f32,
    /// When it starts, from the start of the effect.
    #[schemars(range(min = 0, max = 3600))]
    pub start_sec: f32,
    /// Its span; by default to the end of the effect.
    #[schemars(range(min = 0.001, max = 3600))]
    pub duration_sec: Option<f32>,
    /// Where it is, from the event's position.
    pub offset_m: Xyz,
}

impl Default for Flash {
    fn default() -> Flash {
        Flash {
            color: white(),
            energy: None,
            radius_m: 4.0,
            start_sec: 0.0,
            duration_sec: None,
            offset_m: Xyz::default(),
        }
    }
}

/// One playing of an effect.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EffectEvent {
    /// `sparks.v1`, or `fx.ID` for one of the job's `documents.fx`.
    pub effect: String,
    /// By default the start of the scene.
    #[schemars(with = "Option<Moment>")]
    pub start_frame: Option<Cue>,
    /// Nothing is born after this; what is in the air finishes its life. By default there is no end.
    #[schemars(with = "Option<Length>")]
    pub frames: Option<Cue>,
    /// Where it happens.
    pub position_m: Option<Track<Xyz>>,
    /// Something that `positionM` is measured from, as it is when the event starts.
    pub at: Option<Target>,
    /// An element that it moves, turns and is hidden with, in place of `at`. `positionM` is then in that one's frame.
    pub parent: Option<String>,
    /// Turns the whole effect about the vertical.
    #[serde(default)]
    pub yaw_deg: f32,
    /// Multiplies all of its lengths.
    #[serde(default = "one")]
    #[schemars(range(min = 0.001, max = 1000))]
    pub scale: f32,
    /// At 0 there are half the particles, and the flash, glows and beams are half as bright.
    #[serde(default = "one")]
    #[schemars(range(min = 0, max = 1))]
    pub intensity: f32,
    /// By default it comes from the timeline's seed and the event's place in the list.
    pub seed: Option<u32>,
}

impl EffectEvent {
    /// The id of the effect that it names, if the name has one of the two forms.
    pub fn effect_id(&self) -> Option<&str> {
        if self.effect.eq_ignore_ascii_case(SPARKS) {
            Some(SPARKS)
        } else {
            self.effect.strip_prefix("fx.")
        }
    }
}
