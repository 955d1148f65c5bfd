//! Merges the layers that a pass graph drew into the passes of one view, with any Gaussian splat
//! scans among its items.

use crate::graph::Layer;
use crate::player::Player;
use reelwright_draw::{Camera, Lights, Material, Pass, TargetName, View};
use reelwright_splat::scene::ProjectedScans;
use reelwright_util::{Digest, Keep, PremulRgba, Srgba};

/// How some layers are seen.
pub(crate) struct ViewSetup {
    pub target: TargetName,
    pub camera: Camera,
    pub lights: Lights,
    /// Multiplies the width of every line of ink in the view.
    pub ink_scale: f32,
    /// Whether the picture is clear where nothing is drawn.
    pub is_transparent: bool,
}

impl Player {
    /// The layers' own passes, and then the view that shows them all.
    pub(crate) fn flatten(&self, layers: &[&Layer], setup: ViewSetup) -> Vec<Pass> {
        let mut items = Layer::flatten(layers, setup.camera.position_m);
        for item in &mut items {
            if let Material::Ink { width_px, .. } = &mut item.material {
                *width_px *= setup.ink_scale;
            }
        }
        let backdrop_color = layers.iter().find_map(|layer| layer.background);
        let mut view = View {
            camera: setup.camera,
            background: background(backdrop_color, setup.is_transparent),
            lights: setup.lights,
            look: self.show().look.cel,
            items,
        };
        self.add_scans(&mut view, layers);

        let mut passes: Vec<_> = layers
            .iter()
            .flat_map(|layer| &layer.passes)
            .cloned()
            .collect();
        passes.push(Pass::View {
            target: setup.target,
            view,
        });
        passes
    }

    fn add_scans(&self, view: &mut View, layers: &[&Layer]) {
        let scans: Vec<_> = layers
            .iter()
            .flat_map(|layer| &layer.scans)
            .cloned()
            .collect();
        if scans.is_empty() {
            return;
        }
        // Projecting runs on the thread pool, so no thread may wait for another to finish it.
        let key = ProjectedScans::key(&view.camera, &scans);
        let keep = Keep::UntilReplaced(Digest::of(b"projected scans"));
        let projected = self
            .show()
            .cache
            .get_or_race(key, keep, || ProjectedScans::new(&view.camera, scans));

        let shadows: Vec<_> = layers
            .iter()
            .flat_map(|layer| &layer.scan_shadows)
            .cloned()
            .collect();
        let first_translucent = layers
            .iter()
            .map(|layer| layer.opaque.len() + layer.ordered.len())
            .sum();
        projected.add_to_view(view, first_translucent, &shadows);
    }
}

/// A picture that is not transparent has black behind its backdrop.
fn background(backdrop_color: Option<Srgba>, is_transparent: bool) -> PremulRgba {
    match backdrop_color {
        Some(color) if is_transparent => color.premultiplied(),
        Some(color) => Srgba::BLACK
            .mix(color.opaque(), color.alpha())
            .premultiplied(),
        None if is_transparent => PremulRgba::CLEAR,
        None => Srgba::BLACK.premultiplied(),
    }
}
