//! Says what was found in a model, and what the lack of the rest costs.

use super::Skinned;
use super::face::Kind;
use crate::names::side_word;
use crate::pose::{Joint, Side};
use crate::recognition::{LicenceTerm, Recognition};

pub fn recognition(skinned: &Skinned) -> Recognition {
    let mut recognition = Recognition::default();
    note_bones(skinned, &mut recognition);
    note_face(skinned, &mut recognition);
    note_clips(skinned, &mut recognition);
    let terms = skinned.model.vrm.iter().flat_map(|vrm| &vrm.licence.terms);
    let terms = terms.map(|(term, value)| LicenceTerm {
        term,
        value: value.clone(),
    });
    recognition.licence = terms.collect();
    recognition
}

fn note_bones(skinned: &Skinned, recognition: &mut Recognition) {
    let Skinned {
        model, roles, rest, ..
    } = skinned;
    let mut kind = Vec::from_iter(model.vrm.iter().map(|vrm| format!("VRM {}", vrm.version)));
    kind.push(
        if rest.has_four_legs {
            "four legs"
        } else {
            "upright"
        }
        .to_owned(),
    );
    kind.push(format!("{} triangles", model.triangles.len()));
    recognition.list("model", &kind);
    let named = Joint::ALL.into_iter().filter_map(|joint| {
        Some(format!(
            "{} = {}",
            joint.role(),
            model.nodes[roles.node(joint)?].name
        ))
    });
    recognition.list("bones", &Vec::from_iter(named));
    let hands = rest.arms.iter().flatten().filter_map(|arm| arm.end);
    let in_hands = Vec::from_iter(hands.flat_map(|hand| hand + 1..model.nodes[hand].end));
    let carried = model
        .bones
        .iter()
        .filter(|it| !it.is_skinned && in_hands.contains(&it.node));
    let carried = Vec::from_iter(carried.map(|bone| &model.nodes[bone.node].name));
    recognition.list("in its hands, unless `rig.hide` names them", &carried);
    if roles.node(Joint::Head).is_none() {
        recognition.lacks("head bone", "it will not look or nod");
    }
    for side in Side::BOTH {
        let limbs = [
            (rest.arms[side as usize], "arm", "hand"),
            (rest.legs[side as usize], "leg", "foot"),
        ];
        for (limb, noun, end) in limbs {
            let side = side_word(side);
            match limb.map(|limb| limb.end) {
                None => {
                    recognition.lacks(&format!("{side} {noun} bones"), "only clips will move it")
                }
                Some(None) => recognition.lacks(&format!("{side} {end} bone"), "it will not turn"),
                Some(Some(_)) => {}
            }
        }
    }
}

fn note_face(skinned: &Skinned, recognition: &mut Recognition) {
    let found = &skinned.face.found;
    let mut parts = Vec::from_iter(found.iter().map(|found| found.name));
    parts.extend(skinned.roles.eyes[0].map(|_| "eye bones"));
    parts.extend(skinned.roles.jaw.map(|_| "jaw bone"));
    recognition.list("face", &parts);
    let lacks = |kind: Kind| !found.iter().any(|found| found.kind == kind);
    if !skinned.has_mouth() {
        recognition.lacks("mouth shapes", "the head will nod its speech");
    }
    if lacks(Kind::Blink) {
        recognition.lacks("blink shape", "it will not blink");
    }
    if lacks(Kind::Mood) {
        recognition.lacks("mood shapes", "moods will show in the body alone");
    }
}

fn note_clips(skinned: &Skinned, recognition: &mut Recognition) {
    let all = &skinned.model.clips;
    let played = skinned.clips.played.iter().map(|played| {
        let stride = played.stride_m.map(|it| format!(" ({it:.2} m a cycle)"));
        format!(
            "{} = {}{}",
            played.key,
            all[played.clip].name,
            stride.unwrap_or_default()
        )
    });
    recognition.list("clips", &Vec::from_iter(played));
    let is_unused = |clip: &usize| !skinned.clips.played.iter().any(|it| it.clip == *clip);
    let unused = (0..all.len()).filter(is_unused).map(|clip| &all[clip].name);
    recognition.list("other animations", &Vec::from_iter(unused));
}
