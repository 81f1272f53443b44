//! OpenAPI 3.1 for closed types and problems, on utoipa's model. `hephkit::openapi` is its public face.

mod convert;
mod problem_schema;
mod problems;
mod responses;
mod schemas;

#[doc(hidden)]
pub use self::convert::to_utoipa;
#[doc(hidden)]
pub use self::problems::{MemberProbe, UndescribedMember};
pub use self::problems::{PossibleProblem, ProblemList, Problems, Responses};
#[doc(hidden)]
pub use self::responses::replace_codes;
#[doc(hidden)]
pub use self::schemas::{
    Components, SchemaList, SchemaOrRef, add_components, components, inline_parameters, name_without_arguments,
    nested_schemas, parameter, parameters, root_schema,
};
