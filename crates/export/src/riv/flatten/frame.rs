//! Walks a frame's passes and groups, and lists all that they draw as shapes, from the bottom up.
//!
//! Each *pass* of a draw list draws on a *target*, an offscreen picture that later passes can read.
//! The walk starts at the last pass's target, and follows those reads back. A *card* is a target
//! that holds a flat drawing of a character, and that a 3D view shows.
//!
//! Throughout, `clips` holds the indices of the listed shapes that new shapes must stay inside.

use super::art_space::ArtSpace;
use super::group_opacity;
use super::shape_list::ShapeList;
use crate::riv::loss::Loss;
use crate::riv::paint::Paint;
use crate::riv::shape::Shape;
use crate::riv::tolerance::Tolerance;
use crate::riv::view::{self, ViewPart};
use glam::{Mat3, Vec2};
use reelwright_draw::art::{Art, Brush, Filter, GradientShape, Group, Node};
use reelwright_draw::frame::TargetPlacement;
use reelwright_draw::{Blend, Frame, ItemId, Pass, Path, Post, TargetName, View};
use reelwright_util::{SizePx, Srgba};
use std::collections::BTreeSet;

/// A vignette darkens with the square of the distance from the centre. A gradient with this many
/// even steps follows that to within one level of 255.
const VIGNETTE_STEPS: u8 = 10;

/// One frame, as a flat list of 2D shapes.
pub struct FlatFrame {
    /// From the bottom up.
    pub(in crate::riv) shapes: Vec<Shape>,
    /// What the frame has that the shapes cannot show.
    pub(in crate::riv) losses: BTreeSet<Loss>,
}

impl FlatFrame {
    /// Flattens a draw list whose picture has the given size.
    pub fn of(frame: &Frame, size: SizePx, tolerance: Tolerance) -> FlatFrame {
        let size_px = Vec2::new(size.width as f32, size.height as f32);
        let mut walker = Walker {
            passes: &frame.passes,
            list: ShapeList::new(size_px, tolerance),
            losses: screen_light_losses(&frame.passes),
        };
        if let Some(last_pass) = frame.passes.last() {
            walker.add_target(last_pass.target(), &[]);
        }

        let shapes = walker.list.shapes;
        let mut losses = walker.losses;
        if shapes.iter().any(|shape| shape.blend == Blend::Add) {
            losses.insert(Loss::AdditiveBlend);
        }
        FlatFrame { shapes, losses }
    }
}

/// Screen-space ambient occlusion and global illumination (SSAO and SSGI) are worked out pixel by
/// pixel, so they have no outlines to export.
fn screen_light_losses(passes: &[Pass]) -> BTreeSet<Loss> {
    let mut losses = BTreeSet::new();
    for pass in passes {
        let Pass::ScreenLight {
            screen_light: settings,
            ..
        } = pass
        else {
            continue;
        };
        if settings.occlusion.strength > 0.0 {
            losses.insert(Loss::AmbientOcclusion);
        }
        if settings.bounce.is_some() {
            losses.insert(Loss::BouncedLight);
        }
    }
    losses
}

struct Walker<'a> {
    passes: &'a [Pass],
    list: ShapeList,
    losses: BTreeSet<Loss>,
}

impl Walker<'_> {
    /// Lists all that is drawn on a target that has the size of the frame.
    fn add_target(&mut self, target: TargetName, clips: &[usize]) {
        for pass in self.passes.iter().filter(|pass| pass.target() == target) {
            match pass {
                Pass::Art { art, .. } => self.add_art(art, Mat3::IDENTITY, 1.0, clips),
                Pass::View { view, .. } => self.add_view(view, clips),
                Pass::Post { post, .. } => self.add_post(post, clips),
                Pass::DepthNormals { .. } | Pass::ScreenLight { .. } => {}
            }
        }
    }

    fn add_view(&mut self, view: &View, clips: &[usize]) {
        for part in view::flatten(view, self.list.tolerance, &mut self.losses) {
            match part {
                ViewPart::Shape(shape) => {
                    self.list.push(shape, clips);
                }
                ViewPart::Card {
                    visible_area,
                    target,
                    placement,
                } => {
                    let card_clip = self.list.push(visible_area, &[]);
                    self.add_card(target, placement, &[clips, &[card_clip]].concat());
                }
            }
        }
    }

    /// Lists a card's drawing. Its target covers a part of the frame, and may have a finer grid.
    fn add_card(&mut self, target: TargetName, placement: TargetPlacement, clips: &[usize]) {
        let px_per_texel = 1.0 / placement.texels_per_px as f32;
        let origin_px = placement.origin_px.as_vec2();
        let px_from_target =
            Mat3::from_scale_angle_translation(Vec2::splat(px_per_texel), 0.0, origin_px);

        for pass in self.passes.iter().filter(|pass| pass.target() == target) {
            if let Pass::Art { art, .. } = pass {
                self.add_art(art, px_from_target, px_per_texel, clips);
            }
        }
    }

    fn add_art(&mut self, art: &Art, px_from_target: Mat3, px_per_texel: f32, clips: &[usize]) {
        let space = ArtSpace::new(art, px_from_target, px_per_texel);
        self.add_group(&art.root, space, clips);
    }

    /// Of the post effects, only the vignette can be drawn as a shape.
    fn add_post(&mut self, post: &Post, clips: &[usize]) {
        if post.grain.is_some() {
            self.losses.insert(Loss::Grain);
        }
        if post.grade.is_some() {
            self.losses.insert(Loss::ColorGrade);
        }
        if post.vignette > 0.0 {
            let shape = vignette(post.vignette, self.list.frame_size_px);
            self.list.push(shape, clips);
        }
    }

    fn add_group(&mut self, group: &Group, parent_space: ArtSpace, clips: &[usize]) {
        let first_shape = self.list.shapes.len();
        let space = parent_space.of_child(group);

        let mut clips = clips.to_vec();
        if let Some(path) = &group.clip {
            let id = group.id.child("clip");
            let clip = space.shape(id, path, Vec::new(), self.list.tolerance);
            clips.push(self.list.push_clip(clip));
        }

        if let Some(dissolve) = Dissolve::of(group) {
            self.add_dissolve(dissolve, &clips);
        } else {
            for node in &group.nodes {
                self.add_node(node, group.id, space, &clips);
            }
        }
        group_opacity::apply(&mut self.list, first_shape, group.opacity, group.blend);
    }

    fn add_dissolve(&mut self, dissolve: Dissolve, clips: &[usize]) {
        self.add_target(dissolve.stronger, clips);

        let first_shape = self.list.shapes.len();
        let opacity = dissolve.weaker_opacity;
        if opacity > 0.0 {
            self.add_target(dissolve.weaker, clips);
            group_opacity::apply(&mut self.list, first_shape, opacity, Blend::Alpha);
        }
    }

    fn add_node(&mut self, node: &Node, id: ItemId, space: ArtSpace, clips: &[usize]) {
        match *node {
            Node::Group(ref group) => self.add_group(group, space, clips),
            // Outside a dissolve, targets are added together only where all but one are
            // transparent. So each target can be alpha-blended over the one before, whatever its
            // blend mode.
            Node::Target {
                name,
                opacity,
                filter,
                ..
            } => {
                let first_shape = self.list.shapes.len();
                self.add_filtered_target(name, filter, clips);
                group_opacity::apply(&mut self.list, first_shape, opacity, Blend::Alpha);
            }
            Node::Fill { .. } | Node::Stroke { .. } | Node::Image { .. } => {
                if let Some(shape) = space.leaf_shape(id, node, self.list.tolerance) {
                    self.list.push_if_visible(shape, clips);
                }
            }
        }
    }

    fn add_filtered_target(&mut self, target: TargetName, filter: Filter, clips: &[usize]) {
        match filter {
            Filter::None => self.add_target(target, clips),
            Filter::ChromaticAberration { .. } => {
                self.losses.insert(Loss::ChromaticAberration);
                self.add_target(target, clips);
            }
            Filter::HorizontalBlur {
                first_px,
                step_px,
                taps,
            } => {
                if taps > 1 {
                    self.losses.insert(Loss::WhipBlur);
                }
                // Only the middle of the blur's taps is drawn. Reading from the right moves the
                // picture to the left.
                let middle_tap_px = first_px + step_px * (i32::from(taps) - 1) / 2;
                self.add_shifted_target(target, -middle_tap_px, clips);
            }
        }
    }

    /// Lists a target moved to the right, as in a whip pan. It is clipped to its own edges, since
    /// its shapes may reach past them.
    fn add_shifted_target(&mut self, target: TargetName, shift_px: i32, clips: &[usize]) {
        let edges = Path::rectangle(Vec2::ZERO, self.list.frame_size_px);
        let edges = Shape::unpainted(ItemId::named("whip"), edges);
        let edge_clip = self.list.push(edges, &[]);
        self.add_target(target, &[clips, &[edge_clip]].concat());

        for shape in &mut self.list.shapes[edge_clip..] {
            shape.transform.translation_px.x += shift_px as f32;
        }
    }
}

/// A cross-fade between two targets. The target with the lower opacity (the *weaker*) is drawn over
/// the other. Fading reveals the seams between a picture's shapes, and they show least in the
/// fainter picture.
struct Dissolve {
    stronger: TargetName,
    weaker: TargetName,
    weaker_opacity: f32,
}

impl Dissolve {
    /// The draw list writes a dissolve as a group that adds two faded targets together.
    fn of(group: &Group) -> Option<Dissolve> {
        let [
            Node::Target {
                name: first,
                opacity: first_opacity,
                blend: Blend::Add,
                ..
            },
            Node::Target {
                name: second,
                opacity: second_opacity,
                ..
            },
        ] = group.nodes[..]
        else {
            return None;
        };

        let is_first_stronger = first_opacity >= second_opacity;
        Some(Dissolve {
            stronger: if is_first_stronger { first } else { second },
            weaker: if is_first_stronger { second } else { first },
            weaker_opacity: first_opacity.min(second_opacity),
        })
    }
}

/// A radial gradient on the unit square, stretched over the frame. `strength` is its opacity at the
/// corners.
fn vignette(strength: f32, frame_size_px: Vec2) -> Shape {
    let stop = |step: u8| {
        let radius = f32::from(step) / f32::from(VIGNETTE_STEPS);
        (radius, Srgba::BLACK.faded(strength * radius * radius))
    };
    let paint = Paint::fill(Brush::Gradient {
        shape: GradientShape::Radial,
        from: Vec2::splat(0.5),
        to: Vec2::ONE,
        stops: (0..=VIGNETTE_STEPS).map(stop).collect(),
    });

    let square = Path::rectangle(Vec2::ZERO, Vec2::ONE);
    let mut shape = Shape::new(ItemId::named("vignette"), square, vec![paint]);
    shape.transform.scale = frame_size_px;
    shape
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Arc;

    #[test]
    fn a_dissolve_takes_the_opacity_of_its_group() {
        let size = SizePx::new(8, 8);
        let art = |nodes| Art::in_pixels(ItemId::named("art"), size, nodes);
        let added = |name, opacity| Node::Target {
            name,
            opacity,
            blend: Blend::Add,
            filter: Filter::None,
        };
        let square = Node::fill(Path::rectangle(Vec2::ZERO, Vec2::splat(8.0)), Srgba::WHITE);
        let mut dissolve = art(vec![
            added(TargetName::Stage, 1.0),
            added(TargetName::LeavingStage, 0.0),
        ]);
        Arc::make_mut(&mut dissolve.root).opacity = 0.2;
        let passes = [
            (TargetName::Stage, art(vec![square])),
            (TargetName::Transition, dissolve),
        ];
        let passes = passes.map(|(target, art)| Pass::Art { target, art }).into();

        let flat = FlatFrame::of(&Frame { passes }, size, Tolerance { px: 1.0 });

        let faded = Some(Srgba([255, 255, 255, 51]));
        assert_eq!(flat.shapes[0].paints[0].solid_color(), faded);
    }
}
