//! `#[operation]`: utoipa's `#[path]`, completed from the handler's signature.
//!
//! utoipa reads the arguments and the doc comment from an empty stand-in for the handler. The type `__path_NAME`, which
//! utoipa's `paths(...)` and `routes!` look for, takes the stand-in's operation and has each type add to it.

use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, FnArg, GenericArgument, ItemFn, PathArguments, Result, ReturnType, Type, parse_quote};

pub fn expand(arguments: TokenStream, handler: &ItemFn) -> TokenStream {
    let description = Arguments::read(arguments).and_then(|arguments| describe(arguments, handler));
    let description = description.unwrap_or_else(Error::into_compile_error);
    quote!(#handler #description)
}

struct Arguments {
    kit: TokenStream,
    status: Option<TokenStream>,
    has_operation_id: bool,
    for_utoipa: Vec<TokenStream>,
}

impl Arguments {
    fn read(tokens: TokenStream) -> Result<Self> {
        let mut this = Self { kit: quote!(::hephkit), status: None, has_operation_id: false, for_utoipa: Vec::new() };
        let tokens = Vec::from_iter(tokens);
        for argument in tokens.split(|token| matches!(token, TokenTree::Punct(comma) if comma.as_char() == ',')) {
            let Some(key) = argument.first().map(TokenTree::to_string) else { continue };
            let value = TokenStream::from_iter(argument.iter().skip(2).cloned());
            this.has_operation_id |= key == "operation_id";
            match key.as_str() {
                "status" => this.status = Some(value),
                "crate" => {
                    this.kit = syn::parse2::<syn::LitStr>(value.clone()).map_or(Ok(value), |path| path.parse())?
                }
                _ => this.for_utoipa.push(argument.iter().cloned().collect()),
            }
        }
        Ok(this)
    }
}

fn describe(
    Arguments { kit, status, has_operation_id, for_utoipa }: Arguments,
    handler: &ItemFn,
) -> Result<TokenStream> {
    let signature = &handler.sig;
    if signature.generics.params.len() > signature.generics.lifetimes().count() {
        return Err(Error::new_spanned(&signature.generics, "a generic handler has no one description; remove this"));
    }
    let name = signature.ident.unraw().to_string();
    let operation_id = (!has_operation_id).then(|| quote!(operation_id = #name));
    let notes = handler.attrs.iter().filter(|attr| attr.path().is_ident("doc") || attr.path().is_ident("deprecated"));
    let status =
        status.map_or(quote!(::core::option::Option::None), |code| quote!(::core::option::Option::Some(#code)));
    let inputs = signature.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(input) => Some(&input.ty),
        FnArg::Receiver(_) => None,
    });
    let mut output = match &signature.output {
        ReturnType::Default => parse_quote!(()),
        ReturnType::Type(_, output) => (**output).clone(),
    };
    replace_opaque(&mut output, &parse_quote!(#kit::__private::Response));
    let output = quote_spanned!(output.span()=> <#output as __openapi::Output>::describe);
    let path_type = format_ident!("__path_{name}");
    Ok(quote! {
        #[doc(hidden)]
        #[allow(non_camel_case_types)]
        #[derive(Clone)]
        pub struct #path_type;

        const _: () = {
            use #kit::__private::utoipa;
            use #kit::openapi::{self as __openapi, UndescribedInput as _};

            #[utoipa::path(#(#for_utoipa,)* #operation_id)]
            #(#notes)*
            #[allow(dead_code)]
            fn stand_in() {}

            fn __described() -> __openapi::Operation {
                let model = <__path_stand_in as utoipa::Path>::operation();
                let mut operation = __openapi::Operation::new(model, <__path_stand_in as utoipa::Path>::path(), #status);
                #(__openapi::InputProbe::<#inputs>::describe(&mut operation);)*
                #output(&mut operation);
                operation
            }

            impl utoipa::Path for #path_type {
                fn methods() -> ::std::vec::Vec<utoipa::openapi::HttpMethod> {
                    <__path_stand_in as utoipa::Path>::methods()
                }

                fn path() -> ::std::string::String {
                    <__path_stand_in as utoipa::Path>::path()
                }

                fn operation() -> utoipa::openapi::path::Operation {
                    __described().into_model()
                }
            }

            impl<'t> utoipa::__dev::Tags<'t> for #path_type {
                fn tags() -> ::std::vec::Vec<&'t str> {
                    <__path_stand_in as utoipa::__dev::Tags>::tags()
                }
            }

            impl utoipa::__dev::SchemaReferences for #path_type {
                fn schemas(components: &mut #kit::__private::openapi::Components) {
                    <__path_stand_in as utoipa::__dev::SchemaReferences>::schemas(components);
                    __described().into_components(components);
                }
            }
        };
    })
}

/// `impl IntoResponse` cannot be named, and says as little as `response` does.
fn replace_opaque(output: &mut Type, response: &Type) {
    match output {
        Type::ImplTrait(_) => *output = response.clone(),
        Type::Tuple(tuple) => tuple.elems.iter_mut().for_each(|part| replace_opaque(part, response)),
        Type::Path(path) => {
            let Some(PathArguments::AngleBracketed(list)) =
                path.path.segments.last_mut().map(|last| &mut last.arguments)
            else {
                return;
            };
            for argument in &mut list.args {
                if let GenericArgument::Type(part) = argument {
                    replace_opaque(part, response);
                }
            }
        }
        _ => {}
    }
}
