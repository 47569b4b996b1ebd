//! The items of a list that is being read, and the buffers that hold a computed list.
//!
//! A list fact is computed into a buffer, and reading one may compute another, as in a `Pick` whose score counts a
//! list. So each thread keeps a pool of buffers, which stops growing once it has met its longest lists.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::marker::PhantomData;

use super::ValueSlice;
use super::slices::ValueVec;
use crate::{Value, ValueType, VarValue};

thread_local! {
    /// The empty buffers of each type.
    #[allow(clippy::vec_box, reason = "the boxes are used again too")]
    static SPARE: RefCell<[Vec<Box<ValueVec>>; ValueType::ALL.len()]> =
        const { RefCell::new([const { Vec::new() }; ValueType::ALL.len()]) };
}

/// A list of values of one type, whose memory goes back to its thread's pool when it is dropped.
///
/// It is one pointer, as it passes through several functions in each read. It holds `None` only while it is dropped.
#[derive(Debug)]
pub struct ItemBuffer(Option<Box<ValueVec>>);

impl ItemBuffer {
    /// Returns an empty buffer.
    #[inline]
    pub fn new(holds: ValueType) -> Self {
        let spare = SPARE.try_with(|spare| spare.borrow_mut()[holds as usize].pop());
        Self(spare.ok().flatten().or_else(|| Some(Box::new(ValueVec::new(holds)))))
    }

    #[inline]
    fn items_mut(&mut self) -> &mut ValueVec {
        self.0.as_mut().expect("it is not being dropped")
    }

    /// Borrows the items.
    #[inline]
    pub fn as_slice(&self) -> ValueSlice<'_> {
        self.0.as_ref().expect("it is not being dropped").as_slice()
    }

    /// Borrows the buffer to add items of the type `T`, which must be the buffer's type or [`Value`].
    #[inline]
    pub fn writer<T>(&mut self) -> ListBuffer<'_, T> {
        ListBuffer(self.items_mut(), PhantomData)
    }
}

impl Drop for ItemBuffer {
    #[inline]
    fn drop(&mut self) {
        let Some(mut items) = self.0.take() else { return };
        let holds = items.holds();
        items.clear();
        // The pool is gone only while its thread ends.
        _ = SPARE.try_with(|spare| spare.borrow_mut()[holds as usize].push(items));
    }
}

/// The list that a list fact fills, with [`push`](Self::push) or [`extend`](Extend::extend). It starts empty. Its
/// memory is used again, so filling it allocates nothing in steady play.
#[derive(Debug)]
pub struct ListBuffer<'b, T>(&'b mut ValueVec, PhantomData<fn(T)>);

impl<T: VarValue> ListBuffer<'_, T> {
    /// Adds an item at the end.
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.extend([item]);
    }
}

impl<T: VarValue> Extend<T> for ListBuffer<'_, T> {
    #[inline(always)]
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        self.0.extend(items.into_iter().map(T::into_operand), T::TYPE);
    }
}

/// The items of a list that is being read.
#[derive(Debug)]
pub enum Items<'l> {
    /// A constant or a var. There are two slices, as a list var is a ring buffer.
    Stored(&'l [Value], &'l [Value]),
    /// The result of a list fact.
    Computed(ItemBuffer),
}

impl<'l> From<&'l VecDeque<Value>> for Items<'l> {
    #[inline]
    fn from(list: &'l VecDeque<Value>) -> Self {
        let (front, back) = list.as_slices();
        Self::Stored(front, back)
    }
}

impl Items<'_> {
    /// A list with no items.
    pub const NONE: Self = Self::Stored(&[], &[]);

    /// Returns the number of items.
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Stored(front, back) => front.len() + back.len(),
            Self::Computed(buffer) => buffer.as_slice().len(),
        }
    }

    /// Returns whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the item at `index`.
    ///
    /// # Panics
    /// If there is no such item.
    #[inline]
    pub fn at(&self, index: usize) -> Value {
        match self {
            Self::Stored(front, back) => *front.get(index).unwrap_or_else(|| &back[index - front.len()]),
            Self::Computed(buffer) => buffer.as_slice().get(index, None),
        }
    }

    /// Returns the items, first to last.
    #[inline]
    pub fn into_values(self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator {
        (0..self.len()).map(move |index| self.at(index))
    }

    /// Returns the items as one column that borrows nothing. Stored items are copied.
    #[inline]
    pub fn into_buffer(self) -> ItemBuffer {
        match self {
            Self::Stored(front, back) => {
                let holds = front.first().or(back.first()).map_or(ValueType::Bool, Value::value_type);
                let mut buffer = ItemBuffer::new(holds);
                buffer.items_mut().extend(front.iter().chain(back).copied(), None);
                buffer
            }
            Self::Computed(buffer) => buffer,
        }
    }
}
