//! One-hot inputs. Each call of [`Inputs::add`] takes the next block of inputs, one for every value of its
//! type, so a list of calls is the whole definition of a network's inputs.

use arrayvec::ArrayVec;

use crate::chess::{PieceKind, Square};

/// A type with few values, each of which has a number.
pub trait Category {
    const COUNT: usize;

    fn index(self) -> usize;
}

/// A count from 0 to `MAX`. Greater ones are not told apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct UpTo<const MAX: usize>(pub u32);

impl<const MAX: usize> UpTo<MAX> {
    /// How many of these steps a value reaches.
    pub fn steps(value: i32, steps: [i32; MAX]) -> Self {
        Self(steps.into_iter().filter(|&step| value >= step).count() as u32)
    }
}

impl<const MAX: usize> Category for UpTo<MAX> {
    const COUNT: usize = MAX + 1;

    fn index(self) -> usize {
        MAX.min(self.0 as usize)
    }
}

impl<T: Category> Category for Option<T> {
    const COUNT: usize = T::COUNT + 1;

    fn index(self) -> usize {
        self.map_or(T::COUNT, T::index)
    }
}

macro_rules! plain_category {
    ($($name:ty: $count:literal),*) => {$(
        impl Category for $name {
            const COUNT: usize = $count;

            fn index(self) -> usize {
                self as usize
            }
        }
    )*};
}

plain_category!(bool: 2, PieceKind: 6, Square: 64);

macro_rules! tuple_category {
    ($($name:ident $field:tt),*) => {
        impl<$($name: Category),*> Category for ($($name,)*) {
            const COUNT: usize = 1 $(* $name::COUNT)*;

            fn index(self) -> usize {
                [$(($name::COUNT, self.$field.index())),*].iter().fold(0, |all, (count, it)| all * count + it)
            }
        }
    };
}

tuple_category!(A 0, B 1);
tuple_category!(A 0, B 1, C 2);
tuple_category!(A 0, B 1, C 2, D 3);

/// The inputs that are set. The others are 0.
pub struct Inputs {
    active: ArrayVec<u16, 128>,
    end: usize,
}

impl Inputs {
    pub(super) fn starting_at(first: usize) -> Self {
        Self { active: ArrayVec::new(), end: first }
    }

    pub(super) fn add(&mut self, value: impl Category) {
        self.add_each([value]);
    }

    /// Sets any number of a block's inputs.
    pub(super) fn add_each<T: Category>(&mut self, values: impl IntoIterator<Item = T>) {
        self.active.extend(values.into_iter().map(|value| (self.end + value.index()) as u16));
        self.end += T::COUNT;
    }

    /// Where the last block ends.
    pub(super) fn end(&self) -> usize {
        self.end
    }

    pub fn active(&self) -> impl Iterator<Item = usize> {
        self.active.iter().map(|&input| input.into())
    }
}
