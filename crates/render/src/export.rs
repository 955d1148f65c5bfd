//! Runs an export: works frames out on every thread, hands them to a writer in order, and writes its file.

use crate::crew::Crew;
use crate::folder::Folder;
use crate::{Outcome, Progress, RunOptions};
use reelwright_draw::ItemId;
use reelwright_export::gltf::Diorama;
use reelwright_export::riv::{Reel, Still, Tolerance};
use reelwright_light::Workshop;
use reelwright_player::Player;
use reelwright_spec::doc::{Documents, Scene};
use reelwright_spec::{Code, Diagnostic, limits};
use std::ops::Range;
use std::path::Path;

/// How many frames each thread works out before they are handed on.
const FRAMES_IN_HAND: usize = 4;

/// What to export.
#[derive(Clone, Debug)]
pub enum Format {
    Riv {
        tolerance_px: f32,
        actor: Option<String>,
        keeps_shots: bool,
    },
    Gltf,
}

/// A file, not yet written.
pub struct Exported {
    pub bytes: Vec<u8>,
    pub frames: Range<u32>,
    pub warnings: Vec<Diagnostic>,
}

fn refusal(code: Code, message: impl Into<String>, help: &str) -> Box<Diagnostic> {
    Diagnostic::new(code, "", message).with_help(help).into()
}

/// `file` is only looked at for its name.
pub fn make(
    player: &Player,
    format: &Format,
    file: &Path,
    options: &RunOptions,
) -> Outcome<Exported> {
    let ending = file
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let endings: &[&str] = if let Format::Gltf = format {
        &["glb", "gltf"]
    } else {
        &["riv"]
    };
    if !endings.contains(&&*ending) {
        let message = format!(
            "expected `{}` to end in .{}",
            file.display(),
            endings.join(" or .")
        );
        return Err(refusal(
            Code::InvalidValue,
            message,
            "`--out` names the file, and not a folder",
        ));
    }
    let timeline = &player.job().job().documents.timeline;
    if timeline.is_absent() {
        return Err(refusal(
            Code::MissingField,
            "this job has no `timeline`, and so no frames",
            "give it a scene and a shot",
        ));
    }
    let listed = player.job().frames();
    let frames = listed[0]..listed[listed.len() - 1] + 1;
    if frames.len() != listed.len() {
        return Err(refusal(
            Code::InvalidValue,
            "an export plays every frame, and these have gaps",
            "give one range, such as `--frames 0-47`",
        ));
    }
    match format {
        Format::Riv {
            tolerance_px,
            actor,
            keeps_shots,
        } => {
            let solo = actor
                .as_ref()
                .map(|actor| player.solo(actor, frames.clone(), *keeps_shots))
                .transpose()?;
            let (size, tolerance) = (
                player.job().job().output.size(),
                Tolerance { px: *tolerance_px },
            );
            let (workshop, mut reel) = (
                Workshop {
                    store: None,
                    threads: options.threads,
                },
                Reel::new(tolerance),
            );
            let still = |frame: u32| {
                let list = solo.as_ref().map_or_else(
                    || player.evaluate_in(frame, &workshop),
                    |solo| player.evaluate_solo(solo, frame),
                )?;
                Ok(Still::of(&list, size, tolerance))
            };
            in_order(frames.clone(), options, still, |still| {
                reel.add(still);
                reel.weight()
            })?;
            let layers = timeline
                .overlay_ops()
                .into_iter()
                .filter_map(|op| op.layer.as_deref());
            let names = layers
                .map(|layer| (ItemId::named("overlay").child(layer), layer))
                .collect();
            let warnings = reel.losses().iter().map(|loss| {
                Diagnostic::new(
                    Code::LeftOut,
                    loss.told().1,
                    format!("in Rive, {}", loss.told().0),
                )
            });
            let name = actor
                .as_ref()
                .or(Some(&timeline.id).filter(|id| !id.is_empty()))
                .map_or("episode", String::as_str);
            Ok(Exported {
                bytes: reel.write(name, size, timeline.fps.0, &names),
                frames,
                warnings: warnings.collect(),
            })
        }
        Format::Gltf => {
            let scene = timeline
                .scenes
                .iter()
                .rfind(|scene| scene.start_frame <= frames.start)
                .unwrap_or(&timeline.scenes[0]);
            if frames.end > timeline.frames_of(scene).end {
                let scenes: Vec<_> = timeline
                    .scenes
                    .iter()
                    .map(|scene| format!("`{}`", scene.id))
                    .collect();
                let help = format!("choose with `--scene`, from {}", scenes.join(", "));
                return Err(refusal(
                    Code::InvalidValue,
                    "a glTF file holds one scene, and these frames are of several",
                    &help,
                ));
            }
            let mut diorama = Diorama::default();
            in_order(
                frames.clone(),
                options,
                |frame| player.tableau(frame),
                |tableau| {
                    diorama.add(tableau);
                    diorama.weight()
                },
            )?;
            let warnings = gltf_losses(&player.job().job().documents, scene, diorama.zooms());
            Ok(Exported {
                bytes: diorama.write(&scene.id, timeline.fps.0, ending == "glb"),
                frames,
                warnings,
            })
        }
    }
}

/// `take` says how many bytes it holds so far.
fn in_order<T: Send>(
    frames: Range<u32>,
    options: &RunOptions,
    make: impl Fn(u32) -> Outcome<T> + Sync,
    mut take: impl FnMut(T) -> usize,
) -> Outcome<()> {
    let (crew, mut done) = (Crew::new(options.threads)?, 0);
    for batch in Vec::from_iter(frames.clone()).chunks(FRAMES_IN_HAND * crew.threads()) {
        for made in crew.map(batch.len(), |index| make(batch[index]))? {
            if take(made) > limits::EXPORT_BYTES {
                let message = format!(
                    "after {done} frames this export is past the limit of {} bytes",
                    limits::EXPORT_BYTES
                );
                return Err(refusal(
                    Code::TooLarge,
                    message,
                    "export a shot or a scene at a time",
                ));
            }
            done += 1;
        }
        options.progress.inspect(|tell| {
            tell(Progress {
                done,
                total: frames.len(),
            })
        });
    }
    Ok(())
}

fn gltf_losses(documents: &Documents, scene: &Scene, zooms: bool) -> Vec<Diagnostic> {
    let set = documents.sets.iter().filter(|set| set.id == scene.set);
    let mut decals = set
        .clone()
        .flat_map(|set| &set.elements)
        .flat_map(|element| &element.decals);
    let parts = [
        (
            set.clone().any(|set| set.backdrop.is_some()),
            "the backdrop",
        ),
        (
            decals.any(|decal| decal.playback.rive.is_some()),
            "screens that play Rive files",
        ),
        (
            set.clone()
                .flat_map(|set| &set.elements)
                .any(|element| element.params.scan.is_some()),
            "scans",
        ),
        (!scene.fx.is_empty(), "effects"),
        (!scene.damage.is_empty(), "damage marks"),
        (scene.lighting.keys().len() > 1, "changes of lighting"),
        (
            !scene.overlays.is_empty() || !documents.timeline.overlays.is_empty(),
            "overlays",
        ),
    ];
    let parts: Vec<_> = parts
        .into_iter()
        .filter(|part| part.0)
        .map(|part| part.1)
        .collect();
    let left_out =
        (!parts.is_empty()).then(|| format!("in glTF, these are left out: {}", parts.join(", ")));
    let zoom = zooms.then(|| {
        "a lens changes, which only programs that know `KHR_animation_pointer` will follow".into()
    });
    left_out
        .into_iter()
        .chain(zoom)
        .map(|message| Diagnostic::new(Code::LeftOut, "", message))
        .collect()
}

/// Writes a file whole or not at all, making its folder if need be.
pub fn write_file(file: &Path, bytes: &[u8]) -> Outcome<()> {
    Folder::create(file.parent().unwrap_or(Path::new("")))?.write(
        &file.file_name().unwrap_or_default().to_string_lossy(),
        bytes,
    )
}
