//! Findings as paragraphs: those of one kind that have one remedy are told together.

use crate::model::finding::Finding;
use crate::util::groups::grouped;
use crate::util::words;

/// More sentences than these are counted.
const MOST_TOLD: usize = 12;

/// Each stands for all that it was merged from, and has the place of the first.
pub fn merged(findings: &[Finding]) -> Vec<Finding> {
    let key = |finding: &'_ Finding| {
        let remedy = Vec::from_iter(around_its_rack(&finding.remedy, finding).into_iter().map(str::to_owned));
        (finding.kind.id, finding.severity, finding.allowed, remedy, finding.statements.clone())
    };
    let paragraph = |group: Vec<&Finding>| Finding {
        message: together(&group, |finding| &finding.message),
        remedy: together(&group, |finding| &finding.remedy),
        ..group[0].clone()
    };
    grouped(findings, |finding| key(finding)).into_iter().map(paragraph).collect()
}

/// Sentences that differ only in their rack become one.
fn together<'a>(findings: &[&'a Finding], text: fn(&Finding) -> &String) -> String {
    let pieces = |finding: &'a Finding| around_its_rack(text(finding), finding);
    let sentence = |alike: &Vec<&'a Finding>| {
        let mut racks: Vec<_> = alike.iter().filter_map(|finding| finding.path.as_ref()?.rack_name()).collect();
        racks.dedup();
        pieces(alike[0]).join(&words::list(racks))
    };
    let groups = grouped(findings.iter().copied(), |finding| pieces(finding));
    let mut sentences: Vec<_> = groups.iter().take(MOST_TOLD).map(sentence).collect();
    sentences.extend((groups.len() > MOST_TOLD).then(|| format!("`-o json` has {} more.", groups.len() - MOST_TOLD)));
    sentences.join(" ")
}

/// The text, split wherever it names the finding's rack.
fn around_its_rack<'a>(text: &'a str, finding: &Finding) -> Vec<&'a str> {
    let Some(rack) = finding.path.as_ref().and_then(|path| path.rack_name()) else { return vec![text] };
    let is_the_rack = |&(start, _): &(usize, &str)| {
        let goes_on = text[start + rack.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '-');
        !goes_on && ["Rack ", "rack ", "racks["].iter().any(|lead| text[..start].ends_with(lead))
    };
    let mut pieces = Vec::new();
    let mut from = 0;
    for (start, _) in text.match_indices(rack).filter(is_the_rack) {
        pieces.push(&text[from..start]);
        from = start + rack.len();
    }
    pieces.push(&text[from..]);
    pieces
}
