//! Finds and opens graphics adapters.

use crate::GpuError;
use wgpu::DeviceType;

/// Which adapters will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Only real hardware. A software adapter is slower than the CPU back end.
    Hardware,
    Any,
}

/// An adapter, as users are told of it.
#[derive(Clone, Debug)]
pub struct AdapterSummary {
    /// Its name, graphics API and driver.
    pub description: String,
    pub hardware: bool,
}

/// Every adapter, best first.
pub fn adapters() -> Vec<AdapterSummary> {
    ranked().iter().map(summarize).collect()
}

fn ranked() -> Vec<wgpu::Adapter> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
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

fn summarize(adapter: &wgpu::Adapter) -> AdapterSummary {
    let info = adapter.get_info();
    AdapterSummary {
        description: format!(
            "{} ({}, {})",
            info.name,
            info.backend,
            format!("{} {}", info.driver, info.driver_info).trim()
        ),
        hardware: !matches!(info.device_type, DeviceType::Cpu | DeviceType::Other),
    }
}

/// On Linux every graphics driver needs a device file. Looking for one spares a machine that has none from loading
/// its software drivers, which takes longer than a frame and makes them complain of having no display.
fn may_have_hardware() -> bool {
    const DEVICE_FILES: [&str; 6] = [
        "/dev/dri",
        "/dev/nvidiactl",
        "/dev/dxg",
        "/dev/mali0",
        "/dev/kgsl-3d0",
        "/dev/nvgpu",
    ];
    !cfg!(target_os = "linux")
        || DEVICE_FILES
            .iter()
            .any(|file| std::path::Path::new(file).exists())
}

pub(crate) fn open(
    choice: Choice,
) -> Result<(AdapterSummary, wgpu::Device, wgpu::Queue), GpuError> {
    if choice == Choice::Hardware && !may_have_hardware() {
        return Err(GpuError::NoAdapter);
    }
    let allowed = |adapter: &wgpu::Adapter| choice == Choice::Any || summarize(adapter).hardware;
    let adapter = ranked()
        .into_iter()
        .find(allowed)
        .ok_or(GpuError::NoAdapter)?;
    let summary = summarize(&adapter);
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
