//! A scene on one frame as plain meshes, lights and a camera, for export to other programs.

use crate::graph::{figure_digest, placement_of};
use crate::player::Player;
use crate::shot_view::{Role, ShotView};
use crate::stages::visible_moves;
use glam::Affine3A;
use reelwright_character::model::{BoneMesh, Model, Skin};
use reelwright_character::performer::Posed;
use reelwright_draw::{Camera, ItemId, Lights};
use reelwright_spec::Diagnostic;
use reelwright_stage::{Detail, ExportMesh};
use reelwright_util::{Digest, Digester, Keep};
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct Snapshot {
    /// The id of the shot that is showing.
    pub shot: String,
    pub camera: Camera,
    /// Without the flashes of effects.
    pub lights: Lights,
    pub meshes: Vec<(Owner, ExportMesh)>,
    pub actors: Vec<PosedSkin>,
}

/// An actor on one frame.
pub struct PosedSkin {
    pub id: String,
    /// Tells the skins of one actor's outfits apart.
    pub digest: Digest,
    pub skin: Arc<Skin>,
    pub world_from_character: Affine3A,
    /// Takes each of the skin's bones to character space.
    pub bones: Vec<Affine3A>,
    /// The meshes that bones carry, each with its bone. Their world is that bone's space.
    pub carried: Vec<(usize, ExportMesh)>,
}

/// What a mesh is a part of, by its id.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Set(String),
    Prop(String),
}

impl Player {
    /// The scene on a frame. An actor that is rendered as a card is a 3D figure here.
    pub fn snapshot(&self, frame: u32) -> Result<Snapshot, Box<Diagnostic>> {
        self.start_picture();
        let solved = self.scene_at(frame)?;
        let scene = solved.scene;
        let shot = scene.shot_at(frame);
        let view = ShotView::new(self, &solved, shot, Role::Current, frame)?;
        // Unlike the view's own camera, this has no gate weave.
        let camera = view.sampler.camera(frame);

        let mut meshes = Vec::new();
        let set = self.exported_set(&scene.set, &visible_moves(scene, &view.posed.element_moves));
        for part in set.export_meshes(Affine3A::IDENTITY, camera.position_m) {
            meshes.push((Owner::Set(scene.set.id().into()), part));
        }

        let mut world_from_actors = Vec::new();
        let mut actors = Vec::new();
        for (index, posed) in view.posed.actors.iter().enumerate() {
            let posed = posed.posed();
            let world_from_actor = Model::new(ItemId(0), posed, &camera).world_from_character();
            world_from_actors.push(world_from_actor);
            if posed.state.visible && posed.figure.unexported().is_none() {
                actors.push(posed_skin(&view, index, posed, world_from_actor));
            }
        }

        let placings: Vec<_> = scene.props.iter().map(|each| &each.prop.placing).collect();
        let details = Detail::for_export(&placings);
        for (index, (placed, detail)) in scene.props.iter().zip(&details).enumerate() {
            let to_world_m =
                |actor: usize, point_m| world_from_actors[actor].transform_point3(point_m);
            let Some(placement) = placement_of(&view, index, to_world_m) else {
                continue;
            };
            for part in self
                .prop_assembly(scene, &placed.prop, detail)
                .export_meshes(placement.world_from_prop(), camera.position_m)
            {
                meshes.push((Owner::Prop(placed.id.clone()), part));
            }
        }

        let light = view
            .presets
            .illumination(|preset| view.stage.preset(preset).clone());
        Ok(Snapshot {
            shot: shot.id.clone(),
            camera,
            lights: light.lights,
            meshes,
            actors,
        })
    }
}

fn posed_skin(
    view: &ShotView,
    actor: usize,
    posed: Posed,
    world_from_character: Affine3A,
) -> PosedSkin {
    let id = &view.solved.scene.actors[actor].id;
    let digest = figure_digest(view, actor);
    let mut key = Digester::default();
    key.value(digest.0).value(view.solved.digest.0);
    let cache = &view.player.show().cache;
    let mut carried = Vec::new();
    // Several meshes may have one name, as the fingers of a hand do.
    let mut count_by_name = BTreeMap::<String, usize>::new();
    for BoneMesh { bone, name, mesh } in posed.bone_meshes(&view.look) {
        let count = count_by_name.entry(name.clone()).or_default();
        *count += 1;
        let mesh = ExportMesh {
            id: ItemId::named(&name).nth(*count),
            name: format!("{id} {name}"),
            mesh: mesh.into(),
            world_from_mesh: Affine3A::IDENTITY,
            color: None,
            texture: None,
            emissive: 0.0,
            glass: None,
            lift_m: 0.0,
        };
        carried.push((bone, mesh));
    }
    PosedSkin {
        id: id.clone(),
        digest,
        skin: cache.get_or_make(key.finish(), Keep::NextFrame, || {
            posed.figure.skin(&view.look)
        }),
        world_from_character,
        bones: posed.bones(),
        carried,
    }
}
