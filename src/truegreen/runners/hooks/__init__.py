"""Code that runs inside the project's test runner. Its Python uses the standard library only, from 3.8."""
