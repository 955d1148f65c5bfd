//! Applies an episode's overlay ops in order, to find when each layer starts and ends and how its
//! values move in between. Ops that name a missing layer, or can have no effect, are reported.
//!
//! A layer is *alive* from its `draw` until it is erased, cleared, replaced or wholly covered. A
//! *clock* is a name that several `animate` ops share, so that they all arrive on the same frame.
//!
//! An *op* is a timeline instruction (`draw`, `set`, `animate`, `erase` or `clear`) that changes
//! the named *layers* shown over the picture.

use crate::content::ContentLoader;
use crate::layer::Layer;
use crate::op::TimedOp;
use crate::tween::targets;
use reelwright_spec::diagnostic::Adviser;
use reelwright_spec::doc::OverlayOp;
use reelwright_spec::{Code, Diagnostic, Diagnostics, limits};
use reelwright_util::Ease;
use std::collections::{BTreeMap, BTreeSet};

/// How long an `animate` takes if it gives neither `frames` nor a clock.
const DEFAULT_ANIMATE_FRAMES: u32 = 12;

/// Every layer that `ops` draw, from the bottom of the stack to the top.
pub fn replay(
    ops: &[TimedOp],
    duration_frames: u32,
    loader: ContentLoader,
    problems: &mut Diagnostics,
) -> Vec<Layer> {
    let drawn_names = ops
        .iter()
        .filter(|op| op.written.op == OverlayOp::Draw)
        .filter_map(|op| op.written.layer.as_deref())
        .collect();
    let mut stack = LayerStack {
        layers: Vec::new(),
        alive: BTreeMap::new(),
        clocks: BTreeMap::new(),
        drawn_names,
        adviser: Adviser::default(),
        loader,
        problems,
    };

    for op in ops {
        stack.warn_if_after_end(op, duration_frames);
        if let Err(error) = stack.apply(op) {
            // Past a limit, every later `draw` would only repeat the error.
            let is_over_limit = error.code == Code::TooLarge;
            stack.problems.errors.push(*error);
            if is_over_limit {
                break;
            }
        }
    }
    stack.layers
}

/// When an `animate` arrives, and how it gets there.
#[derive(Clone, Copy)]
struct Timing {
    end_frame: u32,
    ease: Ease,
}

/// The state after the ops that have been applied so far.
struct LayerStack<'a> {
    /// Every layer drawn so far, alive or not.
    layers: Vec<Layer>,
    /// The index in `layers` of each layer that is alive, by name.
    alive: BTreeMap<&'a str, usize>,
    clocks: BTreeMap<&'a str, Timing>,
    /// The name of every layer that is drawn at any time in the episode.
    drawn_names: BTreeSet<&'a str>,
    loader: ContentLoader,
    adviser: Adviser,
    problems: &'a mut Diagnostics,
}

impl<'a> LayerStack<'a> {
    fn warn_if_after_end(&mut self, op: &TimedOp, duration_frames: u32) {
        // Erasing everything as the episode ends is a natural thing to write.
        let only_removes = matches!(op.written.op, OverlayOp::Erase | OverlayOp::Clear);
        if op.frame >= duration_frames && !only_removes {
            let last_frame = duration_frames - 1;
            let message =
                format!("this op is never applied: the episode ends on frame {last_frame}");
            let warning = op.problem(Code::NoEffect, "frame", message);
            self.problems.warnings.push(warning);
        }
    }

    fn apply(&mut self, op: &'a TimedOp) -> Result<(), Box<Diagnostic>> {
        // `thenErase` may have ended some layers since the last op.
        self.alive
            .retain(|_, index| self.layers[*index].frames.end > op.frame);

        let alive_index = self.alive.get(op.layer_name()).copied();
        match (op.written.op, alive_index) {
            (OverlayOp::Clear, _) => self.clear(op.frame),
            (OverlayOp::Draw, _) => self.draw(op)?,
            (_, None) => self.report_missing_layer(op),
            (OverlayOp::Set, Some(index)) => self.set(op, index),
            (OverlayOp::Animate, Some(index)) => self.animate(op, index)?,
            (OverlayOp::Erase, Some(index)) => self.layers[index].frames.end = op.frame,
        }
        Ok(())
    }

    fn clear(&mut self, frame: u32) {
        for index in std::mem::take(&mut self.alive).into_values() {
            self.layers[index].frames.end = frame;
        }
    }

    fn draw(&mut self, op: &'a TimedOp) -> Result<(), Box<Diagnostic>> {
        let layer = Layer::new(op, self.loader.load(op, self.problems));
        if layer.covers_frame(self.loader.frame_size) {
            self.clear(op.frame);
        }
        if let Some(replaced) = self.alive.insert(op.layer_name(), self.layers.len()) {
            self.layers[replaced].frames.end = op.frame;
        }
        self.layers.push(layer);
        self.check_limits(op)
    }

    /// Checks the layers that are alive after the `draw` op `op`.
    fn check_limits(&self, op: &TimedOp) -> Result<(), Box<Diagnostic>> {
        let alive = self.alive.values().map(|&index| &self.layers[index]);
        let text_bytes = alive.map(|layer| layer.content.max_text_bytes()).sum();
        let counts = [
            (self.alive.len(), limits::LAYERS, "layers"),
            (text_bytes, limits::SHOWN_TEXT_BYTES, "bytes of text"),
        ];
        for (count, limit, noun) in counts {
            if count > limit {
                let message =
                    format!("this comes to more {noun} at once than the limit of {limit}");
                let error = Diagnostic::new(Code::TooLarge, &op.path, message)
                    .with_help("erase the layers that have faded or gone by, with `thenErase`");
                return Err(error.into());
            }
        }
        Ok(())
    }

    fn set(&mut self, op: &TimedOp, index: usize) {
        let on_the_op = targets(&op.written.values);
        let under_to = op.written.to.iter().flat_map(targets);
        self.layers[index].set(on_the_op.chain(under_to), op.frame);
    }

    fn animate(&mut self, op: &'a TimedOp, index: usize) -> Result<(), Box<Diagnostic>> {
        let Timing { end_frame, ease } = self.timing(op)?;
        let to = || op.written.to.iter().flat_map(targets);

        let layer = &mut self.layers[index];
        layer.animate(to(), op.frame..end_frame, ease);
        if op.written.then_erase {
            layer.erase_on_arrival(to(), end_frame);
        }
        Ok(())
    }

    /// The timing of an `animate`. An op that names a clock starts the clock if the op has a
    /// length, and otherwise joins the running clock.
    fn timing(&mut self, op: &'a TimedOp) -> Result<Timing, Box<Diagnostic>> {
        let own = Timing {
            end_frame: op.frame + op.length_frames.unwrap_or(DEFAULT_ANIMATE_FRAMES),
            ease: op.written.ease.unwrap_or_default().0,
        };
        let Some(name) = op.written.clock.as_deref() else {
            return Ok(own);
        };
        if op.length_frames.is_some() {
            self.clocks.insert(name, own);
        }

        match self.clocks.get(name) {
            Some(clock) if clock.end_frame > op.frame => Ok(Timing {
                end_frame: clock.end_frame,
                ease: op.written.ease.map_or(clock.ease, |easing| easing.0),
            }),
            _ => {
                let message = format!("no clock `{name}` is running on frame {}", op.frame);
                let error = op
                    .problem(Code::UnknownReference, "clock", message)
                    .with_help("give `frames` to the first `animate` that names it");
                Err(error.into())
            }
        }
    }

    /// Reports an op whose layer is not alive. It is an error only if the name is never drawn.
    fn report_missing_layer(&mut self, op: &TimedOp) {
        let name = op.layer_name();
        if self.drawn_names.contains(name) {
            let message = format!("`{name}` is not alive on frame {}", op.frame);
            let warning = op.problem(Code::NoEffect, "layer", message).with_help(
                "it is drawn later, or has been erased, cleared or covered by an opaque `draw`",
            );
            self.problems.warnings.push(warning);
        } else {
            let message = format!("no op draws a layer `{name}`");
            let error = op
                .problem(Code::UnknownReference, "layer", message)
                .with_advice(self.adviser.suggest(name, || &self.drawn_names));
            self.problems.errors.push(error);
        }
    }
}
