//! Describes the resolved frame ranges of a scene, its shots and its lines of dialogue.

use reelwright_motion::Scene;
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
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Span {
    id: Option<String>,
    start_frame: u32,
    frames: usize,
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
        Timing {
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
