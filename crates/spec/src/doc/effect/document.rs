//! The effect document, which describes smoke, sparks, a beam or the like. A scene plays it by an
//! *event*, which says where and when.
//!
//! An effect is a list of *emitters*. Each gives off particles, or draws one glow, beam or
//! shockwave. Some of an emitter's values are [`Spread`]s, which differ from particle to particle,
//! and some are [`Curve`]s, which change over a particle's life.

use crate::curve::{Curve, Spread};
use crate::doc::defaults::{one, white};
use crate::value::{Color, EmitterKind, Xyz};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The burst of an emitter that has neither a `burst` nor a `rate`.
const DEFAULT_BURST: u32 = 12;

/// An effect, such as smoke, sparks, rain or an explosion. A scene plays it from its `fx` list.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Fx", title = "FxInstance")]
pub struct Effect {
    /// The effect's name. A scene plays it as `fx.ID`.
    pub id: String,
    /// A random seed for its particles. It is mixed with the `seed` of each event that plays it.
    #[serde(default)]
    pub seed: u32,
    /// How long its emitters run, in seconds. Particles that are then in the air finish their
    /// lives.
    #[serde(default = "one")]
    #[schemars(range(min = 0.01, max = 3600))]
    pub duration_sec: f32,
    /// Whether the emitters start again every `durationSec`, for as long as the event lasts.
    #[serde(default, rename = "loop")]
    pub looping: bool,
    /// The sources of its particles, glows, beams and shockwaves.
    #[serde(default)]
    #[schemars(length(max = 64))]
    pub emitters: Vec<Emitter>,
    /// A light that the effect throws on the set and the characters. By default there is none.
    pub flash: Option<Flash>,
}

impl Effect {
    /// An upper bound on how many particles and shapes are worked out for any one frame.
    pub fn max_at_once(&self) -> f32 {
        let emitters = self.emitters.iter();
        emitters.map(|emitter| emitter.max_at_once(self)).sum()
    }

    /// The time from the start of an event until its last particle dies. `event_frames` is the
    /// event's own `frames`, at which it stops emitting.
    pub fn lasting_frames(&self, event_frames: Option<u32>, frames_per_sec: f32) -> f32 {
        let own_frames = if self.looping {
            f32::MAX
        } else {
            self.duration_sec * frames_per_sec
        };
        let emitting_frames =
            event_frames.map_or(own_frames, |frames| own_frames.min(frames as f32));
        let lives_sec = self.emitters.iter().map(|emitter| emitter.life_sec.max());
        emitting_frames + lives_sec.fold(0.0, f32::max) * frames_per_sec
    }
}

/// One part of an effect: a source of particles, or a single glow, beam or shockwave. A curve runs
/// over each particle's life, or for a single shape, over the time that the emitter runs.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Emitter {
    /// A label for your own use. Nothing refers to it.
    pub id: String,
    /// What the emitter makes. `glow`, `beam` and `shockwave` each draw one shape. Every other kind
    /// gives off particles, and only sets their default `sprite` and `color`.
    pub kind: EmitterKind,
    /// The picture that each particle is drawn as. By default it suits the `kind`.
    pub sprite: Option<Sprite>,
    /// When the emitter starts, in seconds from the start of the effect.
    #[schemars(range(min = 0, max = 3600))]
    pub start_sec: f32,
    /// How long the emitter runs, in seconds. By default it runs to the end of the effect.
    #[schemars(range(min = 0.001, max = 3600))]
    pub duration_sec: Option<f32>,
    /// How many particles are born each second. Particle `i` is born at `startSec + i / rate`.
    #[schemars(range(min = 0, max = 100_000))]
    pub rate: f32,
    /// How many particles are born all at once, at `startSec`. By default there are 12, or none if
    /// there is a `rate`.
    #[schemars(range(max = 100_000))]
    pub burst: Option<u32>,
    /// The middle of the emitter, measured from the event's position, as `[x, y, z]` in metres.
    pub offset_m: Xyz,
    /// The shape of the region in which particles are born.
    pub shape: EmitterShape,
    /// The width, height and depth of the region in which particles are born, in metres.
    pub shape_size_m: Xyz,
    /// Whether particles move with the event, and vanish when it ends. Otherwise they stay behind
    /// where they were born, and leave a trail.
    pub carried: bool,
    /// How long each particle lives, in seconds. With `[least, most]`, each gets its own value in
    /// that range.
    pub life_sec: Spread,
    /// Each particle's speed at birth, in metres a second. With `[least, most]`, each gets its own
    /// value in that range.
    pub speed_mps: Spread,
    /// The direction in which particles fly or a beam points, or the axis of a shockwave's ring, as
    /// `[x, y, z]`.
    pub direction_m: Xyz,
    /// The largest angle between a particle's flight and `directionM`, in degrees. At 180 particles
    /// fly in every direction.
    #[schemars(range(min = 0, max = 180))]
    pub spread_deg: f32,
    /// Air resistance. A particle slows to 37% (1/e) of its speed in `1 / drag` seconds, and at 0
    /// it does not slow.
    #[schemars(range(min = 0, max = 100))]
    pub drag: f32,
    /// The particles' acceleration, in metres a second squared. One number pulls them down, or up
    /// if it is negative, and `[x, y, z]` pulls them in any direction.
    pub gravity_mps2: Gravity,
    /// The height in the world at which falling particles land and bounce, in metres. By default
    /// they fall for ever, and pass through the set.
    pub floor_m: Option<f32>,
    /// The fraction of its speed that a particle keeps each time that it lands on `floorM`.
    #[schemars(range(min = 0, max = 0.9))]
    pub bounce: f32,
    /// How far particles wander from side to side, in metres.
    #[schemars(range(min = 0, max = 100))]
    pub sway_m: f32,
    /// How fast each particle spins, or a beam sweeps about the vertical, in degrees a second. With
    /// `[least, most]`, each particle gets its own value in that range.
    pub spin_deg_per_sec: Spread,
    /// Draws a fast `star` or `drop` as a streak. It is this many times longer at 4 m/s or more,
    /// and 1 leaves it unstretched.
    #[schemars(range(min = 1, max = 200))]
    pub stretch: f32,
    /// The width of a particle, glow, beam or shockwave over its life, in metres.
    pub size_m: Curve<f32>,
    /// A factor on each particle's `sizeM`. With `[least, most]`, each gets its own value in that
    /// range.
    pub scale: Spread,
    /// A further factor on each particle's size when the event's `intensity` is 0. It rises to 1 at
    /// full intensity.
    #[schemars(range(min = 0, max = 1))]
    pub scale_when_weak: f32,
    /// The opacity of a particle or shape over its life, from 0 for invisible to 1 for solid.
    pub opacity: Curve<f32>,
    /// The colour of a particle or shape over its life. By default it suits the `kind`.
    pub color: Option<Curve<Color>>,
    /// A list of colours, from which each particle takes one. It takes the place of `color`.
    #[schemars(length(max = 64))]
    pub colors: Vec<Color>,
    /// How much a solid particle shines by itself, as fire does. At 0 the scene lights it, and at 1
    /// it shows its own colour whatever the light.
    #[schemars(range(min = 0, max = 1))]
    pub emissive: f32,
    /// The length of a `beam`, in metres.
    #[schemars(range(min = 0, max = 10_000))]
    pub length_m: f32,
    /// How many times wider a `beam` is at its far end. One that widens also fades out, as a
    /// searchlight does.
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
    /// The sprite that it gives, or else the one that suits its kind.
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

    /// How many particles are born together when it starts.
    pub fn burst_count(&self) -> u32 {
        let by_default = if self.rate > 0.0 { 0 } else { DEFAULT_BURST };
        self.burst.unwrap_or(by_default)
    }

    /// How long it runs in each cycle of `effect`.
    pub fn span_sec(&self, effect: &Effect) -> f32 {
        self.duration_sec
            .unwrap_or(effect.duration_sec - self.start_sec)
            .max(0.0)
    }

    /// An upper bound on how many of its particles or shapes are worked out for one frame.
    pub fn max_at_once(&self, effect: &Effect) -> f32 {
        let life_sec = if self.kind.has_particles() {
            self.life_sec.max()
        } else {
            0.0
        };
        // How many cycles of the effect can start within a stretch of time.
        let cycles = |sec: f32| {
            if effect.looping {
                (sec / effect.duration_sec).ceil().max(1.0)
            } else {
                1.0
            }
        };

        // Each cycle runs the emitter once, and a run shows until its last particle has died.
        let span_sec = self.span_sec(effect);
        let runs = cycles(span_sec + life_sec);
        if !self.kind.has_particles() {
            return runs;
        }

        // Steady particles are those born within the last lifetime, and at most all of every run.
        let steady = (self.rate * life_sec * cycles(span_sec)).min(self.rate * span_sec * runs);
        // Each run's share of them is rounded up to a whole particle.
        let rounding = if self.rate > 0.0 { runs - 1.0 } else { 0.0 };
        self.burst_count() as f32 * cycles(life_sec) + steady.ceil() + rounding
    }
}

/// The picture that a particle is drawn as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Sprite {
    /// A four-pointed star that shines by itself. With `stretch` it is a comet.
    Star,
    /// A small, shaded cloud.
    Puff,
    /// An angular lump with an outline.
    Chunk,
    /// A rounded lump with an outline.
    Dot,
    /// A lump with several lobes, like popcorn.
    Kernel,
    /// A tumbling slip of paper.
    Paper,
    /// A clear ball with a rim and a glint.
    Bubble,
    /// A raindrop that points along its flight.
    Drop,
    /// A six-armed snowflake, or a speck when it is far away.
    Flake,
}

impl Sprite {
    /// Whether an emitter's `stretch` applies to it.
    pub fn can_stretch(self) -> bool {
        matches!(self, Sprite::Star | Sprite::Drop)
    }
}

/// The region in which an emitter's particles are born. Its size is the emitter's `shapeSizeM`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EmitterShape {
    /// One point, at the middle of the emitter.
    Point,
    /// Anywhere inside a ball.
    Sphere,
    /// Anywhere inside a box.
    Box,
    /// Anywhere on a level disc.
    Disc,
    /// Anywhere on the line from one corner of a box to the opposite corner.
    Line,
}

/// An acceleration in metres a second squared: a downward pull, or `[x, y, z]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Gravity {
    Down(f32),
    Along(Xyz),
}

impl Gravity {
    /// The acceleration as a vector.
    pub fn mps2(self) -> Vec3 {
        match self {
            Gravity::Down(mps2) => Vec3::NEG_Y * mps2,
            Gravity::Along(mps2) => mps2.0,
        }
    }
}

/// A light that an effect throws on the set and the characters, as an explosion does.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Flash {
    /// The colour of the light.
    pub color: Color,
    /// The light's brightness over the time that it lasts. By default it starts at 2 and dies away.
    pub energy: Option<Curve<f32>>,
    /// How far the light reaches, in metres.
    #[schemars(range(min = 0.01, max = 1000))]
    pub radius_m: f32,
    /// When the light comes on, in seconds from the start of the effect.
    #[schemars(range(min = 0, max = 3600))]
    pub start_sec: f32,
    /// How long the light lasts, in seconds. By default it lasts to the end of the effect.
    #[schemars(range(min = 0.001, max = 3600))]
    pub duration_sec: Option<f32>,
    /// The light's place, measured from the event's position, as `[x, y, z]` in metres.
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
