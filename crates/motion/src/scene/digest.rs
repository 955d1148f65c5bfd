//! The digest of a set or a prop, under which what is built from it is cached.

use reelwright_stage::Assets;
use reelwright_util::{Digest, Digester};
use serde::Serialize;

/// A digest of a document, and of the files that its elements name.
pub(super) fn document_digest(document: &impl Serialize, assets: &Assets) -> Digest {
    let json = serde_json::to_vec(document).expect("a document can be written");
    let mut digester = Digester::default();
    digester.list(&json).value(assets.files_digest().0);
    digester.finish()
}
