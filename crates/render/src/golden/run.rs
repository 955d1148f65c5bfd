//! Draws a loaded suite's pictures, and checks or updates its goldens.

use super::folder::{GoldenFolder, file_name};
use super::record::pixels_sha256;
use super::suite::Goldens;
use crate::atomic_file::Destination;
use crate::backend::Renderer;
use crate::compare::{Case, OpenError, Report, judge, open};
use crate::error::{Error, Outcome};
use crate::subject::draw_list;
use crate::workers::Workers;
use image::RgbaImage;
use reelwright_light::BakeOptions;
use reelwright_media::png::encode_compact;
use reelwright_media::samples::to_rgba_image;
use reelwright_spec::doc::Backend;
use reelwright_spec::suite::Tolerance;
use reelwright_spec::{Code, Diagnostic, Diagnostics};

/// The warnings which mean that a picture has a placeholder, or a gap, where something should be.
const PLACEHOLDER_CODES: [Code; 4] = [
    Code::UnsupportedPiece,
    Code::UnsupportedEmitter,
    Code::UnsupportedFx,
    Code::MissingGlyph,
];

impl Goldens {
    /// Compares each picture with its golden. On the CPU they must be the same; on wgpu they must
    /// be within the suite's tolerance. A golden that its job no longer draws is a fault too. The
    /// pictures of each fault are saved to `report`.
    pub fn check(&self, backend: Backend, report: &Report) -> Result<Vec<Case>, Error> {
        let folder = self.open_folder()?;
        let obsolete = self.begin(&folder, Some(report))?;
        let renderer = Renderer::open_on(backend, self.adapter.as_deref(), None)?;
        let is_on_gpu = !matches!(renderer, Renderer::Cpu(_));
        let tolerance = is_on_gpu.then_some(self.wgpu_tolerance);

        let mut cases = Workers::new(self.threads)?.map(self.pictures.len(), |index| {
            let drawn = self.draw(index, &renderer)?;
            self.compare(&folder, index, &drawn, tolerance, Some(report))
        })?;
        for name in &obsolete {
            cases.push(obsolete_case(&folder, name, Some(report))?);
        }
        Ok(cases)
    }

    /// Writes each golden that is missing or differs, and removes each that its job no longer
    /// draws: those are the cases that have a fault. They are drawn on the CPU, since only its
    /// pictures are the same on every machine.
    ///
    /// It changes nothing if a job draws a placeholder, or if a file that is not the suite's is in
    /// the way.
    pub fn update(&self, report: Option<&Report>) -> Result<Vec<Case>, Error> {
        Error::deny_warnings(&self.placeholders())?;
        let folder = self.open_folder()?;
        let obsolete = self.begin(&folder, report)?;
        let renderer = Renderer::open(Backend::Cpu)?;
        let workers = Workers::new(self.threads)?;
        if !self.force {
            self.ensure_replaceable(&folder, &renderer, &workers)?;
        }

        // These go first. Where a file system ignores case, one may be the file of a new golden.
        let files = Destination::create(&self.folder)?;
        let mut removed = Vec::new();
        for name in &obsolete {
            removed.push(obsolete_case(&folder, name, report)?);
            folder.remove(name)?;
        }

        let updated = workers.map(self.pictures.len(), |index| {
            let drawn = self.draw(index, &renderer)?;
            let case = self.compare(&folder, index, &drawn, None, report)?;
            if case.fault.is_some() {
                files.write(&file_name(&case.name), &encode_compact(&drawn))?;
            }
            Ok((case, pixels_sha256(&drawn)))
        })?;
        let (mut cases, hashes): (Vec<Case>, _) = updated.into_iter().unzip();
        folder.record(hashes)?;
        cases.extend(removed);
        Ok(cases)
    }

    /// Draws the picture at `index` among [`Goldens::names`].
    #[doc(hidden)]
    pub fn draw(&self, index: usize, renderer: &Renderer) -> Outcome<RgbaImage> {
        let picture = &self.pictures[index];
        let player = &self.players[picture.entry_index];
        let bake_options = BakeOptions {
            store: None,
            threads: self.threads,
        };
        let list = draw_list(player, &picture.subject, renderer, &bake_options)?;
        Ok(to_rgba_image(&renderer.picture_of(&list, &self.cache)?))
    }

    fn open_folder(&self) -> Outcome<GoldenFolder<'_>> {
        GoldenFolder::open(&self.folder, &self.file, &self.entries)
    }

    /// Tells the report which cases there will be. Returns the names of the obsolete goldens.
    fn begin(&self, folder: &GoldenFolder, report: Option<&Report>) -> Outcome<Vec<String>> {
        let obsolete = folder.obsolete();
        if let Some(report) = report {
            let names = self.names().map(String::from).chain(obsolete.clone());
            report.expect(&Vec::from_iter(names))?;
        }
        Ok(obsolete)
    }

    fn compare(
        &self,
        folder: &GoldenFolder,
        index: usize,
        drawn: &RgbaImage,
        tolerance: Option<Tolerance>,
        report: Option<&Report>,
    ) -> Outcome<Case> {
        let name = &self.pictures[index].name;
        let golden = open(&folder.file(name));
        judge(name, golden.as_ref(), Ok(drawn), tolerance, report)
    }

    /// A problem for each placeholder that the suite's jobs draw.
    fn placeholders(&self) -> Vec<Diagnostic> {
        let mut problems = self.warnings().to_vec();
        problems.retain(|warning| PLACEHOLDER_CODES.contains(&warning.code));

        for (index, player) in self.players.iter().enumerate() {
            let pictures = self
                .pictures
                .iter()
                .filter(|picture| picture.entry_index == index);
            let mut missing = pictures.map(|picture| player.missing_label_glyphs(&picture.subject));
            if let Some(letters) = missing.find(|letters| !letters.is_empty()) {
                let job = self.entries[index].job.display();
                let letters = String::from_iter(letters);
                let message = format!("the labels of `{job}` have no glyph for {letters:?}");
                let problem =
                    Diagnostic::new(Code::MissingGlyph, format!("/jobs/{index}"), message);
                problems.push(problem.with_help("change the id or the name that has them"));
            }
        }

        for problem in &mut problems {
            problem
                .message
                .insert_str(0, "a golden cannot be made while ");
        }
        problems
    }

    /// Fails if an update would replace files that are not the suite's. One that already has the
    /// right pixels is not replaced, and becomes the suite's.
    fn ensure_replaceable(
        &self,
        folder: &GoldenFolder,
        renderer: &Renderer,
        workers: &Workers,
    ) -> Result<(), Error> {
        let problems = workers.map(self.pictures.len(), |index| {
            let picture = &self.pictures[index];
            if folder.may_replace(&picture.name, picture.entry_index) {
                return Ok(None);
            }
            let drawn = self.draw(index, renderer)?;
            let case = self.compare(folder, index, &drawn, None, None)?;
            Ok(case.fault.map(|_| in_the_way(folder, &picture.name)))
        })?;

        let problems = Diagnostics::from_iter(problems.into_iter().flatten());
        if problems.errors.is_empty() {
            return Ok(());
        }
        Err(problems.into())
    }
}

fn obsolete_case(folder: &GoldenFolder, name: &str, report: Option<&Report>) -> Outcome<Case> {
    let file = folder.file(name);
    let golden = open(&file);
    let mut case = judge(
        name,
        golden.as_ref(),
        Err(&OpenError::Obsolete(file)),
        None,
        report,
    )?;
    case.obsolete = true;
    Ok(case)
}

fn in_the_way(folder: &GoldenFolder, name: &str) -> Diagnostic {
    let file = folder.file(name);
    let message = format!(
        "`{}` exists, and is not this suite's golden",
        file.display()
    );
    Diagnostic::new(Code::OutputExists, "/goldens", message)
        .with_help("give the job another `name` in the suite, or replace the file with `--force`")
}
