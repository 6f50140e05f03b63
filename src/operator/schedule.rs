//! When ScyllaDB Manager runs a task.

use std::ops::Range;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, Zoned};

use super::spec::ManagerTask;

/// A cron expression as Manager reads it, which may have seconds in front.
#[derive(Debug)]
pub enum Cron {
    Every(String),
    /// The minutes, hours, days of the month, months and days of the week. None stands for `*`.
    At([Option<Vec<u32>>; 5]),
}

/// The lowest and highest value of a field, and the names for its values.
type Bounds = (u32, u32, &'static str);

impl Cron {
    pub fn parse(text: &str) -> Option<Self> {
        const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";
        const DAYS: &str = "sun mon tue wed thu fri sat";
        let spelled_out = match text.strip_prefix('@') {
            None => text,
            Some("yearly" | "annually") => "0 0 1 1 *",
            Some("monthly") => "0 0 1 * *",
            Some("weekly") => "0 0 * * 0",
            Some("daily" | "midnight") => "0 0 * * *",
            Some("hourly") => "0 * * * *",
            Some(other) => {
                let every = other.strip_prefix("every ").filter(|every| every.ends_with(['s', 'm', 'h']))?;
                return Some(Self::Every(every.into()));
            }
        };
        let fields: Vec<_> = spelled_out.split_whitespace().collect();
        let (seconds, &[minute, hour, day, month, weekday]) = fields.split_last_chunk()?;
        if seconds.len() > 1 || seconds.iter().any(|seconds| values(seconds, (0, 59, "")).is_none()) {
            return None;
        }
        let field = |text: &str, bounds| Some(Some(values(text, bounds)?).filter(|_| !matches!(text, "*" | "?")));
        Some(Self::At([
            field(minute, (0, 59, ""))?,
            field(hour, (0, 23, ""))?,
            field(day, (1, 31, ""))?,
            field(month, (1, 12, MONTHS))?,
            field(weekday, (0, 6, DAYS))?,
        ]))
    }
}

fn values(field: &str, (low, high, names): Bounds) -> Option<Vec<u32>> {
    let number = |word: &str| {
        let by_name = (low..).zip(names.split_whitespace()).find(|(_, name)| name.eq_ignore_ascii_case(word));
        by_name.map(|(number, _)| number).or(word.parse().ok()).filter(|number| (low..=high).contains(number))
    };
    let mut values = Vec::new();
    for range in field.split(',') {
        let (span, step) = range.split_once('/').unwrap_or((range, "1"));
        let (first, last) = match span.split_once('-') {
            _ if matches!(span, "*" | "?") => (low, high),
            Some((first, last)) => (number(first)?, number(last)?),
            None if range.contains('/') => (number(span)?, high),
            None => (number(span)?, number(span)?),
        };
        let step = step.parse().ok().filter(|&step| step > 0 && first <= last)?;
        values.extend((first..=last).step_by(step));
    }
    Some(values)
}

fn matches([minute, hour, day, month, weekday]: &[Option<Vec<u32>>; 5], time: &Zoned) -> bool {
    let has = |field: &Option<Vec<u32>>, value: i8| field.as_ref().is_none_or(|it| it.contains(&(value as u32)));
    let (by_date, by_weekday) = (has(day, time.day()), has(weekday, time.weekday().to_sunday_zero_offset()));
    // Where both kinds of day are given, either will do.
    let is_the_day = if day.is_some() && weekday.is_some() { by_date || by_weekday } else { by_date && by_weekday };
    has(minute, time.minute()) && has(hour, time.hour()) && has(month, time.month()) && is_the_day
}

/// The first time in `window` at which a task begins, as far as that can be told. None begins before `start`.
pub fn first_run(task: &ManagerTask, start: Option<Timestamp>, window: Range<Timestamp>) -> Option<Timestamp> {
    let from = start.map_or(window.start, |start| start.max(window.start));
    let period = match task.cron.as_deref().and_then(Cron::parse) {
        Some(Cron::At(fields)) => {
            let zone = task.timezone.as_deref().map_or(Some(TimeZone::UTC), |name| TimeZone::get(name).ok())?;
            let minutes = from.series(jiff::Span::new().minutes(1));
            return minutes
                .take_while(|time| *time < window.end)
                .find(|time| matches(&fields, &time.to_zoned(zone.clone())));
        }
        Some(Cron::Every(every)) => Some(every),
        None => task.interval.clone(),
    };
    let start = start?;
    let period = period.and_then(|period| humantime::parse_duration(&period).ok()).map(|period| period.as_secs());
    let run = match period.filter(|&period| period > 0) {
        Some(period) => {
            let periods = from.duration_since(start).as_secs().unsigned_abs().div_ceil(period);
            start.checked_add(SignedDuration::from_secs(periods.checked_mul(period)?.try_into().ok()?)).ok()?
        }
        None => start,
    };
    window.contains(&run).then_some(run)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Between 10:00 and 14:00 on Thursday 1 January 2026.
    fn run(cron: Option<&str>, interval: Option<&str>, start: Option<&str>) -> Option<String> {
        let time = |text: &str| text.parse::<Timestamp>().unwrap();
        let task = ManagerTask { cron: cron.map(Into::into), interval: interval.map(Into::into), ..Default::default() };
        let run = first_run(&task, start.map(time), time("2026-01-01T10:00Z")..time("2026-01-01T14:00Z"));
        run.map(|run| run.strftime("%H:%M").to_string())
    }

    #[test]
    fn a_cron_expression_is_due_when_its_fields_match() {
        for (cron, expected) in [
            ("30 11 * * *", Some("11:30")),
            ("0 15/20 12 * * THU", Some("12:15")),
            ("0 12 15 * thu", Some("12:00")),
            ("@hourly", Some("10:00")),
            ("0 12 * * fri", None),
            ("0 2 * * *", None),
            ("@daily", None),
        ] {
            assert_eq!(run(Some(cron), None, None).as_deref(), expected, "{cron}");
        }
        assert_eq!(run(Some("@hourly"), None, Some("2026-01-02T00:00Z")), None);
    }

    #[test]
    fn knows_cron() {
        for good in ["0 3 * * *", "*/5 0 3 1-15 JAN,feb sun", "@daily", "@every 12h"] {
            assert!(Cron::parse(good).is_some(), "{good}");
        }
        for bad in ["", "0 3 * *", "60 * * * *", "0 3 * * 7", "@sometimes", "TZ=UTC 0 3 * * *"] {
            assert!(Cron::parse(bad).is_none(), "{bad}");
        }
    }

    #[test]
    fn an_interval_counts_from_the_start_date() {
        assert_eq!(run(None, Some("7d"), Some("2025-12-18T13:05Z")).as_deref(), Some("13:05"));
        assert_eq!(run(None, Some("7d"), Some("2025-12-19T13:05Z")), None);
        assert_eq!(run(None, Some("0"), Some("2025-12-31T13:05Z")), None);
        assert_eq!(run(None, Some("1d"), None), None);
    }
}
