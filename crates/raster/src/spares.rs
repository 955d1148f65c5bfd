//! A pool that reuses the memory of full-size pictures that nothing reads any more.
//!
//! A frame with a transition, a fade and a title makes a new picture at each step, but needs only
//! two at a time. Passing those along keeps the peak low, and spares the operating system the work
//! of mapping and clearing megabytes for each one.

use reelwright_draw::Picture;
use reelwright_util::SizePx;
use std::mem;

/// A picture with no pixels, which holds no memory.
pub(crate) fn empty_picture() -> Picture {
    Picture::transparent(SizePx::new(0, 0))
}

/// The unused pictures during one frame. Their pixels are stale.
pub(crate) struct SparePictures {
    stack: Vec<Picture>,
    /// How many pictures at the bottom of the stack have not been taken during this frame.
    unneeded_count: usize,
}

impl SparePictures {
    /// Starts a frame with the last frame's spares, and with the memory of its output.
    pub fn new(kept: Vec<Picture>, last_output: &mut Picture) -> SparePictures {
        let mut spares = SparePictures {
            stack: kept,
            unneeded_count: 0,
        };
        spares.recycle(last_output);
        spares.unneeded_count = spares.stack.len();
        spares
    }

    /// A spare picture, or an empty one if there is none.
    pub fn take(&mut self) -> Picture {
        let picture = self.stack.pop().unwrap_or_else(empty_picture);
        self.unneeded_count = self.unneeded_count.min(self.stack.len());
        picture
    }

    /// Takes a picture's memory, and leaves it empty.
    pub fn recycle(&mut self, picture: &mut Picture) {
        let picture = mem::replace(picture, empty_picture());
        if !picture.pixels.is_empty() {
            self.stack.push(picture);
        }
    }

    /// Ends the frame. Returns the spares that the frame used, which the next frame is likely to
    /// need too.
    pub fn finish(mut self) -> Vec<Picture> {
        self.stack.split_off(self.unneeded_count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picture(width: u32) -> Picture {
        Picture::transparent(SizePx::new(width, 1))
    }

    #[test]
    fn only_the_spares_that_a_frame_used_are_kept() {
        let mut spares = SparePictures::new(vec![picture(1), picture(2)], &mut picture(3));
        let output = spares.take();
        let mut intermediate = spares.take();
        spares.recycle(&mut intermediate);

        assert_eq!(output, picture(3));
        assert_eq!(spares.finish(), [picture(2)]);
    }
}
