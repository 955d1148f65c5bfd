//! The channels of a face: its expression, the shape of its mouth, its blink and its gaze.
//!
//! A *viseme* is the mouth shape that a group of speech sounds shares. `X` is the mouth at rest.
//! A *drawer* is one way of showing a pose: a flat drawing or a 3D figure.

use super::controls::Controls;
use super::input::Input;
use crate::acting::TakeShares;
use glam::{Vec2, Vec3};
use reelwright_spec::doc::rig::{Expression, Lips, MouthShape, RigFace};
use reelwright_spec::doc::{Emotion, Viseme};
use reelwright_util::math::{lerp, ramp};

/// At this tilt of the brows a face is frowning, and a raise of the brows lowers them instead.
const FROWN_BROW_TILT: f32 = -0.5;
/// What a raise of the brows is multiplied by in a full frown.
const FROWN_BROW_SHARE: f32 = -0.4;
/// `gape` and `grit` part the lips only from this strength, so that a mild mood keeps a clean line.
const OPENS_FROM: f32 = 0.2;
/// The `grit` at which the teeth are fully bared.
const FULL_GRIT: f32 = 0.7;
/// The `smile` at which the corners of an open mouth are fully pointed.
const POINTED_SMILE: f32 = 0.5;
/// The share of an expression's `stretch` that puckered lips take.
const PUCKERED_STRETCH: f32 = 0.3;

/// A mouth counts as wide open as its lower lip falls over this range, in heads.
const WIDE_OPEN: [f32; 2] = [0.04, 0.2];
/// The shares that a full shout adds to a wide mouth's height and width, and to the jaw's drop.
const SHOUT_HEIGHT: f32 = 0.5;
const SHOUT_WIDTH: f32 = 0.3;
const SHOUT_JAW: f32 = 0.7;
/// The share of a wide mouth's height that is lost between the accents of speech.
const UNACCENTED_LOSS: f32 = 0.28;
/// The share of a squared mouth's opening that each row of teeth fills at least.
const SQUARE_TEETH: f32 = 0.2;
/// No face is wide enough for a mouth with more than this half width, in heads.
const MAX_HALF_WIDTH: f32 = 0.22;

/// What a face is doing. A drawer shows those channels that its artwork can.
#[derive(Clone, Debug)]
pub struct Face {
    /// The brows, the lids, the cheeks and the corners of the mouth.
    pub expression: Expression,
    /// The viseme, for a drawer that has a picture or a morph target for each.
    pub viseme: Viseme,
    /// The viseme's measurements as the expression changes them, for a drawer that builds a mouth.
    pub mouth: MouthShape,
    /// 0 is open, and 1 is shut.
    pub blink: f32,
    /// What the size of the eyes is multiplied by.
    pub eye_scale: f32,
    /// The unit vector along which both eyes look, in character space.
    pub gaze: Vec3,
}

impl Face {
    /// Combines `expression` with the state's viseme and blink, and the controls' brows and lids.
    pub(super) fn new(
        input: &Input,
        mut expression: Expression,
        controls: &Controls,
        gaze: Vec3,
    ) -> Face {
        let state = input.state;
        let rig = &input.figure.rig.face;

        let is_neutral = state.emotion_b == Emotion::Neutral || state.intensity_b == 0.0;
        let was_neutral = state.emotion_a == Emotion::Neutral || state.intensity_a == 0.0;
        let neutral_share = lerp(
            f32::from(was_neutral),
            f32::from(is_neutral),
            state.emotion_t,
        );
        expression = expression.plus(&controls.expression, neutral_share);

        let frown = ramp(0.0, FROWN_BROW_TILT, expression.brow_tilt);
        expression.brow_lift += controls.brows * lerp(1.0, FROWN_BROW_SHARE, frown);

        let mut mouth = if state.viseme == Viseme::X && !state.speaking {
            silent_mouth(rig, &expression)
        } else {
            rig.mouths[&state.viseme]
        };
        mouth.half_width *= width_scale(state.viseme, mouth.lips, &expression);
        mouth.half_width *= input.figure.head.mouth_width;
        shape_by_feeling(&mut mouth, &expression, state.acting.unaccented);

        let take = TakeShares::of(&state.acting);

        Face {
            expression,
            viseme: state.viseme,
            mouth,
            blink: state.blink.max(controls.lids.min(1.0)),
            eye_scale: 1.0 + input.figure.rig.acting.take.eye_growth * take.stretch.max(0.0),
            gaze,
        }
    }
}

/// Enlarges a wide mouth for a shout, lessens it between accents, and bares its teeth in anger.
fn shape_by_feeling(mouth: &mut MouthShape, expression: &Expression, unaccented: f32) {
    let wide = ramp(WIDE_OPEN[0], WIDE_OPEN[1], mouth.below);
    let shout = expression.shout * wide;
    let loudness = 1.0 - UNACCENTED_LOSS * unaccented * wide;
    mouth.below *= (1.0 + SHOUT_HEIGHT * shout) * loudness;
    mouth.jaw *= (1.0 + SHOUT_JAW * shout) * loudness;
    mouth.half_width = (mouth.half_width * (1.0 + SHOUT_WIDTH * shout)).min(MAX_HALF_WIDTH);
    if mouth.lips == Lips::Loose {
        mouth.teeth = (mouth.teeth).max(Vec2::splat(SQUARE_TEETH * expression.square));
    }
}

/// The blend of the state's two emotions.
pub fn expression(input: &Input) -> Expression {
    let state = input.state;
    let expressions = &input.figure.rig.face.expressions;
    let weight_a = state.intensity_a * (1.0 - state.emotion_t);
    let weight_b = state.intensity_b * state.emotion_t;

    Expression::default()
        .plus(&expressions[&state.emotion_a], weight_a)
        .plus(&expressions[&state.emotion_b], weight_b)
}

/// The mouth of someone who is not speaking. The expression may open it toward the wide viseme `D`,
/// or bare its teeth as in the viseme `B`.
fn silent_mouth(rig: &RigFace, expression: &Expression) -> MouthShape {
    let gape = ramp(OPENS_FROM, 1.0, expression.gape);
    let grit = ramp(OPENS_FROM, FULL_GRIT, expression.grit);
    let wide = &rig.mouths[&Viseme::D];
    let clenched = &rig.mouths[&Viseme::B];

    let roundness = gape.sqrt().max(clenched.round * grit);
    let upper_teeth_only = Vec2::new(wide.teeth.x, 0.0);
    MouthShape {
        above: wide.above * gape + clenched.above * grit,
        below: wide.below * gape + clenched.below * grit,
        jaw: wide.jaw * gape,
        round: ramp(POINTED_SMILE, 0.0, expression.smile) * roundness,
        teeth: if grit > gape {
            clenched.teeth
        } else {
            upper_teeth_only
        },
        tongue: wide.tongue * f32::from(gape >= grit),
        ..rig.mouths[&Viseme::X]
    }
}

/// What the expression multiplies the width of the mouth by.
fn width_scale(viseme: Viseme, lips: Lips, expression: &Expression) -> f32 {
    // A spoken shape must stay legible, so it is widened by half as much, and never narrowed.
    let stretch = match viseme {
        Viseme::X => expression.stretch,
        _ => expression.stretch.max(0.0) / 2.0,
    };
    let share = match lips {
        Lips::Puckered => PUCKERED_STRETCH,
        _ => 1.0,
    };
    1.0 + stretch * share / 2.0
}
