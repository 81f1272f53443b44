use std::sync::Arc;
use std::time::Duration;

use tower_layer::Layer;

use super::{CodeMap, ProblemService};

/// Makes every error response a registered problem, and gives each request a span.
///
/// | The inner service | The caller gets |
/// |---|---|
/// | answers below 400 | that response, untouched |
/// | answers with a [`Problem`](struct@crate::Problem) | that problem, with the request's `trace_id` |
/// | answers any other error | the problem for its status; its headers stay and its body goes, to the log if it is a 5xx |
/// | panics or fails | HEPH-GEN-500 |
/// | runs out of time | HEPH-HTTP-503 |
///
/// With axum, add it by `Router::layer` after the last route and the other layers, so that it sees all of them and
/// knows the route. CORS may go on either side. Compression is best outside, where it does not hide the body of an
/// error from this layer.
#[derive(Clone, Debug)]
pub struct ProblemLayer {
    pub(crate) codes: Option<Arc<CodeMap>>,
    pub(crate) timeout: Option<Duration>,
}

impl ProblemLayer {
    /// A layer that sends the kit's codes and sets no time limit.
    pub fn new() -> Self {
        #[cfg(feature = "telemetry")]
        crate::trace::context::trace_problems();
        Self { codes: None, timeout: None }
    }

    /// Sends a team's own codes in place of the kit's.
    #[must_use]
    pub fn with_codes(self, codes: CodeMap) -> Self {
        Self { codes: Some(Arc::new(codes)), ..self }
    }

    /// Gives up on a request whose response has not begun after this long. It needs a Tokio runtime.
    #[cfg(feature = "axum")]
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }
}

impl Default for ProblemLayer {
    fn default() -> Self {
        Self::new()
    }
}

impl<S> Layer<S> for ProblemLayer {
    type Service = ProblemService<S>;

    fn layer(&self, inner: S) -> ProblemService<S> {
        ProblemService::new(inner, self.clone())
    }
}
