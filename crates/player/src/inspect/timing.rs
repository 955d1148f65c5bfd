//! Describes the resolved frame ranges of a scene, its shots, its lines and its actions.

use reelwright_motion::Scene;
use reelwright_spec::doc::Verb;
use serde::Serialize;
use std::ops::Range;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Timing {
    /// Of the whole episode.
    duration_frames: u32,
    scene: Span,
    shots: Vec<Span>,
    lines: Vec<Span>,
    actions: Vec<ActionSpan>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Span {
    id: Option<String>,
    start_frame: u32,
    frames: usize,
}

#[derive(Debug, Serialize)]
struct ActionSpan {
    #[serde(flatten)]
    span: Span,
    actor: String,
    #[serde(rename = "do")]
    verb: Verb,
}

impl Span {
    fn new(id: Option<&String>, frames: &Range<u32>) -> Span {
        Span {
            id: id.cloned(),
            start_frame: frames.start,
            frames: frames.len(),
        }
    }
}

impl Timing {
    pub fn of(scene: &Scene, duration_frames: u32) -> Timing {
        let lines = scene.actors.iter().flat_map(|actor| &actor.lines);
        let mut lines: Vec<_> = lines
            .map(|line| Span::new(line.id.as_ref(), &line.frames))
            .collect();
        lines.sort_by_key(|line| line.start_frame);
        let mut actions = Vec::new();
        for actor in &scene.actors {
            actions.extend(actor.actions.iter().map(|action| ActionSpan {
                span: Span::new(action.id.as_ref(), &action.frames),
                actor: actor.id.clone(),
                verb: action.verb,
            }));
        }
        actions.sort_by_key(|action| action.span.start_frame);
        Timing {
            actions,
            duration_frames,
            scene: Span::new(Some(&scene.id), &scene.frames),
            shots: scene
                .shots
                .iter()
                .map(|shot| Span::new(Some(&shot.id), &shot.frames))
                .collect(),
            lines,
        }
    }
}
