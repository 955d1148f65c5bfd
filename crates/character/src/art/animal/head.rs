//! Paints an animal's head: the skull, eyes and brows that people have, with ears and a muzzle.

use super::ears::ear;
use super::muzzle::Muzzle;
use super::{Beast, markings};
use crate::art::canvas::{Canvas, Layer};
use crate::art::form::Form;
use crate::art::skull::Skull;
use crate::design::mark::Mark;
use crate::design::part::Part;
use crate::design::{brows, eyes, mess};
use crate::pose::Side;
use reelwright_draw::art::Group;

/// Sets the width of the skull's shadow, in heads.
const ROUNDNESS: f32 = 0.2;
/// The gap between a hanging ear and the skull, for its shadow, in heads.
const EAR_SHADOW_GAP: f32 = 0.04;
/// Below this cosine between the front of the head and the viewer, the muzzle is behind the skull.
const MUZZLE_BEHIND_BELOW: f32 = -0.2;
/// Below this cosine between the front of the body and the viewer, the head is behind the trunk.
const HEAD_BEHIND_BELOW: f32 = -0.6;

/// Returns a copy of the top of the muzzle, to draw over a prop that is carried in sight.
pub fn draw(beast: &Beast, skull: &Skull, canvas: &mut Canvas) -> Option<Group> {
    let pen = canvas.pen;
    let subject = beast.subject;
    let face = skull.face();
    let is_away = subject
        .projection
        .toward_viewer(subject.pose.trunk.neck_m)
        .z
        < HEAD_BEHIND_BELOW;
    let is_low = subject.pose.head.translation.y < subject.pose.trunk.neck_m.y + skull.head_m / 2.0;
    let layer = if is_away && is_low {
        Layer::FarSide
    } else {
        Layer::Head
    };
    let ears = Side::BOTH.map(|side| ear(beast, skull, side));
    let muzzle = Muzzle::new(beast, skull, &pen);
    let muzzle_is_behind = skull.toward_viewer.z < MUZZLE_BEHIND_BELOW;

    let mut fur = Form::new(
        skull.region.clone(),
        beast.coat.fur,
        skull.head_m * ROUNDNESS,
    );
    fur.marks = markings::on_head(beast, skull);
    fur.marks.extend(mess::smudges(&face));
    for ear in ears.iter().filter(|ear| ear.is_in_front) {
        fur.cast_shadows
            .push(canvas.cast_shadow(&ear.form.region, skull.head_m * EAR_SHADOW_GAP));
    }

    canvas.begin(Part::Face, layer, 0.0);
    canvas.paint_all(
        ears.iter()
            .filter(|ear| !ear.is_in_front)
            .map(|ear| &ear.form),
    );
    if muzzle_is_behind {
        muzzle.paint_jaw(canvas);
        muzzle.paint_top(canvas);
    }
    canvas.paint(&fur);
    let mut features: Vec<Mark> = eyes::marks(&face, &pen);
    features.extend(brows::marks(&face, &pen));
    canvas.paint_marks_within(&skull.region, &features);

    let mut over_prop = None;
    if !muzzle_is_behind {
        muzzle.paint_jaw(canvas);
        canvas.begin(Part::Nose, layer, 0.0);
        muzzle.paint_top(canvas);
        over_prop = (!subject.state.holds.is_empty()).then(|| canvas.copy_of_current_part());
    }
    canvas.begin(Part::Headwear, layer, 0.0);
    canvas.paint_all(
        ears.iter()
            .filter(|ear| ear.is_in_front)
            .map(|ear| &ear.form),
    );
    if let Some((region, color)) = mess::lumps(&face) {
        canvas.paint(&Form::new(region, color, skull.head_m * ROUNDNESS / 4.0));
    }
    over_prop
}
