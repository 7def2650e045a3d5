//! Talking with a person, a line at a time.
