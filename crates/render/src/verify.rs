//! Checks a folder's files against its `result.json`.

use crate::folder::RESULT;
use reelwright_spec::result::{RenderResult, Status};
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::Digest;
use serde::Serialize;
use std::fs::File;
use std::path::Path;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    /// How the run that wrote the result ended.
    pub run_status: Status,
    pub checked: usize,
    pub missing: Vec<String>,
    pub altered: Vec<String>,
}

impl Verdict {
    pub fn is_sound(&self) -> bool {
        self.run_status == Status::Ok && self.missing.is_empty() && self.altered.is_empty()
    }
}

pub fn verify(folder: &Path) -> Result<Verdict, Box<Diagnostic>> {
    let path = folder.join(RESULT);
    let unusable = |code, reason: String| {
        let problem = Diagnostic::new(
            code,
            "",
            format!("cannot use `{}`: {reason}", path.display()),
        );
        problem.with_help("name a folder that `render` or `merge` has written to")
    };
    let text =
        std::fs::read(&path).map_err(|error| unusable(Code::Unreadable, error.to_string()))?;
    let result: RenderResult =
        serde_json::from_slice(&text).map_err(|error| unusable(Code::Syntax, error.to_string()))?;
    let mut verdict = Verdict {
        run_status: result.status,
        checked: result.outputs.len(),
        missing: Vec::new(),
        altered: Vec::new(),
    };
    for output in result.outputs {
        let file = Some(folder.join(&output.path)).filter(|file| file.is_file());
        match file.and_then(|file| File::open(file).and_then(Digest::of_stream).ok()) {
            None => verdict.missing.push(output.path),
            Some((sha256, bytes))
                if (sha256.to_string(), bytes) != (output.sha256, output.bytes) =>
            {
                verdict.altered.push(output.path)
            }
            Some(_) => {}
        }
    }
    Ok(verdict)
}
