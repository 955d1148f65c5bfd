//! Recognises the files that this crate has written, by how they begin.

use crate::gltf::json_signature;
use reelwright_formats::rive::format;

/// How much of a file [`is_export`] needs.
pub const SIGNATURE_BYTES: u64 = 128;

/// A GLB has its own header, and then that of its first chunk, before the JSON.
const GLB_JSON_OFFSET: usize = 20;

/// Whether a file that begins with `start` is one of our exports. Another program that saves the
/// file again puts its own name or number in place of ours.
pub fn is_export(start: &[u8]) -> bool {
    let signature = json_signature();
    let glb_json = start.get(GLB_JSON_OFFSET..).unwrap_or_default();
    start.starts_with(&format::header())
        || start.starts_with(signature.as_bytes())
        || glb_json.starts_with(signature.as_bytes())
}
