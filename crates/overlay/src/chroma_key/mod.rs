//! Chroma keying: makes the *backing* colour of a picture, such as a green screen, transparent.
//!
//! A pixel on a soft edge is a mix of the backing and the subject. Only fading it would leave the
//! backing's part of its colour behind, as a green fringe. So the subject's own colour is looked up
//! a little further in, and the pixel is *unmixed* into that colour and an alpha.
//!
//! `plate` measures the source picture's colours, `edge` finds and unmixes its soft edges, and
//! `matte` writes the result.

mod edge;
mod matte;
mod plate;

pub use matte::remove_backing;
