//! Makes the draw list of a *subject*, which is whatever one picture of a job shows: a frame of the
//! episode, a model sheet or a view of a set, or a contact sheet of several frames.

use crate::backend::Renderer;
use crate::error::Outcome;
use reelwright_draw::Frame;
use reelwright_light::BakeOptions;
use reelwright_media::resize::{Filter, resize};
use reelwright_player::{Player, PosedFrame, Subject};
use reelwright_util::{Digest, Digester};

/// The *picture id* of a draw list: a digest of all that decides the bytes of its file.
pub fn picture_id(player: &Player, list: &Frame) -> Digest {
    with_file_format(player, list.digest())
}

/// A frame's *pose id*, which also decides the bytes of its file, and is known before its actors are
/// drawn. Unlike a picture id, it can change when the picture does not.
pub fn pose_id(player: &Player, posed: &PosedFrame) -> Option<Digest> {
    Some(with_file_format(player, posed.digest()?))
}

fn with_file_format(player: &Player, contents: Digest) -> Digest {
    let has_alpha = player.show().output.transparent;
    let mut digester = Digester::default();
    digester.value(contents.0).value(has_alpha);
    digester.finish()
}

/// Evaluates a subject to its draw list. `renderer` is needed only for a contact sheet, whose draw
/// list holds pictures of its frames.
pub fn draw_list(
    player: &Player,
    subject: &Subject,
    renderer: &Renderer,
    bake_options: &BakeOptions,
) -> Outcome<Frame> {
    match subject {
        Subject::Frame(frame) => player.evaluate_in(*frame, bake_options),
        Subject::Sheet(sheet) => Ok(player.evaluate_sheet(*sheet)),
        Subject::Thumbnails(frames) => {
            let mut thumbnails = Vec::new();
            for &frame in frames {
                let list = player.evaluate_in(frame, bake_options)?;
                let picture = renderer.picture_of(&list, &player.show().cache)?;
                let thumbnail = resize(&picture, player.thumbnail_size(), Filter::Triangle);
                thumbnails.push((frame, thumbnail));
            }
            Ok(player.contact_sheet(thumbnails))
        }
    }
}
