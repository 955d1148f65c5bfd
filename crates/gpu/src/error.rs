//! The ways in which the GPU back end can fail.

use reelwright_util::SizePx;

/// Why the GPU could not draw. wgpu's own errors are kept as text, for showing to the user.
#[derive(Clone, Debug, thiserror::Error)]
pub enum GpuError {
    /// The machine has no graphics adapter of the kind that was asked for.
    #[error("wgpu found no graphics adapter")]
    NoAdapter,
    /// An adapter was asked for by a number or a name that none has.
    #[error("no graphics adapter matches {wanted}; this machine has {available}")]
    UnknownAdapter { wanted: String, available: String },
    /// An adapter was found, but its driver refused to create a device.
    #[error("the graphics adapter `{adapter}` could not be opened: {reason}")]
    Open { adapter: String, reason: String },
    /// The device is sound, but the frame needs more than it has.
    #[error("the job does not fit the graphics adapter `{adapter}`: {shortage}")]
    DoesNotFit { adapter: String, shortage: Shortage },
    /// An open device rejected a command, or was lost.
    #[error("the graphics device failed: {0}")]
    Device(String),
}

/// What an adapter has too little of.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Shortage {
    #[error("it needs a picture of {size}, and the adapter's limit is {limit_px} pixels a side")]
    TextureSide { size: SizePx, limit_px: u32 },
    #[error("it needs a buffer of {bytes} bytes, and the adapter's limit is {limit_bytes}")]
    BufferSize { bytes: u64, limit_bytes: u64 },
    #[error("the adapter has too little free memory to draw it at {0}")]
    Memory(SizePx),
}

/// A failure that an open device reported. The device knows nothing of the frame that caused it.
#[derive(Clone, Debug)]
pub enum DeviceFailure {
    OutOfMemory,
    Lost(String),
    Other(String),
}

impl DeviceFailure {
    pub fn other(cause: impl std::error::Error) -> DeviceFailure {
        DeviceFailure::Other(cause.to_string())
    }
}
