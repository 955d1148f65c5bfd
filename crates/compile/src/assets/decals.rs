//! Loads what decals show: images, lettering and Rive animations.
//!
//! A decal is flat artwork on the surface of an element, which is one object of a set or a prop.

use super::lettering;
use super::list::ElementList;
use crate::named_files::{self, unusable};
use reelwright_formats::rive::ArtboardLoader;
use reelwright_formats::{Artwork, DeclaredSize, Lettering, Sequence, decode_picture};
use reelwright_spec::doc::{Decal, Playback};
use reelwright_spec::files::{FileKind, JobFiles};
use reelwright_spec::{Code, Diagnostic, Report, limits};
use reelwright_stage::{Assets, DecalArt};
use reelwright_text::{Font, FontList};
use reelwright_util::{Blob, Cache, Digest, Srgba};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The default colours: of the backing behind an animation, and of lettering.
const DEFAULT_BACKING_COLOR: Srgba = Srgba::rgb(0x17121c);
const DEFAULT_TEXT_COLOR: Srgba = Srgba::rgb(0x241a26);

/// Everything that decides what a decal shows. Decals with equal keys share one decoded artwork.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ArtKey<'a> {
    text: &'a Option<String>,
    playback: &'a Playback,
    color: Option<[u8; 4]>,
    file: Option<Digest>,
}

/// Some art that is needed, with the first decal that shows it.
struct Request<'a> {
    decal: &'a Decal,
    path: String,
    /// The image, the Rive file or the font.
    file: Option<Blob>,
}

/// One decal of one element, as indices: of the element list, the element in it, and the request.
struct Use {
    list: usize,
    element: usize,
    request: usize,
}

/// Decodes each distinct artwork once, and adds it to `assets`, which has one entry for each list.
pub(super) fn load(
    lists: &[ElementList],
    assets: &mut [Assets],
    fonts: &FontList,
    files: &mut JobFiles,
    cache: &Cache,
    report: &mut Report,
) {
    let (requests, uses) = gather(lists, files, report);
    // Limits are checked from the files' headers, so that a job past one is refused quickly.
    if let Some(problem) = first_exceeded_limit(&requests) {
        return report.error(problem);
    }

    let mut artboards = ArtboardLoader::new(cache);
    let mut arts = Vec::new();
    for request in &requests {
        let mut warnings = Vec::new();
        let art = request.decode(&mut artboards, fonts, cache, &mut warnings);
        arts.push(report.ok(art));
        for warning in warnings {
            report.warning(warning);
        }
    }
    for each in uses {
        if let Some(art) = &arts[each.request] {
            let file_digest = requests[each.request].file.as_ref().map(Blob::digest);
            let sources = Vec::from_iter(file_digest.into_iter().chain([fonts.digest()]));
            assets[each.list].add_decal(each.element, art.clone(), &sources);
        }
    }
}

/// Lists the distinct artworks and every use of them. An invalid decal is left out.
fn gather<'a>(
    lists: &[ElementList<'a>],
    files: &mut JobFiles,
    report: &mut Report,
) -> (Vec<Request<'a>>, Vec<Use>) {
    let mut requests = Vec::new();
    let mut request_by_key = BTreeMap::new();
    let mut uses = Vec::new();
    for (list_index, list) in lists.iter().enumerate() {
        for (element_index, (element, element_path)) in list.with_paths().enumerate() {
            for (index, decal) in element.decals.iter().enumerate() {
                let Some(request) = Request::read(
                    decal,
                    format!("{element_path}/decals/{index}"),
                    files,
                    report,
                ) else {
                    continue;
                };
                let request_index = *request_by_key
                    .entry(request.key())
                    .or_insert(requests.len());
                if request_index == requests.len() {
                    requests.push(request);
                }
                uses.push(Use {
                    list: list_index,
                    element: element_index,
                    request: request_index,
                });
            }
        }
    }
    (requests, uses)
}

fn first_exceeded_limit(requests: &[Request]) -> Option<Diagnostic> {
    let mut total_pixels = 0;
    let mut text_bytes = 0;
    for (index, request) in requests.iter().enumerate() {
        let image = request
            .file
            .as_ref()
            .filter(|_| request.decal.image.is_some());
        let size = image.map(|file| DeclaredSize::of(file));
        let pixels = size.map_or(0, |size| size.pixels);
        total_pixels = size
            .map_or(0, DeclaredSize::total_pixels)
            .saturating_add(total_pixels);
        text_bytes += request.decal.text.as_ref().map_or(0, String::len) as u64;
        let counts = [
            (pixels, limits::IMAGE_PIXELS[0], "pixels in one image"),
            (total_pixels, limits::IMAGE_PIXELS[1], "pixels of images"),
            (text_bytes, limits::LETTERING_BYTES, "bytes of lettering"),
            (
                index as u64 + 1,
                limits::ARTWORKS as u64,
                "different decals",
            ),
        ];
        for (count, limit, noun) in counts {
            if count > limit {
                let message = format!("this comes to {count} {noun}; the limit is {limit}");
                let help = "use fewer, or smaller ones: artwork is kept at 2048 pixels a side";
                return Some(
                    Diagnostic::new(Code::TooLarge, &request.path, message).with_help(help),
                );
            }
        }
    }
    None
}

impl<'a> Request<'a> {
    fn read(
        decal: &'a Decal,
        path: String,
        files: &mut JobFiles,
        report: &mut Report,
    ) -> Option<Request<'a>> {
        let named = [
            ("image", &decal.image),
            ("rive", &decal.playback.rive),
            ("font", &decal.font),
        ];
        let file = match named
            .into_iter()
            .find_map(|(key, written)| Some((key, written.as_ref()?)))
        {
            Some((key, written)) => Some(named_files::bytes(
                written,
                FileKind::Artwork,
                &format!("{path}/{key}"),
                files,
                report,
            )?),
            None => None,
        };
        let sources = [&decal.image, &decal.text, &decal.playback.rive];
        let has_one_source = sources.into_iter().flatten().count() == 1;
        has_one_source.then_some(Request { decal, path, file })
    }

    fn key(&self) -> ArtKey<'a> {
        ArtKey {
            text: &self.decal.text,
            playback: &self.decal.playback,
            color: self.decal.color.map(|color| color.0.0),
            file: self.file.as_ref().map(Blob::digest),
        }
    }

    fn decode(
        &self,
        artboards: &mut ArtboardLoader,
        fonts: &FontList,
        cache: &Cache,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<DecalArt, Box<Diagnostic>> {
        let decal = self.decal;
        let color = decal.color.map(|color| color.0);
        let bytes = self.file.as_deref().unwrap_or_default();
        let frames = if let Some(text) = &decal.text {
            let lettering = self.lettering(text, fonts, warnings)?;
            Sequence::still(Artwork::from_lettering(
                lettering,
                color.unwrap_or(DEFAULT_TEXT_COLOR),
                cache,
            ))
        } else if let Some(written) = &decal.image {
            let path = format!("{}/image", self.path);
            let decoded = decode_picture(bytes, &fonts.files())
                .map_err(|error| unusable(written, error, &path))?;
            let omissions = decoded.omissions.iter();
            warnings.extend(omissions.map(|omission| omission.warning(written, &path)));
            let tint = color.unwrap_or(Srgba::WHITE);
            (decoded.frames).map(|picture| Artwork::from_picture(picture, tint, cache))
        } else {
            let artboard = artboards.get(&decal.playback, bytes, &self.path, warnings)?;
            return Ok(DecalArt::Screen {
                artboard,
                backing: color.unwrap_or(DEFAULT_BACKING_COLOR),
            });
        };
        Ok(DecalArt::Picture(Arc::new(frames)))
    }

    fn lettering(
        &self,
        text: &str,
        job_fonts: &FontList,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Lettering, Box<Diagnostic>> {
        let fonts = match self.file.clone().zip(self.decal.font.as_ref()) {
            Some((file, written)) => {
                let path = format!("{}/font", self.path);
                let font =
                    Font::from_blob(file).map_err(|error| unusable(written, error, &path))?;
                job_fonts.after(font)
            }
            None => job_fonts.clone(),
        };
        for (shortfall, characters) in fonts.shortfalls([text]) {
            let path = format!("{}/text", self.path);
            let warning = Diagnostic::new(Code::MissingGlyph, path, shortfall.message(&characters));
            warnings.push(warning.with_help(shortfall.help()));
        }
        Ok(lettering::typeset(text, &fonts))
    }
}
