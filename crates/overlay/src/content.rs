//! What a layer shows.

use crate::film::Playing;
use crate::image::{Image, Images};
use crate::lettering::{Fonts, Lettering};
use crate::op::TimedOp;
use crate::values::Values;
use glam::Vec2;
use reelwright_draw::art::{Group, Node};
use reelwright_draw::{ItemId, Path};
use reelwright_formats::rive::Films;
use reelwright_spec::Diagnostics;
use reelwright_util::{Cache, FrameRate, SizePx, Srgba};
use serde::Serialize;

pub enum Content {
    Color(Srgba),
    Image(Image),
    Rive(Playing),
    Text(Box<Lettering>),
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Color,
    Image,
    Rive,
    Text,
}

/// What has been made of files so far, for layers that show the same again.
#[derive(Default)]
pub struct Files {
    images: Images,
    films: Films,
    fonts: Fonts,
}

impl Content {
    /// One that cannot be made is reported, and is clear, so that the ops on its layer can still be checked.
    pub fn new(
        op: &TimedOp,
        frame: SizePx,
        rate: FrameRate,
        cache: &Cache,
        files: &mut Files,
        problems: &mut Diagnostics,
    ) -> Content {
        let made = if op.written.content.image.is_some() {
            files.images.get(op, frame, cache).map(Content::Image)
        } else if op.written.content.playback.rive.is_some() {
            let (content, start_frame) = (&op.written.content, op.frame);
            let file = op.file.as_deref().unwrap_or_default();
            let film = files
                .films
                .get(&content.playback, file, &op.path, &mut problems.warnings);
            film.map(|film| {
                Content::Rive(Playing {
                    film,
                    fit: content.fit.unwrap_or_default(),
                    start_frame,
                    rate,
                })
            })
        } else if op.written.content.text.is_some() || op.subtitles.is_some() {
            Lettering::new(op, frame, &mut files.fonts, &mut problems.warnings)
                .map(|text| Content::Text(text.into()))
        } else {
            Ok(Content::Color(
                op.written
                    .content
                    .color
                    .map_or(Srgba::BLACK, |color| color.0),
            ))
        };
        made.map_err(|problem| problems.errors.push(*problem))
            .unwrap_or(Content::Color(Srgba([0; 4])))
    }

    pub fn kind(&self) -> Kind {
        match self {
            Content::Color(_) => Kind::Color,
            Content::Image(_) => Kind::Image,
            Content::Rive(_) => Kind::Rive,
            Content::Text(_) => Kind::Text,
        }
    }

    pub fn text_at(&self, frame: u32) -> Option<String> {
        if let Content::Text(lettering) = self {
            Some(lettering.text_at(frame))
        } else {
            None
        }
    }

    /// How much it hides, about the middle of a rectangle of this size.
    pub fn opaque_size_px(&self, rect_px: Vec2) -> Vec2 {
        match self {
            Content::Color(color) if color.alpha() == 1.0 => rect_px,
            Content::Image(image) if image.is_opaque => image.size_px(rect_px).min(rect_px),
            _ => Vec2::ZERO,
        }
    }

    /// In pixels, about the middle of its rectangle. None if there is nothing to see.
    pub fn drawn(&self, id: ItemId, frame: u32, values: &Values, rect_px: Vec2) -> Option<Group> {
        match self {
            Content::Color(color) => Some(Group::new(
                id,
                vec![Node::fill(
                    Path::rectangle(-rect_px / 2.0, rect_px / 2.0),
                    values.tinted(*color),
                )],
            )),
            Content::Image(image) => image.drawn(id, values, rect_px),
            Content::Rive(playing) => playing.drawn(id, frame, values, rect_px),
            Content::Text(lettering) => lettering.drawn(id, frame, values, rect_px),
        }
    }
}
