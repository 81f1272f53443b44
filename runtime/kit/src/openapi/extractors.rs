//! What each extractor reads, and what it rejects with.

use hephkit_core::openapi::{parameter, parameters, to_utoipa};
use utoipa::openapi::path::{Parameter, ParameterIn};
use utoipa::openapi::request_body::RequestBodyBuilder;
use utoipa::openapi::{Content, RefOr, Required};

use super::layers::BodyProblems;
use super::{Input, Operation, ProblemList, Problems};
use crate::ErrorCode;
use crate::closed::{ClosedOwned, PathParameters};
use crate::http::{Form, Json, Path, Query};

macro_rules! bodies {
    ($($extractor:ident: $media_type:literal),*) => {$(
        impl<T: ClosedOwned> Problems for $extractor<T> {
            fn list(problems: &mut ProblemList) {
                BodyProblems::list(problems);
                problems.add(ErrorCode::Http415);
                problems.add_refusals(T::code(), T::schema);
            }
        }

        impl<T: ClosedOwned> Input for $extractor<T> {
            fn describe(operation: &mut Operation) {
                set_request_body::<T>(operation, $media_type, Required::True);
                operation.add_problems::<Self>();
            }
        }

        impl<T: ClosedOwned> Input for Option<$extractor<T>> {
            fn describe(operation: &mut Operation) {
                set_request_body::<T>(operation, $media_type, Required::False);
                operation.add_problems::<$extractor<T>>();
            }
        }
    )*};
}

bodies!(Json: "application/json", Form: "application/x-www-form-urlencoded");

/// A `request_body` in the attribute is kept.
fn set_request_body<T: ClosedOwned>(operation: &mut Operation, media_type: &str, required: Required) {
    let content = Content::new(Some(to_utoipa(T::schema(&mut operation.definitions))));
    let body = RequestBodyBuilder::new().content(media_type, content).required(Some(required)).build();
    operation.model.request_body.get_or_insert(RefOr::T(body));
}

impl<T: ClosedOwned> Problems for Query<T> {
    fn list(problems: &mut ProblemList) {
        problems.add_refusals(T::code(), T::schema);
    }
}

impl<T: ClosedOwned> Input for Query<T> {
    fn describe(operation: &mut Operation) {
        let mut object = T::schema(&mut operation.definitions);
        while operation.definitions.unwrap_root(&mut object).is_some() {}
        add_parameters(operation, parameters(&object, &ParameterIn::Query));
        operation.add_problems::<Self>();
    }
}

impl<T: PathParameters> Problems for Path<T> {
    fn list(problems: &mut ProblemList) {
        problems.add_refusals(ErrorCode::Val422, T::path_schemas);
    }
}

impl<T: PathParameters> Input for Path<T> {
    fn describe(operation: &mut Operation) {
        let mut schemas = T::path_schemas(&mut operation.definitions);
        let described = if T::COUNT.is_some() {
            // From the end, since the path does not have the parameters of a router that it is nested in.
            let names = operation.path.rsplit('{').filter_map(|part| part.split_once('}'));
            let pairs = names.map(|(name, _)| name.trim_start_matches('*')).zip(schemas.into_iter().rev());
            let mut found =
                Vec::from_iter(pairs.map(|(name, schema)| parameter(name, &ParameterIn::Path, true, schema)));
            found.reverse();
            found
        } else {
            while operation.definitions.unwrap_root(&mut schemas[0]).is_some() {}
            parameters(&schemas[0], &ParameterIn::Path)
        };
        add_parameters(operation, described);
        operation.add_problems::<Self>();
    }
}

/// One that the attribute's `params` has is kept.
fn add_parameters(operation: &mut Operation, described: Vec<Parameter>) {
    let all = operation.model.parameters.get_or_insert_default();
    for new in described {
        let is_same = |old: &RefOr<Parameter>| matches!(old, RefOr::T(old) if old.name == new.name && old.parameter_in == new.parameter_in);
        if !all.iter().any(is_same) {
            all.push(new.into());
        }
    }
}
