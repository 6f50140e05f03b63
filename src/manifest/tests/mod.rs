mod fuzz;
mod sources;
mod syntax;

/// A whole object on four lines.
fn object(name: &str) -> String {
    format!("apiVersion: v1\nkind: Service\nmetadata:\n  name: {name}\n")
}

fn names(documents: &[crate::manifest::Document]) -> Vec<&str> {
    documents.iter().map(super::Document::name).collect()
}
