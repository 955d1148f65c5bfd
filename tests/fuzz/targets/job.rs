//! Reads a text as a job, as a suite, or as each of the values that a job writes as a string.
//!
//! The text is the file `show/job.json`, in memory, beside the documents that `init` writes.

use crate::json_mutation;
use crate::target::{Target, texts};
use reelwright_spec::cue::Cue;
use reelwright_spec::files::{JobFiles, Memory};
use reelwright_spec::load::{self, JobInput};
use reelwright_spec::pattern::FilePattern;
use reelwright_spec::svg::Profile;
use reelwright_spec::{FrameList, MovieName, Report, limits, value};
use std::path::Path;

pub(super) const TARGET: Target = Target {
    name: "job",
    run,
    seeds,
    keywords: r#"true false null [] {} /* */ // \u0000 \ud83c \n "library: "job.json" ../ ~1
        "schemaVersion": "1.1" "frames": "variants": "extends": .start .end #### %04d prop:"#,
    mutation: Some(json_mutation::mutate),
};

const ROOT: &str = "show";
const FILE: &str = "show/job.json";

fn run(input: &[u8]) -> bool {
    let mut memory = Memory::default();
    for name in reelwright_library::names("starter") {
        memory.insert(format!("{ROOT}/{name}.json"), library_text("starter", name));
    }
    memory.insert(FILE, input);

    // The loaders are slow, so each gets only what is likely to be meant for it.
    let text = String::from_utf8_lossy(input);
    if text.contains("\"jobs\"") {
        is_suite(&memory)
    } else if text.contains(['{', '"']) {
        is_job(&memory)
    } else {
        is_string_value(&text)
    }
}

fn is_job(memory: &Memory) -> bool {
    let mut files = JobFiles::within(memory, Some(Path::new(ROOT))).unwrap();
    let mut report = Report::default();
    load::job(JobInput::File(Path::new(FILE)), &mut files, &mut report);
    report.problems().render(false);
    !report.has_errors()
}

fn is_suite(memory: &Memory) -> bool {
    let suite = load::suite_from(memory, Path::new(FILE), Some(Path::new(ROOT)));
    suite.map_err(|problems| problems.render(false)).is_ok()
}

fn is_string_value(text: &str) -> bool {
    let last_frame = text.parse::<FrameList>().map(|frames| frames.last());
    let file_name = text
        .parse::<FilePattern>()
        .map(|pattern| pattern.name(limits::MAX_FRAME));
    let movie_files = text.parse::<MovieName>().map(|movie| movie.files("part"));
    let outcomes = [
        last_frame.is_ok(),
        file_name.is_ok(),
        movie_files.is_ok(),
        text.parse::<Cue>().is_ok(),
        text.parse::<Profile>().is_ok(),
        text.parse::<value::Color>().is_ok(),
        text.parse::<value::Easing>().is_ok(),
        text.parse::<value::Facing>().is_ok(),
        text.parse::<value::Fps>().is_ok(),
        text.parse::<value::Piece>().is_ok(),
        text.parse::<value::Reference>().is_ok(),
        text.parse::<value::Size>().is_ok(),
        text.parse::<value::Target>().is_ok(),
    ];
    outcomes.contains(&true)
}

fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = texts(&[
        "0-90x3,100",
        "frame_####.png",
        "frame_%04d.png",
        "episode.mp4",
        "hello.end+6",
        "M0 0 H4 V1 l1 1 C1 2 3 4 5 6 s1 1 2 0 Q1 2 3 4 t1 1 A2 3 30 1 0 1 1 Z",
        "#80c0ff80",
        "30000/1001",
        "1280x720",
        "prop:mug",
        "[0.4, 0, 0.6, 1]",
        r#"{"goldens": "g", "size": "64x36",
            "jobs": [{"job": "garden.json", "name": "a", "frames": "1-3", "stills": {"b": 7}}]}"#,
        library_text("starter", "job"),
    ]);

    for entry in reelwright_library::entries() {
        let (shelf, name) = entry.split_once('/').unwrap();
        let text = library_text(shelf, name);
        let job = match shelf {
            "starter" => continue,
            "shows" | "puppet_starter" => text.into(),
            "styles" => format!(r#"{{"documents": {{"style": {text}}}}}"#),
            _ => format!(r#"{{"documents": {{"{shelf}": [{text}]}}}}"#),
        };
        seeds.push(job.into_bytes());
    }

    let golden_jobs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../goldens/jobs");
    for entry in golden_jobs.read_dir().unwrap() {
        let file = entry.unwrap().path();
        if file
            .extension()
            .is_some_and(|extension| extension == "json")
        {
            seeds.push(std::fs::read(file).unwrap());
        }
    }
    seeds
}

fn library_text(shelf: &str, name: &str) -> &'static str {
    reelwright_library::text(shelf, name).unwrap()
}
