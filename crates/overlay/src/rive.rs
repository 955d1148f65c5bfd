//! Plays a Rive vector animation in an overlay layer, fitted to the layer's rectangle.
//!
//! A Rive file draws on an *artboard*, which has its own units and its origin at the top left.

use crate::op::TimedOp;
use crate::tween::Values;
use glam::{Affine2, Vec2};
use reelwright_draw::art::{Group, Node};
use reelwright_draw::{ItemId, Path};
use reelwright_formats::rive::{Artboard, ArtboardLoader};
use reelwright_spec::Diagnostic;
use reelwright_spec::doc::ImageFit;
use reelwright_util::{FrameRate, Srgba};
use std::sync::Arc;

/// An artboard's animation, playing from the frame on which its layer was drawn.
pub struct RiveAnimation {
    artboard: Arc<Artboard>,
    fit: ImageFit,
    start_frame: u32,
    rate: FrameRate,
}

impl RiveAnimation {
    /// The animation that a `draw` op names. Features of the file that cannot be played are added
    /// to `warnings`.
    pub fn load(
        op: &TimedOp,
        rate: FrameRate,
        artboards: &mut ArtboardLoader,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<RiveAnimation, Box<Diagnostic>> {
        let written = &op.written.content;
        let file = op.file.as_deref().unwrap_or_default();
        Ok(RiveAnimation {
            artboard: artboards.get(&written.playback, file, &op.path, warnings)?,
            fit: written.fit.unwrap_or_default(),
            start_frame: op.frame,
            rate,
        })
    }

    /// Draws one frame centred on the origin, in pixels. Returns `None` if the rectangle is empty.
    pub fn draw(
        &self,
        id: ItemId,
        frame: u32,
        values: &Values,
        rect_size_px: Vec2,
    ) -> Option<Group> {
        let size = self.artboard.size;
        let px_per_unit = self.fit.size_in(size, rect_size_px) / size;
        let has_area = px_per_unit.min_element() > 0.0;
        if !has_area {
            return None;
        }

        // The size on screen decides how much detail the art needs.
        let screen_px_per_unit = px_per_unit.max_element() * values.scale;
        let time_sec = self.rate.seconds_in(frame - self.start_frame);
        let mut art = self.artboard.art(id, time_sec, screen_px_per_unit);
        if values.tint.0 != Srgba::WHITE {
            art.tint(values.tint.0);
        }

        let layer_from_artboard =
            Affine2::from_scale_angle_translation(px_per_unit, 0.0, -size * px_per_unit / 2.0);
        let visible_size = rect_size_px / px_per_unit;
        let clip = (self.fit == ImageFit::Cover)
            .then(|| Path::rectangle((size - visible_size) / 2.0, (size + visible_size) / 2.0));
        Some(Group {
            parent_from_group: layer_from_artboard,
            clip,
            ..Group::new(id, vec![Node::Group(art)])
        })
    }
}
