//! Draws single frames in memory, for a program that wants pixels and not files.

use crate::job::Job;
use reelwright_media::samples::to_rgba_image;
use reelwright_render::Error;
use reelwright_spec::doc::Backend;

/// An open back end, for drawing frames in memory. Threads may share it.
pub struct Renderer(reelwright_render::Renderer);

/// A drawn frame.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// Rows from the top, four bytes a pixel: sRGB, and straight alpha.
    pub rgba: Vec<u8>,
}

impl Renderer {
    /// Opens a back end. [`Backend::Cpu`] cannot fail, and [`Backend::Auto`] fails only if the
    /// variable `WGPU_ADAPTER_NAME` matches no adapter.
    pub fn open(backend: Backend) -> Result<Renderer, Error> {
        Ok(Renderer(reelwright_render::Renderer::open(backend)?))
    }

    /// Draws any frame of the job's episode, on as many threads as the job was loaded with. Only
    /// that frame's scene is solved.
    pub fn render_frame(&self, job: &Job, frame: u32) -> Result<Image, Error> {
        let picture = job.with_frame(frame, |player| {
            let list = player.evaluate(frame)?;
            Ok(self.0.picture_of(&list, &player.show().cache)?)
        })?;
        Ok(Image {
            width: picture.size.width,
            height: picture.size.height,
            rgba: to_rgba_image(&picture).into_raw(),
        })
    }
}
