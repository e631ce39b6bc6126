"""Figures with intervals: resampling, agreement and paired comparison."""
