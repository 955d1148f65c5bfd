//! Turns a frame's layers into the vertices, uniforms and draw calls that the GPU takes. It needs
//! no device, so threads can prepare frames in parallel.
//!
//! A layer is a picture made of *batches*: runs of polygons that are coloured alike. Their corners
//! arrive already projected, in *subpixels* from the layer's top left corner with y down. Vertices
//! are in normalised *device coordinates*, from -1 to 1 across the render target with y up.

use crate::paint::{ShaderPaint, Source};
use crate::shader::{FragmentShader, ShaderFeatures};
use crate::shader_data::{LayerUniforms, LightmapChart, Vertex};
use glam::{Vec2, Vec3, Vec4};
use reelwright_draw::Texture;
use reelwright_draw::lower::{
    Batch, Corner, DrawState, FIRST_SAMPLE_PX, Layer, Paint, SUBPIXELS, flattened_corners,
    triangle_indices,
};
use reelwright_util::SizePx;
use std::ops::Range;
use std::sync::Arc;

/// The render targets of layers that are not the size of the output are a multiple of this in size.
/// So a layer that changes size from frame to frame, as a character's does, usually fits the target
/// that it had.
const TARGET_SIZE_STEP_PX: u32 = 128;

/// The entry of [`FrameData::charts`] for vertices that have no lightmap. No shader reads it.
const NO_CHART: u32 = 0;

/// All that is sent to the device for one frame, apart from images.
pub struct FrameData {
    pub output_size: SizePx,
    /// One for each corner of each polygon. Those of 3D views come first, since a set is what most
    /// often stays the same, and an unchanged start of this list is not sent again.
    pub vertices: Vec<Vertex>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// One for each layer.
    pub uniforms: Vec<LayerUniforms>,
    /// The rectangles of lightmap atlases that vertices refer to. The list is never empty, since a
    /// storage buffer must hold at least one element.
    pub charts: Vec<LightmapChart>,
    pub layers: Vec<LayerData>,
}

/// What is needed to record the render pass of one layer.
pub struct LayerData {
    /// The size of its render targets. The layer lies in their top left corner.
    pub target_size: SizePx,
    pub draw_calls: Vec<DrawCall>,
}

/// One or more consecutive batches that share a pipeline and textures.
pub struct DrawCall {
    pub shader: FragmentShader,
    pub features: ShaderFeatures,
    pub state: DrawState,
    pub source: Option<Source>,
    pub indirect: IndirectInputs,
    /// Its range in [`FrameData::indices`].
    pub indices: Range<u32>,
}

impl DrawCall {
    /// Whether `next` can be drawn as part of this call. A call with a `source` texture never can.
    fn can_absorb(&self, next: &DrawCall) -> bool {
        self.shader == next.shader
            && self.features == next.features
            && self.state == next.state
            && self.indirect == next.indirect
            && next.source.is_none()
    }
}

/// The textures that a draw call reads for indirect light.
#[derive(Clone, Default)]
pub struct IndirectInputs {
    pub lightmap_atlas: Option<Arc<Texture>>,
    /// The index of the layer that holds the view's depths and normals.
    pub depth_normals_layer: Option<usize>,
    /// The index of the layer that holds its ambient occlusion and bounced light.
    pub screen_light_layer: Option<usize>,
}

impl IndirectInputs {
    fn new(batch: &Batch) -> IndirectInputs {
        let mut inputs = IndirectInputs::default();
        if let Some((lightmap, _)) = batch.lightmap.as_deref() {
            inputs.lightmap_atlas = Some(lightmap.atlas.clone());
        }

        if let Paint::ScreenLightSearch {
            depth_normals: index,
            ..
        }
        | Paint::ScreenLightBlur {
            depth_normals: index,
            ..
        } = batch.paint
        {
            inputs.depth_normals_layer = Some(index);
        } else if let Some([depth_normals, screen_light]) = batch.screen_light {
            inputs.depth_normals_layer = Some(depth_normals as usize);
            inputs.screen_light_layer = Some(screen_light as usize);
        }
        inputs
    }
}

impl PartialEq for IndirectInputs {
    fn eq(&self, other: &IndirectInputs) -> bool {
        let atlas_digest = |inputs: &Self| inputs.lightmap_atlas.as_deref().map(Texture::digest);
        atlas_digest(self) == atlas_digest(other)
            && self.depth_normals_layer == other.depth_normals_layer
            && self.screen_light_layer == other.screen_light_layer
    }
}

impl FrameData {
    /// Triangulates every layer, and merges consecutive batches into draw calls where it can.
    pub fn new(layers: &[Layer], output_size: SizePx) -> FrameData {
        let layer_data = |layer: &Layer| LayerData {
            target_size: target_size(layer.size, output_size),
            draw_calls: Vec::new(),
        };
        let corner_count = layers.iter().map(|layer| layer.corners.len()).sum();
        let mut data = FrameData {
            output_size,
            vertices: Vec::with_capacity(corner_count),
            indices: Vec::new(),
            uniforms: layers.iter().map(LayerUniforms::new).collect(),
            charts: vec![LightmapChart::default()],
            layers: layers.iter().map(layer_data).collect(),
        };

        let (views, art): (Vec<_>, Vec<_>) =
            (0..layers.len()).partition(|&index| layers[index].lighting.is_some());
        for index in views.into_iter().chain(art) {
            data.add_layer(index, layers);
        }
        data
    }

    fn add_layer(&mut self, index: usize, layers: &[Layer]) {
        let layer = &layers[index];
        let viewport = Viewport::new(layer, self.layers[index].target_size);
        let mut draw_calls: Vec<DrawCall> = Vec::new();

        for batch in &layer.batches {
            let paint = ShaderPaint::new(batch, layer.lighting.as_ref(), layers);
            let call = DrawCall {
                indices: self.add_triangles(layer, batch, &paint, &viewport),
                shader: paint.shader,
                features: paint.features,
                state: batch.state,
                source: paint.source,
                indirect: IndirectInputs::new(batch),
            };
            match draw_calls.last_mut() {
                Some(last) if last.can_absorb(&call) => last.indices.end = call.indices.end,
                _ => draw_calls.push(call),
            }
        }
        self.layers[index].draw_calls = draw_calls;
    }

    /// Adds a batch's triangles, and returns the range of their indices.
    fn add_triangles(
        &mut self,
        layer: &Layer,
        batch: &Batch,
        paint: &ShaderPaint,
        viewport: &Viewport,
    ) -> Range<u32> {
        let chart_index = self.add_chart(batch);
        let vertex = |corner: Corner| Vertex {
            position: viewport.device_position(&corner),
            interpolated: interpolated(&batch.paint, &corner).into(),
            params: paint.params.into(),
            extra_params: paint.extra_params.into(),
            brush: brush_coordinates(&batch.paint, layer, &corner).into(),
            chart_index,
        };

        let start = self.indices.len() as u32;
        for polygon in layer.polygons(batch) {
            let first_vertex = self.vertices.len();
            self.vertices.extend(flattened_corners(polygon).map(vertex));
            let indices = triangle_indices(polygon).flatten();
            self.indices
                .extend(indices.map(|index| (first_vertex + index) as u32));
        }
        start..self.indices.len() as u32
    }

    /// Adds the chart of a batch's lightmap, if it has one, and returns its index.
    fn add_chart(&mut self, batch: &Batch) -> u32 {
        let Some((lightmap, chart)) = batch.lightmap.as_deref() else {
            return NO_CHART;
        };
        self.charts.push(LightmapChart::new(lightmap, chart));
        self.charts.len() as u32 - 1
    }
}

fn target_size(layer_size: SizePx, output_size: SizePx) -> SizePx {
    if layer_size == output_size {
        return layer_size;
    }
    SizePx::new(
        layer_size.width.next_multiple_of(TARGET_SIZE_STEP_PX),
        layer_size.height.next_multiple_of(TARGET_SIZE_STEP_PX),
    )
}

/// Maps a layer's subpixels to device coordinates.
struct Viewport {
    half_size_subpixels: Vec2,
    shift_subpixels: Vec2,
}

impl Viewport {
    fn new(layer: &Layer, target_size: SizePx) -> Viewport {
        let size_px = Vec2::new(target_size.width as f32, target_size.height as f32);

        // A depth-normal buffer is defined by the first of each pixel's four samples. The GPU draws
        // it with one sample, at the centre, so the polygons are shifted by the offset between the
        // two.
        let shift_subpixels = if layer.is_depth_normals {
            (0.5 - FIRST_SAMPLE_PX) * SUBPIXELS as f32
        } else {
            Vec2::ZERO
        };
        Viewport {
            half_size_subpixels: size_px * (SUBPIXELS as f32 / 2.0),
            shift_subpixels,
        }
    }

    /// x and y in device coordinates, then depth, then `1/w`.
    fn device_position(&self, corner: &Corner) -> [f32; 4] {
        let shifted = corner.position.as_vec2() + self.shift_subpixels;
        let from_centre = (shifted - self.half_size_subpixels) / self.half_size_subpixels;
        [
            from_centre.x,
            -from_centre.y,
            corner.depth,
            corner.inverse_w,
        ]
    }
}

/// The values that are interpolated across a triangle. A flat face has nothing to interpolate, so
/// this attribute carries its normal, for which `params` has no room.
fn interpolated(paint: &Paint, corner: &Corner) -> Vec4 {
    match paint {
        Paint::CelFlat { normal, .. } => normal.extend(0.0),
        _ => corner.varying,
    }
}

/// A corner's coordinates in the texture of brush strokes, times `1/w`, and then the strength of
/// that texture. It is zero for a paint with no brushwork.
fn brush_coordinates(paint: &Paint, layer: &Layer, corner: &Corner) -> Vec3 {
    let (Paint::CelFlat { surface, .. } | Paint::CelSmooth { surface }) = paint else {
        return Vec3::ZERO;
    };
    let brushwork = &surface.brushwork;
    let Some(lighting) = layer.lighting.as_ref().filter(|_| brushwork.strength > 0.0) else {
        return Vec3::ZERO;
    };

    // The corner is at `eye + ray * w` in the world. Divided by `w`, that is linear on the screen.
    let camera = &lighting.camera;
    let position_px = corner.position.as_vec2() / SUBPIXELS as f32;
    let ray = camera.ray_from_pixel() * position_px.extend(1.0);
    let world_over_w = camera.position_m * corner.inverse_w + ray;

    let projected = Vec2::from(brushwork.axes.map(|axis| axis.dot(world_over_w)));
    (projected + brushwork.offset * corner.inverse_w).extend(brushwork.strength)
}
