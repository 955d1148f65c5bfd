//! Former names.

#[deprecated = "use Projection"]
pub type Lens = super::Projection;
#[deprecated = "use Subject"]
pub type Sitter<'a> = super::Subject<'a>;
