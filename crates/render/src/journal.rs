//! What runs have written to a folder. Each appends to a journal of its own, a line of JSON at a time, so that none
//! needs a lock. A line is only a claim: a file is trusted when its bytes still hash to what the line says.

use crate::Outcome;
use crate::folder::{Folder, is_abandoned, unwritable};
use reelwright_spec::result::{Engine, OutputFile, RenderResult};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

const ENDING: &str = "jsonl";

/// A reader skips any line that it does not know, such as one that was cut short by a kill.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Line {
    Begun { job_sha256: String, engine: Engine },
    Wrote(Entry),
    Ended,
}

/// A file, and what it is a picture of.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub file: OutputFile,
    /// A SHA-256 of the draw list and of how the picture is stored.
    pub picture: String,
}

pub struct Journal {
    path: PathBuf,
    file: Mutex<File>,
}

impl Journal {
    pub fn begin(folder: &Folder, result: &RenderResult) -> Outcome<Journal> {
        let path = folder.own.join(&folder.run_name).with_extension(ENDING);
        let journal = Journal {
            file: File::create_new(&path)
                .map_err(|error| unwritable(&path, &error))?
                .into(),
            path,
        };
        journal.append(&Line::Begun {
            job_sha256: result.job_sha256.clone(),
            engine: result.engine.clone(),
        })?;
        Ok(journal)
    }

    fn append(&self, line: &Line) -> Outcome<()> {
        let text = serde_json::to_string(line).expect("a line has only text for keys") + "\n";
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.write_all(text.as_bytes())
            .map_err(|error| unwritable(&self.path, &error))
    }

    pub fn record(&self, entry: &Entry) -> Outcome<()> {
        self.append(&Line::Wrote(entry.clone()))
    }

    pub fn end(&self) -> Outcome<()> {
        self.append(&Line::Ended)
    }
}

pub struct PastRun {
    pub job_sha256: String,
    pub engine: Engine,
    path: PathBuf,
    /// Whether it is over, and has recorded no file but those that were asked about.
    is_spent: bool,
}

/// What the journals in a folder say of some files.
#[derive(Default)]
pub struct History {
    runs: Vec<PastRun>,
    /// By the file's name: each record of it, with its run's place in the list.
    records: BTreeMap<String, Vec<(usize, Entry)>>,
}

impl History {
    pub fn read<'a>(folder: &Folder, names: impl Iterator<Item = &'a String>) -> History {
        let mut history = History {
            runs: Vec::new(),
            records: names.map(|name| (name.clone(), Vec::new())).collect(),
        };
        for path in folder.own_files(ENDING) {
            let Ok(file) = File::open(&path) else {
                continue;
            };
            let lines = BufReader::new(file).split(b'\n').map_while(Result::ok);
            let mut lines = lines.filter_map(|line| serde_json::from_slice(&line).ok());
            let Some(Line::Begun { job_sha256, engine }) = lines.next() else {
                continue;
            };
            let (mut is_over, mut has_others) = (is_abandoned(&path), false);
            for line in lines {
                match line {
                    Line::Wrote(entry) => match history.records.get_mut(&entry.file.path) {
                        Some(records) => records.push((history.runs.len(), entry)),
                        None => has_others = true,
                    },
                    Line::Ended => is_over = true,
                    Line::Begun { .. } => {}
                }
            }
            history.runs.push(PastRun {
                job_sha256,
                engine,
                path,
                is_spent: is_over && !has_others,
            });
        }
        history
    }

    pub fn of(&self, name: &str) -> impl Iterator<Item = (&PastRun, &Entry)> + Clone {
        self.records
            .get(name)
            .into_iter()
            .flatten()
            .map(|(run, entry)| (&self.runs[*run], entry))
    }

    /// The records of a file that are true of what it holds now, which is left in `contents`.
    pub fn confirmed(
        &self,
        folder: &Folder,
        name: &str,
        contents: &mut Vec<u8>,
    ) -> Vec<(&PastRun, &Entry)> {
        let sha256 = folder.read(
            name,
            |bytes| self.of(name).any(|(_, entry)| entry.file.bytes == bytes),
            contents,
        );
        self.of(name)
            .filter(|(_, entry)| Some(&entry.file.sha256) == sha256.as_ref())
            .collect()
    }

    /// Once a run has recorded every file that was asked about, journals that speak of nothing else are of no more use.
    pub fn prune(&self) {
        self.runs
            .iter()
            .filter(|run| run.is_spent)
            .for_each(|run| _ = std::fs::remove_file(&run.path));
    }
}
