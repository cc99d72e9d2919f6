//! How late an attempt is, what that costs, and which attempt counts.

use jiff::tz::{Offset, TimeZone};
use jiff::{ToSpan, Unit, ZonedDateTime};
use serde::{Deserialize, Serialize};

use crate::points::Points;
use crate::time::Time;

/// The last moment that is on time. Times that name no offset are read on its clock.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Deadline(pub(super) ZonedDateTime);

/// What work after the deadline loses.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { per_day = 10, days = 3 }")]
pub struct Late {
    /// The percent of the earned points that each day begun costs.
    pub per_day: Points,
    /// Work that is later than this many days earns nothing.
    pub days: Option<u32>,
    /// Whether the penalty is in the filled-in sheet. By default it is, unless the course system
    /// takes penalties of its own.
    pub on_sheet: Option<bool>,
}

/// Which of a student's attempts at an exercise counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Counting {
    #[default]
    Latest,
    /// The one with the most points after its penalty.
    Best,
    /// The latest of those on time, or else the latest of all.
    LastBeforeDeadline,
}

impl Deadline {
    /// The deadline of a student who has an extension until `time`.
    pub fn extended(&self, time: Time) -> Self {
        let zone = self.0.time_zone();
        // Without a named zone, only the extension itself can tell that the clocks have changed.
        match time.offset().filter(|&offset| zone.iana_name().is_none() && offset != Offset::UTC) {
            Some(offset) => Self(time.in_zone(&TimeZone::fixed(offset))),
            None => Self(time.in_zone(zone)),
        }
    }

    /// How many days after the deadline have begun at `time`. A day ends at the deadline's time
    /// of day, so one has 23 hours when summer time starts.
    pub fn days_late(&self, time: Time) -> u32 {
        let time = time.in_zone(self.0.time_zone());
        if time <= self.0 {
            return 0;
        }
        let whole = self.0.until((Unit::Day, &time)).map_or(0, |span| span.get_days());
        whole.unsigned_abs() + u32::from(self.0.saturating_add(whole.days()) < time)
    }

    /// `time` on the deadline's clock, for people.
    pub fn show(&self, time: Time) -> String {
        Self(time.in_zone(self.0.time_zone())).to_string()
    }
}

impl std::fmt::Display for Deadline {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.strftime("%Y-%m-%d %H:%M:%S").fmt(formatter)
    }
}

impl Late {
    /// The rule of a round that takes no late work.
    pub(super) const NOT_TAKEN: Self =
        Self { per_day: Points::ZERO, days: Some(0), on_sheet: None };

    /// What is taken from `points` for being `days` late, rounded down to hundredths.
    pub fn penalty(&self, points: Points, days: u32) -> Points {
        if self.days.is_some_and(|most| days > most) {
            return points;
        }
        let percent = self.per_day.rescale(Points::whole(1), Points::whole(days as usize));
        points.rescale(Points::whole(100), percent).min(points)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn time(text: &str) -> Time {
        text.parse().unwrap()
    }

    fn in_helsinki(text: &str) -> Deadline {
        Deadline(time(text).in_zone(&TimeZone::get("Europe/Helsinki").unwrap()))
    }

    #[test]
    fn a_day_ends_at_the_deadlines_time_of_day_when_the_clocks_change() {
        let spring = in_helsinki("2027-03-27T23:59");
        let autumn = in_helsinki("2027-10-30T23:59");
        for (deadline, handed_in, days) in [
            (&spring, "2027-03-27T21:59:00Z", 0),
            (&spring, "2027-03-27T21:59:01Z", 1),
            (&spring, "2027-03-28T23:59", 1),
            (&spring, "2027-03-28T20:59:00Z", 1),
            (&spring, "2027-03-28T21:00:00Z", 2),
            (&autumn, "2027-10-31T21:59:00Z", 1),
            (&autumn, "2027-11-01T00:00", 2),
        ] {
            assert_eq!(deadline.days_late(time(handed_in)), days, "{handed_in}");
        }
    }

    #[test]
    fn an_extension_into_summer_time_is_on_its_own_clock() {
        let winter = TimeZone::fixed(Offset::constant(2));
        let deadline = Deadline(time("2027-03-26T23:59").in_zone(&winter));
        let extended = deadline.extended(time("2027-03-30T23:59+03:00"));
        assert_eq!(extended.days_late(time("2027-03-30T23:30")), 0);
        assert_eq!(extended.days_late(time("2027-03-30T21:30Z")), 1);
    }

    #[test]
    fn a_penalty_is_a_share_of_what_was_earned_and_never_more() {
        let late = Late { per_day: Points::whole(10), days: Some(3), on_sheet: None };
        let penalties = |late: Late| {
            [0, 1, 3, 4, 11].map(|days| late.penalty(Points::whole(7), days).to_string())
        };
        assert_eq!(penalties(late), ["0", "0.7", "2.1", "7", "7"]);
        assert_eq!(penalties(Late { days: None, ..late }), ["0", "0.7", "2.1", "2.8", "7"]);
        assert_eq!(penalties(Late::NOT_TAKEN), ["0", "7", "7", "7", "7"]);
    }
}
