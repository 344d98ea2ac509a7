//! A list that only grows, and that snapshots share.

use std::rc::Rc;

pub struct Log<T>(Option<Rc<(T, Log<T>)>>);

impl<T> Log<T> {
    pub fn push(&mut self, entry: T) {
        self.0 = Some(Rc::new((entry, std::mem::take(self))));
    }

    pub fn newest_first(&self) -> impl Iterator<Item = &T> {
        std::iter::successors(self.0.as_deref(), |(_, earlier)| earlier.0.as_deref()).map(|(entry, _)| entry)
    }

    pub fn oldest_first(&self) -> impl Iterator<Item = &T> {
        Vec::from_iter(self.newest_first()).into_iter().rev()
    }
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Clone for Log<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> std::fmt::Debug for Log<T> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "[{} entries]", self.newest_first().count())
    }
}

/// In a loop, since dropping a long list by recursion would overflow the stack.
impl<T> Drop for Log<T> {
    fn drop(&mut self) {
        while let Some((_, mut earlier)) = self.0.take().and_then(Rc::into_inner) {
            self.0 = earlier.0.take();
        }
    }
}
