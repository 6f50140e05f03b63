//! How much of a container's memory ScyllaDB's shards get. Amounts are in bytes.

use super::version::Version;

pub const MIB: i128 = 1 << 20;
/// Outside developer mode, a node exits with less than this for each shard.
pub const LEAST_PER_SHARD: i128 = 1024 * MIB;

const LEAST_RESERVE: i128 = 1536 * MIB;
/// What Seastar leaves to the shards, however large the reserve is.
const LEAST_LEFT: i128 = 500_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Sizing {
    pub shards: i128,
    /// From `--reserve-memory`.
    pub reserve: Option<i128>,
    pub version: Option<Version>,
}

impl Sizing {
    /// What is left of a memory limit for all shards together. `--memory` may ask for less, but not for more.
    pub fn available(self, limit: i128) -> i128 {
        let reserves_for_functions = self.version.is_none_or(|version| version.at_least(Version::new(5, 4, 0)));
        let for_functions = if reserves_for_functions { self.shards * 50 * MIB } else { 0 };
        let reserve = self.reserve.unwrap_or(LEAST_RESERVE.max(limit * 7 / 100));
        (limit - reserve - for_functions).max(LEAST_LEFT)
    }

    /// The smallest limit, in whole GiB, that gives each shard enough.
    pub fn least_limit(self) -> i128 {
        let gib = 1024 * MIB;
        let mut limit = self.shards;
        loop {
            let lacking = self.shards * LEAST_PER_SHARD - self.available(limit * gib);
            if lacking <= 0 {
                return limit;
            }
            // Below the reserve, more memory adds nothing.
            limit = (limit + (lacking + gib - 1) / gib).max(self.reserve.unwrap_or(0) / gib);
        }
    }
}

/// A size as Seastar's flags take it: `512M`, `4G`.
pub fn parse_size(text: &str) -> Option<i128> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let power = match unit.trim_end_matches('B').trim_end_matches('i') {
        "" => 0,
        "k" | "K" => 10,
        "M" => 20,
        "G" => 30,
        "T" => 40,
        _ => return None,
    };
    Some(i128::from(number.parse::<u64>().ok()?) << power)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_is_just_enough() {
        for (shards, reserve) in [(1, None), (2, None), (64, None), (1 << 60, None), (2, parse_size("900T"))] {
            let sizing = Sizing { shards, reserve, version: None };
            let is_enough = |gib| sizing.available(gib * 1024 * MIB) >= shards * LEAST_PER_SHARD;
            assert!(is_enough(sizing.least_limit()) && !is_enough(sizing.least_limit() - 1), "{sizing:?}");
        }
    }
}
