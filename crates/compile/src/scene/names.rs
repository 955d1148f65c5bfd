//! Resolves the ids that a scene refers to: its actors and props, and its set's elements (single
//! objects) and lighting presets.

use crate::catalog::CompiledSet;
use crate::ids::Ids;
use reelwright_motion::scene::Target;
use reelwright_spec::{Code, Diagnostic, Report, doc, value};
use std::sync::LazyLock;

static UNKNOWN: LazyLock<Ids> = LazyLock::new(Ids::unknown);

/// Each look-up gives `None` only if the job has an error.
pub(super) struct Names<'a> {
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
            props: Ids::new("prop", &format!("{path}/props"), prop_ids, report),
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

    pub fn mark(&self, id: &str, path: &str, report: &mut Report) -> Option<&'a doc::FloorMark> {
        let set = self.set?;
        Some(&set.set.description.marks[set.marks.find(id, path, report)?])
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
