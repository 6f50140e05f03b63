//! Bounds on one input file, so that no file can exhaust the stack or the memory.

use super::Cause;

pub const MAX_FILE_BYTES: usize = 64 << 20;

/// Levels of lists and mappings.
pub const MAX_NESTING: usize = 100;

/// Keys, scalars, lists and mappings. A pod has about two thousand.
pub const MAX_VALUES: usize = 4_000_000;

/// A mapping that is not empty takes the memory of this many more values.
pub(super) const MAPPING_OVERHEAD: usize = 7;

/// Values that anchors and aliases may copy. A long string counts as one value for every 64 bytes.
pub const MAX_ALIAS_EXPANSION: usize = 250_000;

/// Text that may be parsed again after a repair of its white space.
const MAX_REREAD_BYTES: usize = 16 << 20;

pub(super) const BYTES_PER_VALUE: usize = 64;

/// What one file may still spend.
#[derive(Clone, Copy)]
pub(super) struct ParseLimits {
    values: usize,
    copies: usize,
    reread_bytes: usize,
}

impl ParseLimits {
    pub const FULL: Self = Self { values: MAX_VALUES, copies: MAX_ALIAS_EXPANSION, reread_bytes: MAX_REREAD_BYTES };

    pub fn spend(&mut self, values: usize) -> Result<(), Cause> {
        let left = self.values.checked_sub(values);
        self.values = left.ok_or(Cause::TooManyValues)?;
        Ok(())
    }

    pub fn spend_on_copy(&mut self, values: usize) -> Result<(), Cause> {
        let left = self.copies.checked_sub(values);
        self.copies = left.ok_or(Cause::TooManyAliases)?;
        self.spend(values)
    }

    pub fn spend_on_rereading(&mut self, bytes: usize) -> Result<(), Cause> {
        self.reread_bytes = self.reread_bytes.checked_sub(bytes).ok_or(Cause::TooManyRepairs)?;
        Ok(())
    }
}

/// Refuses a text with too many values by its punctuation, before any memory is spent on them.
///
/// Punctuation inside strings counts too. What this misses, the [`ParseLimits`] catches.
pub(super) fn check_values(text: &str) -> Result<(), Cause> {
    if text.len() <= MAX_VALUES / 2 {
        return Ok(());
    }
    let mut values = 0;
    let mut is_counted = false;
    for window in text.as_bytes().windows(3) {
        match window {
            [_, b'[' | b'{', b']' | b'}'] => {}
            [_, b'{', _] => (values, is_counted) = (values + 1 + MAPPING_OVERHEAD, true),
            [_, b',' | b'[', _] => (values, is_counted) = (values + 1, true),
            [_, b'-' | b'?', after] if after.is_ascii_whitespace() => values += 1,
            // A key and its value, less the one that a comma or bracket before them was counted for.
            [before, b':', after] if *before == b'"' || after.is_ascii_whitespace() => {
                (values, is_counted) = (values + 2 - usize::from(is_counted), false)
            }
            _ => {}
        }
    }
    if values > MAX_VALUES { Err(Cause::TooManyValues) } else { Ok(()) }
}

pub(super) fn check_nesting(levels: usize) -> Result<(), Cause> {
    if levels > MAX_NESTING {
        return Err(Cause::TooDeep);
    }
    Ok(())
}
