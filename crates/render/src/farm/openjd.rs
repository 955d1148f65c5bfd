//! Writes a farm's plan as a job template for Open Job Description (OpenJD).
//!
//! Each episode has two steps: one whose tasks are chunks of frames, and a merge that waits for it.

use super::openjd_template::{
    Action, Actions, Amount, ChunkedParameter, Chunks, Dependency, HostRequirements, JobParameter,
    ParameterSpace, Script, Step, Template,
};
use super::plan::{Episode, Plan, frame_list};

/// The specification's limit on the length of a range expression.
const MAX_RANGE_CHARS: usize = 1024;

/// Why a plan cannot be written as a template.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TemplateError {
    /// The frames of the episode with this number, counted from 1, have too many gaps.
    #[error(
        "the list of episode {0}'s frames is longer than the {MAX_RANGE_CHARS} characters that a \
         template can hold"
    )]
    TooManyRanges(usize),
}

/// The template, as JSON.
pub fn openjd(plan: &Plan) -> Result<String, TemplateError> {
    let mut builder = Builder {
        plan,
        parameters: vec![text_parameter("Reelwright", &plan.program)],
        steps: Vec::new(),
    };
    for (number, episode) in (1..).zip(&plan.episodes) {
        builder.add_episode(number, episode)?;
    }

    let template = Template {
        specification_version: "jobtemplate-2023-09",
        extensions: ["TASK_CHUNKING"],
        name: "Reelwright",
        parameter_definitions: builder.parameters,
        steps: builder.steps,
    };
    Ok(serde_json::to_string_pretty(&template).expect("its keys are all text"))
}

struct Builder<'a> {
    plan: &'a Plan,
    parameters: Vec<JobParameter>,
    steps: Vec<Step>,
}

impl Builder<'_> {
    fn add_episode(&mut self, number: usize, episode: &Episode) -> Result<(), TemplateError> {
        // OpenJD writes a stride as `0-46:2` where Reelwright writes `0-46x2`.
        let range = frame_list(&episode.frames).replace('x', ":");
        if range.len() > MAX_RANGE_CHARS {
            return Err(TemplateError::TooManyRanges(number));
        }

        let chunk_arguments = ["--frames", "{{Task.Param.Frames}}"];
        let render = Step {
            name: format!("Render {number}"),
            dependencies: Vec::new(),
            parameter_space: Some(self.chunks_of(range)),
            host_requirements: self.host_requirements(),
            script: self.script(&episode.render_arguments, &chunk_arguments),
        };
        let merge = Step {
            name: format!("Merge {number}"),
            dependencies: vec![Dependency {
                depends_on: render.name.clone(),
            }],
            parameter_space: None,
            host_requirements: None,
            script: self.script(&episode.merge_arguments, &[]),
        };
        self.steps.extend([render, merge]);
        Ok(())
    }

    fn chunks_of(&self, range: String) -> ParameterSpace {
        let frames = ChunkedParameter {
            name: "Frames",
            r#type: "CHUNK[INT]",
            range,
            // A chunk with no gaps is written `10-19`, which `--frames` reads as it is.
            chunks: Chunks {
                default_task_count: self.plan.chunk_frames.get(),
                range_constraint: "CONTIGUOUS",
            },
        };
        ParameterSpace {
            task_parameter_definitions: [frames],
        }
    }

    fn host_requirements(&self) -> Option<HostRequirements> {
        let cpus = Amount {
            name: "amount.worker.vcpu",
            min: self.plan.cpus?.get(),
        };
        Some(HostRequirements { amounts: [cpus] })
    }

    /// Runs the program with `literal` arguments, and then with `templated` ones, in which the
    /// scheduler fills in each `{{...}}`.
    fn script(&mut self, literal: &[String], templated: &[&str]) -> Script {
        let mut args = Vec::new();
        for argument in literal {
            args.push(self.escape(argument));
        }
        for argument in templated.iter().chain(&["--progress", "openjd"]) {
            args.push(argument.to_string());
        }

        let command = "{{Param.Reelwright}}".into();
        let on_run = Action { command, args };
        Script {
            actions: Actions { on_run },
        }
    }

    /// An argument is a format string, which has no way to escape `{{` and may not hold control
    /// characters. A parameter's value is only ever text, so such an argument is moved into a job
    /// parameter.
    fn escape(&mut self, argument: &str) -> String {
        let is_special = |letter: char| letter == '{' || letter == '}' || letter.is_control();
        if !argument.contains(is_special) {
            return argument.into();
        }
        let name = format!("Text{}", self.parameters.len());
        self.parameters.push(text_parameter(&name, argument));
        format!("{{{{Param.{name}}}}}")
    }
}

fn text_parameter(name: &str, value: &str) -> JobParameter {
    JobParameter {
        name: name.into(),
        r#type: "STRING",
        default: value.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::num::NonZeroUsize;

    #[test]
    fn strides_are_translated_and_braces_are_moved_into_a_parameter() {
        let plan = Plan {
            program: "/bin/reelwright".into(),
            episodes: vec![Episode {
                frames: vec![0, 2, 4, 6],
                render_arguments: vec!["{{odd}}.json".into()],
                merge_arguments: Vec::new(),
            }],
            chunk_frames: NonZeroUsize::MIN,
            cpus: None,
        };
        let template: serde_json::Value = serde_json::from_str(&openjd(&plan).unwrap()).unwrap();
        let at = |pointer| template.pointer(pointer).unwrap();

        let range = "/steps/0/parameterSpace/taskParameterDefinitions/0/range";
        assert_eq!(at(range), "0-6:2");
        assert_eq!(
            at("/steps/0/script/actions/onRun/args/0"),
            "{{Param.Text1}}"
        );
        assert_eq!(at("/parameterDefinitions/1/default"), "{{odd}}.json");
    }
}
