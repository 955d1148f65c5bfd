//! Makes a flat drawing seem to turn a little.

use glam::{Vec2, Vec3};
use reelwright_util::math::{sin_deg, wrap_deg, yaw_deg_of};

/// Of two views, the one that shows more of the face is kept until the other is this much nearer.
const FRONT_PREFERENCE: f32 = 0.1;
/// A back is shown only from well behind, since it is the view that says least.
const BACK_PENALTY_DEG: f32 = 45.0;
const MAX_TURN_DEG: f32 = 70.0;

/// The card's right and the direction of the viewer, in character space.
#[derive(Clone, Copy)]
pub struct Viewpoint {
    pub right: Vec3,
    pub toward: Vec3,
}

impl Viewpoint {
    /// Which way something faces, from the direction of its own left. 0 is toward the viewer, and
    /// 90 is the card's right.
    pub fn yaw_deg(&self, left: Vec3, forward: Vec3) -> f32 {
        // Someone who lies on their back faces upward, and then only their left tells.
        let sine = forward.dot(self.right) - left.dot(self.toward);
        let cosine = forward.dot(self.toward) + left.dot(self.right);
        yaw_deg_of(Vec3::new(sine, 0.0, cosine))
    }
}

/// Of some views, the one to draw at a yaw, and the sine of the turn that is left to be suggested.
pub fn choose<T>(views: &[T], yaw_of: impl Fn(&T) -> f32, yaw_deg: f32) -> (&T, f32) {
    let cost = |view: &T| {
        let own_deg = yaw_of(view);
        let penalty_deg = if own_deg == 180.0 {
            BACK_PENALTY_DEG
        } else {
            0.0
        };
        wrap_deg(yaw_deg - own_deg).abs() + own_deg.abs() * FRONT_PREFERENCE + penalty_deg
    };
    let nearest = views.iter().min_by(|a, b| cost(a).total_cmp(&cost(b)));
    let view = nearest.unwrap_or(&views[0]);
    let own_deg = yaw_of(view);
    let left_deg = wrap_deg(yaw_deg - own_deg).clamp(-MAX_TURN_DEG, MAX_TURN_DEG);
    // A profile has nowhere further to turn.
    let freedom = 1.0 - sin_deg(own_deg).abs();
    let direction = if own_deg == 180.0 { -1.0 } else { 1.0 };
    (view, sin_deg(left_deg) * freedom * direction)
}

/// Slides the middle of something round toward one edge, as a turn would. The edges stay.
#[derive(Clone, Copy)]
pub struct Slide {
    pub centre_m: Vec2,
    pub half_size_m: Vec2,
    /// How far the middle moves, as shares of the half size. Under a half, nothing folds over.
    pub shift: Vec2,
}

impl Slide {
    fn place(&self, point_m: Vec2) -> Vec2 {
        ((point_m - self.centre_m) / self.half_size_m).clamp(Vec2::NEG_ONE, Vec2::ONE)
    }

    pub fn point(&self, point_m: Vec2) -> Vec2 {
        let place = self.place(point_m);
        point_m + self.shift * self.half_size_m * (Vec2::ONE - place * place)
    }

    /// How much narrower things get at a point, on the side that turns away.
    pub fn narrowing(&self, point_m: Vec2) -> f32 {
        (1.0 - 2.0 * self.shift.x * self.place(point_m).x).min(1.0)
    }
}
