use hephkit::Closed;

use crate::support::write;

mod facade {
    pub use hephkit as kit;
}

#[allow(dead_code, non_camel_case_types, unused_macros)]
mod hostile {
    #![no_implicit_prelude]
    #![deny(clippy::pedantic, unused_results, unused_qualifications, elided_lifetimes_in_paths, trivial_casts)]

    type Result<T> = ::core::result::Result<T, ()>;
    struct Some;
    struct None;
    struct Ok;
    struct Err;
    struct String;
    struct Default;
    struct str;
    struct usize;
    mod core {}
    mod serde {}

    #[derive(::hephkit::Closed)]
    #[closed(crate = "super::facade::kit")]
    pub struct Awkward {
        r#type: u8,
        #[closed(default, length = ..3, unique)]
        reader: ::std::vec::Vec<u8>,
        #[closed(nullable, from_str)]
        value: ::core::option::Option<char>,
        error: Variants,
        extensions: ::hephkit::closed::Extensions,
    }

    #[derive(::hephkit::Closed)]
    #[closed(crate = super::facade::kit, tag = "t")]
    pub enum Variants {
        Ok,
        Error { r#fn: Names },
        Value(Empty),
    }

    #[derive(::hephkit::Closed)]
    pub enum Names {
        None,
        Err,
    }

    #[derive(::hephkit::Closed)]
    pub struct Empty {}
}

#[test]
fn the_derive_needs_nothing_from_the_scope_around_it() {
    let json = r#"{"type":1,"reader":[],"value":"x","error":{"t":"Error","fn":"None"}}"#;
    assert_eq!(write(&hostile::Awkward::from_json(json).unwrap()), json);
}

#[test]
fn the_derive_works_on_the_fragments_of_a_macro() {
    macro_rules! define {
        ($name:ident, $field:ident, $ty:ty, $range:expr) => {
            #[derive(Debug, Closed)]
            struct $name {
                #[closed(range = $range)]
                $field: $ty,
            }
        };
    }
    define!(Made, size, Option<u8>, 1..=2);
    assert_eq!(Made::from_json("{}").unwrap().size, None);
    assert_eq!(Made::from_json(r#"{"size":3}"#).unwrap_err().to_string(), "/size must be 1 to 2");
}
