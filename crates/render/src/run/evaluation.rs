//! Evaluates a subject to its draw list, or only until its poses show that its file can be kept.

use super::context::{PictureIds, RunContext};
use super::earlier_file::EarlierFile;
use super::tally::Stage;
use crate::error::Outcome;
use crate::output::{Claim, Entry};
use crate::subject::{draw_list, picture_id, pose_id};
use reelwright_draw::Frame;
use reelwright_player::Subject;
use std::time::Instant;

/// How far a subject had to be evaluated.
pub enum Evaluated<'a> {
    /// The folder's file, which has this entry, shows the same poses.
    Unchanged(&'a Entry),
    List(Frame, PictureIds),
}

/// If it is unchanged, the file's bytes are left in `contents`.
pub fn evaluate<'a>(
    run: &RunContext,
    subject: &Subject,
    earlier: &mut EarlierFile<'a>,
    contents: &mut Vec<u8>,
) -> Outcome<Evaluated<'a>> {
    let with_ids = |list: Frame, pose| {
        let picture = picture_id(run.player, &list);
        Evaluated::List(list, PictureIds { picture, pose })
    };
    // A pose id is of use only beside a file.
    let Some(frame) = subject.frame().filter(|_| run.writes_pngs()) else {
        return run.tally.timed(Stage::Evaluate, || {
            let list = draw_list(run.player, subject, run.renderer, &run.bake_options)?;
            Ok(with_ids(list, None))
        });
    };

    let started = Instant::now();
    run.player
        .with_posed_frame(frame, &run.bake_options, |posed| {
            let pose = pose_id(run.player, posed);
            run.tally.charge(Stage::Evaluate, started);

            let text = pose.map(|id| id.to_string());
            let is_same_pose = |claim: &Claim| text.is_some() && claim.entry.pose_id == text;
            match earlier.confirm(is_same_pose, contents) {
                Some(entry) => Evaluated::Unchanged(entry),
                None => run
                    .tally
                    .timed(Stage::Evaluate, || with_ids(posed.draw_list(), pose)),
            }
        })
}
