//! The entry point of the CPU back end: chooses an instruction set, and draws a frame's layers in
//! order.

use crate::layer::{DrawnLayer, Finishing};
use crate::retained::RetainedLayers;
use crate::spares::SparePictures;
use fearless_simd::Level;
use reelwright_draw::Picture;
use reelwright_draw::lower::{Batch, Layer, Paint};
use std::collections::BTreeMap;

/// Draws frames with one instruction set.
///
/// It has no threads of its own. It works on the rayon pool that it is called from, so the caller
/// decides how many it uses.
#[derive(Clone, Copy, Debug)]
pub struct Rasterizer {
    level: Level,
    instruction_set: &'static str,
}

impl Rasterizer {
    /// A rasteriser for each instruction set that this CPU has, fastest first. There is always at
    /// least one, and all of them draw the same bytes.
    pub fn available() -> Vec<Rasterizer> {
        let mut available = Vec::new();
        for (instruction_set, level) in instruction_sets() {
            if let Some(level) = level {
                available.push(Rasterizer {
                    level,
                    instruction_set,
                });
            }
        }
        available
    }

    /// The fastest rasteriser that this CPU can run.
    pub fn fastest() -> Rasterizer {
        Rasterizer::available()[0]
    }

    /// The name of its instruction set, such as `avx2`.
    pub fn instruction_set(&self) -> &'static str {
        self.instruction_set
    }

    /// Draws a frame's layers, and puts the last of them in `output`, whose memory is reused.
    ///
    /// A layer that `retained` [has](RetainedLayers::has) may have been left empty.
    pub fn draw(&self, layers: &[Layer], retained: &mut RetainedLayers, output: &mut Picture) {
        let mut spares = retained.begin_frame(layers, output);
        let last_readers = last_readers(layers);
        let mut drawn = Vec::with_capacity(layers.len());

        for (index, layer) in layers.iter().enumerate() {
            let is_composite = is_composite(layer, layers);
            let last_frame = retained.take(layer).filter(|_| !is_composite);
            let mut current = last_frame.unwrap_or_default();
            if is_composite {
                current.picture = spares.take();
            }
            let is_output = index + 1 == layers.len();
            let finishing = if !is_output && layer.post.is_none() {
                Finishing::Skip
            } else if is_composite {
                Finishing::InPlace
            } else {
                Finishing::Copy(spares.take())
            };
            current.update(self.level, layer, &layers[..index], &drawn, finishing);

            for source in (0..index).filter(|&source| last_readers[source] == Some(index)) {
                recycle(&layers[source], layers, &mut drawn[source], &mut spares);
            }
            drawn.push(current);
        }

        if let Some(last) = drawn.last_mut() {
            std::mem::swap(output, &mut last.finished);
        }

        let mut to_retain = BTreeMap::new();
        for (layer, drawn) in layers.iter().zip(drawn) {
            if let Some(name) = layer.name
                && !is_composite(layer, layers)
            {
                to_retain.insert(name, drawn);
            }
        }
        retained.end_frame(to_retain, spares);
    }
}

/// Every instruction set that this build has code for, fastest first. Those that this CPU lacks
/// have no level.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
fn instruction_sets() -> Vec<(&'static str, Option<Level>)> {
    let best = Level::new();
    vec![
        ("avx512", best.as_avx512().map(Level::Avx512)),
        ("avx2", best.as_avx2().map(Level::Avx2)),
        ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
        ("baseline", Some(Level::baseline())),
    ]
}

/// Other architectures have only one instruction set each.
#[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
fn instruction_sets() -> Vec<(&'static str, Option<Level>)> {
    let name = if cfg!(target_arch = "aarch64") {
        "neon"
    } else {
        "baseline"
    };
    vec![(name, Some(Level::new()))]
}

/// Whether a layer is vector art that draws other whole render targets, as a fade or a transition
/// does. All its tiles change when those targets change anywhere, so it is not worth retaining.
fn is_composite(layer: &Layer, layers: &[Layer]) -> bool {
    let draws_a_target = |batch: &Batch| match batch.paint {
        Paint::Layer { index, .. } => layers[index].name.is_some(),
        _ => false,
    };
    layer.lighting.is_none() && layer.batches.iter().any(draws_a_target)
}

/// For each layer, the index of the last layer that reads it.
fn last_readers(layers: &[Layer]) -> Vec<Option<usize>> {
    let mut last_readers = vec![None; layers.len()];
    for (index, layer) in layers.iter().enumerate() {
        for source in layer.batches.iter().flat_map(Batch::sources) {
            last_readers[source] = Some(index);
        }
    }
    last_readers
}

/// Moves a layer's pictures to `spares` once its last reader has been drawn. The picture before
/// post effects is left alone unless the layer is a composite, since the next frame may reuse it.
fn recycle(layer: &Layer, layers: &[Layer], drawn: &mut DrawnLayer, spares: &mut SparePictures) {
    spares.recycle(&mut drawn.finished);
    if is_composite(layer, layers) {
        spares.recycle(&mut drawn.picture);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_scenes::*;
    use glam::Vec2;
    use reelwright_draw::art::{Art, Node};
    use reelwright_draw::lower::lower;
    use reelwright_draw::{Frame, ItemId, Pass, Path, TargetName};
    use reelwright_util::{HeapBytes, SizePx, Srgba};

    /// Three tiles by two, the last of which are not whole.
    const WIDE: SizePx = SizePx::new(150, 70);

    /// A disc on a gradient, which is then copied to another target under a stripe.
    fn disc_frame(x_px: f32) -> Frame {
        let disc = Path::circle(Vec2::new(x_px, 30.0), 20.0);
        let mut frame = art_frame(
            WIDE,
            vec![grey_ramp(), Node::fill(disc, Srgba([9, 99, 0, 99]))],
        );
        let nodes = vec![Node::target(TargetName::Page), stripe(3.3, 9.1, RED)];
        frame.passes.push(Pass::Art {
            target: TargetName::Overlays,
            art: Art::in_pixels(ItemId::named("copy"), WIDE, nodes),
        });
        frame
    }

    #[test]
    fn every_instruction_set_draws_the_same_bytes() {
        let frame = disc_frame(60.3);
        let expected = draw(&frame);
        for rasterizer in Rasterizer::available() {
            let picture = draw_with(rasterizer, &lowered(&frame), &mut RetainedLayers::default());
            assert!(picture == expected, "{}", rasterizer.instruction_set());
        }
    }

    #[test]
    fn a_picture_that_keeps_changing_all_over_is_not_retained_until_it_rests() {
        let mut retained = RetainedLayers::default();
        let mut skipped = Vec::new();
        for level in [1, 2, 3, 4, 4, 4] {
            let frame = art_frame(
                WIDE,
                vec![Node::fill(
                    Path::rectangle(Vec2::ZERO, Vec2::splat(200.0)),
                    Srgba([level, 0, 0, 255]),
                )],
            );
            let layers = lower(&frame, |name, digest| retained.has(name, digest));
            skipped.push(layers[0].batches.is_empty());
            assert!(draw_with(Rasterizer::fastest(), &layers, &mut retained) == draw(&frame));
        }
        assert_eq!(skipped, [false, false, false, false, false, true]);
    }

    #[test]
    fn what_is_retained_fits_its_budget_and_changes_no_pixel() {
        // One picture takes 42,000 bytes.
        for (budget_bytes, expected_skips) in [(0, 0), (50_000, 1), (1_000_000, 1)] {
            let mut retained = RetainedLayers::with_budget(budget_bytes);
            let mut skips = 0;

            for frame in [25.0, 25.0, 30.0, 125.0].map(disc_frame) {
                let layers = lower(&frame, |name, digest| retained.has(name, digest));
                skips += usize::from(layers[0].batches.is_empty());
                let picture = draw_with(Rasterizer::fastest(), &layers, &mut retained);

                assert!(picture == draw(&frame));
                assert!(retained.heap_bytes() as u64 <= budget_bytes);
            }
            assert_eq!(skips, expected_skips);
        }
    }
}
