//! Moth as its users meet it: the standard library, the examples, the tour and the formatter.

mod desk;
mod disk;
mod examples;
mod floats;
mod formatter;
mod manual;
