//! Loads the files that characters name: layered drawings, rigged models, and art to wear.

use super::models;
use crate::named_files::{self, unusable};
use reelwright_character::WornPicture;
use reelwright_character::puppet::Puppet;
use reelwright_character::recognition::{Recognition, Refusal};
use reelwright_character::skinned::Skinned;
use reelwright_formats::model::{ModelFile, rigged};
use reelwright_formats::{Artwork, DeclaredSize, FontFile, decode_picture, layers};
use reelwright_spec::doc::{Character, WornArt};
use reelwright_spec::files::{FileKind, JobFiles};
use reelwright_spec::{Code, Diagnostic, Report, limits};
use reelwright_util::{Blob, Cache, Digest, Digester, Srgba};
use std::collections::BTreeMap;
use std::sync::Arc;

const LIBRARY_PREFIX: &str = "library:";

pub(crate) struct CastFiles<'a, 'f> {
    files: &'a mut JobFiles<'f>,
    cache: &'a Cache,
    fonts: Vec<FontFile>,
    /// The ids of the gestures that a model's clips may stand for.
    gestures: Vec<&'a str>,
    /// The running totals of what has been decoded.
    pixels: u64,
    triangles: usize,
}

impl<'a, 'f> CastFiles<'a, 'f> {
    pub fn new(
        files: &'a mut JobFiles<'f>,
        cache: &'a Cache,
        fonts: Vec<FontFile>,
        gestures: Vec<&'a str>,
    ) -> CastFiles<'a, 'f> {
        CastFiles {
            files,
            cache,
            fonts,
            gestures,
            pixels: 0,
            triangles: 0,
        }
    }

    /// `path` is the character's.
    pub fn puppet(
        &mut self,
        character: &Character,
        path: &str,
        report: &mut Report,
    ) -> Option<(Puppet, Recognition, Digest)> {
        let written = character.rig.file.as_deref()?;
        let file_path = format!("{path}/rig/file");
        let bytes = self.bytes(written, &file_path, report)?;
        let decoded = layers::decode(&bytes, &self.fonts, &mut self.pixels, self.cache);
        let drawing =
            report.ok(decoded.map_err(|error| unusable(written, error, &file_path).into()))?;
        for omission in &drawing.omissions {
            report.warning(omission.warning(written, &file_path));
        }
        let made = Puppet::new(&drawing, &character.rig, height_m(character));
        let (puppet, recognition) = made.map_err(|it| refuse(it, written, path, report)).ok()?;
        Some((puppet, recognition, self.digest(bytes.digest(), character)))
    }

    pub fn model(
        &mut self,
        character: &Character,
        path: &str,
        report: &mut Report,
    ) -> Option<(Skinned, Recognition, Digest)> {
        let written = character.rig.file.as_deref()?;
        let file_path = format!("{path}/rig/file");
        let file = self.model_file(written, &file_path, report)?;
        let decoded = rigged::decode(&file, &character.rig.hide, &mut self.pixels, self.cache);
        let model =
            report.ok(decoded.map_err(|error| unusable(written, error, &file_path).into()))?;
        self.triangles += model.triangles.len();
        if self.triangles > limits::JOB_TRIANGLES {
            let (count, limit) = (self.triangles, limits::JOB_TRIANGLES);
            let message =
                format!("the cast's models come to {count} triangles; the limit is {limit}");
            let problem = Diagnostic::new(Code::TooLarge, &file_path, message);
            report.error(problem.with_help("use fewer models, or decimate them"));
            return None;
        }
        if !model.omissions.is_empty() {
            let left_out = Vec::from_iter(model.omissions.iter().map(ToString::to_string));
            let message = format!("`{written}` is shown without its {}", left_out.join(", "));
            report.warning(Diagnostic::new(Code::Unsupported, &file_path, message));
        }
        let made = Skinned::new(model, &character.rig, height_m(character), &self.gestures);
        let (model, recognition) = made.map_err(|it| refuse(it, written, path, report)).ok()?;
        Some((
            model,
            recognition,
            self.digest(models::digest_of(&file), character),
        ))
    }

    /// `path` is that of the name of its file.
    pub fn picture(
        &mut self,
        art: &WornArt,
        path: &str,
        report: &mut Report,
    ) -> Option<WornPicture> {
        let bytes = self.bytes(&art.file, path, report)?;
        let size = DeclaredSize::of(&bytes);
        self.pixels = self.pixels.saturating_add(size.total_pixels());
        let counts = [
            (size.pixels, "in one image"),
            (self.pixels, "in the cast's images"),
        ];
        for ((count, place), limit) in counts.into_iter().zip(limits::IMAGE_PIXELS) {
            if count > limit {
                let message = format!("this comes to {count} pixels {place}; the limit is {limit}");
                let problem = Diagnostic::new(Code::TooLarge, path, message);
                report.error(problem.with_help("use fewer images, or smaller ones"));
                return None;
            }
        }
        let decoded = decode_picture(&bytes, &self.fonts);
        let decoded = report.ok(decoded.map_err(|error| unusable(&art.file, error, path).into()))?;
        for omission in &decoded.omissions {
            report.warning(omission.warning(&art.file, path));
        }
        let frames = decoded
            .frames
            .map(|it| Artwork::from_picture(it, Srgba::WHITE, self.cache));
        Some(WornPicture::new(
            art,
            Arc::new(frames),
            self.with_fonts(bytes.digest()).finish(),
        ))
    }

    fn bytes(&mut self, written: &str, path: &str, report: &mut Report) -> Option<Blob> {
        let Some(name) = written.strip_prefix(LIBRARY_PREFIX) else {
            return named_files::bytes(written, FileKind::Artwork, path, self.files, report);
        };
        let bytes = reelwright_library::artwork(name);
        if bytes.is_none() {
            let message = format!("the library has no file `{name}`");
            let problem = Diagnostic::new(Code::UnknownReference, path, message);
            report.unknown_name(problem, name, reelwright_library::artwork_names);
        }
        bytes.map(|bytes| Blob::new(bytes.to_vec()))
    }

    fn model_file(&mut self, written: &str, path: &str, report: &mut Report) -> Option<ModelFile> {
        if written.starts_with(LIBRARY_PREFIX) {
            let main = self.bytes(written, path, report)?;
            return Some(ModelFile {
                main,
                linked: BTreeMap::new(),
            });
        }
        let file = named_files::locate(written, path, report);
        report.ok(models::read(&file, written, path, self.files))
    }

    /// A drawing's text is set in the job's fonts.
    fn with_fonts(&self, file: Digest) -> Digester {
        let mut digester = Digester::default();
        digester.value(file.0);
        for font in &self.fonts {
            digester.list((**font).as_ref());
        }
        digester
    }

    /// Covers all that a puppet or a model is made from.
    fn digest(&self, file: Digest, character: &Character) -> Digest {
        let choices = format!("{:?} {:?}", character.rig, character.body.height_cm);
        let mut digester = self.with_fonts(file);
        digester.list(choices.as_bytes());
        digester.finish()
    }
}

fn height_m(character: &Character) -> Option<f32> {
    character.body.height_cm.map(|height_cm| height_cm / 100.0)
}

/// `path` is the character's.
fn refuse(refusal: Refusal, written: &str, path: &str, report: &mut Report) {
    let message = refusal.to_string();
    match refusal {
        Refusal::NoCharacter { help, .. } => {
            report.error(unusable(written, message, &format!("{path}/rig/file")).with_help(help));
        }
        Refusal::Unknown {
            keys: [field, key],
            name,
            known,
            ..
        } => {
            let path = reelwright_spec::pointer::child(&format!("{path}/rig/{field}"), &key);
            let problem = Diagnostic::new(Code::UnknownReference, path, message);
            report.unknown_name(problem, &name, || known);
        }
    }
}
