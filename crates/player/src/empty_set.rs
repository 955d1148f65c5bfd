//! Draws a set at rest, with nobody on it.

use crate::flatten::ViewSetup;
use crate::graph::{GlassLight, Layer, StillSet};
use crate::lighting::PresetBlend;
use crate::player::Player;
use crate::shot_view::Role;
use reelwright_draw::{Camera, Pass};
use reelwright_motion::scene::Set;
use reelwright_stage::{Moves, SceneryOptions, ScreenView, Selection, Viewpoint};

impl Player {
    /// The passes of one view, under the lighting preset at this index, without post-processing.
    pub(crate) fn draw_empty_set(&self, set: &Set, preset: usize, camera: Camera) -> Vec<Pass> {
        self.start_picture();
        let show = self.show();
        let viewpoint = Viewpoint {
            camera,
            toward_key: PresetBlend::only(preset)
                .toward_shadowing_key(&set.description, &show.look),
        };
        let stage = self.stage(set, &Moves::new(), || vec![viewpoint]);
        let light = stage.preset(preset);
        let everything = &Selection::default();

        let options = SceneryOptions {
            selection: everything,
            indirect: &|_| None,
            time_sec: 0.0,
        };
        let scenery = Layer::from(stage.scenery(&camera, light, &[], &[], &options));

        let (background, backdrop) = stage.backdrop(preset, &camera);
        let glass_light = GlassLight {
            presets: PresetBlend::only(preset),
            baked: None,
        };
        let solids = stage.glass_solids(everything, camera.position_m);
        let mut rest = Layer {
            background,
            opaque: backdrop,
            translucent: StillSet::new(self, set, Moves::new(), glass_light)
                .draw_glass(&solids, &camera),
            scans: stage.scans(everything, camera.position_m),
            ..Layer::default()
        };
        let screen_view = ScreenView {
            id: Role::Current.view_id(),
            time_sec: 0.0,
            camera: &camera,
            look: &show.look,
        };
        rest.add_screens(stage.screens(everything, screen_view));

        let setup = ViewSetup {
            target: Role::Current.target(),
            camera,
            lights: light.lights.clone(),
            ink_scale: 1.0,
            is_transparent: show.output.transparent,
        };
        self.flatten(&[&scenery, &rest], setup)
    }
}
