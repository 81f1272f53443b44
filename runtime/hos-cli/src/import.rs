//! `hos import`.

use std::io::Write;
use std::path::{Path, PathBuf};

use hephkit_hos::consumer::Delivery;
use hephkit_hos::store::Tally;

use crate::outcome::{Failure, Outcome, Verdict};
use crate::output::Output;
use crate::store::Location;
use crate::{files, input};

/// How much JSON goes into one transaction.
const BATCH_BYTES: usize = 8 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// The events that `hos export` printed
    #[arg(value_name = "FILE")]
    events: PathBuf,
    /// The file that it wrote with them
    #[arg(long, value_name = "FILE")]
    state: PathBuf,
    #[command(flatten)]
    location: Location,
}

pub fn run(args: Args) -> Outcome {
    for path in [&args.events, &args.state] {
        if !path.metadata().map_err(|error| input::unreadable(path, error))?.is_file() {
            return Err(files::about(path, "must be a file, since it is read twice"));
        }
    }
    args.location.create_and(async |store| {
        let mut import = store.import(input::open(&args.state)?).await?;
        // The first reading writes nothing, so that a wrong or damaged file leaves the store empty.
        let mut tally = Tally::default();
        in_batches(&args.events, async |batch| {
            tally.add(batch);
            Ok(())
        })
        .await?;
        import.check(&tally).map_err(|error| files::about(&args.events, error))?;

        let write = async {
            in_batches(&args.events, async |batch| Ok(import.add(batch).await?)).await?;
            Ok::<_, Failure>(import.finish(input::open(&args.state)?).await?)
        };
        write.await.map_err(|error| Failure::new(format_args!("{error}\nremove this store, and import again")))?;
        let mut out = Output::stdout();
        writeln!(out, "Imported {} events and their state", tally.events())?;
        out.flush()?;
        Ok(Verdict::Passed)
    })
}

/// Hands the file's events to `take`.
async fn in_batches(path: &Path, mut take: impl AsyncFnMut(&[Delivery]) -> Result<(), Failure>) -> Result<(), Failure> {
    let mut lines = input::lines(path)?;
    let mut batch = Vec::new();
    let mut bytes = 0;
    while let Some(line) = lines.next_line().map_err(|error| input::unreadable(path, error))? {
        let invalid = |faults| Failure::new(format_args!("{}:{}: {faults}", input::label(path), line.number));
        let delivery = line.delivery().map_err(invalid)?;
        bytes += delivery.json().len();
        batch.push(delivery);
        if bytes >= BATCH_BYTES {
            take(&batch).await?;
            batch.clear();
            bytes = 0;
        }
    }
    take(&batch).await
}
