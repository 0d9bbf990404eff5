//! Looks for two builds that differ, and then for the cause, by varying one factor at a time.
//!
//! That needs builds which agree when nothing is varied. If they do not, the search is made again under a clock that
//! stands still. It does not start so, because some builds wait for time to pass. Every suspicion is tested twice, so
//! that chance is not taken for a cause.

use super::builder::{Build, Builder};
use super::factor::Factor;
use super::setting::{Series, Zone};
use crate::isolate::supervisor::Clock;
use anyhow::{Context, Result};
use std::time::Duration;

/// A build that takes no longer than this is cheap.
const CHEAP: Duration = Duration::from_secs(6);

/// A coin's flip comes out as the first one did this many times in a row once in 1,024 tries.
const BUILDS_AGAINST_LUCK: u32 = 10;

/// Under a still clock, a build that takes this many times as long, and some seconds more, is waiting for it.
const PATIENCE: (u32, Duration) = (10, Duration::from_secs(20));

/// More than the clock that stamps files can lag behind the precise one.
const OVER_A_SECOND: Duration = Duration::from_millis(1050);

pub enum Diagnosis {
    /// Each of these changes the artifact.
    Each(Vec<Factor>),
    /// Only all of these at once do.
    Together(Vec<Factor>),
    /// Builds differ with everything held.
    Unstable,
    /// Builds differ with everything held but the clock, which could not be.
    TimeOrUnstable,
}

pub struct Search<'a> {
    pub builder: &'a Builder<'a>,
    pub series: Series,
    /// The first build, with everything held.
    pub baseline: &'a Build,
    pub factors: &'a [Factor],
}

/// The last build of a look for a difference.
pub struct Finding {
    pub name: &'static str,
    pub build: Build,
    pub series: Series,
    /// How many builds there were, with the baseline.
    pub count: u32,
}

impl Search<'_> {
    /// Builds with everything varied and with nothing, in turn, until one differs or there have been enough.
    pub fn look_for_a_difference(&self) -> Result<Finding> {
        if !self.builder.machine.sets_clock {
            std::thread::sleep(OVER_A_SECOND);
        }
        let mut count = 1;
        let mut quickest = self.baseline.took;
        loop {
            count += 1;
            // Every other varied build is in the third zone.
            let zones = if count % 4 == 0 { [self.series.zones[0], Zone::UTC] } else { self.series.zones };
            let series = Series { zones, ..self.series };
            let (name, build) = if count % 2 == 0 {
                let build = self.builder.build(series, self.factors);
                ("varied build", build.context("a variation breaks the build, so name it with --hold")?)
            } else {
                ("repeated build", self.builder.build(series, &[])?)
            };
            quickest = quickest.min(build.took);
            let is_enough = count >= self.builder.options.repeat.saturating_mul(2)
                && (count > BUILDS_AGAINST_LUCK || quickest > CHEAP);
            if is_enough || build.differs_from(self.baseline) {
                return Ok(Finding { name, build, series, count });
            }
        }
    }

    pub fn diagnose(&self) -> Result<Diagnosis> {
        Ok(match self.diagnose_steady()? {
            Diagnosis::Unstable if !self.builder.machine.sets_clock => Diagnosis::TimeOrUnstable,
            Diagnosis::Unstable if self.factors.contains(&Factor::Time) => {
                self.diagnose_under_still_clock().unwrap_or(Diagnosis::TimeOrUnstable)
            }
            Diagnosis::Unstable if self.series.clock == Clock::Real => Diagnosis::TimeOrUnstable,
            diagnosis => diagnosis,
        })
    }

    fn diagnose_under_still_clock(&self) -> Result<Diagnosis> {
        let timeout = self.series.timeout.min(self.baseline.took * PATIENCE.0 + PATIENCE.1);
        let series = Series { clock: Clock::Still { ahead: Duration::ZERO, files: true }, timeout, ..self.series };
        let baseline = self.builder.build(series, &[])?;
        // Unless the clock's reading is shown to matter, builds that now agree may have been lucky.
        Ok(match (Search { series, baseline: &baseline, ..*self }).diagnose_steady()? {
            Diagnosis::Each(causes) if causes.contains(&Factor::Time) => Diagnosis::Each(causes),
            _ if self.builder.seen.borrow().saw_real_clock => Diagnosis::TimeOrUnstable,
            _ => Diagnosis::Unstable,
        })
    }

    fn differs(&self, varied: &[Factor]) -> Result<bool> {
        Ok(self.builder.build(self.series, varied)?.differs_from(self.baseline))
    }

    fn is_steady(&self, builds: u32) -> Result<bool> {
        for _ in 0..builds {
            if self.differs(&[])? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn diagnose_steady(&self) -> Result<Diagnosis> {
        let repeat = self.builder.options.repeat;
        if !self.is_steady(if self.baseline.took <= CHEAP { repeat.max(BUILDS_AGAINST_LUCK) } else { repeat })? {
            return Ok(Diagnosis::Unstable);
        }
        let mut causes = Vec::new();
        for &factor in self.factors {
            if self.differs(&[factor])? {
                // Random addresses act by chance, so a second trial that agrees would not clear them.
                let is_confirmed = (factor == Factor::Aslr || self.differs(&[factor])?) && self.is_steady(repeat)?;
                if !is_confirmed {
                    return Ok(Diagnosis::Unstable);
                }
                causes.push(factor);
            }
        }
        if causes.is_empty() { self.smallest_combination() } else { Ok(Diagnosis::Each(causes)) }
    }

    /// Drops each factor that the difference survives without.
    fn smallest_combination(&self) -> Result<Diagnosis> {
        let mut needed = self.factors.to_vec();
        if !self.differs(&needed)? {
            return Ok(Diagnosis::Unstable);
        }
        for factor in self.factors {
            let fewer: Vec<_> = needed.iter().copied().filter(|other| other != factor).collect();
            if self.differs(&fewer)? {
                needed = fewer;
            }
        }
        let is_confirmed = needed.len() > 1 && self.differs(&needed)? && self.is_steady(1)?;
        Ok(if is_confirmed { Diagnosis::Together(needed) } else { Diagnosis::Unstable })
    }
}
