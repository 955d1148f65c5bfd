//! The elements (single objects, such as a wall or a lamp) of one set or one prop.

use reelwright_spec::doc::Element;

#[derive(Clone, Copy)]
pub(crate) struct ElementList<'a> {
    pub elements: &'a [Element],
    /// The JSON Pointer of each element. An element that a script added has a pointer below that
    /// script's.
    pub paths: &'a [String],
}

impl<'a> ElementList<'a> {
    pub fn with_paths(self) -> impl Iterator<Item = (&'a Element, &'a String)> {
        self.elements.iter().zip(self.paths)
    }
}
