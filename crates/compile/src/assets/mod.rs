//! Reads and decodes the files that elements name: models, scans and the artwork of decals.
//!
//! Limits apply to a job as a whole, so all of its sets and props are loaded together. A file that
//! is named many times is decoded once.
//!
//! An element is one object of a set or a prop. A scan is a cloud of Gaussian splats.

mod cast;
mod decals;
mod fonts;
mod lettering;
mod list;
mod models;
mod scans;

pub(crate) use cast::CastFiles;
pub(crate) use fonts::load_fonts;
pub(crate) use list::ElementList;

use reelwright_spec::Report;
use reelwright_spec::files::JobFiles;
use reelwright_stage::Assets;
use reelwright_text::FontList;
use reelwright_util::Cache;

/// Returns one [`Assets`] for each list. If `report` has an error, some assets may be missing.
pub(crate) fn load(
    lists: &[ElementList],
    fonts: &FontList,
    files: &mut JobFiles,
    cache: &Cache,
    report: &mut Report,
) -> Vec<Assets> {
    let mut assets = vec![Assets::default(); lists.len()];
    models::load(lists, &mut assets, files, cache, report);
    scans::load(lists, &mut assets, files, report);
    decals::load(lists, &mut assets, fonts, files, cache, report);
    assets
}
