//! Paints a rigged model in the same bands of light, and with the same ink, as a figure.

use super::bands::split_into_bands;
use super::batches::{Batches, Fill, Layer};
use super::light::{Band, Light};
use super::silhouette::Silhouette;
use super::view::View;
use crate::design::pen::Pen;
use crate::design::shading::toned;
use crate::model::geometry::{Corner, GridPoint, Illumination};
use crate::skinned::{PosedMesh, Skinned};
use glam::{Vec2, Vec3};
use reelwright_formats::model::rigged::{Face, RiggedPart};
use reelwright_util::Srgba;

/// How far light reaches round a head and round the rest, so that a face stays mostly lit.
const HEAD_LIGHT_WRAP: f32 = 0.26;
const BODY_LIGHT_WRAP: f32 = 0.05;
/// A material's own shade colour is dark already, so it takes this share of the scene's shade.
const SCENE_SHADE_SHARE: f32 = 0.5;
/// Many files leave the shade colour black, which would hide the drawing. It is at least this
/// share of the lit colour.
const MIN_SHADE: f32 = 0.3;
/// The width that a texture is wanted at, in heights of the model on the screen. It is spread over
/// the whole surface.
const TEXTURE_WIDTH: f32 = 2.0;

pub struct ModelPainter<'a> {
    pub skinned: &'a Skinned,
    pub mesh: &'a PosedMesh,
    pub height_m: f32,
    pub pen: &'a Pen,
    pub light: &'a Light,
    pub view: View,
}

impl ModelPainter<'_> {
    /// `light_limit` is the most light that a point can have, in the shade of the set.
    pub fn paint(
        &self,
        light_limit: impl Fn(Vec3) -> f32,
        silhouette: &Silhouette,
        batches: &mut Batches,
    ) {
        let model = &self.skinned.model;
        let illuminations = self.illuminations(light_limit);
        let normals = Vec::from_iter(model.triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|vertex| self.mesh.positions_m[vertex as usize]);
            let normal = (b - a).cross(c - a);
            (normal, normal.dot(self.view.eye_m - a) > 0.0)
        }));
        for layer in [Layer::Solid, Layer::Mark] {
            for part in model.parts.iter().filter(|part| layer_of(part) == layer) {
                self.paint_part(part, &illuminations, &normals, batches);
            }
            if layer == Layer::Solid {
                self.paint_ink(|triangle| normals[triangle as usize].1, silhouette, batches);
            }
        }
    }

    fn illuminations(&self, light_limit: impl Fn(Vec3) -> f32) -> Vec<Illumination> {
        let vertices = self.mesh.positions_m.iter().zip(&self.mesh.normals);
        let each = vertices.zip(&self.skinned.topology.is_on_head);
        let illuminate = |((position_m, normal), is_on_head): ((&Vec3, &Vec3), &bool)| {
            let point = GridPoint {
                place: Vec2::ZERO,
                position_m: *position_m,
                normal: *normal,
                shading_normal: *normal,
                light_limit: light_limit(*position_m),
            };
            let wrap = if *is_on_head {
                HEAD_LIGHT_WRAP
            } else {
                BODY_LIGHT_WRAP
            };
            self.light.illuminate(&point, wrap)
        };
        each.map(illuminate).collect()
    }

    /// `normals` has each triangle's normal, and whether it faces the viewer.
    fn paint_part(
        &self,
        part: &RiggedPart,
        illuminations: &[Illumination],
        normals: &[(Vec3, bool)],
        batches: &mut Batches,
    ) {
        let texture_move = part
            .material
            .and_then(|it| self.mesh.texture_moves.get(&it));
        let mut opened: Vec<(Band, usize)> = Vec::new();
        batches.start_step();
        for face in &part.faces {
            let (normal, is_front) = normals[face.triangle as usize];
            if !is_front && !part.two_sided {
                continue;
            }
            let sign = if is_front { 1.0 } else { -1.0 };
            let mut corners = self.corners(face, illuminations);
            for corner in &mut corners {
                corner.normal *= sign;
                if let Some(transform) = texture_move {
                    corner.chart_m = transform.transform_point2(corner.chart_m);
                }
            }
            split_into_bands(self.light, &corners, false, &mut |band, corners| {
                let known = opened.iter().find(|(own, _)| *own == band);
                let batch = known.map(|(_, batch)| *batch).unwrap_or_else(|| {
                    let batch = self.open(part, band, batches);
                    opened.push((band, batch));
                    batch
                });
                let points = corners
                    .iter()
                    .map(|corner| (corner.position_m, corner.chart_m));
                batches.add_to(batch, normal * sign, points);
            });
        }
    }

    /// A corner's place in its chart is its place in the texture.
    fn corners(&self, face: &Face, illuminations: &[Illumination]) -> [Corner; 3] {
        let vertices = self.skinned.model.triangles[face.triangle as usize];
        let whole = vertices.map(|vertex| Corner {
            chart_m: Vec2::ZERO,
            position_m: self.mesh.positions_m[vertex as usize],
            normal: self.mesh.normals[vertex as usize],
            illumination: illuminations[vertex as usize],
        });
        let at = |weights: Vec3| {
            let second = weights.y / (weights.x + weights.y).max(f32::MIN_POSITIVE);
            let on_side = whole[0].lerp(whole[1], f64::from(second));
            on_side.lerp(whole[2], f64::from(weights.z))
        };
        let placed = face.piece.as_ref().map_or(whole, |piece| piece.map(at));
        [0, 1, 2].map(|index| Corner {
            chart_m: face.uvs[index],
            ..placed[index]
        })
    }

    fn open(&self, part: &RiggedPart, band: Band, batches: &mut Batches) -> usize {
        let is_shaded = self.light.has_shadows() && band.key == 0;
        let mut tone = self.light.tone(band);
        let mut color = part.color;
        let mut texture = part.texture.as_ref();
        if let Some(shade_color) = part.shade_color.filter(|_| is_shaded) {
            let own = shade_color.linear() / color.linear().max(Vec3::splat(f32::EPSILON));
            let darkens = own.min_element() < 1.0 - f32::EPSILON;
            tone = self
                .light
                .tones
                .lit
                .lerp(tone, if darkens { SCENE_SHADE_SHARE } else { 1.0 });
            let darkest = color.linear() * MIN_SHADE;
            color = Srgba::from_linear(shade_color.linear().max(darkest)).faded(color.alpha());
            texture = part.shade_texture.as_ref().or(texture);
        }
        let tone = tone.lerp(tone.max(Vec3::ONE), part.emissive.min(1.0));
        let Some(texture) = texture else {
            return batches.open(
                Fill::Color(toned(color, tone).premultiplied()),
                layer_of(part),
            );
        };
        let width_px = self.height_m * self.pen.resolution.px_per_m * TEXTURE_WIDTH;
        let fill = Fill::Texture {
            texture: &texture.artwork.at_width(width_px),
            tint: color.linear() * tone,
            opacity: color.alpha(),
        };
        batches.open(fill, layer_of(part))
    }

    fn paint_ink(
        &self,
        is_front: impl Fn(u32) -> bool,
        silhouette: &Silhouette,
        batches: &mut Batches,
    ) {
        let width_m = self.pen.contour_px / self.pen.resolution.px_per_m;
        if width_m <= 0.0 {
            return;
        }
        let tone = self.light.tones.lit.min(Vec3::ONE);
        for edges in self
            .skinned
            .topology
            .edges
            .chunk_by(|a, b| a.part == b.part)
        {
            let part = &self.skinned.model.parts[edges[0].part as usize];
            let color = toned(self.pen.ink(mean_color(part)), tone).premultiplied();
            for edge in edges
                .iter()
                .filter(|it| is_front(it.triangles[0]) != is_front(it.triangles[1]))
            {
                let ends = edge.vertices.map(|vertex| Corner {
                    chart_m: Vec2::ZERO,
                    position_m: self.mesh.positions_m[vertex as usize],
                    normal: self.skinned.smooth_normal(self.mesh, vertex as usize),
                    illumination: Illumination::default(),
                });
                silhouette.paint_edge(ends, width_m, color, batches);
            }
        }
    }
}

fn layer_of(part: &RiggedPart) -> Layer {
    if part.is_opaque() {
        Layer::Solid
    } else {
        Layer::Mark
    }
}

fn mean_color(part: &RiggedPart) -> Srgba {
    let mean = part
        .texture
        .as_ref()
        .map_or(Vec3::ONE, |it| it.mean.linear());
    toned(part.color, mean).opaque()
}
