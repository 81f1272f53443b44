//! Tests of each currency, accepted or not, through parsing and, where the crate has it, JSON.

use quote::quote;

use crate::emit::rust::names::ident;
use crate::emit::rust::print::{self, number};
use crate::emit::rust::runtime_link::RuntimeLink;
use crate::model::Catalogue;

pub(super) fn emit(catalogue: &Catalogue) -> Option<String> {
    catalogue.accepted_currencies().next()?;
    let name = |code: &str, claim: &str| ident(&format!("{}_{claim}", code.to_lowercase()));
    let accepted = catalogue.accepted_currencies().map(|(currency, exponent)| {
        let code = &currency.code;
        let numeric = &currency.numeric;
        let variant = ident(&currency.variant);
        let name = name(code, &format!("has_exponent_{exponent}"));
        let exponent = number(exponent);
        quote!(#[test] fn #name() { assert_accepted(#code, Currency::#variant, #numeric, #exponent); })
    });
    let rejected = catalogue.rejected_currencies().map(|currency| {
        let name = name(&currency.code, "has_no_minor_unit");
        let code = &currency.code;
        quote!(#[test] fn #name() { assert_refused(#code, ParseCurrencyError::NoMinorUnit); })
    });
    let generated = ident(&catalogue.settings.crate_path());
    let withdrawn = catalogue.withdrawn_currencies.iter().map(|currency| {
        let name = name(&currency.code, "is_withdrawn");
        let code = &currency.code;
        let exponent = number(currency.exponent);
        let is_listed = catalogue.rejected_currencies().any(|rejected| rejected.code == *code);
        let reason = ident(if is_listed { "NoMinorUnit" } else { "Unknown" });
        quote! {
            #[test]
            fn #name() {
                assert_refused(#code, ParseCurrencyError::#reason);
                let withdrawn: #generated::WithdrawnCurrency = #code.parse().unwrap();
                assert_eq!(withdrawn.exponent(), #exponent);
            }
        }
    });
    // A runtime brings serde_json.
    let (imports, on_the_wire, not_on_the_wire) = match RuntimeLink::of(catalogue) {
        None => Default::default(),
        Some(link) => {
            let cfg = link.cfg();
            let runtime = link.runtime;
            let imports = quote!(#cfg use #runtime::__private::serde_json::{from_value, json, to_value};);
            let accepted = quote! {
                #cfg assert_eq!(to_value(currency).unwrap(), json!(code));
                #cfg assert_eq!(from_value::<Currency>(json!(code)).unwrap(), currency);
            };
            (imports, accepted, quote!(#cfg assert!(from_value::<Currency>(json!(code)).is_err());))
        }
    };
    Some(print::items(quote! {
        //! Each code of List One, and each withdrawn one, against literals (heph-spec 3.3).
        use #generated::{Currency, ParseCurrencyError};
        #imports

        #(#accepted)*
        #(#rejected)*
        #(#withdrawn)*

        fn assert_accepted(code: &str, currency: Currency, numeric: &str, exponent: u8) {
            assert_eq!(code.parse(), Ok(currency));
            assert_eq!(currency.to_string(), code);
            assert_eq!(currency.numeric(), numeric);
            assert_eq!(currency.exponent(), exponent);
            #on_the_wire
            assert_refused(&code.to_lowercase(), ParseCurrencyError::Unknown);
        }

        fn assert_refused(code: &str, reason: ParseCurrencyError) {
            assert_eq!(code.parse::<Currency>(), Err(reason));
            #not_on_the_wire
        }
    }))
}
