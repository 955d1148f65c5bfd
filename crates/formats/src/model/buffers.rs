//! Reads a model's binary data, checking every index and length.
//!
//! In glTF a *buffer* is a run of bytes, a *buffer view* is a slice of a buffer, and an *accessor*
//! reads a view as an array of *elements*, such as 3D vectors, each made of *components*.

use super::error::{AccessorError, ModelError};
use base64::prelude::{BASE64_STANDARD, Engine};
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::buffer::View;
use gltf::json::root::Get;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Image, Index, Root};
use reelwright_spec::limits;
use reelwright_util::Blob;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// The most vertices, or indices of vertices, that a model may have.
pub(super) const MAX_VERTICES: usize = 3 * limits::MODEL_TRIANGLES;

/// A model's JSON, with the bytes that it refers to.
pub(super) struct Buffers<'a> {
    pub root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
    linked: &'a BTreeMap<String, Blob>,
}

impl<'a> Buffers<'a> {
    /// `binary_chunk` is the contents of any buffer that has no URI.
    pub fn new(
        root: &'a Root,
        binary_chunk: &'a [u8],
        linked: &'a BTreeMap<String, Blob>,
    ) -> Result<Buffers<'a>, ModelError> {
        let mut buffers = Vec::new();
        for (index, buffer) in root.buffers.iter().enumerate() {
            let bytes = match &buffer.uri {
                Some(uri) => resolve_uri(uri, linked)?,
                None => Cow::Borrowed(binary_chunk),
            };
            let declared = buffer.byte_length.0;
            if (bytes.len() as u64) < declared {
                return Err(ModelError::ShortBuffer {
                    buffer: index,
                    found: bytes.len(),
                    declared,
                });
            }
            buffers.push(bytes);
        }
        Ok(Buffers {
            root,
            buffers,
            linked,
        })
    }

    /// Looks up an object of the JSON. An error calls it a `noun`.
    pub fn get<T>(&self, index: Index<T>, noun: &'static str) -> Result<&'a T, ModelError>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or(ModelError::BadIndex {
            noun,
            index: index.value(),
        })
    }

    /// The bytes of an image file.
    pub fn image_file(&self, index: Index<Image>) -> Result<Cow<'_, [u8]>, ModelError> {
        let image = self.get(index, "image")?;
        match (image.buffer_view, &image.uri) {
            (Some(view), _) => Ok(Cow::Borrowed(self.view(view)?.bytes)),
            (None, Some(uri)) => resolve_uri(uri, self.linked),
            (None, None) => Err(ModelError::EmptyImage(index.value())),
        }
    }

    /// The elements of an accessor, as `N` finite floats each.
    ///
    /// Components that the accessor lacks are 1, which is right for a colour's alpha. Integers are
    /// exact up to 2^24, which is more than any vertex index within the limits.
    pub fn read<const N: usize>(
        &self,
        index: Index<Accessor>,
    ) -> Result<Vec<[f32; N]>, ModelError> {
        let accessor = self.get(index, "accessor")?;
        let fail = |error| ModelError::Accessor(index.value(), error);
        let layout = Layout::of(accessor).map_err(fail)?;

        // A matrix counts as four vectors.
        let count = accessor.count.0;
        if count.saturating_mul(N.div_ceil(4) as u64) > MAX_VERTICES as u64 {
            return Err(ModelError::TooManyTriangles);
        }

        let mut elements = match accessor.buffer_view {
            Some(view) => {
                let offset = accessor.byte_offset.unwrap_or_default().0;
                self.view(view)?.read(offset, count, layout).map_err(fail)?
            }
            None => vec![[0.0; N]; count as usize],
        };
        self.apply_sparse(index, layout, &mut elements)?;

        let components = elements.as_flattened();
        if !components.iter().all(|component| component.is_finite()) {
            return Err(fail(AccessorError::NotFinite));
        }
        Ok(elements)
    }

    /// A sparse accessor has a list of indices, and a list of the elements to put at them.
    fn apply_sparse<const N: usize>(
        &self,
        index: Index<Accessor>,
        layout: Layout,
        elements: &mut [[f32; N]],
    ) -> Result<(), ModelError> {
        let Some(sparse) = &self.get(index, "accessor")?.sparse else {
            return Ok(());
        };
        let fail = |error| ModelError::Accessor(index.value(), error);
        let Valid(IndexComponentType(index_type)) = sparse.indices.component_type else {
            return Err(fail(AccessorError::UnknownType));
        };
        let index_layout = Layout {
            component_type: index_type,
            component_count: 1,
            is_normalized: false,
        };

        let count = sparse.count.0.min(elements.len() as u64);
        let indices = self
            .view(sparse.indices.buffer_view)?
            .read(sparse.indices.byte_offset.0, count, index_layout)
            .map_err(fail)?;
        let values = self
            .view(sparse.values.buffer_view)?
            .read(sparse.values.byte_offset.0, count, layout)
            .map_err(fail)?;

        for ([target], value) in indices.into_iter().zip(values) {
            match elements.get_mut(target as usize) {
                Some(element) => *element = value,
                None => return Err(fail(AccessorError::BadSparseIndex)),
            }
        }
        Ok(())
    }

    fn view(&self, index: Index<View>) -> Result<BufferView<'_>, ModelError> {
        let view = self.get(index, "buffer view")?;
        let offset = view.byte_offset.unwrap_or_default().0 as usize;
        let bytes = self
            .buffers
            .get(view.buffer.value())
            .and_then(|buffer| buffer.get(offset..)?.get(..view.byte_length.0 as usize))
            .ok_or(ModelError::ViewOverrun(index.value()))?;

        let stride = view.byte_stride.map(|stride| stride.0);
        Ok(BufferView {
            bytes,
            stride: stride.filter(|&stride| stride > 0),
        })
    }
}

/// The bytes of a linked file, or of a `data:` URI.
fn resolve_uri<'a>(
    uri: &str,
    linked: &'a BTreeMap<String, Blob>,
) -> Result<Cow<'a, [u8]>, ModelError> {
    if let Some(file) = linked.get(uri) {
        return Ok(Cow::Borrowed(file));
    }
    let (_, encoded) = uri.split_once(";base64,").ok_or(ModelError::BadDataUri)?;
    let bytes = BASE64_STANDARD.decode(encoded);
    bytes.map(Cow::Owned).map_err(|_| ModelError::BadDataUri)
}

struct BufferView<'a> {
    bytes: &'a [u8],
    /// The bytes from the start of one element to the next, or `None` if they are tightly packed.
    stride: Option<usize>,
}

impl BufferView<'_> {
    fn read<const N: usize>(
        &self,
        offset: u64,
        count: u64,
        layout: Layout,
    ) -> Result<Vec<[f32; N]>, AccessorError> {
        let size = layout.element_bytes();
        let stride = self.stride.unwrap_or(size);
        let element = |index: usize| {
            let start = index.checked_mul(stride)?.checked_add(offset as usize)?;
            Some(layout.decode(self.bytes.get(start..)?.get(..size)?))
        };
        let elements: Option<Vec<_>> = (0..count as usize).map(element).collect();
        elements.ok_or(AccessorError::Overrun)
    }
}

/// How one element is stored.
#[derive(Clone, Copy)]
struct Layout {
    component_type: ComponentType,
    component_count: usize,
    /// Whether an integer stands for a fraction of the largest that its type can hold.
    is_normalized: bool,
}

impl Layout {
    fn of(accessor: &Accessor) -> Result<Layout, AccessorError> {
        match (accessor.component_type, accessor.type_) {
            (Valid(GenericComponentType(component_type)), Valid(shape)) => Ok(Layout {
                component_type,
                component_count: shape.multiplicity(),
                is_normalized: accessor.normalized,
            }),
            _ => Err(AccessorError::UnknownType),
        }
    }

    fn element_bytes(self) -> usize {
        self.component_type.size() * self.component_count
    }

    fn decode<const N: usize>(self, element: &[u8]) -> [f32; N] {
        let mut components = element
            .chunks_exact(self.component_type.size())
            .map(|bytes| self.decode_component(bytes));
        std::array::from_fn(|_| components.next().unwrap_or(1.0))
    }

    fn decode_component(self, bytes: &[u8]) -> f32 {
        let mut padded = [0; 4];
        padded[..bytes.len()].copy_from_slice(bytes);
        let bits = u32::from_le_bytes(padded);

        let (value, largest) = match self.component_type {
            ComponentType::I8 => (f32::from(bits as i8), f32::from(i8::MAX)),
            ComponentType::U8 => (bits as f32, f32::from(u8::MAX)),
            ComponentType::I16 => (f32::from(bits as i16), f32::from(i16::MAX)),
            ComponentType::U16 => (bits as f32, f32::from(u16::MAX)),
            // glTF does not allow these two to be normalised.
            ComponentType::U32 => return bits as f32,
            ComponentType::F32 => return f32::from_bits(bits),
        };
        if self.is_normalized {
            (value / largest).max(-1.0)
        } else {
            value
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalised_integers_span_minus_one_to_one_and_missing_components_are_one() {
        let layout = Layout {
            component_type: ComponentType::I8,
            component_count: 3,
            is_normalized: true,
        };
        assert_eq!(layout.decode(&[0x80, 0, 0x7f]), [-1.0, 0.0, 1.0, 1.0]);
    }

    #[test]
    fn a_stride_skips_interleaved_data() {
        let view = BufferView {
            bytes: &[9, 1, 1, 9, 2, 0],
            stride: Some(3),
        };
        let layout = Layout {
            component_type: ComponentType::U16,
            component_count: 1,
            is_normalized: false,
        };
        assert_eq!(view.read(1, 2, layout).unwrap(), [[257.0], [2.0]]);
        assert!(view.read::<1>(2, 2, layout).is_err());
    }
}
