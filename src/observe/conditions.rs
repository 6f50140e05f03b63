//! The operator's conditions in words. It puts each controller's name before every line, once for each level that it passes.

const MOST_TOLD: usize = 2;

pub fn in_brief(message: &str) -> String {
    let mut lines: Vec<_> = message.lines().map(without_names).filter(|line| !line.is_empty()).collect();
    lines.dedup();
    let more = lines.len().checked_sub(MOST_TOLD).filter(|more| *more > 0).map(|more| format!(" ({more} more)"));
    lines.truncate(MOST_TOLD);
    Vec::from_iter(lines.iter().map(|line| line.trim_end_matches('.'))).join("; ") + &more.unwrap_or_default()
}

fn without_names(line: &str) -> &str {
    let is_a_name = |word: &str| !word.contains(' ') && (word.ends_with("Progressing") || word.ends_with("Available"));
    match line.split_once(": ") {
        Some((name, rest)) if is_a_name(name) => without_names(rest),
        _ => line.trim(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_names_of_controllers_and_all_but_two_lines_go() {
        let line =
            |job| format!("Progressing: JobControllerProgressing: JobControllerProgressing: Job {job}: running.");
        let message = Vec::from_iter((0..10).map(line)).join("\n");
        assert_eq!(super::in_brief(&message), "Job 0: running; Job 1: running (8 more)");
    }
}
