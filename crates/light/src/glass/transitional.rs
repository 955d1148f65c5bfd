//! Former names, kept until their users have moved.

#[deprecated = "use Environment"]
pub type Room<'a> = super::Environment<'a>;
#[deprecated = "use ReflectionProbe"]
pub type Surroundings = super::ReflectionProbe;
