//! Tests of `moth-cc`, one module a topic.

mod cases;
