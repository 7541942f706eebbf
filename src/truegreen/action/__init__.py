"""What the GitHub Action does before it judges: it finds the base, and looks for an override."""
