//! Resolves the ids that a scene refers to: its actors and props, and its set's elements (single
//! objects) and lighting presets.

use crate::catalog::CompiledSet;
use crate::ids::Ids;
use reelwright_motion::scene::Target;
use reelwright_spec::{Code, Diagnostic, Report, doc, value};
use std::collections::BTreeSet;
use std::sync::LazyLock;

static UNKNOWN: LazyLock<Ids> = LazyLock::new(Ids::unknown);

/// Each look-up gives `None` only if the job has an error.
pub(crate) struct Names<'a> {
    pub actors: Ids,
    pub props: Ids,
    pub elements: &'a Ids,
    pub presets: &'a Ids,
    set: Option<&'a CompiledSet>,
}

impl<'a> Names<'a> {
    pub fn new(
        scene: &doc::Scene,
        set: Option<&'a CompiledSet>,
        path: &str,
        report: &Report,
    ) -> Names<'a> {
        let actor_ids = scene.actors.iter().map(|actor| &actor.id);
        let prop_ids = scene.props.iter().map(|prop| &prop.id);
        Names {
            actors: Ids::new("actor", &format!("{path}/actors"), actor_ids, report),
            props: Ids::new("prop", &format!("{path}/props"), prop_ids, report)
                .with_help_if_empty("list it in the scene's `props` too, to put it on the set"),
            elements: set.map_or(&UNKNOWN, |set| &set.elements),
            presets: set.map_or(&UNKNOWN, |set| &set.presets),
            set,
        }
    }

    pub fn target(&self, name: &value::Target, path: &str, report: &mut Report) -> Option<Target> {
        match name {
            value::Target::Actor(id) => self.actors.find(id, path, report).map(Target::Actor),
            value::Target::Element(id) => self.elements.find(id, path, report).map(Target::Element),
            value::Target::Prop(id) => self.props.find(id, path, report).map(Target::Prop),
            value::Target::Mark(id) => {
                Some(Target::PointM(self.mark(id, path, report)?.position_m.0))
            }
            value::Target::Camera => Some(Target::Camera),
            value::Target::PointM(point_m) => Some(Target::PointM(*point_m)),
        }
    }

    fn mark(&self, id: &str, path: &str, report: &mut Report) -> Option<&'a doc::FloorMark> {
        Some(&self.set?.set.description.marks[self.mark_index(id, path, report)?])
    }

    pub fn mark_index(&self, id: &str, path: &str, report: &mut Report) -> Option<usize> {
        self.set?.marks.find(id, path, report)
    }

    /// The part of an element that has one of some roles, such as the seat of a chair.
    pub fn part_for(&self, target: Target, roles: &[doc::Role]) -> Target {
        match (target, self.set) {
            (Target::Element(index), Some(set)) => {
                Target::Element(set.set.parts_for(index, roles)[0])
            }
            _ => target,
        }
    }

    /// The part of a piece of furniture that a posture rests on.
    pub fn seat_of(&self, target: Target, posture: doc::Posture) -> Target {
        use doc::Role::{Bed, Seat};
        self.part_for(
            target,
            if posture == doc::Posture::Lie {
                &[Bed, Seat]
            } else {
                &[Seat, Bed]
            },
        )
    }

    /// Gives a bare id its kind. Where one id is of several kinds, furniture comes first if
    /// `prefers_elements`, and otherwise last.
    pub fn qualified(
        &self,
        id: &str,
        prefers_elements: bool,
        path: &str,
        report: &mut Report,
    ) -> Option<value::Target> {
        let marks = self.set.map_or(&*UNKNOWN, |set| &set.marks);
        type TargetOf = fn(String) -> value::Target;
        let mut kinds: [(&Ids, TargetOf); 4] = [
            (&self.actors, value::Target::Actor),
            (&self.props, value::Target::Prop),
            (marks, value::Target::Mark),
            (self.elements, value::Target::Element),
        ];
        if prefers_elements {
            kinds.reverse();
        }
        let found = kinds.iter().find(|(ids, _)| ids.get(id).is_some());
        if found.is_none() && kinds.iter().all(|(ids, _)| ids.is_complete()) {
            let message = format!("there is no actor, prop, mark or element `{id}`");
            report.unknown_name(
                Diagnostic::new(Code::UnknownReference, path, message),
                id,
                || {
                    kinds
                        .iter()
                        .flat_map(|(ids, _)| ids.all())
                        .collect::<BTreeSet<_>>()
                },
            );
        }
        found.map(|(_, kind)| kind(id.into()))
    }

    /// What an actor looks at, faces or gestures to. It cannot be that actor.
    pub fn actors_target(
        &self,
        actor_id: &str,
        name: &value::Target,
        path: &str,
        report: &mut Report,
    ) -> Option<Target> {
        if matches!(name, value::Target::Actor(id) if id == actor_id) {
            return refuse(
                path,
                format!("`{actor_id}` cannot be its own target"),
                report,
            );
        }
        self.target(name, path, report)
    }

    /// What a camera frames, follows or looks at.
    pub fn cameras_target(
        &self,
        name: &value::Target,
        path: &str,
        report: &mut Report,
    ) -> Option<Target> {
        if report.is_within_repair(path) {
            return None;
        }
        if *name == value::Target::Camera {
            return refuse(path, "a camera cannot be its own target".into(), report);
        }
        self.target(name, path, report)
    }

    /// Somewhere to sit, or to put a prop down.
    pub fn place(&self, name: &value::Target, path: &str, report: &mut Report) -> Option<Target> {
        if matches!(name, value::Target::Actor(_) | value::Target::Camera) {
            let message =
                format!("expected `element:ID`, `prop:ID` or `[x, y, z]`, found `{name}`");
            return refuse(path, message, report);
        }
        self.target(name, path, report)
    }
}

fn refuse(path: &str, message: String, report: &mut Report) -> Option<Target> {
    report.error(Diagnostic::new(Code::InvalidValue, path, message));
    None
}
