//! An Open Job Description template.

use super::{Plan, listed};
use serde::Serialize;

/// The most that a parameter's value or a range may hold.
const LONGEST: usize = 1024;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Template {
    specification_version: &'static str,
    extensions: [&'static str; 1],
    name: &'static str,
    parameter_definitions: Vec<Parameter>,
    steps: Vec<Step>,
}

#[derive(Serialize)]
struct Parameter {
    name: String,
    r#type: &'static str,
    default: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Step {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    dependencies: Option<[Dependency; 1]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parameter_space: Option<Space>,
    #[serde(skip_serializing_if = "Option::is_none")]
    host_requirements: Option<Host>,
    script: Script,
}

/// Declares the template's small records, which have only to be written.
macro_rules! records {
    ($($name:ident { $($field:ident: $type:ty),* })*) => {$(
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct $name { $($field: $type),* }
    )*};
}

records! {
    Dependency { depends_on: String }
    Space { task_parameter_definitions: [Frames; 1] }
    Frames { name: &'static str, r#type: &'static str, range: String, chunks: Chunks }
    Chunks { default_task_count: usize, range_constraint: &'static str }
    Host { amounts: [Amount; 1] }
    Amount { name: &'static str, min: usize }
    Script { actions: Actions }
    Actions { on_run: Action }
    Action { command: String, args: Vec<String> }
}

/// The error says what the format cannot hold.
pub fn openjd(plan: &Plan) -> Result<String, String> {
    let mut parameters = vec![Parameter {
        name: "Reelwright".into(),
        r#type: "STRING",
        default: plan.program.clone(),
    }];
    // An argument is a format string, in which `{{` cannot be escaped. A parameter's value is only ever text.
    let mut script = |arguments: &[String], more: &[&str]| {
        let mut as_text = |argument: &String| {
            if !argument
                .contains(|letter: char| letter == '{' || letter == '}' || letter.is_control())
            {
                return argument.clone();
            }
            let name = format!("Text{}", parameters.len());
            parameters.push(Parameter {
                name: name.clone(),
                r#type: "STRING",
                default: argument.clone(),
            });
            format!("{{{{Param.{name}}}}}")
        };
        let more = more
            .iter()
            .chain(&["--progress", "openjd"])
            .map(|word| word.to_string());
        let args = arguments.iter().map(&mut as_text).chain(more).collect();
        Script {
            actions: Actions {
                on_run: Action {
                    command: "{{Param.Reelwright}}".into(),
                    args,
                },
            },
        }
    };
    let mut steps = Vec::new();
    for (episode, number) in plan.episodes.iter().zip(1..) {
        let (name, range) = (
            format!("Render {number}"),
            listed(&episode.frames).replace('x', ":"),
        );
        if range.len() > LONGEST {
            return Err(format!(
                "the list of episode {number}'s frames is longer than the {LONGEST} characters that a template can hold"
            ));
        }
        let chunks = Chunks {
            default_task_count: plan.chunk_frames.get(),
            range_constraint: "CONTIGUOUS",
        };
        steps.push(Step {
            name: name.clone(),
            dependencies: None,
            parameter_space: Some(Space {
                task_parameter_definitions: [Frames {
                    name: "Frames",
                    r#type: "CHUNK[INT]",
                    range,
                    chunks,
                }],
            }),
            host_requirements: plan.cpus.map(|cpus| Host {
                amounts: [Amount {
                    name: "amount.worker.vcpu",
                    min: cpus.get(),
                }],
            }),
            script: script(&episode.render, &["--frames", "{{Task.Param.Frames}}"]),
        });
        steps.push(Step {
            name: format!("Merge {number}"),
            dependencies: Some([Dependency { depends_on: name }]),
            parameter_space: None,
            host_requirements: None,
            script: script(&episode.merge, &[]),
        });
    }
    let template = Template {
        specification_version: "jobtemplate-2023-09",
        extensions: ["TASK_CHUNKING"],
        name: "Reelwright",
        parameter_definitions: parameters,
        steps,
    };
    Ok(serde_json::to_string_pretty(&template).expect("a template has only text for keys"))
}
