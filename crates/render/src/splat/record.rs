//! The record of how a fit was made and how good it is, which is a comment in its PLY file.
//!
//! A fit is judged on *held-out* views: photographs that it was not trained on. The score is the
//! peak signal-to-noise ratio (PSNR) in decibels, and higher is better.

use reelwright_splat::fit::{Scores, Settings};
use serde::{Deserialize, Serialize};

/// Starts the comment. The rest of it is JSON.
const COMMENT_PREFIX: &str = "reelwright fit ";

/// How a fit was made, and how good it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Record {
    /// What it was fitted with.
    pub settings: Settings,
    /// The photographs that it was fitted to.
    pub training_views: usize,
    /// The photographs that were kept back to judge it by.
    pub held_out_views: usize,
    /// `None` if no view was held out.
    pub psnr_db: Option<Scores>,
}

impl Record {
    pub(super) fn from_comments(comments: &[String]) -> Option<Record> {
        let texts = comments.iter();
        let mut texts = texts.filter_map(|comment| comment.strip_prefix(COMMENT_PREFIX));
        texts.find_map(|text| serde_json::from_str(text).ok())
    }

    pub(super) fn to_comment(&self) -> String {
        let text = serde_json::to_string(self).expect("a record is plain numbers");
        format!("{COMMENT_PREFIX}{text}")
    }
}
