//! Price files as brokers, quote sites and spreadsheets save them.
