//! Files to objects, read as kubectl reads them, with the line of every value.

mod document;
mod error;
mod files;
mod json;
mod limits;
mod objects;
mod quantity;
mod scalar;
mod stream;
mod tree;
mod yaml;

pub use document::{Document, Location};
pub use error::{Cause, Error};
pub use files::{Depth, load, read_text};
pub use limits::{MAX_ALIAS_EXPANSION, MAX_FILE_BYTES, MAX_NESTING, MAX_VALUES};
pub use objects::{parse, parse_value};
pub use quantity::{Quantity, QuantityError};
