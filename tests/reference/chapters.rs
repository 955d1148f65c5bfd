//! The chapters of the reference page, one for each kind of document, and the types in each.

use super::schema::mentioned_types;
use serde_json::{Map, Value};
use std::collections::BTreeSet;

pub struct Chapter {
    /// It must not be the name of a type, because both become headings that are linked to.
    pub title: &'static str,
    /// The types that it opens with. The types that they use follow.
    pub main_types: &'static [&'static str],
    /// Where they are written, for the table of contents.
    pub written_in: &'static str,
    pub introduction: &'static str,
}

pub const CHAPTERS: &[Chapter] = &[
    Chapter {
        title: "Jobs",
        main_types: &["RenderJob"],
        written_in: "the top level of `job.json`",
        introduction: "[Jobs](jobs.md) has a whole example.",
    },
    Chapter {
        title: "Styles",
        main_types: &["Style"],
        written_in: "`documents.style`",
        introduction: "[Styles](styles.md) shows what these do.",
    },
    Chapter {
        title: "Sets and props",
        main_types: &["Set", "Element", "Prop"],
        written_in: "`documents.sets` and `documents.props`",
        introduction: "[Sets](sets.md) shows how to build one.",
    },
    Chapter {
        title: "Characters",
        main_types: &["Character"],
        written_in: "`documents.characters`",
        introduction: "[Characters](characters.md) shows how to design one.",
    },
    Chapter {
        title: "Rigs",
        main_types: &["Rig"],
        written_in: "`documents.rigs`",
        introduction: RIGS_INTRODUCTION,
    },
    Chapter {
        title: "Gestures",
        main_types: &["Gesture", "HandKey"],
        written_in: "`documents.gestures`",
        introduction: "[Acting](acting.md#gestures) lists the library's gestures.",
    },
    Chapter {
        title: "Effects",
        main_types: &["Fx", "EffectEvent"],
        written_in: "`documents.fx`, and a scene's `fx`",
        introduction: "[Effects](effects.md) shows how to play one and how to write one.",
    },
    Chapter {
        title: "Scripts",
        main_types: &["Script", "ScriptUse"],
        written_in: "`documents.scripts`, and the `scripts` of a set or an element",
        introduction: "[Scripts](scripts.md) lists the built-in scripts and their arguments.",
    },
    Chapter {
        title: "Timelines",
        main_types: &["Timeline", "Scene", "Shot"],
        written_in: "`documents.timeline`",
        introduction: "[Directing](directing.md) shows how to time scenes and shots.",
    },
    Chapter {
        title: "Actors",
        main_types: &["Actor"],
        written_in: "a scene's `actors`",
        introduction: "[Acting](acting.md) shows how to make an actor move and speak.",
    },
    Chapter {
        title: "Cameras",
        main_types: &["CameraRig"],
        written_in: "a shot's `camera`",
        introduction: "[Directing](directing.md#automatic-framing) shows how to frame a shot.",
    },
    Chapter {
        title: "Lighting passes",
        main_types: &["Passes"],
        written_in: "a scene's `passes`",
        introduction: "[Light and glass](light.md) has a picture of each pass.",
    },
    Chapter {
        title: "Overlays",
        main_types: &["Overlay"],
        written_in: "the `overlays` of a timeline, a scene or a variant",
        introduction: "[Titles and overlays](overlays.md) has examples.",
    },
    Chapter {
        title: "Shared values",
        main_types: &["Color", "Target", "Cue", "Easing", "Fps", "FrameList"],
        written_in: "any document",
        introduction: "[Jobs](jobs.md#units-and-names) explains colours, targets and eases, and \
                       [Directing](directing.md#cues) explains cues.",
    },
    Chapter {
        title: "Results",
        main_types: &["RenderResult"],
        written_in: "`result.json`, which a run writes",
        introduction: "[Commands](commands.md) describes the output folder.",
    },
    Chapter {
        title: "Golden suites",
        main_types: &["Suite"],
        written_in: "the file that `reelwright golden` reads",
        introduction: "[Golden frames](goldens.md) has a whole example.",
    },
];

const RIGS_INTRODUCTION: &str = "\
[Characters](characters.md#rigs) shows how to write a rig. A field that is left out takes its value
from the rig's `base`, and `reelwright library rigs/biped_toon.v1` prints those values.

Lengths are relative, so that one rig fits characters of any size:

- A *head* is the height from chin to crown. *Head space* has its origin in the middle of the head,
  with +X to the character's left, +Y up and +Z ahead, and is measured in heads.
- A *girth* is the geometric mean of a head and the rest of the character's height.
- A *leg* is the height of the hips over straight legs.
- A *place along the trunk* is 0 at the hips and 1 at the base of the neck.";

/// The names of the types in each of [`CHAPTERS`]. A type that is no chapter's main type goes in
/// the first chapter that uses it.
pub fn types_by_chapter(types: &Map<String, Value>) -> Vec<Vec<&str>> {
    let main_types = CHAPTERS.iter().flat_map(|chapter| chapter.main_types);
    let mut placed: BTreeSet<&str> = main_types.copied().collect();

    let mut by_chapter = Vec::new();
    for chapter in CHAPTERS {
        let mut names = Vec::new();
        for name in chapter.main_types {
            add_with_parts(name, types, &mut placed, &mut names);
        }
        by_chapter.push(names);
    }
    by_chapter
}

/// Adds a type to `names`, followed by each type that it uses and that is not yet `placed`.
fn add_with_parts<'a>(
    name: &'a str,
    types: &'a Map<String, Value>,
    placed: &mut BTreeSet<&'a str>,
    names: &mut Vec<&'a str>,
) {
    names.push(name);
    for part in mentioned_types(&types[name]) {
        if placed.insert(part) {
            add_with_parts(part, types, placed, names);
        }
    }
}
