//! Where props stand, and when each is in a hand.

use crate::Player;
use crate::scene::Playing;
use crate::travel::Travel;
use glam::{Affine3A, Quat, Vec3};
use reelwright_character::pose::Arm;
use reelwright_character::state::HoldState;
use reelwright_character::{ActorState, Pose, Side};
use reelwright_draw::ItemId;
use reelwright_spec::doc::{Hold, Prop, Scene};
use reelwright_spec::value::Target;
use reelwright_stage::{Assembly, Gallery, Layout, Moves};
use reelwright_util::math::smoothstep;
use std::sync::Arc;

/// How long a hand takes to go to a prop, and to come back.
const REACH_SEC: f32 = 0.45;
/// A carried prop sits in the crook of the fingers, this many hand lengths from the middle of the palm.
const NESTLE: f32 = 0.42;

pub struct BuiltProp {
    pub assembly: Assembly,
    pub grip_m: Vec3,
    pub top_m: Vec3,
    pub half_width_m: f32,
}

impl BuiltProp {
    pub fn new(prop: &Prop, gallery: &Gallery) -> BuiltProp {
        let placing = Arc::new(Layout::new(&prop.elements, gallery)).place(&Moves::new());
        let assembly = Assembly::new(ItemId::named("prop").child(&prop.id), &placing);
        let (centre_m, size_m) = placing.bounds().map_or_else(Default::default, |bounds| {
            (bounds.centre_m().as_vec3(), bounds.size_m().as_vec3())
        });
        let grip_m = prop.grip_m.map_or(centre_m, |grip| grip.0);
        BuiltProp {
            assembly,
            grip_m,
            top_m: centre_m + Vec3::Y * size_m.y / 2.0,
            half_width_m: size_m.x.max(size_m.z) / 2.0,
        }
    }
}

/// Where a prop's base is, and how it is turned.
#[derive(Clone, Copy)]
pub struct Place {
    base_m: Vec3,
    yaw_deg: f32,
}

impl Place {
    pub fn world_from_prop(self) -> Affine3A {
        Affine3A::from_rotation_translation(
            Quat::from_rotation_y(self.yaw_deg.to_radians()),
            self.base_m,
        )
    }
}

/// A hold, with the places that it takes its prop from and to.
pub struct Carry {
    pub actor: usize,
    prop: usize,
    hold: Hold,
    places: [Place; 2],
    /// The prop's yaw less the actor's facing, which stays the same while it is carried.
    yaw_in_hand_deg: f32,
}

pub fn prop_index(scene: &Scene, id: &str) -> usize {
    scene
        .props
        .iter()
        .position(|prop| prop.id == id)
        .expect("a loaded job has every prop that it names")
}

pub fn plan(player: &Player, scene: &Scene, travels: &[Travel]) -> Vec<Carry> {
    let mut places: Vec<_> = scene
        .props
        .iter()
        .map(|prop| Place {
            base_m: prop.position_m.0,
            yaw_deg: prop.yaw_deg,
        })
        .collect();
    let mut holds: Vec<_> = scene
        .actors
        .iter()
        .enumerate()
        .flat_map(|(index, actor)| actor.holds.iter().map(move |hold| (index, hold)))
        .collect();
    holds.sort_by_key(|(_, hold)| hold.last_frame());
    let carry = |(actor, hold): (usize, &Hold)| {
        let (prop, facing_deg) = (prop_index(scene, &hold.prop), |frame| {
            travels[actor].facing_deg(&scene.actors[actor], frame)
        });
        let from = places[prop];
        let base_m = match &hold.release_to {
            Some(Target::PointM(point_m)) => *point_m,
            Some(Target::Element(id)) => player
                .living(scene, hold.last_frame())
                .element(id)
                .top_centre_m(),
            Some(Target::Prop(id)) if *id != hold.prop => {
                let under = prop_index(scene, id);
                places[under]
                    .world_from_prop()
                    .transform_point3(player.props[scene.props[under].prop_id()].top_m)
            }
            _ => from.base_m,
        };
        let yaw_in_hand_deg = from.yaw_deg - facing_deg(hold.start_frame);
        places[prop] = Place {
            base_m,
            yaw_deg: yaw_in_hand_deg + facing_deg(hold.last_frame()),
        };
        Carry {
            actor,
            prop,
            hold: hold.clone(),
            places: [from, places[prop]],
            yaw_in_hand_deg,
        }
    };
    let mut carries: Vec<_> = holds.into_iter().map(carry).collect();
    carries.sort_by_key(|carry| carry.hold.start_frame);
    carries
}

impl Playing<'_> {
    pub fn built_prop(&self, prop: usize) -> &BuiltProp {
        &self.player.props[self.scene.props[prop].prop_id()]
    }

    /// The holds that move an actor's hands at a frame.
    pub fn holds(&self, actor: usize, frame: u32) -> Vec<HoldState> {
        let state = |carry: &Carry| {
            let (hold, built) = (&carry.hold, self.built_prop(carry.prop));
            let since_sec =
                [hold.start_frame, hold.last_frame()].map(|moment| self.seconds(moment, frame));
            let carried = since_sec[0] >= 0.0 && since_sec[1] <= 0.0;
            let span_sec = if carried {
                REACH_SEC
                    .min(self.seconds(hold.start_frame, hold.last_frame()) / 2.0)
                    .max(1e-3)
            } else {
                REACH_SEC
            };
            let end = usize::from(since_sec[1].abs() < since_sec[0].abs() || since_sec[1] > 0.0);
            let reach = smoothstep(span_sec, 0.0, since_sec[end].abs());
            let spot_m = carry.places[end]
                .world_from_prop()
                .transform_point3(built.grip_m);
            (carried || reach > 0.0).then(|| HoldState {
                prop: hold.prop.clone(),
                hand: hold.hand,
                carried,
                spot_m,
                reach,
                half_width_m: built.half_width_m,
            })
        };
        self.plan
            .carries
            .iter()
            .filter(|carry| carry.actor == actor)
            .filter_map(state)
            .collect()
    }

    /// The carry that a prop is in at a frame, or else the place where it stands.
    pub fn whereabouts(&self, prop: usize, frame: u32) -> Result<&Carry, Place> {
        let placed = &self.scene.props[prop];
        match self
            .plan
            .carries
            .iter()
            .rfind(|carry| carry.prop == prop && carry.hold.start_frame <= frame)
        {
            Some(carry) if frame <= carry.hold.last_frame() => Ok(carry),
            Some(carry) => Err(carry.places[1]),
            None => Err(Place {
                base_m: placed.position_m.0,
                yaw_deg: placed.yaw_deg,
            }),
        }
    }

    /// A carried prop's place. `world_of` gives the point of the world at which a point of the pose is seen.
    pub fn place_in_hand(
        &self,
        carry: &Carry,
        state: &ActorState,
        pose: &Pose,
        world_of: impl Fn(Vec3) -> Vec3,
    ) -> Place {
        let reach = state
            .holds
            .iter()
            .find(|hold| hold.carried && hold.prop == carry.hold.prop)
            .map_or(0.0, |hold| hold.reach);
        // A prop that the hand cannot quite reach closes the gap itself, rather than jumping across it.
        let nestled_m = |arm: &Arm| {
            (arm.hand.y_axis + arm.hand.z_axis * 0.6) * self.figure(carry.actor).hand_m * NESTLE
        };
        let arms = carry.sides().map(|side| &pose.arms[side as usize]);
        let grips_m: Vec<_> = arms
            .map(|arm| arm.palm_m + nestled_m(arm).lerp(arm.shortfall_m, reach))
            .collect();
        let grip_m = world_of(grips_m.iter().sum::<Vec3>() / grips_m.len() as f32);
        let turned = Place {
            base_m: Vec3::ZERO,
            yaw_deg: carry.yaw_in_hand_deg + state.facing_deg,
        };
        Place {
            base_m: grip_m
                - turned
                    .world_from_prop()
                    .transform_point3(self.built_prop(carry.prop).grip_m),
            ..turned
        }
    }
}

impl Carry {
    pub fn sides(&self) -> impl Iterator<Item = Side> {
        Side::BOTH
            .into_iter()
            .filter(|side| side.is_in(self.hold.hand))
    }
}
