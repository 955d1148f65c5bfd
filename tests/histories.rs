//! Plays random histories of one output folder, and holds it to three promises: no file is lost, no
//! stale file verifies, and a last render leaves what a render into an empty folder would.
#![cfg(unix)]

use crate::folder_jobs::*;
use crate::support::seeded;
use crate::work_folder::{WorkFolder, wait_until};
use proptest::prelude::*;
use proptest::sample::select;
use std::collections::BTreeMap;
use std::sync::Mutex;

const DRAFT: &str = " --size 32x18";
/// The frames of a part. Every cut has more.
const PART: &str = " --frames 0-1";
const USERS_TEXT: &[u8] = b"the user's own";

#[derive(Clone, Debug)]
enum Step {
    /// Renders the job with these flags.
    Render(&'static str),
    Draft {
        force: bool,
    },
    /// Starts a render, and kills it once this many lines have been added to the journals.
    Kill(usize),
    Merge,
    Recolor(&'static str),
    SetLength(u32),
    SetLine(bool),
    RenameFrames(&'static str),
    SecondJob,
    /// Puts a file of the user's in the folder, under a name that the record does not have.
    UsersFile(&'static str),
}

fn step() -> impl Strategy<Value = Step> {
    let flags = [
        "",
        " --no-movie",
        " --no-png",
        PART,
        " --frames 2 --no-movie",
    ];
    let users_names = [
        "notes.txt",
        "frame_4.png",
        "frame_9.png",
        "ep.vtt",
        "ep.apng",
    ];
    prop_oneof![
        6 => select(flags.to_vec()).prop_map(Step::Render),
        2 => any::<bool>().prop_map(|force| Step::Draft { force }),
        2 => (1..6usize).prop_map(Step::Kill),
        2 => Just(Step::Merge),
        2 => select(vec![FIRST_CUT.color, RED_CUT.color]).prop_map(Step::Recolor),
        2 => select(vec![3, 5]).prop_map(Step::SetLength),
        1 => any::<bool>().prop_map(Step::SetLine),
        1 => select(vec![FIRST_CUT.pattern, "new_#.png"]).prop_map(Step::RenameFrames),
        1 => Just(Step::SecondJob),
        1 => select(users_names.to_vec()).prop_map(Step::UsersFile),
    ]
}

/// What a cut's render makes in an empty folder. Many histories ask for the same.
fn clean_files(cut: &Cut, flags: &str) -> Files {
    static KNOWN: Mutex<BTreeMap<(Cut, String), Files>> = Mutex::new(BTreeMap::new());

    let mut known = KNOWN.lock().unwrap();
    let files = known.entry((cut.clone(), flags.into())).or_insert_with(|| {
        let folder = WorkFolder::with(&cut.job());
        folder.result(&format!("render job.json{flags}"));
        files_in(&folder, "out")
    });
    files.clone()
}

/// The files of a cut at one size: those of the whole, and the movie of the part.
fn rightful_files(cut: &Cut, size_flag: &str) -> Files {
    let mut files = clean_files(cut, size_flag);
    files.extend(clean_files(cut, &format!("{size_flag}{PART}")));
    files
}

struct History {
    folder: WorkFolder,
    cut: Cut,
    /// The cut of the last run that ended well.
    rendered_cut: Cut,
    users_names: Vec<&'static str>,
    /// Every name that a run has used.
    used_names: Vec<String>,
}

impl History {
    fn play(&mut self, step: &Step) {
        let before = files_in(&self.folder, "out");
        let status = self.act(step, &before);
        self.cut.save_as(&self.folder, "job.json");
        let after = files_in(&self.folder, "out");

        if status == Some(2) {
            assert!(after == before, "a refused command changed the folder");
        }
        if matches!(step, Step::Draft { force: true }) {
            self.users_names.retain(|name| after[*name] == USERS_TEXT);
        } else {
            self.assert_nothing_is_lost(&before, &after);
        }
        self.used_names.extend(after.keys().cloned());

        if status == Some(0) {
            self.rendered_cut = self.cut.clone();
        }
        if status.is_some() && self.folder.run("verify out").status == 0 {
            self.assert_nothing_is_stale(&after);
        }
    }

    /// Returns the exit status of the step's command, if it has one.
    fn act(&mut self, step: &Step, files: &Files) -> Option<i32> {
        match *step {
            Step::Render(flags) => return Some(self.run(&format!("render job.json{flags}"))),
            Step::Draft { force } => {
                let force = if force { " --force" } else { "" };
                return Some(self.run(&format!("render job.json{DRAFT}{force}")));
            }
            Step::Kill(lines) => return Some(self.kill_after(lines)),
            Step::Merge => return Some(self.run("merge job.json")),
            Step::Recolor(color) => self.cut.color = color,
            Step::SetLength(frames) => self.cut.frames = frames,
            Step::SetLine(has_line) => self.cut.has_line = has_line,
            Step::RenameFrames(pattern) => self.cut.pattern = pattern,
            Step::SecondJob if files.len() > self.users_names.len() => {
                assert_kept_from(&self.folder, "render second.json");
            }
            Step::UsersFile(name) if !self.used_names.iter().any(|used| used == name) => {
                self.folder.write(&format!("out/{name}"), USERS_TEXT);
                self.users_names.push(name);
            }
            Step::SecondJob | Step::UsersFile(_) => {}
        }
        None
    }

    fn run(&self, arguments: &str) -> i32 {
        let run = self.folder.run(arguments);
        assert!((0..=2).contains(&run.status), "{arguments}: {}", run.err);
        if run.status == 2 && arguments.starts_with("render") {
            let is_users = |name: &&str| run.err.contains(name);
            let has_cause = arguments.contains(DRAFT) || self.users_names.iter().any(is_users);
            assert!(has_cause, "{arguments}: {}", run.err);
        }
        run.status
    }

    fn kill_after(&mut self, lines: usize) -> i32 {
        let journal_lines = || {
            let names = self.folder.files("out/.reelwright");
            let journals = names.iter().filter(|name| name.ends_with(".jsonl"));
            let paths = journals.map(|name| self.folder.path("out/.reelwright").join(name));
            let texts = paths.flat_map(std::fs::read_to_string);
            texts.map(|text| text.lines().count()).sum::<usize>()
        };
        let target = journal_lines() + lines;
        let mut run = self.folder.start("render job.json --threads 1");
        wait_until("the run", || {
            journal_lines() >= target || run.try_wait().unwrap().is_some()
        });
        run.kill().unwrap();

        // The run may have claimed any of its names, and may have got as far as its result.
        self.used_names
            .extend(clean_files(&self.cut, "").into_keys());
        let status = run.wait().unwrap().code().unwrap_or(-1);
        if status == -1 && self.folder.run("verify out").status == 0 {
            return 0;
        }
        status
    }

    /// The user's files stay, and so does every file of the finished cut as it now stands.
    fn assert_nothing_is_lost(&self, before: &Files, after: &Files) {
        for name in &self.users_names {
            assert!(
                after.get(*name).is_some_and(|file| file == USERS_TEXT),
                "{name}"
            );
        }
        for (name, contents) in clean_files(&self.cut, "") {
            if before.get(&name) == Some(&contents) {
                assert!(after.get(&name) == Some(&contents), "{name} is lost");
            }
        }
    }

    /// Each file is what the last run's cut makes, and the frames are all of one size.
    fn assert_nothing_is_stale(&self, files: &Files) {
        let mut ours = files.clone();
        ours.retain(|name, _| !self.users_names.contains(&name.as_str()));

        let mut by_size = [Files::new(), Files::new()];
        // A new pattern is no change to the pictures, so frames may rightly have either.
        for pattern in [FIRST_CUT.pattern, "new_#.png"] {
            let cut = Cut {
                pattern,
                ..self.rendered_cut.clone()
            };
            for (rightful, size_flag) in by_size.iter_mut().zip(["", DRAFT]) {
                rightful.extend(rightful_files(&cut, size_flag));
            }
        }
        let is_in = |rightful: &Files, name: &String| rightful.get(name) == ours.get(name);
        for name in ours.keys() {
            assert!(
                by_size.iter().any(|files| is_in(files, name)),
                "{name} is stale"
            );
        }
        for prefix in ["frame_", "new_"] {
            let frames = || ours.keys().filter(|name| name.starts_with(prefix));
            let is_one_size = |files| frames().all(|name| is_in(files, name));
            assert!(by_size.iter().any(is_one_size), "the frames have two sizes");
        }
    }

    fn assert_last_render_is_clean(&self) {
        for name in &self.users_names {
            std::fs::remove_file(self.folder.path("out").join(name)).unwrap();
        }
        self.folder.result("render job.json");

        let mut files = files_in(&self.folder, "out");
        // The movie of a part stays for as long as it is up to date.
        let rightful = rightful_files(&self.cut, "");
        files.retain(|name, file| !name.starts_with("ep_") || rightful.get(name) != Some(file));
        assert!(files == clean_files(&self.cut, ""), "{:?}", files.keys());
        self.folder.run("verify out").ok();
        if cfg!(target_os = "linux") {
            assert_eq!(self.folder.temporaries("out"), 0);
        }
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn no_history_loses_a_file_or_verifies_a_stale_one(
        steps in proptest::collection::vec(step(), 4..16),
    ) {
        let folder = WorkFolder::with(&FIRST_CUT.job());
        let second = Cut { color: "#10a020", ..FIRST_CUT };
        second.save_as(&folder, "second.json");
        let mut history = History {
            folder,
            cut: FIRST_CUT,
            rendered_cut: FIRST_CUT,
            users_names: Vec::new(),
            used_names: Vec::new(),
        };

        for step in &steps {
            history.play(step);
        }

        history.assert_last_render_is_clean();
    }
}
