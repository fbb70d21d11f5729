//! What the crate uses of rayon, as plain loops. WebAssembly has one thread, and rayon's code for sharing out each
//! loop would be a tenth of what a page downloads. There the crate's root stands in for rayon, with these items.

pub(crate) use self::prelude as iter;

pub(crate) fn current_num_threads() -> usize {
    1
}

pub(crate) fn join<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
    (first(), second())
}

pub(crate) mod prelude {
    use std::cmp::Ordering;
    use std::iter::{self, Sum};
    use std::slice;

    pub(crate) use self::ParallelIterator as IndexedParallelIterator;

    /// It is no `Iterator`, whose `fold` and `reduce` take other arguments.
    #[derive(Clone)]
    pub(crate) struct Loop<I>(I);

    impl<I: Iterator> IntoIterator for Loop<I> {
        type Item = I::Item;
        type IntoIter = I;

        fn into_iter(self) -> I {
            self.0
        }
    }

    impl<I: Iterator> ParallelIterator for Loop<I> {}

    /// Methods that are `Iterator`'s own. Adaptors name the iterator that they give.
    macro_rules! forward {
        ($($name:ident[$($generics:tt)*]($($argument:ident: $kind:ty),*) -> $adaptor:ty;)*) => {$(
            fn $name<$($generics)*>(self, $($argument: $kind),*) -> Loop<$adaptor> {
                Loop(self.into_iter().$name($($argument),*))
            }
        )*};
        ($($name:ident[$($generics:tt)*]($($argument:ident: $kind:ty),*): $result:ty;)*) => {$(
            fn $name<$($generics)*>(self, $($argument: $kind),*) -> $result {
                self.into_iter().$name($($argument),*)
            }
        )*};
    }

    pub(crate) trait ParallelIterator: IntoIterator + Sized {
        forward! {
            map[T, F: FnMut(Self::Item) -> T](work: F) -> iter::Map<Self::IntoIter, F>;
            filter[F: FnMut(&Self::Item) -> bool](keep: F) -> iter::Filter<Self::IntoIter, F>;
            filter_map[T, F: FnMut(Self::Item) -> Option<T>](work: F) -> iter::FilterMap<Self::IntoIter, F>;
            flat_map[T: IntoIterator, F: FnMut(Self::Item) -> T](work: F) -> iter::FlatMap<Self::IntoIter, T, F>;
            enumerate[]() -> iter::Enumerate<Self::IntoIter>;
            skip[](count: usize) -> iter::Skip<Self::IntoIter>;
            step_by[](step: usize) -> iter::StepBy<Self::IntoIter>;
            zip[T: IntoIterator](other: T) -> iter::Zip<Self::IntoIter, T::IntoIter>;
            chain[T: IntoIterator<Item = Self::Item>](other: T) -> iter::Chain<Self::IntoIter, T::IntoIter>;
        }

        forward! {
            for_each[](work: impl FnMut(Self::Item)): ();
            try_for_each[E](work: impl FnMut(Self::Item) -> Result<(), E>): Result<(), E>;
            any[](test: impl FnMut(Self::Item) -> bool): bool;
            all[](test: impl FnMut(Self::Item) -> bool): bool;
            count[](): usize;
            sum[T: Sum<Self::Item>](): T;
            collect[T: FromIterator<Self::Item>](): T;
            min_by[](order: impl FnMut(&Self::Item, &Self::Item) -> Ordering): Option<Self::Item>;
            max_by[](order: impl FnMut(&Self::Item, &Self::Item) -> Ordering): Option<Self::Item>;
        }

        fn with_min_len(self, _: usize) -> Self {
            self
        }

        fn copied<'a, T: Copy + 'a>(self) -> Loop<iter::Copied<Self::IntoIter>>
        where
            Self: IntoIterator<Item = &'a T>,
        {
            Loop(self.into_iter().copied())
        }

        fn flatten(self) -> Loop<iter::Flatten<Self::IntoIter>>
        where
            Self::Item: IntoIterator,
        {
            Loop(self.into_iter().flatten())
        }

        fn max(self) -> Option<Self::Item>
        where
            Self::Item: Ord,
        {
            self.into_iter().max()
        }

        fn unzip<A, B, As: Default + Extend<A>, Bs: Default + Extend<B>>(self) -> (As, Bs)
        where
            Self: IntoIterator<Item = (A, B)>,
        {
            self.into_iter().unzip()
        }

        fn flat_map_iter<T: IntoIterator, F: FnMut(Self::Item) -> T>(
            self,
            work: F,
        ) -> Loop<iter::FlatMap<Self::IntoIter, T, F>> {
            self.flat_map(work)
        }

        fn map_init<S, T>(
            self,
            start: impl FnOnce() -> S,
            work: impl Fn(&mut S, Self::Item) -> T,
        ) -> Loop<impl Iterator<Item = T>> {
            let mut state = start();
            self.map(move |item| work(&mut state, item))
        }

        fn for_each_init<S>(self, start: impl FnOnce() -> S, work: impl Fn(&mut S, Self::Item)) {
            self.map_init(start, work).for_each(drop);
        }

        fn fold<T>(
            self,
            start: impl FnOnce() -> T,
            add: impl FnMut(T, Self::Item) -> T,
        ) -> Loop<iter::Once<T>> {
            Loop(iter::once(self.into_iter().fold(start(), add)))
        }

        fn reduce(
            self,
            start: impl FnOnce() -> Self::Item,
            add: impl FnMut(Self::Item, Self::Item) -> Self::Item,
        ) -> Self::Item {
            self.into_iter().fold(start(), add)
        }

        fn find_map_first<T>(self, work: impl FnMut(Self::Item) -> Option<T>) -> Option<T> {
            self.into_iter().find_map(work)
        }

        fn collect_into_vec(self, list: &mut Vec<Self::Item>) {
            list.clear();
            list.extend(self);
        }
    }

    pub(crate) trait IntoParallelIterator: IntoIterator + Sized {
        fn into_par_iter(self) -> Loop<Self::IntoIter> {
            Loop(self.into_iter())
        }

        fn par_bridge(self) -> Loop<Self::IntoIter> {
            self.into_par_iter()
        }
    }

    impl<T: IntoIterator> IntoParallelIterator for T {}

    pub(crate) trait ParallelExtend<T>: Extend<T> {
        fn par_extend(&mut self, items: impl IntoIterator<Item = T>) {
            self.extend(items);
        }
    }

    impl<T, List: Extend<T>> ParallelExtend<T> for List {}

    pub(crate) trait IntoParallelRefIterator<'a> {
        type Iter;

        fn par_iter(&'a self) -> Loop<Self::Iter>;
    }

    impl<'a, T: ?Sized + 'a> IntoParallelRefIterator<'a> for T
    where
        &'a T: IntoIterator,
    {
        type Iter = <&'a T as IntoIterator>::IntoIter;

        fn par_iter(&'a self) -> Loop<Self::Iter> {
            Loop(self.into_iter())
        }
    }

    /// Declares each method of slices, and gives its body.
    macro_rules! parallel_slice {
        ($(fn $name:ident[$($generics:tt)*] $arguments:tt $(-> $result:ty)? $(where T: $bound:ident)? => $body:expr;)*) => {
            pub(crate) trait ParallelSlice<T> {
                $(fn $name<$($generics)*> $arguments $(-> $result)? $(where T: $bound)?;)*
            }

            impl<T> ParallelSlice<T> for [T] {
                $(fn $name<$($generics)*> $arguments $(-> $result)? $(where T: $bound)? { $body })*
            }
        };
    }

    parallel_slice! {
        fn par_iter_mut[](&mut self) -> Loop<slice::IterMut<'_, T>> => Loop(self.iter_mut());
        fn par_chunks[](&self, size: usize) -> Loop<slice::Chunks<'_, T>> => Loop(self.chunks(size));
        fn par_chunks_mut[](&mut self, size: usize) -> Loop<slice::ChunksMut<'_, T>> => Loop(self.chunks_mut(size));
        fn par_chunks_exact[](&self, size: usize) -> Loop<slice::ChunksExact<'_, T>> => Loop(self.chunks_exact(size));
        fn par_chunks_exact_mut[](&mut self, size: usize) -> Loop<slice::ChunksExactMut<'_, T>> =>
            Loop(self.chunks_exact_mut(size));
        fn par_sort_by[](&mut self, order: impl FnMut(&T, &T) -> Ordering) => self.sort_by(order);
        fn par_sort_unstable[](&mut self) where T: Ord => self.sort_unstable();
        fn par_sort_unstable_by[](&mut self, order: impl FnMut(&T, &T) -> Ordering) => self.sort_unstable_by(order);
        fn par_sort_unstable_by_key[K: Ord](&mut self, key: impl FnMut(&T) -> K) => self.sort_unstable_by_key(key);
    }
}
