//! Places one actor's 3D figure in the world, and draws it for one camera.
//!
//! A [`Piece`] is one single-coloured surface of the figure.

use super::body::{BuildContext, build_pieces};
use super::paint::{Lighting, Placement, items};
use super::piece::Piece;
use super::shadow::append_casters;
use super::shadow::hull_facing_light;
use crate::appearance::Appearance;
use crate::design::part::Part;
use crate::design::pen::Pen;
use crate::posed::{Posed, Shown};
use crate::shade::Shade;
use crate::viewing::PoseCache;
use glam::{Affine3A, Vec2, Vec3};
use reelwright_draw::{Camera, Item, ItemId, Lights};
use reelwright_style::Look;

/// The radius of a bounding sphere round the hips that holds any pose, in heights of the figure.
const BOUNDING_RADIUS_HEIGHTS: f32 = 1.2;

/// The resolution at which a figure is built for its shadow. It is fixed, so that the shadow is the
/// same for every camera.
const SHADOW_PX_PER_M: f32 = 160.0;

/// One actor as a 3D figure, as one camera sees it.
pub struct Model<'a> {
    id: ItemId,
    posed: Posed<'a>,
    camera: &'a Camera,
    /// The camera that the figure is built for, which is `camera` or very near it.
    drawing_camera: &'a Camera,
}

impl<'a> Model<'a> {
    pub fn new(id: ItemId, posed: Posed<'a>, camera: &'a Camera) -> Model<'a> {
        Model {
            id,
            posed,
            camera,
            drawing_camera: camera,
        }
    }

    /// The same figure, with the outlines and the detail that another camera would see.
    pub(crate) fn drawn_from(self, drawing_camera: &'a Camera) -> Model<'a> {
        Model {
            drawing_camera,
            ..self
        }
    }

    /// Where the figure stands. This includes squash and stretch, which scale it about its feet and
    /// keep its volume.
    pub fn world_from_character(&self) -> Affine3A {
        let state = self.posed.state;
        let height_scale = 1.0 - state.squash;
        let scale = Vec3::splat(1.0 / height_scale.sqrt()).with_y(height_scale);
        state.world_from_character() * Affine3A::from_scale(scale)
    }

    /// The figure's items for the draw list. There are none if it is hidden or out of view.
    pub fn show(&self, look: &Look, lights: &Lights, shade: &Shade, cache: PoseCache) -> Shown {
        let Posed { figure, state, .. } = self.posed;
        let length_m = figure
            .quadruped
            .as_ref()
            .map_or(0.0, |body| body.full_length_m());
        let radius_m = figure.height_m.max(length_m) * BOUNDING_RADIUS_HEIGHTS;
        let margin_px = look.character_line_px + look.boil_px;
        if !state.visible
            || !self
                .camera
                .may_show_ball(self.hips_m(), radius_m, margin_px)
        {
            return Shown::default();
        }

        let drawn = cache.drawing(self.drawing_camera, lights, shade, || {
            self.draw(look, lights, shade)
        });
        Shown {
            bounds_px: bounds_px(&drawn.items, self.camera),
            ..Shown::clone(&drawn)
        }
    }

    /// In the world.
    fn hips_m(&self) -> Vec3 {
        (self.world_from_character()).transform_point3(self.posed.pose.trunk.hips_m())
    }

    fn draw(&self, look: &Look, lights: &Lights, shade: &Shade) -> Shown {
        let Posed {
            figure,
            state,
            pose,
        } = self.posed;
        let camera = self.drawing_camera;
        let world_from_character = self.world_from_character();

        // The head is what people look at, so its size on screen sets the detail and the lines.
        let head_m = world_from_character.transform_point3(pose.head.translation.into());
        let head_depth_m = (head_m - camera.position_m).dot(camera.forward);
        let px_per_m = camera.focal_px / head_depth_m.max(figure.head_m);
        let pen = Pen::new(look, px_per_m, figure.height_m, state);

        let (tones, lamp) = look.figure_tones(lights, self.hips_m(), head_m);
        let lighting = Lighting {
            tones,
            toward_key: lights.key.toward,
            toward_rim: lights.rim.toward,
            lamp,
            shade,
        };
        let placement = Placement {
            world_from_character,
            clip_planes: Vec::new(),
        };
        items(
            self.id,
            self.posed,
            pen,
            &lighting,
            &world_from_character,
            camera.position_m,
            &placement,
        )
    }

    /// Each piece of the figure: the part that it belongs to, and its rows of points in the world.
    /// Points that are trimmed away are left out.
    pub fn surfaces_m(&self, look: &Look) -> Vec<(Part, Vec<Vec<Vec3>>)> {
        let Posed { figure, state, .. } = self.posed;
        let pen = Pen::new(look, SHADOW_PX_PER_M, figure.height_m, state);
        let world_from_character = self.world_from_character();
        build_pieces(&BuildContext::new(self.posed, pen, Vec3::Z, Vec3::Y))
            .iter()
            .map(|piece| (piece.part, kept_rows_m(piece, &world_from_character)))
            .collect()
    }

    /// Flat, convex polygons in the world that cast the same shadow as the figure, in a light from
    /// the direction `toward_key`.
    pub fn casters_m(&self, look: &Look, toward_key: Vec3) -> Vec<Vec<Vec3>> {
        let feet_m = self.posed.state.position_m;
        if let Appearance::Skinned(model) = &self.posed.figure.appearance {
            let world_from_character = self.world_from_character();
            let caster_m = |mut hull_m: Vec<Vec3>| {
                for point_m in &mut hull_m {
                    *point_m = world_from_character.transform_point3(*point_m);
                }
                Some(hull_facing_light(&[hull_m], feet_m, toward_key)).filter(|it| it.len() > 2)
            };
            return Vec::from_iter(
                model
                    .value
                    .hulls_m(self.posed)
                    .into_iter()
                    .filter_map(caster_m),
            );
        }
        let mut casters_m = Vec::new();
        for (part, rows_m) in self.surfaces_m(look) {
            append_casters(part, &rows_m, feet_m, toward_key, &mut casters_m);
        }
        casters_m
    }
}

fn kept_rows_m(piece: &Piece, world_from_character: &Affine3A) -> Vec<Vec<Vec3>> {
    let surface = &piece.surface;
    let is_kept = |place: Vec2| match &piece.kept_region {
        Some(region) => region.contains(place * surface.chart_scale_m),
        None => true,
    };

    let mut rows_m = Vec::new();
    for row in surface.rows() {
        let kept = row.iter().filter(|point| is_kept(point.place));
        let in_world = kept.map(|point| world_from_character.transform_point3(point.position_m));
        rows_m.push(in_world.collect());
    }
    rows_m
}

/// The top left and bottom right corners of some items on screen. Their transforms must be pure
/// translations, as a figure's are.
fn bounds_px(items: &[Item], camera: &Camera) -> Option<(Vec2, Vec2)> {
    let mut bounds_px: Option<(Vec2, Vec2)> = None;
    for item in items {
        let origin_m = Vec3::from(item.world_from_mesh.translation);
        let faces = item.mesh.faces().iter();
        for corner in faces.flat_map(|face| item.mesh.corners(face)) {
            if let Some(pixel) = camera.pixel_of(corner.position_m + origin_m) {
                let (min, max) = bounds_px.unwrap_or((pixel, pixel));
                bounds_px = Some((min.min(pixel), max.max(pixel)));
            }
        }
    }
    bounds_px
}
