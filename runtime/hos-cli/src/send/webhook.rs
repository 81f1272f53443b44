//! The options of `hos send` that say where to deliver.

use std::fmt::Display;
use std::path::PathBuf;

use hephkit::webhook::Signer;
use hephkit_hos::data::Id;
use hephkit_hos::journal::{Destination, Tenants};

use crate::config::signer_of;
use crate::input::{self, MAX_FILE_MIB};
use crate::outcome::Failure;

const SECRET_VARIABLE: &str = "HOS_WEBHOOK_SECRET";

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// The consumer's endpoint, such as https://hos.example.com/events/pms
    #[arg(long, value_name = "URL")]
    to: Option<String>,
    /// The webhook secret, or several during a rotation [default: $HOS_WEBHOOK_SECRET]
    #[arg(long, value_name = "FILE", requires = "to")]
    secret_file: Option<PathBuf>,
    /// The name under which the journal remembers what this consumer has got [default: the URL without its query]
    #[arg(long, requires = "to")]
    name: Option<String>,
    /// Deliver only the events of this tenant; may be repeated
    #[arg(long, value_name = "ID", requires = "to")]
    tenant: Vec<Id>,
    /// Certificate authorities to trust in place of the system's, as PEM
    #[arg(long, value_name = "FILE", requires = "to")]
    ca: Option<PathBuf>,
}

impl Options {
    pub fn destination(&self) -> Result<Option<Destination>, Failure> {
        let Some(url) = &self.to else { return Ok(None) };
        let tenants = tenants_of(self.tenant.iter().cloned());
        let mut destination = Destination::new(url, self.signer()?, tenants).map_err(|error| at("--to", error))?;
        if let Some(name) = &self.name {
            destination = destination.with_name(name);
        }
        if let Some(path) = &self.ca {
            let pem = input::read_whole(path, MAX_FILE_MIB)?;
            destination = destination.with_authorities(&pem).map_err(|error| at("--ca", error))?;
        }
        Ok(Some(destination))
    }

    fn signer(&self) -> Result<Signer, Failure> {
        let (origin, text) = match (&self.secret_file, std::env::var(SECRET_VARIABLE)) {
            (Some(path), _) => {
                (input::label(path), String::from_utf8_lossy(&input::read_whole(path, MAX_FILE_MIB)?).into_owned())
            }
            (None, Ok(text)) => (SECRET_VARIABLE.to_owned(), text),
            (None, Err(_)) => return Err(at("--to", format_args!("needs --secret-file or ${SECRET_VARIABLE}"))),
        };
        signer_of(&text).map_err(|error| at(&origin, error))
    }
}

/// Naming none means all.
pub fn tenants_of(named: impl ExactSizeIterator<Item = Id>) -> Tenants {
    if named.len() == 0 { Tenants::All } else { Tenants::Only(named.collect()) }
}

fn at(place: &str, message: impl Display) -> Failure {
    Failure::new(format_args!("{place}: {message}"))
}
