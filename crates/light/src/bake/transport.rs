//! Light transport: the slow part of baking a lightmap, which is all that is found by tracing rays.
//!
//! If there is a store, the result is kept in it under the digest of the bake's input, and a later
//! run loads it and traces nothing.

use super::atlas::Atlas;
use super::direct::{DirectLight, DirectTracer};
use super::input::BakeInput;
use super::options::BakeOptions;
use super::photons::PhotonTracer;
use super::texel::{Arrival, Texel};
use crate::parallel::map_in_parallel;
use crate::trace::Tracer;
use bytemuck::Pod;
use reelwright_draw::indirect::Chart;
use reelwright_util::HeapBytes;

/// The texels of a set's lightmap, and all the light that arrives at them.
pub(super) struct Transport {
    pub charts: Vec<Chart>,
    /// Chart by chart, and within a chart along its rows.
    pub texels: Vec<Texel>,
    pub from_key: Vec<Arrival>,
    pub from_lamps: Vec<Arrival>,
    /// The light that has bounced at least once, in order of time.
    pub bounced: Vec<Arrival>,
}

impl Transport {
    /// Loads the result from the store if it is there, and otherwise traces it and stores it.
    pub fn load_or_trace(input: &BakeInput, options: &BakeOptions) -> Transport {
        let Some(store) = options.store else {
            return Transport::trace(input, options);
        };
        let key = input.digest();
        if let Some(stored) = store
            .load(key)
            .and_then(|bytes| Transport::from_bytes(&bytes))
        {
            return stored;
        }
        let traced = Transport::trace(input, options);
        store.save(key, &traced.to_bytes());
        traced
    }

    fn trace(input: &BakeInput, options: &BakeOptions) -> Transport {
        let tracer = Tracer::new(input.surfaces.clone());
        let atlas = Atlas::new(&tracer, input.reach_m, input.texel_m);

        let direct_tracer = DirectTracer::new(input, &tracer, &atlas);
        let trace_chart = |chart: usize| direct_tracer.trace_chart(chart);
        let mut direct = DirectLight::default();
        for of_chart in map_in_parallel(options.threads, atlas.charts.len(), trace_chart) {
            direct.append(of_chart);
        }

        let bounced = PhotonTracer::new(input, &tracer, &atlas, &direct).trace(options);
        let DirectLight {
            texels,
            from_key,
            from_lamps,
        } = direct;
        Transport {
            charts: atlas.charts,
            texels,
            from_key,
            from_lamps,
            bounced,
        }
    }

    /// The bytes of each of its lists, in the order of its fields.
    fn lists(&self) -> [&[u8]; 5] {
        [
            bytemuck::cast_slice(&self.charts),
            bytemuck::cast_slice(&self.texels),
            bytemuck::cast_slice(&self.from_key),
            bytemuck::cast_slice(&self.from_lamps),
            bytemuck::cast_slice(&self.bounced),
        ]
    }

    /// Each list is written after its length in bytes, which is a little-endian `u64`.
    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for list in self.lists() {
            bytes.extend((list.len() as u64).to_le_bytes());
            bytes.extend_from_slice(list);
        }
        bytes
    }

    /// `None` if the bytes end too soon.
    fn from_bytes(mut bytes: &[u8]) -> Option<Transport> {
        Some(Transport {
            charts: take_list(&mut bytes)?,
            texels: take_list(&mut bytes)?,
            from_key: take_list(&mut bytes)?,
            from_lamps: take_list(&mut bytes)?,
            bounced: take_list(&mut bytes)?,
        })
    }
}

impl HeapBytes for Transport {
    fn heap_bytes(&self) -> usize {
        self.lists().iter().map(|list| list.len()).sum()
    }
}

/// Reads a length and a list from the front of some bytes, and moves past them.
fn take_list<T: Pod>(bytes: &mut &[u8]) -> Option<Vec<T>> {
    let length = u64::from_le_bytes(bytes.split_off(..size_of::<u64>())?.try_into().ok()?);
    let list = bytes.split_off(..usize::try_from(length).ok()?)?;
    Some(bytemuck::pod_collect_to_vec(list))
}

#[cfg(test)]
mod tests {
    use super::*;
    use bytemuck::Zeroable;
    use glam::Vec3;

    #[test]
    fn it_is_read_back_as_it_was_written_unless_it_is_cut_short() {
        let arrivals = |count| {
            vec![
                Arrival {
                    texel: 1,
                    time_ns: 2.0,
                    power: Vec3::ONE
                };
                count
            ]
        };
        let transport = Transport {
            charts: vec![Chart::default()],
            texels: vec![Texel::zeroed(); 4],
            from_key: arrivals(1),
            from_lamps: arrivals(0),
            bounced: arrivals(3),
        };

        let bytes = transport.to_bytes();
        assert_eq!(
            Transport::from_bytes(&bytes).unwrap().lists(),
            transport.lists()
        );
        assert!(Transport::from_bytes(&bytes[..bytes.len() - 1]).is_none());
    }
}
