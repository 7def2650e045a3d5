//! The grade book.
