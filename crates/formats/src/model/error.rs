//! The errors of reading a glTF file. A number in one is an index into one of the file's lists.

use crate::picture::PictureError;
use reelwright_spec::limits::{
    MODEL_OBJECTS, MODEL_TRIANGLES, SKINNED_NODES, SKINNED_VERTICES, VALUES,
};

/// Why a model cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("it is cut short")]
    Truncated,
    #[error("its chunks are not JSON and then binary")]
    WrongChunks,
    #[error("it is glTF {0}; export it again, as glTF 2")]
    WrongVersion(String),
    // The parser's own message may quote the file, which could be any file at all.
    #[error("it is not glTF, from line {}, column {}", .0.line(), .0.column())]
    NotGltf(serde_json::Error),
    #[error("it is not glTF 2: it has no `asset` with a `version`")]
    NoVersion,
    #[error("it is not glTF 2: {0}")]
    NotGltf2(serde_json::Error),
    #[error("it requires the extension `{0}`, which is not supported; export it without")]
    UnsupportedExtension(String),
    #[error("it links to `{0}`, and nothing is fetched; put that file beside it, or export a GLB")]
    AbsoluteLink(String),

    #[error("it has more values than the limit of {VALUES}")]
    TooManyValues,
    #[error("it has more objects than the limit of {MODEL_OBJECTS}")]
    TooManyObjects,
    #[error("it has more triangles than the limit of {MODEL_TRIANGLES}; decimate it")]
    TooManyTriangles,
    #[error("cut where its texture repeats, {}", ModelError::TooManyTriangles)]
    TooManyTiles,

    #[error("it names {noun} {index}, and has none of that number")]
    BadIndex { noun: &'static str, index: usize },
    #[error("one of its `data:` URIs is not base 64")]
    BadDataUri,
    #[error("its buffer {buffer} has {found} bytes of the {declared} declared")]
    ShortBuffer {
        buffer: usize,
        found: usize,
        declared: u64,
    },
    #[error("its buffer view {0} runs past its buffer")]
    ViewOverrun(usize),
    #[error("its accessor {0} {1}")]
    Accessor(usize, AccessorError),
    #[error("its image {0} has no data")]
    EmptyImage(usize),
    #[error("its image {0}: {1}")]
    Image(usize, PictureError),
    #[error("with its vertex colours as a texture, {0}")]
    VertexColors(PictureError),

    #[error("its node {0} has two parents, or is its own")]
    NotATree(usize),
    #[error("its mesh {mesh} names a vertex that it does not have")]
    BadVertexIndex { mesh: usize },
    #[error("a node puts a vertex out of all range")]
    VertexOutOfRange,
    #[error("its scene has no triangles")]
    NoTriangles,
    #[error("it has more vertices than a character's limit of {SKINNED_VERTICES}; decimate it")]
    TooManyVertices,
    #[error("it has more nodes and joints than a character's limit of {SKINNED_NODES}")]
    TooManyNodes,
    #[error("its morph targets and animations are larger than the limit; export fewer of them")]
    TooMuchMotion,
    #[error("its animations or its VRM data are damaged: {0}")]
    BadExtension(serde_json::Error),
}

/// What is wrong with an accessor, which is glTF's typed array of numbers.
#[derive(Debug, thiserror::Error)]
pub enum AccessorError {
    #[error("is of no known type")]
    UnknownType,
    #[error("runs past its view")]
    Overrun,
    #[error("changes an element past its end")]
    BadSparseIndex,
    #[error("is not finite")]
    NotFinite,
    #[error("does not have an element for each vertex")]
    WrongCount,
}
