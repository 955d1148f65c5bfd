//! What an overlay layer shows: a plain colour, an image, a Rive animation or text.
//!
//! Content is drawn in *layer space*: pixels from the centre of the layer's rectangle, with y down.
//! The layer then scales, rotates and moves it into the frame.

use crate::image::Image;
use crate::image_loader::ImageLoader;
use crate::op::TimedOp;
use crate::rive::RiveAnimation;
use crate::text::{FontLoader, Text};
use crate::tween::Values;
use glam::Vec2;
use reelwright_draw::art::{Group, Node};
use reelwright_draw::{ItemId, Path};
use reelwright_formats::rive::ArtboardLoader;
use reelwright_spec::{Diagnostic, Diagnostics};
use reelwright_text::FontList;
use reelwright_util::{Cache, FrameRate, SizePx, Srgba};
use serde::Serialize;

const TRANSPARENT: Srgba = Srgba([0; 4]);

/// What a layer shows. It is fixed by the `draw` op that creates the layer.
pub enum Content {
    /// Fills the layer's rectangle.
    Color(Srgba),
    Image(Image),
    Rive(RiveAnimation),
    Text(Box<Text>),
}

/// The variant of a [`Content`], as `reelwright inspect` names it.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ContentKind {
    Color,
    Image,
    Rive,
    Text,
}

impl Content {
    pub fn kind(&self) -> ContentKind {
        match self {
            Content::Color(_) => ContentKind::Color,
            Content::Image(_) => ContentKind::Image,
            Content::Rive(_) => ContentKind::Rive,
            Content::Text(_) => ContentKind::Text,
        }
    }

    /// What it says on a frame, if it is text.
    pub fn text_at(&self, frame: u32, values: &Values) -> Option<String> {
        match self {
            Content::Text(text) => Some(text.text_at(frame, values)),
            _ => None,
        }
    }

    /// The most bytes of text that it shows on one frame.
    pub fn max_text_bytes(&self) -> usize {
        match self {
            Content::Text(text) => text.max_shown_bytes,
            _ => 0,
        }
    }

    /// The size of the centred rectangle that it is known to fill opaquely, which may be zero.
    pub fn opaque_size_px(&self, rect_size_px: Vec2) -> Vec2 {
        match self {
            Content::Color(color) if color.alpha() == 1.0 => rect_size_px,
            Content::Image(image) if image.is_opaque => {
                image.fitted_size_px(rect_size_px).min(rect_size_px)
            }
            _ => Vec2::ZERO,
        }
    }

    /// Draws it in layer space, or returns `None` if there is nothing to see. `seen_px` has the
    /// corners of a box round the frame.
    pub fn draw(
        &self,
        id: ItemId,
        frame: u32,
        values: &Values,
        rect_size_px: Vec2,
        seen_px: [Vec2; 2],
    ) -> Option<Group> {
        match self {
            Content::Color(color) => {
                let rectangle = Path::rectangle(-rect_size_px / 2.0, rect_size_px / 2.0);
                let fill = Node::fill(rectangle, color.times(values.tint.0));
                Some(Group::new(id, vec![fill]))
            }
            Content::Image(image) => image.draw(id, frame, values, rect_size_px),
            Content::Rive(animation) => animation.draw(id, frame, values, rect_size_px),
            Content::Text(text) => text.draw(id, frame, values, seen_px),
        }
    }
}

/// Makes the content of `draw` ops. Layers that show the same file share what is decoded from it.
pub struct ContentLoader {
    pub frame_size: SizePx,
    rate: FrameRate,
    images: ImageLoader,
    artboards: ArtboardLoader,
    fonts: FontLoader,
    cache: Cache,
}

impl ContentLoader {
    pub fn new(
        frame_size: SizePx,
        rate: FrameRate,
        fonts: &FontList,
        cache: &Cache,
    ) -> ContentLoader {
        ContentLoader {
            frame_size,
            rate,
            images: ImageLoader::new(frame_size, rate, fonts, cache),
            artboards: ArtboardLoader::new(cache),
            fonts: FontLoader::new(fonts),
            cache: cache.clone(),
        }
    }

    /// Content that cannot be made is reported, and a transparent colour stands in for it, so that
    /// later ops on its layer can still be checked.
    pub fn load(&mut self, op: &TimedOp, problems: &mut Diagnostics) -> Content {
        match self.try_load(op, &mut problems.warnings) {
            Ok(content) => content,
            Err(error) => {
                problems.errors.push(*error);
                Content::Color(TRANSPARENT)
            }
        }
    }

    fn try_load(
        &mut self,
        op: &TimedOp,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Content, Box<Diagnostic>> {
        let written = &op.written.content;
        if written.image.is_some() {
            Ok(Content::Image(self.images.load(op, warnings)?))
        } else if written.playback.rive.is_some() {
            let animation = RiveAnimation::load(op, self.rate, &mut self.artboards, warnings)?;
            Ok(Content::Rive(animation))
        } else if written.text.is_some() || op.subtitles.is_some() {
            let fonts = self.fonts.load(op)?;
            let text = Text::new(op, fonts, self.frame_size, self.rate, &self.cache);
            Ok(Content::Text(Box::new(text)))
        } else {
            let color = written.color.map_or(Srgba::BLACK, |color| color.0);
            Ok(Content::Color(color))
        }
    }
}
