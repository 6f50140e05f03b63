//! Guesses at what a misspelled word was meant to be.

/// The candidate that `word` most likely misspells.
pub fn likely<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase().replace(['_', '-'], "");
    let score = |candidate: &str| strsim::jaro_winkler(&word, &candidate.to_lowercase().replace(['_', '-'], ""));
    let scored = candidates.into_iter().map(|candidate| (score(candidate), candidate));
    scored.filter(|(score, _)| *score > 0.85).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}
