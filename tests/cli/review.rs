//! Deciding on results, from the command line and in a browser.
