//! The `cast` node: the actors, their shadows and the props.

use super::Layer;
use crate::compose::Take;
use crate::sorting::Veil;
use glam::Vec3;
use reelwright_character::performer::{Performer, Posed};
use reelwright_draw::{Blend, Camera, Depth, Item, ItemId, Lights, Material, TargetName};
use reelwright_spec::doc::GroundShadow;
use reelwright_splat::scene::Shadow;
use reelwright_stage::{GROUND_SHADOW_LAYER, Stage};

/// A scan's light cannot be taken apart, so a shadow on one is a violet glaze.
const SCAN_SHADOW: Vec3 = Vec3::new(0.66, 0.62, 0.76);

/// All that decides how a scene's cast is drawn. On twos, under a locked camera, two frames share one.
#[derive(PartialEq)]
pub struct Sitting {
    scene: String,
    drawing: u32,
    target: TargetName,
    camera: Camera,
    lights: Lights,
    ink_scale: f32,
    visible: Vec<bool>,
}

pub fn draw(take: &Take, stage: &Stage) -> Layer {
    let Take {
        playing,
        frame,
        target,
        camera,
        ref look,
        ink_scale,
        ref actors,
        ..
    } = *take;
    let (player, scene, light, mut layer) = (
        playing.player,
        playing.scene,
        take.light(stage),
        Layer::default(),
    );
    let id_of = |index: usize| {
        ItemId::named(if target == TargetName::Stage {
            "actor"
        } else {
            "leaving actor"
        })
        .child(&scene.actors[index].id)
    };
    let cast: Vec<_> = actors
        .iter()
        .enumerate()
        .map(|(index, (state, pose))| {
            Performer::new(
                id_of(index),
                Posed {
                    figure: playing.figure(index),
                    state,
                    pose,
                },
                &camera,
            )
        })
        .collect();
    let sitting = Sitting {
        scene: scene.id.clone(),
        drawing: playing.anim_frame(frame),
        target,
        camera,
        lights: light.lights.clone(),
        ink_scale,
        visible: actors.iter().map(|actor| actor.0.visible).collect(),
    };
    let shown = player.casts.get(sitting, || {
        cast.iter()
            .map(|performer| performer.show(look, &light.lights))
            .collect()
    });

    // A projected shadow needs a key that casts one; without it the feet would float.
    let projects = look.ground_shadow == GroundShadow::Projected && stage.casts_shadows(light);
    for (index, performer) in cast
        .iter()
        .enumerate()
        .filter(|(index, _)| actors[*index].0.visible)
    {
        if projects {
            layer
                .casters_m
                .extend(performer.casters_m(look, light.lights.key.toward));
        } else if look.ground_shadow != GroundShadow::None {
            let blob = performer.blob(id_of(index).child("shadow"), GROUND_SHADOW_LAYER);
            layer
                .scan_shadows
                .extend(stage.has_scans().then(|| blob_on_scans(&blob)).flatten());
            layer.coats.push(blob);
        }
    }
    if projects && stage.has_scans() {
        let (casters_m, toward_light) = (layer.casters_m.clone(), light.lights.key.toward);
        let tint = Vec3::ONE.lerp(SCAN_SHADOW, light.shadow_strength);
        layer.scan_shadows.push(Shadow {
            casters_m,
            toward_light,
            tint,
        });
    }
    for (index, placed) in scene.props.iter().enumerate() {
        let (place, pull) = match playing.whereabouts(index, playing.anim_frame(frame)) {
            Ok(carry) if !actors[carry.actor].0.visible => continue,
            Ok(carry) => {
                let (state, pose) = &actors[carry.actor];
                let pulls = carry
                    .sides()
                    .filter_map(|side| shown[carry.actor].prop_pulls[side as usize]);
                (
                    playing.place_in_hand(carry, state, pose, |point_m| {
                        cast[carry.actor].drawn_at_m(point_m)
                    }),
                    pulls.fold(1.0, f32::max),
                )
            }
            Err(_) if !take.shows_loose_props => continue,
            Err(place) => (place, 1.0),
        };
        let (assembly, world_from_prop) =
            (&playing.built_prop(index).assembly, place.world_from_prop());
        let body = assembly
            .items(look, world_from_prop, &camera)
            .map(|item| (item.blend == Blend::Opaque, item));
        let decals = assembly
            .decal_items(look, world_from_prop, &camera)
            .into_iter()
            .map(|item| (true, item));
        let (passes, screens) = assembly.screens(
            take.showing(take.id().child(&placed.id)),
            world_from_prop,
            |_| true,
        );
        layer.passes.extend(passes);
        for (in_order, item) in body
            .chain(screens.into_iter().map(|item| (true, item)))
            .chain(decals)
        {
            let item = Item {
                id: item.id.child(&placed.id),
                depth: Depth { pull, ..item.depth },
                ..item
            };
            if in_order {
                layer.coats.push(item)
            } else {
                layer.veils.push(item.into())
            }
        }
    }
    for shown in shown.iter() {
        layer.passes.extend_from_slice(&shown.passes);
        layer.coats.extend_from_slice(&shown.items);
        layer
            .veils
            .extend(shown.veils.iter().cloned().map(Veil::from));
        layer.bounds_px.push(shown.bounds_px);
    }
    layer
}

/// The same pool, thrown straight down.
fn blob_on_scans(blob: &Item) -> Option<Shadow> {
    let Material::Unlit(color) = blob.material else {
        return None;
    };
    let [red, green, blue, alpha] = color.unit();
    let corners_m = |face| {
        blob.mesh
            .corners(face)
            .iter()
            .map(|corner| blob.world_from_mesh.transform_point3(corner.position_m))
    };
    let casters_m = blob
        .mesh
        .faces()
        .iter()
        .map(|face| corners_m(face).collect())
        .collect();
    Some(Shadow {
        casters_m,
        toward_light: Vec3::Y,
        tint: Vec3::new(red, green, blue) + (1.0 - alpha),
    })
}
