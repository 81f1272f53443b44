//! State that a forked worker makes anew.

use std::sync::{Arc, Mutex, PoisonError};
use std::{mem, process};

/// A value that belongs to one process. A fork, as by `gunicorn --preload`, copies no threads, and must not use its
/// parent's connections.
pub struct PerProcess<T>(Mutex<Option<(u32, Arc<T>)>>);

impl<T> PerProcess<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(None))
    }

    pub fn get_or_try_init<E>(&self, make: impl FnOnce() -> Result<T, E>) -> Result<Arc<T>, E> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let this_process = process::id();
        if let Some((owner, value)) = &*slot
            && *owner == this_process
        {
            return Ok(Arc::clone(value));
        }
        let value = Arc::new(make()?);
        // Dropping the parent's would wait for threads that are not here, and close what the parent has open.
        mem::forget(slot.replace((this_process, Arc::clone(&value))));
        Ok(value)
    }
}

impl<T> Drop for PerProcess<T> {
    fn drop(&mut self) {
        let slot = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        mem::forget(slot.take_if(|(owner, _)| *owner != process::id()));
    }
}
