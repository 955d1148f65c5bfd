//! Puts one frame's passes together: the cards, then the stage, then post.

use crate::blend::mix_at;
use crate::scene::Playing;
use glam::{Vec2, Vec3};
use reelwright_character::card::Card;
use reelwright_character::{ActorState, Pose, ground};
use reelwright_draw::{Blend, Camera, Depth, Frame, Item, ItemId, Material, Pass, TargetName, View};
use reelwright_spec::doc::GroundShadow;
use reelwright_stage::{GROUND_SHADOW_LAYER, Illumination, Stage};
use reelwright_util::{PremulRgba, Seed, Srgba};

/// A frame, and what `inspect` reports of how it was made.
pub struct Composed {
    pub frame: Frame,
    pub actors: Vec<(ActorState, Pose)>,
    pub bounds_px: Vec<Option<(Vec2, Vec2)>>,
}

pub fn compose(playing: &Playing, frame: u32) -> Composed {
    let (player, scene) = (playing.player, playing.scene);
    let (stage, shot, output) = (playing.stage(frame), playing.shot_at(frame), &player.job.job().output);
    let (camera, light) = (playing.camera(frame), light_at(playing, &stage, frame));
    let ink_scale = shot.px_per_px1080.map_or(1.0, |px| px / output.size().px_from_px1080(1.0));
    let mut look = player.look;
    (look.character_line_px, look.boil_px) = (look.character_line_px * ink_scale, look.boil_px * ink_scale);
    let look = &look;
    let states = (0..scene.actors.len()).map(|index| (index, playing.state(index, frame)));
    let actors: Vec<_> = states
        .map(|(index, state)| (Pose::solve(playing.figure(index), &state), state))
        .map(|(pose, state)| (state, pose))
        .collect();
    let id_of = |index: usize| ItemId::named("actor").child(&scene.actors[index].id);
    let cards: Vec<_> = actors
        .iter()
        .enumerate()
        .map(|(index, (state, pose))| Card::new(id_of(index), playing.figure(index), state, pose, &camera))
        .collect();
    let shown: Vec<_> = cards.iter().map(|card| card.show(look, &light.lights)).collect();

    // A projected shadow needs a key that casts one; without it the feet would float.
    let projects = look.ground_shadow == GroundShadow::Projected && stage.casts_shadows(&light);
    let (mut casters_m, mut blobs) = (Vec::new(), Vec::new());
    for (index, card) in cards.iter().enumerate().filter(|(index, _)| actors[*index].0.visible) {
        if projects {
            casters_m.extend(ground::casters_m(card, light.lights.key.toward));
        } else if look.ground_shadow != GroundShadow::None {
            blobs.push(ground::blob(id_of(index).child("shadow"), card, GROUND_SHADOW_LAYER));
        }
    }
    let scenery = stage.scenery(&camera, &light, &casters_m);
    let (mut items, mut blended): (Vec<_>, Vec<_>) =
        scenery.items.into_iter().partition(|item| item.blend == Blend::Opaque);
    items.extend(scenery.decals.into_iter().chain(blobs));
    for (index, placed) in scene.props.iter().enumerate() {
        let (place, pull) = match playing.whereabouts(index, playing.anim_frame(frame)) {
            Ok(carry) if !actors[carry.actor].0.visible => continue,
            Ok(carry) => {
                let (state, pose) = &actors[carry.actor];
                let pulls = carry.sides().filter_map(|side| shown[carry.actor].prop_pulls[side as usize]);
                (
                    playing.place_in_hand(carry, state, pose, |point_m| cards[carry.actor].drawn_at_m(point_m)),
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
            if in_order { &mut items } else { &mut blended }.push(item);
        }
    }
    let bounds_px = shown.iter().map(|shown| shown.bounds_px).collect();
    let mut passes = Vec::new();
    for shown in shown {
        passes.extend(shown.passes);
        items.extend(shown.items);
    }
    blended.sort_by(|a, b| distance_m(b, &camera).total_cmp(&distance_m(a, &camera)).then(a.id.cmp(&b.id)));
    items.extend(blended);
    for item in &mut items {
        if let Material::Ink { width_px, .. } = &mut item.material {
            *width_px *= ink_scale;
        }
    }
    if output.burn_in {
        let (pass, item) = crate::burn_in::label(&format!("{frame}  ·  {} / {}", scene.id, shot.id), &camera);
        passes.push(pass);
        items.push(item);
    }

    let background = match (scenery.background, output.transparent) {
        (Some(color), true) => color.premultiplied(),
        (None, true) => PremulRgba::CLEAR,
        (color, false) => {
            color.map_or(Srgba::BLACK, |color| Srgba::BLACK.mix(color.opaque(), color.alpha())).premultiplied()
        }
    };
    passes.push(Pass::View {
        target: TargetName::Stage,
        view: View { camera, background, lights: light.lights, look: look.cel, items },
    });
    let grain = Seed(player.documents().timeline.seed).named("grain").at(frame);
    passes.extend(look.post(grain).map(|post| Pass::Post { target: TargetName::Stage, post }));
    Composed { frame: Frame { passes }, actors, bounds_px }
}

fn light_at(playing: &Playing, stage: &Stage, frame: u32) -> Illumination {
    let keys = playing.scene.lighting.keys();
    let preset = |key: usize| stage.preset(Some(&keys[key].to.preset));
    mix_at(keys, frame)
        .map_or_else(|| stage.preset(None).clone(), |([from, to], share)| preset(from).blended(preset(to), share))
}

fn distance_m(item: &Item, camera: &Camera) -> f32 {
    Vec3::distance(item.world_from_mesh.transform_point3(item.mesh.bounding_ball_m().0), camera.position_m)
}
