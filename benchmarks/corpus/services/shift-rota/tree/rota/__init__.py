"""Staff rota with working-time rules."""
