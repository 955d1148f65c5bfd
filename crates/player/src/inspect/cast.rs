//! Describes the actors, the props, and the elements that move. Positions are in world space.

use glam::{Vec2, Vec3};
use reelwright_character::{ActorState, Metrics};
use reelwright_motion::Sampler;
use reelwright_motion::sample::PosedActor;
use reelwright_motion::sample::{PosedScene, PropLocation};
use reelwright_stage::Moves;
use serde::Serialize;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct InspectedActor {
    id: String,
    #[serde(flatten)]
    state: ActorState,
    eye_m: Vec3,
    metrics: Heights,
    /// The middle of the left palm, and of the right.
    hands_m: [Vec3; 2],
    /// `[x, y, width, height]` in pixels. It may run off the frame. An actor who is not drawn has
    /// none.
    screen_bounds: Option<[f32; 4]>,
}

/// Up from the floor under the hips.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Heights {
    hip_height_m: f32,
    top_m: f32,
    eye_line_m: f32,
}

impl InspectedActor {
    /// `bounds_px` has the minimum and maximum corners of the actor's bounding box in the picture.
    pub fn new(
        id: &str,
        PosedActor { state, pose, .. }: PosedActor,
        bounds_px: Option<(Vec2, Vec2)>,
    ) -> InspectedActor {
        let world_from_character = state.world_from_character();
        let metrics = Metrics::of(&pose);
        InspectedActor {
            id: id.into(),
            state,
            eye_m: world_from_character.transform_point3(metrics.eye_m),
            metrics: Heights {
                hip_height_m: metrics.hip_height_m,
                top_m: metrics.top_m,
                eye_line_m: metrics.eye_m.y,
            },
            hands_m: pose
                .palms_m()
                .map(|palm_m| world_from_character.transform_point3(palm_m)),
            screen_bounds: bounds_px.map(|(min, max)| [min.x, min.y, max.x - min.x, max.y - min.y]),
        }
    }
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct InspectedElement {
    id: String,
    position_m: Vec3,
    /// The way that its own +Z points.
    front: Vec3,
    /// The way that its own +Y points.
    up: Vec3,
    visible: bool,
}

impl InspectedElement {
    /// One for each element that has a move, in the order of their ids.
    pub fn all_moved(sampler: &Sampler, moves: &Moves) -> Vec<InspectedElement> {
        let placing = sampler.layout().place(moves);
        let mut elements = Vec::new();
        for &index in moves.keys() {
            let id = sampler.scene.set.element_id(index);
            let Some(placed) = placing.element(id) else {
                continue;
            };
            elements.push(InspectedElement {
                id: id.into(),
                position_m: placed.world_from_element.translation.into(),
                front: placed.world_from_element.z_axis.into(),
                up: placed.world_from_element.y_axis.into(),
                visible: !placed.hidden,
            });
        }
        elements.sort_by(|a, b| a.id.cmp(&b.id));
        elements
    }
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct InspectedProp {
    id: String,
    /// The middle of its base.
    position_m: Vec3,
    /// The way that its own +Y points.
    up: Vec3,
    /// The id of an actor.
    held_by: Option<String>,
}

impl InspectedProp {
    /// One for each of the scene's props.
    pub fn all(sampler: &Sampler, posed: &PosedScene) -> Vec<InspectedProp> {
        let mut props = Vec::new();
        for (placed, location) in sampler.scene.props.iter().zip(&posed.props) {
            let (placement, holder) = match *location {
                PropLocation::Resting(placement) => (placement, None),
                PropLocation::Held(carry) => {
                    let PosedActor { state, pose, .. } = &posed.actors[carry.actor];
                    let to_world_m =
                        |point_m| state.world_from_character().transform_point3(point_m);
                    (
                        sampler.placement_in_hand(carry, state, pose, to_world_m),
                        Some(carry.actor),
                    )
                }
            };
            props.push(InspectedProp {
                id: placed.id.clone(),
                position_m: placement.base_m,
                up: placement.rotation() * Vec3::Y,
                held_by: holder.map(|actor| sampler.scene.actors[actor].id.clone()),
            });
        }
        props
    }
}
