//! The derive beside names that it might have leaned on, and under strict lints.
#![deny(warnings, clippy::pedantic)]

use crate::body;

#[allow(dead_code, unused_macros, non_camel_case_types)]
mod shadowed {
    #![no_implicit_prelude]

    type Result<T> = ::core::result::Result<T, ()>;
    struct Some;
    struct None;
    struct Ok;
    struct Err;
    struct String;
    struct Problem;
    struct str;
    trait From {}
    mod core {}
    mod hephkit {}
    macro_rules! format_args {
        () => {};
    }

    #[derive(::hephkit::Problem)]
    pub enum Awkward {
        #[problem(code = ::hephkit::ErrorCode::Val422, detail = "{type} {r#type} {error} {__error}")]
        Raw {
            r#type: u8,
            #[problem(extension, as_string)]
            r#ref: u8,
            #[problem(safe)]
            error: u8,
            __error: u8,
        },
        #[problem(transparent)]
        Kit(::hephkit::Problem),
    }
}

mod facade {
    pub use hephkit as kit;
}

#[derive(facade::kit::Problem)]
#[problem(crate = "facade::kit", code = facade::kit::ErrorCode::Nf404, detail = "{0}")]
struct Reexported(u8);

#[derive(hephkit::Problem)]
enum Generic<'a, N, M, P, const SIZE: usize>
where
    N: Copy,
{
    #[problem(code = hephkit::ErrorCode::Val422, detail = "{0:03}")]
    Number(N, #[problem(extension = "items")] &'a [M], #[problem(header = "x-n")] N, [u8; SIZE]),
    #[problem(transparent)]
    Other(P),
}

#[derive(hephkit::Problem)]
enum Never {}

macro_rules! declare {
    ($name:ident, $field:ident: $type:ty, $code:path, $detail:literal) => {
        #[derive(hephkit::Problem)]
        #[problem(code = $code, detail = $detail)]
        struct $name {
            #[problem(extension)]
            $field: $type,
        }
    };
}

declare!(FromMacro, count: u8, hephkit::ErrorCode::Val422, "{count} too many");

#[test]
fn raw_names_lose_their_prefix_and_local_names_do_no_harm() {
    let sent = body(shadowed::Awkward::Raw { r#type: 1, r#ref: 2, error: 3, __error: 4 });
    assert_eq!([&sent["detail"], &sent["ref"]], ["1 1 3 4", "2"]);
}

#[test]
fn it_works_through_a_reexport_and_from_a_macro() {
    assert_eq!(body(Reexported(7))["detail"], "7");
    assert_eq!(body(FromMacro { count: 2 })["detail"], "2 too many");
}

#[test]
fn type_parameters_get_the_bounds_that_their_use_needs() {
    type Concrete<'a> = Generic<'a, u8, bool, Reexported, 1>;
    let sent = body(Concrete::Number(7, &[true], 1, [0]));

    assert_eq!((&sent["detail"], &sent["items"]), (&"007".into(), &vec![true].into()));
    assert_eq!(body(Concrete::Other(Reexported(1)))["status"], 404);
    assert_eq!(None::<Generic<u8, u8, Never, 0>>.map(body), None);
}
