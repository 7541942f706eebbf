"""Rules, and the hooks that hold an interactive agent to them."""
