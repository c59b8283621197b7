//! The number field: drag to scrub, click to type a number or a sum.

mod edit;
mod expression;
mod field;
mod format;
mod slider;

pub use edit::NumberEdit;
pub use field::{NumberEvent, NumberField, NumberFieldResponse};
pub use format::format_number;
pub use slider::slider;
