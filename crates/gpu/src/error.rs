//! The ways in which the GPU back end can fail.

/// Why the GPU could not draw. wgpu's own errors are kept as text, for showing to the user.
#[derive(Clone, Debug, thiserror::Error)]
pub enum GpuError {
    /// The machine has no graphics adapter of the kind that was asked for.
    #[error("wgpu found no graphics adapter")]
    NoAdapter,
    /// An adapter was found, but its driver refused to create a device.
    #[error("the graphics adapter `{adapter}` could not be opened: {reason}")]
    Open { adapter: String, reason: String },
    /// An open device ran out of memory, rejected a command, or was lost.
    #[error("the graphics device failed: {0}")]
    Device(String),
}

impl GpuError {
    pub(crate) fn device(cause: impl std::error::Error) -> GpuError {
        GpuError::Device(cause.to_string())
    }
}
