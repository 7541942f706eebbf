"""First-pass triage for the support inbox."""
