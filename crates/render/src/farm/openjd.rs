//! Writes a farm's plan as a job template for Open Job Description (OpenJD).
//!
//! Each episode has a step whose tasks are chunks of frames, and a merge that waits for it.

use super::openjd_template::{
    Action, Actions, Amount, Cancelation, Chunks, Dependency, HostRequirements, JobParameter,
    ParameterSpace, Script, Step, TaskParameter, TaskValues, Template,
};
use super::plan::{Episode, Plan, frame_list};

/// The specification's limit on the length of a task's value.
const MAX_VALUE_CHARS: usize = 1024;
/// The specification's limit on how many values a step may list.
const MAX_STEP_VALUES: usize = 1024;

/// The time between SIGTERM and SIGKILL for a task that is cancelled. A run ends within a second.
const NOTIFY_PERIOD_SEC: u32 = 10;

/// The job parameters that stand for braces in arguments.
const BRACE_PARAMETERS: [(char, &str); 2] = [('{', "OpenBrace"), ('}', "CloseBrace")];

/// Why a plan cannot be written as a template.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TemplateError {
    /// A chunk of the episode with this number, counted from 1, has too many gaps.
    #[error(
        "the list of frames in a chunk of episode {0} is longer than the {MAX_VALUE_CHARS} \
         characters that a template can hold"
    )]
    TooManyRanges(usize),
    /// The specification allows no control character in a command or its arguments.
    #[error("{0:?} has a control character, which a template cannot hold")]
    ControlCharacter(String),
}

impl TemplateError {
    /// What the user can do about it.
    pub fn help(&self) -> &'static str {
        match self {
            TemplateError::TooManyRanges(_) => "lower `--chunk`",
            TemplateError::ControlCharacter(_) => "rename it",
        }
    }
}

/// The template, as JSON.
pub fn openjd(plan: &Plan) -> Result<String, TemplateError> {
    ensure_no_control(&plan.program)?;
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
        let chunk_arguments = ["--frames", "{{Task.Param.Frames}}"];
        let mut dependencies = Vec::new();
        for (part, values) in (1..).zip(self.frames_by_step(number, episode)?) {
            let name = match part {
                1 => format!("Render {number}"),
                _ => format!("Render {number}, part {part}"),
            };
            dependencies.push(Dependency {
                depends_on: name.clone(),
            });

            let frames = TaskParameter {
                name: "Frames",
                values,
            };
            let render = Step {
                name,
                dependencies: Vec::new(),
                parameter_space: Some(ParameterSpace {
                    task_parameter_definitions: [frames],
                }),
                host_requirements: self.host_requirements(episode),
                script: self.script(&episode.render_arguments, &chunk_arguments)?,
            };
            self.steps.push(render);
        }

        let merge = Step {
            name: format!("Merge {number}"),
            dependencies,
            parameter_space: None,
            host_requirements: None,
            script: self.script(&episode.merge_arguments, &[])?,
        };
        self.steps.push(merge);
        Ok(())
    }

    /// The frames of each step that renders an episode.
    ///
    /// The scheduler can cut up frames with no gaps itself, and writes a chunk as `--frames` reads
    /// it. With gaps, it would either end a chunk at each gap or write a stride as `0-22:2`, which
    /// `--frames` refuses. So then the chunks are listed, in as many steps as that takes.
    fn frames_by_step(
        &self,
        number: usize,
        episode: &Episode,
    ) -> Result<Vec<TaskValues>, TemplateError> {
        let has_gaps = episode.frames.windows(2).any(|pair| pair[0] + 1 != pair[1]);
        if !has_gaps {
            return Ok(vec![TaskValues::Chunked {
                range: frame_list(&episode.frames),
                chunks: Chunks {
                    default_task_count: self.plan.chunk_frames.get(),
                    range_constraint: "CONTIGUOUS",
                },
            }]);
        }

        let chunks = self.plan.chunks_of(episode);
        if chunks.iter().any(|chunk| chunk.len() > MAX_VALUE_CHARS) {
            return Err(TemplateError::TooManyRanges(number));
        }
        let listing = |step: &[String]| TaskValues::Texts { range: step.into() };
        Ok(chunks.chunks(MAX_STEP_VALUES).map(listing).collect())
    }

    fn host_requirements(&self, episode: &Episode) -> Option<HostRequirements> {
        let mut amounts = Vec::new();
        if let Some(cpus) = self.plan.cpus {
            amounts.push(Amount {
                name: "amount.worker.vcpu",
                min: cpus.get(),
            });
        }
        if episode.needs_gpu {
            amounts.push(Amount {
                name: "amount.worker.gpu",
                min: 1,
            });
        }
        (!amounts.is_empty()).then_some(HostRequirements { amounts })
    }

    /// Runs the program with `literal` arguments, and then with `templated` ones, in which the
    /// scheduler fills in each `{{...}}`.
    fn script(&mut self, literal: &[String], templated: &[&str]) -> Result<Script, TemplateError> {
        let mut args = Vec::new();
        for argument in literal {
            ensure_no_control(argument)?;
            args.push(self.escape(argument));
        }
        for argument in templated.iter().chain(&["--progress", "openjd"]) {
            args.push(argument.to_string());
        }

        let on_run = Action {
            command: "{{Param.Reelwright}}".into(),
            args,
            // By default a task is killed outright, before it can write its result.
            cancelation: Cancelation {
                mode: "NOTIFY_THEN_TERMINATE",
                notify_period_in_seconds: NOTIFY_PERIOD_SEC,
            },
        };
        Ok(Script {
            actions: Actions { on_run },
        })
    }

    /// An argument is a format string, which has no way to escape `{{`. A parameter's value is only
    /// ever text, so each brace is put in by a job parameter. Whole arguments cannot be passed that
    /// way, since a template may have only 50 parameters.
    fn escape(&mut self, argument: &str) -> String {
        let mut escaped = String::new();
        for letter in argument.chars() {
            let Some((_, name)) = BRACE_PARAMETERS.iter().find(|(brace, _)| *brace == letter)
            else {
                escaped.push(letter);
                continue;
            };
            escaped += &format!("{{{{Param.{name}}}}}");
            if self.parameters.iter().all(|defined| defined.name != *name) {
                self.parameters
                    .push(text_parameter(name, &letter.to_string()));
            }
        }
        escaped
    }
}

fn ensure_no_control(text: &str) -> Result<(), TemplateError> {
    if text.contains(char::is_control) {
        return Err(TemplateError::ControlCharacter(text.into()));
    }
    Ok(())
}

fn text_parameter(name: &str, value: &str) -> JobParameter {
    JobParameter {
        name: name.into(),
        r#type: "STRING",
        default: value.into(),
    }
}
