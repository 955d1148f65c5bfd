//! Places the joints of a drawn body on the card, from a pose.
//!
//! A drawing's shoulders and hips stay where they were drawn, though in the pose they turn behind
//! each other. So each limb keeps the pose's direction, from its drawn root. What must touch the
//! floor or a prop still does.

use super::bend::{Bend, Bones, part_of, rotation_between};
use super::turn::{Slide, Viewpoint, choose};
use crate::art::Subject;
use crate::pose::{Pose, TwoBones};
use crate::posed::Posed;
use crate::puppet::parts::{BodyView, LimbJoints};
use crate::puppet::role::{Limb, LimbKind, Section, Segment};
use glam::{Quat, Vec2, Vec3};
use reelwright_util::math::{lerp, sin_deg, smoothstep, wrap_deg};

/// How far the middle of a trunk slides in a full turn, and how much narrower the trunk gets.
const TRUNK_SLIDE: f32 = 0.3;
const TRUNK_NARROWING: f32 = 0.16;
/// Arms are seen from no further round than this from the drawn view, so that a wave shows.
const MAX_ARM_TURN_DEG: f32 = 50.0;
/// The share of the distance from a posed hip to the drawn one by which its ankle moves.
const ANKLE_FOLLOWS_HIP: f32 = 0.6;
/// An elbow or a knee that points at the viewer moves outward, by this share of the lost length.
const SPLAY: f32 = 0.4;
/// The share of a wrist's bend that a hand takes, and the least of its length that must show.
const WRIST_SHARE: f32 = 0.7;
const HAND_SHOWS: [f32; 2] = [0.2, 0.6];
/// Feet point the way that the body faces when the sine of its turn is above this.
const FEET_FOLLOW_TURN: f32 = 0.35;
/// The places along a limb that is one shape between which its hand or its foot takes over.
const END_TAKES_OVER: [f32; 2] = [0.7, 1.0];
/// A drawn trunk keeps its shoulders, so an arm takes only this share of a shrug.
const SHRUG_SHARE: f32 = 0.4;
/// The least share of its length that a hem keeps.
const MIN_HEM: f32 = 0.2;
/// How much wider a full breath makes the trunk.
const BREATH_WIDENING: f32 = 0.012;

pub struct PosedLimb {
    pub drawn: LimbJoints,
    pub bend: Bend,
    /// How the hand or the foot turns from the way that it was drawn.
    end_rotation: Vec2,
    is_end_mirrored: bool,
    /// How far in front of the trunk its root, and its outer half, are.
    pub root_depth_m: f32,
    pub outer_depth_m: f32,
}

pub struct Stance<'a> {
    pub view: &'a BodyView,
    /// The sine of the turn from facing the viewer.
    pub turn: f32,
    pub scale: Vec2,
    slide: Slide,
    width: f32,
    /// What the length of all that hangs under the hips is multiplied by.
    hem: f32,
    pub trunk: Bend,
    pub limbs: [Option<PosedLimb>; 4],
}

impl<'a> Stance<'a> {
    pub fn new(views: &'a [BodyView], subject: &Subject, viewpoint: Viewpoint) -> Stance<'a> {
        let Subject {
            pose, projection, ..
        } = subject;
        let chest = pose.trunk.bones[2].matrix3;
        let yaw_deg = viewpoint.yaw_deg(chest.x_axis.into(), chest.z_axis.into());
        let (view, suggested) = choose(views, |view| view.yaw_deg, yaw_deg);
        let joints = &view.joints;
        let [hips_m, waist_m, neck_m] = joints.trunk;
        let waist_at = hips_m.distance(waist_m) / hips_m.distance(neck_m);
        let rest_waist_m = Vec3::Y * waist_at * subject.figure.trunk_m;
        let posed_m = [
            pose.hips_m(),
            pose.trunk.bones[1].transform_point3(rest_waist_m),
            pose.trunk.neck_m,
        ];
        let scale = Vec2::new(
            projection.vector(posed_m[1], viewpoint.right).x,
            projection.vector(posed_m[1], Vec3::Y).y,
        );
        let mut stance = Stance {
            view,
            turn: sin_deg(yaw_deg),
            scale,
            slide: Slide {
                centre_m: waist_m,
                half_size_m: Vec2::splat(joints.half_width_m),
                shift: Vec2::X * suggested * TRUNK_SLIDE,
            },
            width: 1.0 - TRUNK_NARROWING * suggested * suggested
                + BREATH_WIDENING * pose.trunk.breath,
            hem: if joints.limbs[2..].iter().any(Option::is_some) {
                hem_length(pose)
            } else {
                1.0
            },
            trunk: Bend {
                drawn: Bones::new(joints.trunk),
                posed: Bones::new(posed_m.map(|point_m| projection.point(point_m))),
                scale,
            },
            limbs: [const { None }; 4],
        };
        let off_view_deg = wrap_deg(yaw_deg - view.yaw_deg);
        stance.limbs = Limb::ALL.map(|limb| {
            let drawn = *joints.limb(limb)?;
            Some(match limb.kind {
                LimbKind::Arm => stance.arm(subject, limb, drawn, off_view_deg),
                LimbKind::Leg => stance.leg(subject, limb, drawn, viewpoint),
            })
        });
        stance
    }

    fn arm(&self, subject: &Subject, limb: Limb, drawn: LimbJoints, turn_deg: f32) -> PosedLimb {
        let Subject {
            figure,
            pose,
            projection,
            state,
            ..
        } = subject;
        let arm = &pose.arms[limb.side as usize];
        let joints_m = divided_as_drawn(&arm.bones, &drawn);
        let contact = Posed {
            figure,
            state,
            pose,
        }
        .placed_weight(limb.side);
        let excess_deg = turn_deg - turn_deg.clamp(-MAX_ARM_TURN_DEG, MAX_ARM_TURN_DEG);
        let turned_back = Quat::from_rotation_y(-excess_deg.to_radians() * (1.0 - contact));
        let shoulder_m = joints_m[0];
        let seen =
            |point_m: Vec3| projection.point(shoulder_m + turned_back * (point_m - shoulder_m));
        let root_m = self.on_trunk(drawn.chain[0]) + Vec2::Y * pose.trunk.shrug_m * SHRUG_SHARE;
        let bend = self.bend(limb, &drawn, joints_m.map(seen), root_m, 1.0 - contact);

        let fingers = projection.vector(joints_m[2], turned_back * arm.hand.y_axis);
        let shows = smoothstep(HAND_SHOWS[0], HAND_SHOWS[1], fingers.length());
        let wrist = rotation_between(bend.posed.direction(1), fingers);
        let end_rotation = part_of(wrist, WRIST_SHARE * shows).rotate(bend.rotation(1));
        posed_limb(subject, drawn, bend, joints_m, end_rotation)
    }

    fn leg(&self, subject: &Subject, limb: Limb, drawn: LimbJoints, from: Viewpoint) -> PosedLimb {
        let Subject {
            pose, projection, ..
        } = subject;
        let leg = &pose.legs[limb.side as usize];
        let joints_m = divided_as_drawn(&leg.bones, &drawn);
        let seen_m = joints_m.map(|point_m| projection.point(point_m));
        let root_m = self.on_trunk(drawn.chain[0]);
        let bend = self.bend(limb, &drawn, seen_m, root_m, ANKLE_FOLLOWS_HIP);
        let up = leg.foot * Vec3::Y;
        let seen_up = Vec2::new(up.dot(from.right), up.y + up.dot(from.toward).abs());
        let end_rotation = rotation_between(Vec2::Y, seen_up);
        PosedLimb {
            is_end_mirrored: self.turn.abs() > FEET_FOLLOW_TURN && drawn.end_m.x * self.turn < 0.0,
            ..posed_limb(subject, drawn, bend, joints_m, end_rotation)
        }
    }

    /// Moves a limb that is seen at `seen_m` to start at `root_m`. Its end goes a share of the way.
    fn bend(
        &self,
        limb: Limb,
        drawn: &LimbJoints,
        seen_m: [Vec2; 3],
        root_m: Vec2,
        end_follows: f32,
    ) -> Bend {
        let shift_m = root_m - seen_m[0];
        let end_shift_m = match limb.kind {
            LimbKind::Arm => shift_m * end_follows,
            LimbKind::Leg => Vec2::X * shift_m.x * end_follows,
        };
        let lost_m = |bone: usize| {
            let length_m = drawn.chain[bone].distance(drawn.chain[bone + 1]) * self.scale.y;
            (length_m - seen_m[bone].distance(seen_m[bone + 1])).max(0.0)
        };
        let outward = (drawn.chain[0].x - self.view.joints.trunk[0].x).signum();
        let across = self.trunk.rotation(0) * outward * (1.0 - self.turn.abs());
        let splay_m = across * SPLAY * lost_m(0).max(lost_m(1));
        let middle_m = seen_m[1] + shift_m.midpoint(end_shift_m) + splay_m;
        Bend {
            drawn: Bones::new(drawn.chain),
            posed: Bones::new([root_m, middle_m, seen_m[2] + end_shift_m]),
            scale: self.scale,
        }
    }

    pub fn limb(&self, limb: Limb) -> Option<&PosedLimb> {
        self.limbs[limb.index()].as_ref()
    }

    fn on_trunk(&self, point_m: Vec2) -> Vec2 {
        let slid_m = self.slide.point(point_m);
        let x = lerp(self.slide.centre_m.x, slid_m.x, self.width);
        let hips_y = self.view.joints.trunk[0].y;
        let y = slid_m.y.max(lerp(hips_y, slid_m.y, self.hem).min(hips_y));
        self.trunk.smoothly(Vec2::new(x, y))
    }

    /// Where a point of the body's art is on the card.
    pub fn point(&self, segment: Segment, point_m: Vec2) -> Vec2 {
        match segment {
            Segment::Head | Segment::Trunk => self.on_trunk(point_m),
            Segment::Spread => {
                let on_trunk_m = self.on_trunk(point_m);
                let weights = self.view.joints.weights(point_m);
                let pulling = Limb::ALL
                    .into_iter()
                    .zip(weights)
                    .filter(|(_, it)| *it > 0.0);
                let pulls_m = pulling.map(|(limb, weight)| {
                    (self.on_limb(limb, Section::Whole, point_m) - on_trunk_m) * weight
                });
                on_trunk_m + pulls_m.sum::<Vec2>()
            }
            Segment::Limb(limb, section) => self.on_limb(limb, section, point_m),
        }
    }

    fn on_limb(&self, limb: Limb, section: Section, point_m: Vec2) -> Vec2 {
        let Some(posed) = self.limb(limb) else {
            return self.on_trunk(point_m);
        };
        match section {
            Section::Upper => posed.bend.with_bone(0, point_m),
            Section::Lower => posed.bend.with_bone(1, point_m),
            Section::End => posed.on_end(point_m),
            Section::Whole => posed.on_whole(point_m),
            Section::Attached => {
                let root_m = posed.bend.posed.joints_m[0];
                let trunk = self.trunk.rotation(usize::from(limb.kind == LimbKind::Arm));
                let to_trunk = rotation_between(posed.bend.rotation(0), trunk);
                let outward = posed.drawn.outward_share(point_m);
                let back = part_of(to_trunk, 1.0 - outward);
                let turned_m = root_m + back.rotate(posed.on_whole(point_m) - root_m);
                self.on_trunk(point_m).lerp(turned_m, outward)
            }
        }
    }
}

/// A coat rides up as the thighs rise, or it would hide the lap of someone who sits.
fn hem_length(pose: &Pose) -> f32 {
    let down = -Vec3::from(pose.trunk.bones[0].matrix3.y_axis).normalize_or(Vec3::Y);
    let hanging = pose.legs.iter().map(|leg| {
        (leg.joints_m[1] - leg.joints_m[0])
            .normalize_or(down)
            .dot(down)
    });
    hanging.fold(MIN_HEM, f32::max)
}

fn divided_as_drawn(bones: &TwoBones, drawn: &LimbJoints) -> [Vec3; 3] {
    let [root, middle, end] = drawn.chain;
    let upper_m = root.distance(middle);
    bones
        .divided_at(upper_m / (upper_m + middle.distance(end)))
        .joints_m()
}

fn posed_limb(
    subject: &Subject,
    drawn: LimbJoints,
    bend: Bend,
    joints_m: [Vec3; 3],
    end_rotation: Vec2,
) -> PosedLimb {
    let Subject {
        pose, projection, ..
    } = subject;
    let trunk_m = pose.hips_m().midpoint(pose.trunk.neck_m);
    let depth_m = |point_m: Vec3| projection.depth_m(point_m) - projection.depth_m(trunk_m);
    PosedLimb {
        drawn,
        bend,
        end_rotation,
        is_end_mirrored: false,
        root_depth_m: depth_m(joints_m[0]),
        outer_depth_m: depth_m(joints_m[2]),
    }
}

impl PosedLimb {
    fn on_end(&self, point_m: Vec2) -> Vec2 {
        let mut offset_m = point_m - self.drawn.chain[2];
        if self.is_end_mirrored {
            offset_m.x = -offset_m.x;
        }
        self.bend.posed.joints_m[2] + self.end_rotation.rotate(offset_m) * self.bend.scale
    }

    fn on_whole(&self, point_m: Vec2) -> Vec2 {
        let bent_m = self.bend.smoothly(point_m);
        let place = self.bend.drawn.place_of(point_m);
        if place <= END_TAKES_OVER[0] {
            return bent_m;
        }
        let share = smoothstep(END_TAKES_OVER[0], END_TAKES_OVER[1], place);
        let further = rotation_between(self.bend.rotation(1), self.end_rotation);
        let end_m = self.bend.posed.joints_m[2];
        end_m + part_of(further, share).rotate(bent_m - end_m)
    }
}
