//! The part of Open Job Description's job template that Reelwright writes, as types to serialise.
//!
//! They follow the specification `jobtemplate-2023-09` and its extension `TASK_CHUNKING`. A job is
//! a list of *steps*, and a step runs its script once for each *task* in its parameter space.

use serde::Serialize;

/// The root of the document.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Template {
    pub specification_version: &'static str,
    pub extensions: [&'static str; 1],
    pub name: &'static str,
    pub parameter_definitions: Vec<JobParameter>,
    pub steps: Vec<Step>,
}

/// A value that whoever submits the job may change. Scripts refer to it as `{{Param.NAME}}`.
#[derive(Serialize)]
pub struct JobParameter {
    pub name: String,
    pub r#type: &'static str,
    pub default: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub name: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dependencies: Vec<Dependency>,
    /// With `None`, the step has a single task.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parameter_space: Option<ParameterSpace>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host_requirements: Option<HostRequirements>,
    pub script: Script,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Dependency {
    /// The name of a step that must finish first.
    pub depends_on: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ParameterSpace {
    pub task_parameter_definitions: [ChunkedParameter; 1],
}

/// Whole numbers that the scheduler hands out several at a time, as `{{Task.Param.NAME}}`.
#[derive(Serialize)]
pub struct ChunkedParameter {
    pub name: &'static str,
    pub r#type: &'static str,
    /// Such as `0-47` or `0-46:2,99`.
    pub range: String,
    pub chunks: Chunks,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Chunks {
    pub default_task_count: usize,
    pub range_constraint: &'static str,
}

#[derive(Serialize)]
pub struct HostRequirements {
    pub amounts: [Amount; 1],
}

/// The minimum amount of some resource, such as CPUs, that a worker must have.
#[derive(Serialize)]
pub struct Amount {
    pub name: &'static str,
    pub min: usize,
}

#[derive(Serialize)]
pub struct Script {
    pub actions: Actions,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Actions {
    pub on_run: Action,
}

/// A command, which is run without a shell.
#[derive(Serialize)]
pub struct Action {
    pub command: String,
    pub args: Vec<String>,
}
