//! Lowers a survey, and the gathering of shade and bounce from it.

use super::sink::Sink;
use super::{Layer, Lighting, Paint, SURVEY_SAMPLE_PX, State, faces};
use crate::indirect::Gather;
use crate::{Blend, Camera, CelLook, Depth, Lights, TargetName, View};
use glam::DVec2;
use reelwright_util::PremulRgba;
use std::collections::BTreeMap;

fn unlit(camera: Camera) -> Option<Lighting> {
    Some(Lighting {
        camera,
        lights: Lights::default(),
        look: CelLook::default(),
    })
}

pub(super) fn survey(view: &View) -> Layer {
    // The picture is moved so that the one sample which is kept sees what each pixel's centre would.
    let camera = Camera {
        shift_px: view.camera.shift_px + SURVEY_SAMPLE_PX - 0.5,
        ..view.camera
    };
    let mut sink = Sink::for_survey(camera.size);
    for item in view
        .items
        .iter()
        .filter(|item| camera.may_show(&item.mesh, item.world_from_mesh, 1.0))
    {
        faces::lower_as(item, Paint::Surveyed, &camera, &BTreeMap::new(), &mut sink);
    }
    sink.finish(PremulRgba::CLEAR, unlit(camera))
}

/// Adds the layer that searches round each texel, and gives the one that smooths it. None if it has nothing to read.
pub(super) fn gather(
    gather: &Gather,
    drawn: &BTreeMap<TargetName, usize>,
    layers: &mut Vec<Layer>,
) -> Option<Layer> {
    let (
        Gather {
            camera, occlusion, ..
        },
        survey,
    ) = (gather, *drawn.get(&gather.survey)?);
    let all_over = |paint: Paint| {
        let (mut sink, size_px) = (Sink::new(camera.size), camera.centre_px().as_dvec2() * 2.0);
        sink.begin(paint, State::new(Blend::Opaque, Depth::NONE, 0));
        sink.flat_polygon([
            DVec2::ZERO,
            size_px.with_y(0.0),
            size_px,
            size_px.with_x(0.0),
        ]);
        sink.finish(PremulRgba::CLEAR, unlit(*camera))
    };
    let bounce = gather
        .bounce
        .and_then(|(reach, lit)| Some((reach, *drawn.get(&lit)?)));
    layers.push(all_over(Paint::Searched {
        survey,
        occlusion: *occlusion,
        bounce,
    }));
    Some(all_over(Paint::Smoothed {
        survey,
        searched: layers.len() - 1,
    }))
}
