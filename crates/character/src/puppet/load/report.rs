//! Says what was found in a drawing, and what the lack of the rest costs.

use super::views::Views;
use super::{Contents, features};
use crate::Side;
use crate::names::side_word;
use crate::puppet::parts::Features;
use crate::puppet::role::{Landmark, Limb, LimbKind, Section, Segment, View};
use crate::recognition::Recognition;

pub fn recognition(contents: &Contents, views: &Views) -> Recognition {
    let mut recognition = Recognition::default();
    let head = &views.heads[0];
    note_views(views, &mut recognition);
    note_limbs(contents, views, &mut recognition);
    if head.contents.leaves.is_empty() {
        recognition.lacks("head", "the drawing will not nod or turn to look");
    }
    note_face(
        &features::find(&head.contents.leaves, head.face),
        &mut recognition,
    );
    recognition
}

fn note_views(views: &Views, recognition: &mut Recognition) {
    let bodies = views
        .bodies
        .iter()
        .filter(|it| !it.contents.leaves.is_empty());
    let heads = views
        .heads
        .iter()
        .filter(|it| !it.contents.leaves.is_empty());
    let bodies = Vec::from_iter(bodies.filter_map(|body| body.view));
    let heads = Vec::from_iter(heads.filter_map(|head| head.view));
    for (heading, drawn) in [("body", &bodies), ("head", &heads)] {
        recognition.list(heading, &Vec::from_iter(drawn.iter().map(|it| it.label())));
    }
    let is_side = |view: &View| matches!(view, View::Quarter(_) | View::Profile(_));
    if !heads.iter().chain(&bodies).any(is_side) {
        let cost = "the front will be bent toward the way that it faces";
        recognition.lacks("quarter or profile view", cost);
    }
}

fn note_limbs(contents: &Contents, views: &Views, recognition: &mut Recognition) {
    let body = &views.bodies[0];
    let mut limbs = Vec::new();
    let mut marked = Vec::new();
    let mut estimated = Vec::new();
    for limb in Limb::ALL {
        if body.joints.limb(limb).is_none() {
            let cost = match limb.kind {
                LimbKind::Arm => "its gestures will not show",
                LimbKind::Leg => "its steps will not show",
            };
            recognition.lacks(&limb.label(), cost);
            continue;
        }
        let has = |it| {
            body.contents
                .leaves_of(Segment::Limb(limb, it))
                .next()
                .is_some()
        };
        let manner = if has(Section::Lower) {
            "in parts"
        } else if has(Section::Whole) || has(Section::Upper) {
            "bends"
        } else {
            "by weights"
        };
        limbs.push(format!("{} ({manner})", limb.label()));
        let nouns = match limb.kind {
            LimbKind::Arm => ["shoulder", "elbow", "wrist"],
            LimbKind::Leg => ["hip", "knee", "ankle"],
        };
        for (index, noun) in nouns.into_iter().enumerate() {
            let label = format!("{} {noun}", side_word(limb.side));
            match contents.point_of(Landmark::Joint(limb, index)) {
                Some(_) => marked.push(label),
                None => estimated.push(label),
            }
        }
    }
    recognition.list("limbs", &limbs);
    recognition.list("joints marked", &marked);
    recognition.list("joints estimated", &estimated);
}

fn note_face(features: &Features, recognition: &mut Recognition) {
    let mut found = Vec::new();
    for side in Side::BOTH {
        let eye = features.eyes[side as usize].as_ref();
        let parts = [
            ("eye", eye.is_some()),
            ("pupil", eye.is_some_and(|eye| eye.pupil.is_some())),
            ("blink", eye.is_some_and(|eye| eye.has_blink)),
            ("eyebrow", features.brows[side as usize].is_some()),
        ];
        let drawn = parts.into_iter().filter(|(_, is_drawn)| *is_drawn);
        found.extend(drawn.map(|(noun, _)| format!("{} {noun}", side_word(side))));
    }
    found.extend(features.nose.map(|_| "nose".to_owned()));
    found.extend(features.mouth.as_ref().map(|_| "mouth".to_owned()));
    recognition.list("face", &found);

    let eyes = || features.eyes.iter().flatten();
    if eyes().next().is_none() {
        recognition.lacks(
            "eyes",
            "it will not blink, and will look with its head alone",
        );
    } else {
        if !eyes().any(|eye| eye.pupil.is_some()) {
            recognition.lacks("pupils", "the whole eye will move to look");
        }
        if !eyes().any(|eye| eye.has_blink) {
            recognition.lacks("blink layers", "the eyes will close to a line");
        }
    }
    if features.brows.iter().all(Option::is_none) {
        recognition.lacks("eyebrows", "moods will show less");
    }
    match &features.mouth {
        None => recognition.lacks("mouth", "the head will nod its speech"),
        Some(mouth) if mouth.shapes.len() == 1 => {
            recognition.lacks("mouth layers", "the mouth will be stretched");
        }
        Some(mouth) => {
            let shapes = Vec::from_iter(mouth.shapes.keys().map(|lips| lips.label()));
            recognition.list("mouths", &shapes);
        }
    }
}
