//! Makes the artwork for every decal, once, when the job loads.

use glam::Vec2;
use reelwright_draw::{Path, Picture};
use reelwright_import::Artwork;
use reelwright_spec::doc::{Decal, Documents};
use reelwright_spec::{Code, Diagnostic, Diagnostics};
use reelwright_stage::Gallery;
use reelwright_text::{BUNDLED_FONT, line_in};
use reelwright_util::Srgba;
use std::sync::Arc;

const LETTERING: Srgba = Srgba::rgb(0x241a26);
/// In ems: from one baseline to the next, and the clear margin round the ink.
const LEADING: f32 = 1.15;
const MARGIN: f32 = 0.08;

/// The problems are not yet placed in their files.
pub fn hang(documents: &Documents) -> (Gallery, Diagnostics) {
    let (mut gallery, mut problems) = (Gallery::new(), Diagnostics::default());
    let elements = documents
        .sets
        .iter()
        .flat_map(|set| &set.elements)
        .chain(documents.props.iter().flat_map(|prop| &prop.elements));
    let mut made: Vec<(&Decal, Arc<Artwork>)> = Vec::new();
    for decal in elements.flat_map(|element| &element.decals) {
        let alike = made
            .iter()
            .find(|(other, _)| (&other.text, other.color, &other.file) == (&decal.text, decal.color, &decal.file));
        let artwork = alike.map(|alike| alike.1.clone()).or_else(|| {
            let picture =
                picture(decal, &mut problems.warnings).map_err(|problem| problems.errors.push(*problem)).ok()?;
            let tint = decal.color.map_or(if decal.text.is_some() { LETTERING } else { Srgba::WHITE }, |color| color.0);
            made.push((decal, Arc::new(Artwork::new(picture, tint))));
            made.last().map(|made| made.1.clone())
        });
        gallery.extend(artwork.map(|artwork| (decal.path.clone(), artwork)));
    }
    (gallery, problems)
}

fn picture(decal: &Decal, warnings: &mut Vec<Diagnostic>) -> Result<Picture, Box<Diagnostic>> {
    let unusable = |key: &str, file: &Option<String>, reason: String| {
        let message = format!("cannot use `{}`: {reason}", file.as_deref().unwrap_or_default());
        Box::new(Diagnostic::new(Code::Syntax, format!("{}/{key}", decal.path), message))
    };
    let Some(text) = &decal.text else {
        let bytes = decal.file.as_deref().unwrap_or_default();
        return reelwright_import::picture(bytes, BUNDLED_FONT)
            .map_err(|error| unusable("image", &decal.image, error.to_string()));
    };
    let (mut block, mut missing) = (Path::default(), std::collections::BTreeSet::new());
    for (row, text) in text.lines().enumerate() {
        let line = line_in(decal.file.as_deref().unwrap_or(BUNDLED_FONT), &text.replace('\t', " "));
        let line = line.ok_or_else(|| unusable("font", &decal.font, "it is not a TrueType or OpenType font".into()))?;
        let start = Vec2::new(-line.width_em / 2.0, -LEADING * row as f32);
        block.contours.extend(line.path.mapped(|point| start + point).contours);
        missing.extend(line.missing);
    }
    if !missing.is_empty() {
        let message = format!("the font has no glyph for {:?}", String::from_iter(missing));
        warnings.push(
            Diagnostic::new(Code::MissingGlyph, format!("{}/text", decal.path), message)
                .with_help("give a `font` that has"),
        );
    }
    let points = block.contours.iter().flat_map(|contour| &contour.knots).map(|knot| (knot.point, knot.point));
    let (least, most) = points.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    Ok(reelwright_import::filled(&block, least - MARGIN, most + MARGIN))
}
