"""gettext's PO, in and out."""
