//! Plays a scene through, and finds what no blocking may have: a foot that slides, a body in the
//! furniture or in another body, and a prop or an actor that jumps.

use glam::{Vec3, Vec3Swizzles};
use reelwright_character::{Joint, Side};
use reelwright_motion::Sampler;
use reelwright_motion::sample::{PosedActor, PosedScene, PropLocation};
use reelwright_motion::scene::Target;
use reelwright_player::Player;
use reelwright_spec::doc::{Posture, Role};

/// How far a foot may creep while it is planted.
const MAX_SLIDE_M: f32 = 0.01;
/// A point of a sole that is nearer to the floor than this touches it.
const ON_FLOOR_M: f32 = 0.0005;
const FASTEST_BODY_MPS: f32 = 5.0;
/// A prop goes no faster than the first in a hand or in the air, and than the second as it is
/// taken, handed over or put down.
const FASTEST_PROP_MPS: f32 = 16.0;
const FASTEST_CHANGE_OF_HANDS_MPS: f32 = 1.0;
/// The trunk is taken to be this thick, each way from the spine.
const TRUNK_M: f32 = 0.06;
const CLOSEST_HIPS_M: f32 = 0.25;

/// A description of the first fault.
pub fn first_fault(player: &Player) -> Option<String> {
    let solved = player.show().solved_scene(0).unwrap();
    let sampler = solved.sampler();
    let scene = solved.scene;
    let step = scene.settings.steps.character_step;
    let mut slides_m = vec![[0.0; 2]; scene.actors.len()];
    let mut before = sampler.pose(scene.frames.start).unwrap();
    for frame in scene.frames.clone().step_by(step as usize).skip(1) {
        let now = sampler.pose(frame).unwrap();
        let step_sec = scene.seconds_in(step);
        for (index, actor) in scene.actors.iter().enumerate() {
            let pair = [&before.actors[index], &now.actors[index]];
            if pair.iter().all(|posed| posed.state.visible) {
                let fault = jump(pair, step_sec)
                    .or_else(|| slide(pair, &mut slides_m[index]))
                    .or_else(|| collision(&sampler, &now, index));
                if let Some(fault) = fault {
                    return Some(format!("on frame {frame} `{}` {fault}", actor.id));
                }
            }
        }
        for (index, prop) in scene.props.iter().enumerate() {
            if let [Some(from_m), Some(to_m)] =
                [&before, &now].map(|posed| grip_m(&sampler, posed, index))
                && from_m.distance(to_m) > fastest_mps(&sampler, [&before, &now], index) * step_sec
            {
                return Some(format!(
                    "on frame {frame} `{}` jumps from {from_m} to {to_m}",
                    prop.id
                ));
            }
        }
        before = now;
    }
    None
}

fn fastest_mps(sampler: &Sampler, pair: [&PosedScene; 2], prop: usize) -> f32 {
    let [from, to] = pair.map(|posed| match posed.props[prop] {
        PropLocation::Held(carry) => Some(carry.actor),
        PropLocation::Resting(_) => None,
    });
    let mut carries = sampler
        .plan
        .carries
        .iter()
        .map(|carry| &carry.hold)
        .filter(|hold| hold.prop == prop);
    let is_flying = carries.any(|hold| {
        hold.flight.is_some_and(|flight| {
            pair[1].frame > hold.last_frame
                && pair[0].frame < hold.last_frame + flight.length_frames
        })
    });
    match (from, to) {
        _ if is_flying || from.is_some() && from == to => FASTEST_PROP_MPS,
        (None, None) => 0.0,
        _ => FASTEST_CHANGE_OF_HANDS_MPS,
    }
}

fn joint_m(posed: &PosedActor, joint: Joint) -> Vec3 {
    posed
        .state
        .world_from_character()
        .transform_point3(posed.pose.joint_m(joint))
}

fn jump(pair: [&PosedActor; 2], step_sec: f32) -> Option<String> {
    let [from_m, to_m] = pair.map(|posed| joint_m(posed, Joint::Hips));
    (from_m.distance(to_m) > FASTEST_BODY_MPS * step_sec)
        .then(|| format!("jumps from {from_m} to {to_m}"))
}

/// `slides_m` is how far each foot has crept since it came down.
fn slide(pair: [&PosedActor; 2], slides_m: &mut [f32; 2]) -> Option<String> {
    let is_standing = pair
        .iter()
        .all(|posed| posed.state.share_of(Posture::Stand) == 1.0);
    let is_seating = pair.iter().all(|posed| {
        posed
            .state
            .seat_a_m
            .or(posed.state.seat_b_m)
            .is_some_and(|seat_m| seat_m > 0.0)
            && posed.state.share_of(Posture::Lie) == 0.0
    });
    for (side, slide_m) in Side::BOTH.into_iter().zip(slides_m) {
        let is_down = |posed: &&PosedActor| {
            let is_planted = posed
                .state
                .feet
                .is_none_or(|feet| !is_standing || feet[side as usize].planted);
            is_planted
                && [Joint::Heel(side), Joint::Toes(side)]
                    .iter()
                    .any(|&joint| posed.pose.joint_m(joint).y.abs() < ON_FLOOR_M)
        };
        // A whole step may pass between two drawings of a fast gait.
        let [from, to] = pair.map(|posed| posed.state.feet.map(|feet| feet[side as usize].path_m));
        let is_same_step = from.zip(to).is_none_or(|(from_m, to_m)| from_m == to_m);
        let moved_m = |joint| {
            joint_m(pair[0], joint)
                .xz()
                .distance(joint_m(pair[1], joint).xz())
        };
        let is_judged =
            pair[0].figure.has_hands() && (is_standing || is_seating) && pair.iter().all(is_down);
        *slide_m = if is_judged && is_same_step {
            *slide_m + moved_m(Joint::Heel(side)).min(moved_m(Joint::Toes(side)))
        } else {
            0.0
        };
        if *slide_m > MAX_SLIDE_M {
            return Some(format!(
                "slides a foot {slide_m:.3} m, in {:?}",
                pair[1].state.posture_b,
            ));
        }
    }
    None
}

fn collision(sampler: &Sampler, now: &PosedScene, index: usize) -> Option<String> {
    let scene = sampler.scene;
    let posed = &now.actors[index];
    let hips_m = joint_m(posed, Joint::Hips);
    for (other, other_posed) in now.actors.iter().enumerate() {
        if other != index
            && other_posed.state.visible
            && joint_m(other_posed, Joint::Hips).distance(hips_m) < CLOSEST_HIPS_M
        {
            return Some(format!("is in `{}`", scene.actors[other].id));
        }
    }

    let placing = sampler.tracked_placing(now.frame);
    let blend = scene.actors[index].posture.at(now.frame);
    let seats = blend.iter().flat_map(|blend| {
        [
            blend.from.seat.filter(|_| blend.weight < 1.0),
            blend.to.seat,
        ]
    });
    let own_furniture: Vec<_> = seats
        .filter_map(|seat| match seat? {
            Target::Element(seat) => scene.set.element_id(seat).split('.').next(),
            _ => None,
        })
        .collect();
    for joint in [Joint::Hips, Joint::Spine] {
        for offset in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            let middle_m = joint_m(posed, joint);
            if let Some((element, _)) = placing.first_hit(middle_m, middle_m + offset * TRUNK_M) {
                let element = &scene.set.description.elements[element];
                if element.role != Some(Role::Soft)
                    && !own_furniture
                        .iter()
                        .any(|seat| placing.is_part_of(&element.id, seat))
                {
                    return Some(format!("is in `{}`", element.id));
                }
            }
        }
    }
    None
}

fn grip_m(sampler: &Sampler, posed: &PosedScene, prop: usize) -> Option<Vec3> {
    let placement = match posed.props[prop] {
        PropLocation::Resting(placement) => placement,
        PropLocation::Held(carry) => {
            let PosedActor { state, pose, .. } =
                Some(&posed.actors[carry.actor]).filter(|holder| holder.state.visible)?;
            sampler.placement_in_hand(carry, state, pose, |point_m| {
                state.world_from_character().transform_point3(point_m)
            })
        }
    };
    Some(placement.to_world_m(sampler.scene.props[prop].prop.grip_m))
}
