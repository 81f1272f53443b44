//! Calls a tower service that never has to wait, with no runtime in the figures.

use std::hint::black_box;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use tower_service::Service;

/// The response of `service`, which must be ready at once and must not fail.
pub fn answer<R, S: Service<R>>(service: &mut S, request: R) -> S::Response {
    let mut context = Context::from_waker(Waker::noop());
    assert!(service.poll_ready(&mut context).is_ready());
    let Poll::Ready(Ok(response)) = pin!(service.call(black_box(request))).poll(&mut context) else {
        panic!("the service waited or failed");
    };
    response
}
