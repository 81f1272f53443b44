//! One line of the results table.

use std::fmt;
use std::time::Duration;

/// A cost, so less is better. Report a rate as the time per operation.
#[derive(Clone, Copy, Debug)]
pub enum Figure {
    /// Time.
    Seconds(f64),
    /// Memory.
    Bytes(f64),
    /// A number of things, such as statements or dependencies.
    Count(f64),
}

impl Figure {
    /// The size of an input.
    pub fn size_of(input: impl AsRef<[u8]>) -> Self {
        Self::Bytes(input.as_ref().len() as f64)
    }

    /// The cost of each of `operations` that together cost this much.
    pub fn per(self, operations: u64) -> Self {
        self.with_value(self.value() / operations as f64)
    }

    /// What this costs over `base`, such as a layer over its bare service.
    pub fn minus(self, base: Self) -> Self {
        self.with_value((self.value() - base.value()).max(0.0))
    }

    /// The lower of two costs.
    pub fn min(self, other: Self) -> Self {
        self.with_value(self.value().min(other.value()))
    }

    /// The bare number.
    pub fn value(self) -> f64 {
        let (Self::Seconds(value) | Self::Bytes(value) | Self::Count(value)) = self;
        value
    }

    fn with_value(self, value: f64) -> Self {
        match self {
            Self::Seconds(_) => Self::Seconds(value),
            Self::Bytes(_) => Self::Bytes(value),
            Self::Count(_) => Self::Count(value),
        }
    }
}

impl From<Duration> for Figure {
    fn from(time: Duration) -> Self {
        Self::Seconds(time.as_secs_f64())
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut value, step, units) = match *self {
            Self::Seconds(seconds) => (seconds * 1e9, 1000.0, ["ns", "µs", "ms", "s"]),
            Self::Bytes(bytes) => (bytes, 1024.0, ["B", "KiB", "MiB", "GiB"]),
            Self::Count(count) => return write!(f, "{count}"),
        };
        let mut unit = 0;
        while value >= step && unit + 1 < units.len() {
            value /= step;
            unit += 1;
        }
        let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
        write!(f, "{value:.decimals$} {}", units[unit])
    }
}

/// Our cost for a job, beside that of a peer, a floor or a budget.
#[must_use = "a row is only reported by `print`"]
pub struct Row {
    job: String,
    ours: Figure,
    other: Option<(String, Figure)>,
    target: Option<f64>,
    peak: Option<Figure>,
}

impl Row {
    /// Starts a row with our own figure.
    pub fn new(job: impl Into<String>, ours: Figure) -> Self {
        Self { job: job.into(), ours, other: None, target: None, peak: None }
    }

    /// Compares with a peer or floor. The ratio is theirs over ours, so above 1 we are ahead.
    pub fn against(self, name: impl Into<String>, theirs: Figure) -> Self {
        Self { other: Some((name.into(), theirs)), ..self }
    }

    /// Sets the lowest ratio that meets the target.
    pub fn target(self, ratio: f64) -> Self {
        Self { target: Some(ratio), ..self }
    }

    /// Compares with a fixed ceiling in place of a peer.
    pub fn budget(self, most: impl Into<Figure>) -> Self {
        self.against("budget", most.into()).target(1.0)
    }

    /// Compares the cost of each item with what it was in a smaller job. It may be a quarter more.
    pub fn linear_from(self, smaller: impl Into<String>, theirs: Figure) -> Self {
        self.against(smaller, theirs).target(0.8)
    }

    /// Adds the most memory that our job took.
    pub fn peak(self, memory: Figure) -> Self {
        Self { peak: Some(memory), ..self }
    }

    /// Writes the row to standard output as Markdown, under the heading that `cargo xtask bench` prints.
    pub fn print(self) {
        println!("{self}");
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "| {} | {} |", self.job, self.ours)?;
        match self.peak {
            Some(peak) => write!(f, " {peak} |")?,
            None => write!(f, " |")?,
        }
        let Some((name, theirs)) = &self.other else { return write!(f, " | | |") };
        let ratio = theirs.value() / self.ours.value();
        write!(f, " {name}: {theirs} | {ratio:.2} |")?;
        match self.target {
            Some(target) if ratio >= target => write!(f, " {target:.2}, met |"),
            Some(target) => write!(f, " {target:.2}, **missed** |"),
            None => write!(f, " |"),
        }
    }
}

/// A count as the table writes it: `100,000`.
pub fn grouped(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ratio_under_its_target_is_reported_as_a_miss() {
        let row =
            |target| Row::new("Parse", Figure::Seconds(4e-7)).against("peer", Figure::Seconds(1.2e-6)).target(target);
        assert_eq!(row(2.5).to_string(), "| Parse | 400 ns | | peer: 1.20 µs | 3.00 | 2.50, met |");
        assert_eq!(row(4.0).to_string(), "| Parse | 400 ns | | peer: 1.20 µs | 3.00 | 4.00, **missed** |");
    }
}
