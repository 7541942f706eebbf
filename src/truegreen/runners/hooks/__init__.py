"""Code that runs inside the project's test runner. Its Python needs only the standard library."""
