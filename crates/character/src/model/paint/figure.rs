//! Builds a 3D figure for one viewer, and paints it into items of the draw list.

use super::batches::{Batches, Placement};
use super::light::{Light, Lighting};
use super::painter::Painter;
use super::silhouette::Silhouette;
use super::skinned::ModelPainter;
use super::smear::paint_smears;
use super::view::View;
use crate::appearance::Appearance;
use crate::design::pen::Pen;
use crate::model::body::{BuildContext, build_pieces};
use crate::model::geometry::Surface;
use crate::posed::{Posed, Shown};
use glam::{Affine3A, Vec3};
use reelwright_draw::ItemId;

/// Scales the distance from a shadow's edge, so that it varies about as fast as a cosine does.
const SHADE_FALLOFF_PER_M: f32 = 14.0;

/// The items that draw a posed figure.
///
/// `lighting` and `eye_m` are in the *scene* space that `scene_from_character` leads to, and decide
/// how the figure looks. `placement` decides where the result is put. In a shot the scene is the
/// world, and the two agree. A model sheet lights each figure in a studio and puts it on a page.
pub fn items(
    id: ItemId,
    posed: Posed,
    pen: Pen,
    lighting: &Lighting,
    scene_from_character: &Affine3A,
    eye_m: Vec3,
    placement: &Placement,
) -> Shown {
    let character_from_scene = scene_from_character.inverse();
    let view = View::new(character_from_scene.transform_point3(eye_m), posed.pose);
    let light = Light::new(
        lighting,
        &pen.look,
        posed.figure.skin,
        &character_from_scene,
        view.toward_eye,
    );
    let silhouette = Silhouette::new(posed, view);
    let outside_shade_m = lighting.shade.distance_m(scene_from_character);
    let light_limit = |point_m: Vec3| {
        let outside_m = outside_shade_m
            .as_ref()
            .map(|distance_m| distance_m(point_m));
        outside_m.map_or(f32::MAX, |outside_m| outside_m * SHADE_FALLOFF_PER_M)
    };
    let mut batches = Batches::new(placement);
    let mut smears = Batches::new(placement);
    if let Appearance::Skinned(model) = &posed.figure.appearance {
        let mut mesh = model.value.posed_mesh(posed);
        boil(mesh.positions_m.iter_mut(), &pen, &view);
        let painter = ModelPainter {
            skinned: &model.value,
            mesh: &mesh,
            height_m: posed.figure.height_m,
            pen: &pen,
            light: &light,
            view,
        };
        painter.paint(light_limit, &silhouette, &mut batches);
    } else {
        let context = BuildContext::new(posed, pen, view.toward_eye, light.toward_shadow_light());
        let mut painter = Painter::new(&pen, &light, view, silhouette, batches);
        for mut piece in build_pieces(&context) {
            let points = &mut piece.surface.points;
            for point in points.iter_mut() {
                point.light_limit = point.light_limit.min(light_limit(point.position_m));
            }
            boil(
                points.iter_mut().map(|point| &mut point.position_m),
                &pen,
                &view,
            );
            if piece.depth_bias_m > 0.0 {
                move_toward_eye(&mut piece.surface, piece.depth_bias_m, &view);
            }
            painter.paint(&piece);
        }
        batches = painter.into_batches();
        paint_smears(posed, &pen, &light, &view, &mut smears);
    }

    // One distance serves for the whole figure, so that each batch keeps one colour.
    let distance_m = view.eye_m.distance(posed.pose.trunk.hips_m());
    let through_haze = |color| pen.look.hazed(color, distance_m);
    Shown {
        items: batches.into_items(id, through_haze),
        translucent: smears.into_items(id.child("smear"), through_haze),
        ..Shown::default()
    }
}

/// Wobbles a surface in the plane of the picture, as hand-inked lines do from drawing to drawing.
fn boil<'a>(points_m: impl Iterator<Item = &'a mut Vec3>, pen: &Pen, view: &View) {
    for point_m in points_m.filter(|_| pen.boils()) {
        let offset_m = pen.boil_offset_m(view.project_m(*point_m));
        *point_m += view.right * offset_m.x + view.up * offset_m.y;
    }
}

/// Slides each point along its own line of sight, by no more than half of the way to the eye.
fn move_toward_eye(surface: &mut Surface, distance_m: f32, view: &View) {
    for point in &mut surface.points {
        let step_m = distance_m.min(point.position_m.distance(view.eye_m) / 2.0);
        point.position_m = point.position_m.move_towards(view.eye_m, step_m);
    }
}
