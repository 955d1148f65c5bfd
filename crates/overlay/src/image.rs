//! Draws an image in an overlay layer, fitted to the layer's rectangle as CSS's `object-fit` does.

use crate::tween::Values;
use glam::{Affine2, Vec2};
use reelwright_draw::art::{Group, Node};
use reelwright_draw::{ItemId, Path};
use reelwright_formats::{Artwork, Sequence};
use reelwright_spec::doc::ImageFit;
use reelwright_util::FrameRate;
use std::sync::Arc;

/// An image that has been decoded, cropped and chroma keyed.
#[derive(Clone)]
pub struct Image {
    /// The mipmap of each of its frames. Other layers may share them.
    pub frames: Arc<Sequence<Artwork>>,
    /// The frame of the episode from which it plays, if it is animated.
    pub start_frame: u32,
    pub rate: FrameRate,
    pub fit: ImageFit,
    /// Whether every pixel is opaque.
    pub is_opaque: bool,
}

impl Image {
    /// The size of the whole image once it is fitted. With `cover`, it overflows the rectangle.
    pub fn fitted_size_px(&self, rect_size_px: Vec2) -> Vec2 {
        let shape = Vec2::new(self.frames.first().aspect, 1.0);
        self.fit.size_in(shape, rect_size_px)
    }

    /// Draws it centred on the origin, in pixels. Returns `None` if the rectangle is empty.
    pub fn draw(
        &self,
        id: ItemId,
        frame: u32,
        values: &Values,
        rect_size_px: Vec2,
    ) -> Option<Group> {
        let has_area = rect_size_px.min_element() > 0.0;
        if !has_area {
            return None;
        }
        let size_px = self.fitted_size_px(rect_size_px);
        let artwork = self
            .frames
            .at(self.rate.seconds_in(frame - self.start_frame));

        // A stretched image needs the mipmap level that is sharp along its more magnified axis.
        let sharp_width_px = size_px.x.max(size_px.y * artwork.aspect) * values.scale;
        let image = Node::Image {
            texture: artwork.at_width(sharp_width_px),
            tint: values.tint.0,
        };

        // An image node fills the unit square, so that is the space of the group and of its clip.
        let half_visible = rect_size_px / size_px / 2.0;
        let clip = (self.fit == ImageFit::Cover)
            .then(|| Path::rectangle(0.5 - half_visible, 0.5 + half_visible));
        Some(Group {
            parent_from_group: Affine2::from_scale_angle_translation(size_px, 0.0, -size_px / 2.0),
            clip,
            ..Group::new(id, vec![image])
        })
    }
}
