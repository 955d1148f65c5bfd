//! Runs the manual's examples, and checks its links.
//!
//! Each page is followed from top to bottom in an empty folder, as a reader would follow it. The
//! words after a code block's language say what the reader is to do with it:
//!
//! - `sh`: run it. Every command must succeed.
//! - `file=NAME`: save it under that name.
//! - `into=FILE#POINTER`: add it to a JSON file, at that JSON Pointer. A value is appended to a
//!   list, and keys are set in an object. The `job.json` beside the file must then have no warning,
//!   or with the word `warns`, no error.

use crate::support::repository;
use crate::work_folder::WorkFolder;
use serde_json::{Value, json};
use std::path::Path;

/// These pages are about the project itself, or are generated, and have no example to follow.
const PAGES_WITHOUT_EXAMPLES: [&str; 4] = ["files", "architecture", "performance", "reference"];

macro_rules! follow_each {
    ($($test:ident: $page:literal,)*) => {
        const PAGES_WITH_EXAMPLES: &[&str] = &[$($page),*];
        $(#[test]
        fn $test() {
            follow($page);
        })*
    };
}

follow_each! {
    acting: "acting",
    actions: "actions",
    characters: "characters",
    commands: "commands",
    directing: "directing",
    effects: "effects",
    farms: "farms",
    first_scene: "first-scene",
    goldens: "goldens",
    interchange: "interchange",
    jobs: "jobs",
    library: "library",
    light: "light",
    movies: "movies",
    output_folder: "output-folder",
    overlays: "overlays",
    scripts: "scripts",
    sets: "sets",
    splats: "splats",
    styles: "styles",
    your_cast: "your-cast",
}

struct CodeBlock<'a> {
    /// The language, and any words after it.
    words: Vec<&'a str>,
    text: &'a str,
}

fn code_blocks(page: &str) -> impl Iterator<Item = CodeBlock<'_>> {
    page.split("\n```").skip(1).step_by(2).map(|block| {
        let (words, text) = block.split_once('\n').unwrap();
        CodeBlock {
            words: words.split(' ').collect(),
            text,
        }
    })
}

fn read_page(name: &str) -> String {
    std::fs::read_to_string(repository().join(format!("docs/{name}.md"))).unwrap()
}

fn follow(name: &str) {
    let page = read_page(name);
    let folder = WorkFolder::with(&json!({}));
    std::fs::remove_file(folder.path("job.json")).unwrap();

    let opening = page.split("\n## ").next().unwrap();
    assert!(
        opening.contains("\n```sh\n"),
        "{name} does not open with something to run"
    );
    for CodeBlock { words, text } in code_blocks(&page) {
        let setting = |key: &str| words.iter().find_map(|word| word.strip_prefix(key));
        if let Some(file) = setting("file=") {
            folder.write(file, text);
        } else if let Some(place) = setting("into=") {
            let (file, pointer) = place.split_once('#').unwrap();
            add_to_json(&folder, file, pointer, text);
            let job = Path::new(file).with_file_name("job.json");
            let strict = if words.contains(&"warns") {
                ""
            } else {
                "--strict"
            };
            run(
                &folder,
                &format!("reelwright validate {} {strict}", job.display()),
                text,
            );
        } else if words == ["sh"] {
            run(&folder, text, text);
        } else {
            assert_ne!(
                words[0], "json",
                "nothing checks this block of {name}:\n{text}"
            );
        }
    }
    check_promised_files(&folder, &page);
}

fn add_to_json(folder: &WorkFolder, file: &str, pointer: &str, text: &str) {
    let mut document: Value = serde_json::from_slice(&folder.read(file)).unwrap();
    match document.pointer_mut(pointer) {
        Some(Value::Array(items)) => items.push(serde_json::from_str(text).unwrap()),
        Some(Value::Object(members)) => {
            members.append(&mut serde_json::from_str(&format!("{{{text}}}")).unwrap());
        }
        other => panic!("`{pointer}` in `{file}` is {other:?}"),
    }
    folder.write(file, document.to_string());
}

fn run(folder: &WorkFolder, script: &str, block_text: &str) {
    let program = Path::new(env!("CARGO_BIN_EXE_reelwright"));
    let mut folders = vec![program.parent().unwrap().to_owned()];
    folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));

    let mut bash = folder.command("bash");
    bash.env("PATH", std::env::join_paths(folders).unwrap());
    let output = bash.args(["-euc", script]).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{block_text}\n{errors}");
}

/// A picture or a movie that the text names with its folder, such as `out/sea.gif`, must have been
/// made.
fn check_promised_files(folder: &WorkFolder, page: &str) {
    let prose: String = page.split("\n```").step_by(2).collect();
    for quoted in prose.split('`').skip(1).step_by(2) {
        let is_output = [".png", ".gif", ".mp4", ".vtt"]
            .iter()
            .any(|ending| quoted.ends_with(ending));
        if is_output && quoted.contains('/') {
            assert!(folder.path(quoted).exists(), "`{quoted}` was not made");
        }
    }
}

#[test]
fn every_page_is_followed_and_is_listed_in_the_readme() {
    let readme = std::fs::read_to_string(repository().join("README.md")).unwrap();
    let mut count = 0;
    for entry in repository().join("docs").read_dir().unwrap() {
        let file_name = entry.unwrap().file_name().into_string().unwrap();
        if let Some(name) = file_name.strip_suffix(".md") {
            assert!(
                PAGES_WITH_EXAMPLES.contains(&name) || PAGES_WITHOUT_EXAMPLES.contains(&name),
                "{name}"
            );
            assert!(readme.contains(&format!("(docs/{file_name})")), "{name}");
            count += 1;
        }
    }
    assert_eq!(
        count,
        PAGES_WITH_EXAMPLES.len() + PAGES_WITHOUT_EXAMPLES.len()
    );
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let headings = page.lines().filter(|line| line.starts_with('#'));
    let anchor_of = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase();
        let kept = words.replace(
            |letter: char| !letter.is_alphanumeric() && !" -_".contains(letter),
            "",
        );
        kept.replace(' ', "-")
    };
    headings.map(anchor_of).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let names = PAGES_WITH_EXAMPLES.iter().chain(&PAGES_WITHOUT_EXAMPLES);
    let mut pages: Vec<_> = names
        .map(|name| repository().join(format!("docs/{name}.md")))
        .collect();
    pages.extend(["README.md", "CHANGELOG.md"].map(|name| repository().join(name)));

    let mut broken = Vec::new();
    for page in pages {
        for after_text in std::fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let link = after_text.split(')').next().unwrap();
            if link.starts_with("https://") {
                continue;
            }
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            let has_anchor = || {
                anchors(&std::fs::read_to_string(&target).unwrap())
                    .iter()
                    .any(|known| known == anchor)
            };
            if !target.exists() || !(anchor.is_empty() || has_anchor()) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
