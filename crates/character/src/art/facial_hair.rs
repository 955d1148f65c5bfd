//! Draws a full beard and a moustache on the card. Lengths are in heads (chin to crown).
//!
//! The *card* is the upright plane that the character is drawn on. A [`Form`] is one flat shape
//! with its ink line, its shadow and its marks (decals).

use super::form::Form;
use super::skull::Skull;
use crate::design::chart::Chart;
use crate::design::curve::enclosed_by;
use crate::design::facial_hair::{self, MOUSTACHE_STRAND_WIDTH};
use crate::design::mark::Mark;
use crate::design::pen::Pen;
use reelwright_spec::doc::FacialHair;

/// How far the beard and the moustache each stand off the skin.
const BEARD_LIFT: f32 = 0.03;
const MOUSTACHE_LIFT: f32 = 0.045;
/// These set the widths of their shadows.
const BEARD_ROUNDNESS: f32 = 0.26;
const MOUSTACHE_ROUNDNESS: f32 = 0.05;

/// The hull of the jaw and the rig's beard, cut off at the beard's upper edge.
pub fn beard(skull: &Skull, pen: &Pen) -> Option<Form> {
    let figure = skull.subject.figure;
    if figure.head.facial_hair != FacialHair::Beard {
        return None;
    }
    let face = skull.face();

    let padded_skull = skull.loft.padded(skull.head_m * BEARD_LIFT);
    let chin = skull.loft.extent().from;
    let mut ellipses = skull.ellipses(&facial_hair::beard_mass(&face));
    ellipses.extend(padded_skull.ellipses(chin, 0.0));
    let mass = skull
        .resolution
        .smooth_hull(&ellipses, skull.head_m)
        .union(&skull.region);
    let below_edge = skull
        .scalp
        .region_below(&facial_hair::beard_line(&face), 0.0);

    let roundness_m = skull.head_m * BEARD_ROUNDNESS;
    let mut beard = Form::new(
        skull.without_mouth(mass.intersection(&below_edge)),
        figure.hair,
        roundness_m,
    );
    beard.shaded_with.push(skull.region.clone());
    beard.marks = facial_hair::beard_strands(&face, pen);
    Some(beard)
}

/// The moustache with its strands, if the character has one.
pub fn moustache(skull: &Skull, pen: &Pen) -> Option<Form> {
    let color = skull.subject.figure.hair;
    let face = skull.face();
    let shape = facial_hair::moustache(&face)?;

    let region = enclosed_by(face.raised_polygon(&shape.outline, MOUSTACHE_LIFT));
    let mut moustache = Form::new(region, color, skull.head_m * MOUSTACHE_ROUNDNESS);
    for strand in &shape.strands {
        let line = face.polyline(strand, MOUSTACHE_LIFT);
        let width_m = pen.width_m * MOUSTACHE_STRAND_WIDTH;
        moustache
            .marks
            .push(Mark::brush(line, width_m, pen.ink(color)));
    }
    Some(moustache)
}
