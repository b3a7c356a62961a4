//! A hash table of fixed size that forgets what is oldest and cheapest to find again.

const WAYS: usize = 4;

#[derive(Clone, Copy, Default)]
struct Slot<T> {
    key: u64,
    age: u16,
    cost: u16,
    value: T,
}

pub struct TranspositionTable<T> {
    buckets: Vec<[Slot<T>; WAYS]>,
    age: u16,
}

impl<T: Copy + Default> TranspositionTable<T> {
    pub fn new(bytes: usize) -> Self {
        let count = (bytes / size_of::<[Slot<T>; WAYS]>()).max(1);
        Self { buckets: vec![Default::default(); count], age: 1 }
    }

    /// Makes all that is stored so far the first to be replaced.
    pub fn new_search(&mut self) {
        self.age = self.age.checked_add(1).unwrap_or(1);
    }

    fn index(&self, key: u64) -> usize {
        ((u128::from(key) * self.buckets.len() as u128) >> 64) as usize
    }

    pub fn get(&self, key: u64) -> Option<T> {
        self.buckets[self.index(key)]
            .iter()
            .find(|slot| slot.key == key && slot.age != 0)
            .map(|slot| slot.value)
    }

    pub fn insert(&mut self, key: u64, cost: u64, value: T) {
        let (index, age) = (self.index(key), self.age);
        let slots = self.buckets[index].iter_mut();
        if let Some(slot) = slots.min_by_key(|slot| (slot.key != key, slot.age, slot.cost)) {
            *slot = Slot { key, age, cost: cost.try_into().unwrap_or(u16::MAX), value };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_table_drops_the_old_and_then_the_cheap() {
        let mut table = TranspositionTable::new(0);
        assert_eq!(table.get(0), None);
        table.insert(1, 900, 'a');
        table.new_search();
        for (key, cost, value) in [(2, 50, 'b'), (3, 10, 'c'), (4, 70, 'd'), (5, 60, 'e'), (6, 1, 'f')] {
            table.insert(key, cost, value);
        }
        assert_eq!((1..=6).filter_map(|key| table.get(key)).collect::<String>(), "bdef");
    }
}
