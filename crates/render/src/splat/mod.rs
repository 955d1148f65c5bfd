//! The files of the `splat` commands: captures, the folders that fits are made from, and fits.

pub mod capture;
mod dataset;
pub mod train;

pub use reelwright_splat::census::Shape;
pub use reelwright_splat::fit::Settings;

use crate::Outcome;
use crate::crew::Crew;
use reelwright_formats::splat::{Contents, Encoding};
use reelwright_spec::load::read_file;
use reelwright_spec::{Code, Diagnostic, limits};
use reelwright_splat::census::Census;
use serde::Serialize;
use std::fmt::Display;
use std::path::Path;

fn unusable(file: &Path, reason: impl Display) -> Diagnostic {
    Diagnostic::new(
        Code::Syntax,
        "",
        format!("cannot use `{}`: {reason}", file.display()),
    )
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Info {
    pub encoding: Encoding,
    #[serde(flatten)]
    pub census: Census,
    /// How it was made, if it is one of our fits.
    pub fit: Option<train::Record>,
    pub warnings: Vec<Diagnostic>,
}

pub fn info(file: &Path) -> Outcome<Info> {
    let contents = Contents::read(
        &file.to_string_lossy(),
        &read_file(file, limits::SCAN_BYTES)?,
    );
    let contents = contents.map_err(|reason| unusable(file, reason))?;
    let warning = |loss| {
        Diagnostic::new(
            Code::Unsupported,
            "",
            format!("`{}` {loss}", file.display()),
        )
    };
    Ok(Info {
        encoding: contents.encoding,
        census: Crew::new(None)?.install(|| Census::of(&contents.cloud)),
        fit: train::Record::among(&contents.comments),
        warnings: contents.losses().into_iter().map(warning).collect(),
    })
}
