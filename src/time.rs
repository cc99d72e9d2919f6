//! Times as course systems write them and as people type them.

use std::fmt;
use std::str::FromStr;

use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::text::pattern;

/// Each month in English, Finnish, Swedish, German, French, Spanish, Italian and Dutch.
const MONTHS: [&str; 12] = [
    "january jan tammikuuta tammikuu januari januar jänner janvier enero gennaio",
    "february feb helmikuuta helmikuu februari februar février febrero febbraio",
    "march maaliskuuta maaliskuu mars märz marzo maart",
    "april apr huhtikuuta huhtikuu avril abril aprile",
    "may toukokuuta toukokuu maj mai mayo maggio mei",
    "june jun kesäkuuta kesäkuu juni juin junio giugno",
    "july jul heinäkuuta heinäkuu juli juillet julio luglio",
    "august aug elokuuta elokuu augusti août agosto augustus",
    "september sep syyskuuta syyskuu septembre septiembre settembre",
    "october oct lokakuuta lokakuu oktober octobre octubre ottobre",
    "november nov marraskuuta marraskuu novembre noviembre",
    "december dec joulukuuta joulukuu dezember décembre diciembre dicembre",
];

/// A date and a time of day, as they were written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Time {
    /// What the writer's clock showed.
    clock: DateTime,
    /// How far that clock is from UTC, if the writer said so.
    offset: Option<Offset>,
}

impl Time {
    /// The present second, on this machine's clock.
    pub fn now() -> Self {
        let now = ZonedDateTime::now();
        let clock = now.datetime().date().at(now.hour(), now.minute(), now.second(), 0);
        Self { clock, offset: Some(now.offset()) }
    }

    /// How far the writer's clock is from UTC, if the writer said so.
    pub fn offset(self) -> Option<Offset> {
        self.offset
    }

    /// This time in `zone`. A time with no offset is taken to be on that zone's clock.
    pub fn in_zone(self, zone: &TimeZone) -> ZonedDateTime {
        let written = self.offset.map_or_else(|| zone.clone(), TimeZone::fixed);
        let zoned =
            self.clock.to_zoned_datetime(written).expect("a year is parsed only far from the ends");
        zoned.with_time_zone(zone.clone())
    }

    /// What orders the times of one source, which all have an offset or all lack one.
    pub fn instant(self) -> Timestamp {
        self.in_zone(&TimeZone::UTC).timestamp()
    }
}

/// The year, the month and the day that `text` starts with, and what follows them.
fn date(text: &str) -> Option<([i16; 3], &str)> {
    let forms = [
        pattern!(r"^(?<year>[12]\d{3})[-/](?<month>\d\d?)[-/](?<day>\d\d?)"),
        pattern!(r"^(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>[12]\d{3})"),
        pattern!(r"^\D*(?<day>\d\d?)\.? (?:de )?(?<month>[^\d ,]+),? (?:de )?(?<year>[12]\d{3})"),
        pattern!(r"^(?:\D* )?(?<month>[^\d ,]+) (?<day>\d\d?),? (?<year>[12]\d{3})"),
    ];
    let parts = forms.into_iter().find_map(|form| form.captures(text))?;
    let is_month = |names: &&str| names.split(' ').any(|name| name == &parts["month"]);
    let named = || Some(MONTHS.iter().position(is_month)? as i16 + 1);
    let month = parts["month"].parse().ok().or_else(named)?;
    Some((
        [parts["year"].parse().ok()?, month, parts["day"].parse().ok()?],
        &text[parts[0].len()..],
    ))
}

fn parse(text: &str) -> Option<Time> {
    let ([year, month, day], rest) = date(text)?;
    let date = jiff::civil::Date::new(year, month as i8, day as i8).ok()?;
    if rest.is_empty() {
        return Some(Time { clock: date.at(23, 59, 59, 0), offset: None });
    }
    let parts = pattern!(
        r"^(?:t|-|,? (?:klo |at )?)(\d\d?)[-:.](\d\d)(?:[-:.](\d\d)(?:\.\d+)?)? ?([ap]m)? ?(?:(z|utc)|([-+]\d\d):?(\d\d)?)?$"
    )
    .captures(rest)?;
    let number =
        |part| parts.get(part).map_or(Some(0), |digits| digits.as_str().parse::<i8>().ok());
    let hour = match parts.get(4).map(|half| half.as_str()) {
        None => number(1)?,
        Some(half) => number(1)? % 12 + if half == "pm" { 12 } else { 0 },
    };
    let clock = date.to_datetime(jiff::civil::Time::new(hour, number(2)?, number(3)?, 0).ok()?);
    let offset = match parts.get(6) {
        None => parts.get(5).map(|_| Offset::UTC),
        Some(hours) => {
            let seconds = i32::from(number(6)?).abs() * 3600 + i32::from(number(7)?) * 60;
            let sign = if hours.as_str().starts_with('-') { -1 } else { 1 };
            Some(Offset::from_seconds(sign * seconds).ok()?)
        }
    };
    Some(Time { clock, offset })
}

impl FromStr for Time {
    type Err = String;

    /// A date alone is the end of that day. `2/3/2027` can be read in two ways, and is refused.
    fn from_str(text: &str) -> Result<Self, String> {
        let plain = text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        parse(&plain).ok_or_else(|| {
            format!(
                "\"{text}\" is not a time. Write it like 2027-01-15T23:59 or 2027-01-15T23:59+02:00"
            )
        })
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.offset {
            Some(offset) => self.instant().display_with_offset(offset).fmt(formatter),
            None => self.clock.fmt(formatter),
        }
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    /// Takes a text, or TOML's own date and time.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => text.parse(),
            toml::Value::Datetime(time) => time.to_string().parse(),
            other => other.to_string().parse(),
        }
        .map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, String> {
        text.parse::<Time>().map(|time| time.to_string())
    }

    #[test]
    fn reads_what_the_systems_and_people_write() {
        for text in [
            "2031-03-04T14:05",
            "2031-03-04 14:05:00",
            "2031-03-04-14-05-00",
            "4.3.2031 klo 14.05",
            "Tuesday, 4 March 2031, 2:05 PM",
            "Tuesday, March 4, 2031, 2:05\u{202f}PM",
            "tiistai, 4. maaliskuuta 2031, 14:05",
            "Dienstag, 4. März 2031, 14:05",
            "mardi 4 mars 2031, 14:05",
            "martes, 4 de marzo de 2031, 14:05",
        ] {
            assert_eq!(read(text).as_deref(), Ok("2031-03-04T14:05:00"), "{text}");
        }
        for (text, time) in [
            ("2031-03-04 14:05:06.5 +0000", "2031-03-04T14:05:06+00:00"),
            ("2031-03-04 14:05:06.000000000 -03:30", "2031-03-04T14:05:06-03:30"),
            ("2031-03-04T14:05:06Z", "2031-03-04T14:05:06+00:00"),
            ("4 March 2031, 12:05 AM", "2031-03-04T00:05:00"),
            ("2031-03-04", "2031-03-04T23:59:59"),
        ] {
            assert_eq!(read(text).as_deref(), Ok(time));
            assert_eq!(read(time).as_deref(), Ok(time));
        }
    }

    #[test]
    fn never_guesses() {
        for text in
            ["3/4/2031 14:05", "2031-02-30", "2031-03-04 25:00", "2031-03-04 2:05 EST", "-", ""]
        {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
