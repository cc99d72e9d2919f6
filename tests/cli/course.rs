//! Calls, test suites and commands as cases, and cases as people keep them.
