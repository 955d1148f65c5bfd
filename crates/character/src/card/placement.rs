//! Stands a character's card in the world, facing one camera.
//!
//! The *card* is the billboard that the character is drawn on. *Card space* is in metres from the
//! floor under the hips, with x to the viewer's right, y up the card and z toward the camera.

use crate::art::Projection;
use crate::posed::Posed;
use glam::{Affine3A, DMat3, Quat, Vec2, Vec3};
use reelwright_draw::camera::NEAR_M;
use reelwright_draw::{Camera, ItemId};
use reelwright_util::math::{elevation_deg_of, lerp_deg, wrap_deg, yaw_deg_of};

/// Seen from more steeply than this, the card leans to face the camera and does not grow thinner.
const MAX_VIEW_ELEVATION_DEG: f32 = 35.0;
/// A camera this near the vertical through the hips is straight overhead or underneath.
const OVERHEAD_RADIUS_M: f32 = 1e-4;
/// The drawing's perspective is never that of a viewer nearer than this, in character heights.
const MIN_VIEW_DISTANCE_HEIGHTS: f32 = 0.8;
/// The furthest that a point of the pose is taken to be from the card toward the camera, as a share
/// of the way.
const MAX_TOWARD_CAMERA: f32 = 0.75;

/// One actor, as one camera sees it.
pub struct Card<'a> {
    pub(super) id: ItemId,
    pub(super) posed: Posed<'a>,
    pub(super) camera: &'a Camera,
    /// The camera that the drawing is made for, which is `camera` or very near it.
    pub(super) drawing_camera: &'a Camera,
    pub(super) projection: Projection,
    pub(super) world_from_card: Affine3A,
    /// From the card's plane to the camera.
    pub(super) distance_m: f32,
    /// The yaw in the world that the drawing seems to face.
    drawn_facing_deg: f32,
}

impl<'a> Card<'a> {
    /// Stands the card at the actor's position and turns it toward `camera`.
    pub fn new(id: ItemId, posed: Posed<'a>, camera: &'a Camera) -> Card<'a> {
        let Posed {
            figure,
            state,
            pose,
        } = posed;
        let origin_m = state.position_m + state.lift_m;
        let to_camera_m = camera.position_m - origin_m - Vec3::Y * pose.trunk.hips_m().y;

        let is_overhead = to_camera_m.with_y(0.0).length() < OVERHEAD_RADIUS_M;
        let yaw_deg = yaw_deg_of(if is_overhead { -camera.up } else { to_camera_m });
        let elevation_deg = elevation_deg_of(to_camera_m);
        let lean_deg =
            elevation_deg - elevation_deg.clamp(-MAX_VIEW_ELEVATION_DEG, MAX_VIEW_ELEVATION_DEG);
        let rotation = Quat::from_rotation_y(yaw_deg.to_radians())
            * Quat::from_rotation_x(-lean_deg.to_radians());
        let world_from_card = Affine3A::from_rotation_translation(rotation, origin_m);

        // A body that lay along the line of sight would be a blob, so it turns side-on as it lies.
        let true_view_deg = wrap_deg(state.facing_deg - yaw_deg);
        let view_deg = lerp_deg(
            true_view_deg,
            90f32.copysign(true_view_deg),
            pose.lying_weight,
        );
        let eye_m = world_from_card
            .inverse()
            .transform_point3(camera.position_m);
        let view_distance_m = eye_m.z.max(figure.height_m * MIN_VIEW_DISTANCE_HEIGHTS);

        Card {
            id,
            posed,
            camera,
            drawing_camera: camera,
            projection: Projection::new(view_deg, eye_m.y, view_distance_m, state.squash),
            world_from_card,
            distance_m: eye_m.z,
            drawn_facing_deg: yaw_deg + view_deg,
        }
    }

    /// The same card, with the drawing that another camera would see on it.
    pub(crate) fn drawn_from(self, drawing_camera: &'a Camera) -> Card<'a> {
        Card {
            drawing_camera,
            projection: Card::new(self.id, self.posed, drawing_camera).projection,
            ..self
        }
    }

    /// Takes character space to where the body seems to be, which its shadow must agree with.
    pub fn world_from_drawn(&self) -> Affine3A {
        Affine3A::from_rotation_translation(
            Quat::from_rotation_y(self.drawn_facing_deg.to_radians()),
            self.world_from_card.translation.into(),
        )
    }

    /// The point of the world that covers the same pixel as a point of the pose is drawn on, and is
    /// as far from the camera as that point.
    pub fn drawn_at_m(&self, point_m: Vec3) -> Vec3 {
        let on_card_m = self.world_point_m(self.projection.point(point_m));
        let share = self.projection.depth_m(point_m) / self.distance_m.max(NEAR_M);
        on_card_m.lerp(self.camera.position_m, share.min(MAX_TOWARD_CAMERA))
    }

    /// Where a point of the card is in the world.
    pub(super) fn world_point_m(&self, card_m: Vec2) -> Vec3 {
        self.world_from_card.transform_point3(card_m.extend(0.0))
    }

    /// The homography that takes `(x, y, 1)` on the card to `(x·w, y·w, w)` in the frame's pixels.
    pub(super) fn frame_from_card(&self) -> DMat3 {
        let column = |axis: Vec3| {
            let in_world = self.world_from_card.transform_vector3(axis);
            self.camera.project_offset(in_world.as_dvec3())
        };
        let origin = self.camera.project(self.world_from_card.translation.into());
        DMat3::from_cols(column(Vec3::X), column(Vec3::Y), origin)
    }

    pub(super) fn frame_size_px(&self) -> Vec2 {
        self.camera.centre_px() * 2.0
    }

    /// The least and greatest pixel coordinates of a rectangle on the card. That is `None` if all
    /// of it is behind the camera, and the whole frame if some of it is.
    pub(super) fn bounds_px(&self, (min_m, max_m): (Vec2, Vec2)) -> Option<(Vec2, Vec2)> {
        let corners_m = [min_m, min_m.with_x(max_m.x), max_m, min_m.with_y(max_m.y)];
        let corners_px =
            corners_m.map(|corner_m| self.camera.pixel_of(self.world_point_m(corner_m)));

        let min_px = corners_px.into_iter().flatten().reduce(Vec2::min)?;
        let max_px = corners_px.into_iter().flatten().reduce(Vec2::max)?;
        if corners_px.contains(&None) {
            Some((Vec2::ZERO, self.frame_size_px()))
        } else {
            Some((min_px, max_px))
        }
    }
}
