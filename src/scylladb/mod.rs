//! What we believe about ScyllaDB itself, and the text formats that it prints.
