//! The moments that a cue (a time such as `hello.end+2`) can depend on: the starts and ends of
//! scenes, of lines of dialogue and of actions.

use crate::paths;
use reelwright_spec::cue::{Cue, Edge};
use reelwright_spec::doc::{Timeline, Verb, Words};

/// An entry of an actor's `speech` or `actions`, as indices into the timeline's lists in the order
/// written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct EntryId {
    pub scene: usize,
    pub actor: usize,
    pub list: List,
    pub index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum List {
    Speech,
    Actions,
}

impl EntryId {
    pub fn path(self) -> String {
        let key = match self.list {
            List::Speech => "speech",
            List::Actions => "actions",
        };
        format!(
            "{}/actors/{}/{key}/{}",
            paths::scene(self.scene),
            self.actor,
            self.index
        )
    }
}

/// What timing needs of a line of dialogue or an action.
pub(crate) struct Entry<'a> {
    pub id: EntryId,
    pub name: Option<&'a String>,
    /// With `None`, it follows the entry before it.
    pub start: Option<&'a Cue>,
    pub length: Option<&'a Cue>,
    /// What is said, if it is a line.
    pub line: Option<&'a Words>,
}

/// An actor's lines and then its actions.
pub(crate) fn entries_of_actor(
    timeline: &Timeline,
    scene: usize,
    actor: usize,
) -> impl Iterator<Item = Entry<'_>> {
    let written = &timeline.scenes[scene].actors[actor];
    let id = move |list, index| EntryId {
        scene,
        actor,
        list,
        index,
    };
    let lines = written
        .speech
        .iter()
        .enumerate()
        .map(move |(index, speech)| Entry {
            id: id(List::Speech, index),
            name: speech.id.as_ref(),
            start: Some(&speech.start_frame),
            length: speech.frames.as_ref(),
            line: Some(&speech.line),
        });
    let actions = written
        .actions
        .iter()
        .enumerate()
        .map(move |(index, action)| Entry {
            id: id(List::Actions, index),
            name: action.id.as_ref(),
            start: action.start_frame.as_ref(),
            length: action.frames.as_ref(),
            line: (action.verb == Verb::Say).then_some(&action.line),
        });
    lines.chain(actions)
}

/// Every line and action of a timeline, in the order in which they were written.
pub(super) fn entries_of(timeline: &Timeline) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    for (scene, written) in timeline.scenes.iter().enumerate() {
        for actor in 0..written.actors.len() {
            entries.extend(entries_of_actor(timeline, scene, actor));
        }
    }
    entries
}

/// Every line of a timeline, in the order in which they were written.
pub(crate) fn lines_of(timeline: &Timeline) -> Vec<(EntryId, &Words)> {
    let entries = entries_of(timeline).into_iter();
    entries
        .filter_map(|entry| Some((entry.id, entry.line?)))
        .collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Moment {
    Scene(usize, Edge),
    Entry(EntryId, Edge),
    /// The cue that an action is told to end on, which must be known before it is planned.
    Deadline(EntryId),
}

impl Moment {
    /// The index of the scene that it belongs to.
    pub fn scene(self) -> usize {
        match self {
            Moment::Scene(index, _) => index,
            Moment::Entry(id, _) | Moment::Deadline(id) => id.scene,
        }
    }

    /// The JSON Pointer of the field that sets this moment.
    pub fn path(self) -> String {
        let (owner_path, edge) = match self {
            Moment::Scene(index, edge) => (paths::scene(index), edge),
            Moment::Entry(id, edge) => (id.path(), edge),
            Moment::Deadline(id) => (id.path(), Edge::End),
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
            Moment::Entry(id, edge) => {
                let actor = &timeline.scenes[id.scene].actors[id.actor];
                let name = match id.list {
                    List::Speech => actor.speech[id.index].id.as_deref().unwrap_or("a line"),
                    List::Actions => actor.actions[id.index].id.as_deref().unwrap_or("an action"),
                };
                format!("{name}.{edge}")
            }
            Moment::Deadline(id) => Moment::Entry(id, Edge::End).name(timeline),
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
