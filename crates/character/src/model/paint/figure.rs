//! Builds a 3D figure for one viewer, and paints it into items of the draw list.

use super::batches::{Batches, Placement};
use super::light::{Light, Lighting};
use super::painter::Painter;
use super::silhouette::Silhouette;
use super::smear::paint_smears;
use super::view::View;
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
    let context = BuildContext::new(posed, pen, view.toward_eye, light.toward_shadow_light());

    let silhouette = Silhouette::new(posed, view);
    let mut painter = Painter::new(&pen, &light, view, silhouette, Batches::new(placement));
    let outside_shade_m = lighting.shade.distance_m(scene_from_character);
    for mut piece in build_pieces(&context) {
        if let Some(outside_shade_m) = &outside_shade_m {
            for point in &mut piece.surface.points {
                let limit = outside_shade_m(point.position_m) * SHADE_FALLOFF_PER_M;
                point.light_limit = point.light_limit.min(limit);
            }
        }
        if pen.boils() {
            boil(&mut piece.surface, &pen, &view);
        }
        if piece.depth_bias_m > 0.0 {
            move_toward_eye(&mut piece.surface, piece.depth_bias_m, &view);
        }
        painter.paint(&piece);
    }

    let mut smears = Batches::new(placement);
    paint_smears(posed, &pen, &light, &view, &mut smears);

    // One distance serves for the whole figure, so that each batch keeps one colour.
    let distance_m = view.eye_m.distance(posed.pose.trunk.hips_m());
    let through_haze = |color| pen.look.hazed(color, distance_m);
    Shown {
        items: painter.into_batches().into_items(id, through_haze),
        translucent: smears.into_items(id.child("smear"), through_haze),
        ..Shown::default()
    }
}

/// Wobbles a surface in the plane of the picture, as hand-inked lines do from drawing to drawing.
fn boil(surface: &mut Surface, pen: &Pen, view: &View) {
    for point in &mut surface.points {
        let offset_m = pen.boil_offset_m(view.project_m(point.position_m));
        point.position_m += view.right * offset_m.x + view.up * offset_m.y;
    }
}

/// Slides each point along its own line of sight, by no more than half of the way to the eye.
fn move_toward_eye(surface: &mut Surface, distance_m: f32, view: &View) {
    for point in &mut surface.points {
        let step_m = distance_m.min(point.position_m.distance(view.eye_m) / 2.0);
        point.position_m = point.position_m.move_towards(view.eye_m, step_m);
    }
}
