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
    pub task_parameter_definitions: [TaskParameter; 1],
}

/// The values that the scheduler hands out to a step's tasks, as `{{Task.Param.NAME}}`.
#[derive(Serialize)]
pub struct TaskParameter {
    pub name: &'static str,
    #[serde(flatten)]
    pub values: TaskValues,
}

#[derive(Serialize)]
#[serde(tag = "type")]
pub enum TaskValues {
    /// A range of whole numbers, such as `0-47`, of which each task gets several.
    #[serde(rename = "CHUNK[INT]")]
    Chunked { range: String, chunks: Chunks },
    /// One text for each task.
    #[serde(rename = "STRING")]
    Texts { range: Vec<String> },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Chunks {
    pub default_task_count: usize,
    pub range_constraint: &'static str,
}

#[derive(Serialize)]
pub struct HostRequirements {
    pub amounts: Vec<Amount>,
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
    pub cancelation: Cancelation,
}

/// How a command is ended if its task is cancelled.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cancelation {
    pub mode: &'static str,
    pub notify_period_in_seconds: u32,
}
