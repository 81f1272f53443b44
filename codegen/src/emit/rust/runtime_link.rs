//! How the `kit` setting ties a generated crate to the runtime.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::names::ident;
use crate::model::{Catalogue, Runtime};

pub(crate) struct RuntimeLink {
    /// The crate that has `Problem`.
    pub runtime: Ident,
    /// The `cfg` predicate under which it is a dependency, unless it always is.
    pub feature: Option<TokenStream>,
}

impl RuntimeLink {
    pub fn of(catalogue: &Catalogue) -> Option<Self> {
        let kit = catalogue.settings.kit?;
        let feature = (kit == Runtime::Optional).then(|| quote!(feature = "kit"));
        Some(Self { runtime: ident(kit.crate_path()), feature })
    }

    /// The attribute of an item that needs the runtime.
    pub fn cfg(&self) -> Option<TokenStream> {
        self.feature.as_ref().map(|feature| quote!(#[cfg(#feature)]))
    }

    /// `#[content]`, for a helper attribute or a derive that needs the runtime.
    pub fn attribute(&self, content: TokenStream) -> TokenStream {
        match &self.feature {
            Some(feature) => quote!(#[cfg_attr(#feature, #content)]),
            None => quote!(#[#content]),
        }
    }
}
