//! Finds why two builds differ, by varying one factor at a time.
//!
//! That needs builds which agree when nothing is varied. A build that reads the real clock, because libfaketime is
//! missing or does not reach it, agrees with itself only within one second, so it is tried in pairs that fit in
//! one. Every suspicion is tested twice, so that chance is not taken for a cause.

use super::builder::{Build, Builder};
use super::clock::sleep_until_next_second;
use super::factor::Factor;
use anyhow::Result;

const TRIES_TO_FIT_A_SECOND: usize = 4;

pub enum Diagnosis {
    /// Each of these changes the artifact.
    Each(Vec<Factor>),
    /// Only all of these at once do.
    Together(Vec<Factor>),
    /// Builds differ with everything held.
    Unstable,
    /// Builds differ in different seconds, and two do not fit in one.
    TimeOrUnstable,
}

#[derive(PartialEq)]
enum Trial {
    Same,
    Differs,
    TooSlow,
}

pub struct Search<'a> {
    pub builder: &'a Builder<'a>,
    /// The first build, with everything held.
    pub baseline: &'a Build,
    pub factors: &'a [Factor],
    /// How many times builds must agree to count as agreeing.
    pub repeat: u32,
}

impl Search<'_> {
    /// Call it in a later second than the baseline's.
    pub fn diagnose(&self) -> Result<Diagnosis> {
        let later = self.builder.build(&[])?;
        if !later.differs_from(self.baseline) {
            return self.diagnose_steady();
        }
        // If time is the cause, a third second gives a third result. If chance is, an earlier one may come back.
        sleep_until_next_second();
        let third = self.builder.build(&[])?;
        let is_new = third.differs_from(&later) && third.differs_from(self.baseline);
        if is_new { self.diagnose_ticking() } else { Ok(Diagnosis::Unstable) }
    }

    fn diagnose_steady(&self) -> Result<Diagnosis> {
        let trial = |varied: &[Factor]| {
            Ok(if self.builder.build(varied)?.differs_from(self.baseline) { Trial::Differs } else { Trial::Same })
        };
        match self.each_alone(self.factors, trial)? {
            Diagnosis::Each(causes) if causes.is_empty() => self.smallest_combination(trial),
            diagnosis => Ok(diagnosis),
        }
    }

    fn diagnose_ticking(&self) -> Result<Diagnosis> {
        let others: Vec<_> = self.factors.iter().copied().filter(|&factor| factor != Factor::Time).collect();
        Ok(match self.each_alone(&others, |varied| self.pair_within_a_second(varied))? {
            Diagnosis::Each(mut causes) => {
                causes.push(Factor::Time);
                causes.sort();
                Diagnosis::Each(causes)
            }
            diagnosis => diagnosis,
        })
    }

    fn each_alone(&self, factors: &[Factor], trial: impl Fn(&[Factor]) -> Result<Trial>) -> Result<Diagnosis> {
        let control = || -> Result<Option<Diagnosis>> {
            for _ in 0..self.repeat {
                match trial(&[])? {
                    Trial::Same => {}
                    Trial::Differs => return Ok(Some(Diagnosis::Unstable)),
                    Trial::TooSlow => return Ok(Some(Diagnosis::TimeOrUnstable)),
                }
            }
            Ok(None)
        };
        if let Some(diagnosis) = control()? {
            return Ok(diagnosis);
        }
        let mut causes = Vec::new();
        for &factor in factors {
            match trial(&[factor])? {
                Trial::Same => continue,
                Trial::TooSlow => return Ok(Diagnosis::TimeOrUnstable),
                // Random addresses act by chance, so a second trial that agrees would not clear them.
                Trial::Differs if factor != Factor::Aslr && trial(&[factor])? == Trial::Same => {
                    return Ok(Diagnosis::Unstable);
                }
                Trial::Differs => causes.push(factor),
            }
            if let Some(diagnosis) = control()? {
                return Ok(diagnosis);
            }
        }
        Ok(Diagnosis::Each(causes))
    }

    /// Drops each factor that the difference survives without.
    fn smallest_combination(&self, trial: impl Fn(&[Factor]) -> Result<Trial>) -> Result<Diagnosis> {
        let mut needed = self.factors.to_vec();
        if trial(&needed)? == Trial::Same {
            return Ok(Diagnosis::Unstable);
        }
        for factor in self.factors {
            let fewer: Vec<_> = needed.iter().copied().filter(|other| other != factor).collect();
            if trial(&fewer)? == Trial::Differs {
                needed = fewer;
            }
        }
        let is_confirmed = needed.len() > 1 && trial(&needed)? == Trial::Differs;
        Ok(if is_confirmed { Diagnosis::Together(needed) } else { Diagnosis::Unstable })
    }

    fn pair_within_a_second(&self, varied: &[Factor]) -> Result<Trial> {
        for _ in 0..TRIES_TO_FIT_A_SECOND {
            let (first, second) = (self.builder.build(&[])?, self.builder.build(varied)?);
            let (began, ended) = (first.seconds.0, second.seconds.1);
            if !first.differs_from(&second) {
                return Ok(Trial::Same);
            } else if began == ended {
                return Ok(Trial::Differs);
            } else if ended > began + 1 {
                break;
            }
            sleep_until_next_second();
        }
        Ok(Trial::TooSlow)
    }
}
