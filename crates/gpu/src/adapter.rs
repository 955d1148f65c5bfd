//! Finds the machine's graphics adapters, and puts them in the order in which to try them.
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

/// Each of these makes Vulkan load drivers of the user's own, which may need no such file.
const DRIVER_VARIABLES: [&str; 3] = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES", "VK_ADD_DRIVER_FILES"];

/// The variable by which programs that use wgpu are customarily told their adapter.
const NAME_VARIABLE: &str = "WGPU_ADAPTER_NAME";

/// A number up to this is an adapter's place in the list. A larger one, such as 4090, is part of a
/// name.
const MAX_ADAPTER_NUMBER: usize = 99;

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

/// The adapters that `choice` allows, in the order in which to try them. There is at least one.
///
/// `wanted` narrows them by a number from 0 in [`adapters`], or by part of a description. It
/// defaults to the value of `WGPU_ADAPTER_NAME`.
pub fn candidates(choice: Choice, wanted: Option<&str>) -> Result<Vec<wgpu::Adapter>, GpuError> {
    if choice == Choice::Hardware && wanted.is_none() && !may_have_hardware() {
        return Err(GpuError::NoAdapter);
    }
    let adapters = best_first();
    let summaries: Vec<_> = adapters.iter().map(AdapterSummary::new).collect();

    let from_variable = std::env::var(NAME_VARIABLE).ok();
    let mut numbers = match (wanted, from_variable) {
        (Some(text), _) => numbers_matching(&summaries, text, format!("`{text}`"))?,
        (None, Some(text)) if !text.is_empty() => {
            numbers_matching(&summaries, &text, format!("`{text}`, from {NAME_VARIABLE}"))?
        }
        _ => (0..adapters.len()).collect(),
    };
    numbers.retain(|&number| choice == Choice::Any || summaries[number].hardware);
    if numbers.is_empty() {
        return Err(GpuError::NoAdapter);
    }

    spread(&mut numbers, &summaries, std::process::id() as usize);
    Ok(numbers
        .iter()
        .map(|&number| adapters[number].clone())
        .collect())
}

/// The numbers of the adapters that `text` names. `wanted` is how an error is to quote it.
fn numbers_matching(
    summaries: &[AdapterSummary],
    text: &str,
    wanted: String,
) -> Result<Vec<usize>, GpuError> {
    let is_match = |&number: &usize| match text.parse::<usize>() {
        Ok(wanted_number @ ..=MAX_ADAPTER_NUMBER) => number == wanted_number,
        _ => {
            let description = summaries[number].description.to_lowercase();
            description.contains(&text.to_lowercase())
        }
    };
    let numbers: Vec<usize> = (0..summaries.len()).filter(is_match).collect();
    if !numbers.is_empty() {
        return Ok(numbers);
    }

    let mut listed = Vec::new();
    for (number, summary) in summaries.iter().enumerate() {
        listed.push(format!("{number}: `{}`", summary.description));
    }
    let available = if listed.is_empty() {
        "none".into()
    } else {
        listed.join(", ")
    };
    Err(GpuError::UnknownAdapter { wanted, available })
}

/// Where the best adapters are all of one model, starts at a different one for each `turn`, so that
/// the processes on a machine do not all take the same GPU. Such adapters draw the same pixels.
fn spread(numbers: &mut [usize], summaries: &[AdapterSummary], turn: usize) {
    let description_of = |number: usize| &summaries[number].description;
    let mut models =
        numbers.chunk_by_mut(|&number, &next| description_of(number) == description_of(next));
    if let Some(best) = models.next() {
        best.rotate_left(turn % best.len());
    }
}

/// Creates a device on an adapter.
pub fn open(
    adapter: &wgpu::Adapter,
) -> Result<(AdapterSummary, wgpu::Device, wgpu::Queue), GpuError> {
    let summary = AdapterSummary::new(adapter);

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
pub fn may_have_hardware() -> bool {
    let exists = |file: &&str| Path::new(file).exists();
    let is_set = |variable: &&str| std::env::var_os(variable).is_some();
    !cfg!(target_os = "linux")
        || LINUX_DEVICE_FILES.iter().any(exists)
        || DRIVER_VARIABLES.iter().any(is_set)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn two_cards_and_software() -> [AdapterSummary; 3] {
        ["GeForce 4090", "GeForce 4090", "llvmpipe (LLVM 3)"].map(|name| AdapterSummary {
            description: name.into(),
            hardware: name.starts_with("GeForce"),
        })
    }

    #[test]
    fn a_small_number_is_a_place_and_anything_else_is_part_of_a_name() {
        let matching = |text| numbers_matching(&two_cards_and_software(), text, String::new()).ok();
        assert_eq!(matching("1"), Some(vec![1]));
        assert_eq!(matching("4090"), Some(vec![0, 1]));
        assert_eq!(matching("LLVMpipe"), Some(vec![2]));
        assert_eq!(matching("3"), None);
    }

    #[test]
    fn processes_take_turns_only_among_adapters_of_the_best_model() {
        let order = |turn| {
            let mut numbers = [0, 1, 2];
            spread(&mut numbers, &two_cards_and_software(), turn);
            numbers
        };
        assert_eq!([0, 1, 2].map(order), [[0, 1, 2], [1, 0, 2], [0, 1, 2]]);
    }
}
