//! Swings hair and hems behind the body, in closed form.
//!
//! Something loose is about where its root was a few frames ago, less a share of the root's move
//! before that. So it lags any motion of the root, and swings back once when that stops.

use super::sampler::Sampler;
use glam::Vec3;
use reelwright_character::acting::FILM_FRAME_SEC;
use reelwright_character::{ActorState, Pose};

/// How far the middle and the tip of loose hair lag. Hems lag as the middle does.
const LAGS_SEC: [f32; 2] = [3.0 * FILM_FRAME_SEC, 6.0 * FILM_FRAME_SEC];
/// The share of the root's motion that is left behind, and the share of that which swings back.
const LAG_SHARE: f32 = 0.55;
const SWING_BACK: f32 = 0.4;
/// The furthest that hair trails, in heads, and that a hem does, in leg lengths.
const LONGEST_HAIR_TRAIL: f32 = 0.55;
const LONGEST_HEM_TRAIL: f32 = 0.2;
/// The point of head space that loose hair hangs from. It is behind the head, so turns swing it.
const HAIR_ROOT: Vec3 = Vec3::new(0.0, 0.0, -0.6);

/// What hair and hems hang from, in the world.
#[derive(Clone, Copy)]
struct Roots {
    hair_m: Vec3,
    hips_m: Vec3,
}

impl Roots {
    fn of(state: &ActorState, pose: &Pose) -> Roots {
        let world_from_character = state.world_from_character();
        let hair_m = pose.character_from_head().transform_point3(HAIR_ROOT);
        Roots {
            hair_m: world_from_character.transform_point3(hair_m),
            hips_m: world_from_character.transform_point3(pose.hips_m()),
        }
    }
}

/// An offset that approaches a limit softly. Its height is limited apart, so that hair which
/// streams behind a runner still bobs.
fn limited_m(offset_m: Vec3, limit_m: f32) -> Vec3 {
    let softened_m = |part_m: Vec3| part_m / (1.0 + (part_m / limit_m).length_squared()).sqrt();
    softened_m(offset_m.with_y(0.0)) + softened_m(Vec3::Y * offset_m.y)
}

impl Sampler<'_> {
    /// Adds the trail of hair and hems to a state that has all else in it.
    pub(super) fn set_trail(&self, index: usize, state: &mut ActorState) {
        let figure = self.scene.actors[index].outfit.held_at(state.frame);
        if !figure.has_loose_parts() {
            return;
        }
        let now = state.anim_frame;
        let present = Roots::of(state, &Pose::solve(figure, state));
        // A jump to another place must not fling the hair.
        let roots_ago = |ago_sec: f32| {
            let frame = now
                .saturating_sub(self.frames_in(ago_sec))
                .max(self.scene.frames.start);
            if self.plan.travels[index].jumps_within(self.scene.drawing_frame(frame)..now) {
                return present;
            }
            let state = self.acted_state(index, frame);
            Roots::of(&state, &Pose::solve(figure, &state))
        };

        let [short, long] = LAGS_SEC.map(roots_ago);
        let longest = roots_ago(2.0 * LAGS_SEC[1]);
        let trail_m = |root_m: fn(Roots) -> Vec3, lagged: Roots, earlier: Roots| {
            let swing_m = (root_m(earlier) - root_m(lagged)) * SWING_BACK;
            (root_m(lagged) - root_m(present) - swing_m) * LAG_SHARE
        };
        state.hair_trail_m = [(short, long), (long, longest)].map(|(lagged, earlier)| {
            let trail_m = trail_m(|roots| roots.hair_m, lagged, earlier);
            limited_m(trail_m, LONGEST_HAIR_TRAIL * figure.head_m)
        });
        // A hem swings, but does not ride up as the hips drop.
        let hem_m = trail_m(|roots| roots.hips_m, short, long).with_y(0.0);
        state.trail_m = limited_m(hem_m, LONGEST_HEM_TRAIL * figure.leg_m);
    }
}
