//! Storage whose handles cannot be mistaken for one another.

use crate::serial::next_serial;

/// Slots are reused, and are what the GPU knows. Serials never are, so a handle that is stale or
/// foreign matches nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Handle {
    pub serial: u64,
    pub slot: u32,
}

#[derive(Debug)]
pub(super) struct Slots<T> {
    slots: Vec<Option<(u64, T)>>,
    free: Vec<u32>,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new() }
    }
}

impl<T> Slots<T> {
    pub fn insert(&mut self, value: T) -> Handle {
        self.insert_as(next_serial(), value)
    }

    /// The serial must stand for this value alone.
    pub fn insert_as(&mut self, serial: u64, value: T) -> Handle {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize] = Some((serial, value));
        Handle { serial, slot }
    }

    pub fn remove(&mut self, handle: Handle) -> Option<T> {
        self.get(handle)?;
        self.free.push(handle.slot);
        self.slots[handle.slot as usize].take().map(|(_, value)| value)
    }

    pub fn get(&self, handle: Handle) -> Option<&T> {
        self.at(handle.slot).filter(|(found, _)| *found == handle).map(|(_, value)| value)
    }

    pub fn get_mut(&mut self, handle: Handle) -> Option<&mut T> {
        let (serial, value) = self.slots.get_mut(handle.slot as usize)?.as_mut()?;
        (*serial == handle.serial).then_some(value)
    }

    pub fn at(&self, slot: u32) -> Option<(Handle, &T)> {
        let (serial, value) = self.slots.get(slot as usize)?.as_ref()?;
        Some((Handle { serial: *serial, slot }, value))
    }

    /// The number of slots, free ones included.
    pub fn capacity(&self) -> u32 {
        self.slots.len() as u32
    }

    pub fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        (0..self.capacity()).filter_map(|slot| self.at(slot))
    }
}
