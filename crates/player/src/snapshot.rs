//! A scene on one frame as plain meshes, lights and a camera, for export to other programs.

use crate::graph::placement_of;
use crate::player::Player;
use crate::shot_view::{Role, ShotView};
use crate::stages::visible_moves;
use glam::Affine3A;
use reelwright_character::model::{Model, export_meshes};
use reelwright_character::performer::Posed;
use reelwright_draw::{Camera, ItemId, Lights};
use reelwright_spec::Diagnostic;
use reelwright_stage::{Detail, ExportMesh};
use reelwright_style::Look;
use std::collections::BTreeMap;

pub struct Snapshot {
    /// The id of the shot that is showing.
    pub shot: String,
    pub camera: Camera,
    /// Without the flashes of effects.
    pub lights: Lights,
    pub meshes: Vec<(Owner, ExportMesh)>,
}

/// What a mesh is a part of, by its id.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Set(String),
    Prop(String),
    Actor(String),
}

impl Player {
    /// The scene on a frame. Every actor is a 3D figure here, even one that is rendered as a
    /// billboard.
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
        for (actor, posed) in scene.actors.iter().zip(&view.posed.actors) {
            let posed = Posed {
                figure: &posed.figure,
                state: &posed.state,
                pose: &posed.pose,
            };
            let world_from_actor = Model::new(ItemId(0), posed, &camera).world_from_character();
            world_from_actors.push(world_from_actor);
            if posed.state.visible {
                for part in figure_parts(&actor.id, posed, world_from_actor, &view.look) {
                    meshes.push((Owner::Actor(actor.id.clone()), part));
                }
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
        })
    }
}

fn figure_parts(
    actor_id: &str,
    posed: Posed,
    world_from_mesh: Affine3A,
    look: &Look,
) -> Vec<ExportMesh> {
    let mut parts = Vec::new();
    // Several parts may have one name, as the two arms do.
    let mut count_by_name = BTreeMap::<String, usize>::new();
    for (name, mesh) in export_meshes(posed, look) {
        let count = count_by_name.entry(name.clone()).or_default();
        *count += 1;
        parts.push(ExportMesh {
            id: ItemId::named(&name).nth(*count),
            name: format!("{actor_id} {name}"),
            mesh: mesh.into(),
            world_from_mesh,
            color: None,
            texture: None,
            emissive: 0.0,
            glass: None,
            lift_m: 0.0,
        });
    }
    parts
}
