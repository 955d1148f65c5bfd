//! Loads a job: the one way from its files to a [`Show`].

use crate::catalog::Catalog;
use crate::show::{AsWritten, LazyScene, Show};
use crate::{episode, frames, grade, output, output_folder};
use reelwright_overlay::Overlays;
use reelwright_script::Registry;
use reelwright_spec::doc::Output;
use reelwright_spec::files::{FileSource, JobFiles};
use reelwright_spec::load::{self, JobInput, WrittenJob};
use reelwright_spec::{Diagnostics, Overrides, Report};
use reelwright_style::{Finish, Look};
use reelwright_util::{Cache, Digest, Digester, cpus, heap};

/// Reads and checks a job, and solves none of its scenes. The error has every problem that was
/// found.
///
/// Every file is read from `source`, once. `registry` has the scripts that the job may name.
pub fn load(
    input: JobInput,
    overrides: &Overrides,
    registry: &Registry,
    source: &dyn FileSource,
) -> Result<Show, Diagnostics> {
    // Parsing frees far more memory than the show keeps. On a thread of its own, that memory goes
    // back to where the first set will be built.
    heap::apart(|| compile(input, overrides, registry, source))
}

fn compile(
    input: JobInput,
    overrides: &Overrides,
    registry: &Registry,
    source: &dyn FileSource,
) -> Result<Show, Diagnostics> {
    let root = overrides.root.as_deref();
    let mut files = JobFiles::within(source, root).map_err(|problem| *problem)?;
    let mut report = Report::default();
    let Some(written) = load::job(input, &mut files, &mut report) else {
        return Err(report.problems());
    };
    let job = &written.job;
    let style = &job.documents.style;
    let timeline = job.documents.timeline.as_ref();
    let cache = overrides
        .cache_mb
        .map_or_else(Cache::default, Cache::with_budget_mb);

    let kind = overrides.kind.unwrap_or(job.kind);
    let variant = overrides.variant.as_deref();
    let own_output = output::of_variant(job, variant, &mut report);
    let output = output::resolve(own_output.clone(), overrides, &mut report);
    let folder_refusal = output_folder::check(job, overrides, &output, &files, &mut report);
    output::check(kind, &output, &job.documents, &mut report);

    let catalog = Catalog::new(&job.documents, registry, &mut files, &cache, &mut report);
    let lut = (style.post.grade.as_ref())
        .and_then(|grade| grade::read_lut(grade, &mut files, &mut report));
    let episode = episode::compile(
        job,
        variant,
        &output,
        &catalog,
        &cache,
        &mut files,
        &mut report,
    );
    let mut listed_frames = None;
    if timeline.is_some() {
        let scenes: Vec<_> = episode.scenes.iter().map(|draft| &draft.scene).collect();
        listed_frames = frames::choose(
            job,
            overrides,
            &scenes,
            episode.duration_frames,
            &mut report,
        );
    }
    if report.has_errors() {
        return Err(report.problems());
    }

    let size = output.size();
    let mut problems = Diagnostics::default();
    let overlays = Overlays::new(
        &episode.overlay_ops,
        episode.rate,
        episode.duration_frames,
        size,
        &catalog.fonts,
        &cache,
        &mut problems,
    );
    report.extend(problems);
    if report.has_errors() {
        return Err(report.problems());
    }

    Ok(Show {
        kind,
        backend: overrides.backend.or(job.backend),
        adapter: overrides.adapter.clone(),
        job_sha256: job_sha256(&written, variant, &output, &files),
        output,
        as_written: AsWritten {
            file: input.file().map(Into::into),
            variant: overrides.variant.clone(),
            sha256: job_sha256(&written, variant, &own_output, &files),
            output: own_output,
            has_own_frames: !overrides.chooses_frames(),
        },
        timeline_id: timeline
            .map(|timeline| timeline.id.clone())
            .unwrap_or_default(),
        rate: episode.rate,
        duration_frames: episode.duration_frames,
        seed: timeline.map_or(0, |timeline| timeline.seed),
        style: style.clone(),
        look: Look::new(style, size),
        finish: Finish::new(&style.post, lut.as_ref(), size),
        sets: catalog
            .sets
            .into_iter()
            .map(|compiled| compiled.set)
            .collect(),
        characters: catalog.characters,
        gestures: catalog.gestures.into_list(),
        overlays,
        overlay_layers: (episode.overlay_ops.into_iter())
            .filter_map(|op| op.written.layer)
            .collect(),
        sounds: episode.sounds,
        cache,
        threads: cpus::thread_count(overrides.threads),
        folder_refusal,
        listed_frames,
        main_size: variant.map(|_| job.output.size()),
        scenes: episode.scenes.into_iter().map(LazyScene::new).collect(),
        report,
    })
}

/// A digest of everything that decides the pixels: the files read, and the output settings.
///
/// It leaves out which frames are rendered, where they go, and the movie. So all machines of a
/// render farm compute the same digest.
fn job_sha256(
    written: &WrittenJob,
    variant: Option<&str>,
    output: &Output,
    files: &JobFiles,
) -> Digest {
    let mut digester = Digester::sha256();
    digester.value(written.documents_digest.0);
    digester.value(files.digest_of_named_files().0);
    digester.value([output.width, output.height]);
    digester.value([output.transparent, output.burn_in]);
    if let Some(name) = variant {
        // A variant's ink is scaled to match that of the job's own picture.
        let main = &written.job.output;
        digester.value(written.variant_digests[name].0);
        digester.value([main.width, main.height]);
    }
    digester.finish()
}
