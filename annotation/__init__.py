"""Corpora and labels: import and export, mentions, the queue, agreement, gold and snapshots."""
