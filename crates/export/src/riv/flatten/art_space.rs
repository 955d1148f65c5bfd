//! Places the paths and images of a vector drawing in the frame.
//!
//! A drawing may be sheared or seen in perspective, but a Rive object can only be scaled, rotated
//! and moved. Where that is enough, a shape keeps its own outline and gets a transform, so that the
//! outline stays the same while the drawing moves. Otherwise the outline is projected to pixels.
//!
//! A drawing is rendered to a *target*, an offscreen texture that covers all or part of the frame.

use crate::riv::image::ImageSource;
use crate::riv::paint::{ImageMesh, Paint};
use crate::riv::shape::Shape;
use crate::riv::tolerance::Tolerance;
use crate::riv::transform::Transform;
use glam::{Affine2, Mat3, Vec2, Vec3};
use reelwright_draw::art::{Art, Brush, GradientShape, Group, Node};
use reelwright_draw::camera::NEAR_M;
use reelwright_draw::path::{Contour, Knot};
use reelwright_draw::{ItemId, Path};
use reelwright_util::polygon::clip_into;
use std::sync::Arc;

/// The coordinate space of one group in a drawing, and where that falls in the frame.
#[derive(Clone, Copy)]
pub(super) struct ArtSpace {
    /// A homography, which takes `(x, y, 1)` to `(x·w, y·w, w)` in pixels. In perspective, `w` is
    /// the depth in metres.
    px_from_own: Mat3,
    /// About how many pixels one unit covers.
    px_per_unit: f32,
    /// The size in the frame of one texel of the drawing's target. Stroke widths are given in
    /// texels.
    px_per_texel: f32,
}

impl ArtSpace {
    /// The space that a drawing's root group is in, given where its target falls in the frame.
    pub fn new(art: &Art, px_from_target: Mat3, px_per_texel: f32) -> ArtSpace {
        ArtSpace {
            px_from_own: px_from_target * art.target_from_art,
            px_per_unit: art.px_per_unit * px_per_texel,
            px_per_texel,
        }
    }

    /// The space inside a group that is in this space.
    pub fn of_child(self, group: &Group) -> ArtSpace {
        let axes = group.parent_from_group.matrix2;
        ArtSpace {
            px_from_own: self.px_from_own * Mat3::from(group.parent_from_group),
            px_per_unit: self.px_per_unit * axes.x_axis.length().max(axes.y_axis.length()),
            ..self
        }
    }

    /// The shape for a fill, a stroke or an image. Returns `None` for any other node, and for a
    /// stroke of no width.
    pub fn leaf_shape(&self, id: ItemId, node: &Node, tolerance: Tolerance) -> Option<Shape> {
        match node {
            Node::Fill { path, rule, brush } => {
                let paint = Paint::Fill {
                    rule: *rule,
                    brush: self.brush_in_shape_space(brush.clone()),
                };
                Some(self.shape(id, path, vec![paint], tolerance))
            }
            Node::Stroke { width_px, .. } if *width_px <= 0.0 => None,
            Node::Stroke {
                path,
                width_px,
                color,
            } => {
                let paint = Paint::Stroke {
                    width_px: width_px * self.px_per_texel,
                    color: *color,
                };
                Some(self.shape(id, path, vec![paint], tolerance))
            }
            Node::Image { texture, tint } => {
                let source = ImageSource::tinted(texture, *tint);
                self.image_shape(id, source, tint.alpha(), tolerance)
            }
            Node::Group(_) | Node::Target { .. } => None,
        }
    }

    /// The shape for a path in this space.
    pub fn shape(
        &self,
        id: ItemId,
        path: &Path,
        paints: Vec<Paint>,
        tolerance: Tolerance,
    ) -> Shape {
        match self.rive_transform() {
            Some(transform) => Shape {
                transform,
                ..Shape::new(id, path.clone(), paints)
            },
            None => Shape::new(id, self.path_px(path, tolerance), paints),
        }
    }

    /// An image fills the unit square. If no transform can place that, it is drawn as two
    /// triangles.
    fn image_shape(
        &self,
        id: ItemId,
        source: ImageSource,
        opacity: f32,
        tolerance: Tolerance,
    ) -> Option<Shape> {
        let square = Path::rectangle(Vec2::ZERO, Vec2::ONE);
        let mesh = self.rive_transform().is_none().then(|| {
            let corners = &square.contours[0].knots;
            Arc::new(ImageMesh {
                uvs: corners.iter().map(|corner| corner.point).collect(),
                indices: vec![0, 1, 2, 0, 2, 3],
            })
        });
        let paint = Paint::Image {
            source,
            opacity,
            mesh,
        };
        let shape = self.shape(id, &square, vec![paint], tolerance);

        // The near plane may have cut a corner off, and then the mesh does not fit.
        let corner_count = shape.outline.contours.first()?.knots.len();
        (corner_count == 4).then_some(shape)
    }

    /// A gradient's ends are in the same space as its shape's outline, and are projected with it.
    fn brush_in_shape_space(&self, mut brush: Brush) -> Brush {
        if let Brush::Gradient {
            from, to, shape, ..
        } = &mut brush
            && self.rive_transform().is_none()
        {
            let from_px = self.point_px(*from);
            let mut to_px = self.point_px(*to);
            if *shape == GradientShape::Linear {
                // Rive draws each colour along a line at right angles to the gradient's axis. So
                // the axis is turned until it is at right angles to those lines as projected.
                let same_color_px = self.point_px(*from + (*to - *from).perp()) - from_px;
                to_px = from_px + (to_px - from_px).reject_from(same_color_px);
            }
            *from = from_px;
            *to = to_px;
        }
        brush
    }

    fn is_affine(&self) -> bool {
        self.px_from_own.row(2) == Vec3::Z
    }

    /// This space as the transform of a Rive object, if it can be one.
    fn rive_transform(&self) -> Option<Transform> {
        Transform::from_affine(Affine2::from_mat3(self.px_from_own)).filter(|_| self.is_affine())
    }

    fn point_px(&self, point: Vec2) -> Vec2 {
        divide_by_w(self.px_from_own * point.extend(1.0))
    }

    fn path_px(&self, path: &Path, tolerance: Tolerance) -> Path {
        if self.is_affine() {
            return path.clone().mapped(|point| self.point_px(point));
        }
        let contours = path.contours.iter();
        let projected = contours.map(|contour| self.contour_in_perspective(contour, tolerance));
        Path {
            contours: projected.filter(|seen| !seen.knots.is_empty()).collect(),
        }
    }

    /// The perspective projection of a cubic curve is not a cubic, so the contour is flattened to
    /// line segments. Whatever is behind the camera's near plane is cut off.
    fn contour_in_perspective(&self, contour: &Contour, tolerance: Tolerance) -> Contour {
        let points = contour.flattened(tolerance.merging_px() / self.px_per_unit);
        let project = |point: &Vec2| self.px_from_own * point.extend(1.0);
        let projected: Vec<_> = points.iter().map(project).collect();

        let mut in_front = Vec::new();
        clip_into(
            &projected,
            &mut in_front,
            |point| f64::from(point.z - NEAR_M),
            |from, to, fraction| from.lerp(to, fraction as f32),
        );
        let points_px = in_front.into_iter().map(divide_by_w);
        Contour {
            knots: points_px.map(Knot::corner).collect(),
            closed: contour.closed,
        }
    }
}

fn divide_by_w(projected: Vec3) -> Vec2 {
    projected.truncate() / projected.z
}
