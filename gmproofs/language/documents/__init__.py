"""LaTeX and Markdown, translated to `.gm` text whose places point into the author's file."""

from gmproofs.language.documents.reading import Document, Skipped, read_document

__all__ = ["Document", "Skipped", "read_document"]
