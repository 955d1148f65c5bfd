//! A scene at one frame as plain meshes, lights and a camera, for other programs.

use crate::Player;
use crate::compose::Take;
use glam::Affine3A;
use reelwright_character::model::{Model, sculpt};
use reelwright_character::performer::Posed;
use reelwright_draw::{Camera, ItemId, Lights, TargetName};
use reelwright_light::Workshop;
use reelwright_spec::Diagnostic;
use reelwright_stage::Exhibit;
use std::collections::BTreeMap;

pub struct Tableau {
    pub shot: String,
    pub camera: Camera,
    /// Without the flashes of effects.
    pub lights: Lights,
    pub exhibits: Vec<(Owner, Exhibit)>,
}

/// What an exhibit is a part of, by its id.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Set(String),
    Prop(String),
    Actor(String),
}

impl Player {
    /// Every actor is a 3D figure here, whichever rig it has.
    pub fn tableau(&self, frame: u32) -> Result<Tableau, Box<Diagnostic>> {
        let (playing, workshop) = (self.scene_at(frame), Workshop::default());
        let (shot, camera, stage) = (
            playing.shot_at(frame),
            playing.camera(frame),
            playing.stage(frame)?,
        );
        let Take {
            actors,
            presets,
            look,
            ..
        } = &Take::new(&playing, shot, frame, TargetName::Stage, &workshop);
        let set = stage
            .assembly()
            .exhibits(Affine3A::IDENTITY, camera.position_m);
        let mut exhibits: Vec<_> = set
            .into_iter()
            .map(|exhibit| (Owner::Set(playing.set.id.clone()), exhibit))
            .collect();
        let posed = |index: usize| Posed {
            figure: playing.figure(index),
            state: &actors[index].0,
            pose: &actors[index].1,
        };
        let world_from =
            |index: usize| Model::new(ItemId(0), posed(index), &camera).world_from_character();
        for (index, actor) in playing
            .scene
            .actors
            .iter()
            .enumerate()
            .filter(|(index, _)| actors[*index].0.visible)
        {
            let mut counts = BTreeMap::<String, usize>::new();
            for (name, mesh) in sculpt(posed(index), look) {
                let count = counts.entry(name.clone()).or_default();
                *count += 1;
                let exhibit = Exhibit {
                    id: ItemId::named(&name).nth(*count),
                    name: format!("{} {name}", actor.id),
                    mesh: mesh.into(),
                    world_from_mesh: world_from(index),
                    color: None,
                    texture: None,
                    emissive: 0.0,
                    glass: None,
                    lift_m: 0.0,
                };
                exhibits.push((Owner::Actor(actor.id.clone()), exhibit));
            }
        }
        for (index, placed) in playing.scene.props.iter().enumerate() {
            let place = match playing.whereabouts(index, playing.anim_frame(frame)) {
                Ok(carry) if !actors[carry.actor].0.visible => continue,
                Ok(carry) => {
                    let (state, pose) = &actors[carry.actor];
                    playing.place_in_hand(carry, state, pose, |point_m| {
                        world_from(carry.actor).transform_point3(point_m)
                    })
                }
                Err(place) => place,
            };
            let parts = playing
                .built_prop(index)
                .assembly
                .exhibits(place.world_from_prop(), camera.position_m);
            exhibits.extend(
                parts
                    .into_iter()
                    .map(|exhibit| (Owner::Prop(placed.id.clone()), exhibit)),
            );
        }
        let lights =
            crate::compose::blended(*presets, |preset| stage.preset(preset).clone()).lights;
        Ok(Tableau {
            shot: shot.id.clone(),
            camera,
            lights,
            exhibits,
        })
    }
}
