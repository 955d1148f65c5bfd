//! The elements of one set or one prop.

use reelwright_spec::doc::Element;

#[derive(Clone, Copy)]
pub(crate) struct ElementList<'a> {
    pub elements: &'a [Element],
    /// The JSON Pointer of each. An element that a script added has the place of that script.
    pub paths: &'a [String],
}

impl<'a> ElementList<'a> {
    pub fn with_paths(self) -> impl Iterator<Item = (&'a Element, &'a String)> {
        self.elements.iter().zip(self.paths)
    }
}
