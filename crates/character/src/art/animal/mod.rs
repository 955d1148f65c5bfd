//! Draws an animal on a card. As with a person, every shape is the outline of simple solids.

mod body;
mod ears;
mod head;
mod legs;
mod markings;
mod muzzle;
mod tail;

use super::canvas::Canvas;
use super::skull::Skull;
use super::{Drawing, Subject};
use crate::animal::{Coat, Quadruped};
use reelwright_spec::doc::Marking;
use reelwright_spec::doc::rig::RigQuadruped;

/// What every part of an animal is drawn from.
struct Beast<'a> {
    subject: &'a Subject<'a>,
    body: &'a Quadruped,
    coat: &'a Coat,
    rig: &'a RigQuadruped,
}

impl Beast<'_> {
    fn has(&self, marking: Marking) -> bool {
        self.coat.animal.markings.contains(&marking)
    }
}

pub fn draw(subject: &Subject, body: &Quadruped, mut canvas: Canvas) -> Drawing {
    let beast = Beast {
        subject,
        body,
        coat: body
            .coat
            .as_ref()
            .expect("only a designed animal is drawn on a card"),
        rig: subject
            .figure
            .rig
            .quadruped
            .as_ref()
            .expect("an animal has an animal's rig"),
    };
    let skull = Skull::new(subject, canvas.pen.resolution);
    let trunk = body::draw(&beast, &skull, &mut canvas);
    legs::draw(&beast, &trunk, &mut canvas);
    tail::draw(&beast, &trunk, &mut canvas);
    let muzzle = head::draw(&beast, &skull, &mut canvas);

    // A prop may be in either hand, and is in the mouth for both.
    Drawing {
        near_hands: [muzzle.clone(), muzzle],
        reaching_arms: Vec::new(),
        bounds_m: canvas.bounds_m(),
        root: canvas.finish().into(),
    }
}
