//! Makes a puppet of a layered drawing.

mod binding;
mod features;
mod joints;
mod layers;
mod measure;
mod report;
mod sides;
mod unnamed_face;
mod views;

use super::Puppet;
use super::role::{Landmark, Segment, View};
use super::shapes::{Bounds, Leaf};
use crate::figure::DEFAULT_HEIGHT_M;
use crate::recognition::{Recognition, Refusal};
use glam::{Affine2, Vec2};
use reelwright_formats::layers::LayeredDrawing;
use reelwright_spec::doc::RigChoice;

/// The longest side of a path that may bend, as a share of the puppet's height.
const MAX_SIDE: f32 = 1.0 / 48.0;

/// A marked point.
#[derive(Clone, Copy)]
struct Dot {
    landmark: Landmark,
    view: Option<View>,
    point: Vec2,
}

/// All that is in a drawing, or in one view of it.
#[derive(Clone, Default)]
struct Contents {
    leaves: Vec<Leaf>,
    dots: Vec<Dot>,
}

impl Contents {
    fn transform(&mut self, transform: Affine2) {
        for leaf in &mut self.leaves {
            leaf.transform(transform);
        }
        for dot in &mut self.dots {
            dot.point = transform.transform_point2(dot.point);
        }
    }

    fn points_of(&self, landmark: Landmark) -> impl Iterator<Item = Vec2> {
        let dots = self.dots.iter().filter(move |dot| dot.landmark == landmark);
        dots.map(|dot| dot.point)
    }

    fn point_of(&self, landmark: Landmark) -> Option<Vec2> {
        self.points_of(landmark).last()
    }

    fn leaves_of(&self, segment: Segment) -> impl Iterator<Item = &Leaf> {
        let is_of = move |leaf: &&Leaf| leaf.segment == Some(segment);
        self.leaves.iter().filter(is_of)
    }
}

impl Puppet {
    /// Finds the parts of a drawing, which is scaled to be `height_m` tall.
    pub fn new(
        drawing: &LayeredDrawing,
        choice: &RigChoice,
        height_m: Option<f32>,
    ) -> Result<(Puppet, Recognition), Refusal> {
        let height_m = height_m.unwrap_or(DEFAULT_HEIGHT_M);
        let mut contents = layers::read(drawing, choice)?;
        let bounds = Bounds::of(&contents.leaves).filter(|bounds| bounds.size().y > 0.0);
        let bounds = bounds.ok_or_else(|| no_character("nothing in the drawing shows"))?;
        let floor = Vec2::new(bounds.centre().x, bounds.min.y);
        let scale = Affine2::from_scale(Vec2::splat(height_m / bounds.size().y));
        contents.transform(scale * Affine2::from_translation(-floor));
        sides::put_left_on_the_right(&mut contents);

        let mut views = views::Views::new(&contents, height_m);
        let measures = measure::measures(&views, height_m);
        let recognition = report::recognition(&contents, &views);
        views.add_those_not_drawn();
        let (bodies, heads) = views.finish(height_m * MAX_SIDE);
        let puppet = Puppet {
            measures,
            bodies,
            heads,
        };
        Ok((puppet, recognition))
    }
}

fn no_character(reason: &str) -> Refusal {
    Refusal::NoCharacter {
        reason: reason.to_owned(),
        help: "name the layers, or say which is which in `rig.layers`; \
               `reelwright init DIR --puppet` writes a drawing to start from",
    }
}
