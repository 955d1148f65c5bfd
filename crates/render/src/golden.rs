//! Draws a suite's pictures, and checks them against their goldens or writes those anew.

use crate::compare::{self, Case, Report};
use crate::crew::Crew;
use crate::desk::draw_list;
use crate::folder::Folder;
use crate::{Outcome, Renderer, encode};
use image::RgbaImage;
use reelwright_draw::Picture;
use reelwright_player::{Player, Subject};
use reelwright_spec::suite::{Suite, SuiteJob};
use reelwright_spec::{Code, Diagnostic, Diagnostics, Draft};
use reelwright_util::SizePx;
use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::OnceLock;

/// A suite whose jobs have all loaded.
pub struct Goldens {
    suite: Suite,
    players: Vec<Player>,
    /// Each picture's name, its job's place in the list, and what it shows.
    pub pictures: Vec<(String, usize, Subject)>,
    pub warnings: Vec<Diagnostic>,
}

impl Goldens {
    pub fn load(file: &Path) -> Result<Goldens, Diagnostics> {
        let (suite, warnings) = reelwright_spec::load::suite(file)?;
        let (mut players, mut pictures, mut problems, mut taken) = (
            Vec::new(),
            Vec::new(),
            Diagnostics::default(),
            BTreeSet::new(),
        );
        problems.warnings = warnings;
        for (index, entry) in suite.jobs.iter().enumerate() {
            let fault = |code, message: String| {
                Diagnostic::new(
                    code,
                    format!("/jobs/{index}"),
                    format!("job {index} of `{}`: {message}", file.display()),
                )
            };
            match Draft::from_file(&entry.job, &entry.overrides(&suite)).and_then(Player::new) {
                Ok(player) => {
                    let named = named(entry, &player).map_err(|message| {
                        problems.errors.push(fault(Code::InvalidValue, message))
                    });
                    for (name, subject) in named.unwrap_or_default() {
                        if !taken.insert(name.to_lowercase()) {
                            let problem = fault(
                                Code::Duplicate,
                                format!("another golden is already called `{name}`"),
                            );
                            problems
                                .errors
                                .push(problem.with_help("give this job a `name`"));
                        }
                        pictures.push((name, players.len(), subject));
                    }
                    problems.warnings.extend_from_slice(player.job().warnings());
                    players.push(player);
                }
                Err(found) => problems.errors.extend(found.errors),
            }
        }
        if problems.errors.is_empty() {
            Ok(Goldens {
                suite,
                players,
                pictures,
                warnings: problems.warnings,
            })
        } else {
            Err(problems)
        }
    }

    pub fn draw(&self, index: usize, renderer: &Renderer) -> Outcome<RgbaImage> {
        let (_, job, subject) = &self.pictures[index];
        let (mut picture, mut samples) = (Picture::clear(SizePx::new(0, 0)), Vec::new());
        renderer.draw(
            &draw_list(
                &self.players[*job],
                subject,
                renderer,
                &Default::default(),
                &mut picture,
            )?,
            &mut picture,
        )?;
        encode::samples(&picture, true, &mut samples);
        Ok(
            RgbaImage::from_raw(picture.size.width, picture.size.height, samples)
                .expect("there are four samples to a pixel"),
        )
    }

    /// `visit` is given each picture's name, its golden, and what is drawn now.
    fn each(
        &self,
        renderer: &Renderer,
        threads: Option<NonZeroUsize>,
        visit: impl Fn(&str, compare::Found, RgbaImage) -> Outcome<Case> + Sync,
    ) -> Outcome<Vec<Case>> {
        let cases: Vec<_> = self.pictures.iter().map(|_| OnceLock::new()).collect();
        Crew::new(threads)?.share(cases.len(), || {
            |index: usize| {
                let name = &self.pictures[index].0;
                let golden = compare::open(&self.suite.goldens.join(format!("{name}.png")));
                visit(name, golden, self.draw(index, renderer)?)
                    .map(|case| _ = cases[index].set(case))
            }
        })?;
        Ok(cases.into_iter().filter_map(OnceLock::into_inner).collect())
    }

    pub fn check(
        &self,
        renderer: &Renderer,
        threads: Option<NonZeroUsize>,
        report: &Report,
    ) -> Outcome<Vec<Case>> {
        let tolerance = matches!(renderer, Renderer::Wgpu(_)).then_some(self.suite.tolerance.wgpu);
        self.each(renderer, threads, |name, golden, drawn| {
            compare::judge(name, &golden, &Ok(drawn), tolerance, Some(report))
        })
    }

    /// Writes each golden that is missing or differs, as the reference back end draws it. Those are the cases with a fault.
    pub fn update(
        &self,
        threads: Option<NonZeroUsize>,
        report: Option<&Report>,
    ) -> Outcome<Vec<Case>> {
        let folder = Folder::create(&self.suite.goldens)?;
        self.each(
            &Renderer::Cpu(reelwright_raster::Rasterizer::fastest()),
            threads,
            |name, golden, drawn| {
                let case = compare::judge(name, &golden, &Ok(drawn.clone()), None, report)?;
                case.fault.iter().try_for_each(|_| {
                    folder.write(&format!("{name}.png"), &compare::compact_png(&drawn))
                })?;
                Ok(case)
            },
        )
    }
}

/// The pictures that an entry asks for, each with the name of its golden.
fn named(entry: &SuiteJob, player: &Player) -> Result<Vec<(String, Subject)>, String> {
    let stem = |file: &Path| {
        file.file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let label = |(subject, file): (Subject, String)| {
        (
            subject
                .frame()
                .map_or(stem(file.as_ref()), |frame| frame.to_string()),
            subject,
        )
    };
    let mut pictures: Vec<_> = player.subjects().into_iter().map(label).collect();
    let (has_frames, known): (_, Vec<_>) = (
        player.job().job().kind.has_frames(),
        pictures.iter().map(|picture| picture.0.clone()).collect(),
    );
    if let Some(unknown) = entry.only.iter().find(|wanted| !known.contains(wanted)) {
        return Err(format!(
            "it has no picture `{unknown}`; {}",
            reelwright_spec::diagnostic::suggest(unknown, &known)
        ));
    } else if !has_frames && !entry.stills.is_empty() {
        return Err("only a job of frames has `stills`; use `only`".into());
    }
    let listed = entry
        .frames
        .as_ref()
        .map(|frames| frames.to_vec())
        .unwrap_or_default();
    pictures.retain(|(label, subject)| {
        let is_listed = entry.stills.is_empty()
            || subject
                .frame()
                .is_some_and(|frame| listed.binary_search(&frame).is_ok());
        is_listed && (entry.only.is_empty() || entry.only.contains(label))
    });
    let (name, is_alone) = (
        entry.name.clone().unwrap_or(stem(&entry.job)),
        pictures.len() == 1 && entry.stills.is_empty(),
    );
    pictures.extend(
        entry
            .stills
            .iter()
            .map(|(label, &frame)| (label.clone(), Subject::Frame(frame))),
    );
    pictures.iter_mut().for_each(|picture| {
        picture.0 = if is_alone {
            name.clone()
        } else {
            format!("{name}_{}", picture.0)
        }
    });
    match pictures
        .iter()
        .find(|picture| picture.0.contains(['/', '\\', '\0']))
    {
        Some((name, _)) => Err(format!(
            "`{name}` cannot be a file's name; leave out the slashes"
        )),
        None => Ok(pictures),
    }
}
