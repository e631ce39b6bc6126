"""Blind review: people judge replies without knowing which model wrote them."""
