//! Paints the head, deciding for each view what goes over what: ears, nose, face, hair and hat.
//!
//! Lengths are in heads (the height from chin to crown). A *facing* is the cosine between the front
//! of the head and the way to the viewer: 1 in a front view, 0 in profile and -1 from behind.
//!
//! A [`Form`] is one flat shape with its ink line, its shadow and its marks (decals).

use super::canvas::{Canvas, Layer};
use super::form::Form;
use super::hair::Hair;
use super::hat::Hat;
use super::skull::Skull;
use super::subject::Subject;
use super::{ear, eyewear, facial_hair, nose};
use crate::design::curve::first_outline;
use crate::design::mark::Mark;
use crate::design::part::Part;
use crate::design::picture;
use crate::design::{brows, complexion, eyes, mess, mouth};
use crate::pose::Side;
use glam::Vec3;
use reelwright_spec::doc::ArtPlace;

/// The roundness (which sets the width of the shadow) of the skull, and of lumps of snow or cream.
const SKULL_ROUNDNESS: f32 = 0.2;
const LUMP_ROUNDNESS: f32 = 0.05;
/// How far hair and hats stand off the skin, for the shadow that they cast on it.
const HAIR_SHADOW_GAP: f32 = 0.045;
/// The centre, in head space, and the radius of the gap in the ink line between jaw and neck.
const NAPE: Vec3 = Vec3::new(0.0, -0.26, -0.26);
const NAPE_RADIUS: f32 = 0.13;

/// A head this far behind the base of the neck is drawn behind the trunk, as in a bow seen from
/// the back.
const BEHIND_TRUNK_DISTANCE: f32 = 0.42;
/// Below this facing the nose goes behind the skull.
const NOSE_BEHIND_BELOW: f32 = -0.15;
/// Above this facing the eyes and the mouth are drawn.
const FEATURES_SHOW_ABOVE: f32 = -0.6;
/// An ear goes in front of the skull when the cosine between its side and the viewer is above
/// this: in most views, and when the head is turned away.
const EAR_IN_FRONT_ABOVE: f32 = 0.3;
const EAR_IN_FRONT_FROM_BEHIND_ABOVE: f32 = -0.15;

/// Paints the whole head, as several parts so that the hair can go behind the trunk.
pub fn draw(skull: &Skull, canvas: &mut Canvas) {
    let pen = canvas.pen;
    let mut hat = match skull.subject.pose.under_lifted_hat() {
        Some(pose) => {
            let subject = Subject {
                pose: &pose,
                ..*skull.subject
            };
            Hat::new(&Skull::new(&subject, pen.resolution), &pen)
        }
        None => Hat::new(skull, &pen),
    };
    let mut hair = Hair::new(skull, hat.as_ref(), canvas);
    let badges = picture::on_head(&skull.face(), ArtPlace::Head, &skull.loft, &pen);
    let crown = hat.as_mut().map(|hat| &mut hat.forms[0]);
    for form in crown.into_iter().chain(hair.in_front.first_mut()) {
        form.marks.extend(badges.clone());
    }
    let hat_forms = hat.as_ref().map_or(&[][..], |hat| &hat.forms);
    let (near_ears, far_ears): (Vec<_>, Vec<_>) = Side::BOTH
        .into_iter()
        .filter(|_| !hair.covers_ears)
        .partition(|&side| is_ear_in_front(skull, side));
    let layer = if is_behind_trunk(skull) {
        Layer::FarSide
    } else {
        Layer::Head
    };

    canvas.begin(Part::BackHair, Layer::Behind, 0.0);
    canvas.paint_all(&hair.behind);

    // From behind, the neck and the collar pass in front of the jaw.
    let face_layer = if skull.is_turned_away() {
        Layer::FarSide
    } else {
        layer
    };
    canvas.begin(Part::Face, face_layer, 0.0);
    for side in far_ears {
        canvas.paint(&ear::form(skull, side, &pen));
    }
    let mut skin = skin(skull, hair.in_front.iter().chain(hat_forms), canvas);
    skin.marks.extend(badges);
    paint_face(skull, &skin, canvas);

    canvas.begin(Part::Hair, layer, 0.0);
    canvas.paint_all(&hair.in_front);

    canvas.begin(Part::Headwear, layer, 0.0);
    for side in near_ears {
        canvas.paint(&ear::form(skull, side, &pen));
    }
    eyewear::paint_glasses(skull, canvas);

    // Brows go over a fringe and over glasses, so that the expression always reads.
    canvas.begin(Part::Brows, layer, 0.0);
    if let Some(fringe) = hair.in_front.first() {
        canvas.paint_marks_within(&fringe.region, &brows::margins(&skull.face()));
    }
    canvas.paint_marks(&brows::marks(&skull.face(), &pen));
    let masks = picture::on_head(&skull.face(), ArtPlace::Face, &skull.loft, &pen);
    if !masks.is_empty() {
        let uncovered = (hair.in_front.iter()).fold(skull.region.clone(), |face, hair| {
            face.difference(&hair.region)
        });
        canvas.paint_marks_within(&uncovered, &masks);
    }

    canvas.begin(Part::Hat, layer, 0.0);
    if let Some((region, color)) = mess::lumps(&skull.face()) {
        canvas.paint(&Form::new(region, color, skull.head_m * LUMP_ROUNDNESS));
    }
    canvas.paint_all(hat_forms);
    let under_strap = hat.as_ref().map(Hat::crown).or(hair.mass.as_ref());
    eyewear::paint_goggles(skull, under_strap, canvas);
}

fn is_behind_trunk(skull: &Skull) -> bool {
    let pose = skull.subject.pose;
    let toward_viewer = skull.subject.projection.toward_viewer(pose.trunk.neck_m);
    let from_neck_m = Vec3::from(pose.head.translation) - pose.trunk.neck_m;
    from_neck_m.dot(toward_viewer.with_y(0.0)) < -BEHIND_TRUNK_DISTANCE * skull.head_m
}

fn is_ear_in_front(skull: &Skull, side: Side) -> bool {
    let threshold = if skull.is_turned_away() {
        EAR_IN_FRONT_FROM_BEHIND_ABOVE
    } else {
        EAR_IN_FRONT_ABOVE
    };
    skull.toward_viewer.x * side.sign() > threshold
}

/// The skull with its complexion, and with the shadows of the forms that hang over it.
fn skin<'a>(skull: &Skull, overhanging: impl Iterator<Item = &'a Form>, canvas: &Canvas) -> Form {
    let head_m = skull.head_m;
    let color = skull.subject.figure.skin;
    let region = skull.without_mouth(skull.region.clone());
    let mut skin = Form::new(region, color, head_m * SKULL_ROUNDNESS);
    if skull.mouth_cut.is_some() {
        skin.shaded_with.push(skull.region.clone());
    }
    skin.cast_shadows = overhanging
        .map(|form| canvas.cast_shadow(&form.region, head_m * HAIR_SHADOW_GAP))
        .collect();
    skin.join(skull.neck(), skull.card_point(NAPE), head_m * NAPE_RADIUS);
    skin.marks = complexion::marks(&skull.face(), &canvas.pen);
    skin.marks.extend(mess::smudges(&skull.face()));
    skin
}

/// Paints the skin, facial hair, the eyes, the mouth and the nose.
fn paint_face(skull: &Skull, skin: &Form, canvas: &mut Canvas) {
    let pen = canvas.pen;
    let facing = skull.toward_viewer.z;
    let nose = (!picture::covers_nose(skull.subject.figure)).then(|| nose::form(skull));
    let nose_is_behind = facing < NOSE_BEHIND_BELOW;

    if nose_is_behind {
        canvas.paint_all(&nose);
    }
    canvas.paint(skin);
    let beard = facial_hair::beard(skull, &pen);
    canvas.paint_all(&beard);

    let features_clip = (facing > FEATURES_SHOW_ABOVE).then(|| match &beard {
        Some(beard) => first_outline(&beard.region.union(&skin.region)),
        None => first_outline(&skin.region),
    });
    if let Some(outline) = &features_clip {
        let mouth = mouth::marks(&skull.face(), &pen);
        canvas.paint_marks(&[Mark::clipped(outline.clone(), mouth)]);
    }

    canvas.paint_all(&facial_hair::moustache(skull, &pen));
    if !nose_is_behind {
        canvas.paint_all(&nose);
    }
    // The bridge of the nose would leave only a sliver of the far eye.
    if let Some(outline) = features_clip {
        let eyes = eyes::marks(&skull.face(), &pen);
        canvas.paint_marks(&[Mark::clipped(outline, eyes)]);
    }
}
