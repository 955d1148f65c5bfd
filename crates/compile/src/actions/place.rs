//! Resolves what an action names, and checks that it is of a kind that the field takes.

use crate::names::Names;
use glam::Vec3;
use reelwright_motion::scene::Target;
use reelwright_spec::value::{self, Reference};
use reelwright_spec::{Code, Diagnostic, Report};

/// What an action names. Things are given by their indices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Place {
    Actor(usize),
    Prop(usize),
    Element(usize),
    Mark(usize),
    PointM(Vec3),
    /// The floor where the actor is.
    Floor,
    Camera,
    Deg(f32),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Actor,
    Prop,
    Element,
    Mark,
    Point,
    Camera,
    Angle,
}

pub(super) const ANYWHERE: &[Kind] = &[
    Kind::Actor,
    Kind::Prop,
    Kind::Element,
    Kind::Mark,
    Kind::Point,
];
pub(super) const ANY_TARGET: &[Kind] = &[
    Kind::Actor,
    Kind::Prop,
    Kind::Element,
    Kind::Mark,
    Kind::Point,
    Kind::Camera,
];
pub(super) const ANY_WAY: &[Kind] = &[
    Kind::Actor,
    Kind::Prop,
    Kind::Element,
    Kind::Mark,
    Kind::Point,
    Kind::Camera,
    Kind::Angle,
];
pub(super) const IN_SET: &[Kind] = &[Kind::Element, Kind::Mark, Kind::Point];
pub(super) const UNDER_PROPS: &[Kind] = &[Kind::Element, Kind::Prop, Kind::Mark, Kind::Point];
pub(super) const BESIDE: &[Kind] = &[Kind::Element, Kind::Mark, Kind::Point, Kind::Actor];

impl Kind {
    fn of(place: Place) -> Kind {
        match place {
            Place::Actor(_) => Kind::Actor,
            Place::Prop(_) => Kind::Prop,
            Place::Element(_) => Kind::Element,
            Place::Mark(_) => Kind::Mark,
            Place::PointM(_) | Place::Floor => Kind::Point,
            Place::Camera => Kind::Camera,
            Place::Deg(_) => Kind::Angle,
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Kind::Actor => "an actor",
            Kind::Prop => "a prop",
            Kind::Element => "an element",
            Kind::Mark => "a mark",
            Kind::Point => "a point",
            Kind::Camera => "the camera",
            Kind::Angle => "an angle",
        }
    }
}

/// What `reference` names, which must be of one of some kinds. The first kind has the first claim
/// to a bare id.
pub(super) fn place_of(
    reference: &Reference,
    kinds: &[Kind],
    names: &Names,
    path: &str,
    report: &mut Report,
) -> Option<Place> {
    if report.is_within_repair(path) {
        return None;
    }
    let target = match reference {
        Reference::Deg(_) => None,
        Reference::Target(target) => Some(target.clone()),
        Reference::Id(id) => Some(names.qualified(id, kinds[0] == Kind::Element, path, report)?),
    };
    let place = match (&target, reference) {
        (Some(value::Target::Mark(id)), _) => Place::Mark(names.mark_index(id, path, report)?),
        (Some(target), _) => match names.target(target, path, report)? {
            Target::Actor(index) => Place::Actor(index),
            Target::Prop(index) => Place::Prop(index),
            Target::Element(index) => Place::Element(index),
            Target::PointM(point_m) => Place::PointM(point_m),
            Target::Camera => Place::Camera,
        },
        (None, Reference::Deg(angle_deg)) => Place::Deg(*angle_deg),
        (None, _) => return None,
    };
    if !kinds.contains(&Kind::of(place)) {
        let nouns: Vec<_> = kinds.iter().map(|kind| kind.noun()).collect();
        let message = format!(
            "expected {}, and `{reference}` is {}",
            nouns.join(" or "),
            Kind::of(place).noun()
        );
        report.error(Diagnostic::new(Code::InvalidValue, path, message));
        return None;
    }
    Some(place)
}
