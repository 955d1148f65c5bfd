//! JSON Pointers to the parts of a job, by which a diagnostic names its place.

use reelwright_spec::pointer;

pub(crate) const SETS: &str = "/documents/sets";
pub(crate) const KITS: &str = "/documents/kits";
pub(crate) const CHARACTERS: &str = "/documents/characters";
pub(crate) const RIGS: &str = "/documents/rigs";
pub(crate) const FONTS: &str = "/documents/fonts";
pub(crate) const PROPS: &str = "/documents/props";
pub(crate) const GESTURES: &str = "/documents/gestures";
pub(crate) const EFFECTS: &str = "/documents/fx";
pub(crate) const SCRIPTS: &str = "/documents/scripts";
pub(crate) const TIMELINE: &str = "/documents/timeline";
pub(crate) const DURATION: &str = "/documents/timeline/durationFrames";
pub(crate) const SCENES: &str = "/documents/timeline/scenes";

pub(crate) fn scene(index: usize) -> String {
    format!("{SCENES}/{index}")
}

pub(crate) fn variant(name: &str) -> String {
    pointer::child("/variants", name)
}
