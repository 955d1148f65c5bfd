//! The errors of reading a PLY file, whose tables are *elements* and whose columns *properties*.

/// Why a PLY file cannot be used.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum PlyError {
    #[error("it is not a PLY file")]
    NotPly,
    /// Lines count from 1.
    #[error("line {0} of its header is not PLY")]
    HeaderLine(usize),
    #[error("its header has no `end_header`; the file may be cut short")]
    UnfinishedHeader,
    #[error(
        "its header promises {count} rows of `{element}`, but the file is cut short or damaged"
    )]
    MissingRows { element: String, count: usize },
    #[error("it has {0} bytes more than its header accounts for")]
    TrailingBytes(usize),
    #[error("it has no `{0}` element of plain numbers")]
    MissingElement(&'static str),
    #[error("its `{element}` element has no `{property}` property")]
    MissingProperty { element: String, property: String },
}
