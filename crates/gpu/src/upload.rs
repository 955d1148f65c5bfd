//! Lays lowered layers out as the shaders read them. It needs no device, so threads do it side by side.

use crate::pipelines::{Needs, Program};
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};
use reelwright_draw::art::{Filter, GradientShape};
use reelwright_draw::indirect::{Baked, Chart, Reach, px_per_texel};
use reelwright_draw::lower::{
    Batch, Corner, Layer, Lighting, Paint, SUBPIXELS, SURVEY_SAMPLE_PX, State, triangles,
};
use reelwright_draw::{Lights, Texture};
use reelwright_style::cel;
use reelwright_util::SizePx;
use std::ops::Range;
use std::sync::Arc;

/// Offscreen targets grow in steps of this, so that a card that changes size finds its last target again.
const TARGET_STEP_PX: u32 = 128;

/// `Corner` in `layer.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    place: [f32; 4],
    values: [f32; 4],
    first: [f32; 4],
    second: [f32; 2],
    brush: [f32; 3],
    chart: u32,
}

/// `Chart` in `indirect.wgsl`.
type ChartRow = [[f32; 4]; 4];

/// `Layer` in `layer.wgsl`, where every `vec3f` starts a row of 16 bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LayerUniforms {
    lights: [[f32; 4]; 7],
    look: [[f32; 4]; 3],
    ray_from_pixel: [[f32; 4]; 3],
    eye_m: Vec3,
    lamp_count: u32,
    size_px: Vec2,
    vignette: f32,
    grain: f32,
    grain_cell_shift: u32,
    grain_seed: u32,
    focal_px: f32,
    px_per_texel: f32,
    lamps: [[[f32; 4]; 2]; Lights::MOST_PRACTICALS],
}

// Dynamic offsets must be multiples of 256.
const _: () = assert!(size_of::<LayerUniforms>().is_multiple_of(256));

/// What a run of triangles reads.
#[derive(Clone)]
pub(crate) enum Source {
    None,
    Layer(usize),
    Texture(Arc<Texture>),
}

/// The lightmap and the earlier layers that a run reads besides.
#[derive(Clone, Default)]
pub(crate) struct IndirectSources {
    pub atlas: Option<Arc<Texture>>,
    pub survey: Option<usize>,
    pub gathered: Option<usize>,
}

impl IndirectSources {
    fn of(batch: &Batch) -> IndirectSources {
        let [survey, gathered] = match batch.paint {
            Paint::Searched { survey, .. } | Paint::Smoothed { survey, .. } => [Some(survey), None],
            _ => batch
                .gathered
                .map_or([None; 2], |layers| layers.map(|index| Some(index as usize))),
        };
        IndirectSources {
            atlas: batch.baked.as_ref().map(|baked| baked.0.atlas.clone()),
            survey,
            gathered,
        }
    }
}

impl PartialEq for IndirectSources {
    fn eq(&self, other: &IndirectSources) -> bool {
        let key = |own: &IndirectSources| {
            (
                own.atlas.as_ref().map(|atlas| atlas.digest()),
                own.survey,
                own.gathered,
            )
        };
        key(self) == key(other)
    }
}

/// Neighbouring batches that one draw call can serve.
pub(crate) struct Run {
    pub program: Program,
    pub needs: Needs,
    pub state: State,
    pub source: Source,
    pub indirect: IndirectSources,
    pub vertices: Range<u32>,
}

pub(crate) struct LayerUpload {
    /// The size of its targets. The layer lies in their top left corner.
    pub target_size: SizePx,
    pub runs: Vec<Run>,
}

#[derive(Default)]
pub(crate) struct Upload {
    pub vertices: Vec<Vertex>,
    pub uniforms: Vec<LayerUniforms>,
    /// The first stands for none.
    pub charts: Vec<ChartRow>,
    pub layers: Vec<LayerUpload>,
}

impl Upload {
    pub fn new(layers: &[Layer]) -> Upload {
        let mut upload = Upload {
            charts: vec![ChartRow::default()],
            ..Upload::default()
        };
        for (index, layer) in layers.iter().enumerate() {
            let step = if index + 1 == layers.len() {
                1
            } else {
                TARGET_STEP_PX
            };
            let target_size = SizePx::new(
                layer.size.width.next_multiple_of(step),
                layer.size.height.next_multiple_of(step),
            );
            let runs = upload.add_triangles(layer, layers, target_size);
            upload.layers.push(LayerUpload { target_size, runs });
            upload.uniforms.push(uniforms(layer));
        }
        upload
    }

    fn add_triangles(&mut self, layer: &Layer, layers: &[Layer], target_size: SizePx) -> Vec<Run> {
        let half_size = Vec2::new(target_size.width as f32, target_size.height as f32)
            * (SUBPIXELS as f32 / 2.0);
        let mut runs: Vec<Run> = Vec::new();
        // A survey has one sample, at the centre of each pixel, which must see what the first of four would.
        let shift = if layer.is_survey {
            (0.5 - SURVEY_SAMPLE_PX) * SUBPIXELS as f32
        } else {
            Vec2::ZERO
        };
        for batch in &layer.batches {
            let ((paint, needs), indirect) = (simplest(batch, layer), IndirectSources::of(batch));
            self.charts.extend(batch.baked.as_deref().map(chart_row));
            let chart = if needs.lightmap {
                self.charts.len() as u32 - 1
            } else {
                0
            };
            let (program, source, first, second) = constants(&paint, layers);
            let start = self.vertices.len() as u32;
            self.vertices
                .extend(
                    layer
                        .polygons(batch)
                        .flat_map(triangles)
                        .flatten()
                        .map(|corner| {
                            let device =
                                (corner.position.as_vec2() + shift - half_size) / half_size;
                            let values = if let Paint::CelFlat { normal, .. } = batch.paint {
                                normal.extend(0.0)
                            } else {
                                corner.varying
                            };
                            let place = [device.x, -device.y, corner.depth, corner.inverse_w];
                            let brush = brush(&batch.paint, layer, &corner).into();
                            Vertex {
                                place,
                                values: values.into(),
                                first: first.into(),
                                second: second.into(),
                                brush,
                                chart,
                            }
                        }),
                );
            let vertices = start..self.vertices.len() as u32;
            match runs.last_mut() {
                Some(run)
                    if (run.program, run.needs, run.state) == (program, needs, batch.state)
                        && run.indirect == indirect
                        && matches!(source, Source::None) =>
                {
                    run.vertices.end = vertices.end;
                }
                _ => runs.push(Run {
                    program,
                    needs,
                    state: batch.state,
                    source,
                    indirect,
                    vertices,
                }),
            }
        }
        runs
    }
}

fn chart_row(
    (
        Baked {
            steps, is_whole, ..
        },
        chart,
    ): &(Baked, Chart),
) -> ChartRow {
    let [across, down] =
        [0, 1].map(|way| (chart.axes[way].extend(-chart.first_m[way]) / chart.step_m[way]).into());
    [
        across,
        down,
        [chart.origin.x, chart.origin.y, chart.last.x, chart.last.y],
        [*steps, f32::from(*is_whole), 0.0, 0.0],
    ]
}

/// The cheapest paint that gives the same colours, and what its shader needs.
fn simplest(batch: &Batch, layer: &Layer) -> (Paint, Needs) {
    let paint = &batch.paint;
    let (
        Paint::CelFlat { surface, .. }
        | Paint::CelSmooth { surface }
        | Paint::CelPrinted { surface, .. }
        | Paint::CelSkinned { surface, .. },
        Some(Lighting { lights, look, .. }),
    ) = (paint, &layer.lighting)
    else {
        return (paint.clone(), Needs::default());
    };
    let lamps = !lights.practicals.is_empty() && surface.emissive < 1.0;
    let needs = Needs {
        lamps,
        brushwork: surface.brushwork.strength > 0.0,
        haze: look.haze_per_m > 0.0,
        grade: false,
        lightmap: batch.baked.is_some(),
        gathered: batch.gathered.is_some(),
    };
    match paint {
        &Paint::CelFlat { normal, .. } if needs == Needs::default() => (
            Paint::Solid(cel::flat_face(lights, look, surface, normal).1),
            needs,
        ),
        _ => (paint.clone(), needs),
    }
}

/// A corner's place in brush strokes, times `1/w`, and the brushwork's strength.
fn brush(paint: &Paint, layer: &Layer, corner: &Corner) -> Vec3 {
    match (paint, &layer.lighting) {
        (Paint::CelFlat { surface, .. } | Paint::CelSmooth { surface }, Some(lighting))
            if surface.brushwork.strength > 0.0 =>
        {
            let (work, camera) = (&surface.brushwork, &lighting.camera);
            let ray = camera.ray_from_pixel()
                * (corner.position.as_vec2() / SUBPIXELS as f32).extend(1.0);
            let place = Vec2::from(
                work.axes
                    .map(|axis| axis.dot(camera.position_m * corner.inverse_w + ray)),
            );
            (place + work.offset * corner.inverse_w).extend(work.strength)
        }
        _ => Vec3::ZERO,
    }
}

/// A paint's shader, what it reads, and its `first` and `second` values.
fn constants(paint: &Paint, layers: &[Layer]) -> (Program, Source, Vec4, Vec2) {
    match paint {
        Paint::Solid(color) => (
            Program::Solid,
            Source::None,
            color.unit().into(),
            Vec2::ZERO,
        ),
        Paint::Surveyed => (Program::Surveyed, Source::None, Vec4::ZERO, Vec2::ZERO),
        &Paint::Searched {
            occlusion:
                Reach {
                    radius_m,
                    bias,
                    strength,
                },
            bounce,
            ..
        } => {
            let (bounce, lit) = bounce.map_or((Reach::default(), Source::None), |(reach, lit)| {
                (reach, Source::Layer(lit))
            });
            (
                Program::Searched,
                lit,
                Vec4::new(radius_m, bias, strength, bounce.radius_m),
                Vec2::new(bounce.bias, bounce.strength),
            )
        }
        &Paint::Smoothed { searched, .. } => (
            Program::Smoothed,
            Source::Layer(searched),
            Vec4::ZERO,
            Vec2::ZERO,
        ),
        Paint::VertexColor => (Program::VertexColor, Source::None, Vec4::ZERO, Vec2::ZERO),
        Paint::CelFlat { surface, .. } | Paint::CelSmooth { surface } => {
            let program = if matches!(paint, Paint::CelFlat { .. }) {
                Program::CelFlat
            } else {
                Program::CelSmooth
            };
            (
                program,
                Source::None,
                surface.albedo.extend(surface.opacity),
                Vec2::new(surface.emissive, surface.key_share),
            )
        }
        Paint::CelPrinted {
            surface,
            normal,
            texture,
        } => (
            Program::CelPrinted,
            Source::Texture(texture.clone()),
            normal.extend(0.0),
            Vec2::new(surface.emissive, surface.key_share),
        ),
        Paint::CelSkinned { surface, texture } => (
            Program::CelSkinned,
            Source::Texture(texture.clone()),
            surface.albedo.extend(surface.opacity),
            Vec2::new(surface.emissive, surface.key_share),
        ),
        Paint::Texture {
            texture,
            shape,
            tint,
        } => {
            let radial = Vec2::splat(f32::from(*shape == GradientShape::Radial));
            (
                Program::Textured,
                Source::Texture(texture.clone()),
                tint.unit().into(),
                radial,
            )
        }
        &Paint::Layer {
            index,
            opacity,
            filter,
        } => {
            let (program, first) = match filter {
                Filter::None => (Program::Swept, Vec4::new(opacity, 0.0, 0.0, 1.0)),
                Filter::Sweep {
                    first_px,
                    step_px,
                    taps,
                } => (
                    Program::Swept,
                    Vec4::new(opacity, first_px as f32, step_px as f32, taps.into()),
                ),
                Filter::Fringe { spread } => {
                    (Program::Fringed, Vec4::new(opacity, spread, 0.0, 0.0))
                }
            };
            let size = layers[index].size;
            (
                program,
                Source::Layer(index),
                first,
                Vec2::new(size.width as f32, size.height as f32),
            )
        }
        Paint::Card { index, placement } => {
            let first = placement
                .origin_px
                .as_vec2()
                .extend(placement.texels_per_px as f32)
                .extend(0.0);
            let size = layers[*index].size;
            (
                Program::Card,
                Source::Layer(*index),
                first,
                Vec2::new(size.width as f32, size.height as f32),
            )
        }
    }
}

fn uniforms(layer: &Layer) -> LayerUniforms {
    let row = |vector: Vec3| vector.extend(0.0).to_array();
    let mut uniforms = LayerUniforms::zeroed();
    uniforms.size_px = Vec2::new(layer.size.width as f32, layer.size.height as f32);
    uniforms.px_per_texel = px_per_texel(layer.size) as f32;
    if let Some(post) = &layer.post {
        uniforms.vignette = post.vignette;
        if let Some(grain) = post.grain {
            (
                uniforms.grain,
                uniforms.grain_cell_shift,
                uniforms.grain_seed,
            ) = (grain.amount, grain.cell_shift, grain.seed.0);
        }
    }
    if let Some(lighting) = &layer.lighting {
        let (lights, look, rays) = (
            &lighting.lights,
            lighting.look,
            lighting.camera.ray_from_pixel(),
        );
        let (key, fill, rim) = (lights.key, lights.fill, lights.rim);
        uniforms.lights = [
            key.toward,
            key.color,
            fill.toward,
            fill.color,
            rim.toward,
            rim.color,
            lights.ambient,
        ]
        .map(row);
        uniforms.look = [
            look.shadow_tint.extend(look.bands).into(),
            [look.highlight, look.rim, look.haze_per_m, look.stroke_m],
            row(look.haze_color),
        ];
        uniforms.ray_from_pixel = [rays.x_axis, rays.y_axis, rays.z_axis].map(row);
        (uniforms.eye_m, uniforms.focal_px) =
            (lighting.camera.position_m, lighting.camera.focal_px);
        for (slot, lamp) in uniforms.lamps.iter_mut().zip(&lights.practicals) {
            *slot = [
                lamp.position_m.extend(lamp.radius_m).into(),
                lamp.color.extend(lamp.unbaked_share).into(),
            ];
            uniforms.lamp_count += 1;
        }
    }
    uniforms
}
