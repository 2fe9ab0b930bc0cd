//! Derives for snapshots, so that a new field needs no code. Internal to the engine.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Field, Fields, Generics, parse_macro_input, parse_quote};

/// `Clone` for a struct, with a `clone_from` that reuses the memory of each field.
#[proc_macro_derive(CloneInPlace)]
pub fn clone_in_place(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let DeriveInput { ident, generics, data, .. } = parse_macro_input!(input);
    let Data::Struct(data) = data else {
        return quote!(compile_error!("`CloneInPlace` is for structs");).into();
    };
    let generics = bounded(generics, &quote!(Clone));
    let (parameters, arguments, clause) = generics.split_for_impl();
    let members: Vec<_> = data.fields.members().collect();
    let code = quote! {
        #[automatically_derived]
        impl #parameters Clone for #ident #arguments #clause {
            #[inline]
            fn clone(&self) -> Self {
                Self { #(#members: Clone::clone(&self.#members)),* }
            }

            #[inline]
            fn clone_from(&mut self, source: &Self) {
                #(Clone::clone_from(&mut self.#members, &source.#members);)*
            }
        }
    };
    code.into()
}

/// `s2utils::Codec`: the index of the variant, if it is an enum, and then the fields in order.
/// A field marked `#[codec(skip)]` isn't written, and is read as its default.
#[proc_macro_derive(Codec, attributes(codec))]
pub fn codec(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let DeriveInput { ident, generics, data, .. } = parse_macro_input!(input);
    let forms: Vec<Form> = match &data {
        Data::Struct(data) => vec![Form::new(&quote!(Self), &data.fields)],
        Data::Enum(data) => (data.variants.iter())
            .map(|syn::Variant { ident, fields, .. }| Form::new(&quote!(Self::#ident), fields))
            .collect(),
        Data::Union(_) => return quote!(compile_error!("`Codec` is not for unions");).into(),
    };
    let tags = 0..forms.len();
    let (put_tags, get_tag): (Vec<_>, _) = match data {
        Data::Enum(_) => (
            tags.clone().map(|tag| quote!(::s2utils::Codec::encode(&#tag, out);)).collect(),
            quote!(<usize as ::s2utils::Codec>::decode(input)?),
        ),
        _ => (vec![quote!()], quote!(0_usize)),
    };
    let layouts = forms.iter().map(|form| &form.layout);
    let patterns = forms.iter().map(|form| &form.pattern);
    let writes = forms.iter().map(|form| &form.write);
    let reads = forms.iter().map(|form| &form.read);
    let generics = bounded(generics, &quote!(::s2utils::Codec));
    let (parameters, arguments, clause) = generics.split_for_impl();
    let code = quote! {
        #[automatically_derived]
        #[doc(hidden)]
        impl #parameters ::s2utils::Codec for #ident #arguments #clause {
            const LAYOUT: u64 = ::s2utils::codec::layout(stringify!(#ident), &[#(#layouts),*]);

            fn encode(&self, out: &mut ::s2utils::codec::Writer<'_>) {
                match self { #(#patterns => { #put_tags #writes })* }
            }

            fn decode(input: &mut ::s2utils::codec::Reader<'_>) -> ::s2utils::codec::Decoded<Self> {
                match #get_tag {
                    #(#tags => Ok(#reads),)*
                    _ => Err(::s2utils::codec::Flaw("it has an unknown kind of entry")),
                }
            }
        }
    };
    code.into()
}

/// The code for a struct, or for one variant.
struct Form {
    layout: TokenStream,
    pattern: TokenStream,
    write: TokenStream,
    read: TokenStream,
}

impl Form {
    fn new(path: &TokenStream, fields: &Fields) -> Self {
        let (skipped, kept): (Vec<_>, Vec<_>) =
            fields.members().zip(fields).partition(|(_, field)| is_skipped(field));
        let skipped = skipped.iter().map(|(member, _)| member);
        let members: Vec<_> = kept.iter().map(|(member, _)| member).collect();
        let types = kept.iter().map(|(_, field)| &field.ty);
        let locals: Vec<_> = (0..kept.len()).map(|index| format_ident!("field_{index}")).collect();
        let names = quote!(#path #(#members)*).to_string().replace(' ', "");
        Self {
            layout: quote! {
                ::s2utils::codec::layout(#names, &[#(<#types as ::s2utils::Codec>::LAYOUT),*])
            },
            pattern: quote!(#path { #(#members: #locals,)* .. }),
            write: quote!(#(::s2utils::Codec::encode(#locals, out);)*),
            read: quote! {
                #path {
                    #(#members: ::s2utils::Codec::decode(input)?,)*
                    #(#skipped: Default::default(),)*
                }
            },
        }
    }
}

fn is_skipped(field: &Field) -> bool {
    field.attrs.iter().any(|attribute| attribute.path().is_ident("codec"))
}

fn bounded(mut generics: Generics, bound: &TokenStream) -> Generics {
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(#bound));
    }
    generics
}
