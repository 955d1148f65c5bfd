//! Shows visemes, blinks and moods with a model's morph targets, or with its VRM expressions.

use std::collections::BTreeMap;

use crate::names::Name;
use crate::posed::Posed;
use glam::{Affine2, Mat2, Vec3};
use reelwright_formats::model::rigged::{Expression, Override, RiggedModel};
use reelwright_spec::doc::{Emotion, Viseme};

/// An expression that is either on or off is on above this weight, as VRM says.
const BINARY_THRESHOLD: f32 = 0.5;
/// How much of a mood stays while the mouth speaks. Moods often open the mouth themselves.
const MOOD_WHILE_SPEAKING: f32 = 0.6;
/// What a missing vowel is shown with, as a share of `aa`.
const AA_FOR_OTHER_VOWELS: f32 = 0.5;
/// The weight of a look shape for each unit of the sine of the gaze's angle.
const LOOK_GAIN: f32 = 1.5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Vowel,
    Blink,
    Mood,
    Look,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Aa,
    Ih,
    Ou,
    Ee,
    Oh,
    Blink,
    Happy,
    Angry,
    Sad,
    Relaxed,
    Surprised,
    LookUp,
    LookDown,
    LookLeft,
    LookRight,
}

/// Each shape's name in VRM, and the names that morph targets have for it, best first.
const SHAPES: [(Shape, Kind, &str, &[&str]); 15] = [
    (
        Shape::Aa,
        Kind::Vowel,
        "aa",
        &["aa", "a", "ah", "jawopen", "open"],
    ),
    (Shape::Ih, Kind::Vowel, "ih", &["ih", "i"]),
    (Shape::Ou, Kind::Vowel, "ou", &["ou", "u", "oo", "pucker"]),
    (Shape::Ee, Kind::Vowel, "ee", &["ee", "e"]),
    (Shape::Oh, Kind::Vowel, "oh", &["oh", "o", "funnel"]),
    (
        Shape::Blink,
        Kind::Blink,
        "blink",
        &["blink", "eyeblink", "eyesclosed", "eyeclose"],
    ),
    (
        Shape::Happy,
        Kind::Mood,
        "happy",
        &["happy", "joy", "smile"],
    ),
    (
        Shape::Angry,
        Kind::Mood,
        "angry",
        &["angry", "anger", "browdown"],
    ),
    (Shape::Sad, Kind::Mood, "sad", &["sad", "sorrow", "frown"]),
    (Shape::Relaxed, Kind::Mood, "relaxed", &["relaxed", "fun"]),
    (
        Shape::Surprised,
        Kind::Mood,
        "surprised",
        &["surprised", "surprise", "eyewide"],
    ),
    (Shape::LookUp, Kind::Look, "lookUp", &[]),
    (Shape::LookDown, Kind::Look, "lookDown", &[]),
    (Shape::LookLeft, Kind::Look, "lookLeft", &[]),
    (Shape::LookRight, Kind::Look, "lookRight", &[]),
];
/// What the families of names put before the name of a shape.
const PREFIXES: [&str; 7] = ["", "viseme", "vrcv", "fclmth", "fclall", "fcl", "mouth"];

pub struct Found {
    shape: Shape,
    pub kind: Kind,
    pub name: &'static str,
    expression: Expression,
}

pub struct FaceShapes {
    pub found: Vec<Found>,
}

impl FaceShapes {
    pub fn find(model: &RiggedModel) -> FaceShapes {
        let names = Vec::from_iter(model.morphs.iter().map(|morph| {
            // Maya puts the name of the deformer first.
            let own = morph
                .name
                .strip_prefix("blendShape")
                .and_then(|it| it.split_once('.'));
            Name::new(own.map_or(&morph.name, |(_, own)| own))
        }));
        let found = SHAPES.into_iter().filter_map(|(shape, kind, name, stems)| {
            let of_vrm = || in_vrm(model, name);
            let expression = of_vrm().or_else(|| stems.iter().find_map(|it| named(&names, it)))?;
            Some(Found {
                shape,
                kind,
                name,
                expression,
            })
        });
        FaceShapes {
            found: found.collect(),
        }
    }

    fn has(&self, shape: Shape) -> bool {
        self.found.iter().any(|found| found.shape == shape)
    }

    pub fn can_speak(&self) -> bool {
        self.found.iter().any(|found| found.kind == Kind::Vowel)
    }

    /// Adds to the weight of each morph target. Returns how each material's texture is moved.
    pub fn apply(&self, posed: Posed, morph_weights: &mut [f32]) -> BTreeMap<usize, Affine2> {
        let wanted = self.wanted(posed);
        let weight_of = |found: &Found| {
            let own = wanted.iter().filter(|(shape, _)| *shape == found.shape);
            let weight = own.map(|(_, weight)| weight).sum::<f32>().clamp(0.0, 1.0);
            match found.expression.is_binary {
                true => f32::from(weight > BINARY_THRESHOLD),
                false => weight,
            }
        };
        let is_speaking = posed.state.speaking && self.can_speak();
        let mut textures = BTreeMap::new();
        for found in &self.found {
            let overridden = |other: &Found| match found.kind {
                Kind::Blink => overriding(other.expression.on_blink, weight_of(other)),
                Kind::Vowel | Kind::Mood | Kind::Look => 0.0,
            };
            let mut weight =
                weight_of(found) * (1.0 - self.found.iter().map(overridden).sum::<f32>()).max(0.0);
            // VRM lets a mood silence the mouth. An actor's line comes first, so the mood gives
            // way.
            if found.kind == Kind::Mood && is_speaking {
                weight *= match found.expression.on_mouth {
                    Override::None => MOOD_WHILE_SPEAKING,
                    Override::Block | Override::Blend => 0.0,
                };
            }
            if found.expression.is_binary {
                weight = f32::from(weight > BINARY_THRESHOLD);
            }
            for (morph, share) in &found.expression.morphs {
                morph_weights[*morph] += share * weight;
            }
            for (material, moved) in &found.expression.textures {
                let sum = textures.entry(*material).or_insert(Affine2::IDENTITY);
                sum.matrix2 += (moved.matrix2 - Mat2::IDENTITY) * weight;
                sum.translation += moved.translation * weight;
            }
        }
        textures
    }

    fn wanted(&self, posed: Posed) -> Vec<(Shape, f32)> {
        let Posed { state, pose, .. } = posed;
        let gaze = pose
            .head
            .inverse()
            .transform_vector3(pose.face.gaze)
            .normalize_or(Vec3::Z);
        let mut wanted = vec![
            (Shape::Blink, pose.face.blink),
            (Shape::LookUp, gaze.y * LOOK_GAIN),
            (Shape::LookDown, -gaze.y * LOOK_GAIN),
            (Shape::LookLeft, gaze.x * LOOK_GAIN),
            (Shape::LookRight, -gaze.x * LOOK_GAIN),
        ];
        wanted.extend(
            vowel(pose.face.viseme).map(|(shape, weight)| match self.has(shape) {
                true => (shape, weight),
                false => (Shape::Aa, weight * AA_FOR_OTHER_VOWELS),
            }),
        );
        let emotions = [
            (state.emotion_a, state.intensity_a * (1.0 - state.emotion_t)),
            (state.emotion_b, state.intensity_b * state.emotion_t),
        ];
        for (emotion, amount) in emotions {
            let mut choices = moods(emotion).iter();
            let found = choices.find(|(shape, _)| self.has(*shape));
            wanted.extend(found.map(|(shape, share)| (*shape, share * amount)));
        }
        wanted
    }
}

/// How much an expression at some weight takes from one that it overrides.
fn overriding(manner: Override, weight: f32) -> f32 {
    match manner {
        Override::None => 0.0,
        Override::Block => f32::from(weight > 0.0),
        Override::Blend => weight,
    }
}

fn in_vrm(model: &RiggedModel, name: &str) -> Option<Expression> {
    let expressions = &model.vrm.as_ref()?.expressions;
    let does_something = |it: &&Expression| !it.morphs.is_empty() || !it.textures.is_empty();
    let get = |name: &str| expressions.get(name).filter(does_something).cloned();
    get(name).or_else(|| {
        let mut both = get(&format!("{name}Left"))?;
        let right = get(&format!("{name}Right"))?;
        both.morphs.extend(right.morphs);
        both.textures.extend(right.textures);
        Some(both)
    })
}

/// The morph targets of one name: that for both sides, or else one for each.
fn named(names: &[Name], stem: &str) -> Option<Expression> {
    let is_named = |name: &Name| {
        PREFIXES
            .iter()
            .any(|it| name.stem.strip_prefix(it) == Some(stem))
    };
    let matching = names.iter().enumerate().filter(|(_, name)| is_named(name));
    let is_sided = matching.clone().all(|(_, name)| name.side.is_some());
    let chosen = matching.filter(|(_, name)| name.side.is_some() == is_sided);
    let morphs = Vec::from_iter(chosen.map(|(morph, _)| (morph, 1.0)));
    (!morphs.is_empty()).then(|| Expression {
        morphs,
        textures: Vec::new(),
        is_binary: false,
        on_blink: Override::None,
        on_mouth: Override::None,
    })
}

fn vowel(viseme: Viseme) -> Option<(Shape, f32)> {
    match viseme {
        Viseme::X | Viseme::A => None,
        Viseme::B => Some((Shape::Ih, 0.8)),
        Viseme::C => Some((Shape::Ee, 1.0)),
        Viseme::D => Some((Shape::Aa, 1.0)),
        Viseme::E => Some((Shape::Oh, 1.0)),
        Viseme::F => Some((Shape::Ou, 1.0)),
        Viseme::G => Some((Shape::Ih, 0.3)),
        Viseme::H => Some((Shape::Aa, 0.55)),
    }
}

/// The shapes that can stand for an emotion, best first, each with its weight.
fn moods(emotion: Emotion) -> &'static [(Shape, f32)] {
    match emotion {
        Emotion::Neutral => &[],
        Emotion::Happy => &[(Shape::Happy, 0.9), (Shape::Relaxed, 1.0)],
        Emotion::Laughing => &[(Shape::Happy, 1.0), (Shape::Relaxed, 1.0)],
        Emotion::Smug => &[(Shape::Relaxed, 1.0), (Shape::Happy, 0.4)],
        Emotion::Sad => &[(Shape::Sad, 1.0)],
        Emotion::Worried | Emotion::Embarrassed => &[(Shape::Sad, 0.6)],
        Emotion::Tired => &[(Shape::Sad, 0.4)],
        Emotion::Angry => &[(Shape::Angry, 1.0)],
        Emotion::Disgusted | Emotion::Determined => &[(Shape::Angry, 0.6)],
        Emotion::Skeptical => &[(Shape::Angry, 0.3)],
        Emotion::Surprised => &[(Shape::Surprised, 1.0)],
        Emotion::Afraid => &[(Shape::Surprised, 0.7), (Shape::Sad, 0.7)],
    }
}
