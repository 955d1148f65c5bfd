//! Lowers vector art to triangles and clip masks.

use super::sink::{Bias, Sink, Unclipped, clip_segment, side_planes};
use super::{ClipStep, Layer, Paint, SUBPIXELS, State, stroke};
use crate::art::{Art, Brush, FillRule, Filter, GradientShape, Group, Node, gradient_color};
use crate::camera::NEAR_M;
use crate::tessellate::Tessellator;
use crate::{Blend, Depth, Path, Picture, TargetName, Texture};
use glam::{DMat3, DVec2, DVec3, Mat3, Vec2};
use reelwright_util::polygon::{clip_into, sides};
use reelwright_util::{PremulRgba, SizePx, Srgba};
use std::collections::BTreeMap;
use std::sync::Arc;

/// How far a drawn curve may stray from the true one.
const TOLERANCE_PX: f32 = 0.12;
/// Corners nearer than this are one to the tessellator. It is under the step that they are snapped to.
const WELD_PX: f32 = 0.001;
const GRADIENT_TEXELS: u32 = 256;

/// The layer for `art`. Groups that need a picture of their own are added to `layers` first.
pub(super) fn lower(
    art: &Art,
    drawn: &BTreeMap<TargetName, usize>,
    layers: &mut Vec<Layer>,
) -> Layer {
    let space = Space {
        target_from_local: art.target_from_art.as_dmat3(),
        px_per_unit: art.px_per_unit,
    };
    let mut painter = Painter {
        size: art.size,
        sink: Sink::new(art.size),
        clip_level: 0,
        drawn,
        layers,
        cutter: Tessellator::default(),
    };
    painter.group(&art.root, space);
    painter.sink.finish(PremulRgba::CLEAR, None)
}

#[derive(Clone, Copy)]
struct Space {
    target_from_local: DMat3,
    px_per_unit: f32,
}

impl Space {
    fn inside(self, group: &Group) -> Space {
        let linear = group.parent_from_group.matrix2;
        Space {
            target_from_local: self.target_from_local
                * Mat3::from(group.parent_from_group).as_dmat3(),
            px_per_unit: self.px_per_unit * linear.x_axis.length().max(linear.y_axis.length()),
        }
    }

    fn project(self, contour: &crate::path::Contour) -> Vec<DVec3> {
        let points = contour.flattened(TOLERANCE_PX / self.px_per_unit.max(f32::MIN_POSITIVE));
        points
            .into_iter()
            .map(|point| self.target_from_local * point.as_dvec2().extend(1.0))
            .collect()
    }
}

/// How a shape meets what is under it.
#[derive(Clone, Copy, PartialEq)]
struct Laying {
    opacity: f32,
    blend: Blend,
}

impl Laying {
    const PLAIN: Laying = Laying {
        opacity: 1.0,
        blend: Blend::Alpha,
    };
}

struct Painter<'a> {
    size: SizePx,
    sink: Sink,
    clip_level: u8,
    drawn: &'a BTreeMap<TargetName, usize>,
    layers: &'a mut Vec<Layer>,
    cutter: Tessellator,
}

impl Painter<'_> {
    fn group(&mut self, group: &Group, parent: Space) {
        let space = parent.inside(group);
        let laying = Laying {
            opacity: group.opacity,
            blend: if group.blend == Blend::Opaque {
                Blend::Alpha
            } else {
                group.blend
            },
        };
        // One shape cannot overlap itself, so it needs no layer of its own.
        if laying == Laying::PLAIN
            || matches!(group.nodes[..], [Node::Fill { .. } | Node::Image { .. }])
        {
            self.contents(group, space, laying);
        } else {
            self.as_one(laying.opacity, laying.blend, |painter| {
                painter.contents(group, space, Laying::PLAIN)
            });
        }
    }

    /// Draws on a layer of its own and lays that down, so that overlapping parts do not show through one another.
    fn as_one(&mut self, opacity: f32, blend: Blend, draw: impl FnOnce(&mut Self)) {
        let outer = (
            std::mem::replace(&mut self.sink, Sink::new(self.size)),
            std::mem::take(&mut self.clip_level),
        );
        draw(self);
        self.clip_level = outer.1;
        let layer = std::mem::replace(&mut self.sink, outer.0).finish(PremulRgba::CLEAR, None);
        let corners_px = || {
            layer
                .corners
                .iter()
                .map(|corner| corner.position.as_dvec2() / f64::from(SUBPIXELS))
        };
        let bounds_px = corners_px()
            .reduce(DVec2::min)
            .zip(corners_px().reduce(DVec2::max));
        if let Some((least_px, most_px)) = bounds_px {
            // Nothing reads it beyond its last corner, and a line of text is a small part of a frame.
            let size = SizePx::new(
                (most_px.x.ceil() as u32).max(1),
                (most_px.y.ceil() as u32).max(1),
            );
            self.layers.push(Layer { size, ..layer });
            let paint = Paint::Layer {
                index: self.layers.len() - 1,
                opacity,
                filter: Filter::None,
            };
            self.cover(paint, blend, [least_px.floor(), most_px.ceil()]);
        }
    }

    fn cover(&mut self, paint: Paint, blend: Blend, [least_px, most_px]: [DVec2; 2]) {
        self.sink.begin(
            paint,
            self.state(if blend == Blend::Opaque {
                Blend::Alpha
            } else {
                blend
            }),
        );
        self.sink.flat_polygon([
            least_px,
            least_px.with_x(most_px.x),
            most_px,
            least_px.with_y(most_px.y),
        ]);
    }

    fn contents(&mut self, group: &Group, space: Space, laying: Laying) {
        let mask = group
            .clip
            .as_ref()
            .map(|path| self.triangles(path, FillRule::NonZero, space));
        if let Some(mask) = &mask {
            self.step_clip(mask, ClipStep::Enter);
            self.clip_level = self.clip_level.wrapping_add(1);
        }
        for node in &group.nodes {
            match node {
                Node::Group(group) => self.group(group, space),
                Node::Fill { path, rule, brush } => self.fill(path, *rule, brush, space, laying),
                Node::Stroke {
                    path,
                    width_px,
                    color,
                } => self.stroke(path, *width_px, *color, space),
                &Node::Target {
                    name,
                    opacity,
                    blend,
                    filter,
                } => {
                    if let Some(&index) = self.drawn.get(&name) {
                        let size_px = DVec2::new(self.size.width.into(), self.size.height.into());
                        self.cover(
                            Paint::Layer {
                                index,
                                opacity,
                                filter,
                            },
                            blend,
                            [DVec2::ZERO, size_px],
                        );
                    }
                }
                Node::Image { texture, tint } => {
                    let (shape, tint) = (
                        GradientShape::Linear,
                        tint.faded(laying.opacity).premultiplied(),
                    );
                    self.sink.begin(
                        Paint::Texture {
                            texture: texture.clone(),
                            shape,
                            tint,
                        },
                        self.state(laying.blend),
                    );
                    let square = Path::rectangle(Vec2::ZERO, Vec2::ONE);
                    self.textured(&square, FillRule::NonZero, Mat3::IDENTITY, space);
                }
            }
        }
        if let Some(mask) = &mask {
            self.step_clip(mask, ClipStep::Leave);
            self.clip_level = self.clip_level.wrapping_sub(1);
        }
    }

    fn state(&self, blend: Blend) -> State {
        State::new(blend, Depth::NONE, self.clip_level)
    }

    fn step_clip(&mut self, mask: &[[DVec2; 3]], clip: ClipStep) {
        self.sink.begin(
            Paint::Solid(PremulRgba::CLEAR),
            State {
                clip,
                ..self.state(Blend::Opaque)
            },
        );
        mask.iter()
            .for_each(|&triangle| self.sink.flat_polygon(triangle));
    }

    fn begin_solid(&mut self, color: Srgba, laying: Laying) {
        let color = color.faded(laying.opacity).premultiplied();
        let hides = color.is_opaque() && laying.blend == Blend::Alpha;
        self.sink.begin(
            Paint::Solid(color),
            self.state(if hides { Blend::Opaque } else { laying.blend }),
        );
    }

    fn fill(&mut self, path: &Path, rule: FillRule, brush: &Brush, space: Space, laying: Laying) {
        match brush {
            Brush::Solid(color) => {
                self.begin_solid(*color, laying);
                for triangle in self.triangles(path, rule, space) {
                    self.sink.flat_polygon(triangle);
                }
            }
            Brush::Gradient {
                shape,
                from,
                to,
                stops,
            } => {
                let axis = *to - *from;
                let local_from_uv =
                    Mat3::from_cols(axis.extend(0.0), axis.perp().extend(0.0), from.extend(1.0));
                let (texture, tint) = (
                    Arc::new(gradient_texture(stops)),
                    Srgba::WHITE.faded(laying.opacity).premultiplied(),
                );
                self.sink.begin(
                    Paint::Texture {
                        texture,
                        shape: *shape,
                        tint,
                    },
                    self.state(laying.blend),
                );
                self.textured(path, rule, local_from_uv, space);
            }
        }
    }

    fn textured(&mut self, path: &Path, rule: FillRule, local_from_uv: Mat3, space: Space) {
        let target_from_uv = space.target_from_local * local_from_uv.as_dmat3();
        if target_from_uv.determinant() == 0.0 {
            return;
        }
        let uv_from_target = target_from_uv.inverse();
        for triangle in self.triangles(path, rule, space) {
            let corners = triangle.map(|corner| corner.extend(1.0));
            let varying = |projected| (uv_from_target * projected as DVec3).as_vec3().extend(0.0);
            self.sink.polygon(
                corners.map(|projected| Unclipped {
                    projected,
                    varying: varying(projected),
                }),
                Bias::NONE,
            );
        }
    }

    fn stroke(&mut self, path: &Path, width_px: f32, color: Srgba, space: Space) {
        if color.alpha() < 1.0 {
            return self.as_one(color.alpha(), Blend::Alpha, |p| {
                p.stroke(path, width_px, color.opaque(), space)
            });
        }
        if width_px <= 0.0 {
            return;
        }
        self.begin_solid(color, Laying::PLAIN);
        let planes = side_planes(self.size, f64::from(width_px) + 1.0);
        for contour in &path.contours {
            let points = space.project(contour);
            let segments: Vec<_> = sides(&points)
                .take(points.len().saturating_sub(usize::from(!contour.closed)))
                .filter_map(|(from, to)| clip_segment([from, to], &planes))
                .map(|ends| ends.map(|end| end.truncate() / end.z))
                .filter(|[from, to]| from != to && from.is_finite() && to.is_finite())
                .collect();
            stroke::lower(
                &segments,
                f64::from(width_px) / 2.0,
                TOLERANCE_PX.into(),
                &mut self.sink,
            );
        }
    }

    /// The inside of a path, in pixels. It is clipped first, so that the tessellator meets no huge numbers.
    fn triangles(&mut self, path: &Path, rule: FillRule, space: Space) -> Vec<[DVec2; 3]> {
        let planes = side_planes(self.size, 1.0).map(|plane| (plane, 0.0));
        let mut spare = Vec::new();
        let mut clip = |mut points: Vec<DVec3>| {
            for (plane, least) in [(DVec3::Z, f64::from(NEAR_M))].into_iter().chain(planes) {
                if !points.iter().all(|&point| plane.dot(point) >= least) {
                    clip_into(
                        &points,
                        &mut spare,
                        |&point| plane.dot(point) - least,
                        DVec3::lerp,
                    );
                    std::mem::swap(&mut points, &mut spare);
                }
            }
            points
                .into_iter()
                .map(|point| (point.truncate() / point.z).as_vec2())
                .collect()
        };
        let contours: Vec<Vec<Vec2>> = path
            .contours
            .iter()
            .map(|contour| clip(space.project(contour)))
            .collect();
        self.cutter
            .triangles(&contours, rule, WELD_PX)
            .map(|triangle| triangle.map(|p| p.as_dvec2()))
            .collect()
    }
}

fn gradient_texture(stops: &[(f32, Srgba)]) -> Texture {
    let texel = |index: u32| {
        gradient_color(stops, (index as f32 + 0.5) / GRADIENT_TEXELS as f32).premultiplied()
    };
    Texture::new(Picture {
        size: SizePx::new(GRADIENT_TEXELS, 1),
        pixels: (0..GRADIENT_TEXELS).map(texel).collect(),
    })
}
