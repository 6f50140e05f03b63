//! Files to objects, read as kubectl reads them, with the line of every value.
