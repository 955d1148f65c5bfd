//! Paints a 3D figure's *smears*: the streaks that an animator draws behind a fast-moving hand.
//!
//! A smear is a flat shape. It lies parallel to the picture, at the depth of the palm.
//!
//! A [`Mark`] is a decal: a flat shape or line that is painted on a surface.

use super::batches::{Batches, Layer};
use super::light::Light;
use super::view::View;
use crate::design::curve::brush_stroke;
use crate::design::mark::Mark;
use crate::design::pen::Pen;
use crate::design::shading::toned;
use crate::design::smear::behind_hand;
use crate::pose::Side;
use crate::posed::Posed;
use glam::Vec2;
use reelwright_draw::art::FillRule;
use reelwright_draw::tessellate::Tessellator;
use reelwright_util::Srgba;

/// Points of a smear's outline that are closer together than this may be merged.
const TOLERANCE_M: f32 = 1e-6;

/// Adds the smear behind each hand that is gesturing fast.
pub fn paint_smears(posed: Posed, pen: &Pen, light: &Light, view: &View, batches: &mut Batches) {
    let Posed {
        figure,
        state,
        pose,
    } = posed;
    for side in Side::BOTH {
        let project_m = |point_m| view.project_m(point_m);
        let Some(smear) = behind_hand(figure, state, pose, side, pen, project_m) else {
            continue;
        };

        let palm_m = pose.arms[side as usize].palm_m;
        let origin_m = view.toward_eye * palm_m.dot(view.toward_eye);
        let unproject_m = |point_m: Vec2| origin_m + view.right * point_m.x + view.up * point_m.y;

        let mut tessellator = Tessellator::default();
        for (outline, color) in smear.marks.into_iter().filter_map(filled_outline) {
            let color = toned(color, light.tone(light.brightest())).premultiplied();
            for triangle in tessellator.triangles(&[outline], FillRule::NonZero, TOLERANCE_M) {
                batches.add(
                    color,
                    Layer::Mark,
                    view.toward_eye,
                    triangle.map(unproject_m),
                );
            }
        }
    }
}

/// The outline and the colour of a mark. A smear is made only of fills and brush strokes.
fn filled_outline(mark: Mark) -> Option<(Vec<Vec2>, Srgba)> {
    match mark {
        Mark::Fill { outline, color } => Some((outline, color)),
        Mark::Brush {
            points,
            width_m,
            color,
        } => Some((brush_stroke(&points, width_m), color)),
        Mark::Outlined { .. } | Mark::Line { .. } | Mark::Clipped { .. } | Mark::Picture { .. } => {
            None
        }
    }
}
