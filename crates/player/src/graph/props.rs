//! Places and draws a scene's props.

use super::layer::Layer;
use crate::shot_view::ShotView;
use glam::{Affine3A, Vec3};
use reelwright_character::performer::{Performer, Shown};
use reelwright_draw::{Blend, Item};
use reelwright_motion::sample::PropLocation;
use reelwright_motion::scene::{PlacedProp, Placement};
use reelwright_stage::Detail;

/// Whether the props that nobody holds are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LooseProps {
    Shown,
    Hidden,
}

/// Where a prop is seen. Returns `None` if its holder is not visible.
///
/// `to_world_m` takes a point of an actor's pose to where that actor shows it, given the actor's
/// index.
pub(crate) fn placement_of(
    view: &ShotView,
    prop: usize,
    to_world_m: impl Fn(usize, Vec3) -> Vec3,
) -> Option<Placement> {
    match view.posed.props[prop] {
        PropLocation::Resting(placement) => Some(placement),
        PropLocation::Held(carry) => {
            let holder = &view.posed.actors[carry.actor];
            let to_world_m = |point_m| to_world_m(carry.actor, point_m);
            (holder.state.visible).then(|| {
                view.sampler
                    .placement_in_hand(carry, &holder.state, &holder.pose, to_world_m)
            })
        }
    }
}

/// A prop that is drawn on this frame.
struct ShownProp<'a> {
    placed: &'a PlacedProp,
    world_from_prop: Affine3A,
    /// Brings it toward the camera for the depth test, if above 1.
    bias_scale: f32,
}

/// `performers` and `drawn` have one entry for each actor.
pub(super) fn draw(
    view: &ShotView,
    performers: &[Performer],
    drawn: &[Shown],
    loose: LooseProps,
    layer: &mut Layer,
) {
    let mut shown = Vec::new();
    for (index, placed) in view.solved.scene.props.iter().enumerate() {
        // A prop in a hand is biased toward the camera along with that hand.
        let bias_scale = match view.posed.props[index] {
            PropLocation::Held(carry) => drawn[carry.actor].prop_bias_scale(carry.hold.hand),
            PropLocation::Resting(_) if loose == LooseProps::Shown => 1.0,
            PropLocation::Resting(_) => continue,
        };
        if let Some(placement) = placement_of(view, index, |actor, point_m| {
            performers[actor].drawn_at_m(point_m)
        }) {
            shown.push(ShownProp {
                placed,
                world_from_prop: placement.world_from_prop(),
                bias_scale,
            });
        }
    }

    let placings: Vec<_> = (shown.iter())
        .map(|each| (&each.placed.prop.placing, each.world_from_prop))
        .collect();
    for (prop, detail) in shown.iter().zip(Detail::of_props(&placings, view.camera())) {
        draw_one(view, prop, &detail, layer);
    }
}

fn draw_one(view: &ShotView, shown: &ShownProp, detail: &Detail, layer: &mut Layer) {
    let ShownProp {
        placed,
        world_from_prop,
        bias_scale,
    } = *shown;
    let assembly = (view.player).prop_assembly(view.solved.scene, &placed.prop, detail);
    // One prop may be placed several times, and each placing needs ids of its own.
    let as_placed = |mut item: Item| {
        item.id = item.id.child(&placed.id);
        item.depth.bias_scale = bias_scale;
        item
    };

    for item in assembly
        .items(&view.look, world_from_prop, view.camera())
        .map(as_placed)
    {
        if item.blend == Blend::Opaque {
            layer.ordered.push(item);
        } else {
            layer.translucent.push(item.into());
        }
    }

    let screen_view = view.screen_view(view.role.view_id().child(&placed.id));
    let (passes, screens) = assembly.screens(screen_view, world_from_prop, |_| true);
    let decals = assembly.decal_items(
        &view.look,
        world_from_prop,
        view.camera(),
        screen_view.time_sec,
    );
    layer.passes.extend(passes);
    layer
        .ordered
        .extend(screens.into_iter().chain(decals).map(as_placed));
}
