//! The file in which an unfinished fit of Gaussian splats is saved, so that it can be resumed.

use super::dataset::Dataset;
use super::input::read;
use crate::atomic_file::write_file;
use crate::error::{Outcome, refusal};
use reelwright_spec::Code;
use reelwright_splat::fit::{Fit, Settings};
use reelwright_util::{Digest, Digester};
use std::path::PathBuf;

/// Well above the state of the largest fit that the limits allow.
const MAX_BYTES: u64 = 16 << 30;

/// The checkpoint of one fit, whether or not its file exists yet.
pub struct Checkpoint {
    path: PathBuf,
    /// A digest of the photographs and the settings. It goes into the file's checksum, so that a
    /// fit is never resumed from the state of another fit.
    key: Digest,
}

impl Checkpoint {
    pub fn new(path: PathBuf, dataset: &Dataset, settings: &Settings) -> Checkpoint {
        let settings = serde_json::to_vec(settings).expect("settings are plain numbers");
        let mut digester = Digester::sha256();
        digester.value(dataset.digest().0).list(&settings);
        let key = digester.finish();
        Checkpoint { path, key }
    }

    /// The saved fit, if there is one. A file that is damaged or is of another fit is an error,
    /// since it may hold hours of work, unless `force` allows it to be replaced.
    pub fn load(&self, settings: Settings, force: bool) -> Outcome<Option<Fit>> {
        if !self.path.exists() {
            return Ok(None);
        }
        let fit = Fit::from_bytes(&read(&self.path, MAX_BYTES)?, self.key, settings);
        if fit.is_some() || force {
            return Ok(fit);
        }

        let message = format!(
            "`{}` is damaged, or is of a fit with other pictures or settings",
            self.path.display()
        );
        let help = "resume it with the command that began it, or start again with `--force`";
        Err(refusal(Code::OutputExists, message, help))
    }

    pub fn save(&self, fit: &Fit) -> Outcome<()> {
        write_file(&self.path, &fit.to_bytes(self.key))
    }

    pub fn remove(self) {
        // A leftover checkpoint does no harm: resuming from it gives the same output.
        std::fs::remove_file(self.path).ok();
    }
}
