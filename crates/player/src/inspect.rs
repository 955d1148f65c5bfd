//! What a frame is made of, for `reelwright inspect`.

use crate::Player;
use crate::camera::CameraState;
use crate::scene::Playing;
use glam::Vec3;
use reelwright_character::{ActorState, Metrics};
use reelwright_draw::{Frame, Material, Pass, TargetName};
use reelwright_spec::Diagnostic;
use serde::Serialize;
use std::ops::Range;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    frame: u32,
    scene: String,
    shot: String,
    /// The frames that the scene, its shots and its lines came to.
    timing: Timing,
    camera: CameraState,
    actors: Vec<InspectedActor>,
    /// Those that a track, a script or a lifetime changes.
    elements: Vec<InspectedElement>,
    /// The overlay layers that are alive, from the bottom up.
    layers: Vec<reelwright_overlay::Resolved>,
    /// The scene's nodes, in the order in which they are run.
    graph: Vec<crate::graph::Planned>,
    /// The passes that they, the transition, post and the overlays come to.
    plan: Vec<Step>,
    draw: Counts,
    /// Frames with the same digest have the same pixels.
    digest: String,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct InspectedActor {
    id: String,
    #[serde(flatten)]
    state: ActorState,
    eye_m: Vec3,
    metrics: Heights,
    /// The middle of the left palm and of the right.
    hands_m: [Vec3; 2],
    /// `[x, y, width, height]` in pixels, which may run off the frame; none when the actor is not drawn.
    screen_bounds: Option<[f32; 4]>,
}

/// In the world.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct InspectedElement {
    id: String,
    position_m: Vec3,
    /// The ways in which its own +Z and +Y point.
    front: Vec3,
    up: Vec3,
    visible: bool,
}

/// From the floor under the hips.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Heights {
    hip_height_m: f32,
    top_m: f32,
    eye_line_m: f32,
}

#[derive(Debug, Serialize)]
#[serde(
    tag = "pass",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
enum Step {
    Card { target: String, size_px: [u32; 2] },
    View { target: String, size_px: [u32; 2] },
    Survey { target: String, size_px: [u32; 2] },
    Gather { target: String },
    Composite { target: String },
    Post { target: String },
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Timing {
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

impl Timing {
    fn of(playing: &Playing) -> Timing {
        let span = |id: Option<&String>, frames: Range<u32>| Span {
            id: id.cloned(),
            start_frame: frames.start,
            frames: frames.len(),
        };
        let (scene, lines) = (
            playing.scene,
            playing.scene.actors.iter().flat_map(|actor| &actor.speech),
        );
        let mut lines: Vec<_> = lines
            .map(|line| {
                span(
                    line.id.as_ref(),
                    line.start_frame..line.start_frame + line.frames,
                )
            })
            .collect();
        lines.sort_by_key(|line| line.start_frame);
        Timing {
            duration_frames: playing.player.documents().timeline.duration_frames,
            scene: span(Some(&scene.id), scene.start_frame..playing.plan.end_frame),
            shots: scene
                .shots
                .iter()
                .map(|shot| span(Some(&shot.id), playing.frames_of_shot(shot)))
                .collect(),
            lines,
        }
    }
}

#[derive(Debug, Default, Serialize)]
struct Counts {
    items: usize,
    faces: usize,
    shapes: usize,
}

impl Player {
    pub fn inspect(&self, frame: u32) -> Result<Inspection, Box<Diagnostic>> {
        let playing = self.scene_at(frame);
        let composed = self.film(frame, &Default::default())?;
        let list = Frame {
            passes: composed.passes,
        };
        let mut draw = Counts::default();
        let name = |target: &TargetName| match target {
            TargetName::Stage => "stage".to_string(),
            TargetName::LeavingStage => "leaving-stage".into(),
            TargetName::Transition => "transition".into(),
            TargetName::Fringes => "fringes".into(),
            TargetName::FadeIn => "fade-in".into(),
            TargetName::FadeOut => "fade-out".into(),
            TargetName::Overlays => "overlays".into(),
            TargetName::Page => "page".into(),
            TargetName::Card(id) => format!("card-{:016x}", id.0),
            TargetName::Survey(id) => format!("survey-{:016x}", id.0),
            TargetName::Lit(id) => format!("lit-{:016x}", id.0),
            TargetName::Gathered(id) => format!("gathered-{:016x}", id.0),
        };
        let step = |pass: &Pass| match pass {
            Pass::Art {
                target: target @ TargetName::Card(_),
                art,
            } => {
                draw.shapes += art.root.leaf_count();
                Step::Card {
                    target: name(target),
                    size_px: [art.size.width, art.size.height],
                }
            }
            Pass::Art { target, .. } => Step::Composite {
                target: name(target),
            },
            Pass::View { target, view } => {
                let solids = view
                    .items
                    .iter()
                    .filter(|item| !matches!(item.material, Material::Ink { .. }));
                draw.items += view.items.len();
                draw.faces += solids.map(|item| item.mesh.faces().len()).sum::<usize>();
                Step::View {
                    target: name(target),
                    size_px: [view.camera.size.width, view.camera.size.height],
                }
            }
            Pass::Survey { target, view } => Step::Survey {
                target: name(target),
                size_px: [view.camera.size.width, view.camera.size.height],
            },
            Pass::Gather { target, .. } => Step::Gather {
                target: name(target),
            },
            Pass::Post { target, .. } => Step::Post {
                target: name(target),
            },
        };
        let plan = list.passes.iter().map(step).collect();
        let actors = playing
            .scene
            .actors
            .iter()
            .zip(composed.actors)
            .zip(composed.bounds_px)
            .map(|((actor, (state, pose)), bounds_px)| {
                let world_of =
                    |point_m: Vec3| state.world_from_character().transform_point3(point_m);
                let Metrics {
                    hip_height_m,
                    top_m,
                    eye_m,
                } = Metrics::of(&pose);
                InspectedActor {
                    id: actor.id.clone(),
                    eye_m: world_of(eye_m),
                    metrics: Heights {
                        hip_height_m,
                        top_m,
                        eye_line_m: eye_m.y,
                    },
                    hands_m: pose.arms.map(|arm| world_of(arm.palm_m)),
                    screen_bounds: bounds_px.map(|(least, most)| {
                        [least.x, least.y, most.x - least.x, most.y - least.y]
                    }),
                    state,
                }
            });
        let moves = playing.living(frame).moves()?;
        let (ids, placing): (Vec<_>, _) = (
            moves.keys().cloned().collect(),
            self.placed(&playing.set.id, moves),
        );
        let element = |id: String| {
            let (placed, turned) = (
                placing.element(&id)?,
                placing.element(&id)?.world_from_element.matrix3,
            );
            let (position_m, front, up) = (
                placed.world_from_element.translation.into(),
                turned.z_axis.into(),
                turned.y_axis.into(),
            );
            Some(InspectedElement {
                id,
                position_m,
                front,
                up,
                visible: !placed.hidden,
            })
        };
        Ok(Inspection {
            frame,
            elements: ids.into_iter().filter_map(element).collect(),
            scene: playing.scene.id.clone(),
            shot: playing.shot_at(frame).id.clone(),
            timing: Timing::of(&playing),
            camera: playing.camera_state(frame),
            actors: actors.collect(),
            layers: self.overlays.layers(frame),
            graph: playing.plan.graph.planned(),
            plan,
            draw,
            digest: list.digest().to_string(),
        })
    }
}
