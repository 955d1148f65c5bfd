//! Compiles a job's characters: each with its rig, its own file, and its outfits.

use super::rigs::Rigs;
use crate::assets::CastFiles;
use crate::paths;
use reelwright_character::recognition::Recognition;
use reelwright_character::{Figure, WornPicture};
use reelwright_spec::doc::rig::{DrawnAs, Rig};
use reelwright_spec::doc::{self, Documents};
use reelwright_spec::{Code, Diagnostic, Report, check};
use std::collections::BTreeMap;
use std::sync::Arc;

/// One of a job's characters.
pub struct Character {
    pub id: String,
    /// The name shown in subtitles and on model sheets.
    pub name: Option<String>,
    /// In its `costume`.
    pub figure: Arc<Figure>,
    /// What was made of its own drawing or model, if it has one.
    pub recognition: Option<Recognition>,
    /// The same figure in each outfit that an actor can name.
    outfits: BTreeMap<String, Arc<Figure>>,
}

impl Character {
    /// The figure in the outfit whose name is written at `path`. An unknown name is reported.
    pub(crate) fn in_outfit(&self, name: &str, path: &str, report: &mut Report) -> Arc<Figure> {
        let figure = self.outfits.get(name).unwrap_or_else(|| {
            let message = format!("`{}` has no outfit `{name}`", self.id);
            let problem = Diagnostic::new(Code::UnknownReference, path, message);
            report.unknown_name(problem, name, || self.outfits.keys());
            &self.figure
        });
        figure.clone()
    }
}

pub(super) fn compile(
    documents: &Documents,
    files: &mut CastFiles,
    report: &mut Report,
) -> Vec<Character> {
    let mut rigs = Rigs::new(&documents.rigs, report);
    let mut characters = Vec::new();
    for (index, written) in documents.characters.iter().enumerate() {
        let path = format!("{}/{index}", paths::CHARACTERS);
        let rig = rigs.find(
            &written.rig.template,
            &format!("{path}/rig/template"),
            report,
        );
        check::character(written, &rig, &path, report);
        let loaded = match rig.drawn_as {
            DrawnAs::Card | DrawnAs::Figure => None,
            DrawnAs::Puppet => {
                files
                    .puppet(written, &path, report)
                    .map(|(puppet, found, digest)| {
                        (
                            Figure::new(written, rig.clone()).with_puppet(puppet, digest),
                            found,
                        )
                    })
            }
            DrawnAs::Model => files
                .model(written, &path, report)
                .map(|(model, found, digest)| {
                    let own_rig = match model.has_four_legs() && rig.quadruped.is_none() {
                        true => rigs.find(Rig::QUADRUPED_ID, &path, report),
                        false => rig.clone(),
                    };
                    (
                        Figure::new(written, own_rig).with_model(model, digest),
                        found,
                    )
                }),
        };
        let (figure, recognition) = loaded.unzip();
        let figure = figure.unwrap_or_else(|| Figure::new(written, rig));
        let outfits = outfits(written, &figure, files, &path, report);
        characters.push(Character {
            id: written.id.clone(),
            name: written.name.clone(),
            figure: outfits[doc::Character::OWN_OUTFIT].clone(),
            recognition,
            outfits,
        });
    }
    characters
}

fn outfits(
    written: &doc::Character,
    figure: &Figure,
    files: &mut CastFiles,
    path: &str,
    report: &mut Report,
) -> BTreeMap<String, Arc<Figure>> {
    let mut pictures: Vec<(&doc::WornArt, WornPicture)> = Vec::new();
    for (index, art) in written
        .art
        .iter()
        .enumerate()
        .filter(|_| figure.wears_costume())
    {
        let picture = files.picture(art, &format!("{path}/art/{index}/file"), report);
        pictures.extend(picture.map(|picture| (art, picture)));
    }
    let dressed = |(name, costume): (&str, &[doc::Garment])| {
        let is_worn = |art: &doc::WornArt| {
            let outfits = art.outfits.as_ref();
            outfits.is_none_or(|outfits| outfits.iter().any(|own| own == name))
        };
        let worn = pictures.iter().filter(|(art, _)| is_worn(art));
        let worn = worn.map(|(_, picture)| picture.clone());
        (
            name.to_owned(),
            Arc::new(figure.wearing(costume, worn.collect())),
        )
    };
    written.costumes().map(dressed).collect()
}
