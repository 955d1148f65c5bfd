//! The data that shaders read, laid out byte for byte as the structs of the same names in
//! `shaders/inputs.wgsl`. That file documents their fields.
//!
//! WGSL aligns a `vec3f` to 16 bytes. So in a uniform, a `Vec3` is followed by one more four-byte
//! field, or by padding.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use reelwright_draw::indirect::{BakedLight, Chart, depth_normals_scale};
use reelwright_draw::lower::{Layer, Lighting};
use reelwright_draw::{Lights, Post, Practical};

/// The most that any device requires a uniform buffer's dynamic offset to be a multiple of.
const UNIFORM_OFFSET_ALIGNMENT: usize = 256;

// Each layer's uniforms follow the last's in one buffer, with no gap.
const _: () = assert!(size_of::<LayerUniforms>().is_multiple_of(UNIFORM_OFFSET_ALIGNMENT));

/// One corner of a triangle.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 4],
    pub interpolated: [f32; 4],
    pub params: [f32; 4],
    pub extra_params: [f32; 2],
    pub brush: [f32; 3],
    pub chart_index: u32,
}

impl Vertex {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x4,
            1 => Float32x4,
            2 => Float32x4,
            3 => Float32x2,
            4 => Float32x3,
            5 => Uint32,
        ],
    };
}

/// How to find a world-space point in one rectangle, or *chart*, of a lightmap's atlas.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct LightmapChart {
    column_from_world: [f32; 4],
    row_from_world: [f32; 4],
    origin: Vec2,
    last: Vec2,
    steps: f32,
    includes_direct: f32,
    padding: [f32; 2],
}

impl LightmapChart {
    pub fn new(lightmap: &BakedLight, chart: &Chart) -> LightmapChart {
        // `(dot(axis, point) - first_m) / step_m`, as a dot product with `(point, 1)`.
        let texel_from_world = |index: usize| {
            (chart.axes[index].extend(-chart.first_m[index]) / chart.step_m[index]).to_array()
        };
        LightmapChart {
            column_from_world: texel_from_world(0),
            row_from_world: texel_from_world(1),
            origin: chart.origin,
            last: chart.last,
            steps: lightmap.steps,
            includes_direct: f32::from(lightmap.includes_direct),
            padding: [0.0; 2],
        }
    }
}

/// A `vec3f`, and the four bytes of padding after it.
type PaddedVec3 = [f32; 4];

fn padded(vector: Vec3) -> PaddedVec3 {
    vector.extend(0.0).to_array()
}

/// All that is constant over one layer. What a layer does not use is zero.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LayerUniforms {
    /// The direction and the colour of the key, the fill and the rim light, and then the ambient.
    lights: [PaddedVec3; 7],
    look: CelLook,
    ray_from_pixel: [PaddedVec3; 3],
    eye_m: Vec3,
    lamp_count: u32,
    size_px: Vec2,
    vignette: f32,
    grain: f32,
    grain_cell_shift: u32,
    grain_seed: u32,
    focal_px: f32,
    depth_normals_scale: f32,
    lamps: [Practical; Lights::MAX_PRACTICALS],
}

/// `reelwright_draw::CelLook`, with its fields reordered to suit WGSL's alignment.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct CelLook {
    shadow_tint: Vec3,
    bands: f32,
    highlight: f32,
    rim: f32,
    haze_per_m: f32,
    stroke_m: f32,
    haze_color: PaddedVec3,
}

impl LayerUniforms {
    pub fn new(layer: &Layer) -> LayerUniforms {
        let mut uniforms = LayerUniforms::zeroed();
        uniforms.size_px = Vec2::new(layer.size.width as f32, layer.size.height as f32);
        uniforms.depth_normals_scale = depth_normals_scale(layer.size) as f32;

        if let Some(lighting) = &layer.lighting {
            uniforms.set_lighting(lighting);
        }
        if let Some(post) = &layer.post {
            uniforms.set_post(post);
        }
        uniforms
    }

    fn set_lighting(&mut self, lighting: &Lighting) {
        let Lighting {
            camera,
            lights,
            look,
        } = lighting;

        let rays = camera.ray_from_pixel();
        self.ray_from_pixel = [rays.x_axis, rays.y_axis, rays.z_axis].map(padded);
        self.eye_m = camera.position_m;
        self.focal_px = camera.focal_px;

        let distant_lights = [
            lights.key.toward,
            lights.key.color,
            lights.fill.toward,
            lights.fill.color,
            lights.rim.toward,
            lights.rim.color,
            lights.ambient,
        ];
        self.lights = distant_lights.map(padded);
        for (slot, lamp) in self.lamps.iter_mut().zip(&lights.practicals) {
            *slot = *lamp;
            self.lamp_count += 1;
        }

        self.look = CelLook {
            shadow_tint: look.shadow_tint,
            bands: look.bands,
            highlight: look.highlight,
            rim: look.rim,
            haze_per_m: look.haze_per_m,
            stroke_m: look.stroke_m,
            haze_color: padded(look.haze_color),
        };
    }

    fn set_post(&mut self, post: &Post) {
        self.vignette = post.vignette;
        if let Some(grain) = post.grain {
            self.grain = grain.amount;
            self.grain_cell_shift = grain.cell_shift;
            self.grain_seed = grain.seed.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::mem::offset_of;
    use wgpu::naga::{self, TypeInner};

    /// Checks a Rust struct's size, and the offsets of these fields, against its WGSL namesake.
    macro_rules! assert_layout {
        ($module:expr, $name:ident: $($field:ident),+) => {
            let (members, size) = wgsl_struct($module, stringify!($name));
            assert_eq!(size, size_of::<$name>(), stringify!($name));
            $(
                let offset = offset_in(members, stringify!($field));
                assert_eq!(offset, offset_of!($name, $field), stringify!($field));
            )+
        };
    }

    fn wgsl_struct<'a>(module: &'a naga::Module, name: &str) -> (&'a [naga::StructMember], usize) {
        let mut types = module.types.iter().map(|(_, declared)| declared);
        let found = types.find(|declared| declared.name.as_deref() == Some(name));
        match &found.unwrap().inner {
            TypeInner::Struct { members, span } => (members, *span as usize),
            _ => panic!("{name} is not a struct"),
        }
    }

    fn offset_in(members: &[naga::StructMember], name: &str) -> usize {
        let is_wanted = |member: &&naga::StructMember| member.name.as_deref() == Some(name);
        members.iter().find(is_wanted).unwrap().offset as usize
    }

    #[test]
    fn the_structs_are_laid_out_as_wgsl_expects() {
        let module = &naga::front::wgsl::parse_str(&crate::shader::wgsl_source()).unwrap();
        assert_layout!(module, Practical: position_m, radius_m, color, unbaked_share);
        assert_layout!(module, CelLook: shadow_tint, bands, highlight, rim, haze_per_m, haze_color);
        assert_layout!(module, LightmapChart: row_from_world, origin, last, steps, includes_direct);
        assert_layout!(module, LayerUniforms: look, ray_from_pixel, eye_m, lamp_count, size_px);
        assert_layout!(module, LayerUniforms: vignette, grain, grain_seed, focal_px, lamps);
    }
}
