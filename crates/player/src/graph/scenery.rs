//! The `scenery` node: some of the set, in whatever light its geometry carries.

use super::layer::{Geometry, Layer};
use crate::compose::Take;
use reelwright_draw::indirect::{Gather, Indirect};
use reelwright_draw::{ItemId, Lights, Material, Pass, TargetName, View};
use reelwright_spec::doc::ShadingModel;
use reelwright_stage::Dressing;
use reelwright_util::PremulRgba;
use std::sync::Arc;

/// Neither the cast nor its shadows are in the survey. So a card has no halo, and under a locked camera the shade and
/// the bounce are found once.
pub(super) fn draw<'a>(
    take: &Take,
    geometry: &Geometry,
    visitors: impl Iterator<Item = &'a Layer>,
    id: ItemId,
) -> Layer {
    let (
        Geometry {
            stage,
            selection,
            occlusion,
            bounce,
            ..
        },
        is_lit,
    ) = (geometry, take.look.model == ShadingModel::Cel);
    let (light, mut passes) = (take.light(stage), Vec::new());
    let lightmap = geometry.lightmap(take);
    let indirect = |solid: ItemId, gathered: Option<[TargetName; 2]>| {
        let baked = lightmap.as_ref().and_then(|(baked, lightmap)| {
            Some((baked.clone(), lightmap.charts.get(&solid)?.clone()))
        });
        (baked.is_some() || gathered.is_some()).then(|| Arc::new(Indirect { baked, gathered }))
    };
    let gathered = (is_lit && occlusion.or(*bounce).is_some())
        .then_some([TargetName::Survey(id), TargetName::Gathered(id)]);
    if let Some([survey, target]) = gathered {
        let camera = take.camera.for_survey();
        let view = |lights, items| View {
            camera,
            background: PremulRgba::CLEAR,
            lights,
            look: take.look.cel,
            items,
        };
        passes.push(Pass::Survey {
            target: survey,
            view: view(
                Lights::default(),
                stage.solids(selection, camera.position_m),
            ),
        });
        if bounce.is_some() {
            let dressing = Dressing {
                selection,
                indirect: &|solid| indirect(solid, None),
            };
            let Layer {
                mut solids, coats, ..
            } = stage.scenery(&camera, light, &[], &[], &dressing).into();
            solids.retain(|item| !matches!(item.material, Material::Ink { .. }));
            passes.push(Pass::View {
                target: TargetName::Lit(id),
                view: view(light.lights.clone(), [solids, coats].concat()),
            });
        }
        let (occlusion, bounce) = (
            occlusion.unwrap_or_default(),
            bounce.map(|reach| (reach, TargetName::Lit(id))),
        );
        passes.push(Pass::Gather {
            target,
            gather: Gather {
                camera,
                survey,
                occlusion,
                bounce,
            },
        });
    }
    let casters_m: Vec<_> = visitors
        .flat_map(|layer| &layer.casters_m)
        .cloned()
        .collect();
    let dressing = Dressing {
        selection,
        indirect: &|solid| indirect(solid, gathered),
    };
    let scenery = stage.scenery(
        &take.camera,
        light,
        &casters_m,
        &take.playing.marks(take.frame),
        &dressing,
    );
    let mut layer = Layer {
        passes,
        scans: stage.scans(selection, take.camera.position_m),
        ..scenery.into()
    };
    layer.add_screens(stage.screens(selection, take.showing(id)));
    layer
}
