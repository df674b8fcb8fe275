"""The only code that can say proved or refuted. It checks; it never searches."""
