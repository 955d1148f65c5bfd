//! The pictures of a `set_views` job: each set from several angles, with nobody on it.

use crate::pass_chain::PassChain;
use crate::player::Player;
use glam::Vec3;
use reelwright_draw::{Camera, Frame};
use reelwright_motion::scene::Set;
use reelwright_stage::{Moves, Placing, room_m};
use reelwright_util::SizePx;
use reelwright_util::math::heading;

/// A room is seen through a wide lens from inside it, and any other set from outside.
const INSIDE_LENS_MM: f32 = 17.0;
const OUTSIDE_LENS_MM: f32 = 35.0;
const PLAN_LENS_MM: f32 = 70.0;

const EYE_HEIGHT_M: f32 = 1.7;
/// As fractions of half a room's height: the highest that the camera goes above the room's middle,
/// and how far below the camera it aims.
const HIGHEST_EYE_FRACTION: f32 = 0.5;
const AIM_DROP_FRACTION: f32 = 0.15;
/// The way from a room's middle to its wall is cut into steps, and the camera stays short of the
/// wall.
const WALL_STEPS: f32 = 20.0;
const FURTHEST_STEP: u32 = 18;
/// This fraction of the way from the camera to its aim must be clear.
const CLEAR_FRACTION: f32 = 0.4;

const OUTSIDE_ELEVATION_DEG: f32 = 16.0;
/// From outside, the set fills this fraction of the picture.
const FILL_FRACTION: f32 = 0.94;
const MIN_DISTANCE_M: f32 = 0.1;

/// Where a set is seen from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Angle {
    Front,
    Left,
    Right,
    Reverse,
    /// From straight above.
    Plan,
}

impl Angle {
    pub const ALL: [Angle; 5] = [
        Angle::Front,
        Angle::Left,
        Angle::Right,
        Angle::Reverse,
        Angle::Plan,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Angle::Front => "front",
            Angle::Left => "left",
            Angle::Right => "right",
            Angle::Reverse => "reverse",
            Angle::Plan => "plan",
        }
    }

    /// The bearing of the camera from the middle of the set.
    fn yaw_deg(self) -> f32 {
        match self {
            Angle::Front | Angle::Plan => 0.0,
            Angle::Left => -50.0,
            Angle::Right => 50.0,
            Angle::Reverse => 180.0,
        }
    }
}

impl Player {
    /// `preset` is an index into the set's lighting presets.
    pub(super) fn set_view(&self, set: &Set, preset: usize, angle: Angle) -> Frame {
        let show = self.show();
        let size = show.output.size();
        let placing = set.layout(&show.cache).place(&Moves::new());
        let camera = match room_m(&set.description, &placing) {
            Some(room_m) if angle != Angle::Plan => inside_camera(room_m, &placing, angle, size),
            room_m => {
                let bounds_m = room_m
                    .or(placing.bounds_without_ground_m())
                    .unwrap_or((-Vec3::ONE, Vec3::ONE));
                outside_camera(bounds_m, angle, size)
            }
        };

        let mut label = vec![set.id(), angle.name()];
        label.extend(
            set.description
                .lighting
                .get(preset)
                .map(|preset| preset.id.as_str()),
        );
        let mut chain = PassChain::new(self.draw_empty_set(set, preset, camera), size);
        chain.add_finish(show, 0);
        chain.add_label(&label.join("  ·  "));
        chain.into_frame()
    }
}

/// The camera backs toward a wall as far as it can with a clear view of the room's middle.
fn inside_camera(
    (min_m, max_m): (Vec3, Vec3),
    placing: &Placing,
    angle: Angle,
    size: SizePx,
) -> Camera {
    /// Stops a division by zero when the camera backs along an axis.
    const MIN_COMPONENT: f32 = 1e-3;
    let middle_m = min_m.midpoint(max_m);
    let half_m = (max_m - min_m) / 2.0;
    let eye_m =
        middle_m.with_y((min_m.y + EYE_HEIGHT_M).min(middle_m.y + half_m.y * HIGHEST_EYE_FRACTION));
    let aim_m = middle_m.with_y(eye_m.y - half_m.y * AIM_DROP_FRACTION);

    let back = heading(angle.yaw_deg(), 0.0);
    let to_walls_m = half_m / back.abs().max(Vec3::splat(MIN_COMPONENT));
    let to_wall_m = back * to_walls_m.x.min(to_walls_m.z);
    let is_clear = |&place_m: &Vec3| {
        placing.around(place_m).is_none()
            && placing
                .obstruction(place_m, place_m.lerp(aim_m, CLEAR_FRACTION))
                .is_none()
    };
    let mut places_m = (1..=FURTHEST_STEP)
        .rev()
        .map(|step| eye_m + to_wall_m * step as f32 / WALL_STEPS);
    let furthest_m = eye_m + to_wall_m * (FURTHEST_STEP as f32 / WALL_STEPS);
    Camera::looking_at(
        places_m.find(is_clear).unwrap_or(furthest_m),
        aim_m,
        0.0,
        INSIDE_LENS_MM,
        size,
    )
}

/// The camera backs away until every corner of a box is in the picture.
fn outside_camera((min_m, max_m): (Vec3, Vec3), angle: Angle, size: SizePx) -> Camera {
    let (back, lens_mm) = match angle {
        Angle::Plan => (Vec3::Y, PLAN_LENS_MM),
        _ => (
            heading(angle.yaw_deg(), OUTSIDE_ELEVATION_DEG),
            OUTSIDE_LENS_MM,
        ),
    };
    let at_origin = Camera::looking_at(back, Vec3::ZERO, 0.0, lens_mm, size);
    let edge_slopes = at_origin.centre_px() / at_origin.focal_px * FILL_FRACTION;

    let half_m = (max_m - min_m) / 2.0;
    let mut distance_m = MIN_DISTANCE_M;
    for corner in 0..8 {
        let signs = [1, 2, 4].map(|axis_bit| if corner & axis_bit == 0 { -1.0 } else { 1.0 });
        let corner_m = half_m * Vec3::from(signs);
        let depth_for_width_m = corner_m.dot(at_origin.right).abs() / edge_slopes.x;
        let depth_for_height_m = corner_m.dot(at_origin.up).abs() / edge_slopes.y;
        distance_m = distance_m.max(corner_m.dot(back) + depth_for_width_m.max(depth_for_height_m));
    }
    let middle_m = min_m.midpoint(max_m);
    Camera::looking_at(middle_m + back * distance_m, middle_m, 0.0, lens_mm, size)
}
