//! Times contenders side by side.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::Figure;

const ROUNDS: u32 = 21;
const FEWEST_ROUNDS: u32 = 3;
/// Slow jobs get fewer rounds once a race has taken this long.
const TIME_LIMIT: Duration = Duration::from_secs(5);
/// A sample repeats its job until the clock's own cost no longer shows.
const SHORTEST_SAMPLE: Duration = Duration::from_millis(2);

/// The best time for one call of each contender.
///
/// Samples are interleaved, so a drift in the machine's speed touches all contenders alike.
pub fn race<const N: usize>(mut contenders: [Contender<'_>; N]) -> [Figure; N] {
    let calls = contenders.each_mut().map(Contender::calls_per_sample);
    let mut best = [Duration::MAX; N];
    let start = Instant::now();
    for _ in (0..ROUNDS).take_while(|&round| round < FEWEST_ROUNDS || start.elapsed() < TIME_LIMIT) {
        for ((contender, calls), best) in contenders.iter_mut().zip(calls).zip(&mut best) {
            *best = (contender.sample)(calls).min(*best);
        }
    }
    std::array::from_fn(|index| Figure::from(best[index]).per(calls[index]))
}

/// The time of one call, for jobs too long to repeat.
pub fn time_once<T>(job: impl FnOnce() -> T) -> Figure {
    let start = Instant::now();
    black_box(job());
    start.elapsed().into()
}

/// The lowest of each figure over some rounds, for jobs too long to [`race`].
pub fn best_of<const N: usize>(rounds: usize, mut round: impl FnMut() -> [Figure; N]) -> [Figure; N] {
    (1..rounds).fold(round(), |best, _| {
        let next = round();
        std::array::from_fn(|index| best[index].min(next[index]))
    })
}

/// One way of doing a job. Pass its inputs through [`black_box`]; its result is kept alive for you.
pub struct Contender<'a> {
    sample: Box<dyn FnMut(u64) -> Duration + 'a>,
}

impl<'a> Contender<'a> {
    /// Times `job`, including the drop of what it returns.
    pub fn new<T>(mut job: impl FnMut() -> T + 'a) -> Self {
        Self::with_setup(|| (), move |()| job())
    }

    /// Times `job` on a fresh input from `setup`, which is not timed.
    pub fn with_setup<I, T>(mut setup: impl FnMut() -> I + 'a, mut job: impl FnMut(I) -> T + 'a) -> Self {
        let sample = move |calls| {
            let inputs: Vec<I> = (0..calls).map(|_| setup()).collect();
            let start = Instant::now();
            for input in inputs {
                black_box(job(input));
            }
            start.elapsed()
        };
        Self { sample: Box::new(sample) }
    }

    fn calls_per_sample(&mut self) -> u64 {
        let mut calls = 1;
        while (self.sample)(calls) < SHORTEST_SAMPLE {
            calls *= 2;
        }
        calls
    }
}
