//! The time limit of a request. Only the `axum` feature brings a runtime, and without it no limit can be set.

pub(super) use self::platform::{Timer, is_elapsed};

#[cfg(feature = "axum")]
mod platform {
    use std::error::Error;
    use std::pin::Pin;
    use std::task::{Context, Poll};
    use std::time::Duration;

    use tokio::time::{Instant, Sleep, sleep_until};

    pub struct Timer {
        deadline: Option<Instant>,
        /// Made only once the request has to wait.
        sleep: Option<Pin<Box<Sleep>>>,
    }

    impl Timer {
        pub fn start(limit: Option<Duration>) -> Self {
            Self { deadline: limit.and_then(|limit| Instant::now().checked_add(limit)), sleep: None }
        }

        /// `None` outside a Tokio runtime.
        pub fn start_if_possible(limit: Duration) -> Option<Self> {
            tokio::runtime::Handle::try_current().is_ok().then(|| Self::start(Some(limit)))
        }

        pub fn poll(&mut self, cx: &mut Context<'_>) -> Poll<()> {
            let Some(deadline) = self.deadline else { return Poll::Pending };
            self.sleep.get_or_insert_with(|| Box::pin(sleep_until(deadline))).as_mut().poll(cx)
        }
    }

    /// Whether this is the error of another timeout, further in.
    pub fn is_elapsed(error: &(dyn Error + 'static)) -> bool {
        error.is::<tower::timeout::error::Elapsed>() || error.is::<tokio::time::error::Elapsed>()
    }
}

#[cfg(not(feature = "axum"))]
mod platform {
    use std::error::Error;
    use std::task::{Context, Poll};
    use std::time::Duration;

    pub struct Timer;

    impl Timer {
        pub fn start(_: Option<Duration>) -> Self {
            Self
        }

        pub fn start_if_possible(_: Duration) -> Option<Self> {
            None
        }

        pub fn poll(&mut self, _: &mut Context<'_>) -> Poll<()> {
            Poll::Pending
        }
    }

    pub fn is_elapsed(_: &(dyn Error + 'static)) -> bool {
        false
    }
}
