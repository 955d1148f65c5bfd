//! The folder of evidence from a comparison.
//!
//! It has up to three PNGs for each picture that failed, `junit.xml` for CI, and `report.html` for
//! people. The page embeds its pictures, so that it can be sent or opened by itself.

use super::case::Case;
use super::junit;
use crate::atomic_file::Destination;
use crate::error::{Error, Outcome};
use crate::lock::lock;
use base64::prelude::{BASE64_STANDARD, Engine};
use image::RgbaImage;
use reelwright_media::png::encode_compact;
use reelwright_util::markup::escaped;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

const PAGE_FILE: &str = "report.html";
const JUNIT_FILE: &str = "junit.xml";

/// Past this size the page only lists faults, so that a browser can still open it.
const MAX_EMBEDDED_BYTES: usize = 48 << 20;

/// One of the pictures that are kept of a fault.
#[derive(Clone, Copy)]
pub enum View {
    Expected,
    Actual,
    HeatMap,
}

impl View {
    const ALL: [View; 3] = [View::Expected, View::Actual, View::HeatMap];

    /// What it is called in file names, and in the page's style sheet.
    fn label(self) -> &'static str {
        match self {
            View::Expected => "expected",
            View::Actual => "actual",
            View::HeatMap => "diff",
        }
    }

    fn file_name(self, picture_name: &str) -> String {
        format!("{picture_name}.{}.png", self.label())
    }
}

/// A report that is being gathered. Its folder is made only when there is something to put in it.
pub struct Report {
    folder: PathBuf,
    /// The pictures of this report. Other files in the folder may be left from an earlier report.
    saved_files: Mutex<BTreeSet<String>>,
}

impl Report {
    /// An empty report, to be written to `folder`.
    pub fn new(folder: &Path) -> Report {
        Report {
            folder: folder.into(),
            saved_files: Mutex::default(),
        }
    }

    /// Where [`Report::finish`] puts the HTML page.
    pub fn page_path(&self) -> PathBuf {
        self.folder.join(PAGE_FILE)
    }

    /// Writes the page and `junit.xml`.
    pub fn finish(&self, title: &str, cases: &[Case]) -> Result<(), Error> {
        let folder = Destination::create(&self.folder)?;
        folder.write(JUNIT_FILE, junit::document(title, cases).as_bytes())?;
        folder.write(PAGE_FILE, self.page(title, cases).as_bytes())?;
        Ok(())
    }

    /// Writes one view of the failed picture `name` to the folder.
    pub(super) fn save(&self, name: &str, view: View, picture: &RgbaImage) -> Outcome<()> {
        let file_name = view.file_name(name);
        Destination::create(&self.folder)?.write(&file_name, &encode_compact(picture))?;
        lock(&self.saved_files).insert(file_name);
        Ok(())
    }

    fn page(&self, title: &str, cases: &[Case]) -> String {
        let mut sections = String::new();
        let mut failed = 0;
        for Case { name, fault } in cases {
            let Some(fault) = fault else { continue };
            failed += 1;

            let figures: String = if sections.len() < MAX_EMBEDDED_BYTES {
                let figure_of = |view| self.figure(name, view);
                View::ALL.into_iter().filter_map(figure_of).collect()
            } else {
                "<p>Its pictures are in this report's folder.</p>".into()
            };
            sections += &format!(
                "<section><h2>{}</h2><p>{}</p><div>{figures}</div></section>\n",
                escaped(name),
                escaped(fault)
            );
        }

        format!(
            include_str!("report.html"),
            title = escaped(title),
            style = include_str!("report.css"),
            failed = failed,
            total = cases.len(),
            sections = sections
        )
    }

    /// The HTML for one view of a fault, if that view was saved.
    fn figure(&self, name: &str, view: View) -> Option<String> {
        let file_name = view.file_name(name);
        if !lock(&self.saved_files).contains(&file_name) {
            return None;
        }
        let data = BASE64_STANDARD.encode(std::fs::read(self.folder.join(file_name)).ok()?);
        let label = view.label();
        Some(format!(
            "<figure class=\"{label}\"><figcaption>{label}</figcaption>\
             <img alt=\"{label}\" src=\"data:image/png;base64,{data}\"></figure>"
        ))
    }
}
