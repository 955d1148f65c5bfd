//! The face: an expression, a blink, a gaze and a mouth shape, combined.

use super::carriage::Carriage;
use crate::ActorState;
use crate::rig::{Expression, FACE, Lips, MouthShape};
use glam::{Vec2, Vec3};
use reelwright_spec::doc::Viseme;
use reelwright_util::math::{lerp, ramp};

#[derive(Clone, Debug)]
pub struct Face {
    pub expression: Expression,
    pub mouth: MouthShape,
    pub blink: f32,
    /// The direction that both eyes look in, in character space.
    pub gaze: Vec3,
}

pub fn expression(state: &ActorState) -> Expression {
    Expression::default()
        .plus(
            &FACE.expressions[&state.emotion_a],
            state.intensity_a * (1.0 - state.emotion_t),
        )
        .plus(
            &FACE.expressions[&state.emotion_b],
            state.intensity_b * state.emotion_t,
        )
}

impl Face {
    pub(super) fn new(
        state: &ActorState,
        mut expression: Expression,
        carriage: &Carriage,
        gaze: Vec3,
    ) -> Face {
        /// An expression opens the mouth only once it is this strong, so that a mild one keeps a clean line.
        const OPENS_FROM: f32 = 0.2;
        // A stress deepens a frown, where it would raise any other brow.
        expression.brow_lift +=
            carriage.brows * lerp(1.0, -0.4, ramp(0.0, -0.5, expression.brow_tilt));
        let mut mouth = FACE.mouths[&state.viseme];
        if state.viseme == Viseme::X && !state.speaking {
            let (gape, grit) = (
                ramp(OPENS_FROM, 1.0, expression.gape),
                ramp(OPENS_FROM, 0.7, expression.grit),
            );
            let (wide, clenched) = (FACE.mouths[&Viseme::D], FACE.mouths[&Viseme::B]);
            mouth.above = wide.above * gape + clenched.above * grit;
            mouth.below = wide.below * gape + clenched.below * grit;
            mouth.jaw = wide.jaw * gape;
            mouth.round = ramp(0.5, 0.0, expression.smile) * gape.sqrt().max(clenched.round * grit);
            mouth.teeth = if grit > gape {
                clenched.teeth
            } else {
                Vec2::new(wide.teeth.x, 0.0)
            };
            mouth.tongue = wide.tongue * f32::from(gape >= grit);
        }
        let rounded = if mouth.lips == Lips::Puckered {
            0.3
        } else {
            1.0
        };
        let stretch = if state.viseme == Viseme::X {
            expression.stretch
        } else {
            expression.stretch.max(0.0) / 2.0
        };
        mouth.half_width *= 1.0 + stretch * rounded / 2.0;
        Face {
            expression,
            mouth,
            blink: state.blink.max(carriage.lids.min(1.0)),
            gaze,
        }
    }
}
