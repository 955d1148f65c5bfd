//! The geometry of one eye: its socket, and where an expression puts its lids.
//!
//! *Eye space* is measured in the eye's own radii from its middle. `across` runs from -1 at the
//! nose to 1 at the temple, and a height runs from -1 at the bottom to 1 at the top. Each edge of
//! the eye is a function from `across` to a height.

use super::curve::{crowded_at_ends, steps};
use super::face::FaceLayout;
use super::span::Span;
use crate::pose::Side;
use glam::Vec2;
use reelwright_spec::doc::rig::{Expression, EyeShape};
use reelwright_util::math::lerp;

/// How far the upper lid closes as the eye looks straight down.
const LID_FOLLOWS_GAZE: f32 = 0.35;
/// The share that an eye's radii grow by when it is stretched wide open.
const WIDE_EYED_GROWTH: Vec2 = Vec2::new(0.06, 0.2);

/// However large eyes grow, the middle of each stays this many radii from the middle of the face.
const MIN_SPACING: f32 = 1.12;

/// How far a full squint raises the middle of the lower lid, and how far out the rise reaches.
const LOWER_LID_RISE: f32 = 1.1;
const LOWER_LID_REACH: f32 = 1.1;

/// The height of the upper lid, from shut to open.
const UPPER_LID_HEIGHT: Span = Span::new(-0.3, 1.0);
/// How far its middle is above its corners, over the same range.
const UPPER_LID_ARCH: Span = Span::new(-0.28, 0.2);
/// The arch leaves the lid's height as it is where the square of `across` is this.
const UPPER_LID_PIVOT: f32 = 0.6;
/// The slope of a fully tilted lid.
const TILT_SLOPE: f32 = 0.5;
/// The tilt fades in over this much opening, so that lids meet level.
const TILT_FADE_IN: Span = Span::new(0.0, 0.4);
/// Over this range of tilt, a frown brings the top of the lid down to its edge.
const FROWN_TILT: Span = Span::new(0.0, -0.7);

/// An eye counts as shut when its lids are closer than this, or its upper lid is further down.
const MIN_GAP: f32 = 0.2;
const MAX_CLOSURE: f32 = 0.92;
/// The height of a shut eye's line, as a share of the height at which lids meet.
const SHUT_LINE_HEIGHT: f32 = 0.6;
/// The arch of that line. It hangs down at rest, and arches up over this range of squint.
const SHUT_LINE_ARCH: Span = Span::new(-0.45, 0.55);
const SHUT_LINE_SQUINT: Span = Span::new(0.35, 0.7);
/// As [`UPPER_LID_PIVOT`], for that line.
const SHUT_LINE_PIVOT: f32 = 0.7;

/// One eye, with its lids posed.
pub struct Eye<'a> {
    pub shape: &'a EyeShape,
    pub expression: &'a Expression,
    pub side: Side,
    /// In heads.
    pub radii: Vec2,
    /// How far the upper lid is down, from 0 to 1.
    pub closure: f32,
    /// The height of its middle on the face, in heads.
    eye_line: f32,
}

impl<'a> Eye<'a> {
    /// Poses the lids from the expression, the gaze and the blink.
    pub fn new(face: &FaceLayout<'a>, side: Side) -> Eye<'a> {
        let shape = face.eye_shape();
        let channels = &face.pose.face;
        let expression = &channels.expression;

        // A drooping lid covers a share of the opening that the eye's shape leaves.
        let lid_travel = if expression.lid > 0.0 {
            1.0 - shape.lid
        } else {
            1.0
        };
        let gaze = face.pose.head.inverse().transform_vector3(channels.gaze);
        let looking_down = (-gaze.normalize().y).max(0.0);
        let closure = shape.lid + expression.lid * lid_travel + looking_down * LID_FOLLOWS_GAZE;

        let widening = (-expression.lid).max(0.0);
        Eye {
            shape,
            expression,
            side,
            radii: shape.radii * (1.0 + WIDE_EYED_GROWTH * widening) * channels.eye_scale,
            closure: lerp(closure.clamp(0.0, 1.0), 1.0, channels.blink),
            eye_line: face.rig().eye_line,
        }
    }

    /// Takes a point of eye space to the flat face.
    pub fn on_face(&self, point: Vec2) -> Vec2 {
        let offset = point * self.radii;
        Vec2::new(
            (self.shape.apart.max(self.radii.x * MIN_SPACING) + offset.x) * self.side.sign(),
            self.eye_line + offset.y + offset.x * self.shape.slant,
        )
    }

    /// An edge as a polyline on the flat face, from the nose to the temple.
    pub fn trace(&self, segments: usize, height: impl Fn(f32) -> f32) -> Vec<Vec2> {
        steps(segments)
            .map(crowded_at_ends)
            .map(|across| self.on_face(Vec2::new(across, height(across))))
            .collect()
    }

    /// The top of the socket: a blend of a semicircle and a parabola. The bottom mirrors the top.
    fn socket(&self, across: f32) -> f32 {
        let parabola = (1.0 - across * across).max(0.0);
        lerp(parabola.sqrt(), parabola, self.shape.pointed)
    }

    /// The edge of the lower lid. A raised cheek pushes it into an arch.
    pub fn lower_lid(&self, across: f32) -> f32 {
        let squint = self.expression.squint.clamp(0.0, 1.0);
        let out = across / LOWER_LID_REACH;
        let socket = self.socket(across);
        // The rise shrinks with the socket, so the lid curves into each corner with no kink.
        (LOWER_LID_RISE * squint * (1.0 - out * out) * socket.sqrt() - socket).min(socket)
    }

    /// The edge of the upper lid.
    pub fn upper_lid(&self, across: f32) -> f32 {
        let open = 1.0 - self.closure;
        let arch = UPPER_LID_ARCH.lerp(open) * (UPPER_LID_PIVOT - across * across);
        let tilt = self.expression.lid_tilt * across * TILT_SLOPE * TILT_FADE_IN.ramp(open);
        let height = UPPER_LID_HEIGHT.lerp(open) + arch - tilt;
        height.clamp(self.lower_lid(across), self.socket(across))
    }

    /// The crease at the top of the upper lid.
    pub fn crease(&self, across: f32) -> f32 {
        let frown = FROWN_TILT.ramp(self.expression.lid_tilt);
        lerp(self.socket(across), self.upper_lid(across), frown)
    }

    pub fn is_shut(&self) -> bool {
        self.upper_lid(0.0) - self.lower_lid(0.0) < MIN_GAP || self.closure > MAX_CLOSURE
    }

    /// The one line that a shut eye is drawn as.
    pub fn shut_line(&self, across: f32) -> f32 {
        let arch = SHUT_LINE_ARCH.lerp(SHUT_LINE_SQUINT.ramp(self.expression.squint));
        UPPER_LID_HEIGHT.from * SHUT_LINE_HEIGHT + arch * (SHUT_LINE_PIVOT - across * across)
    }
}

/// The sides whose eye and brow are drawn. An eye that has turned most of the way out of sight
/// would only be a smudge on the contour.
pub fn sides_in_sight(face: &FaceLayout) -> impl Iterator<Item = Side> {
    const HIDDEN_FROM_DEG: f32 = 88.0;
    Side::BOTH.into_iter().filter(|side| {
        let middle = Vec2::new(face.eye_shape().apart * side.sign(), face.rig().eye_line);
        face.skull.angle_from_view_deg(face.place(middle)).abs() < HIDDEN_FROM_DEG
    })
}
