//! Plays the ops through, and so finds when each layer comes and goes and what its values do meanwhile.

use crate::content::{Content, Files};
use crate::op::TimedOp;
use crate::values::{Channel, Tweens, targets};
use glam::{Affine2, Vec2};
use reelwright_draw::art::{Group, Node};
use reelwright_draw::{Blend, ItemId};
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::doc::{LayerBlend, OverlayOp};
use reelwright_spec::{Code, Diagnostic, Diagnostics, limits};
use reelwright_util::{Cache, Ease, FrameRate, SizePx};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// How long an `animate` takes if nothing says.
const USUAL_FRAMES: u32 = 12;

/// One layer, from the `draw` that makes it to whatever removes it.
pub struct Life {
    pub name: String,
    pub frames: Range<u32>,
    pub content: Content,
    pub blend: LayerBlend,
    pub tweens: Tweens,
    /// The channels of the `animate` that is to erase it. An op that takes one over reprieves it.
    erased_by: Vec<Channel>,
}

fn in_px(size: SizePx) -> Vec2 {
    Vec2::new(size.width as f32, size.height as f32)
}

impl Life {
    pub fn drawn(&self, frame: u32, size: SizePx) -> Option<Node> {
        let values = self.tweens.at(frame);
        let (middle_px, size_px) = values.rect_px(in_px(size));
        let id = ItemId::named("overlay").child(&self.name);
        let inside = (values.alpha > 0.0 && values.scale > 0.0)
            .then(|| self.content.drawn(id, frame, &values, size_px))??;
        let placed = Affine2::from_scale_angle_translation(
            Vec2::splat(values.scale),
            values.rotation_deg.to_radians(),
            middle_px,
        );
        let blend = match self.blend {
            LayerBlend::Normal => Blend::Alpha,
            LayerBlend::Add => Blend::Add,
            LayerBlend::Multiply => Blend::Multiply,
            LayerBlend::Screen => Blend::Screen,
        };
        Some(Node::Group(Group {
            parent_from_group: placed * inside.parent_from_group,
            opacity: values.alpha,
            blend,
            ..inside
        }))
    }

    /// Whether nothing under it can be seen as it is drawn.
    fn hides_the_frame(&self, size: SizePx) -> bool {
        /// A gap under this at the frame's edge is only rounding.
        const SLACK_PX: f32 = 0.05;
        let values = self.tweens.at(self.frames.start);
        let (middle_px, size_px) = values.rect_px(in_px(size));
        let reach_px = self.content.opaque_size_px(size_px) * values.scale / 2.0 + SLACK_PX;
        let is_solid =
            values.alpha == 1.0 && values.tint.0.alpha() == 1.0 && self.blend == LayerBlend::Normal;
        let unturned = Affine2::from_angle(-values.rotation_deg.to_radians());
        let is_covered = |corner: Vec2| {
            unturned
                .transform_vector2(corner * in_px(size) - middle_px)
                .abs()
                .cmple(reach_px)
                .all()
        };
        is_solid
            && [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
                .into_iter()
                .all(is_covered)
    }

    fn change(
        &mut self,
        targets: impl Iterator<Item = (Channel, glam::Vec4)>,
        frames: Range<u32>,
        ease: Ease,
    ) {
        for target in targets {
            if self.erased_by.contains(&target.0) {
                (self.frames.end, self.erased_by) = (u32::MAX, Vec::new());
            }
            self.tweens.start(target, frames.clone(), ease);
        }
    }
}

struct List<'a> {
    size: SizePx,
    rate: FrameRate,
    cache: &'a Cache,
    lives: Vec<Life>,
    /// The places in `lives` of those that are alive.
    alive: BTreeMap<&'a str, usize>,
    /// The frame on which each clock runs out, and its ease.
    clocks: BTreeMap<&'a str, (u32, Ease)>,
    /// The name of every layer that is ever drawn.
    names: BTreeSet<&'a str>,
    files: Files,
    problems: &'a mut Diagnostics,
}

pub fn play(
    ops: &[TimedOp],
    rate: FrameRate,
    duration_frames: u32,
    size: SizePx,
    cache: &Cache,
    problems: &mut Diagnostics,
) -> Vec<Life> {
    let names = ops
        .iter()
        .filter(|op| op.written.op == OverlayOp::Draw)
        .filter_map(|op| op.written.layer.as_deref())
        .collect();
    let mut list = List {
        size,
        rate,
        cache,
        lives: Vec::new(),
        alive: BTreeMap::new(),
        clocks: BTreeMap::new(),
        names,
        files: Files::default(),
        problems,
    };
    for op in ops {
        let frame = op.frame;
        list.alive
            .retain(|_, index| list.lives[*index].frames.end > frame);
        // Erasing everything as the episode ends is a natural thing to write.
        if frame >= duration_frames && !matches!(op.written.op, OverlayOp::Erase | OverlayOp::Clear)
        {
            let message = format!(
                "this op is never applied: the episode ends on frame {}",
                duration_frames - 1
            );
            list.problems.warnings.push(Diagnostic::new(
                Code::NoEffect,
                format!("{}/frame", op.path),
                message,
            ));
        }
        if let Err(problem) = list.apply(op, frame) {
            let is_last = problem.code == Code::TooLarge;
            list.problems.errors.push(*problem);
            if is_last {
                break;
            }
        }
    }
    list.lives
}

impl<'a> List<'a> {
    fn apply(&mut self, op: &'a TimedOp, frame: u32) -> Result<(), Box<Diagnostic>> {
        let name = op.written.layer.as_deref().unwrap_or_default();
        let index = match (op.written.op, self.alive.get(name)) {
            (OverlayOp::Clear, _) => {
                self.clear(frame);
                return Ok(());
            }
            (OverlayOp::Draw, _) => return self.draw(op, name, frame),
            (_, Some(&index)) => index,
            (_, None) if self.names.contains(name) => {
                let problem = Diagnostic::new(
                    Code::NoEffect,
                    format!("{}/layer", op.path),
                    format!("`{name}` is not alive on frame {frame}"),
                );
                self.problems.warnings.push(problem.with_help(
                    "it is drawn later, or has been erased, cleared or covered by an opaque `draw`",
                ));
                return Ok(());
            }
            (_, None) => {
                let problem = Diagnostic::new(
                    Code::UnknownReference,
                    format!("{}/layer", op.path),
                    format!("no op draws a layer `{name}`"),
                );
                return Err(problem.with_help(suggest(name, &self.names)).into());
            }
        };
        let to = || op.written.to.iter().flat_map(targets);
        match op.written.op {
            OverlayOp::Set => self.lives[index].change(
                targets(&op.written.values).chain(to()),
                frame..frame,
                Ease::Linear,
            ),
            OverlayOp::Animate => {
                let ((end, ease), life) = (self.timing(op, frame)?, &mut self.lives[index]);
                life.change(to(), frame..end, ease);
                if op.written.then_erase && end < life.frames.end {
                    (life.frames.end, life.erased_by) =
                        (end, to().map(|target| target.0).collect());
                }
            }
            _ => self.lives[index].frames.end = frame,
        }
        Ok(())
    }

    fn clear(&mut self, frame: u32) {
        std::mem::take(&mut self.alive)
            .into_values()
            .for_each(|index| self.lives[index].frames.end = frame);
    }

    fn draw(&mut self, op: &TimedOp, name: &'a str, frame: u32) -> Result<(), Box<Diagnostic>> {
        let mut life = Life {
            name: name.into(),
            frames: frame..u32::MAX,
            content: Content::new(
                op,
                self.size,
                self.rate,
                self.cache,
                &mut self.files,
                self.problems,
            ),
            blend: op.written.content.blend.unwrap_or_default(),
            tweens: Tweens::default(),
            erased_by: Vec::new(),
        };
        life.change(targets(&op.written.values), frame..frame, Ease::Linear);
        if life.hides_the_frame(self.size) {
            self.clear(frame);
        }
        if let Some(replaced) = self.alive.insert(name, self.lives.len()) {
            self.lives[replaced].frames.end = frame;
        }
        self.lives.push(life);
        if self.alive.len() > limits::LAYERS {
            let problem = Diagnostic::new(
                Code::TooLarge,
                &op.path,
                format!(
                    "this comes to more layers at once than the limit of {}",
                    limits::LAYERS
                ),
            );
            return Err(problem
                .with_help("erase those that have faded, with `thenErase`")
                .into());
        }
        Ok(())
    }

    /// The frame on which an `animate` arrives, and its ease.
    fn timing(&mut self, op: &'a TimedOp, frame: u32) -> Result<(u32, Ease), Box<Diagnostic>> {
        let own = (
            frame + op.length_frames.unwrap_or(USUAL_FRAMES),
            op.written.ease.unwrap_or_default().0,
        );
        let Some(clock) = op.written.clock.as_deref() else {
            return Ok(own);
        };
        if op.length_frames.is_some() {
            self.clocks.insert(clock, own);
        }
        let running = self.clocks.get(clock).filter(|running| running.0 > frame);
        let &(end, ease) = running.ok_or_else(|| {
            Diagnostic::new(
                Code::UnknownReference,
                format!("{}/clock", op.path),
                format!("no clock `{clock}` is running on frame {frame}"),
            )
            .with_help("give `frames` to the first `animate` that names it")
        })?;
        Ok((end, op.written.ease.map_or(ease, |ease| ease.0)))
    }
}
