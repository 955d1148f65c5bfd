//! A folder of evidence: the pictures of each fault, `junit.xml`, and `report.html`, which needs no other file.

use super::{Case, compact_png};
use crate::Outcome;
use crate::folder::Folder;
use base64::prelude::{BASE64_STANDARD, Engine};
use image::RgbaImage;
use reelwright_util::markup::escaped;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

const VIEWS: [&str; 3] = ["expected", "actual", "diff"];
/// The page takes pictures until it has this many bytes of them, and then only lists the faults.
const MOST_SHOWN_BYTES: usize = 48 << 20;

/// Its folder is made only when there is something to put in it.
pub struct Report {
    pub path: PathBuf,
    /// The files of this report. Others in the folder may be left from an earlier one.
    kept: Mutex<BTreeSet<String>>,
}

impl Report {
    pub fn new(path: &Path) -> Report {
        Report {
            path: path.into(),
            kept: Mutex::default(),
        }
    }

    pub(super) fn keep(&self, name: &str, pictures: [Option<&RgbaImage>; 3]) -> Outcome<()> {
        let folder = Folder::create(&self.path)?;
        for (file, picture) in VIEWS
            .iter()
            .zip(pictures)
            .filter_map(|(view, picture)| Some((format!("{name}.{view}.png"), picture?)))
        {
            folder.write(&file, &compact_png(picture))?;
            self.kept
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(file);
        }
        Ok(())
    }

    pub fn finish(&self, title: &str, cases: &[Case]) -> Outcome<()> {
        let folder = Folder::create(&self.path)?;
        folder.write("junit.xml", junit(title, cases).as_bytes())?;
        folder.write("report.html", self.page(title, cases).as_bytes())
    }

    fn page(&self, title: &str, cases: &[Case]) -> String {
        let (kept, mut sections, mut failed) = (
            self.kept.lock().unwrap_or_else(PoisonError::into_inner),
            String::new(),
            0,
        );
        for (name, fault) in cases
            .iter()
            .filter_map(|case| Some((&case.name, case.fault.as_ref()?)))
        {
            let figure = |view: &str| {
                let file = Some(format!("{name}.{view}.png")).filter(|file| kept.contains(file))?;
                let data = BASE64_STANDARD.encode(std::fs::read(self.path.join(file)).ok()?);
                Some(format!(
                    r#"<figure class="{view}"><figcaption>{view}</figcaption><img alt="{view}" src="data:image/png;base64,{data}"></figure>"#
                ))
            };
            let figures: String = match sections.len() {
                ..MOST_SHOWN_BYTES => VIEWS.into_iter().filter_map(figure).collect(),
                _ => "<p>Its pictures are in this report's folder.</p>".into(),
            };
            sections += &format!(
                "<section><h2>{}</h2><p>{}</p><div>{figures}</div></section>\n",
                escaped(name),
                escaped(fault)
            );
            failed += 1;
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
}

fn junit(title: &str, cases: &[Case]) -> String {
    let (title, failures) = (
        escaped(title),
        cases.iter().filter(|case| case.fault.is_some()).count(),
    );
    let case = |case: &Case| {
        let failure = case
            .fault
            .as_deref()
            .map(|fault| format!(r#"<failure message="{}"/>"#, escaped(fault)));
        format!(
            "    <testcase classname=\"{title}\" name=\"{}\">{}</testcase>\n",
            escaped(&case.name),
            failure.unwrap_or_default()
        )
    };
    let (tests, cases) = (cases.len(), cases.iter().map(case).collect::<String>());
    let suite = format!(
        "  <testsuite name=\"{title}\" tests=\"{tests}\" failures=\"{failures}\" errors=\"0\">\n{cases}  </testsuite>"
    );
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n{suite}\n</testsuites>\n")
}
