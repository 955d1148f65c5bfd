//! Writes a scene as glTF: its set, props and figures, its lights, its cameras, and one animation.
//!
//! Whatever keeps its shape is one node with keyed transforms. A figure is built afresh for each drawing, so a part that
//! bends has a node for each shape that it takes. glTF has no visibility: a node that is out of use is scaled to nothing.

mod document;
mod meshes;

use document::{
    Animation, Builder, Channel, Component, Curve, Light, LightUse, Lights, Node, Perspective,
    Pointer, Scene, Target, pushed,
};
use glam::{Affine3A, Mat3, Quat, Vec3, Vec4};
use reelwright_draw::camera::NEAR_M;
use reelwright_draw::{Camera, ItemId};
use reelwright_player::{Owner, Tableau};
use reelwright_stage::Exhibit;
use reelwright_util::{FrameRate, libm};
use std::collections::BTreeMap;

const LIGHTS: &str = "KHR_lights_punctual";
const POINTERS: &str = "KHR_animation_pointer";
const FAR_M: f32 = 10_000.0;
/// What a key light of energy 1 comes to, and a lamp for each square metre of its radius.
const KEY_LUX: f32 = 2000.0;
const LAMP_CANDELAS: f32 = 150.0;
/// How many of a part's latest shapes are tried for each drawing.
const SHAPES_TRIED: usize = 12;

/// A node, and where it is on each frame that it is seen on.
struct Mover {
    node: usize,
    poses: BTreeMap<u32, Affine3A>,
}

#[derive(Default)]
pub struct Diorama {
    builder: Builder,
    written: meshes::Written,
    groups: BTreeMap<Owner, usize>,
    parts: BTreeMap<(Owner, ItemId), Vec<(Exhibit, Mover)>>,
    /// Each shot's name, and its camera on each of its frames.
    shots: Vec<(String, BTreeMap<u32, Camera>)>,
    frames: u32,
}

impl Diorama {
    /// About how many bytes it holds.
    pub fn weight(&self) -> usize {
        self.builder.bytes.len()
    }

    /// Whether any shot's lens changes, which only some programs follow.
    pub fn zooms(&self) -> bool {
        self.shots.iter().any(|(_, cameras)| {
            cameras
                .values()
                .zip(cameras.values().skip(1))
                .any(|(a, b)| a.focal_px != b.focal_px)
        })
    }

    /// Adds the next frame.
    pub fn add(
        &mut self,
        Tableau {
            shot,
            camera,
            lights,
            exhibits,
        }: Tableau,
    ) {
        if self.frames == 0 {
            self.light(&lights);
        }
        match self.shots.last_mut().filter(|last| last.0 == shot) {
            Some(last) => _ = last.1.insert(self.frames, camera),
            None => self.shots.push((shot, [(self.frames, camera)].into())),
        }
        for (owner, exhibit) in exhibits
            .into_iter()
            .filter(|(_, exhibit)| !exhibit.mesh.faces().is_empty())
        {
            let shapes = self.parts.entry((owner.clone(), exhibit.id)).or_default();
            let alike = shapes
                .iter_mut()
                .rev()
                .take(SHAPES_TRIED)
                .filter(|(known, _)| known.color == exhibit.color);
            if let Some((mover, moved)) = alike
                .filter_map(|(known, mover)| {
                    Some((mover, meshes::moved(&known.mesh, &exhibit.mesh)?))
                })
                .next()
            {
                mover
                    .poses
                    .insert(self.frames, exhibit.world_from_mesh * moved);
                continue;
            }
            let mesh = Some(self.written.mesh(&exhibit, &mut self.builder));
            let nodes = &mut self.builder.document.nodes;
            let (Owner::Set(name) | Owner::Prop(name) | Owner::Actor(name)) = owner.clone();
            let group = *self.groups.entry(owner).or_insert_with(|| {
                pushed(
                    nodes,
                    Node {
                        name,
                        ..Node::default()
                    },
                )
            });
            let node = pushed(
                nodes,
                Node {
                    name: exhibit.name.clone(),
                    mesh,
                    ..Node::default()
                },
            );
            nodes[group].children.push(node);
            let poses = [(self.frames, exhibit.world_from_mesh)].into();
            shapes.push((exhibit, Mover { node, poses }));
            // Shapes that are too old to be tried again need not be kept.
            if let Some(old) = shapes.len().checked_sub(SHAPES_TRIED + 1) {
                shapes[old].0.mesh = reelwright_draw::MeshBuilder::default().build().into();
            }
        }
        self.frames += 1;
    }

    fn light(&mut self, lights: &reelwright_draw::Lights) {
        let distant = [("key", lights.key), ("fill", lights.fill)].map(|(name, light)| {
            let rotation = Quat::from_rotation_arc(Vec3::Z, light.toward.normalize_or(Vec3::Z))
                .normalize()
                .to_array()
                .into();
            (
                Node {
                    name: name.into(),
                    rotation,
                    ..Node::default()
                },
                "directional",
                light.color * KEY_LUX,
                None,
            )
        });
        let lamps = lights.practicals.iter().map(|lamp| {
            let node = Node {
                name: "lamp".into(),
                translation: lamp.position_m.to_array().into(),
                ..Node::default()
            };
            (
                node,
                "point",
                lamp.color * LAMP_CANDELAS * lamp.radius_m * lamp.radius_m,
                Some(lamp.radius_m),
            )
        });
        let document = &mut self.builder.document;
        for (node, r#type, color, range) in distant
            .into_iter()
            .chain(lamps)
            .filter(|light| light.2.max_element() > 0.0)
        {
            let Lights { lights } = document.extensions.entry(LIGHTS).or_default();
            let light = pushed(
                lights,
                Light {
                    r#type,
                    color: (color / color.max_element()).into(),
                    intensity: color.max_element(),
                    range,
                },
            );
            document.nodes.push(Node {
                extensions: [(LIGHTS, LightUse { light })].into(),
                ..node
            });
            document.extensions_used.insert(LIGHTS);
        }
    }

    pub fn write(mut self, name: &str, rate: FrameRate, is_binary: bool) -> Vec<u8> {
        let mut keyer = Keyer {
            builder: &mut self.builder,
            animation: Animation::default(),
            rate,
            frames: self.frames,
        };
        for (_, mover) in self.parts.values().flatten() {
            keyer.node(mover, true);
        }
        for (shot, cameras) in self.shots {
            keyer.camera(format!("shot {shot}"), &cameras);
        }
        let (animation, document) = (keyer.animation, &mut self.builder.document);
        document
            .animations
            .extend((!animation.channels.is_empty()).then(|| Animation {
                name: name.into(),
                ..animation
            }));
        let roots = document
            .nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| node.mesh.is_none())
            .map(|(index, _)| index);
        document.scenes.push(Scene {
            name: name.into(),
            nodes: roots.collect(),
        });
        self.builder.finish(is_binary)
    }
}

struct Keyer<'a> {
    builder: &'a mut Builder,
    animation: Animation,
    rate: FrameRate,
    frames: u32,
}

impl Keyer<'_> {
    fn camera(&mut self, name: String, cameras: &BTreeMap<u32, Camera>) {
        let Some(first) = cameras.values().next() else {
            return;
        };
        let yfov = |camera: &Camera| 2.0 * libm::atanf(camera.centre_px().y / camera.focal_px);
        let perspective = Perspective {
            aspect_ratio: first.centre_px().x / first.centre_px().y,
            yfov: yfov(first),
            znear: NEAR_M,
            zfar: FAR_M,
        };
        let document = &mut self.builder.document;
        let camera = pushed(
            &mut document.cameras,
            document::Camera {
                name: name.clone(),
                r#type: "perspective",
                perspective,
            },
        );
        let node = pushed(
            &mut document.nodes,
            Node {
                name,
                camera: Some(camera),
                ..Node::default()
            },
        );
        let pose = |camera: &Camera| {
            Affine3A::from_mat3_translation(
                Mat3::from_cols(camera.right, camera.up, -camera.forward),
                camera.position_m,
            )
        };
        self.node(
            &Mover {
                node,
                poses: cameras
                    .iter()
                    .map(|(frame, camera)| (*frame, pose(camera)))
                    .collect(),
            },
            false,
        );
        let extensions = [(
            POINTERS,
            Pointer {
                pointer: format!("/cameras/{camera}/perspective/yfov"),
            },
        )]
        .into();
        let lenses = cameras
            .iter()
            .map(|(frame, camera)| (*frame, Vec4::splat(yfov(camera))))
            .collect();
        if self.channel(
            Target {
                node: None,
                path: "pointer",
                extensions,
            },
            lenses,
            1,
        ) {
            self.builder.document.extensions_used.insert(POINTERS);
        }
    }

    /// If it `vanishes`, it is scaled to nothing on the frames that it has no pose for.
    fn node(&mut self, Mover { node, poses }: &Mover, vanishes: bool) {
        let (mut places, mut turns, mut scales) =
            (Vec::new(), Vec::<(u32, Vec4)>::new(), BTreeMap::new());
        for (&frame, pose) in poses {
            let (scale, turn, place_m) = pose.to_scale_rotation_translation();
            let turn = Vec4::from(turn.normalize());
            turns.push((
                frame,
                if turns.last().is_some_and(|last| last.1.dot(turn) < 0.0) {
                    -turn
                } else {
                    turn
                },
            ));
            places.push((frame, place_m.extend(0.0)));
            scales.insert(frame, scale.extend(0.0));
        }
        for frame in poses
            .keys()
            .map(|frame| frame + 1)
            .chain([0])
            .filter(|&frame| vanishes && frame < self.frames)
        {
            scales.entry(frame).or_default();
        }
        let scales = Vec::from_iter(scales);
        let own = &mut self.builder.document.nodes[*node];
        (own.translation, own.scale) = (
            places[0].1.truncate().to_array().into(),
            scales[0].1.truncate().to_array().into(),
        );
        own.rotation = turns[0].1.to_array().into();
        for (path, values, width) in [
            ("translation", places, 3),
            ("rotation", turns, 4),
            ("scale", scales, 3),
        ] {
            self.channel(
                Target {
                    node: Some(*node),
                    path,
                    extensions: BTreeMap::new(),
                },
                values,
                width,
            );
        }
    }

    /// Keys each frame on which a value changes, and says whether any does. Values hold, as a cartoon's drawings do.
    fn channel(&mut self, target: Target, mut values: Vec<(u32, Vec4)>, width: usize) -> bool {
        /// A key stands this share of a frame early, so that no rounding of the time can leave it to the next frame.
        const EARLY: f32 = 0.02;
        values.dedup_by(|next, kept| next.1.abs_diff_eq(kept.1, 2e-6));
        if values.len() < 2 {
            return false;
        }
        let times: Vec<_> = values
            .iter()
            .map(|&(frame, _)| {
                (self.rate.seconds_in(frame) as f32 - EARLY / self.rate.hz()).max(0.0)
            })
            .collect();
        let numbers: Vec<_> = values
            .iter()
            .flat_map(|(_, value)| value.to_array().into_iter().take(width))
            .collect();
        let (input, output) = (
            self.builder.accessor(&times, 1, Component::Float, None),
            self.builder
                .accessor(&numbers, width, Component::Float, None),
        );
        let sampler = pushed(
            &mut self.animation.samplers,
            Curve {
                input,
                output,
                interpolation: "STEP",
            },
        );
        self.animation.channels.push(Channel { sampler, target });
        true
    }
}
