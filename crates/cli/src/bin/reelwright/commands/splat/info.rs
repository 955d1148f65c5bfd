//! `splat info`, which describes a file of Gaussian splats.

use crate::console::{counted, print, print_file_report, warn};
use crate::flags::ThreadFlags;
use clap::Args;
use reelwright::Status;
use reelwright::splat::{self, Bounds, CloudStatistics, Record, Settings, Shape};
use std::path::PathBuf;

/// The width of the column of labels.
const LABEL_WIDTH: usize = 14;

#[derive(Args)]
pub struct InfoArgs {
    /// A .ply, compressed .ply or .splat file
    file: PathBuf,
    #[command(flatten)]
    threads: ThreadFlags,
    /// Print it as JSON
    #[arg(long)]
    pub json: bool,
}

/// A label, and its value.
type Row = (&'static str, String);

impl InfoArgs {
    pub fn run(&self) -> anyhow::Result<()> {
        let info = splat::info(&self.file, self.threads.count)?;
        warn(&info.warnings);
        if self.json {
            return print_file_report(Status::Ok, &self.file, info);
        }

        let mut rows = statistics_rows(&info.statistics);
        rows.extend(info.fit.iter().flat_map(fit_rows));
        let mut table = String::new();
        for (label, value) in rows {
            table += &format!("{label:LABEL_WIDTH$}{value}\n");
        }
        print(&table)
    }
}

fn statistics_rows(statistics: &CloudStatistics) -> Vec<Row> {
    let count = format!(
        "{}, of SH degree {}",
        statistics.count, statistics.sh_degree
    );
    let span = |bounds: &Bounds| format!("{:.3} to {:.3}", bounds.min, bounds.max);
    let shape = match statistics.shape {
        Shape::Round => "round, as they are before much training",
        Shape::Plates => "plates, as they should be on a surface",
        Shape::Needles => "needles, which show as hairs from new angles",
        Shape::Blades => "blades: flat, and long as well",
    };
    vec![
        ("splats", count),
        ("bounds", span(&statistics.bounds)),
        ("core", span(&statistics.core)),
        ("floaters", statistics.floaters.to_string()),
        ("opacity", format!("{:.2}", statistics.median_opacity)),
        ("needle ratio", format!("{:.2}", statistics.needle_ratio)),
        ("plate ratio", format!("{:.2}", statistics.plate_ratio)),
        ("shape", shape.into()),
    ]
}

/// The settings are shown as the flags that would make the same fit.
fn fit_rows(record: &Record) -> [Row; 3] {
    let Settings {
        steps,
        max_splats,
        sh_degree,
        seed,
        max_width,
        hold_out,
    } = record.settings;
    let flags =
        format!("--steps {steps} --max-splats {max_splats} --sh-degree {sh_degree} --seed {seed}");
    [
        ("fitted with", flags),
        ("", format!("--max-width {max_width} --hold-out {hold_out}")),
        ("score", describe_scores(record)),
    ]
}

/// How well a fit matches the photographs that were kept back from it, beside two baselines.
pub fn describe_scores(record: &Record) -> String {
    let Some(scores) = record.psnr_db else {
        return "no view was held out to judge it by".into();
    };
    let views = counted(record.held_out_views, "held-out view");
    let mut text = format!(
        "PSNR {:.2} dB on {views}; untrained it had {:.2}",
        scores.fit, scores.untrained
    );
    if let Some(nearest_db) = scores.nearest_image {
        text += &format!(", and the nearest training image {nearest_db:.2}");
    }
    text
}
