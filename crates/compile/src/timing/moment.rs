//! The moments that a cue (a time such as `hello.end+2`) can depend on: the starts and ends of
//! scenes and of lines of dialogue.

use crate::paths;
use reelwright_spec::cue::Edge;
use reelwright_spec::doc::{Speech, Timeline};

/// A line of dialogue, as indices into the timeline's lists in the order written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LineId {
    pub scene: usize,
    pub actor: usize,
    pub line: usize,
}

impl LineId {
    pub fn path(self) -> String {
        let scene_path = paths::scene(self.scene);
        format!("{scene_path}/actors/{}/speech/{}", self.actor, self.line)
    }
}

/// Every line of a timeline, in the order in which they were written.
pub(crate) fn lines_of(timeline: &Timeline) -> Vec<(LineId, &Speech)> {
    let mut lines = Vec::new();
    for (scene, written_scene) in timeline.scenes.iter().enumerate() {
        for (actor, written_actor) in written_scene.actors.iter().enumerate() {
            for (line, speech) in written_actor.speech.iter().enumerate() {
                lines.push((LineId { scene, actor, line }, speech));
            }
        }
    }
    lines
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Moment {
    Scene(usize, Edge),
    Line(LineId, Edge),
}

impl Moment {
    /// The index of the scene that it belongs to.
    pub fn scene(self) -> usize {
        match self {
            Moment::Scene(index, _) => index,
            Moment::Line(line, _) => line.scene,
        }
    }

    /// The JSON Pointer of the field that sets this moment.
    pub fn path(self) -> String {
        let (owner_path, edge) = match self {
            Moment::Scene(index, edge) => (paths::scene(index), edge),
            Moment::Line(line, edge) => (line.path(), edge),
        };
        match edge {
            Edge::Start => format!("{owner_path}/startFrame"),
            Edge::End => format!("{owner_path}/frames"),
        }
    }

    /// What a message calls it, such as `hello.end`.
    pub fn name(self, timeline: &Timeline) -> String {
        match self {
            Moment::Scene(index, edge) => format!("scene {}.{edge}", timeline.scenes[index].id),
            Moment::Line(id, edge) => {
                let line = &timeline.scenes[id.scene].actors[id.actor].speech[id.line];
                format!("{}.{edge}", line.id.as_deref().unwrap_or("a line"))
            }
        }
    }
}

/// Some frames after a moment, or else after frame 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Offset {
    pub after: Option<Moment>,
    pub frames: i64,
}

/// Where a frame falls: at the latest of one or more offsets.
#[derive(Clone, Debug)]
pub(super) struct Rule(pub Vec<Offset>);

impl Rule {
    pub fn fixed(frame: u32) -> Rule {
        Rule(vec![Offset {
            after: None,
            frames: frame.into(),
        }])
    }

    pub fn after(moment: Moment, frames: i64) -> Rule {
        Rule(vec![Offset {
            after: Some(moment),
            frames,
        }])
    }

    /// The moments that it waits for.
    pub fn moments(&self) -> impl Iterator<Item = Moment> {
        self.0.iter().filter_map(|offset| offset.after)
    }
}
