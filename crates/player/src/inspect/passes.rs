//! Describes a scene's pass graph, and the passes of a draw list.

use crate::stages::movers;
use reelwright_compile::SolvedScene;
use reelwright_compile::passes::{Op, Wire};
use reelwright_draw::{Frame, Material, Pass, TargetName};
use reelwright_util::SizePx;
use serde::Serialize;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct InspectedNode {
    id: String,
    kind: &'static str,
    from: Vec<InspectedInput>,
    gives: Wire,
    /// Whether its work is done once for the scene.
    #[serde(rename = "static")]
    is_static: bool,
}

#[derive(Debug, Serialize)]
struct InspectedInput {
    port: Wire,
    node: String,
}

impl InspectedNode {
    pub fn all(solved: &SolvedScene) -> Vec<InspectedNode> {
        let steps = solved.passes;
        let mut nodes = Vec::new();
        // For each step, whether it gives the same value on every frame of the scene.
        let mut are_constant = Vec::new();
        for step in steps {
            let is_constant = match &step.op {
                Op::Set(_) => movers(solved.scene).is_empty(),
                Op::Clock(Some(track)) => track.keys().len() == 1,
                Op::Lightmap(_) | Op::LightInFlight(_) => {
                    step.inputs.iter().all(|input| are_constant[input.source])
                }
                _ => false,
            };
            are_constant.push(is_constant);

            let mut from = Vec::new();
            for input in &step.inputs {
                from.push(InspectedInput {
                    port: input.port,
                    node: steps[input.source].id.clone(),
                });
            }
            nodes.push(InspectedNode {
                id: step.id.clone(),
                kind: step.op.name(),
                from,
                gives: step.op.gives(),
                // A lightmap leaves out whatever moves, so it is baked once in any case.
                is_static: is_constant || matches!(step.op, Op::Lightmap(_)),
            });
        }
        nodes
    }
}

#[derive(Debug, Serialize)]
#[serde(
    tag = "pass",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
pub(super) enum InspectedPass {
    /// A character, drawn offscreen.
    Card {
        target: String,
        size_px: [u32; 2],
    },
    View {
        target: String,
        size_px: [u32; 2],
    },
    #[serde(rename = "survey")]
    DepthNormals {
        target: String,
        size_px: [u32; 2],
    },
    #[serde(rename = "gather")]
    ScreenLight {
        target: String,
    },
    /// Any other flat drawing, such as a transition or the overlays.
    Composite {
        target: String,
    },
    Post {
        target: String,
    },
}

impl InspectedPass {
    pub fn of(pass: &Pass) -> InspectedPass {
        let target = name_of(pass.target());
        let sides_of = |size: SizePx| [size.width, size.height];
        match pass {
            Pass::Art {
                target: TargetName::Card(_),
                art,
            } => InspectedPass::Card {
                target,
                size_px: sides_of(art.size),
            },
            Pass::Art { .. } => InspectedPass::Composite { target },
            Pass::View { view, .. } => InspectedPass::View {
                target,
                size_px: sides_of(view.camera.size),
            },
            Pass::DepthNormals { view, .. } => InspectedPass::DepthNormals {
                target,
                size_px: sides_of(view.camera.size),
            },
            Pass::ScreenLight { .. } => InspectedPass::ScreenLight { target },
            Pass::Post { .. } => InspectedPass::Post { target },
        }
    }
}

fn name_of(target: TargetName) -> String {
    match target {
        TargetName::Stage => "stage".into(),
        TargetName::LeavingStage => "leaving-stage".into(),
        TargetName::Transition => "transition".into(),
        TargetName::ChromaticAberration => "fringes".into(),
        TargetName::FadeIn => "fade-in".into(),
        TargetName::FadeOut => "fade-out".into(),
        TargetName::Overlays => "overlays".into(),
        TargetName::Page => "page".into(),
        TargetName::Card(id) => format!("card-{:016x}", id.0),
        TargetName::DepthNormals(id) => format!("survey-{:016x}", id.0),
        TargetName::BounceSource(id) => format!("lit-{:016x}", id.0),
        TargetName::ScreenLight(id) => format!("gathered-{:016x}", id.0),
    }
}

/// How much a frame draws.
#[derive(Debug, Default, Serialize)]
pub(super) struct DrawCounts {
    /// In all of its views.
    items: usize,
    /// Of those items, apart from their ink.
    faces: usize,
    /// On its cards.
    shapes: usize,
}

impl DrawCounts {
    pub fn of(frame: &Frame) -> DrawCounts {
        let mut counts = DrawCounts::default();
        for pass in &frame.passes {
            match pass {
                Pass::Art {
                    target: TargetName::Card(_),
                    art,
                } => counts.shapes += art.root.leaf_count(),
                Pass::View { view, .. } => {
                    let solids = view
                        .items
                        .iter()
                        .filter(|item| !matches!(item.material, Material::Ink { .. }));
                    counts.items += view.items.len();
                    counts.faces += solids.map(|item| item.mesh.faces().len()).sum::<usize>();
                }
                _ => {}
            }
        }
        counts
    }
}
