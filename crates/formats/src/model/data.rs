//! A model's buffers, read through its accessors with every index and length checked.

use base64::Engine;
use gltf::json::accessor::ComponentType;
use gltf::json::buffer::View;
use gltf::json::root::Get;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Image, Index, Root};
use reelwright_spec::limits;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) struct Data<'a> {
    pub root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
    linked: &'a BTreeMap<String, Arc<[u8]>>,
}

impl<'a> Data<'a> {
    pub fn new(
        root: &'a Root,
        binary: &'a [u8],
        linked: &'a BTreeMap<String, Arc<[u8]>>,
    ) -> Result<Data<'a>, String> {
        let mut data = Data {
            root,
            buffers: Vec::new(),
            linked,
        };
        for (index, buffer) in root.buffers.iter().enumerate() {
            let bytes = buffer
                .uri
                .as_ref()
                .map_or(Ok(binary.into()), |uri| data.at(uri))?;
            if (bytes.len() as u64) < buffer.byte_length.0 {
                return Err(format!(
                    "its buffer {index} has {} bytes of the {} declared",
                    bytes.len(),
                    buffer.byte_length.0
                ));
            }
            data.buffers.push(bytes);
        }
        Ok(data)
    }

    fn at(&self, uri: &str) -> Result<Cow<'a, [u8]>, String> {
        let embedded = || {
            base64::prelude::BASE64_STANDARD
                .decode(uri.split_once(";base64,")?.1)
                .ok()
                .map(Cow::Owned)
        };
        let bytes = self
            .linked
            .get(uri)
            .map(|bytes| Cow::Borrowed(&**bytes))
            .or_else(embedded);
        bytes.ok_or_else(|| "one of its `data:` URIs is not base 64".into())
    }

    pub fn get<T>(&self, index: Index<T>, noun: &str) -> Result<&'a T, String>
    where
        Root: Get<T>,
    {
        self.root
            .get(index)
            .ok_or_else(|| format!("it names {noun} {index}, and has none of that number"))
    }

    /// Its bytes, and the step between its elements if it has one.
    fn view(&self, index: Index<View>) -> Result<(&[u8], Option<usize>), String> {
        let view = self.get(index, "buffer view")?;
        let bytes = self.buffers.get(view.buffer.value()).and_then(|buffer| {
            buffer
                .get(view.byte_offset.map_or(0, |offset| offset.0 as usize)..)?
                .get(..view.byte_length.0 as usize)
        });
        let stride = view
            .byte_stride
            .map(|stride| stride.0)
            .filter(|&stride| stride > 0);
        Ok((
            bytes.ok_or_else(|| format!("its buffer view {index} runs past its buffer"))?,
            stride,
        ))
    }

    pub fn image(&self, index: Index<Image>) -> Result<Cow<'_, [u8]>, String> {
        match self.get(index, "image")? {
            Image {
                buffer_view: Some(view),
                ..
            } => Ok(self.view(*view)?.0.into()),
            Image { uri: Some(uri), .. } => self.at(uri),
            _ => Err(format!("its image {index} has no data")),
        }
    }

    /// The elements of an accessor. Components that it lacks are 1, which is right for a colour's alpha. Whole numbers are
    /// exact as far as any index within the limits goes.
    pub fn read<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>, String> {
        let (accessor, fault) = (self.get(index, "accessor")?, |what: &str| {
            format!("its accessor {index} {what}")
        });
        let (Valid(component), Valid(shape)) = (&accessor.component_type, &accessor.type_) else {
            return Err(fault("is of no known type"));
        };
        if accessor.count.0.saturating_mul(N.div_ceil(4) as u64)
            > 3 * limits::MODEL_TRIANGLES as u64
        {
            return Err(super::too_many_triangles());
        }
        let run = |view: Index<View>,
                   offset: u64,
                   count: u64,
                   layout: Layout|
         -> Result<Vec<[f32; N]>, String> {
            let (bytes, stride) = self.view(view)?;
            let element = |number: usize| {
                let start = number
                    .checked_mul(stride.unwrap_or(layout.size()))?
                    .checked_add(offset as usize)?;
                Some(layout.decode(bytes.get(start..)?.get(..layout.size())?))
            };
            (0..count.min(accessor.count.0) as usize)
                .map(element)
                .collect::<Option<_>>()
                .ok_or(fault("runs past its view"))
        };
        let layout = Layout {
            component: component.0,
            width: shape.multiplicity(),
            normalized: accessor.normalized,
        };
        let mut elements = match accessor.buffer_view {
            Some(view) => run(
                view,
                accessor.byte_offset.map_or(0, |offset| offset.0),
                accessor.count.0,
                layout,
            )?,
            None => vec![[0.0; N]; accessor.count.0 as usize],
        };
        if let Some(sparse) = &accessor.sparse {
            let Valid(component) = &sparse.indices.component_type else {
                return Err(fault("is of no known type"));
            };
            let whole = Layout {
                component: component.0,
                width: 1,
                normalized: false,
            };
            let places = run(
                sparse.indices.buffer_view,
                sparse.indices.byte_offset.0,
                sparse.count.0,
                whole,
            )?;
            let values = run(
                sparse.values.buffer_view,
                sparse.values.byte_offset.0,
                sparse.count.0,
                layout,
            )?;
            for (place, value) in places.into_iter().zip(values) {
                *elements
                    .get_mut(place[0] as usize)
                    .ok_or_else(|| fault("changes an element past its end"))? = value;
            }
        }
        elements
            .as_flattened()
            .iter()
            .all(|value| value.is_finite())
            .then_some(elements)
            .ok_or(fault("is not finite"))
    }
}

#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    width: usize,
    normalized: bool,
}

impl Layout {
    fn size(self) -> usize {
        self.component.size() * self.width
    }

    fn decode<const N: usize>(self, element: &[u8]) -> [f32; N] {
        let mut components = element.chunks_exact(self.component.size()).map(|bytes| {
            let bits = bytes
                .iter()
                .rfold(0u32, |bits, byte| bits << 8 | u32::from(*byte));
            let (value, most) = match self.component {
                ComponentType::I8 => (f32::from(bits as i8), 127.0),
                ComponentType::U8 => (bits as f32, 255.0),
                ComponentType::I16 => (f32::from(bits as i16), 32_767.0),
                ComponentType::U16 => (bits as f32, 65_535.0),
                ComponentType::U32 => (bits as f32, 1.0),
                ComponentType::F32 => return f32::from_bits(bits),
            };
            if self.normalized {
                (value / most).max(-1.0)
            } else {
                value
            }
        });
        std::array::from_fn(|_| components.next().unwrap_or(1.0))
    }
}
