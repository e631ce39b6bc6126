from dashboard.models.token import Token

__all__ = ["Token"]
