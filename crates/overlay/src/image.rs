//! A layer that shows an image file: cut to its source rectangle, keyed, and fitted.

use crate::chroma;
use crate::op::TimedOp;
use crate::values::Values;
use glam::{Affine2, Vec2};
use reelwright_draw::art::{Group, Node};
use reelwright_draw::{ItemId, Path, Picture};
use reelwright_formats::Artwork;
use reelwright_spec::doc::ImageFit;
use reelwright_spec::{Code, Diagnostic, limits};
use reelwright_util::{Cache, SizePx};
use std::collections::BTreeMap;
use std::sync::Arc;

/// An image is kept at up to this many times the frame's longer side, so that it stays sharp as it is scaled up.
const ROOM_TO_GROW: u32 = 2;

#[derive(Clone)]
pub struct Image {
    artwork: Arc<Artwork>,
    fit: ImageFit,
    pub is_opaque: bool,
}

/// Tells apart the ways of showing files: a file's bytes are held once, so their address names it.
type Making = (usize, Option<[u32; 4]>, Option<([u8; 4], u32, u32)>);

#[derive(Default)]
pub struct Images {
    made: BTreeMap<Making, Image>,
    /// The file that was decoded last. The cells of a sprite sheet follow one another.
    decoded: Option<(usize, Picture)>,
    pixels_so_far: u64,
}

impl Images {
    pub fn get(
        &mut self,
        op: &TimedOp,
        frame: SizePx,
        cache: &Cache,
    ) -> Result<Image, Box<Diagnostic>> {
        let (content, bytes) = (&op.written.content, op.file.as_deref().unwrap_or_default());
        let key = content.chroma_key.map(|key| key.settings());
        let making = (
            bytes.as_ptr().addr(),
            content.source_rect.map(|rect| rect.map(f32::to_bits)),
            key.map(|key| {
                (
                    key.color.0.0,
                    key.tolerance.to_bits(),
                    key.softness.to_bits(),
                )
            }),
        );
        if !self.made.contains_key(&making) {
            let whole = self.decode(op, bytes)?;
            let mut picture = content
                .source_rect
                .map_or_else(|| Some(whole.clone()), |rect| cropped(whole, rect))
                .ok_or_else(|| {
                    let message = format!(
                        "expected a part of the image, which is {}×{} pixels",
                        whole.size.width, whole.size.height
                    );
                    Diagnostic::new(
                        Code::InvalidValue,
                        format!("{}/sourceRect", op.path),
                        message,
                    )
                    .with_help("give `[x, y, width, height]`, all as shares of it or all in pixels")
                })?;
            self.count(op, picture.size.area() as u64)?;
            key.inspect(|key| chroma::key_out(&mut picture, key));
            let is_opaque = picture.pixels.iter().all(|pixel| pixel.is_opaque());
            let artwork = Artwork::from_picture_within(
                picture,
                ROOM_TO_GROW * frame.width.max(frame.height),
                cache,
            );
            self.made.insert(
                making,
                Image {
                    artwork: artwork.into(),
                    fit: ImageFit::default(),
                    is_opaque,
                },
            );
        }
        Ok(Image {
            fit: content.fit.unwrap_or_default(),
            ..self.made[&making].clone()
        })
    }

    fn decode(&mut self, op: &TimedOp, bytes: &[u8]) -> Result<&Picture, Box<Diagnostic>> {
        let address = bytes.as_ptr().addr();
        let decoded = match self.decoded.take().filter(|decoded| decoded.0 == address) {
            Some((_, picture)) => picture,
            None => {
                let pixels = reelwright_formats::declared_pixels(bytes);
                within(op, pixels, limits::IMAGE_PIXELS[0], "in one image")?;
                within(
                    op,
                    self.pixels_so_far + pixels,
                    limits::IMAGE_PIXELS[1],
                    "of overlays",
                )?;
                reelwright_formats::picture(bytes, reelwright_text::BUNDLED_FONT).map_err(
                    |error| {
                        let message = format!(
                            "cannot use `{}`: {error}",
                            op.written.content.image.as_deref().unwrap_or_default()
                        );
                        Diagnostic::new(Code::Syntax, format!("{}/image", op.path), message)
                    },
                )?
            }
        };
        Ok(&self.decoded.insert((address, decoded)).1)
    }

    fn count(&mut self, op: &TimedOp, pixels: u64) -> Result<(), Box<Diagnostic>> {
        self.pixels_so_far += pixels;
        within(
            op,
            self.pixels_so_far,
            limits::IMAGE_PIXELS[1],
            "of overlays",
        )
    }
}

fn within(op: &TimedOp, pixels: u64, limit: u64, whose: &str) -> Result<(), Box<Diagnostic>> {
    let problem = || {
        Diagnostic::new(
            Code::TooLarge,
            format!("{}/image", op.path),
            format!("this comes to {pixels} pixels {whose}; the limit is {limit}"),
        )
    };
    if pixels <= limit {
        Ok(())
    } else {
        Err(problem()
            .with_help("use fewer images, or smaller ones")
            .into())
    }
}

/// None if the rectangle is empty or leaves the picture. Cutting first keeps a cell's neighbours from bleeding in.
fn cropped(whole: &Picture, rect: [f32; 4]) -> Option<Picture> {
    let whole_px = Vec2::new(whole.size.width as f32, whole.size.height as f32);
    let unit_px = if rect.iter().all(|number| *number <= 1.0) {
        whole_px
    } else {
        Vec2::ONE
    };
    let (corner, size) = (Vec2::new(rect[0], rect[1]), Vec2::new(rect[2], rect[3]));
    let [least, most] = [corner, corner + size].map(|corner| (corner * unit_px).round());
    (least.min_element() >= 0.0 && least.cmplt(most).all() && most.cmple(whole_px).all()).then(
        || {
            let (least, most) = (least.as_ivec2(), most.as_ivec2());
            let pixels = (least.y..most.y)
                .flat_map(|y| (least.x..most.x).map(move |x| whole.clamped(x, y)))
                .collect();
            Picture {
                size: SizePx::new((most.x - least.x) as u32, (most.y - least.y) as u32),
                pixels,
            }
        },
    )
}

impl Image {
    /// Its whole size when it is fitted to a rectangle.
    pub fn size_px(&self, rect_px: Vec2) -> Vec2 {
        self.fit
            .size_in(Vec2::new(self.artwork.aspect, 1.0), rect_px)
    }

    pub fn drawn(&self, id: ItemId, values: &Values, rect_px: Vec2) -> Option<Group> {
        let size_px = Some(self.size_px(rect_px)).filter(|_| rect_px.min_element() > 0.0)?;
        let texture = self
            .artwork
            .at_width(size_px.x.max(size_px.y * self.artwork.aspect) * values.scale);
        let shown = rect_px / size_px / 2.0;
        Some(Group {
            parent_from_group: Affine2::from_scale_angle_translation(size_px, 0.0, -size_px / 2.0),
            clip: (self.fit == ImageFit::Cover).then(|| Path::rectangle(0.5 - shown, 0.5 + shown)),
            ..Group::new(
                id,
                vec![Node::Image {
                    texture,
                    tint: values.tint.0,
                }],
            )
        })
    }
}
