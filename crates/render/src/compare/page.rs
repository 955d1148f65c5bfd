//! Writes the outcomes of comparisons as a web page. It embeds its pictures, so that it can be sent
//! or opened by itself.

use super::case::Case;
use super::junit::escaped_lines;
use super::view::View;
use base64::prelude::{BASE64_STANDARD, Engine};
use reelwright_util::markup::escaped;

/// Past this size the page only lists faults, so that a browser can still open it.
const MAX_EMBEDDED_BYTES: usize = 48 << 20;

/// A line near the top of every page that [`document`] writes.
const SIGNATURE: &str = r#"<span id="side"></span><span id="flicker"></span><span id="heat">"#;

/// The page. `png_of` gives the file of one view of a named fault, if there is one.
pub fn document(
    title: &str,
    cases: &[Case],
    png_of: impl Fn(&str, View) -> Option<Vec<u8>>,
) -> String {
    let mut sections = String::new();
    let mut failed = 0;
    for Case { name, fault, .. } in cases {
        let Some(fault) = fault else { continue };
        failed += 1;

        let figures: String = if sections.len() < MAX_EMBEDDED_BYTES {
            let figure_of = |view| Some(figure(view, &png_of(name, view)?));
            View::ALL.into_iter().filter_map(figure_of).collect()
        } else {
            "<p>Its pictures are in this report's folder.</p>".into()
        };
        // An error in a job quotes the line and underlines the place, which needs a fixed width.
        let tag = if fault.contains('\n') { "pre" } else { "p" };
        sections += &format!(
            "<section><h2>{}</h2><{tag}>{}</{tag}><div>{figures}</div></section>\n",
            escaped(name),
            escaped_lines(fault)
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

/// Whether [`document`] wrote this text.
pub fn is_ours(text: &str) -> bool {
    text.contains(SIGNATURE)
}

fn figure(view: View, png: &[u8]) -> String {
    let data = BASE64_STANDARD.encode(png);
    let label = view.label();
    format!(
        "<figure class=\"{label}\"><figcaption>{label}</figcaption>\
         <img alt=\"{label}\" src=\"data:image/png;base64,{data}\"></figure>"
    )
}
