//! Failures that are named, so that a sweep needs no threshold.

use std::collections::BTreeMap;

/// Fails unless the cases in `found` are exactly those in `known`, so that a listed case fails the test
/// once it starts to pass. `found` pairs a case with what went wrong. `known` has a line `CASE | CAUSE`
/// for each; `#` starts a comment line.
pub fn assert_known_failures(known: &str, found: impl IntoIterator<Item = (String, String)>) {
    let mut found: BTreeMap<_, _> = found.into_iter().collect();
    let mut wrong = Vec::new();
    for line in known.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (case, _) = line.split_once(" | ").unwrap_or_else(|| panic!("no cause is given for {line}"));
        if found.remove(case).is_none() {
            wrong.push(format!("passes now, so take it off the list: {case}"));
        }
    }
    wrong.extend(found.iter().map(|(case, fault)| format!("fails: {case} | {fault}")));
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic = "take it off the list: b\nfails: c | new"]
    fn a_mended_case_and_a_new_failure_are_both_named() {
        let found = [("a".into(), "old".into()), ("c".into(), "new".into())];
        assert_known_failures("# Cases\na | known\nb | mended", found);
    }
}
