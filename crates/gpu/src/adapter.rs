//! Finds the machine's graphics adapters, and opens the best of them.
//!
//! In wgpu an *adapter* is one GPU as seen through one graphics API, such as Vulkan or Metal. It
//! may also be a software renderer, such as lavapipe. Opening it gives a *device* and its *queue*.

use crate::error::GpuError;
use std::path::Path;
use wgpu::DeviceType;

/// On Linux, every hardware driver works through one of these files.
const LINUX_DEVICE_FILES: [&str; 6] = [
    "/dev/dri",
    "/dev/nvidiactl",
    "/dev/dxg",
    "/dev/mali0",
    "/dev/kgsl-3d0",
    "/dev/nvgpu",
];

/// Which adapters may be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Only a real GPU. A software adapter is slower than Reelwright's own CPU back end.
    Hardware,
    /// A real GPU if there is one, and otherwise a software adapter.
    Any,
}

/// What users are told about an adapter.
#[derive(Clone, Debug)]
pub struct AdapterSummary {
    /// Its name, graphics API and driver.
    pub description: String,
    /// Whether it is a real GPU.
    pub hardware: bool,
}

impl AdapterSummary {
    fn new(adapter: &wgpu::Adapter) -> AdapterSummary {
        let info = adapter.get_info();
        let driver = format!("{} {}", info.driver, info.driver_info);
        AdapterSummary {
            description: format!("{} ({}, {})", info.name, info.backend, driver.trim()),
            hardware: !matches!(info.device_type, DeviceType::Cpu | DeviceType::Other),
        }
    }
}

/// Describes every adapter, best first.
pub fn adapters() -> Vec<AdapterSummary> {
    best_first().iter().map(AdapterSummary::new).collect()
}

/// Opens the best adapter that `choice` allows.
pub fn open(choice: Choice) -> Result<(AdapterSummary, wgpu::Device, wgpu::Queue), GpuError> {
    if choice == Choice::Hardware && !may_have_hardware() {
        return Err(GpuError::NoAdapter);
    }
    let adapter = best_first()
        .into_iter()
        .find(|adapter| choice == Choice::Any || AdapterSummary::new(adapter).hardware)
        .ok_or(GpuError::NoAdapter)?;
    let summary = AdapterSummary::new(&adapter);

    // wgpu's default limits on the sizes of textures and buffers are lower than most GPUs' own.
    let descriptor = wgpu::DeviceDescriptor {
        required_limits: adapter.limits(),
        ..Default::default()
    };
    match pollster::block_on(adapter.request_device(&descriptor)) {
        Ok((device, queue)) => Ok((summary, device, queue)),
        Err(error) => Err(GpuError::Open {
            adapter: summary.description,
            reason: error.to_string(),
        }),
    }
}

/// Every adapter, from discrete GPUs down to software renderers.
fn best_first() -> Vec<wgpu::Adapter> {
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    let instance = wgpu::Instance::new(descriptor);

    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu => 2,
        DeviceType::Other => 3,
        DeviceType::Cpu => 4,
    });
    adapters
}

/// A quick test that spares a machine with no GPU from listing its adapters. Listing them loads the
/// software drivers, which takes longer than a frame and makes them complain of having no display.
fn may_have_hardware() -> bool {
    let exists = |file: &&str| Path::new(file).exists();
    !cfg!(target_os = "linux") || LINUX_DEVICE_FILES.iter().any(exists)
}
