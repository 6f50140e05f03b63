//! What any program needs: JSON, sentences, the terminal and the clock.

pub mod clock;
pub mod groups;
pub mod json;
pub mod parallel;
pub mod spelling;
pub mod terminal;
pub mod words;
