//! The `cast` node of a pass graph, which draws the actors, their ground shadows and the props.
//!
//! A *scan* is a Gaussian splat cloud in the set. A *blob* is a plain patch of shade under an
//! actor.

use super::layer::Layer;
use super::props::{self, LooseProps};
use crate::shot_view::ShotView;
use crate::sorting::Translucent;
use glam::Vec3;
use reelwright_character::ActorState;
use reelwright_character::performer::{Cameras, Performer, PoseCache, Shown};
use reelwright_draw::{Item, Material};
use reelwright_spec::doc::GroundShadow;
use reelwright_splat::scene::Shadow;
use reelwright_stage::GROUND_SHADOW_LAYER;
use reelwright_util::{Digest, Digester, HeapBytes, Keep};
use std::fmt::Debug;
use std::sync::Arc;

/// A scan's light is baked into its colours, so a shadow just multiplies them by this violet.
const SCAN_SHADOW_TINT: Vec3 = Vec3::new(0.66, 0.62, 0.76);

/// Whether the actors themselves are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Actors {
    Drawn,
    LeftOut,
}

/// The layer of the actors and the props, on the view's frame.
pub(crate) fn draw(view: &ShotView, actors: Actors, loose_props: LooseProps) -> Layer {
    let performers = performers(view);
    let show = |(index, performer): (usize, &Performer)| match actors {
        Actors::Drawn => performer.show(
            &view.look,
            &view.light.lights,
            &view.shades[index],
            pose_cache(view, index),
        ),
        Actors::LeftOut => Shown::default(),
    };
    let drawn: Vec<_> = performers.iter().enumerate().map(show).collect();

    let mut layer = Layer::default();
    props::draw(view, &performers, &drawn, loose_props, &mut layer);
    for actor in drawn {
        layer.passes.extend(actor.passes);
        layer.ordered.extend(actor.items);
        layer
            .translucent
            .extend(actor.translucent.into_iter().map(Translucent::from));
        layer.actor_bounds_px.push(actor.bounds_px);
    }
    layer
}

/// The node's own layer, which has only the actors' shadows.
pub(super) fn shadows(view: &ShotView) -> Layer {
    let mut layer = Layer {
        is_cast: true,
        ..Layer::default()
    };
    add_shadows(view, &performers(view), &mut layer);
    layer
}

/// Adds all that the actors are drawn from to a digest, apart from the view's camera and lights.
pub(crate) fn write_digest(view: &ShotView, digester: &mut Digester) {
    digester.value(digest_of_fields(&view.look).0);
    view.posed.step_camera.write_digest(digester);
    digester.value(view.posed.actors.len() as u64);
    for (index, actor) in view.solved.scene.actors.iter().enumerate() {
        // The frames of one step have one drawing.
        let state = ActorState {
            frame: 0,
            ..view.posed.actors[index].state.clone()
        };
        digester
            .list(actor.id.as_bytes())
            .value(figure_digest(view, index).0)
            .value(digest_of_fields(&state).0);
        view.shades[index].write_digest(digester);
    }
}

/// A figure holds its whole rig, so its digest is worth keeping.
pub(crate) fn figure_digest(view: &ShotView, actor_index: usize) -> Digest {
    struct FigureDigest(Digest);
    impl HeapBytes for FigureDigest {
        fn heap_bytes(&self) -> usize {
            0
        }
    }

    let figure = &view.posed.actors[actor_index].figure;
    let outfits = view.solved.scene.actors[actor_index].outfit.keys();
    let outfit = outfits
        .iter()
        .position(|key| Arc::ptr_eq(&key.value, figure));
    let mut key = Digester::default();
    key.value(view.solved.digest.0).value(actor_index as u64);
    key.value(outfit.unwrap_or_default() as u64);
    let make = || FigureDigest(digest_of_fields(figure));
    (view.player.show().cache)
        .get_or_make(key.finish(), Keep::NextFrame, make)
        .0
}

/// A derived `Debug` prints every field exactly, so a new field cannot be left out by accident. Its
/// format may differ between builds, which never keep each other's frames.
fn digest_of_fields(value: &impl Debug) -> Digest {
    let mut digester = Digester::default();
    digester.list(format!("{value:?}").as_bytes());
    digester.finish()
}

fn performers<'a>(view: &'a ShotView) -> Vec<Performer<'a>> {
    let cameras = Cameras {
        now: view.camera(),
        at_step: &view.posed.step_camera,
    };
    let mut performers = Vec::new();
    for (actor, posed) in view.solved.scene.actors.iter().zip(&view.posed.actors) {
        let posed = posed.posed();
        performers.push(Performer::new(
            view.role.actor_id(&actor.id),
            posed,
            cameras,
        ));
    }
    performers
}

/// Where the actor with this index keeps what is made from its present pose.
fn pose_cache<'a>(view: &ShotView<'a>, index: usize) -> PoseCache<'a> {
    let scene = view.solved.scene;
    let actor_id = view.role.actor_id(&scene.actors[index].id);
    let mut key = view.player.styled_key();
    key.value(actor_id.0).value(view.solved.digest.0);
    key.value(scene.drawing_frame(view.frame()))
        .value(view.ink_scale);
    key.value(view.posed.actors[index].state.acting.toward_camera);
    PoseCache {
        cache: &view.player.show().cache,
        actor: Digest::of(&actor_id.0.to_le_bytes()),
        pose: key.finish(),
    }
}

fn add_shadows(view: &ShotView, performers: &[Performer], layer: &mut Layer) {
    if view.look.ground_shadow == GroundShadow::None {
        return;
    }
    // A projected shadow needs a key light that casts one. With no shadow the feet would float, so
    // a blob takes its place.
    let is_projected = view.look.ground_shadow.is_projected()
        && view.light.toward_shadowing_key(&view.look).is_some();
    let has_blobs = !is_projected || view.look.ground_shadow == GroundShadow::Both;
    let toward_light = view.light.lights.key.toward;

    for (index, performer) in performers.iter().enumerate() {
        if !view.posed.actors[index].state.visible {
            continue;
        }
        if is_projected {
            layer.shadow_casters_m.extend(performer.casters_m(
                &view.look,
                toward_light,
                pose_cache(view, index),
            ));
        }
        if !has_blobs {
            continue;
        }
        let id = view
            .role
            .actor_id(&view.solved.scene.actors[index].id)
            .child("shadow");
        let blob = performer.blob(id, GROUND_SHADOW_LAYER);
        if view.stage.has_scans() {
            layer.scan_shadows.extend(blob_on_scans(&blob));
        }
        layer.ordered.push(blob);
    }

    if is_projected && view.stage.has_scans() {
        layer.scan_shadows.push(Shadow {
            casters_m: layer.shadow_casters_m.clone(),
            toward_light,
            tint: Vec3::ONE.lerp(SCAN_SHADOW_TINT, view.light.shadow_strength),
        });
    }
}

/// A blob shadow's own shape, thrown straight down onto scans.
fn blob_on_scans(blob: &Item) -> Option<Shadow> {
    let Material::Unlit(color) = blob.material else {
        return None;
    };
    let mut casters_m = Vec::new();
    for face in blob.mesh.faces() {
        let corners = blob.mesh.corners(face).iter();
        casters_m.push(
            corners
                .map(|corner| blob.world_from_mesh.transform_point3(corner.position_m))
                .collect(),
        );
    }

    // The colour is premultiplied, so this is what it makes of a white floor.
    let [red, green, blue, alpha] = color.unit();
    let tint = Vec3::new(red, green, blue) + (1.0 - alpha);
    Some(Shadow {
        casters_m,
        toward_light: Vec3::Y,
        tint,
    })
}
