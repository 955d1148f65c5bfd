//! JSON Pointers (RFC 6901), such as `/documents/sets/0/id`, by which a diagnostic names its place.

use std::fmt::Display;

/// The pointer to the member or item `step` of the value at `path`.
pub fn child(path: &str, step: impl Display) -> String {
    let mut step = step.to_string();
    if step.contains(['~', '/']) {
        step = step.replace('~', "~0").replace('/', "~1");
    }
    format!("{path}/{step}")
}

/// The key or index that one step of a pointer stands for.
pub(crate) fn unescaped(step: &str) -> String {
    step.replace("~1", "/").replace("~0", "~")
}

/// `path` itself, then its parent, and so on up to the root, which is the empty pointer.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| {
        path.rfind('/').map(|slash| &path[..slash])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_may_hold_the_characters_that_a_pointer_reserves() {
        let path = child("/shots", "one/~1");
        assert_eq!(path, "/shots/one~1~01");
        assert_eq!(unescaped("one~1~01"), "one/~1");
        assert_eq!(Vec::from_iter(ancestors(&path)), [&path, "/shots", ""]);
    }
}

/// A pointer that is spelt out only when it is needed.
///
/// A walk over a document visits every value and reports on few, so it keeps its place as a chain
/// of steps on the stack.
#[derive(Clone, Copy)]
pub(crate) enum Place<'a> {
    Root,
    Member(&'a Place<'a>, &'a str),
    Item(&'a Place<'a>, usize),
}

impl Place<'_> {
    pub fn pointer(self) -> String {
        match self {
            Place::Root => String::new(),
            Place::Member(parent, key) => child(&parent.pointer(), key),
            Place::Item(parent, index) => child(&parent.pointer(), index),
        }
    }
}
