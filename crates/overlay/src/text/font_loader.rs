//! Finds the fonts of each text layer.

use crate::op::TimedOp;
use reelwright_spec::{Code, Diagnostic};
use reelwright_text::{Font, FontError, FontList};
use reelwright_util::Digest;
use std::collections::BTreeMap;

/// Parses each font file once, however many layers use it.
pub struct FontLoader {
    job_fonts: FontList,
    by_file: BTreeMap<Digest, Result<FontList, FontError>>,
}

impl FontLoader {
    pub fn new(job_fonts: &FontList) -> FontLoader {
        FontLoader {
            job_fonts: job_fonts.clone(),
            by_file: BTreeMap::new(),
        }
    }

    /// The job's fonts, after the one that a `draw` op names if it does.
    pub fn load(&mut self, op: &TimedOp) -> Result<FontList, Box<Diagnostic>> {
        let Some(file) = &op.file else {
            return Ok(self.job_fonts.clone());
        };

        let load = || Ok(self.job_fonts.after(Font::from_blob(file.clone())?));
        let fonts = self.by_file.entry(file.digest()).or_insert_with(load);
        fonts.clone().map_err(|error| {
            let name = op.written.content.font.as_deref().unwrap_or_default();
            op.problem(
                Code::Syntax,
                "font",
                format!("cannot use `{name}`: {error}"),
            )
            .into()
        })
    }
}
