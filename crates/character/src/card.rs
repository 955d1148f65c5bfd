//! Puts a drawing on the stage: an offscreen target the size of what shows of it, and a billboard that reads it.

use crate::art::{self, Drawing, Lens, Lighting, Sitter};
use crate::performer::{Posed, Shown};
use crate::{ActorState, Figure, Pose, Side};
use glam::{Affine3A, DMat3, IVec2, Mat3, Quat, Vec2, Vec3};
use reelwright_draw::art::{Art, Group};
use reelwright_draw::camera::NEAR_M;
use reelwright_draw::frame::Placement;
use reelwright_draw::{
    Camera, Depth, Item, ItemId, Lights, Material, MeshBuilder, Pass, TargetName,
};
use reelwright_spec::doc::Posture;
use reelwright_style::Look;
use reelwright_util::SizePx;
use reelwright_util::math::{elevation_deg_of, lerp_deg, wrap_deg, yaw_deg_of};
use std::sync::Arc;

/// A card is tested against the set as if it stood this much nearer, so that a chair behind does not slice it.
const DEPTH_BIAS_M: f32 = 0.25;
/// A figure shown smaller than this is drawn this tall and averaged down.
const LEAST_HEIGHT_PX: f32 = 64.0;
const MOST_TEXELS_PER_PX: f32 = 16.0;
/// A card larger than this is drawn in several targets.
const MOST_SIDE_PX: i32 = 4096;
/// Seen from more steeply than this, the card leans to face the camera rather than growing thin.
const STEEPEST_DEG: f32 = 35.0;
/// The floor of the card is held this far above the set's.
const APRON_LIFT_M: f32 = 0.012;

/// One actor, as one camera sees it.
pub struct Card<'a> {
    id: ItemId,
    figure: &'a Figure,
    state: &'a ActorState,
    pose: &'a Pose,
    camera: &'a Camera,
    lens: Lens,
    world_from_card: Affine3A,
    /// From the camera, square to the card.
    distance_m: f32,
    drawn_facing_deg: f32,
}

impl<'a> Card<'a> {
    pub fn new(
        id: ItemId,
        Posed {
            figure,
            state,
            pose,
        }: Posed<'a>,
        camera: &'a Camera,
    ) -> Card<'a> {
        let origin_m = state.position_m + state.lift_m;
        let middle_m = Vec3::Y * pose.trunk.hips_m().y;
        let to_camera_m = camera.position_m - origin_m - middle_m;
        let overhead = to_camera_m.with_y(0.0).length() < 1e-4;
        let bearing_deg = yaw_deg_of(if overhead { -camera.up } else { to_camera_m });
        let elevation_deg = elevation_deg_of(to_camera_m);
        let lean_deg = elevation_deg - elevation_deg.clamp(-STEEPEST_DEG, STEEPEST_DEG);
        let turn = Quat::from_rotation_y(bearing_deg.to_radians())
            * Quat::from_rotation_x(-lean_deg.to_radians());
        let world_from_card = Affine3A::from_rotation_translation(turn, origin_m);
        let eye_m = world_from_card
            .inverse()
            .transform_point3(camera.position_m);
        // A body that lies along the line of sight would be a blob, so the view turns to the side as it lies down.
        let view_deg = wrap_deg(state.facing_deg - bearing_deg);
        let view_deg = lerp_deg(view_deg, 90f32.copysign(view_deg), pose.lying);
        let lens = Lens::new(
            view_deg,
            eye_m.y,
            eye_m.z.max(figure.height_m * 0.8),
            state.squash,
        );
        Card {
            id,
            figure,
            state,
            pose,
            camera,
            lens,
            world_from_card,
            distance_m: eye_m.z,
            drawn_facing_deg: bearing_deg + view_deg,
        }
    }

    /// Where the body seems to be, which is what its shadow must agree with.
    pub fn world_from_drawn(&self) -> Affine3A {
        Affine3A::from_rotation_translation(
            Quat::from_rotation_y(self.drawn_facing_deg.to_radians()),
            self.world_from_card.translation.into(),
        )
    }

    /// The point of the world that is drawn where a point of the pose is, and is as far from the camera.
    pub fn drawn_at_m(&self, point_m: Vec3) -> Vec3 {
        let on_card_m = self
            .world_from_card
            .transform_point3(self.lens.point(point_m).extend(0.0));
        on_card_m.lerp(
            self.camera.position_m,
            (self.lens.depth_m(point_m) / self.distance_m.max(NEAR_M)).min(0.75),
        )
    }

    pub fn show(&self, look: &Look, lights: &Lights) -> Shown {
        let (figure, camera) = (self.figure, self.camera);
        let middle_m = self
            .world_from_card
            .transform_point3(Vec3::Y * self.pose.trunk.hips_m().y);

        let margin_px = look.character_line_px + look.boil_px;
        if !self.state.visible
            || self.distance_m < NEAR_M
            || !camera.may_show_ball(middle_m, figure.height_m * 1.2, margin_px)
        {
            return Shown::default();
        }
        let head_m = self
            .world_from_card
            .transform_point3(self.lens.point(self.pose.eye_m()).extend(0.0));
        let px_per_m = camera.focal_px
            / (head_m - camera.position_m)
                .dot(camera.forward)
                .max(figure.head_m);
        let texels = (LEAST_HEIGHT_PX / (px_per_m * figure.height_m))
            .ceil()
            .clamp(1.0, MOST_TEXELS_PER_PX);
        let mut look = *look;
        (look.character_line_px, look.boil_px) =
            (look.character_line_px * texels, look.boil_px * texels);
        // The camera's own axes, not the card's, so that the shadow side holds as an actor crosses the frame.
        let seen = |toward: Vec3| {
            Vec3::new(
                toward.dot(camera.right),
                toward.dot(camera.up),
                -toward.dot(camera.forward),
            )
        };
        let lighting = Lighting {
            tones: look.tones(lights, middle_m),
            toward_key: seen(lights.key.toward),
            toward_rim: seen(lights.rim.toward),
        };
        let sitter = Sitter {
            figure,
            state: self.state,
            pose: self.pose,
            look: &look,
            lens: self.lens,
        };
        let Drawing {
            mut root,
            bounds_m,
            mut near_hands,
        } = art::draw(self.id, &sitter, lighting, px_per_m * texels);
        if look.cel.haze_per_m > 0.0 {
            let hazed = |color| look.hazed(color, middle_m.distance(camera.position_m));
            near_hands
                .iter_mut()
                .flatten()
                .chain([&mut root])
                .for_each(|group| group.recolor(&hazed));
        }

        let pull = self.distance_m / (self.distance_m - DEPTH_BIAS_M).max(self.distance_m / 2.0);
        let mut shown = Shown {
            bounds_px: self.bounds_px(bounds_m),
            ..Shown::default()
        };
        self.hang(
            Arc::new(root),
            self.id,
            bounds_m,
            (px_per_m, texels),
            pull,
            &mut shown,
        );
        for (side, hand) in Side::BOTH.into_iter().zip(near_hands) {
            let held = self
                .state
                .holds
                .iter()
                .find(|hold| hold.carried && side.is_in(hold.hand));
            let (Some(hand), Some(held)) = (hand, held) else {
                continue;
            };
            let palm_m = self.pose.arms[side as usize].palm_m;
            let range_m = |ahead_m: f32| (self.distance_m - ahead_m).max(self.distance_m / 4.0);
            let clear_m = self
                .lens
                .depth_m(palm_m)
                .max(DEPTH_BIAS_M + held.half_width_m * 1.5);
            shown.prop_pulls[side as usize] =
                Some(range_m(self.lens.depth_m(palm_m)) / range_m(clear_m));
            let reach_m =
                self.lens.vector(palm_m, Vec3::Y * figure.hand_m).length() + margin_px / px_per_m;
            let bounds_m = (
                self.lens.point(palm_m) - reach_m,
                self.lens.point(palm_m) + reach_m,
            );
            let pull = self.distance_m / range_m(clear_m + held.half_width_m * 1.5);
            self.hang(
                Arc::new(hand),
                self.id.nth(side as usize),
                bounds_m,
                (px_per_m, texels),
                pull,
                &mut shown,
            );
        }
        shown
    }

    /// Takes `(x, y, 1)` on the card to `(x·w, y·w, w)` in pixels.
    fn frame_from_card(&self) -> DMat3 {
        let offset = |axis: Vec3| {
            self.camera
                .project_offset(self.world_from_card.transform_vector3(axis).as_dvec3())
        };
        DMat3::from_cols(
            offset(Vec3::X),
            offset(Vec3::Y),
            self.camera.project(self.world_from_card.translation.into()),
        )
    }

    /// None if all of the rectangle is behind the camera, and the whole frame if some of it is.
    fn bounds_px(&self, (least, most): (Vec2, Vec2)) -> Option<(Vec2, Vec2)> {
        let corners = [least, least.with_x(most.x), most, least.with_y(most.y)];
        let pixels = corners.map(|corner| {
            self.camera
                .pixel_of(self.world_from_card.transform_point3(corner.extend(0.0)))
        });
        let bounds = pixels
            .into_iter()
            .flatten()
            .map(|pixel| (pixel, pixel))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(if pixels.contains(&None) {
            (Vec2::ZERO, self.camera.centre_px() * 2.0)
        } else {
            bounds
        })
    }

    fn hang(
        &self,
        root: Arc<Group>,
        id: ItemId,
        bounds_m: (Vec2, Vec2),
        (px_per_m, texels): (f32, f32),
        pull: f32,
        shown: &mut Shown,
    ) {
        let Some((least_px, most_px)) = self.bounds_px(bounds_m) else {
            return;
        };
        let on_frame = |corner: Vec2| {
            corner
                .clamp(Vec2::ZERO, self.camera.centre_px() * 2.0)
                .as_ivec2()
        };
        let (least_px, most_px) = (
            on_frame(least_px.floor() - 1.0),
            on_frame(most_px.ceil() + 1.0),
        );
        let mesh = Arc::new(self.billboard(bounds_m, pull));
        let side_px = (MOST_SIDE_PX / texels as i32) as usize;
        let tiles = (least_px.y..most_px.y).step_by(side_px).flat_map(|y| {
            (least_px.x..most_px.x)
                .step_by(side_px)
                .map(move |x| IVec2::new(x, y))
        });
        for (index, origin_px) in tiles.enumerate() {
            let size_px = (most_px - origin_px)
                .min(IVec2::splat(side_px as i32))
                .as_uvec2()
                * texels as u32;
            let target_from_frame = Mat3::from_scale(Vec2::splat(texels))
                * Mat3::from_translation(-origin_px.as_vec2());
            let target_from_art = (target_from_frame.as_dmat3() * self.frame_from_card()).as_mat3();
            let art = Art {
                size: SizePx::new(size_px.x, size_px.y),
                target_from_art,
                px_per_unit: px_per_m * texels,
                root: root.clone(),
            };
            let (id, placement) = (
                id.child("tile").nth(index),
                Placement {
                    origin_px,
                    texels_per_px: texels as u32,
                },
            );
            shown.passes.push(Pass::Art {
                target: TargetName::Card(id),
                art,
            });
            let item = Item::new(
                id,
                mesh.clone(),
                Material::Card {
                    target: TargetName::Card(id),
                    placement,
                },
            );
            shown.items.push(Item {
                world_from_mesh: self.world_from_card,
                two_sided: true,
                depth: Depth {
                    pull,
                    ..Depth::SOLID
                },
                ..item
            });
        }
    }

    /// The card, with its foot folded along the floor toward the camera so that the floor cannot cut off a foot that
    /// steps forward. A sitter's card folds over the lap as well, to pass in front of the seat.
    fn billboard(&self, (least, most): (Vec2, Vec2), pull: f32) -> reelwright_draw::Mesh {
        let mut mesh = MeshBuilder::default();
        let upright = |mesh: &mut MeshBuilder, top_m: f32, ahead_m: f32| {
            let corners = [
                least,
                least.with_x(most.x),
                Vec2::new(most.x, top_m),
                least.with_y(top_m),
            ];
            mesh.flat_face(corners.map(|corner| corner.extend(ahead_m)), Vec3::Z);
        };
        let level = |mesh: &mut MeshBuilder, height_m: f32, ahead_m: f32| {
            let corners = [
                (least.x, 0.0),
                (least.x, ahead_m),
                (most.x, ahead_m),
                (most.x, 0.0),
            ];
            mesh.flat_face(corners.map(|(x, z)| Vec3::new(x, height_m, z)), Vec3::Y);
        };
        upright(&mut mesh, most.y, 0.0);
        let nearest_m = |joint: usize| {
            self.pose
                .legs
                .iter()
                .map(|leg| self.lens.depth_m(leg.joints_m[joint]))
                .fold(0.0, f32::max)
        };
        let reach_m = (nearest_m(2) + self.figure.foot_m + self.figure.girth_m * self.pose.lying)
            .min(self.distance_m / 2.0);
        level(&mut mesh, self.pose.bed_m + APRON_LIFT_M, reach_m);
        let lap_m = (nearest_m(1) + self.figure.leg_radius_m() * 2.0
            - self.distance_m * (1.0 - 1.0 / pull))
            .min(self.distance_m / 2.0);
        if self.state.share_of(Posture::Sit) > 0.0 && lap_m > 0.0 {
            upright(&mut mesh, self.pose.trunk.hips_m().y, lap_m);
            level(&mut mesh, self.pose.trunk.hips_m().y, lap_m);
        }
        mesh.build()
    }
}
