//! The `scenery` node of a pass graph, which draws the selected elements of the set with their
//! indirect light, decals and damage marks.

use super::geometry::Geometry;
use super::layer::Layer;
use super::lightmap::BakedLighting;
use crate::shot_view::ShotView;
use reelwright_draw::indirect::{Indirect, ScreenLight};
use reelwright_draw::{Item, ItemId, Lights, Material, Pass, TargetName, View};
use reelwright_spec::doc::ShadingModel;
use reelwright_stage::SceneryOptions;
use reelwright_util::PremulRgba;
use std::sync::Arc;

/// Draws the scenery. `casting` are the layers whose shadows fall on it, and `id` names the node's
/// offscreen targets.
pub(super) fn draw(
    view: &ShotView,
    geometry: &Geometry,
    baked: Option<&BakedLighting>,
    casting: &[&Layer],
    id: ItemId,
) -> Layer {
    let mut passes = Vec::new();
    let mut screen_light = None;
    if view.look.model == ShadingModel::Cel
        && (geometry.occlusion.is_some() || geometry.bounce.is_some())
    {
        passes = screen_light_passes(view, geometry, baked, id);
        screen_light = Some([TargetName::DepthNormals(id), TargetName::ScreenLight(id)]);
    }

    let scene = view.solved.scene;
    let marks = view.solved.marks();
    let effects_frame = scene.effects_frame(view.frame());
    let grown_marks: Vec<_> = (marks.iter().zip(&scene.damage))
        .map(|(mark, damage)| mark.grown_to(damage.size_m.at(effects_frame)))
        .collect();
    let casters_m: Vec<_> = casting
        .iter()
        .flat_map(|layer| &layer.shadow_casters_m)
        .cloned()
        .collect();
    let selection = &geometry.selection;
    let options = SceneryOptions {
        selection,
        indirect: &|solid| indirect_light(solid, baked, screen_light),
        time_sec: scene.time_sec(view.frame()),
    };
    let scenery = view.stage.scenery(
        view.camera(),
        &view.light,
        &casters_m,
        &grown_marks,
        &options,
    );

    let mut layer = Layer::from(scenery);
    layer.passes = passes;
    layer.scans = view.stage.scans(selection, view.camera().position_m);
    layer.add_screens(view.stage.screens(selection, view.screen_view(id)));
    layer
}

/// The passes for screen-space ambient occlusion and global illumination, from a small view of the
/// set.
///
/// Neither the actors nor their shadows are in that view. So an actor's billboard gets no dark
/// halo, and under a still camera the passes are the same on every frame and are drawn only once.
fn screen_light_passes(
    view: &ShotView,
    geometry: &Geometry,
    baked: Option<&BakedLighting>,
    id: ItemId,
) -> Vec<Pass> {
    let camera = view.camera().for_depth_normals();
    let selection = &geometry.selection;
    let small_view = |lights: Lights, items: Vec<Item>| View {
        camera,
        background: PremulRgba::CLEAR,
        lights,
        look: view.look.cel,
        items,
    };

    let depth_normals = TargetName::DepthNormals(id);
    let solids = view.stage.solids(selection, camera.position_m);
    let mut passes = vec![Pass::DepthNormals {
        target: depth_normals,
        view: small_view(Lights::default(), solids),
    }];

    // Light bounces off the set as it looks without its lines.
    let bounce_source = TargetName::BounceSource(id);
    if geometry.bounce.is_some() {
        let options = SceneryOptions {
            selection,
            indirect: &|solid| indirect_light(solid, baked, None),
            time_sec: view.solved.scene.time_sec(view.frame()),
        };
        let lit = Layer::from(view.stage.scenery(&camera, &view.light, &[], &[], &options));
        let mut items = lit.opaque;
        items.retain(|item| !matches!(item.material, Material::Ink { .. }));
        items.extend(lit.ordered);
        passes.push(Pass::View {
            target: bounce_source,
            view: small_view(view.light.lights.clone(), items),
        });
    }

    passes.push(Pass::ScreenLight {
        target: TargetName::ScreenLight(id),
        screen_light: ScreenLight {
            camera,
            depth_normals,
            occlusion: geometry.occlusion.unwrap_or_default(),
            bounce: geometry.bounce.map(|settings| (settings, bounce_source)),
        },
    });
    passes
}

/// Where a solid finds its indirect light. A solid that moves has no place in the lightmap.
fn indirect_light(
    solid: ItemId,
    baked: Option<&BakedLighting>,
    screen_light: Option<[TargetName; 2]>,
) -> Option<Arc<Indirect>> {
    let lightmap = baked.and_then(|baked| {
        let charts = baked.lightmap.charts.get(&solid)?;
        Some((baked.light.clone(), charts.clone()))
    });
    let has_any = lightmap.is_some() || screen_light.is_some();
    has_any.then(|| {
        Arc::new(Indirect {
            lightmap,
            screen_light,
        })
    })
}
