//! Tells a job's finished cut from its drafts and its variants, so that one does not replace
//! another by accident.

use reelwright_compile::Show;
use reelwright_util::SizePx;
use serde::{Deserialize, Serialize};

/// How the caller had a job's frames drawn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Edition {
    pub variant: Option<String>,
    size_px: [u32; 2],
    burn_in: bool,
    grade: Grade,
}

/// How an edition compares with what the job itself asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Grade {
    AsWritten,
    /// At another size that is no smaller, such as a 4K master of a 1080p job.
    Resized,
    /// Smaller, or with a burn-in that the job does not ask for.
    Draft,
}

impl Edition {
    pub fn of(show: &Show) -> Edition {
        Edition::graded(show, show.output.size(), show.output.burn_in)
    }

    /// The edition to assume for files that were recorded with none, from the size of their frames.
    pub fn presumed(show: &Show, size: SizePx) -> Edition {
        let mut edition = Edition::graded(show, size, show.as_written.output.burn_in);
        if edition.variant.is_some() && size != show.output.size() {
            // They are not of this variant, and so most likely the main cut.
            edition.variant = None;
            edition.grade = Grade::AsWritten;
        }
        edition
    }

    fn graded(show: &Show, size: SizePx, burn_in: bool) -> Edition {
        let written = &show.as_written.output;
        let grade = if size.area() < written.size().area() || burn_in != written.burn_in {
            Grade::Draft
        } else if size != written.size() {
            Grade::Resized
        } else {
            Grade::AsWritten
        };
        Edition {
            variant: show.as_written.variant.clone(),
            size_px: [size.width, size.height],
            burn_in,
            grade,
        }
    }

    /// Whether a run of this edition may replace or remove a file of `other` without `--force`.
    pub fn may_replace(&self, other: &Edition) -> bool {
        let is_as_written = self.variant == other.variant && self.grade == Grade::AsWritten;
        other.grade == Grade::Draft || is_as_written || self.looks_like(other)
    }

    /// Whether frames of both can be part of one movie.
    pub fn looks_like(&self, other: &Edition) -> bool {
        self.variant == other.variant
            && self.size_px == other.size_px
            && self.burn_in == other.burn_in
    }

    /// A name for a folder of its own.
    pub fn folder_name(&self) -> String {
        let [width, height] = self.size_px;
        match (self.grade, &self.variant) {
            (Grade::Draft, _) => "draft".into(),
            (Grade::Resized, _) => format!("{width}x{height}"),
            (Grade::AsWritten, Some(variant)) => variant.clone(),
            (Grade::AsWritten, None) => "main".into(),
        }
    }
}

/// Such as "the variant `tall` at 1080x1920".
impl std::fmt::Display for Edition {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.variant {
            Some(variant) => write!(f, "the variant `{variant}`")?,
            None => write!(f, "the main cut")?,
        }
        let [width, height] = self.size_px;
        let burn_in = if self.burn_in { " with burn-in" } else { "" };
        write!(f, " at {width}x{height}{burn_in}")
    }
}
