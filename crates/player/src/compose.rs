//! Puts one shot's passes together: the cards, and then the stage that shows them.

use crate::blend::mix_at;
use crate::scene::Playing;
use crate::sorting::{Veil, far_to_near};
use glam::Vec2;
use reelwright_character::performer::{Performer, Posed};
use reelwright_character::{ActorState, Pose};
use reelwright_draw::{Blend, Camera, Depth, Item, ItemId, Lights, Material, Pass, TargetName, View};
use reelwright_fx::Viewer;
use reelwright_spec::Diagnostic;
use reelwright_spec::doc::{GroundShadow, Shot};
use reelwright_stage::{GROUND_SHADOW_LAYER, Illumination, Stage};
use reelwright_util::{PremulRgba, Seed, Srgba};

/// Passes, and what `inspect` reports of how they were made.
pub struct Composed {
    pub passes: Vec<Pass>,
    pub actors: Vec<(ActorState, Pose)>,
    pub bounds_px: Vec<Option<(Vec2, Vec2)>>,
}

/// All that decides how a scene's cast is drawn. On twos, under a locked camera, two frames share one.
#[derive(PartialEq)]
pub struct Sitting {
    scene: String,
    drawing: u32,
    target: TargetName,
    camera: Camera,
    lights: Lights,
    ink_scale: f32,
}

/// The frame may be past the shot's end, when a transition is leaving it.
pub fn compose(playing: &Playing, shot: &Shot, frame: u32, target: TargetName) -> Result<Composed, Box<Diagnostic>> {
    let (player, scene, timeline) = (playing.player, playing.scene, &playing.player.documents().timeline);
    let (stage, output) = (playing.stage(frame)?, &player.job.job().output);
    let shift_px = player.finish.weave_px(Seed(timeline.seed).named("weave"), timeline.fps.0.seconds_in(frame));
    let camera =
        Camera { shift_px, ..playing.state_of_rig(shot, &shot.camera, frame, output.size()).camera(output.size()) };
    let mut light = light_at(playing, &stage, frame);
    light.lights.practicals.extend(playing.with_events(frame, |event| event.flashes()).concat());
    light.lights.practicals.truncate(Lights::MOST_PRACTICALS);
    let ink_scale = shot.px_per_px1080.map_or(1.0, |px| px / output.size().px_from_px1080(1.0));
    let mut look = player.look;
    (look.character_line_px, look.boil_px) = (look.character_line_px * ink_scale, look.boil_px * ink_scale);
    let look = &look;
    let states = (0..scene.actors.len()).map(|index| (index, playing.state(index, frame)));
    let actors: Vec<_> = states
        .map(|(index, state)| (Pose::solve(playing.figure(index), &state), state))
        .map(|(pose, state)| (state, pose))
        .collect();
    let id_of = |index: usize| {
        ItemId::named(if target == TargetName::Stage { "actor" } else { "leaving actor" })
            .child(&scene.actors[index].id)
    };
    let cast: Vec<_> = actors
        .iter()
        .enumerate()
        .map(|(index, (state, pose))| {
            Performer::new(id_of(index), Posed { figure: playing.figure(index), state, pose }, &camera)
        })
        .collect();
    let sitting = Sitting {
        scene: scene.id.clone(),
        drawing: playing.anim_frame(frame),
        target,
        camera,
        lights: light.lights.clone(),
        ink_scale,
    };
    let shown =
        player.casts.get(sitting, || cast.iter().map(|performer| performer.show(look, &light.lights)).collect());

    // A projected shadow needs a key that casts one; without it the feet would float.
    let projects = look.ground_shadow == GroundShadow::Projected && stage.casts_shadows(&light);
    let (mut casters_m, mut blobs) = (Vec::new(), Vec::new());
    for (index, performer) in cast.iter().enumerate().filter(|(index, _)| actors[*index].0.visible) {
        if projects {
            casters_m.extend(performer.casters_m(look, light.lights.key.toward));
        } else if look.ground_shadow != GroundShadow::None {
            blobs.push(performer.blob(id_of(index).child("shadow"), GROUND_SHADOW_LAYER));
        }
    }
    let scenery = stage.scenery(&camera, &light, &casters_m, &playing.marks(frame));
    let (mut items, mut veils) = layered(scenery.items);
    items.extend(scenery.decals.into_iter().chain(blobs));
    for (index, placed) in scene.props.iter().enumerate() {
        let (place, pull) = match playing.whereabouts(index, playing.anim_frame(frame)) {
            Ok(carry) if !actors[carry.actor].0.visible => continue,
            Ok(carry) => {
                let (state, pose) = &actors[carry.actor];
                let pulls = carry.sides().filter_map(|side| shown[carry.actor].prop_pulls[side as usize]);
                (
                    playing.place_in_hand(carry, state, pose, |point_m| cast[carry.actor].drawn_at_m(point_m)),
                    pulls.fold(1.0, f32::max),
                )
            }
            Err(place) => (place, 1.0),
        };
        let (assembly, world_from_prop) = (&playing.built_prop(index).assembly, place.world_from_prop());
        let body = assembly.items(look, world_from_prop).map(|item| (item.blend == Blend::Opaque, item));
        let decals = assembly.decal_items(look, world_from_prop, &camera).into_iter().map(|item| (true, item));
        for (in_order, item) in body.chain(decals) {
            let item = Item { id: item.id.child(&placed.id), depth: Depth { pull, ..item.depth }, ..item };
            if in_order { items.push(item) } else { veils.push(item.into()) }
        }
    }
    let bounds_px = shown.iter().map(|shown| shown.bounds_px).collect();
    let mut passes = Vec::new();
    for shown in shown.iter() {
        passes.extend_from_slice(&shown.passes);
        items.extend_from_slice(&shown.items);
        veils.extend(shown.veils.iter().cloned().map(Veil::from));
    }
    let viewer = Viewer { camera: &camera, look, lights: &light.lights };
    veils.extend(playing.with_events(frame, |event| event.draw(&viewer)).into_iter().flatten().map(Veil::from));
    items.extend(far_to_near(veils, camera.position_m));
    for item in &mut items {
        if let Material::Ink { width_px, .. } = &mut item.material {
            *width_px *= ink_scale;
        }
    }
    let background = background(scenery.background, output.transparent);
    passes.push(Pass::View { target, view: View { camera, background, lights: light.lights, look: look.cel, items } });
    Ok(Composed { passes, actors, bounds_px })
}

/// Parts what is opaque from what must be sorted.
pub fn layered(items: Vec<Item>) -> (Vec<Item>, Vec<Veil>) {
    let (opaque, blended): (_, Vec<_>) = items.into_iter().partition(|item| item.blend == Blend::Opaque);
    (opaque, blended.into_iter().map(Veil::from).collect())
}

pub fn background(backdrop: Option<Srgba>, transparent: bool) -> PremulRgba {
    match (backdrop, transparent) {
        (Some(color), true) => color.premultiplied(),
        (None, true) => PremulRgba::CLEAR,
        (color, false) => {
            color.map_or(Srgba::BLACK, |color| Srgba::BLACK.mix(color.opaque(), color.alpha())).premultiplied()
        }
    }
}

fn light_at(playing: &Playing, stage: &Stage, frame: u32) -> Illumination {
    let keys = playing.scene.lighting.keys();
    let preset = |key: usize| stage.preset(Some(&keys[key].to.preset));
    mix_at(keys, frame)
        .map_or_else(|| stage.preset(None).clone(), |([from, to], share)| preset(from).blended(preset(to), share))
}
