//! Remembers which files in a folder of goldens each suite wrote.
//!
//! Several suites may share a folder, with the user's own files beside theirs, and a name does not
//! tell them apart. So `golden update` keeps a record for each suite in the folder's `.reelwright`.
//! It holds only relative paths, so that it can be committed with the goldens.

use crate::atomic_file::{Destination, has_extension, unwritable};
use crate::error::{Outcome, refusal};
use image::RgbaImage;
use reelwright_spec::result::PRIVATE_DIR;
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::{Digest, Digester};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

/// Starts the name of each record's file. A digest of the suite's path follows.
const FILE_PREFIX: &str = "suite-";

/// The goldens of one suite.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The suite's file, from the folder of goldens.
    pub suite: String,
    /// By the name of the golden's file, without `.png`.
    pub goldens: BTreeMap<String, Golden>,
}

/// Where one golden came from, and what it showed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Golden {
    #[serde(flatten)]
    pub origin: Origin,
    /// It is of the pixels and not of the file, since a golden may be recompressed.
    pub pixels_sha256: String,
}

/// The entry of a suite that draws a golden.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The job's file, from the folder of goldens.
    pub job: String,
    /// The entry's name, which starts the names of its goldens.
    pub entry: String,
}

impl Record {
    /// The records in a folder of goldens, which need not exist.
    pub fn read_all(folder: &Path) -> Outcome<Vec<Record>> {
        let private = folder.join(PRIVATE_DIR);
        let entries = match private.read_dir() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            listed => listed.map_err(|error| unreadable(&private, &error))?,
        };
        let is_record = |file: &PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with(FILE_PREFIX) && has_extension(file, "json") && file.is_file()
        };
        let files = entries.flatten().map(|entry| entry.path());
        let mut files: Vec<PathBuf> = files.filter(is_record).collect();
        files.sort();

        let read = |file: &PathBuf| {
            let bytes = std::fs::read(file).map_err(|error| unreadable(file, &error))?;
            serde_json::from_slice(&bytes).map_err(|error| unreadable(file, &error))
        };
        files.iter().map(read).collect()
    }

    pub fn write(&self, folder: &Path) -> Outcome<()> {
        Destination::create(&folder.join(PRIVATE_DIR))?.write_json(&self.file_name(), self)
    }

    pub fn remove(&self, folder: &Path) -> Outcome<()> {
        let file = folder.join(PRIVATE_DIR).join(self.file_name());
        std::fs::remove_file(&file).map_err(|error| unwritable(&file, &error))
    }

    fn file_name(&self) -> String {
        let digest = Digest::of(self.suite.as_bytes()).to_string();
        format!("{FILE_PREFIX}{digest:.12}.json")
    }
}

/// A check that went on without the record could pass wrongly, so this is an error.
fn unreadable(file: &Path, error: &dyn std::error::Error) -> Box<Diagnostic> {
    let message = format!(
        "cannot read `{}`, a record of goldens: {error}",
        file.display()
    );
    let help = "restore it, or delete it and run `golden update`";
    refusal(Code::Unreadable, message, help)
}

/// The hash of a picture's size and pixels. Clear pixels are all alike, as they are to a check.
pub fn pixels_sha256(picture: &RgbaImage) -> String {
    let visible = |pixel: &image::Rgba<u8>| if pixel[3] == 0 { [0; 4] } else { pixel.0 };
    let pixels: Vec<[u8; 4]> = picture.pixels().map(visible).collect();

    let mut digester = Digester::sha256();
    digester.value(picture.width().to_le_bytes()).list(&pixels);
    digester.finish().to_string()
}

/// The way from a folder to a file, with `/` between its parts on every system.
pub fn path_from(folder: &Path, file: &Path) -> String {
    let folder = resolved(&Path::new(".").join(folder));
    let file = resolved(&Path::new(".").join(file));

    let shared = folder
        .iter()
        .zip(&file)
        .take_while(|(first, second)| first == second);
    let shared = shared.count();
    let up = folder.iter().skip(shared).map(|_| "..".into());
    let down = file.iter().skip(shared).map(|part| part.to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}

/// The canonical form of a path, whose last parts need not exist: the folder of goldens does not
/// before the first update.
fn resolved(path: &Path) -> PathBuf {
    match (path.canonicalize(), path.parent(), path.file_name()) {
        (Ok(canonical), ..) => canonical,
        (Err(_), Some(parent), Some(name)) => resolved(parent).join(name),
        _ => path.into(),
    }
}
