//! Loads a job's text.

use crate::json_mutation;
use crate::target::{Target, in_repository};
use reelwright_spec::Report;
use reelwright_spec::files::{JobFiles, Memory};
use reelwright_spec::load::{self, JobInput};
use std::path::Path;

pub(super) const TARGET: Target = Target {
    name: "job",
    run,
    seeds,
    keywords: "",
    mutation: Some(json_mutation::mutate),
};

fn run(input: &[u8]) -> bool {
    let mut memory = Memory::default();
    memory.insert("job.json", input);
    let mut report = Report::default();
    let input = JobInput::File(Path::new("job.json"));
    load::job(input, &mut JobFiles::new(&memory), &mut report);
    report.problems().render(false);
    !report.has_errors()
}

fn seeds() -> Vec<Vec<u8>> {
    vec![std::fs::read(in_repository("goldens/jobs/pieces.json")).unwrap()]
}
