"""Views of a judgement or a run."""
