//! One thing that a job can have much of: how much, how to write such a job, and what it may cost.

use anyhow::Result;
use serde_json::Value;
use std::fmt;
use std::path::Path;

/// The name of the job in its folder.
pub const JOB_FILE: &str = "job.json";

/// Takes a count and a folder. It returns the job, and writes into the folder what the job names.
type Generator = Box<dyn Fn(u64, &Path) -> Result<Value>>;

pub struct Case {
    pub name: &'static str,
    pub count: u64,
    /// What `count` counts.
    pub unit: &'static str,
    pub bound: Bound,
    pub target: Target,
    /// The command line, without the job.
    pub arguments: &'static [&'static str],
    generate: Generator,
}

/// What happens past a case's count.
#[derive(Clone, Copy, PartialEq)]
pub enum Bound {
    /// Nothing: the count is not a limit.
    None,
    /// One more is refused at once.
    Limit,
    /// The count is a little under a limit that shows only as the work is done. Twice as many are
    /// refused, but not at once.
    LateLimit,
}

/// What a case may cost at its count, besides what every case may.
#[derive(Clone, Copy)]
pub enum Target {
    None,
    Memory {
        mb: f64,
    },
    TimeAndMemory {
        sec: f64,
        mb: f64,
    },
    /// So many times the time of a tenth of the count.
    Growth(f64),
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Target::None => Ok(()),
            Target::Memory { mb } => write!(f, "{mb} MB"),
            Target::TimeAndMemory { sec, mb } => write!(f, "{sec} s and {mb} MB"),
            Target::Growth(most) => write!(f, "{most} times the time"),
        }
    }
}

impl Case {
    /// A case whose job is one file.
    pub fn new(
        name: &'static str,
        count: u64,
        unit: &'static str,
        generate: impl Fn(u64) -> Value + 'static,
    ) -> Case {
        Case::with_files(name, count, unit, move |count, _| Ok(generate(count)))
    }

    /// A case whose job names other files.
    pub fn with_files(
        name: &'static str,
        count: u64,
        unit: &'static str,
        generate: impl Fn(u64, &Path) -> Result<Value> + 'static,
    ) -> Case {
        Case {
            name,
            count,
            unit,
            bound: Bound::None,
            target: Target::None,
            arguments: &["render", "--frames", "0"],
            generate: Box::new(generate),
        }
    }

    /// Says that the count is a limit.
    pub fn limit(self) -> Case {
        self.bounded(Bound::Limit)
    }

    pub fn bounded(self, bound: Bound) -> Case {
        Case { bound, ..self }
    }

    pub fn within(self, target: Target) -> Case {
        Case { target, ..self }
    }

    pub fn run_as(self, arguments: &'static [&'static str]) -> Case {
        Case { arguments, ..self }
    }

    /// A count that must be refused, if there is one.
    pub fn count_past_limit(&self) -> Option<u64> {
        match self.bound {
            Bound::None => None,
            Bound::Limit => Some(self.count + 1),
            Bound::LateLimit => Some(self.count * 2),
        }
    }

    /// Writes the job, and the files that it names.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let job = (self.generate)(self.count, folder)?;
        Ok(std::fs::write(folder.join(JOB_FILE), job.to_string())?)
    }
}
