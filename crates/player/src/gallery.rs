//! Reads the artwork for every decal when the job loads.

use glam::Vec2;
use reelwright_draw::Path;
use reelwright_formats::rive::Films;
use reelwright_formats::{Artwork, Lettering};
use reelwright_spec::doc::{Decal, Documents};
use reelwright_spec::{Code, Diagnostic, Diagnostics, limits};
use reelwright_stage::{Gallery, Poster};
use reelwright_text::{BUNDLED_FONT, Font};
use reelwright_util::Srgba;
use std::collections::BTreeMap;

const UNLIT_SCREEN: Srgba = Srgba::rgb(0x17121c);
const LETTERING: Srgba = Srgba::rgb(0x241a26);
/// In ems: from one baseline to the next, and the clear margin round the ink.
const LEADING: f32 = 1.15;
const MARGIN: f32 = 0.08;

/// The problems are not yet placed in their files.
pub fn hang(documents: &Documents) -> (Gallery, Diagnostics) {
    let (mut gallery, mut problems, mut films) =
        (Gallery::default(), Diagnostics::default(), Films::default());
    gallery.models = crate::models::read(documents, &mut problems);
    gallery.clouds = crate::scans::read(documents, &mut problems);
    let elements = documents.element_lists().flat_map(|list| list.1);
    let mut alike: BTreeMap<_, Vec<&Decal>> = BTreeMap::new();
    for decal in elements.flat_map(|element| &element.decals) {
        // A file that is named twice is held once.
        let file = decal.file.as_ref().map(|file| file.as_ptr());
        alike
            .entry((
                &decal.text,
                &decal.playback,
                decal.color.map(|color| color.0.0),
                file,
            ))
            .or_default()
            .push(decal);
    }
    let mut alike: Vec<_> = alike.into_values().collect();
    alike.sort_by_key(|decals| &decals[0].path);
    problems
        .errors
        .extend(excess(alike.iter().map(|decals| decals[0])));
    for decals in alike.iter().take(if problems.errors.is_empty() {
        alike.len()
    } else {
        0
    }) {
        let Decal {
            playback,
            file,
            path,
            color,
            ..
        } = decals[0];
        let poster = match (&playback.rive, file) {
            (Some(_), Some(file)) => films
                .get(playback, file, path, &mut problems.warnings)
                .map(|film| Poster::Playing(film, color.map_or(UNLIT_SCREEN, |color| color.0))),
            _ => artwork(decals[0], &mut problems.warnings)
                .map(|artwork| Poster::Still(artwork.into())),
        };
        match poster {
            Ok(poster) => gallery.posters.extend(
                decals
                    .iter()
                    .map(|decal| (decal.path.clone(), poster.clone())),
            ),
            Err(problem) => problems.errors.push(*problem),
        }
    }
    (gallery, problems)
}

/// The first limit that some different decals are past, going by their files' headers.
fn excess<'a>(decals: impl Iterator<Item = &'a Decal>) -> Option<Diagnostic> {
    let ([each, all], mut total) = (limits::IMAGE_PIXELS, 0);
    decals.enumerate().find_map(|(index, decal)| {
        let pixels = decal
            .file
            .as_deref()
            .filter(|_| decal.image.is_some())
            .map_or(0, reelwright_formats::declared_pixels);
        total += pixels;
        let counts = [
            (pixels, each, "pixels in one image"),
            (total, all, "pixels of images"),
            (
                index as u64 + 1,
                limits::ARTWORKS as u64,
                "different decals",
            ),
        ];
        let (count, limit, noun) = counts.into_iter().find(|(count, limit, _)| count > limit)?;
        let problem = Diagnostic::new(
            Code::TooLarge,
            &decal.path,
            format!("this comes to {count} {noun}; the limit is {limit}"),
        );
        Some(problem.with_help("use fewer, or smaller ones: artwork is kept at 2048 pixels a side"))
    })
}

fn artwork(decal: &Decal, warnings: &mut Vec<Diagnostic>) -> Result<Artwork, Box<Diagnostic>> {
    let unusable = |key: &str, file: &Option<String>, reason: String| {
        let message = format!(
            "cannot use `{}`: {reason}",
            file.as_deref().unwrap_or_default()
        );
        Box::new(Diagnostic::new(
            Code::Syntax,
            format!("{}/{key}", decal.path),
            message,
        ))
    };
    let color = decal.color.map(|color| color.0);
    let Some(text) = &decal.text else {
        let bytes = decal.file.as_deref().unwrap_or_default();
        return reelwright_formats::picture(bytes, BUNDLED_FONT)
            .map(|picture| Artwork::new(picture, color.unwrap_or(Srgba::WHITE)))
            .map_err(|error| unusable("image", &decal.image, error.to_string()));
    };
    let font = decal.file.clone().map_or(Some(Font::bundled()), Font::new);
    let font = font.ok_or_else(|| {
        unusable(
            "font",
            &decal.font,
            "it is not a TrueType or OpenType font".into(),
        )
    })?;
    let (mut block, mut missing) = (Path::default(), std::collections::BTreeSet::new());
    for (row, text) in text.lines().enumerate() {
        let line = font.line(text);
        let start = Vec2::new(-line.width_em / 2.0, -LEADING * row as f32);
        block
            .contours
            .extend(line.path.mapped(|point| start + point).contours);
        missing.extend(line.missing);
    }
    if !missing.is_empty() {
        let message = format!("the font has no glyph for {:?}", String::from_iter(missing));
        warnings.push(
            Diagnostic::new(Code::MissingGlyph, format!("{}/text", decal.path), message)
                .with_help("give a `font` that has"),
        );
    }
    let points = block
        .contours
        .iter()
        .flat_map(|contour| &contour.knots)
        .map(|knot| (knot.point, knot.point));
    let (least, most) = points
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .unwrap_or_default();
    let lettering = Lettering {
        path: block,
        least: least - MARGIN,
        most: most + MARGIN,
    };
    Ok(Artwork::lettered(lettering, color.unwrap_or(LETTERING)))
}
