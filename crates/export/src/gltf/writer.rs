//! Collects a scene frame by frame, and writes it as one glTF file.

use std::collections::BTreeSet;

use super::animation::Animator;
use super::builder::{Builder, Container};
use super::cameras::ShotCameras;
use super::lights;
use super::parts::Parts;
use super::schema::Scene;
use super::skins::Skins;
use reelwright_draw::Lights;
use reelwright_player::Snapshot;
use reelwright_util::{FrameRate, HeapBytes};

/// A glTF file in the making. Give it each frame in order, and then finish it.
#[derive(Default)]
pub struct GltfWriter {
    builder: Builder,
    parts: Parts,
    skins: Skins,
    cameras: ShotCameras,
    frame_count: u32,
    first_lights: Lights,
    has_changing_lights: bool,
}

impl GltfWriter {
    /// Adds the next frame. Lights are not animated, so only the first frame's are used.
    pub fn add(&mut self, snapshot: Snapshot) {
        let frame = self.frame_count;
        if frame == 0 {
            lights::write(&snapshot.lights, &mut self.builder.document);
            self.first_lights = snapshot.lights;
        } else {
            self.has_changing_lights |= snapshot.lights != self.first_lights;
        }

        self.cameras.add(frame, snapshot.shot, snapshot.camera);
        for (owner, part) in snapshot.meshes {
            let group = self.parts.group_of(owner, &mut self.builder);
            self.parts.add(frame, group, part, &mut self.builder);
        }
        for actor in snapshot.actors {
            self.skins
                .add(frame, actor, &mut self.parts, &mut self.builder);
        }
        self.frame_count += 1;
    }

    /// Whether the focal length changes within any shot. That is keyed with the extension
    /// `KHR_animation_pointer`, which only some programs follow.
    pub fn zooms(&self) -> bool {
        self.cameras.has_zoom()
    }

    /// Whether any light moves, dims or changes colour after the first frame.
    pub fn has_changing_lights(&self) -> bool {
        self.has_changing_lights
    }

    /// The bytes of the file. Its scene and its animation are both called `name`.
    pub fn finish(mut self, name: &str, rate: FrameRate, container: Container) -> Vec<u8> {
        let mut animator = Animator::new(&mut self.builder, rate, self.frame_count);
        self.parts.animate(&mut animator);
        self.skins.animate(&mut animator);
        self.cameras.write(&mut animator);
        animator.finish(name);

        let document = &mut self.builder.document;
        let nodes = &document.nodes;
        let children = BTreeSet::from_iter(nodes.iter().flat_map(|node| &node.children));
        let roots = (0..nodes.len()).filter(|node| !children.contains(node));
        document.scenes.push(Scene {
            name: name.into(),
            nodes: roots.collect(),
        });
        self.builder.finish(container)
    }
}

impl HeapBytes for GltfWriter {
    /// Counts the vertices and textures written so far, which are nearly all that it holds.
    fn heap_bytes(&self) -> usize {
        self.builder.buffer_len()
    }
}
