//! Assembles the picture of a Rive artboard at one time: its background, and then its shapes and
//! images (its *drawables*) from back to front, each inside the clips that apply to it.

use super::artboard::Artboard;
use super::component::ROOT;
use super::image::image_nodes;
use super::names::{Key, Kind, choice};
use super::order::back_to_front;
use super::paint::Painter;
use super::pose::Pose;
use glam::Affine2;
use reelwright_draw::ItemId;
use reelwright_draw::art::{Group, Node};
use reelwright_spec::limits;
use std::collections::BTreeMap;

/// A shape or an image that shows on this frame. All the numbers are indices of components.
struct Drawable {
    component: usize,
    /// The clips on it and on its ancestors, innermost first.
    clips: Vec<usize>,
}

impl Artboard {
    /// The picture `time_sec` after the animation starts. It spans from the origin to
    /// [`Artboard::size`], with y down.
    ///
    /// `px_per_unit` is how large it will be shown, which sets how finely curves, blurs and images
    /// are made.
    pub fn art(&self, id: ItemId, time_sec: f64, px_per_unit: f32) -> Group {
        let pose = Pose::at(self, time_sec);
        let painter = Painter {
            pose,
            id,
            px_per_unit,
        };

        let mut nodes = painter.paints(ROOT);
        // Neighbours that have the same clips share them, since a clip is costly to draw.
        for run in visible_drawables(&pose).chunk_by(|first, second| first.clips == second.clips) {
            nodes.extend(clipped_nodes(&painter, run));
        }

        let clips_to_border = pose.flag(ROOT, Key::BOARD_CLIPS, true);
        Group {
            parent_from_group: Affine2::from_translation(painter.origin()),
            clip: clips_to_border.then(|| painter.border()),
            ..Group::new(id, nodes)
        }
    }
}

fn visible_drawables(pose: &Pose) -> Vec<Drawable> {
    let mut clips_by_parent = BTreeMap::<usize, Vec<usize>>::new();
    for clip in pose.all(|kind| kind == Kind::CLIP) {
        if pose.flag(clip, Key::CLIP_VISIBLE, true) {
            clips_by_parent
                .entry(pose.parent(clip))
                .or_default()
                .push(clip);
        }
    }

    let mut drawables = Vec::new();
    for component in back_to_front(pose) {
        if is_visible(pose, component) {
            let ancestors = pose.lineage(component).chain([ROOT]);
            let clips = ancestors.filter_map(|ancestor| clips_by_parent.get(&ancestor));
            // Each clip nests the draw list one group deeper.
            let clips = clips.flatten().copied().take(limits::NESTING).collect();
            drawables.push(Drawable { component, clips });
        }
    }
    drawables
}

fn is_visible(pose: &Pose, drawable: usize) -> bool {
    pose.opacity(drawable) > 0.0
        && pose.whole(drawable, Key::DRAWABLE_FLAGS, 0) & choice::HIDDEN == 0
        && !pose.is_hidden_by_solo(drawable)
}

/// Draws a run of drawables that all have the same clips.
fn clipped_nodes(painter: &Painter, run: &[Drawable]) -> Vec<Node> {
    let mut nodes = Vec::new();
    for drawable in run {
        nodes.extend(match painter.pose.kind(drawable.component) {
            Kind::IMAGE => image_nodes(painter, drawable.component),
            _ => painter.paints(drawable.component),
        });
    }

    for &clip in &run[0].clips {
        nodes = vec![Node::Group(painter.clipped(clip, nodes))];
    }
    nodes
}
