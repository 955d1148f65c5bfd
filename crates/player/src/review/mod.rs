//! Lists the files that a job makes, and draws those that are for review: model sheets, views of
//! sets, and contact sheets.

mod contact_sheet;
mod labels;
mod set_views;
mod sheets;
mod subjects;

pub use set_views::Angle;
pub use sheets::Sheet;
pub use subjects::Subject;
