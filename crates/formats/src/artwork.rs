//! A picture at every size that it may be seen at.

use crate::vector::Lettering;
use reelwright_draw::{Picture, Texture};
use reelwright_util::{PremulRgba, SizePx, Srgba};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Anything larger is halved until it fits, which bounds the memory that one piece of artwork takes.
pub(crate) const LONGEST_SIDE_PX: u32 = 2048;
/// Lettering is drawn afresh for each size down to this, and halved from there, which is smoother when it is tiny.
const SMALLEST_DRAWN_PX: u32 = 512;

type Slot = Mutex<Option<Arc<Texture>>>;

/// Textures, each half the size of the one before. Each is made when it is first seen.
#[derive(Debug)]
pub struct Artwork {
    levels: Vec<(SizePx, Slot)>,
    /// What the larger ones are drawn from, and its colour. Without it, the largest is there from the start.
    lettering: Option<(Lettering, Srgba)>,
    /// Its width over its height.
    pub aspect: f32,
}

impl Artwork {
    pub fn new(picture: Picture, tint: Srgba) -> Artwork {
        Artwork::within(picture.tinted(tint), LONGEST_SIDE_PX)
    }

    /// It is halved until neither side is longer than this.
    pub fn within(mut picture: Picture, longest_px: u32) -> Artwork {
        let aspect = picture.size.width as f32 / picture.size.height as f32;
        while picture.size.width.max(picture.size.height) > longest_px {
            picture = halved(&picture);
        }
        let mut levels = levels_from(picture.size);
        levels[0].1 = Some(Arc::new(Texture::new(picture))).into();
        Artwork {
            levels,
            lettering: None,
            aspect,
        }
    }

    pub fn lettered(lettering: Lettering, color: Srgba) -> Artwork {
        let size = lettering.largest_size();
        Artwork {
            levels: levels_from(size),
            lettering: Some((lettering, color)),
            aspect: size.width as f32 / size.height as f32,
        }
    }

    /// The smallest texture that is still sharp when shown this many pixels wide.
    pub fn at_width(&self, shown_px: f32) -> Arc<Texture> {
        self.level(
            self.levels
                .iter()
                .rposition(|level| level.0.width as f32 >= shown_px * 0.9)
                .unwrap_or(0),
        )
    }

    /// Drops the textures that can be made again.
    pub fn let_go(&self) {
        self.levels[usize::from(self.lettering.is_none())..]
            .iter()
            .for_each(|level| *locked(&level.1) = None);
    }

    fn level(&self, index: usize) -> Arc<Texture> {
        let (size, texture) = &self.levels[index];
        let make = || match &self.lettering {
            Some((lettering, color)) if size.width.max(size.height) >= SMALLEST_DRAWN_PX => {
                lettering.drawn(*size).tinted(*color)
            }
            _ => halved(self.level(index - 1).picture()),
        };
        locked(texture)
            .get_or_insert_with(|| Arc::new(Texture::new(make())))
            .clone()
    }
}

fn locked(slot: &Slot) -> MutexGuard<'_, Option<Arc<Texture>>> {
    slot.lock().unwrap_or_else(PoisonError::into_inner)
}

fn half_of(size: SizePx) -> SizePx {
    SizePx::new(size.width.div_ceil(2), size.height.div_ceil(2))
}

fn levels_from(largest: SizePx) -> Vec<(SizePx, Slot)> {
    let sizes = std::iter::successors(Some(largest), |&size| {
        (size.area() > 1).then(|| half_of(size))
    });
    sizes.map(|size| (size, Slot::default())).collect()
}

fn halved(picture: &Picture) -> Picture {
    let size = half_of(picture.size);
    let mean = |x: i32, y: i32| {
        let four = [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|(right, down)| picture.clamped(2 * x + right, 2 * y + down).0);
        PremulRgba(std::array::from_fn(|channel| {
            ((four
                .iter()
                .map(|pixel| u32::from(pixel[channel]))
                .sum::<u32>()
                + 2)
                / 4) as u8
        }))
    };
    Picture {
        size,
        pixels: (0..size.height as i32)
            .flat_map(|y| (0..size.width as i32).map(move |x| mean(x, y)))
            .collect(),
    }
}
