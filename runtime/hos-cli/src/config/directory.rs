//! The part of a configuration that the read API and the metrics go by.

use std::collections::BTreeSet;

use hephkit_hos::TrustedManifest;
use hephkit_hos::data::{Id, Uri};
use hephkit_hos::state::Place;

use super::{Config, Readers};

pub struct Directory {
    pub places: BTreeSet<Place>,
    pub producers: Vec<ListedProducer>,
    pub readers: Readers,
}

pub struct ListedProducer {
    pub name: Id,
    pub source: Uri,
    pub tenants: BTreeSet<Id>,
}

impl Directory {
    pub fn limit_to_tenant(&self, manifest: &TrustedManifest, tenant: &Id) -> TrustedManifest {
        manifest
            .limited_to(|property| self.places.contains(&Place { tenant: tenant.clone(), property: property.clone() }))
    }
}

impl Config {
    pub fn directory(&self) -> Directory {
        let place = |(property, tenant): (&Id, &Id)| Place { tenant: tenant.clone(), property: property.clone() };
        let producers = self.producers.iter().map(|producer| ListedProducer {
            name: producer.name.clone(),
            source: producer.source.clone(),
            tenants: producer.tenants.clone(),
        });
        Directory {
            places: self.properties.iter().map(place).collect(),
            producers: producers.collect(),
            readers: self.readers.clone(),
        }
    }
}
