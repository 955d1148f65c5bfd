//! Follows each prop through a scene: where it is picked up, and where it is put down.
//!
//! A *hold* is a range of frames on which an actor carries a prop.

use super::travel::Travel;
use crate::elements::{Accuracy, Elements};
use crate::scene::{Hold, Placement, Scene, Target};
use glam::Quat;
use glam::Vec3;

use reelwright_util::Cache;

/// A hold, with the prop's placement before and after it.
pub struct Carry {
    /// An index into the scene's actors.
    pub actor: usize,
    pub hold: Hold,
    pub from: Placement,
    pub to: Placement,
    /// The prop's yaw minus the actor's facing, which stays the same while it is carried.
    pub yaw_in_hand_deg: f32,
    /// A further rotation while it is carried, in the carrier's space.
    pub tilt_in_hand: Quat,
}

/// Every carry of a scene, in the order in which they start. `travels` has one for each actor.
pub fn plan(scene: &Scene, travels: &[Travel], cache: &Cache) -> Vec<Carry> {
    let mut holds = Vec::new();
    for (index, actor) in scene.actors.iter().enumerate() {
        holds.extend(actor.holds.iter().map(|hold| (index, hold)));
    }
    // A prop may be stacked on another, so holds are resolved in the order in which they end.
    holds.sort_by_key(|(_, hold)| hold.last_frame);

    let mut placements: Vec<_> = scene.props.iter().map(|prop| prop.start).collect();
    let mut carries = Vec::new();
    for (actor, hold) in holds {
        let facing_deg = |frame| travels[actor].facing_deg(&scene.actors[actor], frame);
        let from = placements[hold.prop];
        let carry_deg = scene.props[hold.prop].prop.carry_deg_in(hold.hand);
        let as_picked_up_deg = if hold.is_picked_up {
            from.yaw_deg - facing_deg(hold.first_frame)
        } else {
            from.yaw_deg
        };
        let yaw_in_hand_deg = carry_deg.map_or(as_picked_up_deg, |angles_deg| angles_deg.y);
        let to = Placement::upright(
            release_point_m(scene, hold, &placements, cache),
            yaw_in_hand_deg + facing_deg(hold.last_frame),
        );
        placements[hold.prop] = to;
        carries.push(Carry {
            actor,
            hold: hold.clone(),
            from,
            to,
            yaw_in_hand_deg,
            tilt_in_hand: carry_deg.map_or(Quat::IDENTITY, tilt_of),
        });
    }
    carries.sort_by_key(|carry| carry.hold.first_frame);
    carries
}

impl Carry {
    /// Where the prop is as it leaves the hand.
    pub fn released(&self) -> Placement {
        let base_m = self
            .hold
            .flight
            .map_or(self.to.base_m, |flight| flight.from_m);
        Placement { base_m, ..self.to }
    }
}

fn tilt_of(angles_deg: Vec3) -> Quat {
    Quat::from_rotation_z(-angles_deg.z.to_radians())
        * Quat::from_rotation_x(angles_deg.x.to_radians())
}

/// Where a hold leaves its prop's base. `placements` says where each prop last stood.
fn release_point_m(scene: &Scene, hold: &Hold, placements: &[Placement], cache: &Cache) -> Vec3 {
    match hold.release_to {
        Some(Target::PointM(point_m)) => point_m,
        Some(Target::Element(index)) => {
            let layout = scene.set.layout(cache);
            let elements = Elements::new(scene, &layout, hold.last_frame, Accuracy::Rough);
            elements.place(index).top_centre_m()
        }
        Some(Target::Prop(under)) if under != hold.prop => {
            placements[under].to_world_m(scene.props[under].prop.top_m)
        }
        _ => placements[hold.prop].base_m,
    }
}
