//! Loads the fonts that a job adds to the bundled ones.

use crate::named_files::{self, unusable};
use crate::paths;
use reelwright_spec::Report;
use reelwright_spec::files::{FileKind, JobFiles};
use reelwright_text::{Font, FontList};

/// A file that cannot be used is reported, and left out.
pub(crate) fn load_fonts(names: &[String], files: &mut JobFiles, report: &mut Report) -> FontList {
    let mut fonts = Vec::new();
    for (index, written) in names.iter().enumerate() {
        let path = format!("{}/{index}", paths::FONTS);
        if let Some(file) = named_files::bytes(written, FileKind::Artwork, &path, files, report) {
            let font =
                Font::from_blob(file).map_err(|error| unusable(written, error, &path).into());
            fonts.extend(report.ok(font));
        }
    }
    FontList::with_fallbacks(fonts)
}
